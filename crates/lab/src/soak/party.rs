//! Players on a testbed, and the things that happen to real phones.

use std::net::SocketAddr;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::LinkModel;
use crate::testbed::Testbed;
use shunt_game::replication::Method;
use shunt_game::{
    BotPilot, Device, Entry, MatchCommand, MatchInfo, MatchMode, MatchView, Peer, Profile, Record,
};
use shunt_net::Identity;
use shunt_sim::{Kind, MapId};

/// Players are counted in the order in which they were added, whatever numbers the match gives them.
pub(crate) struct Party {
    pub bed: Testbed,
    identities: Vec<Identity>,
    addresses_used: u32,
    rng: Pcg32,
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
        let others = (0..self.bed.nodes.len()).filter(|other| !side.contains(other));
        let pairs = others.flat_map(|b| side.iter().flat_map(move |&a| [(a, b), (b, a)]));
        self.bed.blocked = pairs.collect();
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

    /// The results, once everyone who is playing shows the same ones and knows it.
    pub(crate) fn common_results(&self) -> Option<Vec<String>> {
        let mut screens = self.playing().filter_map(|player| self.view(player)).map(|view| {
            let lines = view
                .standings
                .iter()
                .map(|standing| format!("{} {}", standing.profile.name, standing.outcome));
            let table = view.cup.iter().flat_map(|cup| &cup.rows);
            let table: Vec<_> = table.map(|row| (row.id, row.points)).collect();
            view.is_agreed.then(|| ((view.round, table), lines.collect::<Vec<_>>()))
        });
        let first = screens.next()??;
        screens.all(|other| other.as_ref() == Some(&first)).then_some(first.1)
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
