//! The particles of pickups, slipstream and takedowns.

use glam::Vec3;
use rand::RngExt;

use super::{Effects, SPARK, Shape};
use crate::app::colour::Colour;
use crate::app::scene::pickups::{BOX, OIL};
use crate::app::ui::theme::ACCENT;
use shunt_game::{CueKind, VehicleView, View};
use shunt_sim::MotionExt;

impl Effects {
    pub(super) fn trails_of_effects(&mut self, vehicle: &VehicleView) {
        let (motion, effects, half) =
            (vehicle.motion, vehicle.controls.effects, vehicle.kind.spec().hull);
        let (back, size) = (-motion.forward(), 0.25 + 0.14 * half.z);
        let tail = motion.position + back * half.z;
        for _ in 0..self.count(if effects.rocket_s > 0.0 { 150.0 } else { 0.0 }) {
            let at = tail + back * 20.0 * self.dt_s * self.random.random::<f32>();
            let velocity = motion.velocity + back * 20.0 + self.jitter(1.5);
            self.emit(Shape::Flame, at, velocity, [size, 0.16], Colour::hex(0xfff4c0));
            if self.random.random_bool(0.3) {
                let velocity = velocity + self.jitter(8.0);
                self.emit(Shape::Spark, at, velocity, [0.03, 0.4], SPARK);
            }
        }
        for _ in 0..self.count(if effects.oil_s > 0.0 { 60.0 } else { 0.0 }) {
            let at = motion.position + motion.rotation * (self.jitter(1.0) * half).with_y(-0.3);
            let velocity = motion.velocity * 0.8 + self.jitter(2.5) + Vec3::Y * 4.0;
            self.emit(Shape::Drop, at, velocity, [0.1, 0.6], OIL);
        }
        for _ in 0..self.count(if effects.has_slipstream { 40.0 } else { 0.0 }) {
            let out = motion.rotation * self.jitter(1.0).with_z(0.0).normalize_or_zero();
            let at = motion.position + out.with_y(out.y.abs()) * (half.x + 0.5) - back * 3.0;
            let colour = Colour::hex(0xa8ecff).faded(0.7);
            self.emit(
                Shape::Streak,
                at,
                motion.velocity.clamp_length_max(14.0),
                [0.03, 0.25],
                colour,
            );
        }
    }

    /// A box shatters, and a vehicle that is taken down throws off a star of sparks.
    pub(in crate::app::scene) fn cues(&mut self, view: &View) {
        let since = std::mem::replace(&mut self.cued_at, view.time);
        for cue in view.pickups.cues_between(since, view.time) {
            let Some(vehicle) = view.vehicles.iter().find(|it| it.player == cue.player) else {
                continue;
            };
            let (at, shape, count, look, colour) = match cue.kind {
                CueKind::Took(place) => (place, Shape::Shard, 14, [0.28, 0.7], BOX),
                CueKind::FellTo(_) => {
                    (vehicle.motion.position, Shape::Spark, 40, [0.06, 0.9], ACCENT)
                }
                _ => continue,
            };
            let carried = vehicle.motion.velocity * 0.9 + Vec3::Y * 6.0;
            self.emit(Shape::Flash, at, carried, [1.8, 0.2], colour);
            for _ in 0..count {
                let velocity = carried + self.jitter(8.0);
                self.emit(shape, at, velocity, look, colour);
            }
        }
    }
}
