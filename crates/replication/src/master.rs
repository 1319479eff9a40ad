//! A master's own motion: its recent steps, and the snapshot that they make.

use std::collections::VecDeque;

use glam::Vec3;

use crate::impact::STALE_S;
use crate::snapshot::{Snapshot, TELEPORT_CYCLE};
use crate::{Body, Config, Input, Motion};

/// Long enough to check the oldest report of an impact against.
const HISTORY_S: f64 = STALE_S + 0.1;
/// Two bodies that lean on each other can part for a step or two.
const PUSH_LINGERS_S: f64 = 0.03;
/// A prop that has held a vehicle back for this long, by this share of its grip, is not just being hit.
const LEANING_S: f32 = 0.05;
const LEANING_SHARE: f32 = 0.1;
/// The time in which the picture of a vehicle that was just claimed closes 63% of the gap to its body.
const SETTLING_S: f32 = 0.15;

#[derive(Debug)]
pub(crate) struct Master<I> {
    pub body: Body,
    /// Newest first.
    history: VecDeque<(f64, Motion)>,
    /// How many of those steps came since the last jolt, teleport or pause. Only they are filtered.
    smooth_steps: usize,
    /// `None` while a script moves the vehicle.
    input: Option<I>,
    teleports: u8,
    has_teleported: bool,
    pushed_at: f64,
    /// It rises while a prop holds it back, and otherwise falls.
    leaning_s: f32,
    /// From its body to its picture, at the end of the step before last, and of the last.
    offsets: [Vec3; 2],
}

impl<I: Input> Master<I> {
    pub(crate) fn new(body: Body) -> Self {
        Self {
            body,
            history: VecDeque::new(),
            smooth_steps: 0,
            input: None,
            teleports: 0,
            has_teleported: false,
            pushed_at: f64::NEG_INFINITY,
            leaning_s: 0.0,
            offsets: [Vec3::ZERO; 2],
        }
    }

    /// Of a vehicle that was a replica until this snapshot, and was drawn at `drawn`.
    pub(crate) fn continuing(
        body: Body,
        first: &Snapshot<I>,
        drawn: Vec3,
        config: &Config,
    ) -> Self {
        let before = (first.time - config.step_hz.recip(), first.motion.coasted(-config.step_s()));
        Self {
            history: [(first.time, first.motion), before].into(),
            smooth_steps: 1,
            input: Some(first.input),
            teleports: first.teleports,
            offsets: [drawn - first.motion.position; 2],
            ..Self::new(body)
        }
    }

    /// `jolt` is how much the step's contacts changed the velocity.
    pub(crate) fn handle_step(
        &mut self,
        time: f64,
        motion: Motion,
        input: Option<I>,
        jolt: Vec3,
        config: &Config,
    ) {
        if std::mem::take(&mut self.has_teleported) {
            self.teleports = (self.teleports + 1) % TELEPORT_CYCLE;
            self.history.clear();
            self.offsets = [Vec3::ZERO; 2];
        }
        let kept = (1.0 - config.step_s() / SETTLING_S).max(0.0);
        let offset = Some(self.offsets[1] * kept).filter(|it| it.length_squared() > 1e-8);
        self.offsets = [self.offsets[1], offset.unwrap_or_default()];
        let follows = self.time().is_some_and(|last| (time - last) * config.step_hz < 1.5);
        let is_smooth = follows && jolt.length() <= config.impacts.jolt_m_per_s;
        self.history.truncate((HISTORY_S * config.step_hz) as usize);
        self.history.push_front((time, motion));
        self.smooth_steps =
            if is_smooth { self.history.len().min(self.smooth_steps + 1) } else { 1 };
        self.input = input;
    }

    /// It takes effect with the next step, which is the first to know the new place.
    pub(crate) fn handle_teleport(&mut self) {
        self.has_teleported = true;
    }

    /// Another vehicle is acting on this one, which no model of it alone can know.
    pub(crate) fn handle_push(&mut self, time: f64) {
        self.pushed_at = time;
    }

    /// Props changed its velocity by this much in the last step. One that it leans on is a push too.
    pub(crate) fn handle_props(&mut self, time: f64, change_m_per_s: f32, config: &Config) {
        let step_s = config.step_s();
        let is_held = change_m_per_s > LEANING_SHARE * config.impacts.swerve_m_per_s2 * step_s;
        let leaning_s = self.leaning_s + if is_held { step_s } else { -step_s };
        self.leaning_s = leaning_s.clamp(0.0, 2.0 * LEANING_S + step_s);
        if self.leaning_s > LEANING_S + step_s {
            self.handle_push(time);
        }
    }

