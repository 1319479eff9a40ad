//! Noticing that messages are lost in runs. Snapshots are so few that a run would last seconds.

use crate::wire::COUNT_CYCLE;

/// While messages are not getting through, they go this often: the base method's rate.
pub(crate) const HURRIED_GAP_S: f64 = 0.05;
/// A peer that still hears nothing after this long is not helped by more.
const LONGEST_HURRY_S: f64 = 3.0;
/// A run that began less long ago may be one of Wi-Fi's stalls, or end with the next message anyway.
const LASTING_S: f64 = 0.2;
/// The share of the score that each message keeps.
const KEPT: f32 = 0.98;
/// Between these scores nothing changes. One run of four reaches the higher, and chance rarely does.
const SCORES: [f32; 2] = [1.0, 3.0];
/// The same for the share that is lost, so that a rare run on a good link counts for nothing.
const LOSSES: [f32; 2] = [0.04, 0.08];

/// Runs among the peer's messages. Only their receiver can count them.
#[derive(Debug, Default)]
pub(crate) struct InboundRuns {
    /// How many have lately been lost straight after another.
    score: f32,
    /// How much of that the last run added.
    last: f32,
    pub are_common: bool,
}

impl InboundRuns {
    /// It came after this many that did not. `loss` is the share of them all that are lost.
    pub(crate) fn handle_message(&mut self, missed: u8, loss: f32) {
        // Only now, when those that the last one overtook have come.
        let limit = usize::from(!self.are_common);
        self.are_common = self.score >= SCORES[limit] && loss >= LOSSES[limit];
        self.last = f32::from(missed.saturating_sub(1)).min(SCORES[1]);
        self.score = self.score * KEPT + self.last;
    }

    /// One that was missed has come after all.
    pub(crate) fn handle_overtaken(&mut self) {
        self.score -= self.last.min(1.0);
        self.last -= self.last.min(1.0);
    }
}

/// Runs among our own messages.
#[derive(Debug, Default)]
pub(crate) struct OutboundRuns {
    /// So the peer last said.
    pub are_common: bool,
    /// Of the last few, by their count.
    sent_at: [f64; COUNT_CYCLE as usize],
    /// The count of the last that the peer heard before a run that has not ended, and when we found out.
    current: Option<(u8, f64)>,
}

impl OutboundRuns {
    pub(crate) fn handle_sent(&mut self, count: u8, now: f64) {
        self.sent_at[usize::from(count % COUNT_CYCLE)] = now;
    }

    /// The peer says that it has `heard` up to this count. It should have had all sent before `due_by`.
    pub(crate) fn handle_heard(&mut self, heard: u8, count: u8, due_by: f64, now: f64) {
        self.current.take_if(|(before, _)| *before != heard);
        let [first, second] = [1, 2].map(|n| self.sent_at[usize::from((heard + n) % COUNT_CYCLE)]);
        let unheard = count.wrapping_sub(heard) % COUNT_CYCLE;
        if unheard >= 2 && first < due_by - LASTING_S && second < due_by {
            self.current.get_or_insert((heard, now));
        }
    }

    pub(crate) fn must_hurry(&self, now: f64) -> bool {
        self.are_common || self.current.is_some_and(|(_, since)| now - since < LONGEST_HURRY_S)
    }
}
