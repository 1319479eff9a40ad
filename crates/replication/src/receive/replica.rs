//! One remote vehicle, rebuilt from its snapshots. Every time here is on its master's clock.

use glam::Vec3;

use super::blend::{Blend, share_of_step};
use super::correction::Correction;
use super::spring;
use super::timeline::Timeline;
use super::track::Track;
use crate::prediction::{Model, extrapolate};
use crate::snapshot::{SILENCE_LIMIT_S, Snapshot};
use crate::{Config, Corrections, Input, Mode, Motion, ReplicaBodies};

/// A snapshot's `touched_you` refers to a contact as recent as this.
const SAME_CONTACT_S: f64 = 0.4;
const JUST_TOUCHED_S: f64 = 0.1;
/// Of snapshots that wait for a step, or for a contact.
const MOST_WAITING: usize = 32;

/// What a replica ran into in local physics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Touch {
    Master,
    Replica,
    Prop,
}

/// Where a replica is after a step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    pub motion: Motion,
    /// Where the network alone puts it.
    pub path: Motion,
    /// It did not travel here, so it must not be drawn as if it had.
    pub has_snapped: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Replica<I> {
    pub corrections: Corrections,
    pub timeline: Timeline,
    track: Track<I>,
    correction: Correction,
    blend: Blend,
    /// Snapshots that have come since the last step.
    inbox: Vec<Snapshot<I>>,
    /// Snapshots of a rebound, which came before the local contact did.
    withheld: Vec<Snapshot<I>>,
    touched_master_at: Option<f64>,
    now: f64,
    /// The path at the last step.
    shown: Option<Snapshot<I>>,
    /// Where the spring left it at the last step.
    sprung: Option<Motion>,
    is_heard: bool,
    has_body: bool,
    /// The next snapshots are a new master's.
    is_handed_over: bool,
}

impl<I: Input> Replica<I> {
    /// Of a vehicle that was a master here until this snapshot.
    pub(crate) fn continuing(last: Snapshot<I>) -> Self {
        let mut replica =
            Self { now: last.time, shown: Some(last), is_heard: true, ..Self::default() };
        replica.track.insert(last);
        replica.timeline.keep_in_present();
        replica
    }

    /// It has a new master, whose clock is `lead_s` ahead of the last one's.
    pub(crate) fn hand_over(&mut self, lead_s: f64) {
        self.track.shift(lead_s);
        self.timeline.forget_arrivals();
        self.inbox.clear();
        self.withheld.clear();
        (self.blend, self.touched_master_at) = Default::default();
        (self.now, self.is_handed_over) = (self.now + lead_s, true);
    }

    /// How long ago its newest snapshot was taken.
    pub(crate) fn silence_s(&self) -> f64 {
        self.track.newest().map_or(0.0, |newest| self.now - newest.time)
    }

    pub(crate) fn handle_snapshot(
        &mut self,
        snapshot: Snapshot<I>,
        arrived: Option<f64>,
        config: &Config,
    ) {
        if let Some(age_s) = arrived.map(|at| at - snapshot.time).filter(|&s| s < SILENCE_LIMIT_S) {
            self.timeline.handle_arrival(snapshot.time, age_s as f32, &config.timing);
        }
        if self.inbox.len() == MOST_WAITING {
            self.inbox.remove(0);
        }
        self.inbox.push(snapshot);
    }

    /// Takes in the snapshots that have come. A burst after a stall costs one prediction, not many.
    pub(crate) fn read_inbox(&mut self, model: &mut impl Model<I>, config: &Config) {
        let mut inbox = std::mem::take(&mut self.inbox);
        inbox.retain(|snapshot| {
            let withhold = self.is_in_present()
                && !self.is_handed_over
                && self.withheld.len() < MOST_WAITING
                && (!self.withheld.is_empty() || self.is_early_rebound(snapshot, model, config));
            self.withheld.extend(withhold.then_some(*snapshot));
            !withhold
        });
        self.accept(inbox, model, config);
    }

    /// Whether it shows a hit that the local body is about to have, and would otherwise dodge.
    fn is_early_rebound(
        &mut self,
        snapshot: &Snapshot<I>,
        model: &mut impl Model<I>,
        config: &Config,
    ) -> bool {
        let is_off_master = snapshot.touched_you
            && !self.has_touched_master(self.now)
            && self.track.newest().is_some_and(|newest| !newest.touched_you);
        let has_rebounded = |expected: Snapshot<I>| {
            expected.motion.velocity.distance(snapshot.motion.velocity)
                > config.blending.rebound_m_per_s
        };
        is_off_master
            || self.has_body
                && self.now - self.blend.touched_at() > JUST_TOUCHED_S
                && self.track.sample(snapshot.time, model, config).is_some_and(has_rebounded)
    }

    fn has_touched_master(&self, now: f64) -> bool {
        self.touched_master_at.is_some_and(|at| now - at < SAME_CONTACT_S)
    }

