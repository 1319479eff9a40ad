//! Facts that must arrive, repeated until they are acknowledged.
//!
//! An event states the latest value of something and never a change to it, so receiving one twice
//! or out of order does no harm. A newer value replaces an unsent older one, which bounds the queue.

use serde::{Deserialize, Serialize};

use super::ledger::Status;
use super::link::HEARTBEAT_S;
use super::packed::PackedImpact;
use super::roster::Seat;
use super::{Plan, PublicId, Record, Round, Setup};

/// More than a full roster and a full set of scores.
const MOST_PENDING: usize = 256;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Event {
    Impact(PackedImpact),
    Seat(Seat),
    /// A newcomer's seat, passed on to the leader to be given a number.
    Application(Seat),
    Setup(Setup),
    Round(Round),
    /// The sender's own.
    Record(Record),
    /// Someone else's.
    Copy(PublicId, Record),
    Status(Status),
    Plan(Plan),
}

/// What an event is the latest value of.
#[derive(PartialEq)]
enum Subject {
    Impact,
    Seat(PublicId),
    Application(PublicId),
    Setup,
    Round,
    Record,
    Copy(PublicId),
    Status,
    Plan,
}

impl Event {
    fn subject(&self) -> Subject {
        match self {
            Self::Impact(_) => Subject::Impact,
            Self::Seat(seat) => Subject::Seat(seat.id),
            Self::Application(seat) => Subject::Application(seat.id),
            Self::Setup(_) => Subject::Setup,
            Self::Round(_) => Subject::Round,
            Self::Record(_) => Subject::Record,
            Self::Copy(owner, _) => Subject::Copy(*owner),
            Self::Status(_) => Subject::Status,
            Self::Plan(_) => Subject::Plan,
        }
    }

    pub(super) fn is_possible(&self) -> bool {
        match self {
            Self::Impact(_) => true,
            Self::Seat(seat) | Self::Application(seat) => seat.is_possible(),
            Self::Setup(setup) => setup.rules.is_possible(),
            Self::Round(round) => round.is_possible(),
            Self::Record(record) | Self::Copy(_, record) => record.is_possible(),
            Self::Status(_) => true,
            Self::Plan(plan) => plan.is_possible(),
        }
    }

    /// With its times counted from a moment that is `seconds` earlier.
    pub(super) fn shifted(self, seconds: f64) -> Self {
        match self {
            Self::Round(round) => Self::Round(round.shifted(seconds)),
            Self::Plan(plan) => Self::Plan(plan.shifted(seconds)),
            event => event,
        }
    }

    /// Neither it nor its acknowledgement is worth a packet: both wait for one that is going anyway.
    pub(super) fn is_patient(&self) -> bool {
        matches!(self, Self::Record(_) | Self::Copy(..) | Self::Status(_))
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
        let resend_s = resend_s + if self.event.is_patient() { HEARTBEAT_S } else { 0.0 };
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
        self.pending
            .iter()
            .any(|pending| !pending.event.is_patient() && pending.is_due(now, resend_s))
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
