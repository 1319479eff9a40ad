//! A match in real time: a `Device`, given a clock, a UDP socket and files.

mod identity;
mod socket;
mod tracer;

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Instant;

use crate::controls::Controls;
use crate::game::{BotPilot, Device, Entry, Peer, ReplicaReport, Route, View};
use crate::measure::TraceError;
use crate::net::emulator::Conditions;
use crate::net::{Identity, MAX_PLAYERS, MatchInfo, MatchMode, Profile, Refusal};
use crate::platform;
use crate::replication::Method;
use crate::sim::{Kind, MapId};
use identity::StoredIdentity;
use socket::Socket;
use tracer::Tracer;

pub(crate) use socket::DEFAULT_PORT;

const JOIN_TIMEOUT_S: f64 = 10.0;
const SOLO_BOTS: u8 = 3;
const BOT_NAMES: [&str; 15] = [
    "Axle", "Bumper", "Camber", "Diesel", "Piston", "Fender", "Gasket", "Hubcap", "Idler", "Jack",
    "Kerb", "Lugnut", "Muffler", "Nitro", "Octane",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    /// Opens no socket.
    #[default]
    Solo,
    Host,
    Join(SocketAddr),
}

/// Everything that a match is started with.
#[derive(Clone, Debug)]
pub(crate) struct Launch {
    pub role: Role,
    pub profile: Profile,
    /// A joiner takes the match's mode and map instead of these.
    pub mode: MatchMode,
    pub map: MapId,
    pub method: Method,
    pub autopilot: bool,
    /// Only solo play has bots.
    pub bots: u8,
    /// Cycled through. When it is empty, bots drive what the player does.
    pub bot_kinds: Vec<Kind>,
    pub bind: Option<SocketAddr>,
    /// Counted from `launched`.
    pub seconds: Option<f64>,
    pub launched: Instant,
    /// A folder for traces.
    pub out: Option<PathBuf>,
}

