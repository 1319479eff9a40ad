//! Tables of figures, with bars behind them or without.

use glam::vec2;

use crate::app::colour::Colour;
use crate::app::ui::theme::{ACCENT, MUTED};
use crate::app::ui::{GAP, LEGIBLE, Rect, Text, Ui};

const TALLEST_ROW: f32 = 5.5;
pub(crate) const CELL: Text = Text::BODY.size(LEGIBLE).may_shorten();

pub(crate) struct Cell {
    pub text: String,
    /// Where its margin starts, where it ends and where its margin ends, from 0 to 1.
    pub bar: Option<([f32; 3], Colour)>,
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self { text, bar: None }
    }
}

/// Each column has a heading and a share of the width, and the lines' names have the rest.
pub(crate) fn table(ui: &mut Ui, room: Rect, columns: &[(&str, f32)], lines: &[(&str, Vec<Cell>)]) {
    for (index, mut row) in rows(ui, room, lines.len() + 1).enumerate() {
        let (line, width) = (index.checked_sub(1).map(|index| &lines[index]), row.w);
        for (column, &(heading, share)) in columns.iter().enumerate().rev() {
            let rect = row.cut_right(width * share - GAP);
            let Some(Cell { text, bar }) = line.map(|(_, cells)| &cells[column]) else {
                ui.label(rect, heading, CELL.colour(MUTED).right());
                continue;
            };
            bar.inspect(|&(shares, colour)| draw_bar(ui, rect.inset(0.0, 0.2), shares, colour));
            // Where a figure does not fit whole, its margin gives way.
            let short = text.split_once(" ± ").filter(|_| CELL.width(text) > rect.w);
            let text = short.map_or(&text[..], |(value, _)| value);
            let is_reason = text.starts_with(char::is_alphabetic);
            ui.label(rect, text, if is_reason { CELL.colour(MUTED) } else { CELL }.right());
        }
        ui.label(row, line.map_or("", |(name, _)| name), CELL.colour(ACCENT));
    }
}

fn draw_bar(ui: &mut Ui, rect: Rect, [low, end, high]: [f32; 3], colour: Colour) {
    ui.canvas.rounded(rect, 0.3, MUTED.faded(0.1));
    ui.canvas.rounded(Rect { w: (rect.w * end).max(0.6), ..rect }, 0.3, colour);
    let [from, to] = [low, high].map(|share| rect.at(share, 1.0));
    ui.canvas.line(from, to + vec2(0.01, 0.0), 0.3, Colour::WHITE);
}

/// Draws a panel for `count` rows at the top of `room`, and returns them.
pub(crate) fn rows(ui: &mut Ui, room: Rect, count: usize) -> impl Iterator<Item = Rect> + use<> {
    let h = ((room.h - GAP) / count as f32).min(TALLEST_ROW);
    ui.panel(Rect { h: h * count as f32 + GAP, ..room });
    (0..count).map(move |row| Rect {
        y: room.y + GAP / 2.0 + h * row as f32,
        h,
        ..room.inset(1.0, 0.0)
    })
}
