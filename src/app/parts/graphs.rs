//! The last minute's traffic, delay, frames and power, as small graphs.

use glam::vec2;
use shunt_measure::chart::{Ink, Plot, Surface};

use super::chart::Painter;
use crate::app::ui::theme::{ACCENT, BAD, GOOD, MUTED};
use crate::app::ui::{Rect, Text, Ui};
use shunt_measure::{Gauge, Sample, rate};

const SHOWN_SAMPLES: usize = 60;
/// The gauge's units are worked out from this many.
const GAUGED_SAMPLES: usize = 600;
const TALLEST: f32 = 30.0;

#[derive(Default)]
pub(crate) struct Graphs {
    sampled: usize,
    /// Oldest first.
    lines: [Vec<Option<f64>>; 4],
}

impl Graphs {
    pub(crate) fn follow(&mut self, samples: &[Sample]) {
        if std::mem::replace(&mut self.sampled, samples.len()) == samples.len() {
            return;
        }
        let last = |count: usize| &samples[samples.len().saturating_sub(count)..];
        let gauge = Gauge::of(last(GAUGED_SAMPLES));
        let line = |value: &dyn Fn(&[Sample]) -> _| {
            last(SHOWN_SAMPLES + 1).windows(2).map(value).collect()
        };
        self.lines = [
            line(&|step| rate(&[step], Sample::kilobytes)),
            line(&|step| step[1].round_trip_ms),
            line(&|step| step[1].frame_ms_longest),
            line(&|step| gauge.milliwatts_at(&step[1]).map(|mw| mw / 1e3)),
        ];
    }

    pub(crate) fn draw(&self, ui: &mut Ui, room: Rect) {
        let panel = Rect { h: room.h.min(TALLEST), ..room };
        ui.panel(panel);
        let styles = [("kB/s", ACCENT), ("ping ms", GOOD), ("frame ms", MUTED), ("watts", BAD)];
        for ((row, line), (name, colour)) in
            panel.inset(1.2, 0.9).grid(1, 4).zip(&self.lines).zip(styles)
        {
            let mut caption = Rect { h: 2.2, ..row };
            // One second's reading is good to about two digits.
            let reading = |value: f64| format!("{value:.*}", usize::from(value < 10.0));
            let reading = line.last().copied().flatten().map_or("–".into(), reading);
            ui.label(caption.cut_right(5.7), &reading, Text::BODY.size(2.5).colour(colour).right());
            ui.label(caption, name, Text::SMALL);
            let newest_first = line.iter().rev().copied().chain([None; SHOWN_SAMPLES]);
            let points = (0..SHOWN_SAMPLES).rev().zip(newest_first);
            let points = points.map(|(x, y)| (x as f64, y.unwrap_or(f64::NAN)));
            let (origin, size) = (row.at(0.0, 0.0), vec2(row.w, row.h - 2.2));
            let mut painter = Painter { ui, origin, size: 1.0, series: colour };
            painter.line(&[vec2(0.0, row.h + 0.2), vec2(row.w, row.h + 0.2)], Ink::Grid);
            Plot::default().series(name, points).draw_lines(&mut painter, vec2(0.0, 2.4), size);
        }
    }
}
