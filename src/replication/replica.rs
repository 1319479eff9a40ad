//! One remote vehicle, rebuilt from its snapshots. Every time here is on its master's clock.

use glam::Vec3;

use super::blend::Blend;
use super::correction::Correction;
use super::timeline::{Approach, Timeline};
use super::track::{SILENCE_LIMIT_S, Track};
use super::{Bodies, Mode, Snapshot, Tuning};
use crate::controls::Controls;
use crate::motion::Motion;

/// A replica this far from its path jumps there: easing it would sweep it through whatever is between.
const JUMP_M: f32 = 12.0;
/// Less is the rounding of the wire format.
const LEAST_CORRECTION_M: f32 = 0.01;
/// A snapshot's `touched_you` refers to a contact as recent as this.
const SAME_CONTACT_S: f64 = 0.4;
/// A greater surprise in a snapshot's velocity is a hit, and not driving.
const REBOUND_M_PER_S: f32 = 2.0;
const JUST_TOUCHED_S: f64 = 0.1;
const MOST_WITHHELD: usize = 16;
/// A parked vehicle speaks so rarely that two lost packets would otherwise make it a ghost.
const PARKED_SILENCE_LIMIT_S: f64 = 2.5;

/// What a replica ran into in local physics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Touch {
    Master,
    Replica,
}

/// Where a replica is after a step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    pub motion: Motion,
    /// It did not travel here, so it must not be drawn or collided as if it had.
    pub jumped: bool,
}

/// Running totals of the snapshots that moved a replica's path.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Corrections {
    pub count: u32,
    pub total_m: f32,
}

#[derive(Debug)]
pub(crate) struct Replica {
    pub corrections: Corrections,
    track: Track,
    timeline: Timeline,
    correction: Correction,
    blend: Blend,
    /// Snapshots of a rebound, which came before the local contact did.
    withheld: Vec<Snapshot>,
    touched_master_at: f64,
    now: f64,
    /// The snapshot in force at the last step.
    shown: Option<Snapshot>,
    ghost: bool,
    has_body: bool,
}

impl Replica {
    pub(crate) fn new() -> Self {
        Self {
            corrections: Corrections::default(),
            track: Track::default(),
            timeline: Timeline::default(),
            correction: Correction::default(),
            blend: Blend::default(),
            withheld: Vec::new(),
            touched_master_at: f64::NEG_INFINITY,
            now: 0.0,
            shown: None,
            ghost: true,
            has_body: false,
        }
    }

    /// `arrived` is `None` until the clocks are synchronised.
    pub(crate) fn handle_snapshot(
        &mut self,
        snapshot: Snapshot,
        arrived: Option<f64>,
        tuning: &Tuning,
    ) {
        if let Some(age_s) = arrived.map(|at| at - snapshot.time).filter(|&s| s < SILENCE_LIMIT_S) {
            self.timeline.handle_arrival(snapshot.time, age_s as f32, &tuning.timeline);
        }
        let is_first_news = snapshot.touched_you
            && self.now - self.touched_master_at > SAME_CONTACT_S
            && self.track.newest().is_some_and(|newest| !newest.touched_you);
        let withhold =
            is_first_news || self.is_early_rebound(&snapshot, tuning) || !self.withheld.is_empty();
        if withhold && self.is_in_present() && self.withheld.len() < MOST_WITHHELD {
            self.withheld.push(snapshot);
        } else {
            self.accept(snapshot, tuning);
        }
    }

    /// Whether it shows a hit that the local body is about to have, and would otherwise dodge.
    fn is_early_rebound(&self, snapshot: &Snapshot, tuning: &Tuning) -> bool {
        let expected = || self.track.sample(snapshot.time, tuning.predictor);
        let has_rebounded = |(path, _): (Motion, _)| {
            path.velocity.distance(snapshot.motion.velocity) > REBOUND_M_PER_S
        };
        tuning.blend.waits_for_any_rebound
            && self.has_body
            && self.now - self.blend.touched_at() > JUST_TOUCHED_S
            && expected().is_some_and(has_rebounded)
    }

