//! What a match's leader decides: the rules, the round, who has dropped out of it, and its result.
//!
//! Each side of a split has a leader. When the sides meet again, the greater mandate stands whole.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::CupStage;
use crate::{MatchMode, Rules};
use shunt_net::{PlayerId, ShortId};

/// Two accounts of one start that differ by less than this are the same account.
pub(super) const SAME_START_S: f64 = 0.03;
/// No round is announced further ahead than this, or remembered for longer than a year.
pub(super) const START_RANGE_S: RangeInclusive<f64> = -3.2e7..=10.0;

/// Names a write to something that any leader may write, and orders those of one mandate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Version {
    pub serial: u32,
    pub by: PlayerId,
}

impl Version {
    pub(crate) fn next(self, by: PlayerId) -> Self {
        Self { serial: self.serial.saturating_add(1), by }
    }
}

/// The lobby's choices, which hold for the whole match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Setup {
    pub(super) version: Version,
    /// For the next round.
    pub rules: Rules,
    /// Only players who have been in the match may join.
    pub is_locked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    pub id: Version,
    pub rules: Rules,
    /// One bit for the number of each player who was there when it was called.
    pub grid: u16,
    /// In football, one bit for each number that plays in blue.
    pub blues: u16,
    pub cup: Option<CupStage>,
    /// When the countdown ends: on the local clock, or on the wire in seconds from the packet.
    pub starts_at: f64,
}

impl Round {
    pub(crate) fn has_on_grid(&self, PlayerId(number): PlayerId) -> bool {
        self.grid >> number & 1 == 1
    }

    fn is_possible(&self) -> bool {
        self.rules.is_possible()
            && self.rules.mode != MatchMode::Cup
            && self.cup.is_none_or(|cup| cup.is_possible())
            && START_RANGE_S.contains(&self.starts_at)
    }
}

/// Fixes a round's result: the records and goals with this digest count, and no others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Verdict {
    pub digest: u32,
    pub length_ms: u32,
}

/// The right to decide, as pairs of a term and a branch.
///
/// A majority raises the term. A smaller side that plays on cannot: it branches from the term that it
/// knew, and counts its own terms in the next pair. So it outranks players who have only slept, and
/// never a majority that went on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Mandate([(u16, u8); 4]);

impl Mandate {
    fn depth(self) -> usize {
        self.0.iter().position(|&(_, branch)| branch == 0).unwrap_or(self.0.len() - 1)
    }

    pub(crate) fn term(self) -> u16 {
        self.0[self.depth()].0
    }

    pub(crate) fn renewed(mut self) -> Self {
        self.0[self.depth()].0 = self.term().saturating_add(1);
        self
    }

    /// `side` has a bit for each of its numbers. The larger side's branch is the greater, and then the
    /// one with the lowest number.
    pub(crate) fn branched(mut self, side: u16) -> Self {
        let rank =
            side.count_ones().clamp(1, 15) << 4 | 15u32.saturating_sub(side.trailing_zeros());
        let (_, branch) = &mut self.0[self.depth()];
        *branch = (*branch).max(rank as u8);
        self
    }

