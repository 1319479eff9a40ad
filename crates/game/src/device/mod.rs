//! A phone: its owner's `Peer`, any bots, and the one transport that they share.

mod transport;

use std::collections::BTreeSet;
use std::net::SocketAddr;

use super::{
    Applicant, BotPilot, Greeting, MatchCommand, MatchInfo, Peer, Pilot, Profile, ReplicaReport,
    Rules, Session, SharedState,
};
use crate::replication::{Method, Tuning};
use shunt_net::emulator::Conditions;
use shunt_net::{
    self as net, Identity, LOCAL, PlayerId, Reconnect, Refusal, Relayed, Source, Transmit,
};
use shunt_sim::Temper;
use transport::Transport;

pub use transport::{Sent, Via};

/// How a device's owner gets into a match.
#[derive(Clone, Copy, Debug)]
pub enum Entry {
    Host(MatchInfo),
    /// Through any member, at this address.
    Join(SocketAddr),
    /// The same, but only into the match with this id.
    Rejoin(u64, SocketAddr),
}

enum Player {
    Joining(Box<Applicant>),
    Playing(Box<Peer>),
}

pub struct Device {
    transport: Transport,
    /// Of every player here, and of any that comes later.
    tuning: Tuning,
    /// The owner first, then the bots.
    players: Vec<Player>,
    bots: Vec<BotPilot>,
    reconnect: Reconnect<SharedState>,
    /// What packets between this device's own players go through.
    pub local_link: Conditions,
    /// Whether players who are admitted from now on keep their vehicles, whatever a round is for.
    keeps_vehicles: bool,
}

impl Device {
    pub fn new(
        entry: Entry,
        identity: Identity,
        profile: Profile,
        method: Method,
        now: f64,
    ) -> Self {
        let owner = match entry {
            Entry::Host(MatchInfo { id, map, mode }) => {
                let session = shunt_net::Session::host(
                    &identity,
                    profile,
                    id,
                    SharedState::new(Rules::new(mode, map)),
                );
                Player::Playing(Box::new(Peer::new(Session(session), Tuning::of(method), now)))
            }
            Entry::Join(member) => {
                Player::Joining(Box::new(Applicant::new(identity, profile, member)))
            }
            Entry::Rejoin(id, member) => {
                Player::Joining(Box::new(Applicant::new(identity, profile, member).only_for(id)))
            }
        };
        Self {
            transport: Transport::new(),
            tuning: Tuning::of(method),
            players: vec![owner],
            bots: Vec::new(),
            reconnect: Reconnect::new(),
            local_link: Conditions::default(),
            keeps_vehicles: false,
        }
    }

    /// The bot joins through the owner, like any other player. Its identity must name this device.
    pub fn add_bot(&mut self, mut identity: Identity, profile: Profile, pilot: BotPilot) {
        identity.is_bot = true;
        self.players.push(Player::Joining(Box::new(Applicant::new(identity, profile, LOCAL))));
        self.bots.push(pilot.with_temper(Temper::nth(self.bots.len())));
    }

    /// Has every player here keep its vehicle, whatever a round is for.
    pub fn keep_vehicles(&mut self, now: f64) {
        self.keeps_vehicles = true;
        self.peers_mut().for_each(|peer| peer.handle_command(MatchCommand::KeepVehicle(true), now));
    }

    /// Whether the owner and every bot have been admitted.
    pub fn are_all_playing(&self) -> bool {
        self.peers().count() == self.players.len()
    }

    /// Drops the bots that were refused, removed, or made way for a person.
    fn dismiss_bots(&mut self) {
        for index in (1..self.players.len()).rev() {
            let is_unseated = match (&self.players[index], self.peer()) {
                (Player::Joining(applicant), _) => applicant.refusal().is_some(),
                (Player::Playing(bot), owner) => owner.is_none_or(|owner| {
                    owner.session().link(bot.session().own_seat().id).is_none()
                }),
            };
            if is_unseated {
                self.players.remove(index);
                self.bots.remove(index - 1);
            }
        }
    }

