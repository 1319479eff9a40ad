//! What the screen says of the match's people and links.

use crate::app::ui::theme::{ACCENT, CORNER, INK};
use crate::app::ui::{Rect, Text, Ui};
use shunt_game::{MatchView, Notice, Phase, Share};

const NEWS_S: f64 = 4.0;
/// It comes as the screen changes, and takes longer to read.
const LOSS_S: f64 = 9.0;
const LINE_HEIGHT: f32 = 4.2;
/// Clear of the speedometer.
const FROM_BOTTOM: f32 = 9.0;

/// For a player who is cut off, unless the others have gone and no round is waiting for them.
pub(crate) fn lost(view: &MatchView) -> Option<String> {
    let Share::CutOff { wait_s } = view.share else { return None };
    if wait_s > 0.0 {
        Some(format!("Waiting {} s for the others. Nothing is decided meanwhile.", wait_s.ceil()))
    } else {
        (view.phase != Phase::Open && !view.is_agreed)
            .then(|| "This round needs the others. Wait, or start another without them.".into())
    }
}

/// The latest two. They take a clear place near the top, off the vehicle, or else cover what is low down.
pub(crate) fn notices(ui: &mut Ui, view: &MatchView) {
    let is_fresh =
        |(age_s, it): &&(f64, Notice)| *age_s < if it.is_loss() { LOSS_S } else { NEWS_S };
    let mut fresh: Vec<&Notice> = view.notices.iter().filter(is_fresh).map(|it| &it.1).collect();
    fresh.sort_by_key(|notice| notice.is_loss());
    let mut free = ui.safe();
    free.cut_bottom(FROM_BOTTOM);
    for notice in fresh.into_iter().rev().take(2) {
        let (text, style) = (notice.to_string(), Text::BODY.size(2.7).centre().may_shorten());
        let fitted = |row: Rect| row.centred(style.width(&text) + 4.0, LINE_HEIGHT);
        let mut high = Rect { h: 28.0, ..ui.safe() }.grid(1, 5).skip(2).map(fitted);
        let clear = high.find(|&line| ui.canvas.is_clear(line));
        let line = clear.unwrap_or_else(|| fitted(free.cut_bottom(LINE_HEIGHT)));
        ui.floating(|ui| {
            ui.canvas.rounded(line, CORNER, INK.faded(0.85));
            ui.label(line, &text, if notice.is_loss() { style.colour(ACCENT) } else { style });
        });
    }
}
