//! Snapshots to and from the other players.

use super::{Field, threat};
use crate::net::{self, Delivery, Event, PackedImpact, Session, Transmit, Wishes};
use crate::replication::{Audience, Cadence, Need, Snapshot};

/// A snapshot tells a player of a contact with it for this long.
const TOUCH_NEWS_S: f64 = 0.25;

impl Field {
    pub(in crate::game) fn handle_delivery(
        &mut self,
        delivery: &Delivery,
        session: &Session,
        arrived: f64,
    ) {
        let Some(link) = session.link(delivery.from).filter(|link| link.clock.is_synchronised())
        else {
            return;
        };
        let Some(remote) = self.remotes.iter_mut().find(|remote| remote.matches(link)) else {
            return;
        };
        if let Some(snapshot) = delivery.snapshot {
            remote.replica.handle_snapshot(snapshot, link.clock.to_remote(arrived), &self.tuning);
        }
        for event in &delivery.events {
            if let (Event::Impact(report), true) = (event, self.tuning.agrees_on_impacts) {
                remote.agreement.handle_report(report.unpack(arrived), arrived);
            }
        }
    }

    /// Every packet to a player goes from here, so that whatever else it holds, it has a snapshot.
    pub(in crate::game) fn write_packets(
        &mut self,
        session: &mut Session,
        transmits: &mut Vec<Transmit>,
    ) {
        let (now, me, tuning) = (self.now, session.number(), &self.tuning);
        let sampled = self.master.sampler.snapshot(&tuning.sampler).filter(|_| !self.is_muted);
        let steady = matches!(tuning.cadence, Cadence::Steady { .. });
        let size = self.remotes.len();
        for link in session.links_mut() {
            let Some(remote) = self.remotes.iter_mut().find(|remote| remote.id == link.seat.id)
            else {
                continue;
            };
            let touched_you = now - remote.touched_at < TOUCH_NEWS_S;
            let snapshot = sampled.map(|sampled| Snapshot { touched_you, ..sampled });
            let round_trip_s = link.round_trip_s.unwrap_or_default() as f32;
            let need = if link.wishes.steady {
                Need::Steady
            } else if touched_you {
                Need::Touching
            } else if threat::is_imminent(&self.master, remote, round_trip_s) {
                Need::Closing
            } else if link.wishes.present || remote.is_near {
                Need::Near
            } else {
                Need::Far
            };
            let audience = Audience { need, loss: link.loss_out, round_trip_s, size };
            let report = remote.clock_lead.and_then(|lead| remote.agreement.poll_report(now, lead));
            if let Some(report) = report.filter(|_| !self.is_muted) {
                remote.replica.handle_report();
                link.post(Event::Impact(PackedImpact::pack(&report)));
            }
            let is_news = snapshot
                .is_some_and(|snapshot| remote.schedule.is_due(&snapshot, &audience, tuning));
            let wishes = Wishes { present: remote.is_near, steady };
            if link.is_due(now, is_news, wishes) {
                transmits.push(link.write(now, me, snapshot.as_ref(), wishes));
                if let Some(snapshot) = &snapshot {
                    remote.schedule.handle_sent(net::as_received(snapshot), &audience, tuning);
                }
            }
        }
    }
}
