//! What a match cost: shown after it, and for a saved recording.

use std::fs;
use std::path::PathBuf;

use crate::app::colour::Colour;
use crate::app::context::Context;
use crate::app::parts::chart::Painter;
use crate::app::route::{Screen, Transition};
use crate::app::ui::theme::{ACCENT, MUTED};
use crate::app::ui::{GAP, LEGIBLE, Rect, THUMB, Text, Tone, Typed, Ui};
use shunt_measure::totals::{GHOSTS, MEGABYTES_AN_HOUR, RADIO_WAKES};
use shunt_measure::{
    BenchmarkResult, COSTS, CPU, Costs, DATA, Figure, Measured, POWER, Summary, duration, rounded,
    shown, signed,
};
use shunt_platform as platform;

/// A shorter match was a false start.
const SHORTEST_MATCH_S: f64 = 5.0;
/// The indices of the [`COSTS`] that there is room for.
const SHOWN_COSTS: [usize; 3] = [DATA, CPU, POWER];
/// The phases that every benchmark has. Any others are only on the tabs of figures.
const METHODS: [&str; 3] = ["interpolate", "hybrid", "shunt"];
/// A title and four bars, in units of their text's size.
const CHART_HEIGHT: f32 = 7.5;
const RIVAL: Colour = Colour::hex(0x5f9fdc);
const TALLEST_ROW: f32 = 5.5;
const CELL: Text = Text::BODY.size(2.5).may_shorten();

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SummaryTab {
    Result,
    Totals,
    Details,
    Phases,
    Compare,
}

pub(crate) struct SummaryPage {
    summary: Summary,
    file: Option<PathBuf>,
    pub(crate) tab: SummaryTab,
    is_confirming: bool,
    /// The first of the two charts in sight.
    chart: usize,
}

/// Whether a match that has just ended deserves a summary.
pub(crate) fn is_worth_showing(Measured { recording, .. }: &Measured) -> bool {
    let had_players = recording.samples.iter().any(|sample| sample.mode.is_some());
    had_players && Summary::of(recording).seconds >= SHORTEST_MATCH_S
}

impl SummaryPage {
    pub(crate) fn new(Measured { recording, file }: Measured) -> Self {
        let summary = Summary::of(&recording);
        let has_phases = summary.benchmarks.last().is_some_and(|run| !run.phases.is_empty());
        let tab = if has_phases { SummaryTab::Result } else { SummaryTab::Totals };
        Self { summary, file, tab, is_confirming: false, chart: 0 }
    }

    fn benchmark(&self) -> Option<&BenchmarkResult> {
        self.summary.benchmarks.last().filter(|run| !run.phases.is_empty())
    }

    fn totals(&mut self, ui: &mut Ui, mut body: Rect) -> Transition {
        match self.benchmark() {
            Some(run) => self.totals_by_method(ui, body.cut_top(17.0), run),
            None => self.tiles(ui, body.cut_top(13.0)),
        }
        let next = self.buttons(ui, body.cut_bottom(THUMB));
        let opening = format!(
            "{} of play. Traffic includes IP and UDP headers.",
            duration(self.summary.seconds)
        );
        let notes = [&[opening], &self.summary.warnings[..]].concat().join(" ");
        ui.paragraph(body.inset(0.5, 0.3), &notes, Text::SMALL.size(2.5).may_shorten());
        next
    }

    fn totals_by_method(&self, ui: &mut Ui, room: Rect, run: &BenchmarkResult) {
        let methods = run.phases.iter().filter(|phase| METHODS.contains(&&phase.name[..]));
        let lines = methods.map(|method| {
            let [data, wakes, ghosts] = [MEGABYTES_AN_HOUR, RADIO_WAKES, GHOSTS]
                .map(|name| method.total(name).unwrap_or("–").to_owned());
            let drain = shown(self.summary.drain.percent_an_hour_at(method.costs[POWER]));
            (&method.name, [data, drain, wakes, ghosts])
        });
        let columns = [
            (MEGABYTES_AN_HOUR, 0.17),
            ("Battery, % an hour", 0.26),
            ("Radio wakes/s", 0.27),
            (GHOSTS, 0.13),
        ];
        table(ui, room, columns, lines.collect());
    }

    fn tiles(&self, ui: &mut Ui, room: Rect) {
        let summary = &self.summary;
        let counted = |value: Option<f64>| value.map(rounded).ok_or("not known".to_owned());
        let estimated = |figure: Figure| figure.map(|e| e.to_string()).map_err(|no| no.to_string());
        let tiles = [
            (counted(summary.kilobytes_per_s), "kB/s, both ways"),
            (counted(summary.megabytes_an_hour()), "MB an hour"),
            (estimated(summary.drain.milliwatts), "mW"),
            (estimated(summary.drain.percent_an_hour), "% battery/hour"),
        ];
        for (tile, (value, unit)) in room.grid(4, 1).zip(tiles) {
            ui.panel(tile);
            let mut inner = tile.inset(1.0, 1.4);
            ui.label(inner.cut_bottom(2.6), unit, Text::SMALL.centre());
            match value {
                Ok(value) => {
                    ui.label(inner, &value, Text::BUTTON.size(4.2).colour(ACCENT).may_shorten())
                }
                Err(why) => ui.label(inner, &why, Text::BODY.size(2.5).centre()),
            }
        }
    }