    fn accept(&mut self, snapshot: Snapshot, tuning: &Tuning) {
        let time = self.now - f64::from(self.timeline.delay_s());
        let path = |track: &Track| track.sample(time, tuning.predictor).map(|(motion, _)| motion);
        let old = path(&self.track);
        self.track.insert(snapshot);
        if let (Some(old), Some(new)) = (old, path(&self.track)) {
            self.correction.rebase(&old, &new, tuning.correction_s);
            let moved_m = old.position.distance(new.position);
            if (LEAST_CORRECTION_M..JUMP_M).contains(&moved_m) {
                self.corrections.count = self.corrections.count.saturating_add(1);
                self.corrections.total_m += moved_m;
            }
        }
    }

    /// The best guess at where the master is `now`, for collision prediction. A ghost has none.
    pub(crate) fn present(&self, now: f64, tuning: &Tuning) -> Option<Motion> {
        self.track.sample(now, tuning.predictor).filter(|_| !self.ghost).map(|(motion, _)| motion)
    }

    /// Whether a vehicle on this approach is close enough for their timelines to matter.
    pub(crate) fn must_prepare_for(&self, approach: &Approach, tuning: &Tuning) -> bool {
        self.timeline.must_prepare_for(approach, &tuning.timeline)
    }

    /// How much notice of a collision it needs.
    pub(crate) fn lead_s(&self) -> f32 {
        self.timeline.lead_s()
    }

    /// Brings the replica to the present, and keeps it there for as long as this is repeated.
    pub(crate) fn handle_threat(&mut self) {
        self.timeline.handle_threat();
    }

    pub(crate) fn handle_contact(&mut self, now: f64, touch: Touch, velocity_change: f32) {
        if touch == Touch::Master {
            self.touched_master_at = now;
        }
        self.blend.handle_contact(now, velocity_change);
        self.timeline.handle_threat();
        self.timeline.jump(0.0);
    }

    /// Its master is being told of the last hit, and will take it if it missed it.
    pub(crate) fn handle_report(&mut self) {
        self.blend.handle_report();
    }

    /// Takes one physics step, to `now`. `simulated` is where that step left the replica's body, and
    /// `past_s` is the delay to show it at while no collision is possible.
    pub(crate) fn step(
        &mut self,
        now: f64,
        step_s: f32,
        simulated: Option<Motion>,
        past_s: f32,
        tuning: &Tuning,
    ) -> Option<Placement> {
        self.release_withheld(now, tuning);
        (self.now, self.has_body) = (now, simulated.is_some());
        self.timeline.advance(step_s, past_s);
        self.correction.advance(step_s);

        let newest = *self.track.newest()?;
        self.blend.review(now, &newest, &tuning.blend);
        let limit_s = if newest.is_at_rest() { PARKED_SILENCE_LIMIT_S } else { SILENCE_LIMIT_S };
        let was_ghost = std::mem::replace(&mut self.ghost, (now - newest.time).abs() > limit_s);
        if was_ghost {
            self.timeline.jump(past_s);
        }

        let time = now - f64::from(self.timeline.delay_s());
        let (mut path, &source) = self.track.sample(time, tuning.predictor)?;
        if self.ghost {
            (path.velocity, path.spin) = (Vec3::ZERO, Vec3::ZERO);
        }
        let was_reset = self.shown.replace(source).is_none_or(|last| last.resets != source.resets);
        let eased = self.correction.apply(&path, tuning.correction_s);
        let strayed = simulated.unwrap_or(eased).position.distance(path.position) > JUMP_M;
        if was_reset || was_ghost || strayed {
            (self.correction, self.blend) = Default::default();
            return Some(Placement { motion: path, jumped: was_reset || strayed || !self.ghost });
        }

        if let Some(body) = simulated {
            let apart_m =
                body.position.distance(path.position) + body.rotation.angle_between(path.rotation);
            self.blend.handle_dispute(apart_m, now - newest.time, step_s, &tuning.blend);
        }
        let weight = self.blend_weight(tuning);
        if weight > 0.5 {
            // The blend does the easing, towards the newest path and not a mix with stale ones.
            self.correction = Correction::default();
        }
        let motion = match simulated {
            Some(simulated) if weight > 0.5 => path.lerp(&simulated, weight),
            Some(simulated) if weight > 0.0 => eased.lerp(&simulated, weight),
            _ => eased,
        };
        Some(Placement { motion, jumped: false })
    }

