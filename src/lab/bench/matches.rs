//! Whole matches of bots: accuracy near and far, and what they cost on the wire.

use std::collections::BTreeMap;

use serde::Serialize;

use super::figure;
use super::target::Target;
use super::workshop::{Contender, NamedLink, Workshop, crossed};
use crate::lab::input::Driving;
use crate::lab::score::{Tracking, Traffic};
use crate::lab::{Error, Scenario, Subject, suite};
use crate::measure::page::{Page, Table};
use crate::replication::{Method, Mode};
use crate::sim::{Kind, Task};

pub(super) const MATCH_S: f64 = 60.0;
const COURSE_S: f64 = 40.0;
const COURSE_PLAYERS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fixture {
    Race(usize),
    Derby,
    Course(Kind),
    Parked,
}

impl Fixture {
    fn name(self) -> String {
        match self {
            Self::Race(players) => format!("{players}-car race"),
            Self::Derby => "8-car derby".into(),
            Self::Course(kind) => format!("{kind} course"),
            Self::Parked => "2 parked cars".into(),
        }
    }

    fn scenario(self) -> Scenario {
        match self {
            Self::Race(players) => suite::bots(Task::Race, Kind::Car, players, MATCH_S),
            Self::Derby => suite::bots(Task::Derby, Kind::Car, 8, MATCH_S),
            Self::Course(kind) => suite::bots(Task::Race, kind, COURSE_PLAYERS, COURSE_S),
            Self::Parked => {
                let mut scenario = Self::Race(2).scenario();
                scenario
                    .entrants
                    .iter_mut()
                    .for_each(|car| car.driving = Driving::Inputs(Vec::new()));
                scenario
            }
        }
    }

    pub(super) fn play(
        self,
        contender: Contender,
        link: &NamedLink,
        seed: u64,
    ) -> Result<Played, Error> {
        let outcome = contender.run(Subject::Scenario(&self.scenario()), link, seed)?;
        let mut sizes: BTreeMap<usize, usize> = BTreeMap::new();
        outcome.packets.iter().for_each(|row| *sizes.entry(row.bytes).or_default() += 1);
        Ok(Played {
            tracking: Tracking::of(&outcome),
            traffic: Traffic::between_all(&outcome),
            usual_packet_bytes: sizes
                .into_iter()
                .max_by_key(|&(_, count)| count)
                .map(|(bytes, _)| bytes as f32),
            least_travel_m: outcome
                .masters
                .iter()
                .map(|trail| trail.length_m())
                .fold(f32::MAX, f32::min),
        })
    }
}

#[derive(Serialize)]
pub(super) struct Played {
    pub tracking: Tracking,
    pub traffic: Traffic,
    usual_packet_bytes: Option<f32>,
    least_travel_m: f32,
}

#[derive(Serialize)]
pub(super) struct Matches(Vec<Row>);

#[derive(Serialize)]
struct Row {
    fixture: String,
    link: String,
    method: Method,
    #[serde(flatten)]
    played: Played,
}

impl Matches {
    pub(super) fn measure(workshop: &Workshop) -> Result<Self, Error> {
        let everywhere = crossed(&NamedLink::presets(), &Method::ALL);
        let typical = crossed(&[NamedLink::preset("typical")], &[Method::Shunt, Method::Hybrid]);
        let runs = if workshop.targets_only { &typical } else { &everywhere };
        let sizes = [16, 4, 2].map(Fixture::Race);
        let jobs = [
            crossed(&sizes, &typical[..1]),
            crossed(&[Fixture::Race(8), Fixture::Derby], runs),
            crossed(&Kind::ALL.map(Fixture::Course), &typical),
            crossed(&[Fixture::Parked], &typical),
        ];
        let rows = workshop.each("Matches", &jobs.concat(), |(fixture, (link, method))| {
            let played = fixture.play((*method).into(), link, workshop.seed)?;
            Ok(Row { fixture: fixture.name(), link: link.name.clone(), method: *method, played })
        })?;
        Ok(Self(rows))
    }

    fn on_typical(&self, fixture: Fixture, method: Method) -> &Played {
        let is_it = |row: &&Row| {
            (&*row.link, row.method) == ("typical", method) && row.fixture == fixture.name()
        };
        &self.0.iter().find(is_it).expect("a match that was played").played
    }

