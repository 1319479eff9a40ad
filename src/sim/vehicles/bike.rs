//! The bike: its rider leans it into turns, until a hard shove from the side takes the wheels away.

use glam::Vec3;
use serde::Deserialize;

use super::wheels::{Chassis, Stance, level_in_air, steady_slide};
use super::{Model, Wrench};
use crate::controls::Controls;
use crate::motion::Motion;
use crate::sim::curve::{ease, left_of, saturate};
use crate::sim::{GRAVITY, Map, Rig, Spec};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::sim) struct Bike {
    chassis: Chassis,
    /// The lean that the hardest turn tends to, in radians.
    max_lean: f32,
    /// How quickly the rider finds the lean, in radians a second.
    lean_frequency: f32,
    /// The rider starts to lose the bike at the first lean, in radians, and has lost it at the second.
    falling_lean: [f32; 2],
    /// The same for a slide, as the angle between the bike and its path.
    falling_slide: [f32; 2],
    /// How strongly changes in the slide are resisted, per second.
    slide_damping: f32,
    /// Of a fallen bike on the ground, in m/s².
    scrape_deceleration: f32,
    /// The share of its spin that a falling bike loses each second, so that it does not roll back up.
    tumble_damping: f32,
}

impl Model for Bike {
    fn act(&self, spec: &Spec, motion: &Motion, controls: Controls, map: &Map) -> (Wrench, Rig) {
        let forward = motion.forward();
        let left = left_of(forward);
        let lean = motion.up().dot(left).atan2(motion.up().dot(forward.cross(left)));
        let (speed, sideways) = (motion.velocity.dot(forward), motion.velocity.dot(left));
        let slide = (sideways / speed.hypot(4.0)).atan();
        let upright = ease(self.falling_lean[1], self.falling_lean[0], lean.abs());
        let balance = upright * ease(self.falling_slide[1], self.falling_slide[0], slide.abs());

        // In balance the wheels push level with the centre of mass. Out of it they push at the
        // ground, where they trip the bike.
        let arm = spec.rest_height * (1.0 - balance);
        let z = self.chassis.wheelbase / 2.0;
        let stance = Stance {
            mounts: &[[0.0, z], [0.0, -z]],
            tyre_arm: arm,
            spring_arm: arm,
            rear_grip: 1.0,
        };
        let mut rolling = self.chassis.roll(spec, motion, controls, map, &stance);

        let turning = rolling.wrench.force.dot(left) / spec.mass;
        let asked = -controls.steer * spec.turn_rate(speed) * speed.abs();
        let wanted = self.max_lean * saturate((turning + asked) / (2.0 * GRAVITY * self.max_lean));
        // Leaning left is a negative turn about the forward axis.
        let rider = self.lean_frequency
            * (self.lean_frequency * (lean - wanted) - 2.0 * motion.spin.dot(forward));
        let assist = forward * rider
            + steady_slide(spec, motion, &rolling, self.slide_damping)
            + level_in_air(motion, rolling.planted).reject_from_normalized(forward);
        rolling.wrench.turn(
            spec,
            motion,
            assist * balance - motion.spin * (self.tumble_damping * (1.0 - balance)),
        );

        if upright < 1.0 && map.cast(motion.position, Vec3::NEG_Y, spec.rest_height).is_some() {
            let scrape = self.scrape_deceleration * (1.0 - upright);
            rolling.wrench.force -=
                motion.velocity * (spec.mass * scrape / motion.velocity.length().hypot(0.5));
        }
        (rolling.wrench, rolling.rig)
    }
}
