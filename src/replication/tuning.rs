//! The values that make each method what it is. Methods differ in nothing else.

use super::Method;
use super::blend::BlendTuning;
use super::correction::Smoothing;
use super::predict::Predictor;
use super::schedule::{Cadence, SurpriseTuning};
use super::snapshot::SamplerTuning;
use super::timeline::TimelineTuning;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    pub sampler: SamplerTuning,
    pub cadence: Cadence,
    pub predictor: Predictor,
    pub smoothing: Smoothing,
    pub timeline: TimelineTuning,
    pub bodies: Bodies,
    pub blend: BlendTuning,
}

/// How replicas take part in the local physics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bodies {
    /// With their true mass, from the moment that a collision is possible.
    Dynamic,
    /// As moving walls, and never in the present.
    Kinematic,
}

pub(crate) fn knob(name: &str, default: f64) -> f64 {
    std::env::var(name).ok().map_or(default, |v| v.parse().unwrap())
}

impl Tuning {
    pub(crate) fn of(method: Method) -> Self {
        match method {
            Method::Shunt => Self::shunt(),
            Method::Hybrid => Self::hybrid(),
            Method::Interpolate => Self { bodies: Bodies::Kinematic, ..Self::hybrid() },
        }
    }

    fn hybrid() -> Self {
        Self {
            sampler: SamplerTuning {
                acceleration_steps: knob("H_ACC", 6.0) as usize,
                spin_steps: knob("H_SPIN", 3.0) as usize,
            },
            cadence: Cadence::BASELINE,
            predictor: Predictor::Parabola,
            smoothing: Smoothing::Projective { blend_s: knob("H_T", 0.06) as f32 },
            timeline: TimelineTuning { buffered_gaps: 1.5, longest_gap_s: 0.2, reach_m: 3.0 },
            bodies: Bodies::Dynamic,
            blend: BlendTuning {
                release_s: knob("H_REL", 0.4),
                contact_weight: knob("H_CW", 0.9) as f32,
                longest_hold_s: 0.6,
                longest_wait_s: knob("H_WAIT", 0.08),
            },
        }
    }

    fn shunt() -> Self {
        Self {
            sampler: SamplerTuning {
                acceleration_steps: knob("S_ACC", 3.0) as usize,
                spin_steps: knob("S_SPIN", 1.0) as usize,
            },
            cadence: Cadence::Surprise(SurpriseTuning {
                near_m: knob("S_NEAR", 0.05) as f32,
                far_m: knob("S_FAR", 0.5) as f32,
                lever_m: knob("S_LEVER", 0.7) as f32,
                look_ahead_s: knob("S_LOOK", 0.05) as f32,
            }),
            predictor: Predictor::Arc,
            smoothing: Smoothing::Spring { rate: knob("S_RATE", 40.0) as f32 },
            timeline: TimelineTuning {
                buffered_gaps: 1.0,
                longest_gap_s: 0.1,
                reach_m: knob("S_REACH", 8.0) as f32,
            },
            ..Self::hybrid()
        }
    }
}
