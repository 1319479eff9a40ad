//! Getting events to a player: each is repeated until it is acknowledged.

use super::HEARTBEAT_S;
use crate::Event;
use crate::packet::{Part, Writer};

/// More than a full roster and a full set of scores.
const MOST_PENDING: usize = 256;
const MOST_ACKS: usize = 128;
/// How long an acknowledgement waits for a snapshot to ride on.
const ACK_WAIT_S: f64 = 0.12;

/// The events that the player has yet to acknowledge, and the acknowledgements that it is owed.
#[derive(Debug)]
pub(super) struct EventChannel<E> {
    pending: Vec<Pending<E>>,
    next_id: u16,
    acks: Vec<u16>,
    /// When the first that is worth a packet was owed.
    acks_owed_since: Option<f64>,
}

#[derive(Debug)]
struct Pending<E> {
    id: u16,
    event: E,
    sent_at: Option<f64>,
}

impl<E: Event> Pending<E> {
    fn is_due(&self, now: f64, round_trip_s: f64) -> bool {
        let ack_wait_s =
            ACK_WAIT_S + if self.event.is_piggyback_only() { HEARTBEAT_S } else { 0.0 };
        self.sent_at.is_none_or(|sent_at| now - sent_at >= round_trip_s * 1.25 + ack_wait_s + 0.05)
    }
}

impl<E: Event> EventChannel<E> {
    pub(super) fn new() -> Self {
        Self { pending: Vec::new(), next_id: 0, acks: Vec::new(), acks_owed_since: None }
    }

    pub(super) fn post(&mut self, event: E) {
        self.pending.retain(|older| !event.replaces(&older.event));
        if self.pending.len() == MOST_PENDING {
            self.pending.remove(0);
        }
        self.pending.push(Pending { id: self.next_id, event, sent_at: None });
        self.next_id = self.next_id.wrapping_add(1);
    }

    pub(super) fn pending(&self) -> impl Iterator<Item = &E> {
        self.pending.iter().map(|pending| &pending.event)
    }

    pub(super) fn withdraw(&mut self, is_unwanted: impl Fn(&E) -> bool) {
        self.pending.retain(|pending| !is_unwanted(&pending.event));
    }

    pub(super) fn handle_ack(&mut self, id: u16) {
        self.pending.retain(|pending| pending.id != id);
    }

    pub(super) fn handle_event(&mut self, id: u16, event: &E, now: f64) {
        if !event.is_piggyback_only() {
            self.acks_owed_since.get_or_insert(now);
        }
        if self.acks.len() < MOST_ACKS && !self.acks.contains(&id) {
            self.acks.push(id);
        }
    }

    /// Whether anything is worth a packet of its own.
    pub(super) fn is_due(&self, now: f64, round_trip_s: f64) -> bool {
        let is_due =
            |it: &Pending<E>| !it.event.is_piggyback_only() && it.is_due(now, round_trip_s);
        self.acks_owed_since.is_some_and(|since| now - since >= ACK_WAIT_S)
            || self.pending.iter().any(is_due)
    }

    /// Adds what is due, as far as the packet has room.
    pub(super) fn write(&mut self, now: f64, round_trip_s: f64, writer: &mut Writer<E>) {
        self.acks.retain(|&id| !writer.add(&Part::Ack(id)));
        self.acks_owed_since.take_if(|_| self.acks.is_empty());
        for pending in self.pending.iter_mut().filter(|it| it.is_due(now, round_trip_s)) {
            if writer.add(&Part::Event(pending.id, pending.event.clone().shifted(-now))) {
                pending.sent_at = Some(now);
            }
        }
    }
}