    /// The owner's game, once admitted.
    pub fn peer(&self) -> Option<&Peer> {
        self.players[0].peer()
    }

    pub fn peer_mut(&mut self) -> Option<&mut Peer> {
        self.players[0].peer_mut()
    }

    pub fn peers_mut(&mut self) -> impl Iterator<Item = &mut Peer> {
        self.players.iter_mut().filter_map(Player::peer_mut)
    }

    pub fn peers(&self) -> impl Iterator<Item = &Peer> {
        self.players.iter().filter_map(Player::peer)
    }

    /// Whether anyone has answered an owner who is still joining.
    pub fn has_been_greeted(&self) -> bool {
        matches!(&self.players[0], Player::Joining(applicant) if applicant.has_been_greeted())
    }

    /// Why the owner was turned away, or put out.
    pub fn refusal(&self) -> Option<Refusal> {
        match &self.players[0] {
            Player::Joining(applicant) => applicant.refusal(),
            Player::Playing(_) => self.reconnect.refusal(),
        }
    }

    pub fn set_tuning(&mut self, tuning: Tuning) {
        self.tuning = tuning;
        self.peers_mut().for_each(|peer| peer.vehicles.set_tuning(tuning));
    }

    /// The next update says goodbye for everyone on this device.
    pub fn leave(&mut self, now: f64) {
        self.players.iter_mut().filter_map(Player::peer_mut).for_each(|peer| peer.leave(now));
    }

    /// Discovery has found a member of this device's match at `address`.
    pub fn handle_found(&mut self, greeting: &Greeting, address: SocketAddr, now: f64) {
        match &mut self.players[0] {
            Player::Joining(applicant) => applicant.redirect(address),
            Player::Playing(owner) => {
                self.reconnect.handle_greeting(greeting, address, owner.session(), now);
            }
        }
    }

    /// Returns the lowest-numbered sender, if any is a player and its packet is new.
    pub fn handle_datagram(
        &mut self,
        datagram: &[u8],
        from: SocketAddr,
        arrived: f64,
    ) -> Option<PlayerId> {
        let payload = self.transport.receive(datagram, from, arrived)?;
        if let Player::Playing(owner) = &mut self.players[0]
            && let Some(session) =
                self.reconnect.handle_packet(&payload, from, arrived, owner.session())
        {
            **owner = owner.readmitted(Session(session), arrived);
            return None;
        }
        let sender = self.deliver_all(&payload, from.into(), arrived);
        let relayed = self.peer_mut().map(|owner| owner.session_mut().poll_relayed());
        for Relayed { relay, arrived, payload } in relayed.into_iter().flatten() {
            self.deliver_all(&payload, Source::Relay(relay), arrived);
        }
        sender
    }

    fn deliver_all(&mut self, payload: &[u8], from: Source, arrived: f64) -> Option<PlayerId> {
        net::unbundle(payload).filter_map(|packet| self.deliver(&packet, from, arrived)).min()
    }

    fn deliver(&mut self, payload: &[u8], from: Source, arrived: f64) -> Option<PlayerId> {
        let to = net::recipient(payload);
        let is_addressed = |peer: &Peer| Some(peer.session().number()) == to;
        // A player that has just been renumbered still gets packets under its old number.
        let is_misaddressed = to.is_some() && !self.peers().any(is_addressed);
        let mut sender = None;
        for (index, player) in self.players.iter_mut().enumerate() {
            match player {
                Player::Joining(applicant) => {
                    if let Source::Direct(from) = from
                        && let Some(session) = applicant.handle_packet(payload, from, arrived)
                    {
                        let mut peer = Peer::new(Session(session), self.tuning, arrived);
                        peer.handle_command(MatchCommand::AlwaysReady(index > 0), arrived);
                        peer.handle_command(
                            MatchCommand::KeepVehicle(self.keeps_vehicles),
                            arrived,
                        );
                        *player = Player::Playing(Box::new(peer));
                    }
                }
                // The owner alone answers handshakes.
                Player::Playing(peer)
                    if is_addressed(peer) || is_misaddressed || (to.is_none() && index == 0) =>
                {
                    sender = peer.handle_packet(payload, from, arrived).or(sender);
                }
                Player::Playing(_) => {}
            }
        }
        sender
    }

