//! The device's players, on a real clock: what they are told, and what they show.

use std::time::Instant;

use super::identity::random_token;
use super::{Error, Launch, Role};
use shunt_game::replication::Method;
use shunt_game::{
    BotPilot, Device, Entry, Link, MatchCommand, MatchMode, MatchView, Peer, Profile,
    ReplicaReport, Sent, View,
};
use shunt_measure::Participant;
use shunt_net::emulator::Conditions;
use shunt_net::{Identity, LOCAL, MAX_PLAYERS};
use shunt_sim::{Controls, Level};

const SOLO_BOTS: u8 = 3;
const BOT_NAMES: [&str; 15] = [
    "Axle", "Bumper", "Camber", "Diesel", "Piston", "Fender", "Gasket", "Hubcap", "Idler", "Jack",
    "Kerb", "Lugnut", "Muffler", "Nitro", "Octane",
];

pub(crate) struct Game {
    pub(super) device: Device,
    launch: Launch,
    /// Zero on the device's clock.
    epoch: Instant,
    /// When the present pause began, in real time.
    paused_at: Option<f64>,
    /// The length of all earlier pauses, which the device's clock leaves out.
    paused_s: f64,
    device_id: u32,
    autopilot: Option<BotPilot>,
    /// It drives in place of the player or the autopilot, so that every benchmark is driven alike.
    benchmark_pilot: Option<BotPilot>,
    /// Given as soon as everyone on the device has been admitted.
    first_commands: Vec<MatchCommand>,
    pub(super) view: Option<View>,
}

impl Game {
    pub(super) fn new(
        launch: Launch,
        entry: Entry,
        identity: Identity,
        epoch: Instant,
    ) -> Result<Self, Error> {
        let (device_id, is_solo) = (identity.device, launch.role == Role::Solo);
        let bots = launch.bots.unwrap_or(if is_solo { SOLO_BOTS } else { 0 });
        let mut game = Self {
            device: Device::new(entry, identity, launch.profile.clone(), launch.method, 0.0),
            autopilot: launch.autopilot.then(|| BotPilot::at_level(launch.level, device_id.into())),
            benchmark_pilot: None,
            first_commands: first_commands(&launch, entry),
            launch,
            epoch,
            paused_at: None,
            paused_s: 0.0,
            device_id,
            view: None,
        };
        if game.launch.keeps_vehicle {
            game.device.keep_vehicles(0.0);
        }
        game.set_method(game.launch.method);
        if is_solo {
            game.device.local_link =
                Conditions { delay_ms: 40.0, jitter_ms: 10.0, loss: 0.02, ..Conditions::default() };
        }
        (0..bots.min(MAX_PLAYERS - 1))
            .try_for_each(|index| game.add_bot(index, game.launch.level))?;
        Ok(game)
    }

    /// Starts joining afresh as another player, with the present name, vehicle and method.
    pub(super) fn reenter(&mut self, entry: Entry, identity: Identity) -> Result<(), Error> {
        let mut launch = Launch { method: self.method(), ..self.launch.clone() };
        if let Some(peer) = self.device.peer() {
            launch.profile = peer.session().profile().clone();
        }
        *self = Self::new(launch, entry, identity, self.epoch)?;
        Ok(())
    }

    /// Runs every player up to `now`, and returns what they sent.
    pub(super) fn update(&mut self, now: f64, mut controls: Controls) -> Vec<Sent> {
        let sent = match self.benchmark_pilot.as_mut().or(self.autopilot.as_mut()) {
            Some(autopilot) => self.device.update(now, autopilot),
            None => self.device.update(now, &mut controls),
        };
        self.view = self.device.peer().map(Peer::view);
        sent
    }

    pub(super) fn give_first_commands(&mut self) {
        if self.device.are_all_playing() {
            std::mem::take(&mut self.first_commands)
                .into_iter()
                .for_each(|command| self.command(command));
        }
    }

    pub(super) fn method(&self) -> Method {
        self.view.as_ref().map_or(self.launch.method, |view| view.method)
    }

    /// Ignored while joining.
    pub(crate) fn command(&mut self, command: MatchCommand) {
        let now = self.now();
        if let Some(peer) = self.device.peer_mut() {
            peer.handle_command(command, now);
        }
    }

    pub(crate) fn match_view(&self) -> Option<MatchView> {
        self.device.peer().map(|peer| peer.match_view(self.now()))
    }

    /// Tells the present round from every other, of any match.
    pub(crate) fn round_id(&self) -> Option<String> {
        let session = self.device.peer()?.session();
        let round = session.ledger().round_id();
        Some(format!("{:x}-{}-{}", session.match_id(), round.serial, round.by.0))
    }

