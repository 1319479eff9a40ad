//! Boost: a push that follows from a control, and the charge that lets a driver use that control.
//!
//! Only the driver's side knows the charge. A replica is told whether the boost burns, and no more.

use glam::Vec3;
use serde::Deserialize;

use super::curve::{ease, level};
use super::{Map, Medium, STEP_S, Spec};
use crate::{Controls, Motion, MotionExt};

/// The push fades away between these multiples of the top speed.
const FADE: [f32; 2] = [1.0, 1.3];
/// How long a full charge burns.
const BURN_S: f32 = 3.0;
/// Charges are shares of a full one.
const STARTING_CHARGE: f32 = 0.35;
/// A held button would otherwise stutter on a trickle of charge, at a packet for each stutter.
const LEAST_TO_LIGHT: f32 = 0.15;
const DRIFT_CHARGE_PER_S: f32 = 0.3;
const JUMP_CHARGE_PER_S: f32 = 0.45;
pub(super) const SLIPSTREAM_CHARGE_PER_S: f32 = 0.15;
const HIT_CHARGE_PER_M_PER_S: f32 = 0.03;
/// A smaller change of velocity in one step, in m/s, is a push and not a hit.
const LEAST_HIT: f32 = 0.5;
/// Drifts and jumps begin to count at the first speed, in m/s, and count fully from the second.
const CHARGING_SPEED: [f32; 2] = [8.0, 14.0];
/// A vehicle has jumped once it is this far over its resting height, in metres.
const JUMP_M: f32 = 0.45;

/// The `boost` of a vehicle's `[spec]`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Boost {
    /// In m/s².
    pub thrust: f32,
    /// A drift begins to charge at the first, and charges fully from the second. It is the angle of
    /// the slide in radians or, since an aircraft banks instead, the share of its hardest turn.
    drift: [f32; 2],
}

pub(super) fn push(spec: &Spec, motion: &Motion, controls: Controls) -> Vec3 {
    if controls.boost {
        thrust(spec, motion, controls, spec.boost.thrust, FADE)
    } else {
        Vec3::ZERO
    }
}

