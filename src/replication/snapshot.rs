//! What a master tells others about itself, and how that is sampled.

use std::collections::VecDeque;

use glam::Vec3;

use crate::controls::Controls;
use crate::motion::Motion;

/// More than tyres, rotors or springs can do, so only an impact exceeds it.
const JOLT_M_PER_S2: f32 = 90.0;
const AT_REST_M_PER_S: f32 = 0.2;
const HISTORY_STEPS: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Snapshot {
    /// The instant that the physics state stands for, in seconds on the master's clock.
    pub time: f64,
    pub motion: Motion,
    pub acceleration: Vec3,
    pub controls: Controls,
    /// Counts the master's jumps, modulo [`Snapshot::RESET_CYCLE`]. A count survives packet loss,
    /// which a flag would not.
    pub resets: u8,
    /// The master has just touched the replica of the player that this is sent to.
    pub touched_you: bool,
}

impl Snapshot {
    pub(crate) const RESET_CYCLE: u8 = 8;

    pub(super) fn is_at_rest(&self) -> bool {
        self.motion.velocity.length() < AT_REST_M_PER_S
    }
}

/// How many physics steps the low-pass filters average over.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SamplerTuning {
    pub acceleration_steps: usize,
    pub spin_steps: usize,
}

/// Turns a master's physics steps into filtered snapshots.
#[derive(Debug, Default)]
pub(crate) struct Sampler {
    /// Newest first, and never reaching back across an impact or a reset.
    history: VecDeque<(f64, Motion)>,
    controls: Controls,
    resets: u8,
}

impl Sampler {
    pub(crate) fn handle_step(&mut self, time: f64, motion: Motion, controls: Controls) {
        if let Some((before, last)) = self.history.front() {
            let elapsed = (time - before) as f32;
            if motion.velocity.distance(last.velocity) > JOLT_M_PER_S2 * elapsed {
                self.history.clear();
            }
        }
        self.history.truncate(HISTORY_STEPS);
        self.history.push_front((time, motion));
        self.controls = controls;
    }

    /// Forgets the steps so far, which say nothing about those to come.
    pub(crate) fn handle_break(&mut self) {
        self.history.clear();
    }

    pub(crate) fn handle_reset(&mut self) {
        self.handle_break();
        self.resets = (self.resets + 1) % Snapshot::RESET_CYCLE;
    }

    pub(crate) fn resets(&self) -> u8 {
        self.resets
    }

    pub(crate) fn snapshot(&self, tuning: &SamplerTuning) -> Option<Snapshot> {
        let &(time, motion) = self.history.front()?;
        let (then, earlier) = self.history[tuning.acceleration_steps.min(self.history.len() - 1)];
        let acceleration = if then < time {
            (motion.velocity - earlier.velocity) / (time - then) as f32
        } else {
            Vec3::ZERO
        };
        let spins = self.history.iter().take(tuning.spin_steps).map(|(_, step)| step.spin);
        let spin = spins.clone().sum::<Vec3>() / spins.len() as f32;
        Some(Snapshot {
            time,
            motion: Motion { spin, ..motion },
            acceleration,
            controls: self.controls,
            resets: self.resets,
            touched_you: false,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TUNING: SamplerTuning = SamplerTuning { acceleration_steps: 6, spin_steps: 4 };

    fn sampled(speeds: impl IntoIterator<Item = f32>) -> Sampler {
        let mut sampler = Sampler::default();
        for (step, speed) in speeds.into_iter().enumerate() {
            let motion = Motion { velocity: Vec3::X * speed, ..Motion::default() };
            sampler.handle_step(step as f64 / 120.0, motion, Controls::default());
        }
        sampler
    }

    #[test]
    fn acceleration_is_averaged_over_noisy_steps() {
        let sampler = sampled((0..30).map(|n| n as f32 * 5.0 / 120.0 + (n % 2) as f32 * 0.1));
        assert!((sampler.snapshot(&TUNING).unwrap().acceleration.x - 5.0).abs() < 0.01);
    }

    #[test]
    fn an_impact_is_not_predicted_to_go_on() {
        let sampler = sampled([30.0, 30.0, 30.0, 30.0, -4.0, -4.0]);
        assert_eq!(sampler.snapshot(&TUNING).unwrap().acceleration, Vec3::ZERO);
    }
}
