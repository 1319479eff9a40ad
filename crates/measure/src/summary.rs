//! What a recording amounts to, in words and figures for the app, the terminal and the report.

use std::collections::BTreeMap;

use super::battery::{Drain, Gauge};
use super::costs::POWER;
use super::figure::{duration, shown};
use super::phases::BenchmarkResult;
use super::recording::{Recording, Sample, mean, rate, seconds, stretches};
use super::spoilers::Spoilers;
use super::totals::{self, Totals};
use shunt_platform::Thermal;

/// More levels of graphics quality would not fit a line of the summary.
const LEVELS_LISTED: usize = 3;

#[derive(Clone, Debug)]
pub struct Summary {
    /// The time for which the game ran.
    pub seconds: f64,
    /// Both ways, with IP and UDP headers.
    pub kilobytes_per_s: Option<f64>,
    pub drain: Drain,
    /// With a benchmark, only those that no method affects: its phases have the others.
    pub figures: Totals,
    pub benchmarks: Vec<BenchmarkResult>,
    /// What makes the figures less than they seem, and why any are missing.
    pub warnings: Vec<String>,
    pub gauge: Gauge,
}

impl Summary {
    pub fn of(recording: &Recording) -> Self {
        let samples = &recording.samples[..];
        let (runs, gauge): (Vec<&[Sample]>, _) = (stretches(samples).collect(), Gauge::of(samples));
        let mut summary = Self {
            seconds: runs.iter().map(|run| seconds(run)).sum(),
            kilobytes_per_s: rate(&runs, Sample::kilobytes),
            drain: gauge.drain(samples),
            figures: Vec::new(),
            benchmarks: BenchmarkResult::all_in(samples, &recording.accuracy, &gauge),
            warnings: recording.flaws.clone(),
            gauge,
        };
        for benchmark in &mut summary.benchmarks {
            let others = recording.results.get(&benchmark.run).into_iter().flatten().skip(1);
            benchmark.dropouts.extend(others.filter_map(|device| device.dropout()));
        }
        summary.add("Length", Some(duration(summary.seconds)));
        let phases = || summary.benchmarks.iter().flat_map(|benchmark| &benchmark.phases);
        let (has_phases, has_powers) =
            (phases().next().is_some(), phases().any(|it| it.costs[POWER].is_ok()));
        if !has_phases {
            summary.figures.extend(totals::of(&runs));
        }
        summary.add_link(samples);
        summary.add_load(samples, &runs);
        let Drain { milliwatts, percent_an_hour, .. } = summary.drain;
        if !has_phases {
            summary.add("Power, mW", Some(shown(milliwatts)));
            summary.add("Battery, % an hour", Some(shown(percent_an_hour)));
        } else if !has_powers {
            // It is all that a coarse gauge can say.
            summary.add("All phases, % an hour", percent_an_hour.ok().map(|it| it.to_string()));
        }
        summary.warn_of_missing_figures();
        summary.warn_of_conditions(recording, &runs);
        summary
    }

    pub fn megabytes_an_hour(&self) -> Option<f64> {
        self.kilobytes_per_s.map(|rate| rate * 3.6)
    }

    fn add(&mut self, name: &'static str, value: Option<String>) {
        self.figures.extend(value.map(|value| (name.into(), value)));
    }

    fn add_link(&mut self, samples: &[Sample]) {
        let average =
            |of: fn(&Sample) -> _| Some(format!("{:.1}", mean(samples.iter().filter_map(of))?));
        self.add("Round trip, ms", average(|sample| sample.round_trip_ms));
        self.add("Jitter, ms", average(|sample| sample.jitter_ms));
        let counts = samples.last().and_then(|last| last.missed_packets.zip(last.heard_packets));
        self.add("Packets lost", counts.and_then(|(missed, heard)| loss(missed, heard)));
    }

    fn add_load(&mut self, samples: &[Sample], runs: &[&[Sample]]) {
        // The frame that ends a stretch's first sample spans the pause before it.
        let playing = runs.iter().flat_map(|run| &run[1..]);
        let longest_ms = playing.filter_map(|sample| sample.frame_ms_longest).reduce(f64::max);
        let memory = samples.iter().filter_map(|sample| sample.readings.memory_bytes).max();
        let brightness = mean(samples.iter().filter_map(|sample| sample.readings.brightness));
        self.add("Graphics quality", quality_shares(samples));
        self.add("Longest frame, ms", longest_ms.map(|ms| format!("{ms:.0}")));
        self.add("Most memory, MB", memory.map(|bytes| (bytes / 1_000_000).to_string()));
        self.add("Brightness", brightness.map(|share| format!("{:.0}%", share * 100.0)));
        self.add(
            "Hottest state",
            hottest(samples).map(|state| format!("{state:?}").to_lowercase()),
        );
    }