    fn accept(&mut self, snapshots: Vec<Snapshot<I>>, model: &mut impl Model<I>, config: &Config) {
        if snapshots.is_empty() {
            return;
        }
        let time = self.now - f64::from(self.timeline.delay_s());
        let old = self.track.sample(time, model, config);
        if std::mem::take(&mut self.is_handed_over) {
            // The last master went on speaking until it heard of the claim.
            self.track.forget_from(snapshots[0].time);
        }
        snapshots.into_iter().for_each(|snapshot| self.track.insert(snapshot));
        if let (Some(old), Some(new)) = (old, self.track.sample(time, model, config)) {
            self.correction.rebase(&old.motion, &new.motion, config.smoothing.correction_s);
            // A curve's errors come and go, so they are worth averaging. A model's are real changes
            // of input, which physics should know at once, and which the drawn pose eases anyway.
            if new.acceleration.is_none() && config.smoothing.slip_m_per_s2.is_finite() {
                self.correction.skip_position();
            }
            // Less than a step of position is the rounding of the wire format.
            let moved_m = old.motion.position.distance(new.motion.position);
            if (1.25 * config.ranges.position_step_m..config.smoothing.snap_m).contains(&moved_m) {
                self.corrections.count = self.corrections.count.saturating_add(1);
                self.corrections.total_m += moved_m;
            }
        }
    }

    /// The best guess at where the master is `now`. A ghost has none.
    pub(crate) fn present(
        &mut self,
        now: f64,
        model: &mut impl Model<I>,
        config: &Config,
    ) -> Option<Motion> {
        self.is_heard.then(|| Some(self.track.sample(now, model, config)?.motion))?
    }

    pub(crate) fn handle_contact(
        &mut self,
        now: f64,
        touch: Touch,
        velocity_change: f32,
        config: &Config,
    ) {
        if touch == Touch::Master {
            self.touched_master_at = Some(now);
        }
        self.blend.handle_contact(now, touch, velocity_change, config);
        self.timeline.keep_in_present();
        self.timeline.jump(0.0);
    }

    /// Gives it back to the network at once.
    pub(crate) fn end_blend(&mut self) {
        self.blend = Blend::default();
    }

    /// Its master is being told of the last hit, and will take it if it missed it.
    pub(crate) fn handle_report(&mut self) {
        self.blend.handle_report();
    }

    /// Takes one physics step, to `now`. `simulated` is where that step left the replica's body, and
    /// `target_delay_s` is how far in the past to show it when it is not wanted in the present.
    pub(crate) fn step(
        &mut self,
        now: f64,
        simulated: Option<Motion>,
        target_delay_s: f32,
        model: &mut impl Model<I>,
        config: &Config,
    ) -> Option<Placement> {
        self.release_withheld(now, model, config);
        (self.now, self.has_body) = (now, simulated.is_some());
        self.timeline.advance(config.step_s(), target_delay_s);
        self.correction.advance(config.step_s());

        let newest = *self.track.newest()?;
        self.blend.review(now, &newest, &config.blending);
        let limit_s = newest.silence_limit_s(config);
        let was_heard = std::mem::replace(&mut self.is_heard, (now - newest.time).abs() <= limit_s);
        if !was_heard {
            self.timeline.jump(target_delay_s);
        }

        let shown = self.track.sample(now - f64::from(self.timeline.delay_s()), model, config)?;
        let mut path = shown.motion;
        if !self.is_heard {
            (path.velocity, path.spin) = (Vec3::ZERO, Vec3::ZERO);
        }
        let has_teleported =
            self.shown.replace(shown).is_none_or(|last| last.teleports != shown.teleports);
        let eased = self.correction.apply(&path, config.smoothing.correction_s);
        let is_sprung = config.bodies == ReplicaBodies::Sprung && self.is_heard;
        // With no body, it is a free mass that has its master's acceleration.
        let free = |motion| extrapolate(&Snapshot { motion, ..shown }, config.step_s(), config);
        let simulated = simulated.or(self.sprung.take().filter(|_| is_sprung).map(free));
        let has_strayed =
            simulated.unwrap_or(eased).position.distance(path.position) > config.smoothing.snap_m;
        if has_teleported || has_strayed || !was_heard {
            (self.correction, self.blend) = Default::default();
            let has_snapped = has_teleported || has_strayed || self.is_heard;
            return Some(Placement { motion: path, path, has_snapped });
        }
        if is_sprung {
            let (body, strength) = (simulated.unwrap_or(path), 1.0 - self.blend_weight(config));
            let motion = spring::pulled(&body, &path, strength, config.step_s(), &config.spring);
            self.sprung = Some(Motion { rotation: motion.rotation.normalize(), ..motion });
            return Some(Placement { motion, path, has_snapped: false });
        }
        let motion =
            simulated.map_or(eased, |body| self.blended(&body, &path, &eased, newest.time, config));
        Some(Placement { motion, path, has_snapped: false })
    }