    pub(crate) fn time(&self) -> Option<f64> {
        self.history.front().map(|&(time, _)| time)
    }

    pub(crate) fn motion(&self) -> Option<&Motion> {
        self.history.front().map(|(_, motion)| motion)
    }

    pub(crate) fn input(&self) -> I {
        self.input.unwrap_or_default()
    }

    pub(crate) fn teleports(&self) -> u8 {
        self.teleports
    }

    /// `None` if that was before its last teleport.
    pub(crate) fn position_at(&self, time: f64) -> Option<Vec3> {
        let (then, motion) = self.history.iter().find(|(then, _)| *then <= time)?;
        Some(motion.position + motion.velocity * (time - then) as f32)
    }

    /// Its pose this share of the way through the last step.
    pub(crate) fn drawn(&self, share: f32) -> Option<Motion> {
        let last = self.motion()?;
        let mut motion = self.history.get(1).map_or(*last, |(_, before)| before.lerp(last, share));
        motion.position += self.offsets[0].lerp(self.offsets[1], share);
        Some(motion)
    }

    /// Whether its input and the map are all that act on it. A hit is over too soon to count.
    pub(crate) fn is_self_driven(&self, config: &Config) -> bool {
        let is_pushed = self.time().is_some_and(|time| time - self.pushed_at < PUSH_LINGERS_S);
        let has_lasted = self.smooth_steps as f64 > PUSH_LINGERS_S * config.step_hz + 1.0;
        self.input.is_some() && !(is_pushed && has_lasted)
    }

    /// A driven one is compared with a model's single steps, so its acceleration is not filtered.
    pub(crate) fn snapshot(&self, is_driven: bool, config: &Config) -> Option<Snapshot<I>> {
        let &(time, motion) = self.history.front()?;
        let steps = |seconds: f64| ((seconds * config.step_hz).round() as usize).max(1);
        let (then, earlier) =
            self.history[steps(if is_driven { 0.0 } else { config.sampling.acceleration_s })
                .min(self.smooth_steps - 1)];
        let acceleration = if then < time {
            (motion.velocity - earlier.velocity) / (time - then) as f32
        } else {
            Vec3::ZERO
        };
        let count = steps(config.sampling.spin_s).min(self.smooth_steps);
        let spins = self.history.iter().take(count).map(|(_, step)| step.spin);
        Some(Snapshot {
            time,
            motion: Motion { spin: spins.sum::<Vec3>() / count as f32, ..motion },
            acceleration: Some(acceleration),
            input: self.input(),
            teleports: self.teleports,
            touched_you: false,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each step is a speed, and how much of its change a contact made.
    fn acceleration(steps: impl IntoIterator<Item = (f32, f32)>) -> f32 {
        let (config, mut master) = (Config::hybrid(120.0), Master::new(Body::new(1.0, 1.0)));
        for (step, (speed, jolt)) in steps.into_iter().enumerate() {
            let motion = Motion { velocity: Vec3::X * speed, ..Motion::default() };
            master.handle_step(step as f64 / 120.0, motion, Some(()), Vec3::X * jolt, &config);
        }
        master.snapshot(false, &config).unwrap().acceleration.unwrap().x
    }

    #[test]
    fn acceleration_is_averaged_over_noisy_steps() {
        let noisy = (0..30).map(|n| (n as f32 * 5.0 / 120.0 + (n % 2) as f32 * 0.1, 0.0));
        assert!((acceleration(noisy) - 5.0).abs() < 0.01);
    }

    #[test]
    fn the_base_method_averages_acceleration_over_50_ms() {
        let last_step_only = (0..30).map(|n| (if n == 29 { 0.5 } else { 0.0 }, 0.0));
        assert!((acceleration(last_step_only) - 10.0).abs() < 0.01);
    }

    #[test]
    fn a_hit_is_not_predicted_to_go_on_but_the_hardest_driving_is() {
        assert_eq!(acceleration([(30.0, 0.0), (30.0, 0.0), (-4.0, -34.0), (-4.0, 0.0)]), 0.0);
        assert!((acceleration((0..9).map(|n| (n as f32 * 2.0, 0.0))) - 240.0).abs() < 0.1);
    }
}
