//! A place and a rotation, in a form in which every bit pattern is possible.

use glam::{I16Vec3, Quat};
use serde::{Deserialize, Serialize};

use shunt_sim::{Motion, turn_between};

/// It gives a range of ±2,048 m.
const STEPS_PER_M: f32 = 16.0;
const STEPS_PER_RADIAN: f32 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PackedPose {
    position: I16Vec3,
    turn: I16Vec3,
}

impl PackedPose {
    pub(crate) fn pack(motion: &Motion) -> Self {
        let turn = turn_between(Quat::IDENTITY, motion.rotation);
        Self {
            position: (motion.position * STEPS_PER_M).round().as_i16vec3(),
            turn: (turn * STEPS_PER_RADIAN).round().as_i16vec3(),
        }
    }

    /// At rest.
    pub(crate) fn unpack(self) -> Motion {
        Motion {
            position: self.position.as_vec3() / STEPS_PER_M,
            rotation: Quat::from_scaled_axis(self.turn.as_vec3() / STEPS_PER_RADIAN),
            ..Motion::default()
        }
    }
}
