//! Agreeing on impacts: a hit that happened on either screen happens to both vehicles.
//!
//! Each master reports the hits that it gives. The other, if it felt much less, takes the rest.
//! Where both felt the hit, neither changes anything: their own physics is closer to the truth than
//! a correction that comes late.

use std::collections::VecDeque;

use glam::Vec3;

use crate::snapshot::SILENCE_LIMIT_S;
use crate::{Config, Motion};

/// Contact after this long apart is a new hit.
const APART_S: f64 = 0.25;
/// A hit is summed over this long before it is reported.
const HIT_S: f64 = 0.02;
/// The same hit can come this much earlier or later on the other screen.
const EARLIER_S: f64 = 0.25;
const LATER_S: f64 = 0.08;
/// A master that felt this share of a hit has felt it.
const FELT_SHARE: f32 = 0.5;
/// A hit from longer ago would come out of nowhere, since whoever gave it has been a ghost.
pub(crate) const STALE_S: f64 = SILENCE_LIMIT_S;
/// Of reports about one pair of vehicles.
const MOST_UNACKNOWLEDGED: usize = 3;

/// What a master did to the replica of one of the recipient's vehicles.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ImpactReport {
    pub serial: u8,
    /// When the hit began.
    pub time: f64,
    /// Of the replica, in world space.
    pub velocity_change: Vec3,
    /// How fast that left it going, in the direction of the change.
    pub exit_speed: f32,
    /// Where it was struck, in its own frame.
    pub arm: Vec3,
    /// Where it was believed to be.
    pub position: Vec3,
}

impl ImpactReport {
    pub(crate) const SERIAL_BITS: u32 = 4;

    fn size(&self) -> f32 {
        self.velocity_change.length()
    }
}

/// One step's contact between the local master and a replica.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactImpulse {
    pub point: Vec3,
    pub master_change: Vec3,
    pub replica_change: Vec3,
    /// At the end of the step.
    pub replica: Motion,
}

/// What the local master still has to take of a hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MissedImpulse {
    pub velocity_change: Vec3,
    pub point: Vec3,
}

/// The hits that one master gave to one replica, until it has acknowledged them. Times are on the local clock.
#[derive(Debug, Default)]
pub(crate) struct ImpactReporter {
    touched_at: Option<f64>,
    /// The hit that is being given, and the change that it has made to the master.
    giving: Option<(ImpactReport, f32)>,
    /// Oldest first, and each greater than the next.
    unacknowledged: Vec<ImpactReport>,
    /// When they last went, if all have.
    sent_at: Option<f64>,
    serial: u8,
}

impl ImpactReporter {
    pub(crate) fn handle_contact(&mut self, time: f64, contact: &ContactImpulse, config: &Config) {
        let is_fresh = self.touched_at.replace(time).is_none_or(|last| time - last > APART_S);
        let is_hard = contact.replica_change.length() > config.impacts.least_reported_m_per_s;
        if self.giving.is_none() && (is_fresh || is_hard) {
            let Motion { position, rotation, .. } = contact.replica;
            let arm = rotation.inverse() * (contact.point - position);
            self.giving = Some((ImpactReport { time, arm, position, ..Default::default() }, 0.0));
        }
        if let Some((report, own_change)) = &mut self.giving {
            report.velocity_change += contact.replica_change;
            report.exit_speed =
                contact.replica.velocity.dot(report.velocity_change.normalize_or_zero());
            *own_change += contact.master_change.length();
        }
    }

    /// Returns whether a hit has just been summed, and is to be reported.
    pub(crate) fn advance(&mut self, now: f64, config: &Config) -> bool {
        self.unacknowledged.retain(|report| now - report.time <= STALE_S);
        let summed = self.giving.take_if(|(report, _)| now - report.time >= HIT_S);
        let Some((report, _)) = summed.filter(|(report, own_change)| {
            own_change.max(report.velocity_change.length()) > config.impacts.least_reported_m_per_s
        }) else {
            return false;
        };
        self.serial = (self.serial + 1) % (1 << ImpactReport::SERIAL_BITS);
        // A report may stand in for a smaller one, but never for a greater.
        self.unacknowledged.retain(|older| older.size() > report.size());
        self.unacknowledged.truncate(MOST_UNACKNOWLEDGED - 1);
        self.unacknowledged.push(ImpactReport { serial: self.serial, ..report });
        self.sent_at = None;
        true
    }

    pub(crate) fn is_due(&self, now: f64, resend_s: f64) -> bool {
        !self.unacknowledged.is_empty() && self.sent_at.is_none_or(|at| now - at >= resend_s)
    }

    pub(crate) fn waiting(&self) -> usize {
        self.unacknowledged.len()
    }

    /// A report is worthless if late, so it rides on every message instead of waiting to be missed.
    pub(crate) fn send(&mut self, now: f64) -> &[ImpactReport] {
        self.sent_at = Some(now);
        &self.unacknowledged
    }

    /// Older reports rode with that one.
    pub(crate) fn handle_ack(&mut self, serial: u8) {
        let newest = self.unacknowledged.iter().position(|report| report.serial == serial);
        self.unacknowledged.drain(..newest.map_or(0, |at| at + 1));
    }
}

/// The hits that one master took from one replica. Times are on the local clock.
#[derive(Debug, Default)]
pub(crate) struct ImpactReconciler {
    /// The master's recent changes of velocity from this peer, oldest first.
    felt: VecDeque<(f64, f32)>,
    received: Option<ImpactReport>,
    /// Of the latest report, on its sender's clock, so that none is taken twice. A hub's idea of that
    /// time wavers, but by less than two reports can be apart.
    heard_of: Option<f64>,
}

