//! When a master sends a snapshot to one other player.

use super::predict::Predictor;
use super::{Snapshot, Tuning};

/// A parked vehicle still says so this often, well inside the limit of silence.
const PARKED_GAP_S: f64 = 0.55;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Cadence {
    Steady {
        gap_s: f64,
    },
    /// When the receiver's prediction has drifted from the truth.
    Surprise(SurpriseTuning),
}

impl Cadence {
    /// The base method's 20 Hz.
    pub(crate) const BASELINE: Self = Self::Steady { gap_s: 0.05 };
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SurpriseTuning {
    /// The drift allowed for a receiver that shows the present, and for one that does not.
    pub near_m: f32,
    pub far_m: f32,
    /// An error in orientation counts as the drift of a point this far from the centre.
    pub lever_m: f32,
    /// Drift is judged this far ahead, so that a snapshot leaves before it is needed.
    pub look_ahead_s: f32,
}

/// What the sender knows of a receiver.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Audience {
    /// It shows this vehicle in the present.
    pub is_near: bool,
    /// The two could touch before another snapshot would arrive.
    pub is_about_to_touch: bool,
    /// It runs a method that needs the baseline's rate.
    pub needs_steady: bool,
    /// The share of packets that do not reach it.
    pub loss: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Schedule {
    /// The last snapshot sent, as the receiver decodes it.
    sent: Option<Snapshot>,
    next_steady: f64,
    /// Snapshots still owed after a jump or a hit, in case the first was lost.
    repeats: u8,
}

impl Schedule {
    pub(crate) fn is_due(&self, current: &Snapshot, audience: &Audience, tuning: &Tuning) -> bool {
        let Some(sent) = &self.sent else { return true };
        if current.time <= sent.time {
            return false;
        }
        match tuning.cadence {
            Cadence::Surprise(surprise) if !audience.needs_steady => {
                self.is_surprising(sent, current, audience, &surprise, tuning.predictor)
            }
            _ => current.time >= self.next_steady,
        }
    }

    fn is_surprising(
        &self,
        sent: &Snapshot,
        current: &Snapshot,
        audience: &Audience,
        tuning: &SurpriseTuning,
        predictor: Predictor,
    ) -> bool {
        let gap_s = current.time - sent.time;
        if is_discontinuous(sent, current) || (self.repeats > 0 && gap_s > 0.03) {
            return true;
        }
        let is_parked = current.motion.velocity.length() < 0.2;
        let longest_gap_s = if is_parked {
            PARKED_GAP_S
        } else if audience.is_near {
            0.25
        } else {
            0.35
        };
        if gap_s >= longest_gap_s {
            return true;
        }
        let believed = predictor.predict(sent, gap_s as f32 + tuning.look_ahead_s);
        let expected = predictor.predict(current, tuning.look_ahead_s);
        let drift_m = believed.position.distance(expected.position)
            + believed.rotation.angle_between(expected.rotation) * tuning.lever_m;
        let _ = (audience.loss, audience.is_about_to_touch);
        gap_s > 0.03 && drift_m > if audience.is_near { tuning.near_m } else { tuning.far_m }
    }

    pub(crate) fn handle_sent(&mut self, snapshot: Snapshot, tuning: &Tuning) {
        let gap_s = match tuning.cadence {
            Cadence::Steady { gap_s } => gap_s,
            Cadence::Surprise(_) => 0.05,
        };
        if snapshot.time >= self.next_steady {
            // Keeps to the beat whatever the frame rate, and never catches up in a burst.
            self.next_steady = (self.next_steady + gap_s).max(snapshot.time + gap_s / 2.0);
        }
        self.repeats = match self.sent.replace(snapshot) {
            Some(before) if is_discontinuous(&before, &snapshot) => 2,
            _ => self.repeats.saturating_sub(1),
        };
    }
}

fn is_discontinuous(sent: &Snapshot, current: &Snapshot) -> bool {
    current.resets != sent.resets || (current.touched_you && !sent.touched_you)
}
