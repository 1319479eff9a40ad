//! Many vehicles: a crowd around a hub, hosts with 20 cars, and a phone with its bots.

use shunt_game::replication::{Method, Mode};
use shunt_game::{BotPilot, MatchCommand, MatchMode, Peer, Phase, Profile, Rules};
use shunt_measure::StateRow;
use shunt_measure::chart::Plot;
use shunt_net::Identity;
use shunt_sim::{Kind, MapId, Motion, Task};

use super::{controls, crashes, run_seed};
use crate::bench::Bench;
use crate::bench::contender::Contender;
use crate::bench::figure::{Figure, Reading, Role};
use crate::bench::job::Job;
use crate::driver::ScenarioPilot;
use crate::fleet::crowd::{self, IN_CIRCLE, LONER, RADIUS_M};
use crate::fleet::{Fleet, Flows, Route};
use crate::outcome::Outcome;
use crate::score::{CrashTally, Spread};
use crate::soak::Party;
use crate::stints::StintTally;
use crate::suite::{self, Family};
use crate::testbed::{Clock, Frame, Node};
use crate::{ControlLog, Error, NamedLink, single};

/// The same cars, each on a host of its own, over `typical`.
const DIRECT: &str = "direct";
const GIVEN: &str = "given";
const CROWD_S: f64 = 12.0;
const CASES_A_FAMILY: usize = 8;
const BOTS: u8 = 7;
const RACE_S: f64 = 40.0;
/// The sizes of crowd that the hub is timed with, and for how long.
const SIZES: [usize; 4] = [100, 200, 500, 1000];
const TIMED_S: f64 = 4.0;

pub(super) fn bot_jobs<'a>() -> Vec<Job<'a>> {
    let job = |link| {
        Job::new(format!("a host with 7 bots, {link}"), move |_, seed| {
            Ok(race_with_bots(link, seed))
        })
    };
    ["lan", "typical"].map(job).into()
}

pub(super) fn crowd_jobs(bench: &Bench) -> Vec<Job<'_>> {
    let job = |(name, logs): (&str, _)| {
        Job::new(format!("crowd of 100, {name}"), move |who, seed| Ok(in_crowd(who, logs, seed)))
            .given(name == GIVEN)
    };
    control_sets(bench).map(job).collect()
}

/// No recordings stand for generated controls.
fn control_sets(bench: &Bench) -> impl Iterator<Item = (&str, &[ControlLog])> {
    let given = Some((GIVEN, &bench.controls[..])).filter(|(_, logs)| !logs.is_empty());
    [("generated", &[][..])].into_iter().chain(given)
}

pub(super) fn jobs(bench: &Bench) -> Result<Vec<Job<'_>>, Error> {
    let (direct, mut jobs) = ([Contender::named(DIRECT)], Vec::new());
    for (name, logs) in control_sets(bench) {
        let stints = controls::stints(logs, bench.seed)?;
        let side_by_side =
            Job::new(format!("side by side through a hub, {name}"), move |who, seed| {
                let (mut tally, route) = (StintTally::default(), route_of(who, Route::Hub));
                for (index, stint) in stints.iter().enumerate() {
                    tally.add(&Fleet::play(
                        who.tuning.config,
                        stint,
                        route,
                        0,
                        run_seed(seed, index),
                    ));
                }
                let error = tally.score().map(|(error, _)| error);
                Ok(vec![
                    Reading::cm("error p95", error.map(|it| it.p95)),
                    Reading::cm("error p99", error.map(|it| it.p99)),
                ])
            });
        jobs.push(side_by_side.beside(&direct, Role::Gated).given(name == GIVEN));
    }

    // Only those on level ground, where the other cars can be put anywhere.
    let of = |family: Family| (0..CASES_A_FAMILY).map(move |index| family.case(index, bench.seed));
    let cases =
        Vec::from_iter(Family::TWO_CAR.into_iter().flat_map(of).filter(|it| it.map == MapId::Flat));
    for (name, route, extra) in [
        ("through a hub", Route::Hub, 0),
        ("with one of a server's 20", Route::Server, 19),
        ("with one of a peer's 20", Route::Direct, 19),
    ] {
        let cases = cases.clone();
        let job = Job::new(format!("crashes {name}"), move |who: Contender, seed| {
            let (mut tally, extra) =
                (CrashTally::default(), if who.name == DIRECT { 0 } else { extra });
            for (index, case) in cases.iter().enumerate() {
                let seed = run_seed(seed, index);
                let outcome =
                    Fleet::play(who.tuning.config, case, route_of(who, route), extra, seed);
                tally.add(&outcome, &single::truth_for(&outcome, case, seed));
            }
            Ok(crashes::two_cars(&tally.score()))
        });
        jobs.push(job.beside(&direct, Role::Gated));
    }
    Ok(jobs)
}

