//! A jump, for anything on wheels. Like a boost, it follows from a control and the motion alone.

use glam::Vec3;

use super::wheels::nearness_to_ground;
use crate::curve::ease;
use crate::{Controls, Map, Medium, Motion, MotionExt, Spec};

const TAKE_OFF_M_PER_S: f32 = 6.2;
/// The push closes on that speed this fast, per second, so that a short tap gives most of it.
const RATE: f32 = 45.0;
/// It fades from this far over the resting height, in metres.
const REACH_M: f32 = 0.15;

/// Straight up and through the centre of mass, so that the vehicle stays level.
pub(super) fn push(spec: &Spec, motion: &Motion, controls: Controls, map: &Map) -> Vec3 {
    if controls.lift <= 0.0 || spec.medium != Medium::Land {
        return Vec3::ZERO;
    }
    // A held button lets the vehicle land before it jumps again.
    let footing = nearness_to_ground(spec.rest_height + REACH_M, motion, map)
        * ease(0.4, 0.6, motion.up().y)
        * ease(-2.0, -0.5, motion.velocity.y);
    let shortfall = (TAKE_OFF_M_PER_S - motion.velocity.y).max(0.0);
    Vec3::Y * (spec.mass * RATE * shortfall * footing * controls.lift)
}

#[cfg(test)]
mod tests {
    use crate::proving::{Solo, pairs};
    use crate::{Controls, Kind, MotionExt};

    #[test]
    fn a_tap_or_a_long_press_jumps_about_2_m_and_lands_on_the_wheels() {
        for (kind, (speed, held_s)) in
            pairs([Kind::Car, Kind::Bike], [(0.0, 0.06), (25.0, 0.06), (25.0, 4.0)])
        {
            let mut solo = Solo::at_speed(kind, speed);
            let mut path = solo.trace(Controls { lift: 1.0, ..Controls::RELEASED }, held_s);
            path.extend(solo.trace(Controls::RELEASED, 2.5));
            let heights = path.iter().map(|it| it.position.y - kind.spec().rest_height);
            let (top, end) = (heights.fold(0.0, f32::max), solo.motion());
            assert!((1.7..2.6).contains(&top), "{kind} at {speed} for {held_s}: {top}");
            assert!(end.up().y > 0.99 && end.velocity.y.abs() < 0.1, "{kind} at {speed}");
        }
    }
}
