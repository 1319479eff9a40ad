//! A recording: its format, its file, and its form in memory.

mod file;
mod format;
mod read;
mod resume;

use std::collections::BTreeMap;

pub(super) use file::Appender;
pub(crate) use format::{Accuracy, FORMAT, Header, ModeSeconds, PhaseMark};
pub use format::{DeviceResult, IPV4_HEADER_BYTES, PeerSample, Sample, Traffic};

/// A day's worth. Memory keeps no more, though the file goes on.
pub(crate) const MOST_SAMPLES: usize = 86_400;
/// Of the benchmarks whose devices' results are kept.
const MOST_RUNS: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    pub header: Header,
    /// Without their accuracy and results, or their peers and kinds, of which the latest are kept.
    pub samples: Vec<Sample>,
    pub accuracy: Vec<Accuracy>,
    /// By run.
    pub results: BTreeMap<u16, Vec<DeviceResult>>,
    /// By player number.
    pub peers: BTreeMap<u8, PeerHistory>,
    pub kinds: BTreeMap<String, Traffic>,
    /// What a reader should know about the file.
    pub flaws: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PeerHistory {
    pub last: PeerSample,
    /// The sum and the count of the readings of round trip, and of jitter.
    sums: [(f64, f64); 2],
}

impl PeerHistory {
    pub(crate) fn mean_round_trip_and_jitter_ms(&self) -> [Option<f64>; 2] {
        self.sums.map(|(sum, count)| (count > 0.0).then(|| sum / count))
    }
}

impl Recording {
    pub fn new(header: Header) -> Self {
        Self { header, ..Self::default() }
    }

    pub fn push(&mut self, mut sample: Sample) {
        if self.samples.len() == MOST_SAMPLES {
            let flaw = format!("Only the first {MOST_SAMPLES} samples are used.");
            self.flaws.extend((!self.flaws.contains(&flaw)).then_some(flaw));
            return;
        }
        for peer in std::mem::take(&mut sample.peers) {
            let history = self.peers.entry(peer.player).or_default();
            for (sum, reading) in history.sums.iter_mut().zip([peer.round_trip_ms, peer.jitter_ms])
            {
                *sum = reading.map_or(*sum, |ms| (sum.0 + ms, sum.1 + 1.0));
            }
            history.last = peer;
        }
        self.accuracy.append(&mut sample.accuracy);
        let mut results = std::mem::take(&mut sample.results);
        results.retain(|device| device.result.iter().all(|result| result.is_possible()));
        results.truncate(shunt_net::MAX_PLAYERS.into());
        if let Some(own) = results.first().filter(|_| self.results.len() < MOST_RUNS) {
            self.results.insert(own.run, results);
        }
        self.kinds = std::mem::take(&mut sample.kinds);
        self.samples.push(sample);
    }

    pub fn setting(&self, name: &str) -> Option<&str> {
        self.header.settings.get(name)?.as_str()
    }

    pub fn model(&self) -> &str {
        self.header.device.as_ref().map_or("Unknown device", |device| &device.model)
    }
}

/// The runs of samples in which the game kept going: a phone's sleep parts them.
pub(crate) fn stretches(samples: &[Sample]) -> impl Iterator<Item = &[Sample]> {
    let usual_s = median(samples.windows(2).map(seconds)).unwrap_or(1.0);
    let longest_s = 5.0 * usual_s.max(1.0);
    samples.chunk_by(move |a, b| {
        let wall_s = a.unix_time.zip(b.unix_time).map_or(0.0, |(from, to)| to - from);
        (b.t - a.t).max(wall_s) <= longest_s
    })
}

pub(crate) fn seconds(samples: &[Sample]) -> f64 {
    samples.first().zip(samples.last()).map_or(0.0, |(first, last)| last.t - first.t)
}

pub(crate) fn longest<'a>(runs: impl Iterator<Item = &'a [Sample]>) -> &'a [Sample] {
    runs.max_by(|a, b| seconds(a).total_cmp(&seconds(b))).unwrap_or_default()
}

/// How fast a running total grew, a second, over the steps in which it was known and did not fall.
/// A benchmark's own exchange is left out.
pub fn rate(runs: &[&[Sample]], total: impl Fn(&Sample) -> Option<f64>) -> Option<f64> {
    let steps = runs.iter().flat_map(|run| run.windows(2));
    let (growth, time_s) = steps
        .filter(|pair| pair[1].exchanging != Some(true))
        .filter_map(|pair| Some((total(&pair[1])? - total(&pair[0])?, seconds(pair))))
        .filter(|(growth, _)| *growth >= 0.0)
        .fold((0.0, 0.0), |sum, step| (sum.0 + step.0, sum.1 + step.1));
    Some(growth / time_s).filter(|rate| rate.is_finite())
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, n), value| (sum + value, n + 1.0));
    Some(sum / count).filter(|mean| mean.is_finite())
}

/// The lower one, of an even number.
pub fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    percentile(values, 0.5)
}

/// The least value that this `share` of them do not exceed.
pub(crate) fn percentile(values: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    let index = ((values.len() as f64 * share).ceil() as usize).checked_sub(1)?;
    Some(*values.select_nth_unstable_by(index, f64::total_cmp).1)
}

impl Sample {
    /// Both ways, with IP and UDP headers.
    pub fn kilobytes(&self) -> Option<f64> {
        Some(self.socket.ip_bytes().iter().sum::<f64>() / 1e3)
    }

    /// Both ways.
    pub fn packets(&self) -> Option<f64> {
        Some(self.socket.sent_packets as f64 + self.socket.received_packets as f64)
    }

    /// A total whose rate is the percentage of one core in use.
    pub(crate) fn cpu_centiseconds(&self) -> Option<f64> {
        self.readings.cpu_seconds.map(|seconds| seconds * 100.0)
    }

    pub(crate) fn wake_count(&self) -> Option<f64> {
        self.radio_wakes.map(|wakes| wakes as f64)
    }

    pub(crate) fn corrected_cm(&self) -> Option<f64> {
        self.corrected_m.map(|metres| metres * 100.0)
    }

    pub(crate) fn frame_count(&self) -> Option<f64> {
        self.frames.map(|frames| frames as f64)
    }
}
