//! Accuracy for each packet: recorded drives, replicated and scored beside the textbook.

use serde::Serialize;

use super::target::Target;
use super::workshop::{Contender, NamedLink, Workshop, crossed};
use crate::lab::input::Direction;
use crate::lab::score::{Fidelity, replay_fidelity, textbook_fidelity};
use crate::lab::{Drive, Error, Subject, single, suite};
use crate::measure::page::{Page, Plot, Table};
use crate::replication::{Cadence, Method};
use crate::sim::{Kind, Task};

const LAP_S: f64 = 70.0;
/// A link that loses more than this may have twice the packets.
const LOSSY: f32 = 0.05;
const STEADY_RATES_HZ: [f64; 6] = [4.0, 6.0, 10.0, 15.0, 20.0, 30.0];
/// Of the drift that `shunt` allows.
const SWEPT_SCALES: [f32; 5] = [6.0, 2.5, 1.0, 0.5, 0.2];

/// Figures are means over a set's drives.
pub(super) struct DriveSet {
    pub name: &'static str,
    pub drives: Vec<Drive>,
}

impl DriveSet {
    /// A bot's laps in each kind of vehicle, up to its first reset, which a drive cannot hold.
    pub(super) fn of_bots(seed: u64) -> Self {
        let lap = |kind| {
            let mut outcome = single::run(&suite::bots(Task::Race, kind, 1, LAP_S), seed, 0.0);
            Drive(outcome.masters.remove(0).until_first_jump())
        };
        Self { name: "bot drives", drives: Kind::ALL.map(lap).into() }
    }

    pub(super) fn replay(
        &self,
        contender: Contender,
        link: &NamedLink,
        seed: u64,
    ) -> Result<Vec<Fidelity>, Error> {
        let replay = |drive| {
            let outcome = contender.run(Subject::Drive(drive), link, seed)?;
            replay_fidelity(drive, &outcome).ok_or(Error::ShortDrive)
        };
        self.drives.iter().map(replay).collect()
    }
}

#[derive(Serialize)]
pub(super) struct Replays {
    rows: Vec<Row>,
    /// On `typical`, for the last set of drives.
    sweeps: Vec<(Method, Vec<Fidelity>)>,
}

#[derive(Serialize)]
struct Row {
    drives: &'static str,
    link: String,
    is_lossy: bool,
    /// One for each drive.
    textbook: Vec<Fidelity>,
    shunt: Vec<Fidelity>,
    hybrid: Vec<Fidelity>,
    interpolate: Vec<Fidelity>,
}

impl Replays {
    pub(super) fn measure(
        workshop: &Workshop,
        sets: &[DriveSet],
        links: &[NamedLink],
    ) -> Result<Self, Error> {
        let (seed, sets): (u64, Vec<&DriveSet>) = (workshop.seed, sets.iter().collect());
        let rows = workshop.each("Drives", &crossed(&sets, links), |(set, link)| {
            let textbook =
                |drive| textbook_fidelity(drive, &link.model, seed).ok_or(Error::ShortDrive);
            Ok(Row {
                drives: set.name,
                link: link.name.clone(),
                is_lossy: loss(link, seed) > LOSSY,
                textbook: set.drives.iter().map(textbook).collect::<Result<_, _>>()?,
                shunt: set.replay(Method::Shunt.into(), link, seed)?,
                hybrid: set.replay(Method::Hybrid.into(), link, seed)?,
                interpolate: set.replay(Method::Interpolate.into(), link, seed)?,
            })
        })?;
        let mut sweeps = Vec::new();
        for (method, contenders) in swept().into_iter().filter(|_| !workshop.targets_only) {
            let (set, link) = (sets[sets.len() - 1], NamedLink::preset("typical"));
            let point = |&contender: &Contender| Ok(mean(&set.replay(contender, &link, seed)?));
            sweeps.push((method, workshop.each("Send rates", &contenders, point)?));
        }
        Ok(Self { rows, sweeps })
    }

