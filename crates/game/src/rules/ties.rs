//! Saying how a tie in a round was broken.

use super::{Outcome, Standing};

impl Standing {
    /// What puts it ahead of the `next`, if their results read the same.
    pub fn tie_break(&self, next: &Self) -> Option<&'static str> {
        if self.place == next.place || self.outcome.to_string() != next.outcome.to_string() {
            return None;
        }
        Some(match (self.outcome, next.outcome) {
            (Outcome::Finished { .. }, _) => "won a photo finish",
            (Outcome::Unfinished { .. }, _) if self.outcome != next.outcome => "got further",
            (Outcome::Lasted { out_ms, .. }, Outcome::Lasted { out_ms: next_ms, .. }) => {
                if out_ms == next_ms { "rammed harder" } else { "lasted a moment longer" }
            }
            _ => "got there first",
        })
    }
}
