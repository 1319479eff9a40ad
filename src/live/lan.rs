//! A device's dealings with the network during a match.

use std::net::SocketAddr;
use std::time::Instant;

use super::arrivals::Arrivals;
use super::discovery::{self, Advertiser, Search};
use super::network::{Change, Network};
use super::socket::Socket;
use super::traffic::Traffic;
use super::trouble::Symptoms;
use super::{Error, Invitation, LastMatch, Launch, Trouble};
use shunt_game::{Device, Entry, Link, Peer, Sent, Via};
use shunt_measure::RadioWakes;
use shunt_net::{LOCAL, PlayerId};

const DISCOVER_EVERY_S: f64 = 0.25;
/// A joiner who has got nowhere is told the likely cause after this long.
const JOIN_WARNING_S: f64 = 3.0;
const JOIN_TIMEOUT_S: f64 = 10.0;
/// Whoever is left alone for longer than this has read the news, and wants to see the road.
const QUIET_NEWS_S: f64 = 12.0;

pub(crate) struct Lan {
    pub(super) socket: Socket,
    pub(super) traffic: Traffic,
    pub(super) arrivals: Arrivals,
    pub(super) wakes: RadioWakes,
    /// As if nothing were received.
    pub(super) send_wakes: RadioWakes,
    network: Network,
    /// `None` with discovery off.
    advertiser: Option<Advertiser>,
    /// `None` while nobody is being looked for.
    search: Option<Search>,
    discovered_at: f64,
    /// The player that a joiner asks first.
    member: Option<SocketAddr>,
    rejoins: Option<LastMatch>,
    joining_since: f64,
    was_announced: bool,
    /// The last player to be heard was beyond a router, so its being elsewhere explains no silence.
    is_routed: bool,
    trouble: Option<Trouble>,
}

impl Lan {
    pub(super) fn open(launch: &Launch, epoch: Instant) -> Result<Self, Error> {
        let member = launch.member();
        let network = Network::hold(launch.bind.map(|bind| bind.ip()), member, false);
        let bind = launch.bind.map(|bind| network.scoped(bind));
        Ok(Self {
            socket: Socket::for_player(bind, member, epoch)?,
            traffic: Traffic::default(),
            arrivals: Arrivals::default(),
            wakes: RadioWakes::default(),
            send_wakes: RadioWakes::default(),
            network,
            advertiser: (!launch.no_discovery).then(Advertiser::default),
            search: None,
            discovered_at: f64::NEG_INFINITY,
            member,
            rejoins: launch.rejoins.clone(),
            joining_since: 0.0,
            was_announced: launch.was_announced,
            is_routed: false,
            trouble: None,
        })
    }

    /// Where the socket is open.
    pub(crate) fn address(&self) -> SocketAddr {
        self.socket.address
    }

    /// `None` with no network.
    pub(crate) fn invitation(&self) -> Option<Invitation> {
        Some(self.network.interfaces.invitation(&self.network.home()?, self.address().port()))
    }

    /// Why the other players cannot be reached, while they cannot.
    pub(crate) fn trouble(&self) -> Option<Trouble> {
        self.trouble
    }

    pub(super) fn low_latency(&self) -> bool {
        self.network.needs.low_latency
    }

    /// Keeps an Android phone's Wi-Fi out of power saving.
    pub(super) fn set_low_latency(&mut self, is_on: bool) {
        self.network.amend(|needs| needs.low_latency = is_on);
    }

    /// How this device joins. `None` for a host.
    pub(super) fn entry(&self) -> Option<Entry> {
        match &self.rejoins {
            Some(last) => Some(Entry::Rejoin(last.id(), last.addresses[0])),
            None => self.member.map(Entry::Join),
        }
    }

    /// Begins another attempt: at the `present` match, if the device had got into one.
    pub(super) fn join_again(&mut self, present: Option<LastMatch>, now: f64) -> Option<Entry> {
        (self.rejoins, self.joining_since) = (present.or(self.rejoins.take()), now);
        self.entry()
    }

    pub(super) fn has_waited_too_long(&self, now: f64) -> bool {
        now - self.joining_since > JOIN_TIMEOUT_S
    }

    pub(super) fn receive(&mut self, device: &mut Device) {
        for arrival in self.socket.arrivals() {
            let sender = device.handle_datagram(&arrival.datagram, arrival.from, arrival.time);
            self.traffic.count_received(&arrival.datagram, arrival.from, sender);
            self.wakes.handle_packet(arrival.time);
            if sender.is_some() {
                self.is_routed = self.network.interfaces.towards(arrival.from).is_none();
            }
            if let Some(link) = recorded_link(device, sender, arrival.time)
                && let Some(flight_s) = link.stats.flight_s
            {
                self.arrivals.handle_packet(
                    link.seat.number,
                    arrival.time,
                    flight_s,
                    link.missed(),
                );
            }
        }
        let [packets, bytes] = self.socket.take_overflow();
        if packets > 0 {
            self.traffic.count_unread(packets, bytes);
        }
    }

