//! Out of a knockout: follow the nearest runner with the sight, and drop a barrel where it will be.

use super::Level;
use crate::curve::level;
use crate::{Controls, Motion};

/// It moves the sight with this share of the stick, so that a fast runner gets away.
const STICK_SHARE: f32 = 0.6;
/// It slows within this of its aim, and drops within it.
const NEAR_M: f32 = 4.0;

pub(super) fn aim(sight: &Motion, runners: &[Motion], fall_s: f32, skill: Level) -> Controls {
    let ways = runners.iter().map(|it| level(it.position + it.velocity * fall_s - sight.position));
    let Some(way) = ways.min_by(|a, b| a.length().total_cmp(&b.length())) else {
        return Controls::RELEASED;
    };
    let stick = (way / NEAR_M).clamp_length_max(STICK_SHARE * skill.pace());
    Controls {
        steer: stick.x,
        throttle: (-stick.z).max(0.0),
        brake: stick.z.max(0.0),
        action: way.length() < NEAR_M,
        ..Controls::RELEASED
    }
}
