//! The game's methods, as settings of the `shunt-replication` library.

use serde::{Deserialize, Serialize};
use shunt_replication::{Config, SendPolicy};

use shunt_sim::STEP_HZ;

pub use shunt_replication::{Corrections, LinkStats, Mode};

/// Every map fits in this, and the library's own range would cost six more bits in each snapshot.
const POSITION_M: f32 = 2048.0;

/// A way of replicating vehicles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// The game's own: replicas are driven in the present, and a snapshot goes only when one would stray.
    #[default]
    Shunt,
    /// 20 Hz, shown in the past until a collision is possible, with Physics Simulation Blending.
    Hybrid,
    /// 20 Hz, always in the past, with kinematic replicas.
    Interpolate,
    /// 20 Hz, with replicas that are always physical and are pulled towards an extrapolated target.
    Spring,
}

impl Method {
    pub const ALL: [Self; 4] = [Self::Shunt, Self::Hybrid, Self::Interpolate, Self::Spring];

    pub fn name(self) -> &'static str {
        match self {
            Self::Shunt => "shunt",
            Self::Hybrid => "hybrid",
            Self::Interpolate => "interpolate",
            Self::Spring => "spring",
        }
    }
}

shunt_sim::named_variants!(Method, "method");

/// A method, or a variation of it.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub method: Method,
    pub config: Config,
}

impl Tuning {
    pub fn of(method: Method) -> Self {
        let preset = match method {
            Method::Shunt => Config::shunt,
            Method::Hybrid => Config::hybrid,
            Method::Interpolate => Config::interpolate,
            Method::Spring => Config::spring,
        };
        let mut config = preset(STEP_HZ.into());
        config.ranges.position_m = POSITION_M;
        Self { method, config }
    }

    /// The same, but sending at a steady rate.
    pub fn at_rate(mut self, hz: f64) -> Self {
        self.config.send = SendPolicy::Steady { hz };
        self
    }
}
