//! A device's dealings with the network during a match.

use std::net::IpAddr;
use std::time::Instant;

use super::discovery::Beacon;
use super::network::Network;
use super::socket::Socket;
use super::trouble::Symptoms;
use super::{Error, JOIN_PATIENCE_S, Launch, Traffic, Trouble};
use crate::game::{Device, Peer, Route, Sent};
use crate::net::LOCAL;

const ANNOUNCE_EVERY_S: f64 = 0.25;
/// Whoever is left alone for longer than this has read the news, and wants to see the road.
const QUIET_NEWS_S: f64 = 12.0;

pub(super) struct Lan {
    pub socket: Socket,
    pub network: Network,
    /// `None` with discovery off.
    beacon: Option<Beacon>,
    announced_at: f64,
    member: Option<IpAddr>,
    was_announced: bool,
}

impl Lan {
    pub(super) fn open(launch: &Launch, epoch: Instant) -> Result<Self, Error> {
        let member = launch.member().map(|member| member.ip());
        let network = Network::hold(launch.bind.map(|bind| bind.ip()), member, false);
        Ok(Self {
            socket: Socket::for_player(launch.bind, launch.member(), epoch)?,
            network,
            beacon: launch.discovery.then(Beacon::default),
            announced_at: f64::NEG_INFINITY,
            member,
            was_announced: launch.was_announced,
        })
    }

    pub(super) fn receive(&self, device: &mut Device, traffic: &mut Traffic) {
        for arrival in self.socket.arrivals() {
            let sender = device.handle_datagram(&arrival.datagram, arrival.from, arrival.time);
            traffic.count_received(&arrival.datagram, sender);
        }
        let [packets, bytes] = self.socket.take_overflow();
        if packets > 0 {
            traffic.count_unread(packets, bytes);
        }
    }

    pub(super) fn send(&mut self, sent: &[Sent], traffic: &mut Traffic) {
        for packet in sent {
            if let Route::Socket { to, datagram } = &packet.route
                && self.socket.send(datagram, *to)
            {
                traffic.count_sent(datagram, packet.to);
            }
        }
    }

    pub(super) fn update(&mut self, device: &Device, now: f64) {
        // Android ties a socket to the network that it was opened on.
        if self.network.has_changed(now) {
            self.socket.reopen(now);
            self.beacon.iter_mut().for_each(|beacon| *beacon = Beacon::default());
        }
        self.socket.mend(now);
        if let Some(beacon) = &mut self.beacon
            && now - self.announced_at >= ANNOUNCE_EVERY_S
        {
            self.announced_at = now;
            let leader = device.peer().map(Peer::session).filter(|session| session.is_leading(now));
            beacon.update(leader, self.socket.address().port(), &mut self.network, now);
        }
    }

    pub(super) fn trouble(&self, device: &Device, now: f64) -> Option<Trouble> {
        let Some(session) = device.peer().map(Peer::session) else {
            return (now > JOIN_PATIENCE_S[0]).then(|| self.why_not_admitted(device));
        };
        if self.beacon.as_ref().is_some_and(Beacon::is_denied) {
            return Some(Trouble::Denied);
        }
        if !session.is_cut_off(now) {
            let is_bound = !self.socket.address().ip().is_unspecified();
            let is_alone = session.links().all(|link| link.address == LOCAL);
            // A host who has chosen to play with bots has had time to read it.
            let is_waiting = session.links().next().is_none() || now < QUIET_NEWS_S;
            return (is_alone && is_waiting && !is_bound && !self.network.interfaces.has_lan())
                .then_some(Trouble::NoWifi);
        }
        let remote = || session.links().filter(|link| link.address != LOCAL);
        let target = remote().next().map(|link| link.address.ip());
        match self.likely_cause(target, remote().any(|link| link.is_reachable(now))) {
            // A network that has carried this match does not keep its devices apart.
            Trouble::Unreachable if remote().any(|link| link.round_trip_s.is_some()) => {
                remote().any(|link| link.silence_s(now) < QUIET_NEWS_S).then_some(Trouble::Quiet)
            }
            cause => Some(cause),
        }
    }

    pub(super) fn why_not_admitted(&self, device: &Device) -> Trouble {
        if device.has_been_greeted() {
            Trouble::NoLeader
        } else {
            self.likely_cause(self.member, self.was_announced)
        }
    }

    fn likely_cause(&self, target: Option<IpAddr>, is_heard: bool) -> Trouble {
        Symptoms { target, send_error: self.socket.send_error, is_heard }
            .likely_cause(&self.network.interfaces)
    }
}
