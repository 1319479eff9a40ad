//! Physics Simulation Blending: how much of a replica belongs to local physics after a contact.

use super::Snapshot;

/// A contact after this long apart is a new impact, however gentle.
const APART_S: f64 = 0.25;
/// During a lasting contact, only a change of velocity as big as this is a new impact.
const FRESH_IMPACT_M_PER_S: f32 = 1.5;
/// The two screens' contacts are rarely further apart in time than this.
const SKEW_S: f64 = 0.04;
/// After a crash, a path that is predicted further ahead is no surer than local physics.
const FRESH_S: f64 = 0.09;
const AGREEING_M: f32 = 0.2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct BlendTuning {
    /// How long the weight takes to fall from 1 to 0.
    pub release_s: f64,
    /// It falls this many times faster again for each metre or radian that the body is off the path.
    pub haste_per_m: f32,
    /// The weight falls only this far while contact lasts, so that a pushed replica has mass and
    /// still returns to its master's path.
    pub contact_weight: f32,
    /// The longest that the weight stays at 1 for want of a snapshot from after the impact.
    pub longest_hold_s: f64,
    /// The longest that a snapshot of a rebound is kept back for the local contact to happen.
    pub longest_wait_s: f64,
    /// A rebound off another replica is kept back too, and not only one off the local master.
    pub waits_for_any_rebound: bool,
}

/// Times are on the master's clock.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blend {
    impact_at: f64,
    touched_at: f64,
    /// When the weight began to fall. Until then, every snapshot at hand is from before the impact.
    released_at: Option<f64>,
    /// The master has been told of the impact, so its snapshots are stale until they say that it felt it.
    is_reported: bool,
}

impl Default for Blend {
    fn default() -> Self {
        let never = f64::NEG_INFINITY;
        Self { impact_at: never, touched_at: never, released_at: Some(never), is_reported: false }
    }
}

impl Blend {
    pub(super) fn handle_contact(&mut self, now: f64, velocity_change: f32) {
        if now - self.touched_at > APART_S || velocity_change > FRESH_IMPACT_M_PER_S {
            (self.impact_at, self.released_at) = (now, None);
        }
        self.touched_at = now;
    }

    pub(super) fn touched_at(&self) -> f64 {
        self.touched_at
    }

    pub(super) fn handle_report(&mut self) {
        self.is_reported = self.released_at.is_none();
    }

    /// Lets the weight fall once the network knows of the impact.
    pub(super) fn review(&mut self, now: f64, newest: &Snapshot, tuning: &BlendTuning) {
        let informed = match newest.touched_you {
            true => newest.time >= self.impact_at,
            false => newest.time >= self.impact_at + SKEW_S && !self.is_reported,
        };
        if self.released_at.is_none() && (informed || now - self.impact_at > tuning.longest_hold_s)
        {
            (self.released_at, self.is_reported) = (Some(now), false);
        }
    }

    /// Hastens the release of a body that a fresh snapshot shows to be on the wrong course.
    pub(super) fn handle_dispute(
        &mut self,
        apart_m: f32,
        age_s: f64,
        step_s: f32,
        tuning: &BlendTuning,
    ) {
        if let Some(released_at) = self.released_at.as_mut().filter(|_| age_s < FRESH_S) {
            *released_at -=
                f64::from(tuning.haste_per_m * (apart_m - AGREEING_M).max(0.0) * step_s);
        }
    }

    pub(super) fn weight(&self, now: f64, tuning: &BlendTuning) -> f32 {
        let Some(released_at) = self.released_at else { return 1.0 };
        // The weight applies at every step and so compounds: it must leave 1 very slowly.
        let falling = |since: f64| 1.0 - ((now - since) / tuning.release_s).clamp(0.0, 1.0).powi(3);
        (falling(released_at) as f32).max(tuning.contact_weight * falling(self.touched_at) as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TUNING: BlendTuning = BlendTuning {
        release_s: 0.4,
        haste_per_m: 6.0,
        contact_weight: 0.9,
        longest_hold_s: 0.6,
        longest_wait_s: 0.1,
        waits_for_any_rebound: false,
    };

    fn from(time: f64) -> Snapshot {
        Snapshot { time, ..Snapshot::default() }
    }

    #[test]
    fn stale_snapshots_do_not_take_the_replica_back() {
        let mut blend = Blend::default();
        assert_eq!(blend.weight(10.0, &TUNING), 0.0);
        blend.handle_contact(10.0, 20.0);
        blend.review(10.3, &from(9.99), &TUNING);
        assert_eq!(blend.weight(10.3, &TUNING), 1.0);
        blend.review(10.35, &from(10.1), &TUNING);
        assert!(blend.weight(10.55, &TUNING) < 0.9);
        assert_eq!(blend.weight(10.76, &TUNING), 0.0);
    }

    #[test]
    fn only_a_fresh_snapshot_that_disagrees_hastens_the_release() {
        let weight = |apart_m, age_s| {
            let mut blend = Blend::default();
            blend.handle_contact(10.0, 20.0);
            blend.review(10.1, &from(10.05), &TUNING);
            blend.handle_dispute(apart_m, age_s, 0.1, &TUNING);
            blend.weight(10.2, &TUNING)
        };
        assert!(weight(0.1, 0.05) > 0.95 && weight(1.0, 0.2) > 0.95);
        assert!(weight(1.0, 0.05) < 0.8);
    }

    #[test]
    fn lasting_contact_lets_the_weight_fall_and_a_new_impact_restores_it() {
        let mut blend = Blend::default();
        for step in 0..240 {
            let now = f64::from(step) / 120.0;
            blend.handle_contact(now, 0.05);
            blend.review(now, &from(now - 0.05), &TUNING);
        }
        assert!(blend.weight(2.0, &TUNING) <= TUNING.contact_weight);
        blend.handle_contact(2.0, 5.0);
        assert_eq!(blend.weight(2.0, &TUNING), 1.0);
    }
}