    fn blended(
        &mut self,
        body: &Motion,
        path: &Motion,
        eased: &Motion,
        newest: f64,
        config: &Config,
    ) -> Motion {
        let (apart_m, age_s) = (body.distance(path, 1.0), self.now - newest);
        self.blend.handle_disagreement(apart_m, age_s, config.step_s(), &config.blending);
        let weight = self.blend_weight(config);
        if weight > 0.5 {
            // The blend does the easing, towards the newest path and not a mix with stale ones.
            self.correction = Correction::default();
        }
        let towards = if weight > 0.5 { path } else { eased };
        towards.lerp(body, share_of_step(weight, config.step_s()))
    }

    fn release_withheld(&mut self, now: f64, model: &mut impl Model<I>, config: &Config) {
        let Some(first) = self.withheld.first() else { return };
        let has_touched = match self.withheld.iter().any(|snapshot| snapshot.touched_you) {
            true => self.has_touched_master(now),
            false => now - self.blend.touched_at() < JUST_TOUCHED_S,
        };
        if has_touched || (now - first.time).abs() > config.blending.longest_wait_s {
            let withheld = std::mem::take(&mut self.withheld);
            self.accept(withheld, model, config);
        }
    }

    pub(crate) fn mode(&self, config: &Config) -> Mode {
        if !self.is_heard {
            Mode::Ghost
        } else if self.blend_weight(config) > 0.0 {
            Mode::Blend
        } else if self.is_in_present() {
            Mode::Extrapolate
        } else {
            Mode::Interpolate
        }
    }

    /// Whether its driver could have taken it too far from the prediction since the newest snapshot.
    /// A slow vehicle cannot swerve or brake by more than it travels.
    pub(crate) fn is_uncertain(&self, expected_silence_s: f64, config: &Config) -> bool {
        let Some((newest, shown)) = self.track.newest().zip(self.shown) else { return true };
        let age_s = (self.now - newest.time - expected_silence_s).max(0.0) as f32;
        let speed = newest.motion.velocity.length().max(shown.motion.velocity.length());
        age_s * speed.min(config.impacts.swerve_m_per_s2 * age_s / 2.0) > config.impacts.uncertain_m
    }

    /// Whether the network has yet to hear of its last hit.
    pub(crate) fn is_ahead_of_network(&self, config: &Config) -> bool {
        self.blend_weight(config) == 1.0
    }

    fn is_in_present(&self) -> bool {
        self.timeline.wants_present() && self.timeline.delay_s() == 0.0
    }

    pub(crate) fn blend_weight(&self, config: &Config) -> f32 {
        match config.bodies {
            ReplicaBodies::Sprung => {
                1.0 - spring::strength(self.now - self.blend.impact_at(), &config.spring)
            }
            _ => self.blend.weight(self.now, &config.blending),
        }
    }

    pub(crate) fn input(&self) -> I {
        self.shown.filter(|_| self.is_heard).map(|shown| shown.input).unwrap_or_default()
    }

    pub(crate) fn teleports(&self) -> u8 {
        self.shown.map_or(0, |shown| shown.teleports)
    }

    /// Where the snapshots of the last second put the vehicle, oldest first.
    pub(crate) fn recent_snapshots(&self) -> impl Iterator<Item = Motion> {
        let recent = self.track.snapshots().filter(|snapshot| snapshot.time > self.now - 1.0);
        recent.map(|snapshot| snapshot.motion)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::NoModel;
    use crate::prediction::ModelOf;

    /// Its speed along x one step after news of a rebound, and again after `then`.
    fn speeds(config: Config, then: fn(&mut Replica<()>) -> f64) -> [f32; 2] {
        let mut replica = Replica::default();
        let going = |time, speed| {
            let motion = Motion { velocity: Vec3::X * speed, ..Motion::default() };
            Snapshot { time, motion, ..Snapshot::default() }
        };
        let step = |replica: &mut Replica<()>, now| {
            let model = &mut ModelOf((), &mut NoModel);
            replica.read_inbox(model, &config);
            replica.timeline.keep_in_present();
            replica.step(now, Some(Motion::default()), 0.0, model, &config).unwrap().path.velocity.x
        };
        replica.handle_snapshot(going(1.0, 20.0), None, &config);
        step(&mut replica, 1.01);
        replica.handle_snapshot(going(1.01, -5.0), None, &config);
        let (at_once, later) = (step(&mut replica, 1.02), then(&mut replica));
        [at_once, step(&mut replica, later)]
    }

    #[test]
    fn news_of_a_rebound_waits_for_the_local_contact_but_not_for_long() {
        let touch = |replica: &mut Replica<()>| {
            replica.handle_contact(1.02, Touch::Replica, 25.0, &Config::shunt(100.0));
            1.03
        };
        assert_eq!(speeds(Config::shunt(100.0), |_| 1.03), [20.0, 20.0]);
        assert_eq!(speeds(Config::shunt(100.0), touch), [20.0, -5.0]);
        assert_eq!(speeds(Config::shunt(100.0), |_| 1.1), [20.0, -5.0]);
        assert_eq!(speeds(Config::hybrid(100.0), |_| 1.03), [-5.0, -5.0]);
    }
}
