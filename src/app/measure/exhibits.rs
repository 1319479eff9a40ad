//! The measuring screens at their fullest, for the gallery. Their figures are a simulated phone's.

use std::path::PathBuf;

use super::benchmark::{Running, Setup};
use super::library::Library;
use super::summary::Tab;
use super::{MeasurePage, SummaryPage};
use crate::app::gallery::{Exhibit, driving, exhibit, menu};
use crate::app::hud::Hud;
use crate::live::Progress;
use crate::measure::{Extras, Length, Measured, Phase, Plan, Sample, SimulatedPhone};
use crate::platform::Thermal;
use crate::sim::Kind;

pub(in crate::app) fn exhibits() -> Vec<Exhibit> {
    let extras = Extras { send_rate: true, frame_cap: true, wifi_lock: true };
    let plan = Plan { run: 1, length: Length::STANDARD, extras };
    let extra_mw = |phase, _| if phase == Phase::ShuntAt30Frames { -900.0 } else { 0.0 };
    let mut recording =
        SimulatedPhone::default().runs(plan.seconds() as u32, 1, Some(plan), extra_mw);
    recording.samples.iter_mut().for_each(report_everything);
    let playing = |waiting, progress| {
        let mut context = driving(Kind::Car, |settings| settings.graphs = true);
        context.meters.graphs.follow(&recording.samples[..150]);
        (context.meters.waiting, context.meters.progress) = (waiting, progress);
        context
    };
    let name = |n| PathBuf::from(format!("2026-01-{n}-120000Z-Simulated-phone.jsonl"));
    let files = Some(Ok((10..30).rev().map(|n| (name(n), n * 70_000)).collect()));
    let progress = Some(Progress { plan, age_s: 450.0 });
    let mut exhibits = vec![
        exhibit("measure", MeasurePage, playing(None, None)),
        exhibit("measure-graphs", Hud::new(), playing(None, None)),
        exhibit("measure-setup", Setup::default(), menu(|_| {})),
        exhibit("measure-waiting", Running::default(), playing(Some(plan), None)),
        exhibit("measure-running", Running::default(), playing(None, progress)),
        exhibit(
            "measure-stopping",
            Running { is_confirming: true, has_begun: true },
            playing(None, progress),
        ),
        exhibit("measure-recordings", Library { files, page: 0 }, menu(|_| {})),
    ];
    for tab in [Tab::Totals, Tab::Details, Tab::Phases, Tab::Compare] {
        let mut page =
            SummaryPage::new(Measured { recording: recording.clone(), file: Some(name(10)) });
        page.tab = tab;
        exhibits.push(exhibit(&format!("measure-{tab:?}").to_lowercase(), page, menu(|_| {})));
    }
    exhibits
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
