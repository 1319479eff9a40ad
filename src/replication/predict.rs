//! Dead reckoning: where a snapshot says that its vehicle will be.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::Snapshot;
use crate::motion::Motion;

/// No driver holds the same acceleration or spin for longer, so after this a prediction coasts.
const HORIZON_S: f32 = 0.6;
/// Below this speed the direction of travel is too fickle to steer an acceleration by.
const CRAWL_M_PER_S: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Predictor {
    /// The acceleration stays as it is.
    Parabola,
    /// The acceleration turns with the vehicle, as a tyre's or a rudder's does.
    Arc,
}

impl Predictor {
    pub(crate) fn predict(self, snapshot: &Snapshot, ahead_s: f32) -> Motion {
        let t = ahead_s.min(HORIZON_S);
        let Snapshot { motion, acceleration, .. } = *snapshot;
        let (travel, velocity) = match self {
            Self::Parabola => {
                ((motion.velocity + acceleration * t / 2.0) * t, motion.velocity + acceleration * t)
            }
            Self::Arc => arc(motion.velocity, acceleration, t),
        };
        Motion {
            position: motion.position + travel + velocity * (ahead_s - t),
            rotation: Quat::from_scaled_axis(motion.spin * t) * motion.rotation,
            velocity,
            spin: if ahead_s > t { Vec3::ZERO } else { motion.spin },
        }
    }
}

/// Distance covered and velocity after `t`.
fn arc(velocity: Vec3, acceleration: Vec3, t: f32) -> (Vec3, Vec3) {
    let (level, push) = (velocity.xz(), acceleration.xz());
    let turn_rate = level.perp_dot(push) / (level.length_squared() + CRAWL_M_PER_S.powi(2));
    let straight_push = push - level.perp() * turn_rate;
    let after = |t: f32| {
        let level = Vec2::from_angle(turn_rate * t).rotate(level + straight_push * t);
        Vec3::new(level.x, velocity.y + acceleration.y * t, level.y)
    };
    let end = after(t);
    // Simpson's rule, which is within a millimetre for any turn that a vehicle can make.
    ((velocity + 4.0 * after(t / 2.0) + end) * (t / 6.0), end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_arc_stays_on_a_circle_that_a_parabola_leaves() {
        let (radius, speed, t) = (40.0, 30.0, 0.5);
        let snapshot = Snapshot {
            motion: Motion { velocity: Vec3::Z * speed, ..Motion::default() },
            acceleration: Vec3::X * speed * speed / radius,
            ..Snapshot::default()
        };
        let angle: f32 = speed * t / radius;
        let truth = Vec3::new(1.0 - angle.cos(), 0.0, angle.sin()) * radius;
        assert!(Predictor::Arc.predict(&snapshot, t).position.distance(truth) < 0.02);
        assert!(Predictor::Parabola.predict(&snapshot, t).position.distance(truth) > 0.3);
    }

    #[test]
    fn acceleration_ends_at_the_horizon() {
        let snapshot = Snapshot { acceleration: Vec3::X * 10.0, ..Snapshot::default() };
        for predictor in [Predictor::Parabola, Predictor::Arc] {
            assert!((predictor.predict(&snapshot, 1.4).velocity.x - 6.0).abs() < 1e-4);
        }
    }
}
