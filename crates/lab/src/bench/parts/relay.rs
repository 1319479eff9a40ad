//! Two cars whose packets go through a third player, beside a direct link of the same total delay.

use glam::Vec2;

use super::{controls, crashes, run_seed};
use crate::bench::contender::Contender;
use crate::bench::figure::{Reading, Role};
use crate::bench::job::Job;
use crate::input::Entrant;
use crate::outcome::Outcome;
use crate::score::CrashTally;
use crate::stints::StintTally;
use crate::suite::Family;
use crate::{Error, Scenario, Subject, Trial, single};
use shunt_net::emulator::Conditions;
use shunt_sim::MapId;

const DIRECT: &str = "direct";
const CASES_A_FAMILY: usize = 6;
/// What a packet waits for the relay's next frame, on average.
const HELD_MS: f32 = 1000.0 / 120.0;

pub(super) fn jobs<'a>(seed: u64) -> Result<Vec<Job<'a>>, Error> {
    let stints = controls::stints(&[], seed)?;
    let side_by_side = Job::new("side by side through a relay", move |who, seed| {
        let mut tally = StintTally::default();
        for (index, stint) in stints.iter().enumerate() {
            tally.add(&play(who, stint, run_seed(seed, index))?);
        }
        let error = tally.score().map(|(error, _)| error);
        Ok(vec![
            Reading::cm("error p95", error.map(|it| it.p95)),
            Reading::cm("error p99", error.map(|it| it.p99)),
        ])
    });
    let of = |family: Family| (0..CASES_A_FAMILY).map(move |index| family.case(index, seed));
    let cases = Family::TWO_CAR.into_iter().flat_map(of);
    let cases = Vec::from_iter(cases.filter(|case| case.map == MapId::Flat));
    let crashes = Job::new("crashes through a relay", move |who, seed| {
        let mut tally = CrashTally::default();
        for (index, case) in cases.iter().enumerate() {
            let seed = run_seed(seed, index);
            let outcome = play(who, case, seed)?;
            tally.add(&outcome, &single::truth_for(&outcome, case, seed));
        }
        Ok(crashes::two_cars(&tally.score()))
    });
    Ok([side_by_side, crashes]
        .map(|job| job.beside(&[Contender::named(DIRECT)], Role::Shown))
        .into())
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
