//! Races of eight bots with pickups: how often they crash, whether they finish, and what it costs.

use super::cpu::{quickest_mean_us, time_players};
use super::run_seed;
use crate::NamedLink;
use crate::bench::figure::{Reading, Role};
use crate::bench::job::Job;
use crate::outcome::{FeltContact, Outcome};
use crate::score::{Traffic, count_hard};
use crate::soak::Party;
use shunt_game::replication::Method;
use shunt_game::{self as game, BotPilot, MatchCommand, MatchMode, Phase, Rules, VehicleClass};
use shunt_sim::{Contest, Kind, Level, MapId, Temper};

const BOTS: usize = 8;
/// As in a cup.
const LAPS: u8 = 2;
/// Hits are counted from then on, since any grid is crowded.
const SETTLED_S: f64 = 10.0;
const HARD_M_PER_S: f32 = 4.0;
/// A minute.
const TIMED_FRAMES: u32 = 3600;

pub(super) fn jobs<'a>() -> Vec<Job<'a>> {
    let shown = |mut job: Job<'a>| {
        job.shown_seeds = 2;
        job.by(Method::Shunt.into(), Role::Shown)
    };
    let mut jobs = Vec::new();
    // One kind for each course.
    for kind in [Kind::Car, Kind::Boat, Kind::Drone] {
        for &map in MapId::PLACES.iter().filter(|it| it.offers(Contest::Race, kind.spec().medium)) {
            let job = Job::new(format!("{map} {kind}s with pickups"), move |_, seed| {
                Ok(crashes(start(rules(map, kind), |_| Level::Normal, seed)))
            });
            // Any change reshuffles a whole race, so the gate holds one course, with all of its seeds.
            jobs.push(if (map, kind) == (MapId::Island, Kind::Car) { job } else { shown(job) });
        }
    }
    jobs.push(shown(Job::new("4 hard and 4 easy bots with pickups", |_, seed| {
        let level = |bot: usize| [Level::Hard, Level::Easy][bot % 2];
        let mut party = start(rules(MapId::Island, Kind::Car), level, seed);
        party.run_until(300.0, |party| !is_running(party));
        let standings = party.view(0).map(|view| view.standings).unwrap_or_default();
        let levels = Vec::from_iter(standings.iter().map(|it| level(it.profile.colour.into())));
        let upsets =
            (0..levels.len()).filter(|&place| place < BOTS / 2 && levels[place] == Level::Easy);
        Ok(vec![Reading::count("easy bots in the first four", upsets.count())])
    })));
    jobs.push(cpu_job().by(Method::Shunt.into(), Role::Shown));
    jobs
}

/// Beside a clean race, which is played as the other parts' races are.
fn cpu_job<'a>() -> Job<'a> {
    Job::new("CPU, 8 cars with pickups", |_, seed| {
        let time = |has_pickups| {
            let rules = Rules { has_pickups, ..rules(MapId::Island, Kind::Car) };
            time_players(start(rules, |_| Level::Normal, seed).bed, TIMED_FRAMES)
        };
        let runs = [(); 2].map(|()| [true, false].map(time));
        let [with, without] =
            [0, 1].map(|it| quickest_mean_us(&runs.each_ref().map(|run| run[it].clone())));
        Ok(vec![Reading::new("against a clean race", with / without, "×")])
    })
}

fn rules(map: MapId, kind: Kind) -> Rules {
    Rules { laps: LAPS, vehicles: VehicleClass::Only(kind), ..Rules::new(MatchMode::Race, map) }
}

/// At the start signal. Each bot has a device of its own, and they take the tempers in turn.
fn start(rules: Rules, level: impl Fn(usize) -> Level, seed: u64) -> Party {
    let mut party = Party::new(NamedLink::preset("typical").model, seed, rules.map, rules.mode);
    (1..BOTS).for_each(|_| _ = party.join_through(0));
    party.command(0, MatchCommand::Rules(rules));
    party.run_until(20.0, |party| party.all_see(&Vec::from_iter(0..BOTS)));
    party.command(0, MatchCommand::Start);
    party.run_until(20.0, |party| party.view(0).is_some_and(|it| it.phase.is_under_way()));
    for (bot, node) in party.bed.nodes.iter_mut().enumerate() {
        node.pilot = Box::new(
            BotPilot::at_level(level(bot), run_seed(seed, bot)).with_temper(Temper::nth(bot)),
        );
    }
    party.run_until(20.0, is_running);
    party
}

fn is_running(party: &Party) -> bool {
    party.view(0).is_some_and(|view| matches!(view.phase, Phase::Running { .. }))
}

/// Until the race is over.
fn crashes(mut party: Party) -> Vec<Reading> {
    let (began, mut packets) = (party.bed.time, Vec::new());
    let mut outcome = Outcome::new(0.0, Vec::new());
    while is_running(&party) {
        let until = party.bed.time + 0.25;
        while let Some(frame) = party.bed.step(until) {
            packets.extend(frame.packets);
            let (t, peer) = (party.bed.time - began, party.bed.nodes[frame.node].device.peer());
            let Some(peer) = peer.filter(|_| t > SETTLED_S) else { continue };
            let player = peer.session().number().0;
            outcome.felt.extend(peer.vehicles.contacts().iter().map(|it| FeltContact {
                t,
                player,
                other: it.other.0,
                point: it.point,
                velocity_change: it.velocity_change,
            }));
        }
    }
    let seconds = party.bed.time - began;
    let standings = party.view(0).map(|view| view.standings).unwrap_or_default();
    let finishers =
        standings.iter().filter(|it| matches!(it.outcome, game::Outcome::Finished { .. }));
    let gap_s = (seconds - SETTLED_S) as f32 / count_hard(&outcome, HARD_M_PER_S) as f32;
    vec![
        Reading::new("time between hard hits", gap_s, "s"),
        Reading::count("bots that do not finish", BOTS - finishers.count()),
        Reading::new(
            "traffic",
            Traffic::of(&packets, seconds, BOTS * (BOTS - 1)).bytes_per_s,
            "B/s",
        ),
    ]
}