    fn buttons(&mut self, ui: &mut Ui, row: Rect) -> Transition {
        let [delete, share, done] = row.columns();
        let mut next = Transition::back_if(ui.button(done, "Done", Tone::Primary));
        let Some(file) = &self.file else { return next };
        if ui.button(share, if platform::IS_PHONE { "Share" } else { "Show folder" }, Tone::Plain)
            && let Err(error) = platform::share_file(file)
        {
            next = Transition::notice(
                "Cannot share",
                format!("{error}. The file is {}", file.display()),
            );
        }
        if ui.button(
            delete,
            if self.is_confirming { "Tap to confirm" } else { "Delete" },
            Tone::Plain,
        ) && std::mem::replace(&mut self.is_confirming, true)
        {
            next = match fs::remove_file(file) {
                Ok(()) => Transition::Back,
                Err(error) => Transition::notice("Cannot delete", error.to_string()),
            };
        }
        next
    }

    fn details(&self, ui: &mut Ui, body: Rect) {
        let figures = &self.summary.figures;
        for (column, figures) in body.grid(2, 1).zip(figures.chunks(figures.len().div_ceil(2))) {
            for (mut row, (name, value)) in
                rows(ui, column, self.summary.figures.len().div_ceil(2)).zip(figures)
            {
                ui.label(row.cut_left(Text::SMALL.width(name)), name, Text::SMALL);
                ui.label(row, value, CELL.right());
            }
        }
    }
}

impl Screen for SummaryPage {
    fn frame(&mut self, ui: &mut Ui, _: &mut Context) -> Transition {
        let (heading, body, back) = ui.untitled_page();
        let tabs = [
            (SummaryTab::Result, "Result"),
            (SummaryTab::Totals, "Totals"),
            (SummaryTab::Details, "Details"),
            (SummaryTab::Phases, "Phases"),
            (SummaryTab::Compare, "Compare"),
        ];
        ui.tabs(
            heading,
            if self.benchmark().is_some() { &tabs } else { &tabs[1..3] },
            &mut self.tab,
        );
        let columns = SHOWN_COSTS.map(|cost| (COSTS[cost].heading, 0.24));
        let cells =
            |costs: Costs, text: fn(Figure) -> String| SHOWN_COSTS.map(|at| text(costs[at]));
        let mut next = Transition::Stay;
        match (self.tab, self.benchmark()) {
            (SummaryTab::Result, Some(run)) => self.chart = result(ui, body, run, self.chart),
            (SummaryTab::Phases, Some(run)) => {
                let lines = run.phases.iter().map(|it| (&it.name, cells(it.costs, shown)));
                table(ui, body, columns, lines.collect());
            }
            (SummaryTab::Compare, Some(run)) => {
                let lines = run.differences.iter().map(|it| (&it.name, cells(it.costs, signed)));
                table(ui, body, columns, lines.collect());
            }
            (SummaryTab::Details, _) => self.details(ui, body),
            _ => next = self.totals(ui, body),
        }
        if back || ui.was_typed(Typed::Enter) { Transition::Back } else { next }
    }
}

/// Returns the chart to show first in the next frame.
fn result(ui: &mut Ui, mut body: Rect, run: &BenchmarkResult, first: usize) -> usize {
    let room = Rect { h: 10.2, ..body.inset(0.5, 0.0) };
    let used_h = ui.paragraph(room, &run.conclusion("hybrid"), Text::BODY.size(2.6));
    body.cut_top(used_h);
    let caveat = "Interpolating needs few corrections, as it draws vehicles in the past.";
    let mut footer = body.cut_bottom(THUMB);
    let next = if ui.button(footer.cut_right(28.0), "More charts", Tone::Plain) {
        2 - first
    } else {
        first
    };
    ui.paragraph(footer.inset(0.5, 1.0), caveat, Text::SMALL);
    ui.panel(body);
    for (cell, mut chart) in
        body.inset(0.5, 0.4).grid(2, 1).zip(run.charts().into_iter().skip(first))
    {
        chart.bars.retain(|(name, _)| *name == "idle" || METHODS.contains(name));
        let (cell, size) = (cell.inset(1.0, 0.0), (cell.h / CHART_HEIGHT).clamp(LEGIBLE, 2.8));
        chart.draw(
            &mut Painter { ui, origin: cell.at(0.0, 0.0), size, series: RIVAL },
            cell.w / size,
        );
    }
    next
}

/// Each column has a heading and a share of the width, and the lines' names have the rest.
fn table<const N: usize>(
    ui: &mut Ui,
    room: Rect,
    columns: [(&str, f32); N],
    lines: Vec<(&String, [String; N])>,
) {
    for (index, mut row) in rows(ui, room, lines.len() + 1).enumerate() {
        let (line, width) = (index.checked_sub(1).map(|index| &lines[index]), row.w);
        for (column, &(heading, share)) in columns.iter().enumerate().rev() {
            let (text, style) = match line.map(|(_, cells)| &cells[column][..]) {
                None => (heading, Text::SMALL),
                Some(why) if why.starts_with(char::is_alphabetic) => (why, CELL.colour(MUTED)),
                Some(figure) => (figure, CELL),
            };
            ui.label(
                Rect { x: row.right() - width * share, w: width * share, ..row },
                text,
                style.right(),
            );
            row.w -= width * share;
        }
        ui.label(row, line.map_or("", |(name, _)| name), CELL.colour(ACCENT));
    }
}

/// Draws a panel for `count` rows at the top of `room`, and returns them.
fn rows(ui: &mut Ui, room: Rect, count: usize) -> impl Iterator<Item = Rect> + use<> {
    let h = ((room.h - GAP) / count as f32).min(TALLEST_ROW);
    ui.panel(Rect { h: h * count as f32 + GAP, ..room });
    (0..count).map(move |row| Rect {
        y: room.y + GAP / 2.0 + h * row as f32,
        h,
        ..room.inset(1.5, 0.0)
    })
}
