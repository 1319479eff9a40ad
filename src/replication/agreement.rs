//! Agreeing on impacts: a hit that happened on either screen happens to both vehicles.
//!
//! Each master reports the hits that it gives. The other, if it felt much less, takes the rest.
//! Where both felt the hit, neither changes anything: their own physics is closer to the truth than
//! a correction that comes late.

use std::collections::VecDeque;

use glam::Vec3;

use crate::motion::Motion;

/// Contact after this long apart is a new hit.
const APART_S: f64 = 0.25;
/// A hit is summed over this long before it is reported.
const HIT_S: f64 = 0.02;
/// A hit that changes neither vehicle's velocity by this much is not reported.
const LEAST_M_PER_S: f32 = 1.0;
/// The same hit can come this much earlier or later on the other screen.
const EARLIER_S: f64 = 0.25;
const LATER_S: f64 = 0.08;
/// A master that felt this share of a hit has felt it.
const FELT_SHARE: f32 = 0.5;
/// A hit from longer ago would come out of nowhere.
const STALE_S: f64 = 0.6;

/// What a master did to the replica of the player that this is sent to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ImpactReport {
    /// When the hit began, on the clock of the player that was hit.
    pub time: f64,
    /// Of the replica, in world space.
    pub velocity_change: Vec3,
    /// How fast that left it going, in the direction of the change.
    pub exit_speed: f32,
    /// Where it was struck, in its own frame.
    pub arm: Vec3,
}

/// One step's contact between the local master and a replica.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blow {
    pub point: Vec3,
    pub master_change: Vec3,
    pub replica_change: Vec3,
    /// At the end of the step.
    pub replica: Motion,
}

/// What the local master still has to take of a hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shortfall {
    pub velocity_change: Vec3,
    pub point: Vec3,
}

/// The dealings with one other player. Times are on the local clock.
#[derive(Debug, Default)]
pub(crate) struct Agreement {
    /// The master's recent changes of velocity from this player, oldest first.
    felt: VecDeque<(f64, Vec3)>,
    /// The hit that is being given, and the greatest change that it has made to the master.
    giving: Option<(ImpactReport, f32)>,
    received: Option<ImpactReport>,
    /// Of the latest report received, so that none is taken twice.
    heard_of: Option<f64>,
}

impl Agreement {
    pub(crate) fn handle_blow(&mut self, time: f64, blow: &Blow) {
        let is_fresh = self.felt.back().is_none_or(|&(last, _)| time - last > APART_S);
        if self.giving.is_none() && (is_fresh || blow.replica_change.length() > LEAST_M_PER_S) {
            let arm = blow.replica.rotation.inverse() * (blow.point - blow.replica.position);
            let report = ImpactReport { time, velocity_change: Vec3::ZERO, exit_speed: 0.0, arm };
            self.giving = Some((report, 0.0));
        }
        if let Some((report, own_change)) = &mut self.giving {
            report.velocity_change += blow.replica_change;
            report.exit_speed =
                blow.replica.velocity.dot(report.velocity_change.normalize_or_zero());
            *own_change += blow.master_change.length();
        }
        self.note_felt(time, blow.master_change);
    }

    fn note_felt(&mut self, time: f64, change: Vec3) {
        self.felt.push_back((time, change));
        while self.felt[0].0 < time - STALE_S - EARLIER_S {
            self.felt.pop_front();
        }
    }

    /// A hit to tell the other player of, whose clock is `clock_lead` ahead.
    pub(crate) fn poll_report(&mut self, now: f64, clock_lead: f64) -> Option<ImpactReport> {
        let (report, own_change) = self.giving.take_if(|(report, _)| now - report.time >= HIT_S)?;
        let report = ImpactReport { time: report.time + clock_lead, ..report };
        let matters = own_change.max(report.velocity_change.length()) > LEAST_M_PER_S;
        matters.then_some(report)
    }

    pub(crate) fn handle_report(&mut self, report: ImpactReport, now: f64) {
        let is_timely = (-LATER_S..STALE_S).contains(&(now - report.time));
        if is_timely && self.heard_of.is_none_or(|latest| report.time > latest) {
            self.heard_of = Some(report.time);
            // Of two that wait together, the greater matters more.
            let size = |report: &ImpactReport| report.velocity_change.length();
            self.received = self.received.filter(|old| size(old) > size(&report)).or(Some(report));
        }
    }

    /// Call it after each physics step.
    pub(crate) fn poll_shortfall(&mut self, now: f64, master: &Motion) -> Option<Shortfall> {
        let report = self.received.take_if(|report| now - report.time >= LATER_S)?;
        let (direction, given) = report.velocity_change.normalize_and_length();
        let since = self.felt.iter().filter(|&&(time, _)| time > report.time - EARLIER_S);
        let felt: f32 = since.map(|(_, change)| change.length()).sum();
        // Never faster than the hit itself would have left it, so that no energy is made.
        let owed = (given - felt).min(report.exit_speed - master.velocity.dot(direction));
        if felt >= FELT_SHARE * given || owed <= 0.0 {
            return None;
        }
        self.note_felt(now, direction * owed);
        // Level with the centre, as a hit in local physics is.
        let point = master.position + master.rotation * report.arm.with_y(0.0);
        Some(Shortfall { velocity_change: direction * owed, point })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn going(speed: f32) -> Motion {
        Motion { velocity: Vec3::X * speed, ..Motion::default() }
    }

    /// Sends a parked replica off at `speed`.
    fn blow(speed: f32) -> Blow {
        let change = Vec3::X * speed;
        Blow {
            point: -Vec3::X,
            master_change: -change,
            replica_change: change,
            replica: going(speed),
        }
    }

    fn report() -> ImpactReport {
        let mut giver = Agreement::default();
        giver.handle_blow(10.0, &blow(12.0));
        let report = giver.poll_report(10.03, 40.0).unwrap();
        assert_eq!(giver.poll_report(10.05, 40.0), None);
        report
    }

    #[test]
    fn a_missed_hit_is_taken_once_however_often_it_is_reported() {
        let mut taker = Agreement::default();
        taker.handle_report(report(), 50.1);
        let expected = Shortfall { velocity_change: Vec3::X * 12.0, point: -Vec3::X };
        assert_eq!(taker.poll_shortfall(50.1, &going(0.0)), Some(expected));
        taker.handle_report(report(), 50.2);
        assert_eq!(taker.poll_shortfall(50.2, &going(0.0)), None);
    }

    #[test]
    fn a_hit_that_was_felt_early_or_late_is_not_taken_again() {
        for felt_at in [49.9, 50.06] {
            let mut taker = Agreement::default();
            taker.handle_report(report(), 50.03);
            assert_eq!(taker.poll_shortfall(50.04, &going(0.0)), None);
            taker.handle_blow(felt_at, &blow(-9.0));
            assert_eq!(taker.poll_shortfall(50.1, &going(9.0)), None);
        }
    }

    #[test]
    fn a_vehicle_that_is_already_leaving_takes_only_the_rest() {
        let mut taker = Agreement::default();
        taker.handle_report(report(), 50.1);
        assert_eq!(taker.poll_shortfall(50.1, &going(8.0)).unwrap().velocity_change, Vec3::X * 4.0);
    }

    #[test]
    fn a_report_from_long_ago_or_from_the_future_changes_nothing() {
        for now in [51.0, 49.0] {
            let mut taker = Agreement::default();
            taker.handle_report(report(), now);
            assert_eq!(taker.poll_shortfall(now.max(50.1), &going(0.0)), None);
        }
    }
}
