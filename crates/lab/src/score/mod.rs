//! Turning an outcome into figures. `docs/lab.md` defines each one.

mod comparison;
mod crash;
mod distribution;
mod hits;
mod textbook;
mod tracking;
mod traffic;
mod tumble;

use serde::Serialize;

pub(crate) use comparison::Comparison;
pub(crate) use crash::{CrashScore, CrashTally};
pub(crate) use hits::count_hard;
pub(crate) use textbook::{ReplayScore, is_near_reset, replay_score, textbook_score};
pub(crate) use tracking::{PoseError, Tracking, TrackingTally};
pub(crate) use traffic::{Traffic, WakeTally};
#[cfg(test)]
pub(crate) use tumble::Ending;
pub(crate) use tumble::Tumble;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Spread {
    pub count: usize,
    pub mean: f32,
    pub p50: f32,
    pub p90: f32,
    pub p95: f32,
    pub p99: f32,
    pub max: f32,
}

impl Spread {
    /// `None` when there are no values: an absent figure is never reported as a perfect one.
    pub(crate) fn of(values: impl IntoIterator<Item = f32>) -> Option<Self> {
        let mut values: Vec<f32> = values.into_iter().collect();
        values.sort_unstable_by(f32::total_cmp);
        let (&max, count) = (values.last()?, values.len());
        let [p50, p90, p95, p99] = [50, 90, 95, 99].map(|percent| values[count * percent / 100]);
        let mean = (values.iter().copied().map(f64::from).sum::<f64>() / count as f64) as f32;
        Some(Self { count, mean, p50, p90, p95, p99, max })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_of_a_known_set() {
        let spread = Spread::of((0..200).rev().map(|n| n as f32));
        assert_eq!(
            spread,
            Some(Spread {
                count: 200,
                mean: 99.5,
                p50: 100.0,
                p90: 180.0,
                p95: 190.0,
                p99: 198.0,
                max: 199.0
            })
        );
        assert_eq!(Spread::of([]), None);
    }
}