    /// Runs one frame for every player, with `pilot` driving for the owner.
    pub fn update(&mut self, now: f64, pilot: &mut dyn Pilot) -> Vec<Sent> {
        while let Some((arrived, payload)) = self.transport.poll_local(now) {
            self.deliver(&payload, LOCAL.into(), arrived);
        }
        self.dismiss_bots();
        let mut transmits = Vec::new();
        if let Some(session) = self.players[0].peer().map(Peer::session) {
            let from = Some(session.number());
            transmits.extend(self.reconnect.poll_transmit(session, now).map(|it| (from, it)));
        }
        for index in 0..self.players.len() {
            let (from, own) = match &mut self.players[index] {
                Player::Joining(applicant) => {
                    (None, applicant.poll_transmit(now).into_iter().collect())
                }
                Player::Playing(peer) => {
                    peer.update(
                        now,
                        if index == 0 { &mut *pilot } else { &mut self.bots[index - 1] },
                    );
                    (Some(peer.session().number()), peer.poll_transmits())
                }
            };
            transmits.extend(own.into_iter().map(|transmit| (from, transmit)));
        }
        self.fill_datagrams(&mut transmits);
        if let Some(owner) = self.peer_mut() {
            transmits = owner.session_mut().route(transmits, now);
        }
        let send = |(from, transmit)| self.transport.send(from, transmit, &self.local_link, now);
        let mut sent = Vec::from_iter(net::bundle(transmits).into_iter().filter_map(send));
        let copies: Vec<Sent> = sent.iter().flat_map(|sent| self.copies(sent)).collect();
        sent.extend(copies);
        sent
    }

    /// Where there are bots at either end, each player here may add to a datagram that is going.
    fn fill_datagrams(&mut self, transmits: &mut Vec<(Option<PlayerId>, Transmit)>) {
        let is_shared = |address: &SocketAddr| {
            let links = self.peer().into_iter().flat_map(|owner| owner.session().links());
            !self.bots.is_empty() || links.filter(|link| link.address == *address).count() > 1
        };
        let remote = transmits.iter().filter(|(_, it)| it.player.is_some() && it.to != LOCAL);
        for address in BTreeSet::from_iter(remote.map(|(_, it)| it.to).filter(is_shared)) {
            for peer in self.peers_mut() {
                let from = Some(peer.session().number());
                transmits.extend(peer.share_datagram(address).into_iter().map(|it| (from, it)));
            }
            // A player's packets share their snapshot only if they follow each other.
            transmits.sort_by_key(|&(from, _)| from);
        }
    }

    /// For the addresses that its silent recipient may have moved to.
    fn copies(&self, sent: &Sent) -> Vec<Sent> {
        let Via::Socket { to, datagram } = &sent.via else { return Vec::new() };
        let copy = |to| Sent { via: Via::Socket { to, datagram: datagram.clone() }, ..*sent };
        self.reconnect.copies_to(*to).map(copy).collect()
    }

    /// The owner's replicas, with the truth about those whose masters are on this device.
    pub fn replica_reports(&self) -> Vec<ReplicaReport> {
        let mut reports = self.peer().map(Peer::replica_reports).unwrap_or_default();
        for report in &mut reports {
            let master = self.peers().find(|peer| peer.session().number() == report.player);
            report.truth = master.map(|peer| peer.vehicles.master_drawn());
        }
        reports
    }
}

impl Player {
    fn peer(&self) -> Option<&Peer> {
        match self {
            Self::Playing(peer) => Some(peer),
            Self::Joining(_) => None,
        }
    }

    fn peer_mut(&mut self) -> Option<&mut Peer> {
        match self {
            Self::Playing(peer) => Some(peer),
            Self::Joining(_) => None,
        }
    }
}
