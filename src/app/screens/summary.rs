//! What a match cost: shown after it, and for a saved recording.

use std::fs;
use std::path::PathBuf;

use crate::app::colour::Colour;
use crate::app::context::Context;
use crate::app::parts::figure_table::{CELL, Cell, rows, table};
use crate::app::route::{Screen, Transition};
use crate::app::ui::theme::{ACCENT, ACCENT_DEEP, BAD, BUTTON, MUTED};
use crate::app::ui::{Rect, THUMB, Text, Tone, Typed, Ui};
use shunt_measure::{
    BenchmarkResult, COSTS, CPU, Costs, DATA, DRAIN, ERROR, Figure, MAIN_PHASES, Measured,
    ONE_WAY_NOTE, POWER, PhaseResult, Summary, duration, rounded, shown, signed, totals,
};
use shunt_platform as platform;

/// A shorter match was a false start.
const SHORTEST_MATCH_S: f64 = 5.0;
const METHOD_TOTALS: [&str; 9] = [
    totals::ERROR_P95,
    totals::ERROR_NEAR,
    totals::CRASHES,
    totals::ONE_SIDED,
    totals::CRASH_GAP_MS,
    totals::CRASH_GAP_CM,
    totals::GHOSTS,
    totals::MEGABYTES_AN_HOUR,
    totals::RADIO_WAKES,
];
const RIVAL: Colour = Colour::hex(0x3a6fb0);
/// The height of a line of the smallest text, and of a row of a full table.
const LINE: f32 = 3.3;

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
        Self { summary, file, tab, is_confirming: false }
    }

    fn benchmark(&self) -> Option<&BenchmarkResult> {
        self.summary.benchmarks.last().filter(|run| !run.phases.is_empty())
    }

    fn notes(&mut self, ui: &mut Ui, mut body: Rect) -> Transition {
        let next = self.buttons(ui, body.cut_bottom(THUMB));
        let opening = format!(
            "{} of play. Traffic includes IP and UDP headers.",
            duration(self.summary.seconds)
        );
        let notes = [&[opening], &self.summary.warnings[..]].concat().join(" ");
        ui.paragraph(body.inset(0.5, 0.3), &notes, CELL.colour(MUTED));
        next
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
        let [delete, _, done] = row.columns();
        let mut next = Transition::back_if(ui.button(done, "Done", Tone::Primary));
        let Some(file) = &self.file else { return next };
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

    /// Returns why it failed.
    fn share_button(&self, ui: &mut Ui, heading: &mut Rect) -> Option<String> {
        let (file, label) =
            (self.file.as_ref()?, if platform::IS_PHONE { "Share" } else { "Folder" });
        let is_asked = ui.button(heading.cut_right(12.0), label, Tone::Plain);
        let error = is_asked.then(|| platform::share_file(file))?.err()?;
        Some(format!("{error}. The file is {}", file.display()))
    }

    fn details(&self, ui: &mut Ui, mut body: Rect) {
        let (figures, count) = (&self.summary.figures, self.summary.figures.len().div_ceil(2));
        for (column, figures) in
            [body.cut_left(body.w * 0.56), body].into_iter().zip(figures.chunks(count))
        {
            for (mut row, (name, value)) in rows(ui, column, count).zip(figures) {
                ui.label(row.cut_right(CELL.width(value).min(row.w * 0.6)), value, CELL);
                ui.label(row, name, CELL.colour(MUTED));
            }
        }
    }
}

impl Screen for SummaryPage {
    fn frame(&mut self, ui: &mut Ui, _: &mut Context) -> Transition {
        let (mut heading, mut body, back) = ui.untitled_page();
        let failure = self.share_button(ui, &mut heading);
        let tabs = [
            (SummaryTab::Result, "Result"),
            (SummaryTab::Totals, "Totals"),
            (SummaryTab::Details, "Details"),
            (SummaryTab::Phases, "Phases"),
            (SummaryTab::Compare, "Versus"),
        ];
        ui.tabs(
            heading,
            if self.benchmark().is_some() { &tabs } else { &tabs[1..3] },
            &mut self.tab,
        );
        let mut next = Transition::Stay;
        match (self.tab, self.benchmark()) {
            (SummaryTab::Result, Some(run)) => result(ui, body, run),
            (SummaryTab::Totals, Some(run)) => totals_by_method(ui, body, run),
            (SummaryTab::Phases, Some(run)) => {
                let lines = run.phases.iter().map(|it| (&it.name[..], it.costs));
                costs_table(
                    ui,
                    body,
                    &[(ERROR, 0.16), (DATA, 0.2), (CPU, 0.18), (POWER, 0.22)],
                    lines,
                    |it| shown(it).replace("not measured", "–"),
                );
            }
            (SummaryTab::Compare, Some(run)) => {
                let lines = run.differences.iter().map(|it| (&it.name[..], it.costs));
                costs_table(
                    ui,
                    body,
                    &[(DATA, 0.22), (CPU, 0.21), (POWER, 0.22)],
                    lines,
                    difference,
                );
            }
            (SummaryTab::Details, None) => self.details(ui, body),
            (_, Some(_)) => {
                let count = self.summary.figures.len().div_ceil(2);
                self.details(ui, body.cut_top(count as f32 * LINE + 1.2));
                next = self.notes(ui, body);
            }
            (_, None) => {
                self.tiles(ui, body.cut_top(13.0));
                next = self.notes(ui, body);
            }
        }
        match failure {
            Some(text) => Transition::notice("Cannot share", text),
            None if back || ui.was_typed(Typed::Enter) => Transition::Back,
            None => next,
        }
    }
}