impl Default for Launch {
    fn default() -> Self {
        Self {
            role: Role::Solo,
            profile: Profile::default(),
            mode: MatchMode::default(),
            map: MapId::Island,
            method: Method::default(),
            autopilot: false,
            bots: SOLO_BOTS,
            bot_kinds: Vec::new(),
            bind: None,
            seconds: None,
            launched: Instant::now(),
            out: None,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("cannot open a UDP socket at {0}: {1}")]
    Bind(SocketAddr, io::Error),
    #[error("no answer from {0}: check the address, and that both devices are on one network")]
    NoAnswer(SocketAddr),
    #[error("cannot join {0}: {1}")]
    Refused(SocketAddr, Refusal),
    #[error("the system gave no random numbers: {0}")]
    Random(#[from] getrandom::Error),
    #[error(transparent)]
    Trace(#[from] TraceError),
}

pub(crate) struct Live {
    launch: Launch,
    /// Zero on the device's clock.
    epoch: Instant,
    device: Device,
    socket: Option<Socket>,
    autopilot: Option<BotPilot>,
    tracer: Option<Tracer>,
    view: Option<View>,
    /// Held so that no other process plays as the same player.
    _identity: Option<StoredIdentity>,
}

impl Live {
    pub(crate) fn start(launch: Launch) -> Result<Self, Error> {
        // Building a map takes a moment, which must not pass between a packet and its answer.
        launch.map.load();
        let epoch = Instant::now();
        let tracer =
            launch.out.as_deref().map(|folder| Tracer::create(folder, epoch)).transpose()?;
        let info = MatchInfo { id: getrandom::u64()?, map: launch.map, mode: launch.mode };
        let (entry, socket) = match launch.role {
            Role::Solo => (Entry::Host(info), None),
            Role::Host => (Entry::Host(info), Some(Socket::for_host(launch.bind, epoch)?)),
            Role::Join(member) => {
                (Entry::Join(member), Some(Socket::for_joiner(launch.bind, member, epoch)?))
            }
        };

        let (device_id, fresh_token) = (getrandom::u32()?, random_token()?);
        let stored = socket.as_ref().and_then(|_| {
            StoredIdentity::claim(&platform::data_dir(), &launch.profile.name, fresh_token)
                .inspect_err(|error| {
                    log::warn!("{error}; rejoining will not keep this player's place")
                })
                .ok()
        });
        let (token, restarts) =
            stored.as_ref().map_or((fresh_token, 0), |stored| (stored.token, stored.restarts));
        let identity = Identity::new(token, restarts, device_id);
        let mut device = Device::new(entry, identity, launch.profile.clone(), launch.method, 0.0);
        if launch.role == Role::Solo {
            device.local_link =
                Conditions { delay_ms: 40.0, jitter_ms: 10.0, loss: 0.02, ..Conditions::default() };
            for index in 0..launch.bots.min(MAX_PLAYERS - 1) {
                let identity = Identity::new(random_token()?, 0, device_id);
                device.add_bot(identity, bot_profile(&launch, index), getrandom::u64()?);
            }
        }
        let autopilot = launch.autopilot.then(|| BotPilot::new(info.id));
        Ok(Self { launch, epoch, device, socket, autopilot, tracer, view: None, _identity: stored })
    }

    /// Takes in what has arrived, runs the game up to the present, and sends what is due.
    pub(crate) fn frame(&mut self, mut controls: Controls) -> Result<(), Error> {
        for arrival in self.socket.iter().flat_map(Socket::arrivals) {
            self.device.handle_datagram(&arrival.datagram, arrival.from, arrival.time);
        }
        let now = self.now();
        let sent = match &mut self.autopilot {
            Some(autopilot) => self.device.update(now, autopilot),
            None => self.device.update(now, &mut controls),
        };
        for packet in &sent {
            if let (Route::Socket { to, datagram }, Some(socket)) = (&packet.route, &self.socket) {
                socket.send(datagram, *to);
            }
        }
        self.view = self.device.peer().map(Peer::view);
        if let Some(tracer) = &mut self.tracer {
            tracer.write_frame(now, &self.device, &sent)?;
        }
        self.check_joining(now)
    }

    fn check_joining(&self, now: f64) -> Result<(), Error> {
        match (self.launch.role, &self.view, self.device.refusal()) {
            (Role::Join(member), None, Some(refusal)) => Err(Error::Refused(member, refusal)),
            (Role::Join(member), None, None) if now > JOIN_TIMEOUT_S || self.is_over() => {
                Err(Error::NoAnswer(member))
            }
            _ => Ok(()),
        }
    }

    fn now(&self) -> f64 {
        self.epoch.elapsed().as_secs_f64()
    }

    /// `None` while joining.
    pub(crate) fn view(&self) -> Option<&View> {
        self.view.as_ref()
    }

    pub(crate) fn is_over(&self) -> bool {
        self.launch
            .seconds
            .is_some_and(|seconds| self.launch.launched.elapsed().as_secs_f64() >= seconds)
    }

    pub(crate) fn reset_vehicle(&mut self) {
        if let Some(peer) = self.device.peer_mut() {
            peer.field.reset_vehicle();
        }
    }

    pub(crate) fn set_method(&mut self, method: Method) {
        self.device.set_method(method);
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

    /// Where others can join.
    pub(crate) fn address(&self) -> Option<SocketAddr> {
        self.socket.as_ref().map(Socket::address)
    }

    /// Says goodbye, and completes the files.
    pub(crate) fn finish(mut self) -> Result<(), Error> {
        if self.view.is_some() {
            self.device.leave(self.now());
            // A packet with the same stamp as the last would be taken for a duplicate.
            std::thread::sleep(std::time::Duration::from_millis(1));
            self.frame(Controls::default())?;
        }
        Ok(self.tracer.map_or(Ok(()), Tracer::finish)?)
    }
}

fn random_token() -> Result<crate::net::Token, getrandom::Error> {
    let mut token = [0; 32];
    getrandom::fill(&mut token).map(|()| token)
}

fn bot_profile(launch: &Launch, index: u8) -> Profile {
    let kinds = launch.bot_kinds.iter().cycle();
    let kind = kinds.copied().nth(index.into()).unwrap_or(launch.profile.kind);
    Profile::new(BOT_NAMES[usize::from(index)], launch.profile.colour + index + 1, kind)
}
