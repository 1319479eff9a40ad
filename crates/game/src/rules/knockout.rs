//! The last vehicle running wins, in an arena that closes in.
//!
//! A runner says when it is wrecked. Only a majority can put out one that is silent.

use std::cmp::Reverse;

use super::milliseconds;
use crate::vehicles::Vehicles;
use crate::{Agenda, Ledger, MatchMode, Record, Round, Rules, Seat, Session};
use shunt_net::{PublicId, ShortId};

/// Nobody is wrecked in this time from the start.
pub const SHIELD_S: f64 = 15.0;
/// The arena keeps its size for this share of the round's length, and is gone at the end of it.
const OPEN_SHARE: f64 = 0.15;
/// A link is taken to be lost after this silence.
const UNNOTICED_S: f64 = 3.0;
/// A runner who is missing for this much longer is out.
const MISSING_S: f64 = 3.0;
/// The round goes on for this long after it is decided, to show the last wreck.
const LINGER_S: f64 = 2.0;
/// Nobody can last this long after the arena has gone.
const OVERRUN_S: f64 = 10.0;

/// It is 0 in any other mode.
pub(crate) fn shield_left_s(rules: Rules, elapsed_s: f64) -> f64 {
    if rules.mode == MatchMode::Knockout { (SHIELD_S - elapsed_s).max(0.0) } else { 0.0 }
}

/// The share of its radius that the arena has left.
pub(super) fn arena_share(rules: Rules, elapsed_s: f64) -> f32 {
    ((1.0 - elapsed_s / f64::from(rules.length_s)) / (1.0 - OPEN_SHARE)).clamp(0.0, 1.0) as f32
}

/// `is_new` is whether this player had no record of the round until now.
pub(super) fn judge(
    record: &mut Record,
    is_new: bool,
    session: &Session,
    vehicles: &mut Vehicles,
    now_s: f64,
) {
    let is_on_grid = session.ledger().round().is_some_and(|it| it.has_on_grid(session.number()));
    if is_new && !is_on_grid && now_s > SHIELD_S {
        record.out_ms = Some(0);
    }
    if end_ms(session.ledger(), session.own_seat().id, record).is_some() {
        vehicles.write_off();
    } else if vehicles.wreck().is_some() {
        record.out_ms = Some(milliseconds(now_s).max(1));
    }
}

/// Adds the runners who have left, or have been missing for too long, each from when it was last heard.
/// Returns whether the round can be judged as it stands, with nobody added or still to be waited for.
pub(super) fn drop_silent(
    dropped: &mut Vec<(ShortId, u32)>,
    session: &Session,
    round: Round,
    now: f64,
) -> bool {
    let (ledger, now_s) = (session.ledger(), now - round.starts_at);
    let is_running = |seat: &&Seat| match ledger.record(seat.id) {
        Some(record) => end_ms(ledger, seat.id, &record).is_none(),
        None => {
            let is_dropped = dropped_ms(ledger, seat.id).is_some();
            seat.is_here() && round.has_on_grid(seat.number) && !is_dropped
        }
    };
    let runners = session.seats().filter(|_| round.rules.mode == MatchMode::Knockout);
    let mut is_settled = true;
    for seat in
        runners.filter(is_running).filter(|seat| !seat.is_here() || !session.is_on_side(seat))
    {
        let missing_s = session.link(seat.id).and_then(|link| session.missing_s(link));
        let heard_s = now_s - missing_s.map_or(0.0, |missing_s| missing_s + UNNOTICED_S);
        if dropped.len() < Agenda::MOST_DROPPED {
            is_settled = false;
            if now_s >= SHIELD_S && missing_s.is_none_or(|missing_s| missing_s >= MISSING_S) {
                dropped.push((seat.id.short(), milliseconds(heard_s.max(SHIELD_S))));
            }
        }
    }
    is_settled
}

pub(super) fn length_s(ledger: &Ledger, rules: Rules) -> f64 {
    let limit_s = f64::from(rules.length_s).max(SHIELD_S) + OVERRUN_S;
    decided_ms(ledger).map_or(limit_s, |ms| limit_s.min(f64::from(ms) / 1000.0 + LINGER_S))
}

/// When a player went out. What befalls the last runner once the round is decided does not count.
pub(super) fn out_ms(ledger: &Ledger, id: PublicId) -> Option<u32> {
    let end_ms = end_ms(ledger, id, &ledger.record(id)?)?;
    decided_ms(ledger).is_none_or(|decided_ms| end_ms <= decided_ms).then_some(end_ms)
}

/// When all but one were out. Someone who plays alone goes on until it is out itself.
fn decided_ms(ledger: &Ledger) -> Option<u32> {
    let entrants = ledger.records().filter(|(_, record)| record.out_ms != Some(0));
    let mut ends: Vec<_> = entrants.map(|(id, record)| end_ms(ledger, id, record)).collect();
    ends.sort_by_key(|end| Reverse(end.unwrap_or(u32::MAX)));
    *ends.get(1).or(ends.first())?
}

fn end_ms(ledger: &Ledger, id: PublicId, record: &Record) -> Option<u32> {
    dropped_ms(ledger, id).into_iter().chain(record.out_ms).min()
}

fn dropped_ms(ledger: &Ledger, id: PublicId) -> Option<u32> {
    ledger.agenda().dropped.iter().find(|entry| entry.0 == id.short()).map(|entry| entry.1)
}
