//! What a match has agreed and achieved. Every player keeps a copy, and copies merge in any order.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::hash::Hasher;

use serde::{Deserialize, Serialize};
use siphasher::sip::SipHasher24;

use super::agenda::{SAME_START_S, Setup};
use super::{Agenda, Goal, Round, Team, Version};
use shunt_net::{MAX_SEATS, PlayerId, PublicId, codec};
use shunt_sim::Kind;

const LONGEST_ROUND_MS: u32 = 3_600_000;
/// No two gates are so close that a vehicle could pass both within this.
const QUICKEST_GATE_MS: u32 = 300;
/// Scores can come before their round, and a reunion can go back to an earlier one.
const ROUNDS_KEPT: usize = 4;

/// A benchmark's timetable, which every player follows in step. The latest write stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SharedTimetable {
    pub(super) version: Version,
    pub packed: u64,
    /// On the same clock as [`Round::starts_at`].
    pub set_at: f64,
}

/// How one player has done in one round. Only that player adds to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub round: Version,
    pub kind: Kind,
    /// Gates passed in a race, of which the first is the start line. Hits dealt in an arena.
    pub count: u16,
    /// Caused in an arena.
    pub wrecks: u16,
    pub points: u32,
    /// From the start of the round to the latest of them.
    pub time_ms: u32,
    pub best_lap_ms: Option<u32>,
    /// When it was wrecked in a knockout. It is 0 for one that came too late to take part.
    pub out_ms: Option<u32>,
    pub team: Option<Team>,
    /// In a cup, the most speed that it has brought to a hit.
    pub hardest_hit_kmh: u8,
}

impl Record {
    pub(crate) const MOST_POINTS_A_HIT: u32 = 100;
    pub const WRECK_POINTS: u32 = 50;

    pub(crate) fn is_possible(&self) -> bool {
        let count = u32::from(self.count);
        let least_ms =
            if self.points == 0 { count.saturating_sub(1) * QUICKEST_GATE_MS } else { 0 };
        (least_ms..=LONGEST_ROUND_MS).contains(&self.time_ms)
            && self.out_ms <= Some(LONGEST_ROUND_MS)
            && self.points
                <= count * Self::MOST_POINTS_A_HIT + u32::from(self.wrecks) * Self::WRECK_POINTS
            && self.best_lap_ms.is_none_or(|lap| (QUICKEST_GATE_MS..=self.time_ms).contains(&lap))
    }

    /// A record only ever grows, so the greater is the newer. The last fields only break ties.
    fn rank(&self) -> impl Ord {
        let Self { round, kind, count, wrecks, points, time_ms, best_lap_ms, .. } = *self;
        let progress = (self.out_ms, count, points, wrecks, self.hardest_hit_kmh);
        (round, progress, Reverse(time_ms), best_lap_ms, kind.index(), self.team)
    }
}

/// One of the things that a result follows from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Score {
    Record(PublicId, Record),
    Goal(Goal),
}

impl Score {
    fn round(&self) -> Version {
        match self {
            Self::Record(_, record) => record.round,
            Self::Goal(goal) => goal.round,
        }
    }
}

/// Those of one round.
#[derive(Clone, Debug, Default)]
struct Scores {
    round: Version,
    records: BTreeMap<PublicId, Record>,
    /// By kick-off.
    goals: BTreeMap<u8, Goal>,
}

impl Scores {
    fn merge(&mut self, score: Score) -> bool {
        let is_news = match &score {
            Score::Record(id, record) => match self.records.get(id) {
                Some(known) => record.rank() > known.rank(),
                None => self.records.len() < MAX_SEATS,
            },
            Score::Goal(goal) => self.goals.get(&goal.kick_off).is_none_or(|known| goal < known),
        };
        match score {
            Score::Record(id, record) if is_news => _ = self.records.insert(id, record),
            Score::Goal(goal) if is_news => _ = self.goals.insert(goal.kick_off, goal),
            _ => {}
        }
        is_news
    }

    fn digest(&self) -> u32 {
        let mut hasher = SipHasher24::new();
        hasher.write(&codec::encode(&(self.round, &self.records, &self.goals)));
        hasher.finish() as u32
    }
}

