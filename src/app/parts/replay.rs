//! The words over a replay.

use crate::app::colour::Colour;
use crate::app::ui::theme::{ACCENT, INK};
use crate::app::ui::{GAP, Rect, THUMB, Text, Ui};

pub(crate) fn name(name: &str, paint: u8) -> (String, Colour) {
    (name.into(), Colour::paint(paint).mix(Colour::WHITE, 0.35))
}

/// A title at the top, and a line of words over a bar that shows the `share` that has been played.
pub(crate) fn captions(ui: &mut Ui, title: &str, words: &[(String, Colour)], share: f64) {
    let (mut free, style) = (ui.safe(), Text::BUTTON.size(4.2).colour(ACCENT));
    let panel = free.cut_top(THUMB).cut_left(style.width(title) + 5.0);
    ui.panel(panel);
    ui.label(panel, title, style);

    let rect = free.cut_bottom(THUMB).centred(84.0, THUMB);
    ui.canvas.rounded(rect, 1.0, INK.faded(0.8));
    let bar = rect.inset(1.0, 0.0);
    let played = Rect::new(bar.x, bar.bottom() - 1.0, bar.w * share as f32, 0.5);
    ui.canvas.rounded(played, 0.2, ACCENT);
    let style = Text::BUTTON.size(3.8).may_shorten();
    let width = |text: &str| style.width(text).min(rect.w * 0.28);
    let mut line =
        rect.centred(words.iter().map(|it| width(&it.0) + GAP).sum::<f32>() - GAP, rect.h);
    for (text, colour) in words {
        ui.label(line.cut_left(width(text)), text, style.colour(*colour));
    }
}
