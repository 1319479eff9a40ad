//! A list with one line for each player.

use crate::app::colour::Colour;
use crate::app::ui::theme::{ACCENT, CORNER, PANEL};
use crate::app::ui::{LEGIBLE, Rect, Text, Ui};
use shunt_game::{LinkState, Member, Profile};

/// Places for up to sixteen lines, down one column and then down a second.
pub(crate) fn lines(area: Rect, count: usize) -> impl Iterator<Item = Rect> {
    const GUTTER: f32 = 0.5;
    let columns = if count > 8 { 2 } else { 1 };
    let rows = count.div_ceil(columns).max(1);
    let (w, h) = ((area.w + GUTTER) / columns as f32, ((area.h + GUTTER) / rows as f32).min(6.5));
    (0..count).map(move |line| {
        let (column, row) = ((line / rows) as f32, (line % rows) as f32);
        Rect::new(area.x + column * w, area.y + row * h, w - GUTTER, h - GUTTER)
    })
}

/// A line's backing, with a stripe of the player's colour. Returns the room on it, and its text style.
pub(crate) fn player_line(
    ui: &mut Ui,
    line: Rect,
    profile: &Profile,
    is_own: bool,
) -> (Rect, Text) {
    ui.canvas.rounded(line, CORNER / 2.0, PANEL);
    ui.canvas.rounded(Rect { w: 1.2, ..line }, 0.5, Colour::paint(profile.colour));
    let colour = if is_own { ACCENT } else { Colour::WHITE };
    (
        Rect { x: line.x + 2.0, w: line.w - 3.0, ..line },
        Text::BODY.size((line.h * 0.7).clamp(LEGIBLE, 3.0)).colour(colour),
    )
}

/// Bots are removed by their number instead.
pub(crate) fn is_removable(member: &Member) -> bool {
    member.link_state != LinkState::Own && !member.is_bot
}
