//! When a master sends a snapshot to one other player.

use super::predict::Predictor;
use super::{Snapshot, Tuning};

/// The base method's 20 Hz.
const BASELINE_GAP_S: f64 = 0.05;
/// Two frames: a snapshot in every frame would tell the receiver little more.
const SHORTEST_GAP_S: f64 = 0.03;
/// A parked vehicle still says so this often.
const PARKED_GAP_S: f64 = 0.58;
/// How many more snapshots follow a jump or a hit, in case the first is lost.
const REPEATS: u8 = 2;
/// The drift allowed doubles with every so many packets that are sent beyond the budget.
const DEBT_PER_DOUBLING: f32 = 8.0;
/// Between these shares of packets lost, the budget doubles and the drift allowed halves.
const LOSSY: [f32; 2] = [0.045, 0.1];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Cadence {
    Steady {
        gap_s: f64,
    },
    /// When the receiver's prediction has drifted from the truth.
    Surprise(SurpriseTuning),
}

impl Cadence {
    pub(crate) const BASELINE: Self = Self::Steady { gap_s: BASELINE_GAP_S };
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SurpriseTuning {
    /// For each [`Need`].
    pub far: Allowance,
    pub near: Allowance,
    pub closing: Allowance,
    pub touching: Allowance,
    /// An error in orientation counts as the drift of a point this far from the centre.
    pub lever_m: f32,
    /// Drift is judged this long after a snapshot would arrive, so that it leaves before it is needed.
    pub look_ahead_s: f32,
    /// Wilder driving than this many packets a second can follow is followed less closely. What is
    /// sent around a contact does not count.
    pub budget_per_s: f32,
}

/// A snapshot is due when either is reached.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    pub drift_m: f32,
    pub gap_s: f64,
}

/// How much accuracy a receiver needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    /// It shows this vehicle in the past.
    Far,
    /// It shows this vehicle in the present.
    Near,
    /// The two could touch before a later snapshot arrives.
    Closing,
    /// The two are in contact, or have just been.
    Touching,
    /// It runs a method that expects the baseline's rate.
    Steady,
}

/// What the sender knows of a receiver.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Audience {
    pub need: Need,
    /// The share of packets that do not reach it.
    pub loss: f32,
    pub round_trip_s: f32,
    /// How many receivers there are. They share the air, so each is allowed more drift in a crowd.
    pub size: usize,
}

