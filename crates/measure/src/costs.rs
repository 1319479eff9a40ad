//! The figures that a benchmark gives each phase, and their form in a recording.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::figure::{Estimate, Figure, Unavailable};
use super::recording::Sample;

pub struct Cost {
    key: &'static str,
    pub heading: &'static str,
    /// The running total whose rate it is, if it is one.
    pub total: Total,
    /// The least step of that total: a packet each way, a 10 ms tick, a frame or a wake. Rounds that
    /// agree more closely than this do so by chance.
    pub(crate) resolution: f64,
}

type Total = fn(&Sample) -> Option<f64>;

const fn cost(key: &'static str, heading: &'static str, total: Total, resolution: f64) -> Cost {
    Cost { key, heading, total, resolution }
}

pub const COSTS: [Cost; 8] = [
    cost("kilobytes_per_s", "kB/s", Sample::kilobytes, 0.14),
    cost("packets_per_s", "packets/s", Sample::packets, 2.0),
    cost("cpu_percent", "CPU %", Sample::cpu_centiseconds, 1.0),
    cost("frames_per_s", "frames/s", Sample::frame_count, 1.0),
    cost("milliwatts", "mW", |_| None, 0.0),
    cost("battery_percent_an_hour", "% an hour", |_| None, 0.0),
    cost("wakes_per_s", "wakes/s", Sample::wake_count, 1.0),
    cost("error_cm", "error, cm", |_| None, 0.0),
];
pub const DATA: usize = 0;
pub const CPU: usize = 2;
pub const POWER: usize = 4;
pub const DRAIN: usize = 5;
pub const ERROR: usize = 7;
/// Traffic is both ways, with IP and UDP headers. Processor time is a percentage of one core.
pub type Costs = [Figure; COSTS.len()];

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Known(Estimate),
    Unknown(Unavailable),
}

pub(crate) fn serialize<S: Serializer>(costs: &Costs, serializer: S) -> Result<S::Ok, S::Error> {
    let stored = costs.map(|figure| figure.map_or_else(Stored::Unknown, Stored::Known));
    serializer.collect_map(COSTS.iter().map(|cost| cost.key).zip(stored))
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Costs, D::Error> {
    let stored = BTreeMap::<String, Stored>::deserialize(deserializer)?;
    Ok(COSTS.map(|cost| match stored.get(cost.key) {
        Some(&Stored::Known(estimate)) => Ok(estimate),
        Some(&Stored::Unknown(reason)) => Err(reason),
        None => Err(Unavailable::NotMeasured),
    }))
}
