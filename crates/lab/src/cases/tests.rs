use super::*;
use crate::ingredients::INGREDIENTS;
use shunt_game::replication::Method;
use shunt_sim::MotionExt;

/// Without a network, each case must play out as its fault supposes, or its measure means nothing.
#[test]
fn every_case_sets_up_its_fault() {
    let mut wrong = Vec::new();
    for case in Fault::ALL.into_iter().flat_map(Fault::cases) {
        let truth = single::run(&case.scenario, 1, 0.0);
        let [start, end] = [0.0, truth.seconds].map(|t| truth.master(0).at(t));
        let path = || truth.master(0).samples().map(|(_, motion)| motion);
        let is_stopped = path().any(|now| now.velocity.dot(start.forward()) < 2.0);
        let is_apart = truth.felt.is_empty();
        let prop_at = |t| truth.props.at(t)[0][0].position;
        let is_sound = match case.fault {
            Fault::BehindWall | Fault::Wall => is_stopped && is_apart,
            Fault::Landing => {
                path().any(|now| now.velocity.y < -4.0) && end.velocity.y > -1.0 && is_apart
            }
            Fault::Overlap => truth.times_closer_than(-0.3).next() == Some(0.0),
            Fault::Phantom | Fault::Abreast | Fault::BesideLaggy => is_apart && !is_stopped,
            Fault::StalledHit => truth.felt.first().is_some_and(|felt| felt.t > 2.6),
            Fault::Carry => {
                let seat = truth.master(1).at(truth.seconds).position - end.position;
                seat.y > 1.0 && end.position.distance(start.position) > 5.0
            }
            Fault::Contest | Fault::SilentStrike => prop_at(0.7).distance(prop_at(2.0)) > 3.0,
            Fault::Squeeze => is_stopped,
            Fault::Pinned => {
                end.velocity.length() < 0.3 && end.position.distance(prop_at(4.0)) < 3.5
            }
            Fault::LateHit => truth.felt.first().is_some_and(|felt| (1.1..2.0).contains(&felt.t)),
            Fault::LossRuns => is_apart,
        };
        wrong.extend((!is_sound).then(|| format!("{}: {}", case.fault.name(), case.name)));
    }
    wrong.dedup();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// A measure that cannot fail proves nothing. The baselines are not asked to fail: these cases guard
/// `shunt`, which was mended on them, and are no comparison of methods.
#[test]
fn each_fault_returns_without_its_cure() {
    for fault in Fault::ALL {
        let cure = match fault {
            Fault::BehindWall | Fault::Wall | Fault::Landing => "driven replicas",
            Fault::Overlap => "parting masters that overlap",
            Fault::Phantom => "uncertain replicas hitting nobody",
            Fault::StalledHit => "reporting impacts",
            Fault::Abreast | Fault::BesideLaggy => "the present at any distance",
            Fault::Carry => "a lighter pull on agreement",
            Fault::LateHit => "reporting impacts",
            // No setting turns the others' cures off.
            _ => continue,
        };
        let without = INGREDIENTS.iter().find(|it| it.name == cure).unwrap().taken_out();
        let goes_wrong =
            |case: &Case| !case.measure(without, 1).unwrap().iter().all(Check::is_right);
        assert!(fault.cases().iter().any(goes_wrong), "{}", fault.name());
    }
}

#[test]
fn shunt_gets_each_file_right_on_each_of_its_links() {
    for case in
        Fault::ALL.into_iter().flat_map(Fault::cases).filter(|case| case.name.ends_with(".toml"))
    {
        let checks = case.measure(Tuning::of(Method::Shunt), 1).unwrap();
        assert!(checks.iter().all(Check::is_right), "{}: {}", case.fault.name(), case.name);
    }
}