impl Audience {
    /// From 1 on a clean link to 2 on a lossy one.
    fn redundancy(&self) -> f32 {
        1.0 + ((self.loss - LOSSY[0]) / (LOSSY[1] - LOSSY[0])).clamp(0.0, 1.0)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Schedule {
    /// The last snapshot sent, as the receiver decodes it.
    sent: Option<Snapshot>,
    next_steady: f64,
    repeats: u8,
    /// Packets sent beyond the budget.
    debt: f32,
}

impl Schedule {
    pub(crate) fn is_due(&self, current: &Snapshot, audience: &Audience, tuning: &Tuning) -> bool {
        let Some(sent) = &self.sent else { return true };
        if current.time <= sent.time {
            return false;
        }
        let Cadence::Surprise(surprise) = &tuning.cadence else {
            return current.time >= self.next_steady;
        };
        let thrift = (self.debt / DEBT_PER_DOUBLING).exp2() * (audience.size as f32).sqrt();
        let (allowance, thrift) = match audience.need {
            Need::Steady => return current.time >= self.next_steady,
            Need::Far => (surprise.far, thrift),
            Need::Near => (surprise.near, thrift),
            Need::Closing => (surprise.closing, 1.0),
            Need::Touching => (surprise.touching, 1.0),
        };
        let gap_s = current.time - sent.time;
        let is_parked = current.is_at_rest() && sent.is_at_rest();
        let longest_gap_s = if is_parked { PARKED_GAP_S } else { allowance.gap_s };
        let has_drifted = || {
            drift_m(sent, current, audience, surprise, tuning.predictor)
                > allowance.drift_m * thrift / audience.redundancy()
        };
        is_discontinuous(sent, current)
            || gap_s >= longest_gap_s
            || (gap_s > SHORTEST_GAP_S && (self.repeats > 0 || has_drifted()))
    }

    pub(crate) fn handle_sent(&mut self, snapshot: Snapshot, audience: &Audience, tuning: &Tuning) {
        let before = self.sent.replace(snapshot);
        let beat_s = match tuning.cadence {
            Cadence::Steady { gap_s } => gap_s,
            Cadence::Surprise(SurpriseTuning { budget_per_s, .. }) => {
                let gap_s = before.map_or(0.0, |before| snapshot.time - before.time) as f32;
                let spent = f32::from(matches!(audience.need, Need::Far | Need::Near));
                self.debt =
                    (self.debt + spent - budget_per_s * audience.redundancy() * gap_s).max(0.0);
                BASELINE_GAP_S
            }
        };
        if snapshot.time >= self.next_steady {
            // Keeps to the beat whatever the frame rate, and never catches up in a burst.
            self.next_steady = (self.next_steady + beat_s).max(snapshot.time + beat_s / 2.0);
        }
        self.repeats = match before {
            Some(before) if is_discontinuous(&before, &snapshot) => REPEATS,
            _ => self.repeats.saturating_sub(1),
        };
    }
}

/// How wrong the receiver is about to be, if it has only `sent`.
fn drift_m(
    sent: &Snapshot,
    current: &Snapshot,
    audience: &Audience,
    tuning: &SurpriseTuning,
    by: Predictor,
) -> f32 {
    let ahead_s = tuning.look_ahead_s + audience.round_trip_s / 2.0;
    let believed = by.predict(sent, (current.time - sent.time) as f32 + ahead_s);
    let expected = by.predict(current, ahead_s);
    believed.position.distance(expected.position)
        + believed.rotation.angle_between(expected.rotation) * tuning.lever_m
}

fn is_discontinuous(sent: &Snapshot, current: &Snapshot) -> bool {
    current.resets != sent.resets || (current.touched_you && !sent.touched_you)
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::motion::Motion;
    use crate::replication::Method;

    /// Of a vehicle that weaves `weave_m` to each side twice a second.
    fn packets_per_s(speed: f32, weave_m: f32, need: Need, loss: f32) -> f32 {
        rate_to(speed, weave_m, Audience { need, loss, round_trip_s: 0.0, size: 1 })
    }

    fn rate_to(speed: f32, weave_m: f32, audience: Audience) -> f32 {
        let tuning = Tuning::of(Method::Shunt);
        let (mut schedule, mut sent) = (Schedule::default(), 0.0);
        for t in (0..3600).map(|frame| frame as f32 / 60.0) {
            let (sin, cos) = (12.0 * t).sin_cos();
            let position = Vec3::new(weave_m * sin, 0.0, speed * t);
            let velocity = Vec3::new(weave_m * 12.0 * cos, 0.0, speed);
            let motion = Motion { position, velocity, ..Motion::default() };
            let snapshot = Snapshot { time: t.into(), motion, ..Snapshot::default() };
            if schedule.is_due(&snapshot, &audience, &tuning) {
                schedule.handle_sent(snapshot, &audience, &tuning);
                sent += 1.0;
            }
        }
        sent / 60.0
    }

    #[test]
    fn the_rate_follows_need_and_a_parked_vehicle_is_quiet_even_when_touched() {
        let [far, near, touching, steady] = [Need::Far, Need::Near, Need::Touching, Need::Steady]
            .map(|need| packets_per_s(30.0, 0.03, need, 0.0));
        assert!(far < near && near < touching && (steady - 20.0).abs() < 0.1);
        assert!(packets_per_s(0.0, 0.0, Need::Touching, 0.0) < 2.0);
    }

    #[test]
    fn each_of_a_crowd_is_sent_less_and_a_distant_link_more() {
        let one = Audience { need: Need::Near, loss: 0.0, round_trip_s: 0.0, size: 1 };
        let [crowd, one, slow] =
            [Audience { size: 15, ..one }, one, Audience { round_trip_s: 0.2, ..one }]
                .map(|audience| rate_to(30.0, 0.01, audience));
        assert!(crowd < one && one < slow, "{crowd} {one} {slow}");
    }

    #[test]
    fn the_wildest_driving_keeps_to_a_budget_that_loss_raises() {
        assert!((8.0..10.0).contains(&packets_per_s(30.0, 0.5, Need::Near, 0.02)));
        assert!((14.0..20.0).contains(&packets_per_s(30.0, 0.5, Need::Near, 0.1)));
    }
}
