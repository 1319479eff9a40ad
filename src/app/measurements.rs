//! What the screens know of the match's measurements.

use super::parts::graphs::Graphs;
use shunt_measure::{Progress, Readiness, Timetable};

#[derive(Default)]
pub(crate) struct Measurements {
    pub graphs: Graphs,
    /// A benchmark that the player has set up, and has yet to start.
    pub waiting: Option<Timetable>,
    /// Bots fill the match to this many vehicles at its start.
    pub vehicles: usize,
    /// Another player has set one up.
    pub is_invited: bool,
    /// This one first.
    pub devices: Vec<Readiness>,
    pub progress: Option<Progress>,
    /// Players on other devices.
    pub others: usize,
    /// The system is slowing the device down to cool it.
    pub is_hot: bool,
    /// A benchmark has run to its end, and the device should now leave the match.
    pub leaves_after_benchmark: bool,
    /// Whether the benchmark's screen has been opened for the host, for a guest, and for the run.
    shown: [bool; 3],
}

impl Measurements {
    /// True in the one frame in which the benchmark's screen should replace any menus.
    pub(super) fn opens_benchmark(&mut self) -> bool {
        self.waiting.take_if(|_| self.progress.is_some());
        let wanted = [self.waiting.is_some(), self.is_invited, self.progress.is_some()];
        std::mem::replace(&mut self.shown, wanted) != wanted && wanted.contains(&true)
    }

    /// A benchmark that was set up in solo play waits on, in the match that replaces it.
    pub(super) fn forget_match(&mut self) {
        let waiting = self.waiting.filter(|_| !self.shown[0]);
        *self = Self { waiting, vehicles: self.vehicles, ..Self::default() };
    }

    pub(super) fn is_benchmarking(&self) -> bool {
        self.progress.is_some()
    }
}
