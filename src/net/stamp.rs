//! Time on the wire: 24 bits that count 64ths of a physics step, and wrap every 36 minutes.
//!
//! Physics steps fall on whole multiples of the step on their device's clock. A packet's stamp
//! therefore also names the last step before it, and a snapshot needs no time of its own.

use serde::{Deserialize, Serialize};

use crate::sim::STEP_HZ;

const UNITS_PER_STEP: i64 = 64;
const UNITS_PER_S: f64 = (UNITS_PER_STEP * STEP_HZ as i64) as f64;
const CYCLE: i64 = 1 << 24;
#[cfg(test)]
pub(crate) const STAMP_CYCLE_S: f64 = CYCLE as f64 / UNITS_PER_S;

/// The number of the last physics step at or before `time`.
pub(crate) fn tick_at(time: f64) -> i64 {
    Stamp::at(time).0.div_euclid(UNITS_PER_STEP)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Stamp(i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct WireStamp(pub [u8; 3]);

impl Stamp {
    pub(super) fn at(seconds: f64) -> Self {
        Self((seconds * UNITS_PER_S).floor() as i64)
    }

    /// The middle of the span that it stands for.
    pub(super) fn seconds(self) -> f64 {
        (self.0 as f64 + 0.5) / UNITS_PER_S
    }

    pub(super) fn last_step_seconds(self) -> f64 {
        self.0.div_euclid(UNITS_PER_STEP) as f64 / f64::from(STEP_HZ)
    }

    /// `None` when `earlier` is more than 8 s before.
    pub(super) fn units_since(self, earlier: Self) -> Option<u16> {
        u16::try_from(self.0 - earlier.0).ok()
    }

    pub(super) fn minus(self, units: u16) -> Self {
        Self(self.0 - i64::from(units))
    }

    pub(super) fn wrapped(self) -> WireStamp {
        let [low, middle, high, ..] = self.0.to_le_bytes();
        WireStamp([low, middle, high])
    }
}

impl WireStamp {
    /// The time with these low bits that is closest to `expected`.
    pub(super) fn near(self, expected: Stamp) -> Stamp {
        let [low, middle, high] = self.0;
        let ahead = i64::from(u32::from_le_bytes([low, middle, high, 0])) - expected.0;
        Stamp(expected.0 + (ahead + CYCLE / 2).rem_euclid(CYCLE) - CYCLE / 2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_survives_the_wrap_in_both_directions() {
        for (time, expected) in [(CYCLE + 5, CYCLE - 900), (CYCLE - 5, CYCLE + 900), (-3, 4)] {
            assert_eq!(Stamp(time).wrapped().near(Stamp(expected)), Stamp(time));
        }
    }
}