/// Level and through the centre of mass, so that it neither lifts nor turns the vehicle.
pub(super) fn thrust(
    spec: &Spec,
    motion: &Motion,
    controls: Controls,
    m_per_s2: f32,
    fade: [f32; 2],
) -> Vec3 {
    let room = ease(fade[1], fade[0], motion.velocity.length() / spec.top_speed);
    let share = room * ease(0.2, 0.5, motion.up().y) * (1.0 - controls.brake);
    level(motion.forward()) * (spec.mass * m_per_s2 * share)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Charge {
    /// From 0 to 1.
    pub share: f32,
    is_burning: bool,
}

impl Default for Charge {
    fn default() -> Self {
        Self { share: STARTING_CHARGE, is_burning: false }
    }
}

impl Charge {
    /// Whether the button would do anything.
    pub fn is_usable(self) -> bool {
        self.share >= LEAST_TO_LIGHT || (self.is_burning && self.share > 0.0)
    }

    /// Earns and spends one step's charge. Returns whether the boost burns in that step.
    pub(super) fn step(&mut self, is_held: bool, spec: &Spec, motion: &Motion, map: &Map) -> bool {
        self.is_burning = is_held && self.is_usable();
        let per_s = if self.is_burning { -1.0 / BURN_S } else { earned_per_s(spec, motion, map) };
        self.add(per_s * STEP_S);
        self.is_burning
    }

    /// Another vehicle has changed this one's velocity by so much.
    pub(super) fn handle_hit(&mut self, m_per_s: f32) {
        if m_per_s > LEAST_HIT {
            self.add(m_per_s * HIT_CHARGE_PER_M_PER_S);
        }
    }

    pub(super) fn add(&mut self, share: f32) {
        self.share = (self.share + share).clamp(0.0, 1.0);
    }
}

fn earned_per_s(spec: &Spec, motion: &Motion, map: &Map) -> f32 {
    let (travel, nose) = (level(motion.velocity), level(motion.forward()));
    // Reversing, spinning out and tumbling earn nothing.
    let share = ease(CHARGING_SPEED[0], CHARGING_SPEED[1], travel.dot(nose));
    if share == 0.0 || !share.is_finite() || motion.up().y < 0.4 {
        return 0.0;
    }
    let clear = spec.rest_height + JUMP_M;
    let has_jumped = match spec.medium {
        Medium::Land => map.cast(motion.position, Vec3::NEG_Y, clear).is_none(),
        Medium::Water => motion.position.y > map.water_level() + clear,
        Medium::Air => false,
    };
    let drift = match spec.medium {
        Medium::Air => motion.spin.y.abs() * travel.length() / spec.cornering,
        _ => nose.angle_between(travel),
    };
    let drifting = ease(spec.boost.drift[0], spec.boost.drift[1], drift);
    share * if has_jumped { JUMP_CHARGE_PER_S } else { DRIFT_CHARGE_PER_S * drifting }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::proving::{Solo, moving, pedals, steps};
    use crate::{Decision, Kind, MapId};

    const HELD: Controls = Controls { throttle: 1.0, boost: true, ..Controls::RELEASED };

    /// Drives as a player does. Returns whether the boost burned, for each step.
    fn play(solo: &mut Solo, controls: Controls, seconds: f32) -> Vec<bool> {
        let step = |_| {
            solo.world.obey(solo.id, Decision { controls, reset: false });
            solo.world.step();
            solo.world.controls(solo.id).boost
        };
        (0..steps(seconds)).map(step).collect()
    }

    fn earned(solo: &Solo) -> f32 {
        solo.world.charge(solo.id).share - STARTING_CHARGE
    }

    #[test]
    fn boost_takes_every_kind_well_past_its_top_speed_and_no_higher_off_the_ground() {
        for kind in Kind::ALL {
            let top = kind.spec().top_speed;
            let [plain, boosted] = [pedals(1.0, 0.0, 0.0), HELD]
                .map(|controls| Solo::at_speed(kind, top).hold(controls, BURN_S));
            let share = boosted.velocity.z / top;
            assert!((1.15..FADE[1]).contains(&share), "{kind}: {share}");
            assert!((boosted.position.y - plain.position.y).abs() < 0.1, "{kind}");
        }
    }

    #[test]
    fn a_held_button_burns_the_charge_once_and_then_does_nothing() {
        for kind in Kind::ALL {
            let burned = play(&mut Solo::at_speed(kind, 10.0), HELD, 4.0);
            let lasted = burned.iter().take_while(|&&burns| burns).count();
            assert!(lasted.abs_diff(steps(STARTING_CHARGE * BURN_S)) <= 1, "{kind}: {lasted}");
            assert!(!burned[lasted..].contains(&true), "{kind}");
        }
    }

    #[test]
    fn every_kind_charges_in_a_drift_but_not_in_a_gentle_bend() {
        let earnings = Kind::ALL.map(|kind| {
            let handbrake = kind.spec().medium != Medium::Air;
            let drift = Controls { handbrake, ..pedals(1.0, 0.0, 1.0) };
            [pedals(1.0, 0.0, 0.4), drift].map(|controls| {
                let mut solo = Solo::at_speed(kind, 0.7 * kind.spec().top_speed);
                play(&mut solo, controls, 2.0);
                earned(&solo)
            })
        });
        assert!(earnings.iter().all(|&[bend, drift]| bend < 0.01 && drift > 0.3), "{earnings:?}");
    }

    #[test]
    fn a_jump_charges() {
        for kind in [Kind::Car, Kind::Bike, Kind::Boat] {
            let parked = Solo::at_speed(kind, 0.0).motion();
            let thrown = Motion { velocity: Vec3::new(0.0, 6.0, 25.0), ..parked };
            let mut solo = Solo::new(MapId::Flat, kind, thrown);
            play(&mut solo, Controls::RELEASED, 2.0);
            assert!((0.3..0.6).contains(&earned(&solo)), "{kind}: {}", earned(&solo));
        }
    }

    #[test]
    fn a_hit_charges_both_vehicles_and_a_wall_charges_nothing() {
        let map = MapId::Flat.load();
        let mut solo = Solo::at_speed(Kind::Car, 16.0);
        let other = solo.world.add(Kind::Car, map.resting(Kind::Car, 0.0, -494.0, Vec3::Z));
        play(&mut solo, Controls::RELEASED, 0.5);
        assert!((0.2..0.4).contains(&earned(&solo)), "{}", earned(&solo));
        assert!((solo.world.charge(other).share - STARTING_CHARGE - earned(&solo)).abs() < 0.01);

        let map = MapId::Island.load();
        let arena = map.arena(Kind::Car);
        let from = [arena.centre.x + arena.radius - 6.0, arena.centre.z];
        let mut solo =
            Solo::new(MapId::Island, Kind::Car, moving(&map, Kind::Car, from, Vec3::X * 16.0));
        play(&mut solo, Controls::RELEASED, 1.0);
        assert!(solo.motion().velocity.x < 1.0 && earned(&solo) < 0.01);
    }
}
