//! Agreeing on impacts.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// What one master felt when it hit the other's replica.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ImpactReport {
    pub impulse: Vec3,
}

impl ImpactReport {
    pub(crate) fn is_possible(&self) -> bool {
        self.impulse.is_finite()
    }
}
