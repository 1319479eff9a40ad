//! The last vehicle running wins, in an arena that closes in.
//!
//! A runner keeps writing how long it has lasted. So one that vanishes is out from its last word, and
//! the results need nothing but the records.

use super::milliseconds;
use crate::vehicles::Vehicles;
use crate::{Ledger, MatchMode, Record, Rules};

/// Nobody is wrecked in this time from the start.
pub const SHIELD_S: f64 = 15.0;
/// The arena keeps its size for this share of the round's length, and is gone at the end of it.
const OPEN_SHARE: f64 = 0.15;
const WRITE_EVERY_S: f64 = 1.0;
/// A runner who has not written for this long is out.
const SILENT_S: f64 = 6.0;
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

pub(super) fn judge(record: &mut Record, ledger: &Ledger, vehicles: &mut Vehicles, now_s: f64) {
    let is_last = ledger.records().count() > 1 && decided_s(ledger) <= now_s;
    if is_out(record, now_s) {
        // It has slept, restarted or come late.
        record.is_out = true;
        vehicles.write_off();
    } else if vehicles.wreck().is_some() && !is_last {
        (record.lasted_ms, record.is_out) = (milliseconds(now_s).max(record.lasted_ms), true);
    } else if now_s - lasted_s(record) >= WRITE_EVERY_S {
        record.lasted_ms = milliseconds(now_s);
    }
}

/// As far as is known after `elapsed_s`.
pub(super) fn length_s(ledger: &Ledger, rules: Rules, elapsed_s: f64) -> f64 {
    let limit_s = f64::from(rules.length_s) + OVERRUN_S;
    let decided_s = decided_s(ledger);
    if decided_s <= elapsed_s { limit_s.min(decided_s + LINGER_S) } else { limit_s }
}

pub(super) fn is_out(record: &Record, now_s: f64) -> bool {
    record.is_out || out_s(record) <= now_s
}

/// When all but one are out. Someone who plays alone goes on until it is out itself.
fn decided_s(ledger: &Ledger) -> f64 {
    let mut ends: Vec<f64> = ledger.records().map(|(_, record)| out_s(record)).collect();
    ends.sort_by(|a, b| b.total_cmp(a));
    ends.get(1).or(ends.first()).copied().unwrap_or(f64::INFINITY)
}

/// When it went out, or will have if no more is heard.
fn out_s(record: &Record) -> f64 {
    lasted_s(record) + if record.is_out { 0.0 } else { SILENT_S }
}

fn lasted_s(record: &Record) -> f64 {
    f64::from(record.lasted_ms) / 1000.0
}
