//! The lines of a recording. `docs/recordings.md` describes them.
//!
//! Only `format`, `t` and the socket's four totals must be present, so adding a key needs no new
//! format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::phases::BenchmarkResult;
use shunt_platform::{DeviceInfo, Readings};

pub(crate) const FORMAT: u32 = 1;
/// A phase's first quarter, up to this long, still shows the last one's radio state and heat.
const LONGEST_SETTLING_S: f64 = 10.0;
/// What IPv4 and UDP add to each datagram.
pub const IPV4_HEADER_BYTES: u64 = 28;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Header {
    pub format: u32,
    pub game_version: Option<String>,
    /// In RFC 3339, and UTC.
    pub started: Option<String>,
    pub device: Option<DeviceInfo>,
    pub settings: BTreeMap<String, serde_json::Value>,
}

/// Counts are running totals since the match began.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// Seconds since the match began, on a clock that a phone stops while it sleeps.
    pub t: f64,
    pub unix_time: Option<f64>,
    #[serde(flatten)]
    pub socket: Traffic,
    pub mode: Option<String>,
    pub map: Option<String>,
    pub method: Option<String>,
    pub frame_cap: Option<u8>,
    /// The level of graphics quality. A bot draws nothing, and has none.
    pub quality: Option<String>,
    pub wifi_lock: Option<bool>,
    pub phase: Option<PhaseMark>,
    /// A benchmark's tracks or results went to or fro since the last sample, so no rate counts that time.
    pub exchanging: Option<bool>,
    /// Of the phases that have been compared since the last sample.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accuracy: Vec<Accuracy>,
    /// Every device's, at the end of a benchmark. This one's is first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub results: Vec<DeviceResult>,
    /// How many players on other devices can be heard. The next two are means over them.
    pub others: Option<u8>,
    pub round_trip_ms: Option<f64>,
    pub jitter_ms: Option<f64>,
    /// Packets from those players that came, and that never did.
    pub heard_packets: Option<u64>,
    pub missed_packets: Option<u64>,
    /// One player's packets since the last sample: when each was sent, on the scale of `t`, and how
    /// many milliseconds it took. One that never came has no delay.
    #[serde(default)]
    pub arrivals: Vec<(f64, Option<f64>)>,
    /// See [`crate::RadioWakes`]. The second counts as if nothing were received.
    pub radio_wakes: Option<u64>,
    pub radio_send_wakes: Option<u64>,
    /// Summed over replicas, by mode.
    pub replica_seconds: Option<ModeSeconds>,
    pub corrections: Option<u64>,
    pub corrected_m: Option<f64>,
    /// Hits between the player's vehicle and another.
    pub impacts: Option<u64>,
    pub frames: Option<u64>,
    /// Of the frames since the last sample.
    pub frame_ms_median: Option<f64>,
    pub frame_ms_longest: Option<f64>,
    #[serde(flatten)]
    pub readings: Readings,
    /// Every player on another device so far.
    #[serde(default)]
    pub peers: Vec<PeerSample>,
    /// The socket's traffic by kind of message.
    #[serde(default)]
    pub kinds: BTreeMap<String, Traffic>,
}

/// `bytes` are UDP payload, and `ip_bytes` have the IP and UDP headers too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traffic {
    pub sent_packets: u64,
    pub sent_bytes: u64,
    pub received_packets: u64,
    pub received_bytes: u64,
    pub sent_ip_bytes: Option<u64>,
    pub received_ip_bytes: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PeerSample {
    pub player: u8,
    #[serde(default)]
    pub name: String,
    #[serde(flatten)]
    pub traffic: Traffic,
    pub missed_packets: Option<u64>,
    pub round_trip_ms: Option<f64>,
    pub jitter_ms: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ModeSeconds {
    pub interpolate: f64,
    pub extrapolate: f64,
    pub blend: f64,
    pub ghost: f64,
}

/// Where a benchmark had got to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PhaseMark {
    /// The same on every device that took part.
    pub run: u16,
    pub round: u8,
    pub name: String,
    pub elapsed_s: f64,
    pub length_s: f64,
}

/// How far from the truth this device drew other devices' vehicles, in one phase of one round.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Accuracy {
    pub run: u16,
    pub round: u8,
    pub name: String,
    /// How many positions were compared.
    pub points: u32,
    pub mean_cm: f64,
    pub p95_cm: f64,
    /// Of those, the ones of rivals within 7 m.
    pub near_points: u32,
    pub near_mean_cm: Option<f64>,
    /// For each crash that both devices felt, how far apart: in milliseconds, and in centimetres.
    pub crashes: Vec<[f64; 2]>,
    /// Those that only one felt.
    pub one_sided: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DeviceResult {
    pub run: u16,
    pub name: String,
    pub model: Option<String>,
    /// When it first could not be heard, from 0.
    pub dropped_in_round: Option<u8>,
    /// `None` if it never came.
    pub result: Option<BenchmarkResult>,
}

impl DeviceResult {
    pub(crate) fn dropout(&self) -> Option<String> {
        let (name, round) = (&self.name, self.dropped_in_round.map(|it| u16::from(it) + 1));
        match (round, &self.result) {
            (None, Some(_)) => None,
            (None, None) => Some(format!("{name} dropped out at the end.")),
            (Some(round), None) => Some(format!("{name} dropped out in round {round}.")),
            (Some(round), _) => {
                Some(format!("{name} dropped out in round {round}, and came back."))
            }
        }
    }
}

impl PhaseMark {
    /// How much of the phase's start is left out of its figures.
    pub(crate) fn settling_s(&self) -> f64 {
        LONGEST_SETTLING_S.min(self.length_s / 4.0)
    }
}

impl Traffic {
    /// Sent and received. Where they were not recorded, the headers are taken to be IPv4's.
    pub(crate) fn ip_bytes(&self) -> [f64; 2] {
        let total = |known: Option<u64>, packets: u64, bytes: u64| {
            known.map_or(packets as f64 * IPV4_HEADER_BYTES as f64 + bytes as f64, |it| it as f64)
        };
        [
            total(self.sent_ip_bytes, self.sent_packets, self.sent_bytes),
            total(self.received_ip_bytes, self.received_packets, self.received_bytes),
        ]
    }

    pub fn totals(&self) -> [u64; 4] {
        [self.sent_packets, self.sent_bytes, self.received_packets, self.received_bytes]
    }

    /// In the order of [`Self::totals`].
    pub fn from_totals(totals: [u64; 4]) -> Self {
        let [sent_packets, sent_bytes, received_packets, received_bytes] = totals;
        Self { sent_packets, sent_bytes, received_packets, received_bytes, ..Self::default() }
    }
}

impl ModeSeconds {
    pub(crate) fn each(&self) -> [f64; 4] {
        [self.interpolate, self.extrapolate, self.blend, self.ghost]
    }
}
