//! The netcode overlay, opened out: what each replica is doing, and controls for the link and the method.

use crate::app::colour::Colour;
use crate::app::context::{Context, Performance, Request};
use crate::app::quality::Quality;
use crate::app::ui::theme::{ACCENT, BAD, GOOD, MUTED};
use crate::app::ui::{GAP, Rect, THUMB, Text, Tone, Ui};
use shunt_game::replication::{Method, Mode};
use shunt_game::{ReplicaReport, VehicleView, View};
use shunt_net::emulator::Conditions;

pub(super) const CONTROLS_WIDTH: f32 = 38.0;
const ROW: f32 = 3.0;
const CELL: Text = Text::SMALL.colour(Colour::WHITE);
const NAME_WIDTH: f32 = 9.6;
const MODE_WIDTH: f32 = 13.0;
/// The table keeps this far from the middle of the screen, where the crashes are, if it can do so
/// and still be wide enough for four columns.
const CLEAR_AHEAD: f32 = 8.0;
const NARROWEST_TABLE: f32 = 47.5;

/// A heading, a width and a reading.
type Column = (&'static str, f32, fn(&ReplicaReport) -> String);

/// In order of importance. A narrow screen shows those that fit.
const COLUMNS: [Column; 7] = [
    ("blend", 6.4, |report| format!("{:.2}", report.blend_weight)),
    ("rtt ms", 7.0, |report| {
        report.round_trip_s.map_or("–".into(), |s| format!("{:.0}", s * 1e3))
    }),
    ("in B/s", 7.0, |report| format!("{:.0}", report.received.bytes_per_s)),
    ("out B/s", 8.6, |report| format!("{:.0}", report.sent.bytes_per_s)),
    ("past ms", 9.4, |report| format!("{:.0}", report.delay_s * 1e3)),
    ("in Hz", 6.2, |report| format!("{:.0}", report.received.packets_per_s)),
    ("loss", 6.6, |report| format!("{:.0}%", report.loss * 100.0)),
];

pub(crate) fn mode_colour(mode: Mode) -> Colour {
    match mode {
        Mode::Master | Mode::Interpolate => GOOD,
        Mode::Extrapolate => ACCENT,
        Mode::Blend => BAD,
        Mode::Ghost => MUTED,
    }
}

/// Lists as many replicas as fit, keeping the nearest. Returns whether it was tapped.
pub(super) fn table(ui: &mut Ui, room: Rect, view: &View, reports: &[ReplicaReport]) -> bool {
    let with_vehicle = |report| Some((report, vehicle_of(view, report)?));
    let mut rows: Vec<_> = reports.iter().filter_map(with_vehicle).collect();
    let distance =
        |vehicle: &VehicleView| vehicle.motion.position.distance(view.vehicles[0].motion.position);
    rows.sort_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
    rows.truncate(((room.h - GAP) / ROW - 1.0) as usize);
    rows.sort_by_key(|(report, _)| report.player);

    let widest = (ui.safe().centre().x - CLEAR_AHEAD - room.x).max(NARROWEST_TABLE).min(room.w);
    let mut width = NAME_WIDTH + MODE_WIDTH + 2.0 * GAP;
    let fits = |column: &&Column| {
        let fits = width + column.1 + 0.4 <= widest;
        width += if fits { column.1 + 0.4 } else { 0.0 };
        fits
    };
    let columns: Vec<_> = COLUMNS.iter().take_while(fits).collect();
    let panel = Rect { w: width, h: (ROW * (rows.len() + 1) as f32 + GAP).max(THUMB), ..room };
    let is_tapped = ui.press(panel, "Netcode table").clicked;
    ui.panel(panel);

    let line = |index: usize| {
        let start = Rect::new(panel.x + GAP, panel.y + GAP / 2.0 + ROW * index as f32, 0.0, ROW);
        let widths =
            [NAME_WIDTH, MODE_WIDTH].into_iter().chain(columns.iter().map(|column| column.1 + 0.4));
        let cells = widths.scan(start, |cell, w| {
            *cell = Rect { x: cell.right(), w, ..*cell };
            Some(*cell)
        });
        cells.collect::<Vec<_>>()
    };
    let (cells, heading) = (line(0), Text::SMALL);
    ui.label(cells[0], "replica", heading);
    ui.label(cells[1], "mode", heading);
    for (&cell, column) in cells[2..].iter().zip(&columns) {
        ui.label(cell, column.0, heading.right());
    }
    for (index, (report, vehicle)) in rows.into_iter().enumerate() {
        let cells = line(index + 1);
        if report.blend_weight > 0.02 {
            let bar = Rect { w: cells[1].w * report.blend_weight, ..cells[1] };
            ui.canvas.rounded(bar.inset(-0.4, 0.15), 0.5, BAD.faded(0.35));
        }
        let paint = Colour::paint(vehicle.profile.colour).mix(Colour::WHITE, 0.4);
        ui.label(
            Rect { w: NAME_WIDTH - 0.6, ..cells[0] },
            &vehicle.profile.name,
            CELL.colour(paint).may_shorten(),
        );
        ui.label(cells[1], &report.mode.to_string(), CELL.colour(mode_colour(report.mode)));
        for (&cell, column) in cells[2..].iter().zip(&columns) {
            ui.label(cell, &column.2(report), CELL.right());
        }
    }
    is_tapped
}

fn vehicle_of<'a>(view: &'a View, report: &ReplicaReport) -> Option<&'a VehicleView> {
    view.vehicles.iter().find(|vehicle| vehicle.player == report.player)
}

