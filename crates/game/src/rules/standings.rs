//! Positions and results. Results are a pure function of the ledger, so equal ledgers agree.

use std::fmt;

use super::{football, knockout, phase, race};
use crate::{Ledger, MatchMode, Profile, Record, Rules, Session, Team, VehicleView, lap_time};
use shunt_net::{PlayerId, ShortId};

#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    pub id: ShortId,
    /// `None` once it has left.
    pub player: Option<PlayerId>,
    pub profile: Profile,
    pub is_own: bool,
    /// From 1. Equals share one, as a team does.
    pub place: usize,
    pub outcome: Outcome,
    pub best_lap_ms: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Finished {
        time_ms: u32,
    },
    Unfinished {
        laps: f32,
    },
    Scored {
        points: u32,
        hits: u16,
        wrecks: u16,
    },
    /// In a knockout. `out_ms` is `None` for one that is still running, and 0 for one that came late.
    Lasted {
        out_ms: Option<u32>,
        wrecks: u16,
    },
    /// In football. `score` has its own team's goals first, and `goals` are the player's.
    Played {
        team: Team,
        score: [u8; 2],
        goals: u8,
    },
}

impl Standing {
    /// Best first. Between gates, racers are ordered by where they are among `vehicles`.
    pub(crate) fn all(session: &Session, vehicles: &[VehicleView]) -> Vec<Self> {
        let ledger = session.ledger();
        let Some(round) = phase::scored_round(ledger) else { return Vec::new() };
        let mut ranked: Vec<_> = (ledger.records())
            .map(|(id, record)| {
                let seat = session.seat(id);
                let player = seat.filter(|seat| seat.is_here()).map(|seat| seat.number);
                let vehicle = vehicles.iter().find(|vehicle| Some(vehicle.player) == player);
                let outcome = match round.rules.mode {
                    MatchMode::Football => Outcome::played(ledger, round.rules, id.short(), record),
                    MatchMode::Knockout => {
                        let out_ms = knockout::out_ms(ledger, id);
                        Outcome::Lasted { out_ms, wrecks: record.wrecks }
                    }
                    _ => Outcome::of(record, round.rules, vehicle),
                };
                let profile = seat.map(|seat| seat.profile.clone()).unwrap_or_default();
                let standing = Self {
                    id: id.short(),
                    player,
                    profile: Profile { kind: record.kind, ..profile },
                    is_own: id == session.own_seat().id,
                    place: 0,
                    outcome,
                    best_lap_ms: record.best_lap_ms,
                };
                (outcome.merit(record), standing)
            })
            .collect();
        // Between equals, the order of tokens stays.
        ranked.sort_by(|(a, first), (b, second)| {
            let by_merit = b.0.total_cmp(&a.0).then(b.1.cmp(&a.1));
            by_merit.then(first.outcome.line_up().cmp(&second.outcome.line_up()))
        });
        let place = |merit| 1 + ranked.iter().filter(|(other, _)| other > merit).count();
        ranked.iter().map(|(merit, it)| Self { place: place(merit), ..it.clone() }).collect()
    }
}

impl Outcome {
    fn of(record: &Record, rules: Rules, vehicle: Option<&VehicleView>) -> Self {
        let (&Record { points, count, wrecks, time_ms, .. }, map) = (record, rules.map.load());
        match (rules.mode, vehicle) {
            (MatchMode::Derby, _) => Self::Scored { points, hits: count, wrecks },
            _ if race::has_finished(record, rules, &map) => Self::Finished { time_ms },
            (_, Some(vehicle)) => {
                Self::Unfinished { laps: race::laps_done_at(record, &map, vehicle.motion.position) }
            }
            (_, None) => Self::Unfinished { laps: race::laps_done(record, &map) },
        }
    }

    fn played(ledger: &Ledger, rules: Rules, id: ShortId, record: &Record) -> Self {
        let (team, score) = (record.team.unwrap_or(Team::Red), football::score(ledger, rules));
        let goals =
            football::counted_goals(ledger, rules).filter(|goal| goal.by == Some(id)).count() as u8;
        Self::Played { team, score: [team, team.rival()].map(|it| score[it as usize]), goals }
    }

    /// The greater is the better. The second part breaks ties: mostly, who got there first.
    fn merit(self, record: &Record) -> (f64, i64) {
        let sooner = -i64::from(record.time_ms);
        match self {
            Self::Finished { .. } => (f64::INFINITY, sooner),
            Self::Unfinished { laps } => (laps.into(), sooner),
            Self::Scored { points, .. } => (points.into(), sooner),
            Self::Lasted { out_ms, .. } => {
                (out_ms.map_or(f64::INFINITY, f64::from), record.points.into())
            }
            Self::Played { score: [own, _], .. } => (own.into(), 0),
        }
    }

    /// Keeps a team together, with its top scorer first.
    fn line_up(self) -> Option<(Team, std::cmp::Reverse<u8>)> {
        let Self::Played { team, goals, .. } = self else { return None };
        Some((team, std::cmp::Reverse(goals)))
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Finished { time_ms } => f.pad(&lap_time(time_ms)),
            Self::Unfinished { laps } => {
                write!(f, "{:.1} laps", (laps.max(0.0) * 10.0).floor() / 10.0)
            }
            Self::Scored { points, .. } => write!(f, "{points} points"),
            Self::Lasted { out_ms: None, .. } => f.pad("survived"),
            Self::Lasted { out_ms: Some(0), .. } => f.pad("watched"),
            Self::Lasted { out_ms: Some(ms), .. } => {
                write!(f, "out at {}:{:02}", ms / 60_000, ms / 1000 % 60)
            }
            Self::Played { score: [own, rival], .. } => {
                let verb = ["lost", "drew", "won"][(own.cmp(&rival) as i8 + 1) as usize];
                write!(f, "{verb} {own}-{rival}")
            }
        }
    }
}
