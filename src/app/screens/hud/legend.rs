//! The small netcode overlay: what the colours and marks in the scene mean, and how many there are.

use glam::{Vec2, vec2};

use super::netcode::mode_colour;
use crate::app::colour::Colour;
use crate::app::ui::theme::{ACCENT, MUTED};
use crate::app::ui::{Rect, Text, Ui};
use shunt_game::ReplicaReport;
use shunt_game::replication::{Method, Mode};

pub(super) const WIDTH: f32 = 27.5;
const LINE: Text = Text::SMALL.colour(Colour::WHITE);
const ROW: f32 = 2.7;
const MODES: [(Mode, &str); 4] = [
    (Mode::Extrapolate, "predicted to now"),
    (Mode::Interpolate, "shown late"),
    (Mode::Blend, "crashing here"),
    (Mode::Ghost, "out of touch"),
];

/// Returns whether it was tapped.
pub(super) fn draw(ui: &mut Ui, room: Rect, method: Method, reports: &[ReplicaReport]) -> bool {
    let knows_truth = reports.iter().any(|report| report.truth.is_some());
    let panel = Rect { h: ROW * (8.0 + f32::from(knows_truth)) + 1.2, ..room };
    let is_tapped = ui.press(panel, "Netcode").clicked;
    ui.panel(panel);
    let mut next = Rect { h: ROW, ..panel.inset(1.2, 0.6) };
    let mut row = || {
        next.y += ROW;
        Rect { y: next.y - ROW, ..next }
    };

    ui.label(row(), &format!("Method: {method}"), LINE.colour(ACCENT));
    let packets: f32 = reports.iter().map(|report| report.received.packets_per_s).sum();
    let each = packets.abs() / reports.len().max(1) as f32;
    ui.label(row(), &format!("{each:.0} packets/s a rival"), LINE);
    for (mode, meaning) in MODES {
        let (mut line, count) = (row(), reports.iter().filter(|it| it.mode == mode).count());
        let mark = line.cut_left(1.6).centre();
        ui.canvas.outline(Rect::around(mark, 1.8, 1.8), 0.9, 0.4, mode_colour(mode));
        let style = if count > 0 { LINE } else { LINE.colour(MUTED) };
        ui.label(line, meaning, style);
        if count > 0 {
            ui.label(line.cut_right(3.0), &count.to_string(), style.right());
        }
    }
    let mut line = row();
    let mark = line.cut_left(1.6).centre();
    let corners = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|out| mark + out * vec2(0.8, 0.9));
    ui.canvas.polygon(&corners, Colour::WHITE);
    ui.label(line, "a packet's report", LINE.colour(MUTED));
    if knows_truth {
        let mut line = row();
        ui.canvas.rounded(line.cut_left(1.6).centred(2.0, 1.3), 0.4, Colour::WHITE.faded(0.4));
        ui.label(line, "where it really is", LINE.colour(MUTED));
    }
    ui.label(row(), "Tap for the table", LINE.colour(ACCENT).right());
    is_tapped
}
