//! The screens that measure: live graphs, benchmarks, summaries and saved recordings.

mod benchmark;
mod exhibits;
mod graphs;
mod library;
mod summary;

pub(super) use exhibits::exhibits;
pub(super) use graphs::Graphs;
pub(super) use summary::SummaryPage;

use super::screen::{Context, Go, Screen};
use super::ui::{Icon, THUMB, Text, Tone, Ui};
use crate::live::{Live, Progress};
use crate::measure::Plan;

/// What the screens know of the match's measurements.
#[derive(Default)]
pub(crate) struct Meters {
    pub graphs: Graphs,
    /// A benchmark that the player has set up, and has yet to start.
    waiting: Option<Plan>,
    progress: Option<Progress>,
    others: usize,
    /// The benchmark's screen is open.
    is_shown: bool,
}

impl Meters {
    /// Call it in every frame of a match. Returns a screen that should replace any menus.
    pub(super) fn follow(&mut self, live: &Live, wants_graphs: bool) -> Option<Box<dyn Screen>> {
        (self.progress, self.others) = (live.benchmark(), live.others());
        self.waiting.take_if(|_| self.progress.is_some());
        if wants_graphs || self.progress.is_some() {
            self.graphs.follow(&live.recording().samples);
        }
        let is_wanted = self.waiting.is_some() || self.progress.is_some();
        let was_shown = std::mem::replace(&mut self.is_shown, is_wanted);
        (is_wanted && !was_shown).then(|| Box::new(benchmark::Running::default()) as _)
    }

    /// A benchmark that was set up in solo play waits on, in the match that replaces it.
    pub(super) fn forget_match(&mut self) {
        *self = Self { waiting: self.waiting.filter(|_| !self.is_shown), ..Self::default() };
    }

    pub(super) fn is_benchmarking(&self) -> bool {
        self.progress.is_some()
    }
}

pub(super) struct MeasurePage;

impl Screen for MeasurePage {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Go {
        let (mut body, back) = ui.page("Bandwidth and battery");
        let is_playing = context.view.is_some();
        let row = ui.row(&mut body, "Live graphs");
        ui.switch(row, &mut context.settings.graphs);
        let row = ui.row(&mut body, "Record matches");
        ui.switch(row, &mut context.settings.record);

        let [benchmark, recordings] = body.cut_top(THUMB).columns();
        let mut go = Go::back_if(back);
        if ui.menu_button(benchmark, Icon::Pulse, "Benchmark", Tone::Primary) {
            go = Go::push(benchmark::Setup::default());
        }
        // Reading a long one would stall the match.
        let tone = Tone::Plain.only_if(!is_playing);
        if ui.menu_button(recordings, Icon::Search, "Recordings", tone) {
            go = Go::push(library::Library::open());
        }
        let help = "A benchmark has bots drive two or more devices through each method in turn. \
                    Share a recording with a computer, where “shunt report” makes a page of it.";
        ui.paragraph(body, help, Text::SMALL);
        go
    }
}
