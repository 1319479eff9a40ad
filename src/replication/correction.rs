//! Easing a replica from the path that it was on to the one that a new snapshot gives.
//!
//! A correction is an offset from the new path that decays to nothing. Projective Velocity Blending
//! is usually written as a mix of two paths; subtracting the new path from it leaves the offset
//! `(1 - s) (e + (1 - s) v t)`, for errors `e` in position and `v` in velocity.

use glam::{Quat, Vec3};

use crate::motion::{Motion, turn_between};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Smoothing {
    /// Projective Velocity Blending (Murphy, Game Engine Gems 2).
    Projective { blend_s: f32 },
    /// A critically damped spring, which starts without a kink. `rate` is in radians a second.
    Spring { rate: f32 },
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Correction {
    position: Vec3,
    velocity: Vec3,
    turn: Vec3,
    age_s: f32,
}

impl Correction {
    /// Starts again from what is on screen, when the path moves from `old` to `new`.
    pub(super) fn rebase(&mut self, old: &Motion, new: &Motion, smoothing: Smoothing) {
        if old == new {
            return;
        }
        let shown = self.apply(old, smoothing);
        *self = Self {
            position: shown.position - new.position,
            velocity: old.velocity + self.offset(smoothing).1 - new.velocity,
            turn: turn_between(new.rotation, shown.rotation),
            age_s: 0.0,
        };
    }

    pub(super) fn advance(&mut self, seconds: f32) {
        self.age_s += seconds;
    }

    /// The pose is corrected and the velocity is not, because a correction is not a force.
    pub(super) fn apply(&self, path: &Motion, smoothing: Smoothing) -> Motion {
        let (offset, _, turn_left) = self.offset(smoothing);
        Motion {
            position: path.position + offset,
            rotation: (Quat::from_scaled_axis(self.turn * turn_left) * path.rotation).normalize(),
            ..*path
        }
    }

    /// What is left of the errors in position and velocity, and the share that is left of the turn.
    fn offset(&self, smoothing: Smoothing) -> (Vec3, Vec3, f32) {
        let t = self.age_s;
        match smoothing {
            Smoothing::Projective { blend_s } => {
                let left = (1.0 - t / blend_s).max(0.0);
                let velocity = self.velocity * left;
                ((self.position + velocity * t) * left, velocity * left, left)
            }
            Smoothing::Spring { rate } => {
                let left = (-rate * t).exp();
                let slope = self.velocity + self.position * rate;
                let velocity = self.velocity - slope * (rate * t);
                ((self.position + slope * t) * left, velocity * left, left)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moving(position: Vec3, velocity: Vec3) -> Motion {
        Motion { position, velocity, ..Motion::default() }
    }

    #[test]
    fn projective_smoothing_matches_the_published_formula() {
        let (old, new) =
            (moving(Vec3::X, Vec3::Z * 20.0), moving(Vec3::Y, Vec3::new(3.0, 0.0, 18.0)));
        let (blend_s, t) = (0.1, 0.04);
        let smoothing = Smoothing::Projective { blend_s };
        let mut correction = Correction::default();
        correction.rebase(&old, &new, smoothing);
        correction.advance(t);

        let s = t / blend_s;
        let own = old.position + old.velocity.lerp(new.velocity, s) * t;
        let expected = own.lerp(new.coasted(t).position, s);
        assert!(correction.apply(&new.coasted(t), smoothing).position.distance(expected) < 1e-5);
    }

    #[test]
    fn a_correction_starts_where_the_replica_was_and_ends_on_the_path() {
        let (old, new) = (moving(Vec3::X, Vec3::Z), moving(Vec3::ZERO, Vec3::X));
        for smoothing in [Smoothing::Projective { blend_s: 0.1 }, Smoothing::Spring { rate: 30.0 }]
        {
            let mut correction = Correction::default();
            correction.rebase(&old, &new, smoothing);
            assert_eq!(correction.apply(&new, smoothing).position, old.position);
            correction.advance(0.5);
            assert!(correction.apply(&new, smoothing).position.length() < 1e-3);
        }
    }
}