pub(super) fn controls(ui: &mut Ui, mut room: Rect, context: &mut Context) {
    let [method, first] = room.cut_top(THUMB).columns();
    method_button(ui, method, context);
    if let Some(mut link) = context.solo_link {
        let [second, third] = room.cut_top(THUMB).columns();
        if sliders(ui, [first, second, third], &mut link) {
            context.requests.push(Request::SetSoloLink(link));
        }
    }
    performance(ui, room.cut_top(5.7), &context.performance, context.quality);
}

/// It tries a method for this match, and leaves the settings alone.
fn method_button(ui: &mut Ui, rect: Rect, context: &mut Context) {
    let Some(method) = context.view.as_ref().map(|view| view.method) else { return };
    let (face, clicked) = ui.tile(rect, "Method", Tone::Plain);
    let [caption, name] = face.inset(1.0, 1.0).rows();
    ui.label(caption, "Method", Text::SMALL.centre());
    ui.label(name, &method.to_string(), Text::BUTTON.size(2.9).colour(ACCENT));
    if clicked {
        let next = Method::ALL[(method as usize + 1) % Method::ALL.len()];
        context.requests.push(Request::SetMethod(next));
    }
}

/// Returns whether the link changed.
fn sliders(ui: &mut Ui, [delay, jitter, loss]: [Rect; 3], link: &mut Conditions) -> bool {
    let [delay_ms, jitter_ms] = [link.delay_ms, link.jitter_ms].map(|ms| format!("{ms:.0} ms"));
    let percent = format!("{:.0}%", link.loss * 100.0);
    ui.slider(delay, ["Delay", &delay_ms], 0.0..=250.0, 10.0, &mut link.delay_ms)
        | ui.slider(jitter, ["Jitter", &jitter_ms], 0.0..=80.0, 5.0, &mut link.jitter_ms)
        | ui.slider(loss, ["Loss", &percent], 0.0..=0.4, 0.02, &mut link.loss)
}

fn performance(ui: &mut Ui, rect: Rect, performance: &Performance, quality: Quality) {
    let Performance { frames_per_s, drawn, memory_bytes } = *performance;
    let memory = memory_bytes.map_or("–".into(), |bytes| (bytes / 1_000_000).to_string());
    let lines = [
        format!("{frames_per_s:.0} fps, {}, {memory} MB", quality.name()),
        format!("{} draws, {}k triangles", drawn.calls, drawn.triangles / 1000),
    ];
    ui.panel(rect);
    for (row, line) in rect.inset(0.6, 0.7).grid(1, 2).zip(lines) {
        ui.label(row, &line, CELL.centre());
    }
}
