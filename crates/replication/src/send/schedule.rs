//! When a master sends a snapshot to one peer.

use super::Beliefs;
use crate::connection::Fate;
use crate::loss_runs::HURRIED_GAP_S;
use crate::prediction::extrapolate;
use crate::snapshot::Snapshot;
use crate::wire::as_received;
use crate::{Bursts, Config, Input, OnError, SendPolicy};

/// The base method's rate.
pub(crate) const BASELINE_HZ: f64 = 20.0;
/// Two frames: a snapshot in every frame would tell the receiver little more.
const SHORTEST_GAP_S: f64 = 0.03;
/// A parked vehicle still says so this often, which is just before a heartbeat would.
const PARKED_GAP_S: f64 = 0.58;
/// How many more snapshots follow a teleport or a hit, in case the first is lost.
const REPEATS: u8 = 2;
/// A driven snapshot is allowed twice the error over a link with this round trip.
const DOUBLING_ROUND_TRIP_S: f32 = 0.2;
/// The error allowed doubles with every so many packets that are sent beyond the budget.
const DEBT_PER_DOUBLING: f32 = 8.0;
/// Between these shares of packets lost, the budget doubles and the error allowed halves. Less loss
/// cannot be told from none in the few packets of a minute.
const LOSSY: [f32; 2] = [0.045, 0.1];
/// The full redundancy then makes a repeat six times easier to earn.
const REPEAT_POWER: f32 = 2.6;

/// How much the local vehicle matters to a receiver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relevance {
    Far,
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
pub(crate) struct ReceiverState {
    pub relevance: Relevance,
    /// The share of packets that do not reach it.
    pub loss: f32,
    /// They are lost in runs, so it may have none of the last few.
    pub is_hurried: bool,
    pub round_trip_s: f32,
    /// Of the last snapshot.
    pub fate: Fate,
    /// How many receivers there are. They share the air, so each is allowed more error in a crowd.
    pub receivers: usize,
}