    fn release_withheld(&mut self, now: f64, tuning: &Tuning) {
        let Some(first) = self.withheld.first() else { return };
        let has_touched = match self.withheld.iter().any(|snapshot| snapshot.touched_you) {
            true => now - self.touched_master_at < SAME_CONTACT_S,
            false => now - self.blend.touched_at() < JUST_TOUCHED_S,
        };
        if has_touched || (now - first.time).abs() > tuning.blend.longest_wait_s {
            for snapshot in std::mem::take(&mut self.withheld) {
                self.accept(snapshot, tuning);
            }
        }
    }

    pub(crate) fn mode(&self, tuning: &Tuning) -> Mode {
        if self.ghost {
            Mode::Ghost
        } else if self.blend_weight(tuning) > 0.0 {
            Mode::Blend
        } else if self.is_in_present() {
            Mode::Extrapolate
        } else {
            Mode::Interpolate
        }
    }

    /// Whether it needs a body in local physics.
    pub(crate) fn is_solid(&self, is_touchable: bool, tuning: &Tuning) -> bool {
        let could_be_hit =
            (self.is_threatened() && is_touchable) || self.blend_weight(tuning) > 0.0;
        !self.ghost && (could_be_hit || tuning.bodies == Bodies::Kinematic)
    }

    pub(crate) fn is_threatened(&self) -> bool {
        self.timeline.is_threatened()
    }

    fn is_in_present(&self) -> bool {
        self.is_threatened() && self.timeline.delay_s() == 0.0
    }

    pub(crate) fn blend_weight(&self, tuning: &Tuning) -> f32 {
        self.blend.weight(self.now, &tuning.blend)
    }

    pub(crate) fn delay_s(&self) -> f32 {
        self.timeline.delay_s()
    }

    /// The delay at which one late snapshot changes nothing.
    pub(crate) fn buffer_s(&self) -> f32 {
        self.timeline.buffer_s()
    }

    pub(crate) fn controls(&self) -> Controls {
        self.shown.filter(|_| !self.ghost).map(|snapshot| snapshot.controls).unwrap_or_default()
    }

    pub(crate) fn resets(&self) -> u8 {
        self.shown.map_or(0, |snapshot| snapshot.resets)
    }

    /// Where the snapshots of the last second put the vehicle, oldest first.
    pub(crate) fn recent_positions(&self) -> Vec<Vec3> {
        let recent = self.track.snapshots().filter(|snapshot| snapshot.time > self.now - 1.0);
        recent.map(|snapshot| snapshot.motion.position).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::replication::Method;

    /// Its speed along x one step after news of a rebound, and again after `then`.
    fn speeds(method: Method, then: fn(&mut Replica) -> f64) -> [f32; 2] {
        let (tuning, mut replica) = (Tuning::of(method), Replica::new());
        let going = |time, speed| {
            let motion = Motion { velocity: Vec3::X * speed, ..Motion::default() };
            Snapshot { time, motion, ..Snapshot::default() }
        };
        let step = |replica: &mut Replica, now| {
            replica.handle_threat();
            replica.step(now, 0.01, Some(Motion::default()), 0.0, &tuning);
            replica.present(now, &tuning).unwrap().velocity.x
        };
        replica.handle_snapshot(going(1.0, 20.0), None, &tuning);
        step(&mut replica, 1.01);
        replica.handle_snapshot(going(1.01, -5.0), None, &tuning);
        let (at_once, later) = (step(&mut replica, 1.02), then(&mut replica));
        [at_once, step(&mut replica, later)]
    }

    #[test]
    fn news_of_a_rebound_waits_for_the_local_contact_but_not_for_long() {
        let touch = |replica: &mut Replica| {
            replica.handle_contact(1.02, Touch::Replica, 25.0);
            1.03
        };
        assert_eq!(speeds(Method::Shunt, |_| 1.03), [20.0, 20.0]);
        assert_eq!(speeds(Method::Shunt, touch), [20.0, -5.0]);
        assert_eq!(speeds(Method::Shunt, |_| 1.1), [20.0, -5.0]);
        assert_eq!(speeds(Method::Hybrid, |_| 1.03), [-5.0, -5.0]);
    }
}
