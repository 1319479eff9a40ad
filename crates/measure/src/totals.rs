//! The figures that depend on the method, over some stretches of a recording.

use super::figure::rounded;
use super::recording::{Accuracy, Sample, mean, median, rate};

pub const ERROR_P95: &str = "Error, 95th percentile, cm";
pub const ERROR_NEAR: &str = "Error within 7 m, cm";
pub const CRASHES: &str = "Crashes";
pub const ONE_SIDED: &str = "Felt on one device only";
pub const CRASH_GAP_MS: &str = "Felt apart, ms (worst)";
pub const CRASH_GAP_CM: &str = "Felt apart, cm (worst)";
pub const MEGABYTES_AN_HOUR: &str = "MB an hour";
pub const RADIO_WAKES: &str = "Radio wakes a second";
pub const GHOSTS: &str = "Ghosts";

/// Names and values, for everything that the device reported.
pub type Totals = Vec<(String, String)>;

pub(super) fn of(runs: &[&[Sample]]) -> Totals {
    let figures = traffic(runs).into_iter().chain(replicas(runs)).chain([
        ("Frames a second", rate(runs, Sample::frame_count).map(rounded)),
        ("CPU, % of a core", rate(runs, Sample::cpu_centiseconds).map(rounded)),
    ]);
    known(figures)
}

fn known(figures: impl IntoIterator<Item = (&'static str, Option<String>)>) -> Totals {
    figures.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect()
}

/// Over the rounds of one phase.
pub(super) fn of_accuracy(rounds: &[&Accuracy]) -> Totals {
    let sum = |of: &dyn Fn(&Accuracy) -> f64| rounds.iter().map(|it| of(it)).reduce(|a, b| a + b);
    let near = sum(&|it| it.near_mean_cm.unwrap_or(0.0) * f64::from(it.near_points))
        .zip(sum(&|it| it.near_points.into()))
        .map(|(cm, points)| cm / points);
    let gaps = |unit: usize| {
        let each = || rounds.iter().flat_map(|it| &it.crashes).map(|gaps| gaps[unit]);
        Some(format!("{:.0} ({:.0})", median(each())?, each().reduce(f64::max)?))
    };
    let crashes = sum(&|it| it.crashes.len() as f64 + f64::from(it.one_sided));
    known([
        (ERROR_P95, mean(rounds.iter().map(|it| it.p95_cm)).map(rounded)),
        (ERROR_NEAR, near.filter(|cm| cm.is_finite()).map(rounded)),
        (CRASHES, crashes.map(|count| count.to_string())),
        (ONE_SIDED, sum(&|it| it.one_sided.into()).map(|count| count.to_string())),
        (CRASH_GAP_MS, gaps(0)),
        (CRASH_GAP_CM, gaps(1)),
    ])
}

fn traffic(runs: &[&[Sample]]) -> [(&'static str, Option<String>); 6] {
    let both_ways = |unit: f64, totals: fn(&Sample) -> [Option<f64>; 2]| {
        let way = |way: usize| Some(rounded(rate(runs, |sample| totals(sample)[way])? / unit));
        Some(format!("{} out, {} in", way(0)?, way(1)?))
    };
    fn both(totals: [u64; 2]) -> [Option<f64>; 2] {
        totals.map(|total| Some(total as f64))
    }
    let packets = both_ways(1.0, |s| both([s.socket.sent_packets, s.socket.received_packets]));
    let payload = both_ways(1e3, |s| both([s.socket.sent_bytes, s.socket.received_bytes]));
    let system = both_ways(1e3, |Sample { readings: r, .. }| {
        [r.system_sent_bytes, r.system_received_bytes].map(|bytes| bytes.map(|b| b as f64))
    });
    let wakes =
        rate(runs, Sample::wake_count).zip(rate(runs, |s| Some(s.radio_send_wakes? as f64)));
    [
        ("Packets a second", packets),
        ("Payload, kB/s", payload),
        ("With headers, kB/s", both_ways(1e3, |s| s.socket.ip_bytes().map(Some))),
        ("System's count, kB/s", system),
        (MEGABYTES_AN_HOUR, rate(runs, Sample::kilobytes).map(|rate| rounded(rate * 3.6))),
        (RADIO_WAKES, wakes.map(|(all, sending)| format!("{all:.1}, sending {sending:.1}"))),
    ]
}

fn replicas(runs: &[&[Sample]]) -> Vec<(&'static str, Option<String>)> {
    let growth = |total: &dyn Fn(&Sample) -> Option<f64>| {
        let steps = runs.iter().flat_map(|run| run.windows(2));
        let each = steps.filter_map(|pair| Some((total(&pair[1])? - total(&pair[0])?).max(0.0)));
        each.reduce(|sum, step| sum + step).filter(|sum| sum.is_finite())
    };
    let modes = [0, 1, 2, 3].map(|mode| growth(&|s| Some(s.replica_seconds?.each()[mode])));
    let shown_s = Some(modes.iter().flatten().sum::<f64>()).filter(|s| *s > 0.0 && s.is_finite());
    let shares = modes.map(|seconds| Some(format!("{:.1}%", seconds? / shown_s? * 100.0)));
    let count = growth(&|s| Some(s.corrections? as f64));
    let corrections =
        count.zip(growth(&Sample::corrected_cm)).map(|(count, cm)| match count > 0.0 {
            true => format!("{count}, mean {:.0} cm", cm / count),
            false => "0".into(),
        });
    let events = [
        ("Corrections", corrections),
        ("Impacts", growth(&|s| Some(s.impacts? as f64)).map(|count| count.to_string())),
    ];
    ["Interpolating", "Extrapolating", "Blending", GHOSTS]
        .into_iter()
        .zip(shares)
        .chain(events)
        .collect()
}
