//! Whether the direct path between two devices works, as their owners' link finds out.

use super::{HEARTBEAT_S, Link};
use crate::packet::{Part, Writer};
use crate::{GameState, PlayerId, PublicId, Wire};

/// Two heartbeats have been missed. Pings then tell bad luck from a broken path.
const PING_AFTER_S: f64 = 1.3;
const PING_GAP_S: f64 = 0.15;
/// A relayed pair goes direct again after three probes in a row, so that a poor path does not flap.
const STEADY_S: f64 = 1.75 * HEARTBEAT_S;
const MISSED_PROBE_S: f64 = 1.5 * HEARTBEAT_S;
/// A change is told for this long. A player who hears none of that has a broken path, which is a change.
const TELLING_S: f64 = 3.0;

/// A bit for each player's number.
pub(crate) type Players = u16;

#[derive(Debug, Default)]
pub(crate) struct Route {
    /// Who carries our packets.
    pub relay: Option<PublicId>,
    /// Who carried its last message.
    pub heard_through: Option<PlayerId>,
    /// Whether a third device is in the match. Without one, a broken path is not worth looking for.
    has_choice: bool,
    heard_direct_at: f64,
    steady_since: f64,
    /// Its packets do not come directly.
    is_lost: bool,
    /// What it has told us, and what we tell it: see [`Part::Broken`].
    its_broken: Players,
    our_broken: Players,
    telling_until: f64,
    next_probe_at: f64,
    owes_packet: bool,
}

impl Route {
    pub(super) fn new(now: f64) -> Self {
        Self { heard_direct_at: now, telling_until: now, next_probe_at: now, ..Self::default() }
    }

    pub(crate) fn direct_silence_s(&self, now: f64) -> f64 {
        now - self.heard_direct_at
    }

    /// Whether either end does not hear the other directly.
    pub(crate) fn is_broken(&self, me: PlayerId) -> bool {
        self.is_lost || !self.reaches(me)
    }

    /// Whether the other end, as far as it has said, has a direct path to this player.
    pub(crate) fn reaches(&self, player: PlayerId) -> bool {
        self.its_broken & player.bit() == 0
    }

    pub(super) fn handle_direct(&mut self, arrived: f64) {
        if self.direct_silence_s(arrived) > MISSED_PROBE_S {
            self.steady_since = arrived;
        }
        self.heard_direct_at = arrived;
        self.is_lost &= self.heard_through.is_some() && arrived - self.steady_since < STEADY_S;
    }

    pub(super) fn handle_ping(&mut self) {
        self.owes_packet = true;
    }

    pub(super) fn handle_broken(&mut self, players: Players) {
        self.its_broken = players;
    }

    /// Whether it is time to try the direct path, which a relayed pair does once a heartbeat.
    pub(crate) fn poll_probe(&mut self, now: f64) -> bool {
        let is_due = self.relay.is_some() && now >= self.next_probe_at;
        if is_due {
            self.next_probe_at = now + HEARTBEAT_S;
        }
        is_due
    }

    pub(super) fn write_broken<E: Wire>(&self, now: f64, writer: &mut Writer<E>) {
        if self.is_lost || now < self.telling_until {
            writer.add(&Part::Broken(self.our_broken));
        }
    }
}

impl<G: GameState> Link<G> {
    /// Gives the direct path up once a few pings have had time to be answered.
    pub(crate) fn check_path(&mut self, has_choice: bool, now: f64) {
        let patience_s = PING_AFTER_S + (0.2 + 1.5 * self.round_trip_s()).min(HEARTBEAT_S);
        let route = &mut self.route;
        route.has_choice = has_choice;
        route.is_lost = has_choice && (route.is_lost || route.direct_silence_s(now) > patience_s);
    }

    /// `broken` has every player whose direct path to this one fails in either direction.
    pub(crate) fn set_route(&mut self, relay: Option<PublicId>, broken: Players, now: f64) {
        let route = &mut self.route;
        // Told its own complaint back, a player would keep it up for ever.
        let broken = if route.is_lost { broken } else { broken & !self.seat.number.bit() };
        if (relay, broken) != (route.relay, route.our_broken) {
            (route.relay, route.our_broken) = (relay, broken);
            (route.owes_packet, route.telling_until) = (true, now + TELLING_S);
        }
    }

    /// The player whose device brings this one's packets, if they do not come directly.
    pub fn relayed_by(&self) -> Option<PlayerId> {
        self.route.heard_through
    }

    fn is_pinging(&self, now: f64) -> bool {
        self.route.has_choice && self.silence_s(now) > PING_AFTER_S && self.is_reachable(now)
    }

    pub(super) fn is_route_due(&self, now: f64) -> bool {
        self.route.owes_packet || (self.is_pinging(now) && now - self.sent_at >= PING_GAP_S)
    }

    /// Adds a ping if one is wanted. Returns whether the player may have lost count of our packets.
    pub(super) fn write_ping<E: Wire>(&mut self, now: f64, writer: &mut Writer<E>) -> bool {
        std::mem::take(&mut self.route.owes_packet)
            | (self.is_pinging(now) && writer.add(&Part::Ping))
    }
}