    pub(super) fn targets(&self) -> Vec<Target> {
        let ours = |fixture| self.on_typical(fixture, Method::Shunt);
        let bytes_per_s = |players| ours(Fixture::Race(players)).traffic.bytes_per_s;
        let mut targets = vec![
            Target::at_most("8-car race: traffic to each player", bytes_per_s(8), 300.0, "B/s"),
            Target::at_most(
                "16-car race: traffic to each player, against 2 cars",
                bytes_per_s(16),
                bytes_per_s(2),
                "B/s",
            ),
            Target::at_most(
                "Parked car: packets",
                ours(Fixture::Parked).traffic.packets_per_s,
                2.0,
                "/s",
            ),
            Target::at_most(
                "Snapshot packet",
                ours(Fixture::Race(8)).usual_packet_bytes,
                40.0,
                "B",
            ),
        ];
        for fixture in
            [Fixture::Race(8), Fixture::Derby].into_iter().chain(Kind::ALL.map(Fixture::Course))
        {
            let name = |figure| format!("{}: {figure}", fixture.name());
            let Played { tracking, least_travel_m, .. } = ours(fixture);
            let [near, hybrid] =
                [tracking, &self.on_typical(fixture, Method::Hybrid).tracking].map(|of| of.near);
            let most_cm = hybrid.map_or(0.0, |near| 80.0 * near.distance_m.p95);
            let most_deg = hybrid.map_or(0.0, |near| 1.1 * near.angle_deg.p95 + 1.0);
            let in_mode = |mode| tracking.in_mode(mode).map(|error| error.distance_m);
            targets.extend([
                Target::at_most(
                    name("near, position p95"),
                    near.map(|near| 100.0 * near.distance_m.p95),
                    most_cm,
                    "cm",
                ),
                Target::at_most(
                    name("near, angle p95"),
                    near.map(|near| near.angle_deg.p95),
                    most_deg,
                    "°",
                ),
                Target::at_most(
                    name("far, off the path p95"),
                    tracking.far_from_path_m.map(|far| far.p95),
                    1.0,
                    "m",
                ),
                Target::none(
                    name("frames as a ghost"),
                    in_mode(Mode::Ghost).map_or(0, |ghost| ghost.count),
                ),
            ]);
            if matches!(fixture, Fixture::Course(_)) {
                targets.extend([
                    Target::at_most(
                        name("extrapolating, error p95"),
                        in_mode(Mode::Extrapolate).map(|error| error.p95),
                        0.5,
                        "m",
                    ),
                    Target::at_least(
                        name("slowest bot's travel in 40 s"),
                        *least_travel_m,
                        300.0,
                        "m",
                    ),
                ]);
            }
        }
        targets
    }

    pub(super) fn describe(&self, page: &mut Page) {
        page.heading("Matches");
        page.paragraph(format!(
            "Bots on the island, for {MATCH_S} s; a course has {COURSE_PLAYERS} of one kind for {COURSE_S} s. \
             Traffic is from one player to one other. Errors are 95th percentiles, from the master's \
             present: an interpolated replica is behind it by design. Near is within 15 m."
        ));
        let mut table = Table::new([
            "Match",
            "Link",
            "Method",
            "Packets/s",
            "B/s / with IP and UDP",
            "Near, cm / °",
            "Interpolate / extrapolate / blend, cm",
            "Visible pops a minute",
        ]);
        for Row { fixture, link, method, played: Played { tracking, traffic, .. } } in &self.0 {
            let by_mode = [Mode::Interpolate, Mode::Extrapolate, Mode::Blend].map(|mode| {
                figure(tracking.in_mode(mode).map(|error| 100.0 * error.distance_m.p95), 0)
            });
            table.row([
                fixture.clone(),
                link.clone(),
                method.to_string(),
                format!("{:.1}", traffic.packets_per_s),
                format!("{:.0} / {:.0}", traffic.bytes_per_s, traffic.bytes_per_s_with_headers),
                format!(
                    "{} / {}",
                    figure(tracking.near.map(|near| 100.0 * near.distance_m.p95), 1),
                    figure(tracking.near.map(|near| near.angle_deg.p95), 1)
                ),
                by_mode.join(" / "),
                format!("{:.1}", tracking.visible_pops_per_minute),
            ]);
        }
        page.table(table);
    }
}