/// Variants are only on the tabs of figures.
fn main_phases(run: &BenchmarkResult) -> impl Iterator<Item = &PhaseResult> {
    run.phases.iter().filter(|phase| MAIN_PHASES.contains(&&phase.name[..]))
}

fn result(ui: &mut Ui, mut body: Rect, run: &BenchmarkResult) {
    let least_chart_h = (main_phases(run).count() + 1) as f32 * 3.0 + 1.2;
    let caveats = run.caveats().map(|text| (text, CELL.colour(BAD), 2.0 * LINE));
    let conclusion = (run.conclusion("hybrid"), CELL.size(2.8), f32::INFINITY);
    for (text, style, most_h) in caveats.into_iter().chain([conclusion]) {
        let room = Rect { h: (body.h - least_chart_h - 0.4).min(most_h), ..body.inset(0.5, 0.0) };
        let used_h = ui.paragraph(room, &text, style) + 0.4;
        (body.y, body.h) = (body.y + used_h, body.h - used_h);
    }
    let mut charts = run.charts();
    charts.iter_mut().for_each(|chart| chart.bars.retain(|(name, _)| MAIN_PHASES.contains(name)));
    let line = |name: &str| {
        let colour = match name {
            "shunt" => ACCENT_DEEP.shaded(0.75),
            "idle" => BUTTON.shaded(1.4),
            _ => RIVAL,
        };
        Vec::from_iter(charts.iter().map(|chart| {
            let figure = chart.bars.iter().find(|bar| bar.0 == name).map(|bar| bar.1);
            let bar = figure.and_then(Result::ok).map(|it| (chart.shares(it), colour));
            Cell { text: figure.map_or(String::new(), shown), bar }
        }))
    };
    let lines = Vec::from_iter(main_phases(run).map(|it| (&it.name[..], line(&it.name))));
    let [error, data, _, power] = charts.each_ref().map(|chart| chart.title);
    let columns = [(error, 0.265), (data, 0.2), (COSTS[CPU].heading, 0.17), (power, 0.21)];
    table(ui, body, &columns, &lines);
}

fn totals_by_method(ui: &mut Ui, mut body: Rect, run: &BenchmarkResult) {
    ui.label(body.cut_bottom(2.7).inset(0.5, 0.0), ONE_WAY_NOTE, CELL.colour(MUTED));
    let methods = Vec::from_iter(main_phases(run).filter(|phase| !phase.is_idle()));
    let cells = |text: &dyn Fn(&PhaseResult) -> String| {
        Vec::from_iter(methods.iter().map(|method| text(method).into()))
    };
    // There is no room for the wakes of sending alone.
    let total = |name| {
        cells(&|it| it.total(name).and_then(|it| it.split(',').next()).unwrap_or("–").into())
    };
    let mut lines = Vec::from(METHOD_TOTALS.map(|name| (name, total(name))));
    lines.push((
        "Battery, % an hour",
        cells(&|it| it.costs[DRAIN].map_or("–".into(), |it| it.to_string())),
    ));
    let share = 0.65 / methods.len() as f32;
    table(ui, body, &Vec::from_iter(methods.iter().map(|it| (&it.name[..], share))), &lines);
}

/// Each of the `costs` has a column, with a share of the width.
fn costs_table<'a>(
    ui: &mut Ui,
    room: Rect,
    costs: &[(usize, f32)],
    lines: impl Iterator<Item = (&'a str, Costs)>,
    text: fn(Figure) -> String,
) {
    let columns = Vec::from_iter(costs.iter().map(|&(cost, share)| (COSTS[cost].heading, share)));
    let cells = |all: Costs| Vec::from_iter(costs.iter().map(|&(cost, _)| text(all[cost]).into()));
    table(ui, room, &columns, &Vec::from_iter(lines.map(|(name, all)| (name, cells(all)))));
}

fn difference(figure: Figure) -> String {
    signed(figure).replace("within noise", "noise")
}