fn route_of(who: Contender, route: Route) -> Route {
    if who.name == DIRECT { Route::Direct } else { route }
}

/// The mean for one of these hosts, in a second.
fn rate(fleet: &Fleet, flows: &[Flows], of: fn(&Flows) -> usize) -> f32 {
    flows.iter().map(of).sum::<usize>() as f32 / flows.len() as f32 / fleet.outcome.seconds as f32
}

/// At the 95th percentile, of the replicas that are this near to their viewers.
fn error_within(outcome: &Outcome, metres: f32) -> Option<f32> {
    let place = |car, t| outcome.master(car).at(t).position;
    let is_near =
        |row: &&StateRow| place(row.viewer, row.t).distance(place(row.vehicle, row.t)) < metres;
    Some(Spread::of(outcome.replicas().filter(is_near).map(|row| outcome.error_m(row)))?.p95)
}

fn in_crowd(who: Contender, logs: &[ControlLog], seed: u64) -> Vec<Reading> {
    let fleet = &crowd::play(who.tuning.config, 100, logs, CROWD_S, seed);
    let (outcome, circle) = (&fleet.outcome, &fleet.flows[..IN_CIRCLE]);
    vec![
        Reading::new("packets sent", rate(fleet, circle, |it| it.sent[0]), "/s"),
        Reading::new("bytes sent", rate(fleet, circle, |it| it.sent[1]), "B/s"),
        Reading::new("packets received", rate(fleet, circle, |it| it.received[0]), "/s"),
        Reading::new("bytes received", rate(fleet, circle, |it| it.received[1]), "B/s"),
        Reading::new(
            "packets received alone",
            rate(fleet, &fleet.flows[LONER..=LONER], |it| it.received[0]),
            "/s",
        ),
        Reading::cm("error p95 within 8 m", error_within(outcome, 8.0)),
        Reading::cm("error p95 within 60 m", error_within(outcome, 60.0)),
        Reading::cm("error p95 in the circle", error_within(outcome, 2.0 * RADIUS_M)),
    ]
}