    /// Whether `later` is on the same branch, or on one that grew from it.
    pub(super) fn leads_to(self, later: Self) -> bool {
        later.0.starts_with(&self.0[..self.depth()])
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Agenda {
    pub mandate: Mandate,
    /// One bit for each number that has been gone for so long that a majority is counted without it.
    pub absent: u16,
    pub setup: Setup,
    pub round: Option<Round>,
    /// Who is out of a knockout for being silent, and from which millisecond.
    pub dropped: Vec<(ShortId, u32)>,
    pub verdict: Option<Verdict>,
}

impl Agenda {
    /// Twice a full match, and few enough for a welcome to fit in a datagram.
    pub(crate) const MOST_DROPPED: usize = 32;

    pub(super) fn new(rules: Rules) -> Self {
        Self {
            mandate: Mandate::default(),
            absent: 0,
            setup: Setup { version: Version::default(), rules, is_locked: false },
            round: None,
            dropped: Vec::new(),
            verdict: None,
        }
    }

    pub(super) fn round_id(&self) -> Version {
        self.round.map(|round| round.id).unwrap_or_default()
    }

    pub(super) fn shift(&mut self, seconds: f64) {
        self.round.iter_mut().for_each(|round| round.starts_at += seconds);
    }

    /// As it is on the wire.
    pub(super) fn is_possible(&self) -> bool {
        self.setup.rules.is_possible()
            && self.round.is_none_or(|round| round.is_possible())
            && self.dropped.len() <= Self::MOST_DROPPED
    }

    /// Returns whether it was news.
    pub(super) fn merge(&mut self, mut other: Self) -> bool {
        // A late packet and a stopped clock both make a start seem later, so the earliest is the truth.
        if let (Some(known), Some(told)) = (&mut self.round, &mut other.round)
            && known.id == told.id
        {
            if told.starts_at < known.starts_at - SAME_START_S {
                known.starts_at = told.starts_at;
            }
            told.starts_at = known.starts_at;
        }
        let setup = (self.mandate, self.setup).max((other.mandate, other.setup)).1;
        let is_news = other.rank() > self.rank() || setup != self.setup;
        if other.rank() > self.rank() {
            *self = other;
        }
        self.setup = setup;
        is_news
    }

    /// What follows the round's id only breaks ties.
    fn rank(&self) -> impl Ord + '_ {
        let round = self.round.map(|it| (it.id, it.rules, it.grid, it.blues, it.cup));
        (self.mandate, round, self.verdict, &self.dropped, self.absent)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use shunt_sim::MapId;

    fn agenda(mandate: Mandate, serial: u32, starts_at: f64) -> Agenda {
        let rules = Rules::new(MatchMode::Race, MapId::Flat);
        let id = Version { serial, by: PlayerId(0) };
        let round = Round { id, rules, grid: 3, blues: 0, cup: None, starts_at };
        Agenda { mandate, round: Some(round), ..Agenda::new(rules) }
    }

    #[test]
    fn the_earliest_account_of_a_start_stands() {
        let first = Mandate::default();
        let mut known = agenda(first, 1, 10.5);
        let news = [(first, 10.0), (first.renewed(), 70.0), (first, 9.99)]
            .map(|(mandate, starts_at)| known.merge(agenda(mandate, 1, starts_at)));
        assert_eq!((news, known), ([false, true, false], agenda(first.renewed(), 1, 10.0)));
    }

    #[test]
    fn a_branch_outranks_sleepers_and_smaller_branches_but_never_a_majority() {
        let split = Mandate::default().renewed();
        let [lone, low, pair] = [0b100, 0b1, 0b11000].map(|side| split.branched(side));
        let order = [split, lone, lone.renewed().renewed(), low, pair, split.renewed()];
        assert!(order.is_sorted_by(|a, b| a < b));
        assert!(pair.branched(0b1000) < pair.renewed(), "the same holds within a branch");
        assert!(split.leads_to(pair) && pair.leads_to(pair.branched(8)) && !lone.leads_to(pair));
    }

    #[test]
    fn impossible_values_are_refused() {
        let fair = agenda(Mandate::default(), 1, 3.0);
        assert!(fair.is_possible());
        for starts_at in [f64::NAN, f64::INFINITY, 600.0] {
            assert!(!agenda(fair.mandate, 1, starts_at).is_possible());
        }
        assert!(!Agenda { dropped: vec![Default::default(); 33], ..fair.clone() }.is_possible());
        let (round, mut cup) = (fair.round.unwrap(), CupStage::first(0));
        assert!(Round { cup: Some(cup), ..round }.is_possible());
        cup.index = CupStage::ROUNDS;
        assert!(!Round { cup: Some(cup), ..round }.is_possible());
        assert!(!Rules { laps: 0, ..round.rules }.is_possible());
    }

    proptest! {
        #[test]
        fn merging_in_any_order_and_any_number_of_times_gives_one_agenda(
            news in proptest::collection::vec((0u16..3, 0u8..2, 1u32..4, 0u32..3), 1..12),
        ) {
            let told = |&(term, branch, serial, setup): &(u16, u8, u32, u32)| {
                let mut told = agenda(Mandate([(term, branch); 4]), serial, 0.0);
                told.setup.version.serial = setup;
                told
            };
            let merged = |news: &mut dyn Iterator<Item = Agenda>| news.reduce(|mut known, told| {
                known.merge(told);
                known
            });
            let again = &mut news.iter().rev().chain(&news).map(told);
            prop_assert_eq!(merged(&mut news.iter().map(told)), merged(again));
        }
    }
}
