//! The events that carry the ledger, and each player's status and damage.

use std::mem::discriminant;

use serde::{Deserialize, Serialize};

use super::agenda::START_RANGE_S;
use super::ledger::{Record, Score, SharedTimetable};
use super::wrecks::{DamageReport, WreckReport};
use super::{Agenda, BenchmarkEvent, Goal, Team, Version};
use crate::Damage;
use crate::replication::Method;
use shunt_net::{Event, PublicId, Wire};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum MatchEvent {
    Agenda(Box<Agenda>),
    /// One of the scores that the verdict with this digest names.
    Fixed(u32, Score),
    /// The sender's own.
    Record(Record),
    /// Someone else's.
    Copy(PublicId, Record),
    Status(Status),
    Timetable(SharedTimetable),
    Damage(DamageReport),
    Wreck(WreckReport),
    Goal(Goal),
    /// When the sender last sounded it, on the same clock as [`Round::starts_at`].
    Horn {
        at: f64,
    },
    Benchmark(BenchmarkEvent),
    Deed(super::Deed),
}

/// What a player says of itself to each other player. It is never passed on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    pub(super) revision: u32,
    /// One more than the serial of the round after which it is ready.
    pub ready_for: u32,
    /// Of its records, once it takes the round to be over.
    pub digest: Option<u32>,
    /// They are those that the verdict names.
    pub is_fixed: bool,
    pub method: Method,
    /// The round of a cup after which it last voted, and for which of the two choices.
    pub vote: Option<(Version, u8)>,
    /// The one that it would like to play for, in football.
    pub side: Option<Team>,
}

impl Wire for MatchEvent {
    fn is_possible(&self) -> bool {
        match self {
            Self::Agenda(agenda) => agenda.is_possible(),
            Self::Record(record)
            | Self::Copy(_, record)
            | Self::Fixed(_, Score::Record(_, record)) => record.is_possible(),
            Self::Status(status) => status.vote.is_none_or(|(_, choice)| choice <= 1),
            Self::Horn { at } => START_RANGE_S.contains(at),
            Self::Goal(goal) | Self::Fixed(_, Score::Goal(goal)) => goal.is_possible(),
            Self::Deed(deed) => deed.is_possible(),
            Self::Timetable(timetable) => START_RANGE_S.contains(&timetable.set_at),
            Self::Benchmark(event) => event.is_possible(),
            Self::Damage(report) => report.damage.is_possible(),
            Self::Wreck(report) => report.is_possible(),
        }
    }
}

impl Event for MatchEvent {
    fn replaces(&self, older: &Self) -> bool {
        match (self, older) {
            (Self::Copy(owner, _), Self::Copy(older_owner, _)) => owner == older_owner,
            (Self::Wreck(wreck), Self::Wreck(older)) => wreck.slot() == older.slot(),
            (Self::Goal(goal), Self::Goal(older)) => goal.kick_off == older.kick_off,
            (Self::Fixed(..), _) => self == older,
            (Self::Benchmark(event), Self::Benchmark(older)) => event.replaces(older),
            (Self::Deed(deed), Self::Deed(older)) => deed.slot() == older.slot(),
            _ => discriminant(self) == discriminant(older),
        }
    }

    fn shifted(mut self, seconds: f64) -> Self {
        match &mut self {
            Self::Agenda(agenda) => agenda.shift(seconds),
            Self::Timetable(timetable) => timetable.set_at += seconds,
            Self::Horn { at } => *at += seconds,
            Self::Benchmark(BenchmarkEvent::Track(part)) => part.clock_zero += seconds,
            _ => {}
        }
        self
    }

    fn is_piggyback_only(&self) -> bool {
        match self {
            Self::Deed(deed) => deed.can_wait(),
            // A dent can wait, but a wreck and a repair cannot.
            Self::Damage(report) => (1..Damage::WRECK_LEVEL).contains(&report.damage.level()),
            // So can a lap, but not the end of a run in a knockout.
            Self::Record(record) => record.out_ms.is_none(),
            _ => matches!(self, Self::Copy(..) | Self::Status(_)),
        }
    }
}
