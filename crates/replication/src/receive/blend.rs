//! Physics Simulation Blending: how much of a replica belongs to local physics after a contact.

use super::Touch;
use crate::snapshot::Snapshot;
use crate::{Blending, Config};

/// A contact after this long apart is a new impact, however gentle.
const APART_S: f64 = 0.25;
/// The two screens' contacts are rarely further apart in time than this.
const SKEW_S: f64 = 0.04;
/// After a crash, a path that is predicted further ahead is no surer than local physics.
const FRESH_S: f64 = 0.09;
/// The weight is the share that local physics keeps over this long.
const WEIGHT_SPAN_S: f32 = 1.0 / 120.0;

/// Times are on the master's clock.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blend {
    impact_at: f64,
    touched_at: f64,
    /// When the weight began to fall. Until then, every snapshot at hand is from before the impact.
    released_at: Option<f64>,
    /// The master has been told of the impact, so its snapshots are stale until they say that it felt it.
    is_reported: bool,
    /// It was with a prop, which the old path would hit again, so it waits for as long as it takes.
    is_prop: bool,
    /// From 0 while the body is on the network's path, to 1 when it is well off it.
    disagreement: f32,
}

impl Default for Blend {
    fn default() -> Self {
        let never = f64::NEG_INFINITY;
        Self {
            impact_at: never,
            touched_at: never,
            released_at: Some(never),
            is_reported: false,
            is_prop: false,
            disagreement: 0.0,
        }
    }
}

impl Blend {
    pub(super) fn handle_contact(
        &mut self,
        now: f64,
        touch: Touch,
        velocity_change: f32,
        config: &Config,
    ) {
        // Most props are too light to make a snapshot stale.
        let is_new = touch != Touch::Prop && now - self.touched_at > APART_S;
        if is_new || velocity_change > config.impacts.fresh_m_per_s {
            (self.impact_at, self.released_at, self.is_prop) = (now, None, touch == Touch::Prop);
        }
        (self.touched_at, self.is_prop) = (now, self.is_prop && touch == Touch::Prop);
    }

    pub(super) fn impact_at(&self) -> f64 {
        self.impact_at
    }

    pub(super) fn touched_at(&self) -> f64 {
        self.touched_at
    }

    pub(super) fn handle_report(&mut self) {
        self.is_reported = self.released_at.is_none();
    }

    /// Lets the weight fall once the network knows of the impact.
    pub(super) fn review<I>(&mut self, now: f64, newest: &Snapshot<I>, blending: &Blending) {
        let informed = match newest.touched_you {
            true => newest.time >= self.impact_at,
            false => newest.time >= self.impact_at + SKEW_S && !self.is_reported,
        };
        let has_waited = !self.is_prop && now - self.impact_at > blending.longest_hold_s;
        if self.released_at.is_none() && (informed || has_waited) {
            (self.released_at, self.is_reported) = (Some(now), false);
        }
    }

    /// Hastens the release of a body that a fresh snapshot shows to be on the wrong course.
    pub(super) fn handle_disagreement(
        &mut self,
        apart_m: f32,
        age_s: f64,
        step_s: f32,
        blending: &Blending,
    ) {
        self.disagreement = (apart_m / blending.agreeing_m).min(1.0).powi(2);
        if let Some(released_at) = self.released_at.as_mut().filter(|_| age_s < FRESH_S) {
            *released_at -= f64::from(
                blending.release_speedup_per_m * (apart_m - blending.agreeing_m).max(0.0) * step_s,
            );
        }
    }

    pub(super) fn weight(&self, now: f64, blending: &Blending) -> f32 {
        let Some(released_at) = self.released_at else { return 1.0 };
        let resting = blending.agreeing_weight
            + (blending.contact_weight - blending.agreeing_weight) * self.disagreement;
        // The weight applies at every step and so compounds: it must leave 1 very slowly.
        let falling =
            |since: f64| 1.0 - ((now - since) / blending.release_s).clamp(0.0, 1.0).powi(3);
        (falling(released_at) as f32).max(resting * falling(self.touched_at) as f32)
    }
}

/// The share that local physics keeps in one step, so that a blend takes as long at any step rate.
pub(super) fn share_of_step(weight: f32, step_s: f32) -> f32 {
    weight.powf(step_s / WEIGHT_SPAN_S)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn config() -> Config {
        Config::shunt(120.0)
    }

    fn from(time: f64) -> Snapshot<()> {
        Snapshot { time, ..Snapshot::default() }
    }

    #[test]
    fn stale_snapshots_do_not_take_the_replica_back() {
        let mut blend = Blend::default();
        assert_eq!(blend.weight(10.0, &config().blending), 0.0);
        blend.handle_contact(10.0, Touch::Master, 20.0, &config());
        blend.review(10.3, &from(9.99), &config().blending);
        assert_eq!(blend.weight(10.3, &config().blending), 1.0);
        blend.review(10.35, &from(10.1), &config().blending);
        assert!(blend.weight(10.55, &config().blending) < 0.9);
        assert_eq!(blend.weight(10.76, &config().blending), 0.0);
    }

    #[test]
    fn only_a_fresh_snapshot_that_disagrees_hastens_the_release() {
        let weight = |apart_m, age_s| {
            let mut blend = Blend::default();
            blend.handle_contact(10.0, Touch::Master, 20.0, &config());
            blend.review(10.1, &from(10.05), &config().blending);
            blend.handle_disagreement(apart_m, age_s, 0.1, &config().blending);
            blend.weight(10.2, &config().blending)
        };
        assert!(weight(0.1, 0.05) > 0.95 && weight(1.0, 0.2) > 0.95);
        assert!(weight(1.0, 0.05) < 0.8);
    }

    #[test]
    fn lasting_contact_lets_the_weight_fall_and_a_new_impact_restores_it() {
        let mut blend = Blend::default();
        for step in 0..240 {
            let now = f64::from(step) / 120.0;
            blend.handle_contact(now, Touch::Master, 0.05, &config());
            blend.review(now, &from(now - 0.05), &config().blending);
        }
        assert!(blend.weight(2.0, &config().blending) <= config().blending.agreeing_weight);
        blend.handle_contact(2.0, Touch::Master, 5.0, &config());
        assert_eq!(blend.weight(2.0, &config().blending), 1.0);
    }
}
