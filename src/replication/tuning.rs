//! The values that make each method what it is. Methods differ in nothing else.

use super::Method;
use super::blend::BlendTuning;
use super::correction::Smoothing;
use super::predict::Predictor;
use super::schedule::{Allowance, Cadence, SurpriseTuning};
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
    /// Hits are reported, and a master takes those that it missed.
    pub agrees_on_impacts: bool,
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
    static ENV: std::sync::LazyLock<Vec<(String, f64)>> = std::sync::LazyLock::new(|| {
        std::env::vars()
            .filter(|(k, _)| k.as_bytes().get(1) == Some(&b'_'))
            .filter_map(|(k, v)| Some((k, v.parse().ok()?)))
            .collect()
    });
    ENV.iter().find(|(k, _)| k == name).map_or(default, |(_, v)| *v)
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
            agrees_on_impacts: false,
        }
    }

    fn shunt() -> Self {
        Self {
            sampler: SamplerTuning {
                acceleration_steps: knob("S_ACC", 3.0) as usize,
                spin_steps: knob("S_SPIN", 1.0) as usize,
            },
            cadence: Cadence::Surprise(SurpriseTuning {
                far: Allowance { drift_m: knob("S_FAR", 0.3) as f32, gap_s: knob("S_FARG", 0.34) },
                near: Allowance {
                    drift_m: knob("S_NEAR", 0.035) as f32,
                    gap_s: knob("S_NEARG", 0.24),
                },
                touching: Allowance {
                    drift_m: knob("S_TOUCH", 0.015) as f32,
                    gap_s: knob("S_TOUCHG", 0.06),
                },
                budget_per_s: knob("S_BUDGET", 9.3) as f32,
                lever_m: knob("S_LEVER", 0.7) as f32,
                look_ahead_s: knob("S_LOOK", 0.05) as f32,
            }),
            predictor: Predictor::Arc,
            smoothing: Smoothing::Spring { rate: knob("S_RATE", 55.0) as f32 },
            timeline: TimelineTuning {
                buffered_gaps: 1.0,
                longest_gap_s: 0.1,
                reach_m: knob("S_REACH", 8.0) as f32,
            },
            blend: BlendTuning {
                release_s: knob("S_REL", 0.4),
                contact_weight: knob("S_CW", 0.9) as f32,
                longest_hold_s: knob("S_HOLD", 0.6),
                longest_wait_s: knob("S_WAIT", 0.08),
            },
            agrees_on_impacts: knob("S_AGREE", 1.0) > 0.0,
            ..Self::hybrid()
        }
    }
}
