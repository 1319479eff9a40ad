//! What each part of `shunt` is worth: the method with that one part put back as `hybrid` has it.

use serde::Serialize;

use super::crashes::{Case, velocity_error};
use super::matches::Fixture;
use super::replays::{DriveSet, mean};
use super::workshop::{Contender, NamedLink, Workshop};
use super::{figure, percent};
use crate::lab::Error;
use crate::lab::score::{CrashScore, CrashTally, Fidelity, Traffic};
use crate::lab::suite::Family;
use crate::measure::page::{Page, Table};
use crate::replication::{Cadence, Method, SurpriseTuning, Tuning};

/// Takes one part out of `shunt`, given `hybrid`.
type Removal = fn(&mut Tuning, &Tuning);

const REMOVALS: [(&str, Removal); 10] = [
    ("nothing: all of shunt", |_, _| {}),
    ("sending on surprise", |ours, hybrid| ours.cadence = hybrid.cadence),
    ("fewer snapshots to far players", |ours, _| surprise(ours, |it| it.far = it.near)),
    ("more snapshots around a contact", |ours, _| {
        surprise(ours, |it| (it.closing, it.touching) = (it.near, it.near))
    }),
    ("prediction along arcs", |ours, hybrid| ours.predictor = hybrid.predictor),
    ("lightly filtered snapshots", |ours, hybrid| ours.sampler = hybrid.sampler),
    ("waiting for any rebound", |ours, _| ours.blend.waits_for_any_rebound = false),
    ("haste when the network disagrees", |ours, _| ours.blend.haste_per_m = 0.0),
    ("a longer reach of the present", |ours, hybrid| {
        ours.timeline.reach_m = hybrid.timeline.reach_m
    }),
    ("agreeing on impacts", |ours, _| ours.agrees_on_impacts = false),
];

fn surprise(tuning: &mut Tuning, change: fn(&mut SurpriseTuning)) {
    if let Cadence::Surprise(surprise) = &mut tuning.cadence {
        change(surprise);
    }
}

#[derive(Serialize)]
pub(super) struct Ingredients(Vec<Row>);

#[derive(Serialize)]
struct Row {
    without: &'static str,
    drives: Fidelity,
    race_traffic: Traffic,
    race_near_m: Option<f32>,
    derby_near_m: Option<f32>,
    crashes: CrashScore,
    pile_ups: CrashScore,
}

impl Ingredients {
    pub(super) fn measure(
        workshop: &Workshop,
        drives: &DriveSet,
        cases: &[Case],
    ) -> Result<Self, Error> {
        let [lan, typical, rough] = ["lan", "typical", "rough"].map(NamedLink::preset);
        let rows = workshop.each("Ingredients", &REMOVALS, |&(without, remove)| {
            let mut contender = Contender::from(Method::Shunt);
            remove(&mut contender.tuning, &Tuning::of(Method::Hybrid));
            let race = Fixture::Race(8).play(contender, &typical, workshop.seed)?;
            let derby = Fixture::Derby.play(contender, &typical, workshop.seed)?;
            let crashes = |families: &[Family], link| {
                let chosen = cases.iter().filter(|case| families.contains(&case.family));
                let tallies: Result<Vec<_>, _> =
                    chosen.map(|case| case.tally(contender, link)).collect();
                tallies.map(|tallies| CrashTally::merge(&tallies).score())
            };
            Ok(Row {
                without,
                drives: mean(&drives.replay(contender, &typical, workshop.seed)?),
                race_traffic: race.traffic,
                race_near_m: race.tracking.near.map(|near| near.distance_m.p95),
                derby_near_m: derby.tracking.near.map(|near| near.distance_m.p95),
                crashes: crashes(&Family::TWO_CAR, &rough)?,
                pile_ups: crashes(&[Family::PileUp], &lan)?,
            })
        })?;
        Ok(Self(rows))
    }

    pub(super) fn describe(&self, page: &mut Page) {
        page.heading("What each ingredient contributes");
        page.paragraph(
            "Each row is shunt with one part taken out. The drives and the 8-car matches are on typical, \
             the two-car crashes on rough and the pile-ups on lan, where the parts differ most.",
        );
        let mut table = Table::new([
            "Without",
            "Drives: error cm / pop cm / packets/s",
            "Race: B/s",
            "Near p95, race / derby, cm",
            "Crashes: velocity error p50 / p90, %",
            "One-sided or twice, %",
            "Pile-ups: mean error, %",
        ]);
        for Row { without, drives, race_traffic, race_near_m, derby_near_m, crashes, pile_ups } in
            &self.0
        {
            table.row([
                without.to_string(),
                drives.to_string(),
                format!("{:.0}", race_traffic.bytes_per_s),
                [race_near_m, derby_near_m]
                    .map(|near| figure(near.map(|m| 100.0 * m), 1))
                    .join(" / "),
                velocity_error(crashes),
                percent(crashes.bad_hits()),
                percent(pile_ups.velocity_error.map(|error| error.mean)),
            ]);
        }
        page.table(table);
    }
}
