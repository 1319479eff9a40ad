//! What a player does when the whole match has gone quiet: it asks at each door in turn.
//!
//! Nobody sends to a player who has lost its seat, so this is how it learns that it was removed, or
//! gets a new one.

use std::net::SocketAddr;

use super::{Applicant, Refusal, Session, Transmit};

/// Long enough to be told to count a restart, ask again, and have the leader consulted.
const TURN_S: f64 = 3.0;

#[derive(Default)]
pub(crate) struct Enquiry {
    applicant: Option<Applicant>,
    turn: usize,
    next_turn_at: Option<f64>,
    /// How often a door has said that all is well, while the links still do not work.
    reassurances: u8,
}

impl Enquiry {
    pub(crate) fn refusal(&self) -> Option<Refusal> {
        self.applicant.as_ref()?.refusal()
    }

    /// Returns a session to replace the `present` one.
    pub(crate) fn handle_packet(
        &mut self,
        payload: &[u8],
        from: SocketAddr,
        now: f64,
        present: &Session,
    ) -> Option<Session> {
        let session = self.applicant.as_mut()?.handle_packet(payload, from, now)?;
        self.applicant = None;
        if session.own_seat().restarts == present.own_seat().restarts {
            self.reassurances = self.reassurances.saturating_add(1);
            return None;
        }
        *self = Self::default();
        Some(session)
    }

    pub(crate) fn poll_transmit(&mut self, session: &Session, now: f64) -> Option<Transmit> {
        if self.refusal().is_some() {
            return None;
        }
        if !session.is_cut_off(now) {
            *self = Self::default();
        } else if self.next_turn_at.is_none_or(|at| now >= at) {
            // After a clock has stopped for half a cycle of the stamps, only new links will work.
            self.applicant = session.enquire(self.turn, self.reassurances >= 2);
            (self.turn, self.next_turn_at) = (self.turn + 1, Some(now + TURN_S));
        }
        self.applicant.as_mut()?.poll_transmit(now)
    }
}