/// The two people steer as people do, and the bots as they do in the game.
fn race_with_bots(link: &str, seed: u64) -> Vec<Reading> {
    let mut party = Party::new(NamedLink::preset(link).model, seed, MapId::Island, MatchMode::Race);
    let guest = party.join_through(0);
    let host = &mut party.bed.nodes[0].device;
    let device = host.peer().map_or(0, |peer| peer.session().own_seat().device);
    for bot in 1..=BOTS {
        let pilot = BotPilot::new(run_seed(seed, bot.into()));
        host.add_bot(Identity::new([bot * 8; 32], 0, device), Profile::default(), pilot);
    }
    party.run(4.0);
    for (player, entrant) in
        suite::thumb_bots(Task::Race, Kind::Car, 2, RACE_S).entrants.iter().enumerate()
    {
        party.bed.nodes[player].pilot =
            Box::new(ScenarioPilot::new(entrant, Motion::default(), Clock::TRUE, seed));
        party.command(player, MatchCommand::Ready(true));
    }
    let clean = Rules { has_pickups: false, ..Rules::new(MatchMode::Race, MapId::Island) };
    party.command(0, MatchCommand::Rules(clean));
    party.command(0, MatchCommand::Start);
    let has_begun = party.run_until(20.0, |it| {
        it.view(guest).is_some_and(|it| matches!(it.phase, Phase::Running { .. }))
    });

    let (end, mut flows) = (party.bed.time + RACE_S, [[0; 2]; 2]);
    let mut outcome = Outcome::new(end, vec![Kind::Car; 2 + usize::from(BOTS)]);
    while let Some(Frame { node, packets }) = party.bed.step(end).filter(|_| has_begun) {
        flows[node][0] += packets.len();
        flows[node][1] += packets.iter().map(|packet| packet.bytes).sum::<usize>();
        let Node { device, clock, .. } = &party.bed.nodes[node];
        for view in device.peers().map(Peer::view) {
            let rows = StateRow::of(&view, clock.true_time(view.time), party.bed.time);
            rows.filter(|row| node == guest || row.mode == Mode::Master)
                .for_each(|row| outcome.push_state(row));
        }
    }
    let [received, sent] =
        flows.map(|it| it.map(|total| has_begun.then_some(total as f32 / RACE_S as f32)));
    vec![
        Reading::new("a guest's packets sent", sent[0], "/s"),
        Reading::new("a guest's bytes sent", sent[1], "B/s"),
        Reading::new("a guest's packets received", received[0], "/s"),
        Reading::new("a guest's bytes received", received[1], "B/s"),
        Reading::cm("a guest's error p95 within 8 m", error_within(&outcome, 8.0)),
        Reading::cm("a guest's error p95 within 60 m", error_within(&outcome, 60.0)),
    ]
}

/// One job, so that the greatest crowd is compared with the least under the same load.
pub(super) fn scale_jobs<'a>() -> Vec<Job<'a>> {
    let job = Job::new("CPU, hub", |who: Contender, seed| {
        let (mut readings, mut ticks_us) = (Vec::new(), Vec::new());
        for count in SIZES {
            let fleet = &crowd::play(who.tuning.config, count, &[], TIMED_S, seed);
            let tick_us = 1e6 * fleet.hub_s.iter().sum::<f32>() / fleet.hub_s.len() as f32;
            let bytes = rate(fleet, &fleet.flows, |it| it.received[1]);
            readings.push(Reading::new(&format!("a tick for {count}"), tick_us, "µs"));
            readings.push(Reading::new(
                &format!("sent to all {count}"),
                bytes * count as f32 / 1e3,
                "kB/s",
            ));
            readings.push(Reading::new(&format!("sent to one of {count}"), bytes, "B/s"));
            ticks_us.push(tick_us);
        }
        readings.push(Reading::new(
            "1000 against 100",
            ticks_us[SIZES.len() - 1] / ticks_us[0],
            "×",
        ));
        Ok(readings)
    });
    let mut job = job.by(Method::Shunt.into(), Role::Shown);
    job.shown_seeds = 3;
    vec![job]
}

pub(in crate::bench) fn to_svg(figures: &[Figure]) -> String {
    let plot =
        Plot::new("A hub's costs, at one density of vehicles", "Vehicles", "Cost").logarithmic();
    let lines = [
        ("a tick for", "A 60 Hz tick, µs"),
        ("sent to all", "Sent to all clients, kB/s"),
        ("sent to one of", "Sent to the mean client, B/s"),
    ];
    let plot = lines.into_iter().fold(plot, |plot, (what, label)| {
        let point = |count: usize| {
            let figure =
                figures.iter().find(|it| it.name == format!("CPU, hub: {what} {count}"))?;
            Some((count as f64, figure.mean()?.into()))
        };
        plot.series(label, SIZES.into_iter().filter_map(point))
    });
    plot.to_svg()
}
