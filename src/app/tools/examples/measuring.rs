//! The measuring screens. Their figures are a simulated phone's.

use std::path::PathBuf;

use super::example::{Example, driving, example, hud, menu, opened, page};
use crate::app::route::Route;
use crate::app::screens::benchmark::Benchmark;
use crate::app::screens::recordings::Recordings;
use crate::app::screens::summary::{SummaryPage, SummaryTab};
use shunt_measure::{
    BenchmarkPhase, DeviceResult, Extras, Length, Measured, Progress, Readiness, Recording, Sample,
    SimulatedPhone, Spoilers, Timetable,
};
use shunt_platform::Thermal;
use shunt_sim::Kind;

pub(super) fn all() -> Vec<Example> {
    let extras = Extras { spring: true, send_rate: true, frame_cap: true, wifi_lock: true };
    let timetable = Timetable { run: 1, length: Length::STANDARD, extras };
    let extra_mw = |phase, _| if phase == BenchmarkPhase::ShuntAt30Frames { -900.0 } else { 0.0 };
    let mut recording =
        SimulatedPhone::default().runs(timetable.seconds() as u32, 1, Some(timetable), extra_mw);
    recording.samples.iter_mut().for_each(report_everything);
    let playing = |waiting, progress| {
        let mut context = driving(Kind::Car, |settings| settings.graphs = true);
        context.measurements.graphs.follow(&recording.samples[..150]);
        (context.measurements.waiting, context.measurements.progress) = (waiting, progress);
        let states = [Some(0b10101), Some(0), Some(0b1000), None].into_iter().cycle();
        let device = |(name, bits): (&str, Option<u8>)| Readiness {
            name: name.into(),
            spoilers: bits.map(Spoilers),
        };
        let names = ["Ada", "Bo", "Christopher Robin", "Di", "Ed", "Flo", "Gus"].into_iter();
        let count = if waiting.is_some() { 7 } else { 3 };
        let measurements = &mut context.measurements;
        measurements.devices = names.zip(states).take(count).map(device).collect();
        (measurements.others, measurements.vehicles, measurements.is_invited) =
            (count - 1, 8, true);
        context
    };
    let name = |n| PathBuf::from(format!("2026-01-{n}-120000Z-Simulated-phone.jsonl"));
    let files = Some(Ok((10..30).rev().map(|n| (name(n), n * 70_000)).collect()));
    let progress = Some(Progress { timetable, age_s: 450.0 });
    let mut examples = vec![
        opened("measure", Route::Measure, playing(None, None)),
        hud("measure-graphs", playing(None, None)),
        page("measure-setup", Route::BenchmarkSetup),
        opened("measure-waiting", Route::Benchmark, playing(Some(timetable), None)),
        opened("measure-invited", Route::Benchmark, playing(None, None)),
        opened("measure-running", Route::Benchmark, playing(None, progress)),
        example(
            "measure-stopping",
            Benchmark { is_confirming: true, has_begun: true },
            playing(None, progress),
        ),
        example("measure-recordings", Recordings { files, page: 0 }, menu(|_| {})),
    ];
    let summary = |prefix: &str, recording: &Recording, tab: SummaryTab| {
        let mut page =
            SummaryPage::new(Measured { recording: recording.clone(), file: Some(name(10)) });
        page.tab = tab;
        example(&format!("{prefix}-{tab:?}").to_lowercase(), page, menu(|_| {}))
    };
    use SummaryTab::{Compare, Details, Phases, Result, Totals};
    examples.extend(
        [Result, Totals, Details, Phases, Compare].map(|tab| summary("measure", &recording, tab)),
    );
    let mut spoilt = recording.clone();
    spoilt.samples.iter_mut().for_each(|sample| sample.readings.charging = Some(true));
    spoilt.samples[99].readings.thermal = Some(Thermal::Serious);
    let lost = DeviceResult { name: "Bo".into(), dropped_in_round: Some(2), ..Default::default() };
    spoilt.results.insert(timetable.run, vec![DeviceResult::default(), lost]);
    examples.extend(
        [Result, Totals, Details, Phases].map(|tab| summary("measure-spoilt", &spoilt, tab)),
    );
    // A match with no benchmark has the longest list of details.
    recording.samples.iter_mut().for_each(|sample| sample.phase = None);
    examples.extend([Totals, Details].map(|tab| summary("measure-match", &recording, tab)));
    examples
}

/// Adds the readings that the simulated phone lacks, each of which takes a row.
fn report_everything(sample: &mut Sample) {
    let count = |per_s: f64| Some((sample.t * per_s) as u64);
    let readings = &mut sample.readings;
    (readings.system_sent_bytes, readings.system_received_bytes) = (count(900.0), count(950.0));
    (readings.brightness, readings.thermal) = (Some(0.5), Some(Thermal::Fair));
    readings.memory_bytes = Some(120_000_000);
    (sample.heard_packets, sample.missed_packets) = (count(13.0), count(0.4));
    (sample.corrections, sample.corrected_m) = (count(4.0), Some(sample.t * 0.5));
    (sample.impacts, sample.jitter_ms) = (count(0.1), Some(2.5));
    sample.replica_seconds.get_or_insert_default().interpolate = sample.t;
}
