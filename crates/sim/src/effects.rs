//! Pickups, and what they and a slipstream do to a vehicle.
//!
//! Effects travel in the controls, and count themselves down there. So a replica has the forces and
//! the mass of its master at every moment, with no packet for an ending.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::boost::thrust;
use super::vehicles::Wrench;
use crate::{Controls, Kind, Motion, Spec};

/// A ram multiplies the mass by this, and every force with it, so the handling stays the same.
const RAM_MASS: f32 = 3.0;
const RAM_S: f32 = 5.0;
/// It gains its mass this long after it is used, by when every other screen has heard of it.
const RAM_DELAY_S: f32 = 0.25;
const ROCKET_S: f32 = 3.0;
const OIL_S: f32 = 1.0;
/// The share of its grip that an oiled vehicle keeps.
const OIL_GRIP: f32 = 0.15;
/// Each push in m/s², and the multiples of the top speed between which it fades away.
const RAM_PUSH: (f32, [f32; 2]) = (8.0, [1.05, 1.3]);
const ROCKET_PUSH: (f32, [f32; 2]) = (20.0, [1.2, 1.5]);
const SLIPSTREAM_PUSH: (f32, [f32; 2]) = (4.0, [1.0, 1.2]);
/// How far a slipstream reaches behind a vehicle, and to each side.
const SLIPSTREAM_M: [f32; 2] = [30.0, 2.6];
/// Both vehicles need this share of the top speed.
const SLIPSTREAM_PACE: f32 = 0.45;
/// It is this much bigger for a vehicle that is in it, or its edge would cost a packet a frame.
const SLIPSTREAM_HOLD: f32 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Pickup {
    Oil,
    Barrels,
    Shock,
    Ram,
    Rocket,
}

impl Pickup {
    pub const ALL: [Self; 5] = [Self::Oil, Self::Barrels, Self::Shock, Self::Ram, Self::Rocket];
}

/// Each time is how long that effect has left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Effects {
    pub ram_s: f32,
    pub rocket_s: f32,
    pub oil_s: f32,
    pub has_slipstream: bool,
}

impl Effects {
    pub const NONE: Self = Self { ram_s: 0.0, rocket_s: 0.0, oil_s: 0.0, has_slipstream: false };

    pub fn with_ram(self) -> Self {
        Self { ram_s: RAM_S + RAM_DELAY_S, ..self }
    }

    pub fn with_rocket(self) -> Self {
        Self { rocket_s: ROCKET_S, ..self }
    }

    pub(crate) fn with_oil(self) -> Self {
        Self { oil_s: OIL_S, ..self }
    }

    /// How many times its own mass the vehicle has.
    pub fn mass_factor(self) -> f32 {
        if self.ram_s > 0.0 && self.ram_s <= RAM_S { RAM_MASS } else { 1.0 }
    }

    pub(crate) fn after(self, seconds: f32) -> Self {
        let [ram_s, rocket_s, oil_s] = self.times().map(|left_s| (left_s - seconds).max(0.0));
        Self { ram_s, rocket_s, oil_s, ..self }
    }

    pub(crate) fn times(self) -> [f32; 3] {
        [self.ram_s, self.rocket_s, self.oil_s]
    }

    /// Whether `me` is in the slipstream of `other`.
    pub fn is_drafting(self, kind: Kind, me: &Motion, other: &Motion) -> bool {
        let scale = if self.has_slipstream { SLIPSTREAM_HOLD } else { 1.0 };
        let (way, speed) = other.velocity.normalize_and_length();
        let apart = other.position - me.position;
        speed.min(me.velocity.dot(way)) * scale > SLIPSTREAM_PACE * kind.spec().top_speed
            && (kind.spec().hull.z..SLIPSTREAM_M[0] * scale).contains(&apart.dot(way))
            && apart.reject_from_normalized(way).length() < SLIPSTREAM_M[1] * scale
    }
}

/// Changes the forces of a vehicle's model, for its own mass.
pub(super) fn apply(spec: &Spec, motion: &Motion, controls: Controls, wrench: &mut Wrench) {
    let effects = controls.effects;
    if effects.oil_s > 0.0 {
        wrench.force *= Vec3::new(OIL_GRIP, 1.0, OIL_GRIP);
        wrench.torque.y *= OIL_GRIP;
    }
    for (is_on, (push, fade), share) in [
        (effects.ram_s > 0.0, RAM_PUSH, controls.throttle),
        (effects.rocket_s > 0.0, ROCKET_PUSH, 1.0),
        (effects.has_slipstream, SLIPSTREAM_PUSH, controls.throttle),
    ] {
        if is_on {
            wrench.force += thrust(spec, motion, controls, push * share, fade);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::proving::{Solo, pedals};
    use crate::{MapId, MotionExt};

    fn after_a_second(kind: Kind, effects: Effects, throttle: f32, steer: f32) -> Motion {
        let controls = Controls { effects, ..pedals(throttle, 0.0, steer) };
        Solo::at_speed(kind, 0.8 * kind.spec().top_speed).hold(controls, 1.0)
    }

    #[test]
    fn for_every_kind_a_slipstream_a_ram_and_a_rocket_each_push_harder_and_oil_takes_the_steering()
    {
        let (none, ram) = (Effects::NONE, Effects::NONE.with_ram().after(1.0));
        for kind in Kind::ALL {
            let speeds = [none, Effects { has_slipstream: true, ..none }, ram, none.with_rocket()]
                .map(|effects| after_a_second(kind, effects, 1.0, 0.0).velocity.z);
            assert!(speeds.is_sorted_by(|a, b| a + 1.0 < *b), "{kind}: {speeds:?}");
            let [dry, heavy, oiled] = [none, ram, none.with_oil()]
                .map(|it| after_a_second(kind, it, 0.0, 0.6).position.x);
            assert!(
                (heavy - dry).abs() < 0.01 && oiled / dry < 0.3,
                "{kind}: {dry} {heavy} {oiled}"
            );
        }
    }

    #[test]
    fn a_ram_gives_three_times_the_change_of_velocity_that_it_takes() {
        let mut solo = Solo::at_speed(Kind::Car, 20.0);
        let parked = MapId::Flat.load().resting(Kind::Car, 0.0, -495.0, Vec3::Z);
        let victim = solo.world.add(Kind::Car, parked);
        let effects = Effects::NONE.with_ram().after(1.0);
        let lost = 20.0 - solo.hold(Controls { effects, ..Controls::RELEASED }, 0.1).velocity.z;
        let struck = solo.world.motion(victim);
        let ratio = struck.velocity.dot(parked.forward()) / lost;
        assert!((2.8..3.2).contains(&ratio), "{ratio}");
    }
}
