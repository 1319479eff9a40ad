//! What the leader of a majority decides: who has gone, who has dropped out, and a round's result.

use super::{Phase, knockout, milliseconds};
use crate::{Seat, Session, Share, Verdict};

/// While anyone is missing, the mandate is renewed this often. Nobody plays on apart so soon, so a
/// branch always grows from an older term than a majority's.
const RENEW_EVERY_S: f64 = 20.0;
/// Records that still differ after this long do not hold up the result.
const LONGEST_COMPARISON_S: f64 = 8.0;

#[derive(Default)]
pub(super) struct Arbiter {
    /// Who was missing when this player last renewed the mandate, and when that was.
    renewed: (u16, f64),
}

impl Arbiter {
    /// Call it a few times a second.
    pub(super) fn update(&mut self, session: &mut Session, phase: Phase, now: f64) {
        let missing = session.people(|seat| !session.is_on_side(seat));
        self.renewed.0 &= missing;
        if !session.is_leading(now)
            || !session.is_side_settled()
            || session.share(now) != Share::Majority
        {
            return;
        }
        let mut agenda = session.ledger().agenda().clone();
        let has_gone = |seat: &Seat| session.time_to_go_s(seat, now) == 0.0;
        agenda.absent = agenda.absent & missing | session.people(has_gone);
        // No majority can have shown a result that none of this one holds.
        let has_compared = session.side_unchanged_s() >= LONGEST_COMPARISON_S;
        agenda.verdict.take_if(|_| has_compared && !session.does_side_hold_verdict());
        if let Some(round) = agenda.round.filter(|_| session.ledger().agenda().verdict.is_none())
            && !session.is_regathering()
        {
            let are_all_known = knockout::drop_silent(&mut agenda.dropped, session, round, now);
            if let Phase::Over { for_s } = phase
                && are_all_known
                && (session.are_results_agreed() || (has_compared && for_s >= LONGEST_COMPARISON_S))
            {
                let length_ms = milliseconds(now - round.starts_at - for_s);
                agenda.verdict = Some(Verdict { digest: session.ledger().digest(), length_ms });
            }
        }
        let is_due =
            missing != self.renewed.0 || (missing != 0 && now - self.renewed.1 >= RENEW_EVERY_S);
        if is_due || agenda != *session.ledger().agenda() {
            agenda.mandate = agenda.mandate.renewed();
            session.announce(agenda);
            self.renewed = (missing, now);
        }
    }
}
