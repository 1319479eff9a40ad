//! Two cars whose packets go through a third player, beside a direct link of the same total delay.

use glam::Vec2;

use super::{controls, crashes, run_seed};
use crate::bench::contender::Contender;
use crate::bench::figure::{Reading, Role};
use crate::bench::job::Job;
use crate::input::Entrant;
use crate::outcome::Outcome;
use crate::score::{CrashTally, Spread, Traffic};
use crate::soak::Party;
use crate::stints::StintTally;
use crate::suite::Family;
use crate::{Error, NamedLink, Scenario, Subject, Trial, single};
use shunt_game::MatchMode;
use shunt_net::emulator::Conditions;
use shunt_sim::MapId;

const DIRECT: &str = "direct";
const CASES_A_FAMILY: usize = 6;
const CUTS: usize = 12;
const LONGEST_S: f64 = 20.0;
/// What a packet waits for the relay's next frame, on average.
const HELD_MS: f32 = 1000.0 / 120.0;

pub(super) fn jobs<'a>(seed: u64) -> Result<Vec<Job<'a>>, Error> {
    let stints = controls::stints(&[], seed)?;
    let side_by_side = Job::new("side by side through a relay", move |who, seed| {
        let (mut tally, mut sent, mut seconds) = (StintTally::default(), [0; 2], 0.0);
        for (index, stint) in stints.iter().enumerate() {
            let outcome = play(who, stint, run_seed(seed, index))?;
            for row in outcome.packets.iter().filter(|row| row.from != Some(2)) {
                sent = [sent[0] + 1, sent[1] + row.bytes];
            }
            seconds += outcome.seconds;
            tally.add(&outcome);
        }
        let traffic = Traffic::of_totals(sent, seconds, 2);
        let error = tally.score().map(|(error, _)| error);
        Ok(vec![
            Reading::cm("error p95", error.map(|it| it.p95)),
            Reading::cm("error p99", error.map(|it| it.p99)),
            Reading::new("a car's packets to both others", traffic.packets_per_s, "/s"),
            Reading::new("a car's bytes to both others", traffic.bytes_per_s, "B/s"),
        ])
    });
    let of = |family: Family| (0..CASES_A_FAMILY).map(move |index| family.case(index, seed));
    let cases = Family::TWO_CAR.into_iter().flat_map(of);
    let cases = Vec::from_iter(cases.filter(|case| case.map == MapId::Flat));
    let crashes = Job::new("two-car hits through a relay", move |who, seed| {
        let mut tally = CrashTally::default();
        for (index, case) in cases.iter().enumerate() {
            let seed = run_seed(seed, index);
            let outcome = play(who, case, seed)?;
            tally.add(&outcome, &single::truth_for(&outcome, case, seed));
        }
        Ok(crashes::two_cars(&tally.score()))
    });
    let direct = [Contender::named(DIRECT)];
    let compared = [side_by_side, crashes].map(|job| job.beside(&direct, Role::Gated));
    let bridging = ["wifi", "typical", "rough"].map(|link| {
        Job::new(format!("a cut on {link}, until through a relay"), move |_, seed| {
            let seconds = Spread::of(bridging_s(link, seed));
            Ok(vec![
                Reading::new("median", seconds.map(|it| it.p50), "s"),
                Reading::new("longest", seconds.map(|it| it.max), "s"),
            ])
        })
    });
    Ok(compared.into_iter().chain(bridging).collect())
}

/// From each cut between two parked players, both ways or one, until each has a relayed message.
fn bridging_s(link: &str, seed: u64) -> Vec<f32> {
    let mut party = Party::new(NamedLink::preset(link).model, seed, MapId::Flat, MatchMode::Roam);
    let [a, b] = [(); 2].map(|()| party.join_through(0));
    let relayed = |party: &Party| {
        let links =
            [a, b].into_iter().flat_map(|n| party.peer(n)).flat_map(|it| it.session().links());
        links.filter(|link| link.relayed_by().is_some()).count()
    };
    party.run(5.0);
    let time = |cut: usize| {
        party.run_until(LONGEST_S, |party| relayed(party) == 0);
        // Each falls at another point between two heartbeats.
        party.run(1.0 + 0.05 * cut as f64);
        party.bed.blocked.extend(&[(a, b), (b, a)][cut % 2..]);
        let cut_at = party.bed.time;
        while relayed(&party) < 2 && party.bed.step(cut_at + LONGEST_S).is_some() {}
        party.partition(&[]);
        (party.bed.time - cut_at) as f32
    };
    (0..CUTS).map(time).collect()
}

/// Each car has half of `typical` as its own link, and the third player, who is parked, has none.
fn play(who: Contender, two_cars: &Scenario, seed: u64) -> Result<Outcome, Error> {
    let is_direct = who.name == DIRECT;
    let delay_ms = 20.0 + if is_direct { HELD_MS / 2.0 } else { 0.0 };
    let half = Conditions { delay_ms, spread_ms: 10.0, loss: 0.01, ..Conditions::default() };
    let mut scenario = two_cars.clone();
    scenario.entrants.iter_mut().for_each(|car| car.link = Some(half.into()));
    scenario.entrants.push(Entrant::car(Vec2::new(-500.0, 500.0), Vec2::X, 0.0, &[]));
    let trial = who.trial(Subject::Scenario(&scenario), &half.into(), seed);
    let mut outcome = Trial { cut: (!is_direct).then_some((0, 1)), ..trial }.run()?;
    outcome.states.retain(|row| row.viewer < 2 && row.vehicle < 2);
    outcome.masters.truncate(2);
    outcome.kinds.truncate(2);
    Ok(outcome)
}
