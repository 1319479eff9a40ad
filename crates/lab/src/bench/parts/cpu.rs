//! What a player's frame costs, beside the same cars in rapier with no network.

use std::hint::black_box;

use super::matches::MATCH_S;
use crate::bench::contender::Contender;
use crate::bench::figure::{Reading, Role};
use crate::bench::job::Job;
use crate::props::experiments;
use crate::testbed::{Testbed, thread_seconds};
use crate::trial::pilot_seed;
use crate::{Error, NamedLink, Scenario, Subject, suite};
use shunt_game::replication::Method;
use shunt_sim::{Kind, STEP_HZ, Task, World};

/// The first 15 s of a match, when the cars are closest.
const FRAMES: u32 = 900;
/// Each frame is timed in this many identical runs, and the quickest counts: the others lost
/// their caches to other work.
const RUNS: usize = 3;

pub(super) fn jobs<'a>() -> Vec<Job<'a>> {
    let mut jobs = Vec::new();
    for (name, task) in [("race", Task::Race), ("derby", Task::Derby)] {
        let cars = move |count| suite::thumb_bots(task, Kind::Car, count, MATCH_S);
        jobs.extend([8, 16].map(|count| {
            Job::new(format!("CPU, {count}-car {name}"), move |who, seed| {
                let player_us = frame_us(who, &cars(count), FRAMES, seed)?;
                let rapier = [(); RUNS].map(|()| time_rapier(&cars(count), seed));
                let mut readings = vec![
                    Reading::new("a player's frame", player_us, "µs"),
                    Reading::new("against bare rapier", player_us / quickest_mean_us(&rapier), "×"),
                ];
                if count == 16 {
                    let times = player_us / frame_us(who, &cars(8), FRAMES, seed)?;
                    readings.push(Reading::new("against 8 cars", times, "×"));
                }
                Ok(readings)
            })
        }));
    }
    jobs.push(Job::new("CPU, 64 props at rest", |who, seed| {
        let [none, many] =
            [0, 64].map(|count| frame_us(who, &experiments::passing(count), 240, seed));
        Ok(vec![Reading::new("added to a frame", many? - none?, "µs")])
    }));
    jobs.into_iter().map(|job| job.by(Method::Shunt.into(), Role::Shown)).collect()
}

/// The mean for one player.
fn frame_us(who: Contender, scenario: &Scenario, frames: u32, seed: u64) -> Result<f32, Error> {
    let trial = who.trial(Subject::Scenario(scenario), &NamedLink::preset("typical").model, seed);
    let runs = (0..RUNS).map(|_| Ok(time_players(trial.warmed_up()?, frames)));
    Ok(quickest_mean_us(&runs.collect::<Result<Vec<_>, Error>>()?) / scenario.entrants.len() as f32)
}

/// Seconds for each frame of all the players together.
pub(super) fn time_players(mut testbed: Testbed, frames: u32) -> Vec<f32> {
    let start = testbed.time;
    let frame = |number| {
        let began = thread_seconds();
        while let Some(frame) = testbed.step(start + f64::from(number) / 60.0) {
            black_box(testbed.nodes[frame.node].device.peer().map(|peer| peer.view()));
        }
        (thread_seconds() - began) as f32
    };
    (1..=frames).map(frame).collect()
}

/// Seconds for each frame. The drivers' thinking is left out.
fn time_rapier(scenario: &Scenario, seed: u64) -> Vec<f32> {
    let map = scenario.map.load();
    let mut world = World::new(map.clone());
    let (bodies, mut bots): (Vec<_>, Vec<_>) = (scenario.entrants.iter().enumerate())
        .map(|(slot, entrant)| {
            let body = world.add(entrant.kind, entrant.starting_motion(slot, &map));
            (body, entrant.bot(pilot_seed(seed, slot)))
        })
        .unzip();
    let mut step = || {
        world.obey_all(&bodies, |slot, me, others| {
            Some(bots[slot].as_mut()?.drive(me, others, &map))
        });
        let began = thread_seconds();
        world.step_bare();
        (thread_seconds() - began) as f32
    };
    (0..FRAMES).map(|_| (0..STEP_HZ / 60).map(|_| step()).sum()).collect()
}

pub(super) fn quickest_mean_us(runs: &[Vec<f32>]) -> f32 {
    let quickest = |frame: usize| runs.iter().map(|run| run[frame]).fold(f32::MAX, f32::min);
    (0..runs[0].len()).map(quickest).sum::<f32>() / runs[0].len() as f32 * 1e6
}
