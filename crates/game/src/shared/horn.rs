//! Sounding the horn, and hearing the others'.

use super::{MatchEvent, Session};
use crate::Horn;
use shunt_net::{PlayerId, PublicId};

/// From the start of one blast to the start of the next, at least.
const EVERY_S: f64 = 1.0;
/// News of a blast that is older than this has been held up, and is dropped.
const STALE_S: f64 = 1.0;
/// A blast that began this soon after one was heard is the same one, sent again.
const SAME_BLAST_S: f64 = 0.3;

impl Horn {
    pub const BLAST_S: f64 = 0.7;
}

impl Session {
    pub(crate) fn sound_horn(&mut self, now: f64) {
        if self.state.horn_at.is_none_or(|at| now - at >= EVERY_S) {
            self.state.horn_at = Some(now);
            self.post_to_all(MatchEvent::Horn { at: now }, None);
        }
    }

    /// A blast is heard whole, from when the news of it comes.
    pub(super) fn handle_horn(&mut self, at: f64, from: PublicId, now: f64) {
        if let Some(other) = self.state.others.get_mut(&from)
            && now - at < STALE_S
            && other.horn_at.is_none_or(|heard_at| at.min(now) - heard_at > SAME_BLAST_S)
        {
            other.horn_at = Some(now);
        }
    }

    pub(crate) fn sounding_horns(&self, now: f64) -> Vec<PlayerId> {
        let heard_at = |id| self.state.others.get(&id).and_then(|other| other.horn_at);
        let others = self.links().map(|link| (link.seat.number, heard_at(link.seat.id)));
        (others.chain([(self.number(), self.state.horn_at)]))
            .filter_map(|(player, at)| (now - at? < Horn::BLAST_S).then_some(player))
            .collect()
    }
}
