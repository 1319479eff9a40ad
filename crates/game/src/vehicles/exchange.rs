//! The library's messages, to and from the other players.

use std::net::SocketAddr;

use super::Vehicles;
use crate::{Link, Session};
use shunt_net::{PublicId, Transmit};

/// In a stream that several players share, news for a distant player waits this long after a datagram
/// for another to ride on. A snapshot is due about this long before its error would show.
const SHARED_GAP_S: f64 = 0.1;

impl Vehicles {
    pub(crate) fn handle_message(
        &mut self,
        from: PublicId,
        message: &[u8],
        session: &mut Session,
        arrived: f64,
    ) {
        let is_known = |link: &Link| self.remote(from).is_some_and(|it| it.is_run_of(&link.seat));
        if !session.link(from).is_some_and(is_known) {
            self.follow_roster(session);
        }
        let Some(link) = session.link_mut(from) else { return };
        if let Err(error) = self.replicator.handle_message(from, message, arrived) {
            log::debug!("{error}");
        }
        link.stats = self.replicator.link(from).unwrap_or_default();
        if let Some(present) = self.replicator.vehicle(from).and_then(|vehicle| vehicle.present) {
            session.state.set_last_seen(from, &present, arrived);
        }
    }

    pub(crate) fn handle_path_change(&mut self, to: PublicId, now: f64) {
        self.replicator.handle_path_change(to, now);
    }

    /// Every packet to a player goes from here, so that whatever else it holds, it has a snapshot.
    pub(crate) fn write_packets(&mut self, session: &mut Session, transmits: &mut Vec<Transmit>) {
        let (now, me) = (self.now, session.number());
        for link in session.links_mut().filter(|link| link.is_due(now)) {
            let message = self.replicator.transmit_to(link.seat.id, now);
            transmits.extend(message.map(|message| link.write(now, me, &message)));
        }
        while let Some((to, message)) = self.replicator.poll_transmit(now) {
            transmits.extend(session.link_mut(to).map(|link| link.write(now, me, &message)));
        }
    }

    /// Adds to a datagram that this player or another here is sending to `address`.
    pub(crate) fn share_datagram(
        &mut self,
        session: &mut Session,
        address: SocketAddr,
    ) -> Vec<Transmit> {
        let (now, me, mut transmits) = (self.now, session.number(), Vec::new());
        let mut links = Vec::from_iter(session.links_mut().filter(|link| link.address == address));
        for link in &mut links {
            let message = self.replicator.poll_transmit_early(link.seat.id, now);
            transmits.extend(message.map(|message| link.write(now, me, &message)));
            self.replicator.defer(link.seat.id, now + SHARED_GAP_S);
        }
        // Once our snapshot is in it, every player there has it for a few bytes more.
        let has_snapshot = links.iter().any(|link| link.is_written_at(now));
        for link in links.into_iter().filter(|link| has_snapshot && !link.is_written_at(now)) {
            let message = self.replicator.transmit_to(link.seat.id, now);
            transmits.extend(message.map(|message| link.write(now, me, &message)));
        }
        transmits
    }
}
