//! The right result of each fault. Player 0 is the one that moves, lands or carries.

use glam::Vec3;

use super::{Case, Check, Fault};
use crate::outcome::Outcome;
use crate::props::experiments::Disagreement;
use crate::score::Spread;
use shunt_measure::StateRow;

/// Vehicles that start in one spot have this long to part.
const PARTING_S: f64 = 2.0;
/// Hulls that only touch overlap by less than this.
const TOUCHING_M: f32 = 0.1;

pub(super) fn of(case: &Case, outcome: &Outcome, truth: &Outcome) -> Vec<Check> {
    let check = |what, value, limit, unit| Check { what, value, limit, unit };
    let by_link = |usual, rough| if case.link.name == "rough" { rough } else { usual };
    let worst_error = |is_chosen: &dyn Fn(&StateRow) -> bool| {
        highest(outcome.replicas().filter(|row| is_chosen(row)).map(|row| outcome.error_m(row)))
    };
    match case.fault {
        Fault::BehindWall | Fault::Phantom => {
            let felt = highest([0, 1].map(|player| felt_m_per_s(outcome, player)));
            let [ours, real] = [outcome, truth].map(|of| {
                highest(of.master(1).samples().map(|(_, motion)| motion.velocity.length()))
            });
            vec![check("speed from a false hit", felt.max(ours - real), 0.1, "m/s")]
        }
        Fault::Wall => {
            let heading = truth.master(0).at(0.0).velocity.normalize();
            let past = overshoot_m(outcome, |position| position.dot(heading));
            vec![check("drawn past its master's stop", past, 0.3, "m")]
        }
        Fault::Landing => {
            let map = case.scenario.map.load();
            let sunk = overshoot_m(outcome, |position| map.floor(position) - position.y);
            vec![check("drawn below its master's lowest", sunk, 0.1, "m")]
        }
        Fault::Overlap => {
            let parted_s = outcome.times_closer_than(-TOUCHING_M).last().unwrap_or(0.0);
            vec![
                check("time to part", parted_s as f32, PARTING_S as f32, "s"),
                check("error after 2 s", worst_error(&|row| row.t > PARTING_S), 0.3, "m"),
            ]
        }
        Fault::StalledHit => {
            let missed = |player| 1.0 - felt_m_per_s(outcome, player) / felt_m_per_s(truth, player);
            vec![check("share of the hit not felt", 100.0 * highest([0, 1].map(missed)), 50.0, "%")]
        }
        Fault::Abreast => vec![check("worst error", worst_error(&|_| true), 0.5, "m")],
        Fault::BesideLaggy => {
            let error = worst_error(&|row| (row.viewer, row.vehicle) == (1, 2));
            vec![check("worst error of the healthy player", error, 0.5, "m")]
        }
        Fault::Carry => {
            let seat = |of: &Outcome, t| of.master(1).at(t).position - of.master(0).at(t).position;
            let slips =
                truth.master(0).samples().map(|(t, _)| seat(outcome, t).distance(seat(truth, t)));
            vec![check("slip, against single", highest(slips), 0.3, "m")]
        }
        Fault::Contest => {
            vec![check("props apart", props_apart_m(outcome, 0.1), by_link(2.5, 4.5), "m")]
        }
        Fault::Squeeze => {
            let [ours, real] = [outcome, truth].map(|of| move |it| of.master(it).at(1.6).velocity);
            let error = highest([0, 1].map(|player| ours(player).distance(real(player))));
            vec![check("velocity error", error, by_link(1.5, 2.0), "m/s")]
        }
        Fault::Pinned => vec![
            check("error after 3 s", worst_error(&|row| row.t > 3.0), by_link(0.25, 0.4), "m"),
            check("props apart after 3 s", props_apart_m(outcome, 3.0), by_link(0.5, 0.75), "m"),
        ],
        Fault::SilentStrike => vec![check("props apart", props_apart_m(outcome, 0.1), 3.0, "m")],
        Fault::LateHit => {
            // Along the hit, since an aircraft's course after one is chaotic.
            let brought = truth.master(0).at(0.0).velocity * truth.kinds[0].spec().mass;
            let momentum = |of: &Outcome| {
                let each = of.masters.iter().zip(&of.kinds);
                each.map(|(it, kind)| it.at(of.seconds).velocity * kind.spec().mass).sum::<Vec3>()
            };
            let error = (momentum(outcome) - momentum(truth)).dot(brought);
            let share = error.abs() / brought.length_squared();
            vec![check("error in momentum", 100.0 * share, 20.0, "%")]
        }
        Fault::LossRuns => {
            // Nothing shortens a link's first run, so the worst moment is luck.
            let errors =
                outcome.replicas().filter(|row| row.viewer == 1).map(|row| outcome.error_m(row));
            vec![check("error p95", highest(Spread::of(errors).map(|it| it.p95)), 3.0, "m")]
        }
    }
}

/// The change of velocity that other vehicles gave a master.
fn felt_m_per_s(outcome: &Outcome, player: u8) -> f32 {
    let felt = outcome.felt.iter().filter(|felt| felt.player == player);
    felt.map(|felt| felt.velocity_change).sum::<Vec3>().length()
}

/// The furthest that any prop is from itself on another screen, from `since` on.
fn props_apart_m(outcome: &Outcome, since: f64) -> f32 {
    let times = (0..).map(|n| since + 0.05 * f64::from(n)).take_while(|&t| t < outcome.seconds);
    highest(times.map(|t| Disagreement::at(outcome, t).distance_m))
}

/// How much further, by `progress`, player 0's replica ever gets than its master does.
fn overshoot_m(outcome: &Outcome, progress: impl Fn(Vec3) -> f32) -> f32 {
    let drawn = outcome.replicas().filter(|row| row.vehicle == 0).map(|row| row.motion.position);
    let real = outcome.master(0).samples().map(|(_, motion)| motion.position);
    highest(drawn.map(&progress)) - highest(real.map(&progress))
}

/// Infinite when there are no values, so that a replica that is never drawn cannot pass.
fn highest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().reduce(f32::max).unwrap_or(f32::INFINITY)
}
