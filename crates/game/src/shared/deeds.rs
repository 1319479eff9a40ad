//! What racers do with pickups and to each other. Each states its own latest deed of each kind.

use serde::{Deserialize, Serialize};

use super::pose::PackedPose;
use super::{Link, MatchEvent, Session, Version};
use shunt_net::{MAX_PLAYERS, PlayerId, PublicId};
use shunt_sim::Pickup;

/// Of claims on one box that are this close together, the first stands, and then the lowest number.
const CONTEST_MS: u32 = 1500;
/// How many deeds can wait to be acted on. The rest are only stored.
const MOST_NEWS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Act {
    /// Drove through the box with this number.
    Claim(u8),
    /// Any pickup but oil.
    Use(Pickup),
    Oil(PackedPose),
    /// Was taken down by this player.
    Fall(PlayerId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deed {
    /// From 1, in each run of the sender. The higher stands, in each slot.
    serial: u32,
    round: Version,
    /// From the start of the round.
    pub time_ms: u32,
    pub act: Act,
}

impl Deed {
    pub(crate) fn age_s(&self, elapsed_s: f64) -> f64 {
        elapsed_s - f64::from(self.time_ms) / 1000.0
    }

    pub(super) fn slot(&self) -> usize {
        match self.act {
            Act::Claim(_) => 0,
            Act::Use(_) => 1,
            Act::Oil(_) => 2,
            Act::Fall(_) => 3,
        }
    }

    pub(super) fn is_possible(&self) -> bool {
        !matches!(self.act, Act::Fall(PlayerId(MAX_PLAYERS..)) | Act::Use(Pickup::Oil))
    }

    /// A rocket and barrels cause packets of their own, and a takedown comes with a crash's.
    pub(super) fn can_wait(&self) -> bool {
        matches!(self.act, Act::Use(Pickup::Rocket | Pickup::Barrels) | Act::Fall(_))
    }

    fn contests(&self, other: &Self) -> bool {
        matches!(self.act, Act::Claim(_))
            && (self.round, self.act) == (other.round, other.act)
            && self.time_ms.abs_diff(other.time_ms) < CONTEST_MS
    }
}

/// One player's.
#[derive(Clone, Copy, Default)]
pub(super) struct Deeds([Option<Deed>; 4]);

impl Deeds {
    pub(super) fn iter(self) -> impl Iterator<Item = Deed> {
        self.0.into_iter().flatten()
    }

    /// Returns whether it was news.
    fn merge(&mut self, deed: Deed) -> bool {
        let known = &mut self.0[deed.slot()];
        known.take_if(|known| known.serial < deed.serial);
        known.is_none() && known.replace(deed).is_none()
    }
}

/// How this player's latest claim on a box stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Claim {
    Open,
    Won,
    Lost,
}

impl Session {
    pub(crate) fn report_deed(&mut self, act: Act, time_ms: u32) {
        let last = self.state.deeds.iter().map(|deed| deed.serial).max().unwrap_or(0);
        let deed =
            Deed { serial: last.saturating_add(1), round: self.ledger().round_id(), time_ms, act };
        self.state.deeds.merge(deed);
        self.add_news(self.number(), deed);
        self.post_to_all(MatchEvent::Deed(deed), None);
    }

    /// Those of the present round, this player's included.
    pub(crate) fn deeds(&self) -> impl Iterator<Item = (PlayerId, Deed)> {
        let of =
            |link: &Link| Some((link.seat.number, self.state.others.get(&link.seat.id)?.deeds));
        let all = self.links().filter_map(of).chain([(self.number(), self.state.deeds)]);
        let round = self.ledger().round_id();
        all.flat_map(|(player, deeds)| deeds.iter().map(move |deed| (player, deed)))
            .filter(move |(_, deed)| deed.round == round)
    }

    /// Those that have been done or heard of since the last call.
    pub(crate) fn take_new_deeds(&mut self) -> Vec<(PlayerId, Deed)> {
        std::mem::take(&mut self.state.new_deeds)
    }

    /// It is won once each player in reach has acknowledged it. One with a claim of its
    /// own sends that in the same packet as the acknowledgement, so no two players both win.
    pub(crate) fn claim(&self, now: f64) -> Claim {
        let Some(own) = self.state.deeds.0[0] else { return Claim::Lost };
        let is_better = |(player, deed): (PlayerId, Deed)| {
            deed.contests(&own) && (deed.time_ms, player) < (own.time_ms, self.number())
        };
        let is_awaited = |link: &Link| {
            link.is_reachable(now)
                && !link.is_one_way(now)
                && link.unacknowledged().any(|event| *event == MatchEvent::Deed(own))
        };
        if self.deeds().any(is_better) {
            Claim::Lost
        } else if self.links().any(is_awaited) {
            Claim::Open
        } else {
            Claim::Won
        }
    }

    pub(super) fn handle_deed(&mut self, deed: Deed, from: PublicId) {
        let (me, own) = (self.number(), self.state.deeds.0[0].filter(|own| own.contests(&deed)));
        let Some(link) = self.link_mut(from) else { return };
        let player = link.seat.number;
        if let Some(own) = own.filter(|own| (own.time_ms, me) < (deed.time_ms, player)) {
            link.post(MatchEvent::Deed(own));
        }
        if self.state.others.get_mut(&from).is_some_and(|other| other.deeds.merge(deed)) {
            self.add_news(player, deed);
        }
    }

    fn add_news(&mut self, player: PlayerId, deed: Deed) {
        if deed.round == self.ledger().round_id() && self.state.new_deeds.len() < MOST_NEWS {
            self.state.new_deeds.push((player, deed));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn deeds_in_any_order_leave_the_latest_of_each_kind(
            serials in Just(Vec::from_iter(1..20u32)).prop_shuffle(),
        ) {
            let acts = [Act::Claim(7), Act::Use(Pickup::Ram), Act::Fall(PlayerId(2))];
            let deed = |serial| Deed { serial, round: Version::default(), time_ms: 0, act: acts[serial as usize % 3] };
            let mut deeds = Deeds::default();
            serials.iter().for_each(|&serial| _ = deeds.merge(deed(serial)));
            prop_assert!(deeds.iter().eq([18, 19, 17].map(deed)));
            prop_assert!(serials.iter().all(|&serial| !deeds.merge(deed(serial))));
        }
    }
}
