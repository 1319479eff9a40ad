//! Snapshots in, poses out: sampling, buffering, prediction, blending and clocks.
//!
//! Nothing here knows about sockets, the physics engine, or any one kind of vehicle.

mod agreement;
mod blend;
mod clock;
mod correction;
mod predict;
mod replica;
mod schedule;
mod snapshot;
mod timeline;
mod track;
mod tuning;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub(crate) use agreement::{Agreement, Blow, ImpactReport};
pub(crate) use clock::ClockSync;
pub(crate) use replica::{Corrections, Replica, Touch};
pub(crate) use schedule::{Audience, Cadence, Need, Schedule, SurpriseTuning};
pub(crate) use snapshot::{Sampler, Snapshot};
pub(crate) use timeline::Approach;
pub(crate) use tuning::{Bodies, Tuning};

/// A way of replicating vehicles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Method {
    /// The game's own: `Hybrid`, with fewer packets and closer crashes.
    #[default]
    Shunt,
    /// 20 Hz, shown in the past until a collision is possible, with Physics Simulation Blending.
    Hybrid,
    /// 20 Hz, always in the past, with kinematic replicas.
    Interpolate,
}

impl Method {
    pub(crate) const ALL: [Self; 3] = [Self::Shunt, Self::Hybrid, Self::Interpolate];
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Shunt => "shunt",
            Self::Hybrid => "hybrid",
            Self::Interpolate => "interpolate",
        })
    }
}

impl FromStr for Method {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let named = |method: &Self| method.to_string().eq_ignore_ascii_case(text.trim());
        Self::ALL
            .into_iter()
            .find(named)
            .ok_or_else(|| format!("unknown method {text:?}: use shunt, hybrid or interpolate"))
    }
}

/// What decides a vehicle's pose on one screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mode {
    /// It is the viewer's own.
    Master,
    /// Shown in the past, between snapshots for as long as the buffer lasts.
    Interpolate,
    /// Shown in the present, by dead reckoning.
    Extrapolate,
    /// Local physics has a share in it, after a contact.
    Blend,
    /// Its master has fallen silent, so it touches nothing.
    Ghost,
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Master => "master",
            Self::Interpolate => "interpolate",
            Self::Extrapolate => "extrapolate",
            Self::Blend => "blend",
            Self::Ghost => "ghost",
        })
    }
}
