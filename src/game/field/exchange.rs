//! Snapshots to and from the other players.

use super::{Field, threat};
use crate::net::{self, Delivery, Session, Transmit, Wishes};
use crate::replication::{Audience, Cadence, Snapshot};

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
    }

    /// Every packet to a player goes from here, so that whatever else it holds, it has a snapshot.
    pub(in crate::game) fn write_packets(
        &mut self,
        session: &mut Session,
        transmits: &mut Vec<Transmit>,
    ) {
        let (now, me, tuning) = (self.now, session.number(), &self.tuning);
        let sampled = self.master.sampler.snapshot(&tuning.sampler);
        let steady = matches!(tuning.cadence, Cadence::Steady { .. });
        for link in session.links_mut() {
            let Some(remote) = self.remotes.iter_mut().find(|remote| remote.id == link.seat.id)
            else {
                continue;
            };
            let touched_you = now - remote.touched_at < TOUCH_NEWS_S;
            let snapshot = sampled.map(|sampled| Snapshot { touched_you, ..sampled });
            let audience = Audience {
                is_near: link.wishes.present || remote.is_near,
                is_about_to_touch: threat::approach(&self.master, remote)
                    .is_some_and(|a| a.could_meet(0.3, 0.5)),
                needs_steady: link.wishes.steady,
                loss: link.loss_out,
            };
            let is_news = snapshot
                .is_some_and(|snapshot| remote.schedule.is_due(&snapshot, &audience, tuning));
            let wishes = Wishes { present: remote.is_near, steady };
            if link.is_due(now, is_news, wishes) {
                transmits.push(link.write(now, me, snapshot.as_ref(), wishes));
                if let Some(snapshot) = &snapshot {
                    remote.schedule.handle_sent(net::as_received(snapshot), tuning);
                }
            }
        }
    }
}