    pub(super) fn targets(&self) -> Vec<Target> {
        let of_row = |row: &Row| {
            let (ours, textbook) = (mean(&row.shunt), mean(&row.textbook));
            let name = |figure| format!("{}, {}: {figure}", row.drives, row.link);
            let most_packets = if row.is_lossy { 20.0 } else { 10.0 };
            let (hybrid_cm, limit_cm) = (row.hybrid.iter().zip(&row.textbook))
                .map(|(hybrid, book)| (hybrid.error_p95_cm, 1.25 * book.error_p95_cm + 3.0))
                .max_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)))
                .unwrap_or_default();
            [
                Target::at_most(
                    name("error p95"),
                    ours.error_p95_cm,
                    1.1 * textbook.error_p95_cm + 2.0,
                    "cm",
                ),
                Target::at_most(
                    name("pop p99"),
                    ours.pop_p99_cm,
                    1.25 * textbook.pop_p99_cm + 0.5,
                    "cm",
                ),
                Target::at_most(name("packets"), ours.packets_per_s, most_packets, "/s"),
                Target::at_most(
                    name("hybrid's error on its worst drive"),
                    hybrid_cm,
                    limit_cm,
                    "cm",
                ),
            ]
        };
        self.rows.iter().filter(|row| row.link != "perfect").flat_map(of_row).collect()
    }

    pub(super) fn describe(&self, page: &mut Page) {
        page.heading("Following a drive");
        page.paragraph(
            "One player follows a recorded drive and another watches, close enough to hit. Each cell \
             is the 95th-percentile distance from the master's present in cm, the 99th-percentile pop \
             in cm, and packets a second, as means over the drives. The textbook is dead reckoning \
             with exact snapshots and a perfect clock.",
        );
        let mut table =
            Table::new(["Drives", "Link", "shunt", "hybrid", "interpolate", "textbook"]);
        for row in &self.rows {
            let cells = [&row.shunt, &row.hybrid, &row.interpolate, &row.textbook]
                .map(|each| mean(each).to_string());
            table.row([row.drives.to_owned(), row.link.clone()].into_iter().chain(cells));
        }
        page.table(table);

        let title = "Error against packets a second, on typical";
        let mut plot = Plot::new(title, "packets a second", "error p95, cm");
        for (method, points) in &self.sweeps {
            let point = |at: &Fidelity| (at.packets_per_s.into(), at.error_p95_cm.into());
            plot = plot.series(method.to_string(), points.iter().map(point));
        }
        page.plot(plot);
    }
}

/// Each method from its thriftiest to its most lavish.
fn swept() -> [(Method, Vec<Contender>); 2] {
    let surprised = SWEPT_SCALES.map(|scale| {
        let mut contender = Contender::from(Method::Shunt);
        if let Cadence::Surprise(surprise) = &mut contender.tuning.cadence {
            surprise.near.drift_m *= scale;
            surprise.near.gap_s *= f64::from(scale.sqrt());
            surprise.budget_per_s /= scale.sqrt();
        }
        contender
    });
    let steady = STEADY_RATES_HZ.map(|hz| {
        let mut contender = Contender::from(Method::Hybrid);
        contender.tuning.cadence = Cadence::Steady { gap_s: 1.0 / hz };
        contender
    });
    [(Method::Shunt, surprised.into()), (Method::Hybrid, steady.into())]
}

fn loss(link: &NamedLink, seed: u64) -> f32 {
    const PACKETS: u16 = 4000;
    let mut direction = Direction::new(0, 1, seed);
    let is_lost = |&n: &u16| direction.arrivals(f64::from(n) * 0.05, &link.model).is_empty();
    (0..PACKETS).filter(is_lost).count() as f32 / f32::from(PACKETS)
}

pub(super) fn mean(each: &[Fidelity]) -> Fidelity {
    let of =
        |figure: fn(&Fidelity) -> f32| each.iter().map(figure).sum::<f32>() / each.len() as f32;
    Fidelity {
        error_p95_cm: of(|one| one.error_p95_cm),
        pop_p99_cm: of(|one| one.pop_p99_cm),
        packets_per_s: of(|one| one.packets_per_s),
    }
}
