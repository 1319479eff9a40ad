//! Agreeing on impacts.

use serde::{Deserialize, Serialize};

/// What one master felt when it hit the other's replica.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ImpactReport {
    pub number: u8,
}