impl ImpactReconciler {
    pub(crate) fn handle_felt(&mut self, time: f64, change_m_per_s: f32) {
        self.felt.push_back((time, change_m_per_s));
        while self.felt[0].0 < time - STALE_S - EARLIER_S {
            self.felt.pop_front();
        }
    }

    /// The report's time is on the peer's clock, which is `clock_lead` ahead.
    pub(crate) fn handle_report(&mut self, report: ImpactReport, now: f64, clock_lead: f64) {
        let local = ImpactReport { time: report.time - clock_lead, ..report };
        let is_timely = (-LATER_S..STALE_S).contains(&(now - local.time));
        if is_timely && self.heard_of.is_none_or(|latest| report.time > latest + HIT_S / 2.0) {
            self.heard_of = Some(report.time);
            // Of two that wait together, the greater matters more.
            self.received = self.received.filter(|old| old.size() > local.size()).or(Some(local));
        }
    }

    /// Call it after each physics step. `was_there` checks a report against the master's history.
    pub(crate) fn poll_missed(
        &mut self,
        now: f64,
        master: &Motion,
        was_there: impl FnOnce(&ImpactReport) -> bool,
    ) -> Option<MissedImpulse> {
        let report =
            self.received.take_if(|report| now - report.time >= LATER_S).filter(was_there)?;
        let (direction, given) = report.velocity_change.normalize_and_length();
        let since = self.felt.iter().filter(|&&(time, _)| time > report.time - EARLIER_S);
        let felt: f32 = since.map(|(_, change)| change).sum();
        // Never faster than the hit itself would have left it, so that no energy is made.
        let owed = (given - felt).min(report.exit_speed - master.velocity.dot(direction));
        if felt >= FELT_SHARE * given || owed <= 0.0 {
            return None;
        }
        self.handle_felt(now, owed);
        let point = master.position + master.rotation * report.arm;
        Some(MissedImpulse { velocity_change: direction * owed, point })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The giver's clock is this far ahead of the taker's.
    const LEAD_S: f64 = -40.0;

    fn going(speed: f32) -> Motion {
        Motion { velocity: Vec3::X * speed, ..Motion::default() }
    }

    /// It has sent a parked replica off at 12 m/s.
    fn giver() -> ImpactReporter {
        let (mut giver, config, change) =
            (ImpactReporter::default(), Config::shunt(120.0), Vec3::X * 12.0);
        let contact = ContactImpulse {
            point: -Vec3::X,
            master_change: -change,
            replica_change: change,
            replica: going(12.0),
        };
        giver.handle_contact(10.0, &contact, &config);
        assert_eq!(
            [10.01, 10.03, 10.05].map(|now| giver.advance(now, &config)),
            [false, true, false]
        );
        giver
    }

    fn taker(arrived: f64) -> ImpactReconciler {
        let mut taker = ImpactReconciler::default();
        taker.handle_report(giver().send(10.05)[0], arrived, LEAD_S);
        taker
    }

    #[test]
    fn a_report_is_repeated_until_it_is_acknowledged() {
        let mut giver = giver();
        let serial = giver.send(10.05)[0].serial;
        giver.handle_ack(serial + 1);
        assert!(!giver.is_due(10.1, 0.2) && giver.is_due(10.3, 0.2));
        giver.handle_ack(serial);
        assert_eq!(giver.send(10.3), []);
    }

    #[test]
    fn a_small_second_hit_does_not_displace_a_large_one_that_was_lost() {
        let (mut giver, config, change) = (giver(), Config::shunt(120.0), Vec3::X * 2.0);
        let (point, replica) = (-Vec3::X, going(14.0));
        let nudge =
            ContactImpulse { point, master_change: -change, replica_change: change, replica };
        giver.handle_contact(10.06, &nudge, &config);
        assert!(giver.advance(10.09, &config));
        let (mut taker, reports) = (ImpactReconciler::default(), giver.send(10.09).to_vec());
        reports.iter().for_each(|&report| taker.handle_report(report, 50.2, LEAD_S));
        assert_eq!(taker.poll_missed(50.2, &going(0.0), |_| true).unwrap().velocity_change.x, 12.0);
        giver.handle_ack(reports[1].serial);
        assert_eq!(giver.send(10.3), []);
    }

    #[test]
    fn a_missed_hit_is_taken_once_however_often_it_is_reported() {
        let mut taker = taker(50.1);
        let expected = MissedImpulse { velocity_change: Vec3::X * 12.0, point: -Vec3::X };
        assert_eq!(taker.poll_missed(50.1, &going(0.0), |_| true), Some(expected));
        taker.handle_report(giver().send(10.1)[0], 50.2, LEAD_S - 0.001);
        assert_eq!(taker.poll_missed(50.2, &going(0.0), |_| true), None);
    }

    #[test]
    fn a_hit_that_was_felt_early_or_late_is_not_taken_again() {
        for felt_at in [49.9, 50.06] {
            let mut taker = taker(50.03);
            assert_eq!(taker.poll_missed(50.04, &going(0.0), |_| true), None);
            taker.handle_felt(felt_at, 9.0);
            assert_eq!(taker.poll_missed(50.1, &going(9.0), |_| true), None);
        }
    }

    #[test]
    fn a_vehicle_that_is_already_leaving_takes_only_the_rest() {
        let missed = taker(50.1).poll_missed(50.1, &going(8.0), |_| true);
        assert_eq!(missed.unwrap().velocity_change, Vec3::X * 4.0);
    }

    #[test]
    fn a_report_from_long_ago_from_the_future_or_from_elsewhere_changes_nothing() {
        for (now, was_there) in [(52.1, true), (49.0, true), (50.1, false)] {
            assert_eq!(taker(now).poll_missed(now.max(50.1), &going(0.0), |_| was_there), None);
        }
    }
}
