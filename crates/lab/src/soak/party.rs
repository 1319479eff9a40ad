//! Players on a testbed, and the things that happen to real phones.

use std::net::SocketAddr;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::LinkModel;
use crate::testbed::Testbed;
use shunt_game::replication::Method;
use shunt_game::{
    BotPilot, Device, Entry, MatchCommand, MatchInfo, MatchMode, MatchView, Peer, Profile, Record,
    Standing, Version,
};
use shunt_net::{Identity, ShortId};
use shunt_sim::{Kind, MapId};

/// Players are counted in the order in which they were added, whatever numbers the match gives them.
pub(crate) struct Party {
    pub bed: Testbed,
    identities: Vec<Identity>,
    addresses_used: u32,
    rng: Pcg32,
}

/// A final result, with the cup's table after it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shown {
    pub lines: Vec<String>,
    pub table: Vec<(ShortId, u8)>,
}

impl Party {
    /// With only the host, who is player 0.
    pub(crate) fn new(link: LinkModel, seed: u64, map: MapId, mode: MatchMode) -> Self {
        let (bed, rng) = (Testbed::new(link, seed, 0.0), Pcg32::seed_from_u64(!seed));
        let mut party = Self { bed, identities: Vec::new(), addresses_used: 0, rng };
        party.add(Entry::Host(MatchInfo { id: seed, map, mode }));
        party
    }

    pub(crate) fn join_through(&mut self, member: usize) -> usize {
        self.add(Entry::Join(self.bed.nodes[member].address))
    }

    fn add(&mut self, entry: Entry) -> usize {
        let player = self.identities.len();
        self.identities.push(Identity::new(self.rng.random(), 0, 0));
        self.bed.add(entry, Profile::default(), Method::default());
        self.launch(player, entry);
        player
    }

    pub(crate) fn reopen(&mut self, player: usize, member: usize) {
        self.identities[player].restarts += 1;
        self.launch(player, Entry::Join(self.bed.nodes[member].address));
    }

    pub(crate) fn launch(&mut self, player: usize, entry: Entry) {
        self.change_address(player);
        let (node, identity) = (&mut self.bed.nodes[player], &mut self.identities[player]);
        identity.device = self.rng.random();
        node.clock.offset = self.rng.random_range(0.0..1000.0) - self.bed.time;
        node.next_frame = self.bed.time + self.rng.random_range(0.0..node.frame_s);
        let profile = Profile::new(&format!("P{player}"), player as u8, Kind::Car);
        let now = node.clock.local(self.bed.time);
        node.device = Device::new(entry, identity.clone(), profile, Method::default(), now);
    }

    pub(crate) fn hand_to_bot(&mut self, player: usize) {
        self.bed.nodes[player].pilot = Box::new(BotPilot::new(self.rng.random()));
    }

    pub(crate) fn change_address(&mut self, player: usize) {
        self.addresses_used += 1;
        let ip = std::net::Ipv4Addr::from_bits(0x7f01_0000 + self.addresses_used);
        self.bed.nodes[player].address = SocketAddr::from((ip, 47_800));
    }

    pub(crate) fn kill(&mut self, player: usize) {
        self.change_address(player);
        self.bed.nodes[player].next_frame = f64::INFINITY;
    }

    /// With one frame in which to say goodbye.
    pub(crate) fn leave(&mut self, player: usize) {
        let now = self.now(player);
        self.bed.nodes[player].device.leave(now);
        self.bed.run_until(self.bed.nodes[player].next_frame);
        self.kill(player);
    }

    /// Cuts these players off from the rest. An empty list mends the network.
    pub(crate) fn partition(&mut self, side: &[usize]) {
        self.block(|from, to| side.contains(&from) != side.contains(&to));
    }

    /// Blocks the packets for which it holds, and no others.
    pub(crate) fn block(&mut self, is_blocked: impl Fn(usize, usize) -> bool) {
        let players = 0..self.bed.nodes.len();
        let pairs = players.clone().flat_map(|from| players.clone().map(move |to| (from, to)));
        self.bed.blocked = pairs.filter(|&(from, to)| is_blocked(from, to)).collect();
    }

    /// Blocks the direct path between two players, in both directions.
    #[cfg(test)]
    pub(crate) fn cut(&mut self, a: usize, b: usize) {
        self.bed.blocked.extend([(a, b), (b, a)]);
    }

    pub(crate) fn run(&mut self, seconds: f64) {
        self.bed.run_until(self.bed.time + seconds);
    }

    /// Whether it came true in time.
    pub(crate) fn run_until(&mut self, most_s: f64, is_done: impl Fn(&Self) -> bool) -> bool {
        let deadline = self.bed.time + most_s;
        while !is_done(self) && self.bed.time < deadline {
            self.run(0.1);
        }
        is_done(self)
    }

    pub(crate) fn command(&mut self, player: usize, command: MatchCommand) {
        let now = self.now(player);
        if let Some(peer) = self.bed.nodes[player].device.peer_mut() {
            peer.handle_command(command, now);
        }
    }

    pub(crate) fn now(&self, player: usize) -> f64 {
        self.bed.nodes[player].clock.local(self.bed.time)
    }

    /// `None` unless the player is in the match and its app is running.
    pub(crate) fn peer(&self, player: usize) -> Option<&Peer> {
        let node = &self.bed.nodes[player];
        node.device.peer().filter(|_| node.next_frame < self.bed.time + 2.0 * node.frame_s)
    }

    pub(crate) fn playing(&self) -> impl Iterator<Item = usize> {
        (0..self.bed.nodes.len()).filter(|&player| self.peer(player).is_some())
    }

    pub(crate) fn view(&self, player: usize) -> Option<MatchView> {
        self.peer(player).map(|peer| peer.match_view(self.now(player)))
    }

    /// The `viewer`'s copy of a player's record.
    pub(crate) fn record(&self, viewer: usize, player: usize) -> Option<Record> {
        self.peer(viewer)?.session().ledger().record(self.identities[player].id)
    }

    /// The round that a player shows, and its result if that is final.
    pub(crate) fn result(&self, player: usize) -> Option<(Version, Option<Shown>)> {
        let (round, view) = (self.peer(player)?.session().ledger().round_id(), self.view(player)?);
        let line = |it: &Standing| format!("{} {}", it.profile.name, it.outcome);
        let shown = || Shown {
            lines: view.standings.iter().map(line).collect(),
            table: view
                .cup
                .iter()
                .flat_map(|cup| &cup.rows)
                .map(|it| (it.total.id, it.total.points))
                .collect(),
        };
        Some((round, view.is_agreed.then(shown)))
    }

    /// The results, once everyone who is playing shows the same ones as final.
    pub(crate) fn common_results(&self) -> Option<Vec<String>> {
        let mut screens = self.playing().filter_map(|player| self.result(player));
        let first = screens.next()?;
        Some(screens.all(|other| other == first).then_some(first.1)??.lines)
    }

    /// Whether each of these players has a solid replica of each of the others.
    pub(crate) fn all_see(&self, players: &[usize]) -> bool {
        let number = |player: usize| self.peer(player).map(|peer| peer.session().number());
        players.iter().all(|&viewer| {
            let mut shown = self.peer(viewer).map(|peer| peer.view().vehicles).unwrap_or_default();
            shown.retain(|vehicle| vehicle.mode != shunt_game::replication::Mode::Ghost);
            players.iter().all(|&other| {
                shown.iter().filter(|vehicle| Some(vehicle.player) == number(other)).count() == 1
            })
        })
    }
}
