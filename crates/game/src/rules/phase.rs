//! Where a round stands. It follows from the ledger and the time.

use super::{football, knockout, race};
use crate::{Ledger, MatchMode, Round, Rules, Session};

/// The others have this long to finish once a person has.
const GRACE_S: f64 = 30.0;
/// A race that nobody finishes ends after this long for each lap: about four times what a lap takes.
const LONGEST_LAP_S: f64 = 170.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    /// Free roam, or warming up for the first round.
    Open,
    Countdown {
        left_s: f64,
    },
    Running {
        elapsed_s: f64,
        left_s: f64,
    },
    Over {
        for_s: f64,
    },
}

impl Phase {
    pub(crate) fn of(session: &Session, now: f64) -> Self {
        let Some(round) = scored_round(session.ledger()) else { return Self::Open };
        let elapsed_s = now - round.starts_at;
        let length_s = length_s(session, round.rules, elapsed_s);
        if session.ledger().agenda().verdict.is_some() {
            Self::Over { for_s: (elapsed_s - length_s).max(0.0) }
        } else if elapsed_s < 0.0 {
            Self::Countdown { left_s: -elapsed_s }
        } else if elapsed_s < length_s {
            Self::Running { elapsed_s, left_s: length_s - elapsed_s }
        } else {
            Self::Over { for_s: elapsed_s - length_s }
        }
    }

    pub fn is_under_way(self) -> bool {
        matches!(self, Self::Countdown { .. } | Self::Running { .. })
    }
}

pub(super) fn scored_round(ledger: &Ledger) -> Option<Round> {
    ledger.round().filter(|round| round.rules.mode != MatchMode::Roam)
}

/// As far as is known after `elapsed_s`.
fn length_s(session: &Session, rules: Rules, elapsed_s: f64) -> f64 {
    if let Some(verdict) = session.ledger().agenda().verdict {
        return f64::from(verdict.length_ms) / 1000.0;
    }
    match rules.mode {
        MatchMode::Race => race_length_s(session, rules),
        MatchMode::Knockout => knockout::length_s(session.ledger(), rules),
        MatchMode::Football => football::length_s(session.ledger(), rules, elapsed_s),
        MatchMode::Derby | MatchMode::Roam | MatchMode::Cup => rules.length_s.into(),
    }
}

/// It waits for a racer who is silent, and may be back, but not for one who has left.
fn race_length_s(session: &Session, rules: Rules) -> f64 {
    let map = &rules.map.load();
    let mut limit_s = f64::from(rules.laps) * LONGEST_LAP_S;
    let (mut last_finish_s, mut is_anyone_out) = (None, false);
    for (id, record) in session.ledger().records() {
        let seat = session.seat(id);
        if race::has_finished(record, rules, map) {
            let finish_s = f64::from(record.time_ms) / 1000.0;
            last_finish_s = Some(finish_s.max(last_finish_s.unwrap_or(0.0)));
            if !seat.is_some_and(|seat| seat.is_bot) {
                limit_s = limit_s.min(finish_s + GRACE_S);
            }
        } else {
            is_anyone_out |= seat.is_none_or(|seat| seat.is_here());
        }
    }
    last_finish_s.filter(|_| !is_anyone_out).map_or(limit_s, |last_s| last_s.min(limit_s))
}