    /// Fills up to `count` empty places with bots, which run on this device and leave with it.
    pub(crate) fn add_bots(&mut self, count: usize, level: Level) -> Result<(), Error> {
        let Some(view) = self.match_view().filter(|_| self.device.are_all_playing()) else {
            return Ok(());
        };
        let is_taken = |name| view.members.iter().any(|member| member.profile.name == name);
        let unused = (0..).zip(BOT_NAMES).filter(|&(_, name)| !is_taken(name));
        let room = usize::from(MAX_PLAYERS).saturating_sub(view.members.len());
        unused.take(count.min(room)).try_for_each(|(index, _)| self.add_bot(index, level))
    }

    fn add_bot(&mut self, index: u8, level: Level) -> Result<(), Error> {
        let identity = Identity::new(random_token()?, 0, self.device_id);
        self.device.add_bot(
            identity,
            bot_profile(&self.launch, index),
            BotPilot::at_level(level, getrandom::u64()?),
        );
        Ok(())
    }

    pub(crate) fn has_autopilot(&self) -> bool {
        self.autopilot.is_some() || self.benchmark_pilot.is_some()
    }

    pub(super) fn set_benchmark_pilot(&mut self, is_on: bool) {
        self.benchmark_pilot = is_on.then(|| Participant::pilot(self.device_id.into()));
    }

    /// The device's clock. Every player, timer and emulated packet here goes by it.
    pub(super) fn now(&self) -> f64 {
        self.paused_at.unwrap_or_else(|| self.real_time()) - self.paused_s
    }

    /// Seconds since the match began, with any pauses.
    pub(super) fn real_time(&self) -> f64 {
        self.epoch.elapsed().as_secs_f64()
    }

    /// Stops the device's clock, or lets it go on. Ignored where another device could be waiting.
    pub(crate) fn set_paused(&mut self, is_paused: bool) {
        if is_paused && self.launch.role == Role::Solo {
            self.paused_at = self.paused_at.or(Some(self.real_time()));
        } else if let Some(paused_at) = self.paused_at.take() {
            self.paused_s += self.real_time() - paused_at;
        }
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.paused_at.is_some()
    }

    /// `None` while joining.
    pub(crate) fn view(&self) -> Option<&View> {
        self.view.as_ref()
    }

    pub(crate) fn reset_vehicle(&mut self) {
        if let Some(peer) = self.device.peer_mut() {
            peer.vehicles.reset_vehicle();
        }
    }

    pub(crate) fn set_method(&mut self, method: Method) {
        self.device.set_tuning(self.launch.tuning_of(method));
    }

    pub(crate) fn replica_reports(&self) -> Vec<ReplicaReport> {
        self.device.replica_reports()
    }

    /// The emulated link to the bots, in solo play.
    pub(crate) fn solo_link(&self) -> Option<Conditions> {
        (self.launch.role == Role::Solo).then_some(self.device.local_link)
    }

    pub(crate) fn set_solo_link(&mut self, link: Conditions) {
        self.device.local_link = link;
    }

    /// How many players on other devices can be heard.
    pub(crate) fn others(&self) -> usize {
        self.heard_links().count()
    }

    pub(super) fn heard_links(&self) -> impl Iterator<Item = &Link> {
        let now = self.now();
        self.remote_links().filter(move |link| link.is_reachable(now))
    }

    /// The owner's links to players on other devices.
    pub(super) fn remote_links(&self) -> impl Iterator<Item = &Link> {
        let links = self.device.peer().into_iter().flat_map(|peer| peer.session().links());
        links.filter(|link| link.address != LOCAL)
    }
}

fn first_commands(launch: &Launch, entry: Entry) -> Vec<MatchCommand> {
    let mut commands = vec![MatchCommand::AlwaysReady(launch.autopilot)];
    if matches!(entry, Entry::Host(_)) {
        commands.push(MatchCommand::Rules(launch.rules()));
    }
    match launch.role {
        Role::Solo if launch.mode == MatchMode::Roam || launch.is_first_drive => {}
        Role::Solo => commands.push(MatchCommand::Start),
        Role::Host | Role::Join(_) => commands.push(MatchCommand::Ready(!launch.is_from_menu)),
    }
    commands
}

fn bot_profile(launch: &Launch, index: u8) -> Profile {
    let kinds = launch.bot_kinds.iter().cycle();
    let kind = kinds.copied().nth(index.into()).unwrap_or(launch.profile.kind);
    Profile::new(BOT_NAMES[usize::from(index)], launch.profile.colour + index + 1, kind)
}