    pub(super) fn send(&mut self, sent: &[Sent], now: f64) {
        for packet in sent {
            if let Via::Socket { to, datagram } = &packet.via
                && self.socket.send(datagram, self.network.scoped(*to))
            {
                self.traffic.count_sent(datagram, *to, packet.to);
                self.wakes.handle_packet(now);
                self.send_wakes.handle_packet(now);
            }
        }
    }

    pub(super) fn update(&mut self, device: &mut Device, now: f64) {
        if let Some(change) = self.network.poll_change(now) {
            if change == Change::Network {
                self.socket.reopen(now);
            }
            self.advertiser.iter_mut().for_each(|running| *running = Advertiser::default());
            self.search = None;
        }
        self.socket.keep_open(now);
        if now - self.discovered_at >= DISCOVER_EVERY_S {
            self.discovered_at = now;
            self.discover(device, now);
        }
        self.trouble = self.diagnose(device, now);
    }

    /// Each part of a split match has a leader, who announces it and looks for the other parts.
    fn discover(&mut self, device: &mut Device, now: f64) {
        let (session, port) = (device.peer().map(Peer::session), self.address().port());
        let browses = self.advertiser.is_some();
        let leader = session.filter(|session| browses && session.is_leading(now));
        let is_lost = |link: &Link| link.address != LOCAL && !link.is_reachable(now);
        let wanted = match (session, &self.rejoins) {
            (None, Some(last)) => Some((last.id(), &last.addresses[..])),
            _ => (leader.filter(|leader| leader.links().any(is_lost)))
                .map(|leader| (leader.match_id(), &[][..])),
        };
        self.network.amend(|needs| needs.multicast = leader.is_some() || wanted.is_some());
        if let Some(advertiser) = &mut self.advertiser {
            advertiser.update(leader, port, &self.network.interfaces, now);
        }
        self.search = wanted.and_then(|(id, last_seen)| {
            let start = || Search::start(id, last_seen, browses, &self.network, now).ok();
            self.search.take().or_else(start)
        });
        if let Some(search) = &mut self.search {
            let own = session.map(|session| discovery::instance(session, port));
            for (greeting, address) in search.poll(own.as_deref(), &self.network.interfaces, now) {
                device.handle_found(&greeting, address, now);
            }
        }
    }

    pub(super) fn diagnose(&self, device: &Device, now: f64) -> Option<Trouble> {
        let Some(session) = device.peer().map(Peer::session) else {
            return (now - self.joining_since > JOIN_WARNING_S)
                .then(|| self.why_not_admitted(device));
        };
        if self.advertiser.as_ref().is_some_and(Advertiser::is_denied) {
            return Some(Trouble::Denied);
        }
        if !session.is_cut_off(now) {
            let is_bound = !self.socket.address.ip().is_unspecified();
            let is_alone = session.links().all(|link| link.address == LOCAL);
            // A host who has chosen to play with bots has had time to read it.
            let is_waiting = session.links().next().is_none() || now < QUIET_NEWS_S;
            return (is_alone && is_waiting && !is_bound && !self.network.interfaces.has_lan())
                .then_some(Trouble::NoWifi);
        }
        let remote = || session.links().filter(|link| link.address != LOCAL);
        let direct = remote().find(|link| link.relayed_by().is_none() && !self.is_routed);
        let target = direct.map(|link| link.address);
        match self.likely_cause(target, remote().any(|link| link.is_reachable(now))) {
            // A network that has carried this match does not keep its devices apart.
            Trouble::Unreachable if remote().any(|link| link.stats.round_trip_s.is_some()) => {
                remote().any(|link| link.silence_s(now) < QUIET_NEWS_S).then_some(Trouble::Quiet)
            }
            cause => Some(cause),
        }
    }

    pub(super) fn why_not_admitted(&self, device: &Device) -> Trouble {
        if device.has_been_greeted() {
            Trouble::NoLeader
        } else {
            // A match that is looked for by its id may be at any address.
            self.likely_cause(self.member.filter(|_| self.rejoins.is_none()), self.was_announced)
        }
    }

    fn likely_cause(&self, target: Option<SocketAddr>, is_heard: bool) -> Trouble {
        Symptoms { target, send_error: self.socket.send_error, is_heard }
            .likely_cause(&self.network.interfaces)
    }
}

/// The link to the `sender`, if it is the lowest-numbered player on another device who can be heard.
fn recorded_link(device: &Device, sender: Option<PlayerId>, now: f64) -> Option<&Link> {
    let links = device.peer()?.session().links();
    let heard = links.filter(|link| link.address != LOCAL && link.is_reachable(now));
    heard.min_by_key(|link| link.seat.number.0).filter(|link| Some(link.seat.number) == sender)
}
