//! Which players this one is in touch with, and whether they are a majority.
//!
//! Each person's device has one vote. `docs/lost-links.md` gives the rules.

use std::collections::BTreeMap;

use super::{Link, Seat, Session};
use shunt_net::PublicId;

/// A player who has been silent for this long is taken to have gone.
const GONE_S: f64 = 30.0;
/// Links that break together are missed a heartbeat or two apart, and links that mend bring news. So
/// nothing is decided until the side has been the same for this long.
const SETTLE_S: f64 = 2.0;
/// Phones find a restarted router one by one. The first majority waits this long for the rest.
const REGATHER_S: f64 = 8.0;
/// A longer gap between two looks is this device's own sleep, and says nothing of the others.
const LONGEST_STEP_S: f64 = 0.5;

/// Its times count only while this device is awake.
#[derive(Default)]
pub(super) struct Side {
    /// For how long each player has been unreachable, or has not heard this one.
    missing_s: BTreeMap<PublicId, f64>,
    unchanged_s: f64,
    regathering_s: f64,
    looked_at: Option<f64>,
}

/// How this player's side compares with the rest of the match.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Share {
    Majority,
    /// It decides nothing. After `wait_s` more, it may start a round without the others.
    CutOff {
        wait_s: f64,
    },
}

impl Share {
    /// It is cut off, and the others may yet come back.
    pub fn is_waiting(self) -> bool {
        matches!(self, Self::CutOff { wait_s } if wait_s > 0.0)
    }
}

impl Session {
    /// Call it a few times a second.
    pub(crate) fn watch_side(&mut self, now: f64) {
        let side = &self.state.side;
        let gap_s = now - side.looked_at.unwrap_or(now);
        let step_s = gap_s.min(LONGEST_STEP_S);
        let missing_s: BTreeMap<_, _> = (self.links().filter(|link| !link.is_two_way(now)))
            .map(|link| (link.seat.id, self.missing_s(link).unwrap_or(0.0) + step_s))
            .collect();
        let is_in_doubt = |link: &Link| link.is_reachable(now) && !link.has_been_heard();
        let is_unchanged = missing_s.keys().eq(side.missing_s.keys())
            && gap_s < SETTLE_S
            && !self.links().any(is_in_doubt);
        let unchanged_s = if is_unchanged { side.unchanged_s + step_s } else { 0.0 };
        // Half is enough here, since one of two has already waited for the other to be gone.
        let has_half = self.is_majority(|seat| !missing_s.contains_key(&seat.id));
        let regathering_s = if has_half { side.regathering_s - step_s } else { REGATHER_S };
        self.state.side = Side { missing_s, unchanged_s, regathering_s, looked_at: Some(now) };
    }

    /// `None` while it is in touch.
    pub(crate) fn missing_s(&self, link: &Link) -> Option<f64> {
        self.state.side.missing_s.get(&link.seat.id).copied()
    }

    pub(crate) fn is_on_side(&self, seat: &Seat) -> bool {
        !self.state.side.missing_s.contains_key(&seat.id)
    }

    pub(crate) fn side_unchanged_s(&self) -> f64 {
        self.state.side.unchanged_s
    }

    pub(crate) fn is_side_settled(&self) -> bool {
        self.side_unchanged_s() >= SETTLE_S
    }

    /// Whether those who are still missing may yet be on their way back from an outage of everyone's.
    pub(crate) fn is_regathering(&self) -> bool {
        self.state.side.regathering_s > 0.0 && self.voters(|seat| !self.is_on_side(seat)) != 0
    }

    /// A bit for the number of each person for whom it holds, and who is not absent.
    pub(crate) fn voters(&self, holds: impl Fn(&Seat) -> bool) -> u16 {
        self.people(holds) & !self.ledger().agenda().absent
    }

    pub(crate) fn people(&self, holds: impl Fn(&Seat) -> bool) -> u16 {
        let seats = self.links().map(|link| &link.seat).chain([self.own_seat()]);
        let people = seats.filter(|seat| !seat.is_bot && holds(seat));
        people.fold(0, |bits, seat| bits | 1 << seat.number.0)
    }

    /// Whether it holds for more than half of the voters, or for the half with the lowest number.
    pub(crate) fn is_majority(&self, holds: impl Fn(&Seat) -> bool) -> bool {
        let (some, rest) = (self.voters(&holds), self.voters(|seat| !holds(seat)));
        (some.count_ones(), rest.trailing_zeros()) >= (rest.count_ones(), some.trailing_zeros())
    }

    /// How much longer a player must stay silent to have gone. One that is heard has not.
    pub(crate) fn time_to_go_s(&self, seat: &Seat, now: f64) -> f64 {
        let silent_s = |link| self.missing_s(link).map(|awake_s| awake_s.min(link.silence_s(now)));
        (GONE_S - self.link(seat.id).and_then(silent_s).unwrap_or(0.0)).max(0.0)
    }

    pub(crate) fn share(&self, now: f64) -> Share {
        let is_missing = |seat: &Seat| !self.is_on_side(seat);
        let missing = self.voters(is_missing);
        let awaited = self.links().filter(|link| missing >> link.seat.number.0 & 1 == 1);
        let wait_s = awaited.map(|link| self.time_to_go_s(&link.seat, now)).fold(0.0, f64::max);
        // One of two cannot tell the other's outage from its own, so it waits, whatever its number.
        let is_sure = wait_s == 0.0 || self.voters(|seat| !is_missing(seat)).count_ones() > 1;
        if is_sure && self.is_majority(|seat| !is_missing(seat)) {
            Share::Majority
        } else {
            Share::CutOff { wait_s }
        }
    }
}