impl ReceiverState {
    /// From 1 on a clean link to 2 on a lossy one.
    fn redundancy(&self) -> f32 {
        1.0 + ((self.loss - LOSSY[0]) / (LOSSY[1] - LOSSY[0])).clamp(0.0, 1.0)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Schedule<I> {
    /// The last snapshot sent, as the receiver decodes it.
    pub sent: Option<Snapshot<I>>,
    /// Its exact time.
    sent_time: f64,
    /// When a steady rate next calls for one.
    pub next_steady: f64,
    repeats: u8,
    /// What the receiver believes, should that snapshot have been lost.
    if_lost: Option<Snapshot<I>>,
    /// Packets sent beyond the budget.
    debt: f32,
}

impl<I: Input> Schedule<I> {
    /// `current` has its acceleration, whether or not that would be sent.
    pub(crate) fn is_due(
        &self,
        current: &Snapshot<I>,
        early: Bursts,
        receiver: &ReceiverState,
        beliefs: &Beliefs<I>,
        config: &Config,
    ) -> bool {
        let Some(sent) = &self.sent else { return true };
        let gap_s = current.time - self.sent_time;
        if gap_s <= 0.0 {
            return false;
        }
        let SendPolicy::OnError(policy) = &config.send else {
            return current.time >= self.next_steady;
        };
        let limiter = (self.debt / DEBT_PER_DOUBLING).exp2();
        let (tolerances, strictness) = match sent.acceleration {
            // No packet can mend what happens while it travels, so a slower link is held to less.
            None => (&policy.driven, (1.0 + receiver.round_trip_s / DOUBLING_ROUND_TRIP_S).recip()),
            // A curve is replaced so often that a closer watch does more than a repeat would.
            Some(_) => (&policy.extrapolated, receiver.redundancy()),
        };
        let (tolerance, tolerance_scale) = match receiver.relevance {
            Relevance::Steady => return current.time >= self.next_steady,
            Relevance::Far => (tolerances.far, limiter),
            Relevance::Near => (tolerances.near, limiter * (receiver.receivers as f32).sqrt()),
            Relevance::Closing => (tolerances.closing, 1.0),
            Relevance::Touching => (tolerances.touching, 1.0),
        };
        let stated_m = tolerance.error_m * tolerance_scale;
        let allowed_m = stated_m / strictness;
        let is_parked = current.is_parked(config) && sent.is_parked(config);
        let ahead_s = tolerances.look_ahead_s + receiver.round_trip_s / 2.0;
        let error_m = |newest: &Snapshot<I>| {
            let believed = beliefs.at(newest, current.time + f64::from(ahead_s), config);
            believed.distance(&extrapolate(current, ahead_s, config), tolerances.lever_m)
        };
        let risked_m = match receiver.fate {
            Fate::Arrived => f32::INFINITY,
            Fate::Lost => allowed_m,
            Fate::Unknown => {
                stated_m * policy.repeat_factor / receiver.redundancy().powf(REPEAT_POWER)
            }
        };
        let is_wrong = || {
            error_m(sent) > early.error_share * allowed_m
                || self.if_lost.is_some_and(|it| error_m(&it) > risked_m)
        };
        is_discontinuous(sent, current)
            || gap_s >= early.gap_share * if is_parked { PARKED_GAP_S } else { tolerance.gap_s }
            || (receiver.is_hurried && gap_s >= early.gap_share * HURRIED_GAP_S)
            || (gap_s > SHORTEST_GAP_S && (self.repeats > 0 || is_wrong()))
    }

    pub(crate) fn handle_sent(
        &mut self,
        snapshot: &Snapshot<I>,
        is_driven: bool,
        receiver: &ReceiverState,
        beliefs: &Beliefs<I>,
        config: &Config,
    ) {
        let acceleration = snapshot.acceleration.filter(|_| !is_driven);
        let before =
            self.sent.replace(as_received(&Snapshot { acceleration, ..*snapshot }, config));
        if receiver.fate != Fate::Lost || self.if_lost.is_none() || !is_driven {
            let as_curve = |before| beliefs.as_curve(&before, snapshot.time, config);
            self.if_lost = before.filter(|_| is_driven).map(as_curve);
        }
        let gap_s = snapshot.time - std::mem::replace(&mut self.sent_time, snapshot.time);
        let beat_s = match config.send {
            SendPolicy::Steady { hz } => hz.recip(),
            SendPolicy::OnError(OnError { budget_per_s, .. }) => {
                let spent = matches!(receiver.relevance, Relevance::Far | Relevance::Near)
                    && !receiver.is_hurried;
                let earned = budget_per_s * receiver.redundancy() * (gap_s as f32).max(1e-6);
                self.debt = (self.debt + f32::from(spent) - earned).max(0.0);
                BASELINE_HZ.recip()
            }
        };
        if before.is_none() || snapshot.time >= self.next_steady {
            // Keeps to the beat whatever the frame rate, and never catches up in a burst.
            let on_beat = before.map_or(f64::MIN, |_| self.next_steady + beat_s);
            self.next_steady = on_beat.max(snapshot.time + beat_s / 2.0);
        }
        self.repeats = match before {
            Some(before) if is_discontinuous(&before, snapshot) => REPEATS,
            _ => self.repeats.saturating_sub(1),
        };
    }
}

fn is_discontinuous<I>(sent: &Snapshot<I>, current: &Snapshot<I>) -> bool {
    current.teleports != sent.teleports || (current.touched_you && !sent.touched_you)
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::Motion;

    fn receiver(relevance: Relevance, loss: f32) -> ReceiverState {
        let (fate, is_hurried) = (Fate::Unknown, false);
        ReceiverState { relevance, loss, is_hurried, round_trip_s: 0.0, fate, receivers: 1 }
    }

    /// Of a vehicle that weaves `weave_m` to each side twice a second.
    fn packets_per_s(speed: f32, weave_m: f32, receiver: ReceiverState) -> f32 {
        let config = Config::shunt(60.0);
        let (mut schedule, mut sent) = (Schedule::<()>::default(), 0.0);
        for t in (0..3600).map(|frame| frame as f32 / 60.0) {
            let (sin, cos) = (12.0 * t).sin_cos();
            let position = Vec3::new(weave_m * sin, 0.0, speed * t);
            let velocity = Vec3::new(weave_m * 12.0 * cos, 0.0, speed);
            let motion = Motion { position, velocity, ..Motion::default() };
            let acceleration = Some(Vec3::ZERO);
            let snapshot = Snapshot { time: t.into(), motion, acceleration, ..Snapshot::default() };
            if schedule.is_due(&snapshot, Bursts::OFF, &receiver, &Beliefs::default(), &config) {
                schedule.handle_sent(&snapshot, false, &receiver, &Beliefs::default(), &config);
                sent += 1.0;
            }
        }
        sent / 60.0
    }

    #[test]
    fn the_rate_follows_relevance_and_a_parked_vehicle_is_quiet_even_when_touched() {
        let [far, near, touching, steady] =
            [Relevance::Far, Relevance::Near, Relevance::Touching, Relevance::Steady]
                .map(|relevance| packets_per_s(30.0, 0.03, receiver(relevance, 0.0)));
        assert!(far < near && near < touching && (steady - 20.0).abs() < 0.1);
        assert!(packets_per_s(0.0, 0.0, receiver(Relevance::Touching, 0.0)) < 2.0);
    }

    #[test]
    fn each_of_a_crowd_is_sent_less_and_a_distant_link_more() {
        let one = receiver(Relevance::Near, 0.0);
        let [crowd, one, slow] = [
            ReceiverState { receivers: 15, ..one },
            one,
            ReceiverState { round_trip_s: 0.2, ..one },
        ]
        .map(|receiver| packets_per_s(30.0, 0.01, receiver));
        assert!(crowd < one && one < slow, "{crowd} {one} {slow}");
    }

    #[test]
    fn the_wildest_driving_keeps_to_a_budget_that_loss_raises() {
        let SendPolicy::OnError(policy) = Config::shunt(60.0).send else { unreachable!() };
        let [clean, lossy] = [0.02, 0.1].map(|loss| {
            packets_per_s(30.0, 0.5, receiver(Relevance::Near, loss)) / policy.budget_per_s
        });
        assert!((0.85..1.1).contains(&clean) && (1.5..2.2).contains(&lossy), "{clean} {lossy}");
    }
}