#[derive(Clone, Debug)]
pub struct Ledger {
    agenda: Agenda,
    /// Of any round so far, so that no id is used twice.
    highest_serial: u32,
    timetable: Option<SharedTimetable>,
    /// The present round's first.
    scores: VecDeque<Scores>,
    /// Those that the verdict names, as far as they have come, and whether that is all of them.
    fixed: (Scores, bool),
}

impl Ledger {
    pub(super) fn new(agenda: Agenda) -> Self {
        let round = agenda.round_id();
        Self {
            agenda,
            highest_serial: round.serial,
            timetable: None,
            scores: [Scores { round, ..Scores::default() }].into(),
            fixed: (Scores { round, ..Scores::default() }, false),
        }
    }

    pub(crate) fn agenda(&self) -> &Agenda {
        &self.agenda
    }

    pub(crate) fn setup(&self) -> Setup {
        self.agenda.setup
    }

    pub fn round(&self) -> Option<Round> {
        self.agenda.round
    }

    pub fn timetable(&self) -> Option<SharedTimetable> {
        self.timetable
    }

    pub fn round_id(&self) -> Version {
        self.agenda.round_id()
    }

    pub(crate) fn next_round_id(&self, by: PlayerId) -> Version {
        Version { serial: self.highest_serial.saturating_add(1), by }
    }

    /// Whether this copy holds the scores that the verdict names. It then shows no others.
    pub(crate) fn is_fixed(&self) -> bool {
        self.fixed.1
    }

    fn shown(&self) -> &Scores {
        if self.is_fixed() { &self.fixed.0 } else { &self.scores[0] }
    }

    /// Those of the present round, in order of token.
    pub fn records(&self) -> impl Iterator<Item = (PublicId, &Record)> {
        self.shown().records.iter().map(|(&id, record)| (id, record))
    }

    pub fn record(&self, id: PublicId) -> Option<Record> {
        self.shown().records.get(&id).copied()
    }

    /// Those of the present round, by kick-off.
    pub fn goals(&self) -> impl Iterator<Item = Goal> {
        self.shown().goals.values().copied()
    }

    pub(crate) fn digest(&self) -> u32 {
        self.shown().digest()
    }

    /// Whether the verdict leaves out any of a player's record, or a goal.
    pub(super) fn has_discarded(&self, player: PublicId) -> bool {
        let all = &self.scores[0];
        all.records.get(&player).is_some_and(|own| Some(*own) != self.record(player))
            || all.goals.len() > self.shown().goals.len()
    }

    /// Each merge returns whether it was news.
    pub(super) fn merge_agenda(&mut self, agenda: Agenda) -> bool {
        let before = (self.round_id(), self.agenda.verdict);
        let is_news = self.agenda.merge(agenda);
        let round = self.round_id();
        if (round, self.agenda.verdict) != before {
            self.highest_serial = self.highest_serial.max(round.serial);
            let index = self.index_of(round);
            self.scores.make_contiguous()[..=index].rotate_right(1);
            self.fixed = (Scores { round, ..Scores::default() }, false);
            self.check_verdict();
        }
        is_news
    }

    fn index_of(&mut self, round: Version) -> usize {
        self.scores.iter().position(|scores| scores.round == round).unwrap_or_else(|| {
            self.scores.truncate(ROUNDS_KEPT - 1);
            self.scores.insert(1, Scores { round, ..Scores::default() });
            1
        })
    }

    pub(super) fn merge_timetable(&mut self, timetable: SharedTimetable) -> bool {
        let rank = |timetable: &SharedTimetable| (timetable.version, timetable.packed);
        let is_news = self.timetable.is_none_or(|known| rank(&timetable) > rank(&known));
        let is_earlier = |known: SharedTimetable| {
            rank(&timetable) == rank(&known) && timetable.set_at < known.set_at - SAME_START_S
        };
        if is_news || self.timetable.is_some_and(is_earlier) {
            self.timetable = Some(timetable);
        }
        is_news
    }

    pub(super) fn merge_score(&mut self, score: Score) -> bool {
        let index = self.index_of(score.round());
        let is_news = self.scores[index].merge(score);
        self.check_verdict();
        is_news
    }

