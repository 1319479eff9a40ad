//! Whether packets get through, in each direction.

use super::{HEARTBEAT_S, Link};
use crate::GameState;

/// A player who has been silent for this long cannot lead, and is sent only a heartbeat.
const UNREACHABLE_S: f64 = 3.0;
/// One packet that says so may be from before a link was mended, but not a second, a heartbeat later.
const UNHEARD_S: f64 = HEARTBEAT_S / 2.0;

impl<G: GameState> Link<G> {
    pub(super) fn handle_newest(&mut self, arrived: f64, says_unheard: bool) {
        self.unheard_since = says_unheard.then_some(self.unheard_since.unwrap_or(arrived));
        self.heard_at = arrived;
    }

    pub fn silence_s(&self, now: f64) -> f64 {
        now - self.heard_at
    }

    pub fn is_reachable(&self, now: f64) -> bool {
        self.silence_s(now) < UNREACHABLE_S
    }

    /// Whether the player may have lost count of our packets.
    pub(super) fn is_in_doubt(&self, now: f64) -> bool {
        !self.is_reachable(now) || self.unheard_since.is_some()
    }

    pub fn is_two_way(&self, now: f64) -> bool {
        self.is_reachable(now) && !self.is_one_way(now)
    }

    /// Its packets come, and ours do not reach it.
    pub fn is_one_way(&self, now: f64) -> bool {
        self.is_reachable(now)
            && self.unheard_since.is_some_and(|since| self.heard_at - since > UNHEARD_S)
    }
}
