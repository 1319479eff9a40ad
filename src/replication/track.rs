//! The snapshot buffer: a master's path as far as the network has told it.

use std::collections::VecDeque;

use super::Snapshot;
use super::predict::Predictor;
use crate::motion::Motion;

/// A second's worth at 60 Hz, which is more than any timeline looks back.
const CAPACITY: usize = 64;
/// Extrapolation stops here, and the replica becomes a ghost.
pub(super) const SILENCE_LIMIT_S: f64 = 1.5;

#[derive(Debug, Default)]
pub(super) struct Track {
    /// In order of time.
    snapshots: VecDeque<Snapshot>,
}

impl Track {
    pub(super) fn insert(&mut self, snapshot: Snapshot) {
        if let Err(at) = self.snapshots.binary_search_by(|s| s.time.total_cmp(&snapshot.time)) {
            self.snapshots.insert(at, snapshot);
        }
        if self.snapshots.len() > CAPACITY {
            self.snapshots.pop_front();
        }
    }

    pub(super) fn newest(&self) -> Option<&Snapshot> {
        self.snapshots.back()
    }

    pub(super) fn snapshots(&self) -> impl DoubleEndedIterator<Item = &Snapshot> {
        self.snapshots.iter()
    }

    /// The motion at `time`, and the snapshot then in force.
    pub(super) fn sample(&self, time: f64, predictor: Predictor) -> Option<(Motion, &Snapshot)> {
        let at = self.snapshots.iter().rposition(|s| s.time <= time).unwrap_or(0);
        let from = self.snapshots.get(at)?;
        let joins_up = |to: &&Snapshot| {
            from.time <= time && to.resets == from.resets && to.time - from.time < SILENCE_LIMIT_S
        };
        let motion = match self.snapshots.get(at + 1).filter(joins_up) {
            Some(to) => from.motion.curve_to(
                &to.motion,
                (to.time - from.time) as f32,
                (time - from.time) as f32,
            ),
            None => {
                let ahead_s = (time - from.time).clamp(-SILENCE_LIMIT_S, SILENCE_LIMIT_S);
                predictor.predict(from, ahead_s as f32)
            }
        };
        Some((motion, from))
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    fn falling(time: f64, resets: u8) -> Snapshot {
        let t = time as f32;
        let position = Vec3::new(100.0 * f32::from(resets), -5.0 * t * t, 0.0);
        let motion = Motion { position, velocity: Vec3::Y * -10.0 * t, ..Motion::default() };
        Snapshot { time, motion, acceleration: Vec3::Y * -10.0, resets, ..Snapshot::default() }
    }

    fn position(track: &Track, time: f64) -> Vec3 {
        track.sample(time, Predictor::Parabola).unwrap().0.position
    }

    #[test]
    fn interpolates_in_any_arrival_order_and_extrapolates_when_dry() {
        let mut track = Track::default();
        [0.4, 0.0, 0.2, 0.4].into_iter().for_each(|time| track.insert(falling(time, 0)));
        for time in [0.1, 0.33, 0.6] {
            assert!(position(&track, time).distance(falling(time, 0).motion.position) < 1e-4);
        }
    }

    #[test]
    fn a_reset_is_never_drawn_as_travel() {
        let mut track = Track::default();
        track.insert(falling(0.0, 0));
        track.insert(falling(0.1, 1));
        assert_eq!((position(&track, 0.09).x, position(&track, 0.1).x), (0.0, 100.0));
    }

    #[test]
    fn memory_is_bounded() {
        let mut track = Track::default();
        (0..1000).for_each(|n| track.insert(falling(f64::from(n), 0)));
        assert_eq!(track.snapshots().count(), CAPACITY);
    }
}