    /// One of those that a verdict with this digest names.
    pub(super) fn merge_fixed(&mut self, digest: u32, score: Score) {
        if !self.is_fixed() && self.agenda.verdict.is_some_and(|it| it.digest == digest) {
            self.fixed.0.merge(score);
            self.check_verdict();
        }
    }

    fn check_verdict(&mut self) {
        let Some(verdict) = self.agenda.verdict.filter(|_| !self.is_fixed()) else { return };
        let known = [&self.scores[0], &self.fixed.0];
        if let Some(&named) = known.iter().find(|scores| scores.digest() == verdict.digest) {
            self.fixed = (named.clone(), true);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{MatchMode, Rules, Verdict};
    use shunt_net::Identity;
    use shunt_sim::MapId;

    fn agenda(serial: u32) -> Agenda {
        let (id, rules) = (version(serial), Rules::new(MatchMode::Race, MapId::Flat));
        let round = Round { id, rules, grid: 3, blues: 0, cup: None, starts_at: 0.0 };
        Agenda { round: Some(round), ..Agenda::new(rules) }
    }

    fn version(serial: u32) -> Version {
        Version { serial, by: PlayerId(0) }
    }

    fn record(player: u8, serial: u32, count: u16) -> Score {
        let record = Record { round: version(serial), count, ..Record::default() };
        Score::Record(Identity::new([player * 8 + 8; 32], 0, 0).id, record)
    }

    #[test]
    fn a_verdict_shows_the_scores_that_it_names_whatever_else_is_known() {
        let [mut larger, mut smaller] = [0; 2].map(|_| Ledger::new(agenda(1)));
        larger.merge_score(record(0, 1, 5));
        [record(0, 1, 9), record(1, 1, 9)].into_iter().for_each(|it| _ = smaller.merge_score(it));
        let digest = larger.digest();
        for ledger in [&mut larger, &mut smaller] {
            let verdict = Some(Verdict { digest, length_ms: 1 });
            ledger.merge_agenda(Agenda { verdict, ..agenda(1) });
            ledger.merge_score(record(0, 1, 9));
            ledger.merge_fixed(digest + 1, record(1, 1, 9));
        }
        assert!(larger.is_fixed() && !smaller.is_fixed());
        smaller.merge_fixed(digest, record(0, 1, 5));
        assert_eq!([larger.digest(), smaller.digest()], [digest; 2]);
    }

    #[test]
    fn impossible_values_are_refused() {
        let fair = Record { count: 13, time_ms: 40_000, ..Record::default() };
        assert!(fair.is_possible());
        for record in [
            Record { time_ms: 1000, ..fair },
            Record { time_ms: u32::MAX, ..fair },
            Record { out_ms: Some(u32::MAX), ..fair },
            Record { points: 1301, ..fair },
            Record { points: 1351, wrecks: 1, ..fair },
            Record { best_lap_ms: Some(1), ..fair },
            Record { best_lap_ms: Some(40_001), ..fair },
        ] {
            assert!(!record.is_possible(), "{record:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(40))]

        #[test]
        fn merging_in_any_order_and_any_number_of_times_gives_one_ledger(
            news in proptest::collection::vec((0u8..5, 1u32..4, 0u8..3, 0u32..3), 1..20),
        ) {
            let merged = |news: &mut dyn Iterator<Item = &(u8, u32, u8, u32)>| {
                let mut ledger = Ledger::new(agenda(1));
                for &(kind, serial, count, time_ms) in news {
                    let (round, term, team) = (version(serial), Reverse(0), Team::Red);
                    let goal = Goal { round, kick_off: count, term, time_ms, team, by: None };
                    match kind {
                        3 => ledger.merge_agenda(agenda(serial)),
                        4 => ledger.merge_score(Score::Goal(goal)),
                        player => ledger.merge_score(record(player, serial, count.into())),
                    };
                }
                (ledger.round(), ledger.digest())
            };
            prop_assert_eq!(merged(&mut news.iter()), merged(&mut news.iter().rev().chain(&news)));
        }
    }
}
