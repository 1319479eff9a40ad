//! Facts that must arrive, repeated until they are acknowledged.
//!
//! An event states the latest value of something and never a change to it, so receiving one twice
//! or out of order does no harm. A newer value replaces an unsent older one, which bounds the queue.

use serde::{Deserialize, Serialize};

use super::PublicId;
use super::roster::Seat;
use crate::replication::ImpactReport;

/// More than a full roster and a full set of scores.
const MOST_PENDING: usize = 256;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Event {
    Impact(ImpactReport),
    Seat(Seat),
    /// A newcomer's seat, passed on to the leader to be given a number.
    Application(Seat),
}

/// What an event is the latest value of.
#[derive(PartialEq)]
enum Subject {
    Impact,
    Seat(PublicId),
    Application(PublicId),
}

impl Event {
    fn subject(&self) -> Subject {
        match self {
            Self::Impact(_) => Subject::Impact,
            Self::Seat(seat) => Subject::Seat(seat.id),
            Self::Application(seat) => Subject::Application(seat.id),
        }
    }

    pub(super) fn is_possible(&self) -> bool {
        match self {
            Self::Impact(report) => report.is_possible(),
            Self::Seat(seat) | Self::Application(seat) => seat.is_possible(),
        }
    }

    /// Worthless if late, so it rides on every packet instead of waiting to be missed.
    fn is_urgent(&self) -> bool {
        matches!(self, Self::Impact(_))
    }
}

#[derive(Debug, Default)]
pub(super) struct Outbox {
    pending: Vec<Pending>,
    next_id: u16,
}

#[derive(Debug)]
struct Pending {
    id: u16,
    event: Event,
    sent_at: Option<f64>,
}

impl Pending {
    fn is_due(&self, now: f64, resend_s: f64) -> bool {
        self.sent_at.is_none_or(|sent_at| now - sent_at >= resend_s)
    }
}

impl Outbox {
    pub(super) fn post(&mut self, event: Event) {
        self.pending.retain(|older| older.event.subject() != event.subject());
        if self.pending.len() == MOST_PENDING {
            self.pending.remove(0);
        }
        self.pending.push(Pending { id: self.next_id, event, sent_at: None });
        self.next_id = self.next_id.wrapping_add(1);
    }

    pub(super) fn handle_ack(&mut self, id: u16) {
        self.pending.retain(|pending| pending.id != id);
    }

    pub(super) fn has_due(&self, now: f64, resend_s: f64) -> bool {
        self.pending.iter().any(|pending| pending.is_due(now, resend_s))
    }

    /// Offers each event that should go now to `write`, which says whether it had room.
    pub(super) fn send(
        &mut self,
        now: f64,
        resend_s: f64,
        mut write: impl FnMut(u16, &Event) -> bool,
    ) {
        for pending in &mut self.pending {
            let should_go = pending.event.is_urgent() || pending.is_due(now, resend_s);
            if should_go && write(pending.id, &pending.event) {
                pending.sent_at = Some(now);
            }
        }
    }
}