    fn warn_of_missing_figures(&mut self) {
        let phases = self.benchmarks.iter().flat_map(|benchmark| &benchmark.phases);
        let powers = phases.map(|phase| phase.costs[POWER]);
        for figure in [self.drain.milliwatts, self.drain.percent_an_hour].into_iter().chain(powers)
        {
            let advice = figure.err().and_then(|reason| reason.advice()).map(String::from);
            self.warnings.extend(advice.filter(|advice| !self.warnings.contains(advice)));
        }
        let discarded: usize = self.benchmarks.iter().map(|benchmark| benchmark.discarded).sum();
        if discarded > 0 {
            self.warnings.push(format!(
                "Phases left out, as cut short or with a player missing or added: {discarded}."
            ));
        }
    }

    fn warn_of_conditions(&mut self, recording: &Recording, runs: &[&[Sample]]) {
        let samples = &recording.samples;
        let conditions = [
            (samples.len() < 2, "The recording ended within its first second."),
            (runs.len() > 1, "The game stood still for a while. That time is left out."),
            (
                recording.setting("role") == Some("solo"),
                "Solo play sends nothing, and runs every bot's game on this device. Measure with a \
                 second device.",
            ),
        ];
        let met = conditions.into_iter().filter(|(is_met, _)| *is_met).map(|(_, warning)| warning);
        self.warnings.extend(met.chain(Spoilers::of(runs).warnings()).map(String::from));
    }
}

pub(super) fn loss(missed: u64, heard: u64) -> Option<String> {
    let expected = missed.saturating_add(heard);
    (expected > 0).then(|| format!("{missed} ({:.1}%)", missed as f64 / expected as f64 * 100.0))
}

/// How many samples were drawn at each level.
fn quality_counts(samples: &[Sample]) -> BTreeMap<&str, usize> {
    let mut counts = BTreeMap::new();
    for level in samples.iter().filter_map(|sample| sample.quality.as_deref()) {
        *counts.entry(level).or_default() += 1;
    }
    counts
}

/// The level, or the commonest levels with their shares of the time.
fn quality_shares(samples: &[Sample]) -> Option<String> {
    let mut counts: Vec<_> = quality_counts(samples).into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let total: usize = counts.iter().map(|(_, count)| count).sum();
    let share = |&(level, count): &(&str, usize)| {
        format!("{level} {:.0}%", count as f64 / total as f64 * 100.0)
    };
    match counts[..] {
        [] => None,
        [(level, _)] => Some(level.into()),
        _ => Some(counts.iter().take(LEVELS_LISTED).map(share).collect::<Vec<_>>().join(", ")),
    }
}

fn hottest(samples: &[Sample]) -> Option<Thermal> {
    samples.iter().filter_map(|sample| sample.readings.thermal).max()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recording::Traffic;

    fn summary_of(samples: impl Iterator<Item = Sample>) -> Summary {
        Summary::of(&Recording { samples: samples.collect(), ..Recording::default() })
    }

    #[test]
    fn rates_leave_out_a_pause_and_what_was_not_reported_is_not_listed() {
        let summary = summary_of((0..).zip([0.0, 1.0, 2.0, 3.0, 63.0, 64.0]).map(|(second, t)| {
            let socket = Traffic::from_totals([20, 800, 10, 720].map(|each| each * second));
            Sample { t, socket, ..Sample::default() }
        }));
        let figures: Vec<_> =
            summary.figures.iter().map(|(name, text)| (&name[..], &text[..])).collect();
        let expected = [
            ("Length", "4 s"),
            ("Packets a second", "20.0 out, 10.0 in"),
            ("Payload, kB/s", "0.800 out, 0.720 in"),
            ("With headers, kB/s", "1.36 out, 1.00 in"),
            ("MB an hour", "8.50"),
            ("Power, mW", "not reported"),
            ("Battery, % an hour", "not reported"),
        ];
        assert_eq!(figures, expected);
        assert_eq!(summary.warnings, ["The game stood still for a while. That time is left out."]);
    }

    #[test]
    fn the_graphics_quality_is_listed_and_a_change_is_pointed_out() {
        let summary = |levels: [&str; 4]| {
            let at = |(t, quality)| Sample { t, quality, ..Sample::default() };
            let each = (0..).map(f64::from).zip(levels.map(|level| Some(level.into())));
            let Summary { figures, warnings, .. } = summary_of(each.map(at));
            (figures.into_iter().find(|(name, _)| *name == "Graphics quality").unwrap().1, warnings)
        };
        assert_eq!(summary(["high"; 4]), ("high".into(), vec![]));
        let (shares, warnings) = summary(["high", "low", "low", "low"]);
        assert_eq!(shares, "low 75%, high 25%");
        assert!(warnings[0].starts_with("The graphics quality changed"));
    }

    #[test]
    fn a_device_too_slow_for_the_send_rate_is_pointed_out() {
        let warnings = |frames_per_s: u64| {
            let at = |n: u64| Sample {
                t: n as f64,
                frames: Some(n * frames_per_s),
                ..Sample::default()
            };
            summary_of((0..3u64).map(at)).warnings
        };
        assert!(warnings(30).is_empty());
        assert!(warnings(12)[0].contains("under 25 frames"));
    }
}
