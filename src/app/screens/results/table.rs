//! The list of a round's results, or of a cup's points, with who is ready for the next round.

use crate::app::parts::player_list::{lines, player_line};
use crate::app::parts::ready::ready_tick;
use crate::app::ui::theme::{GOOD, MUTED};
use crate::app::ui::{LEGIBLE, Rect, Ui};
use shunt_game::{CupRow, MatchView, Outcome, Profile, Standing, lap_time};
use shunt_net::PlayerId;

pub(super) struct Row<'a> {
    pub place: usize,
    pub profile: &'a Profile,
    pub is_own: bool,
    player: Option<PlayerId>,
    result: String,
    /// In a cup, the points from this round.
    gained: Option<u8>,
    detail: String,
}

pub(super) fn rows(view: &MatchView) -> Vec<Row<'_>> {
    match &view.cup {
        Some(cup) => (1..).zip(&cup.rows).map(|(place, row)| cup_row(view, place, row)).collect(),
        None => view.standings.iter().map(round_row).collect(),
    }
}

fn round_row(standing: &Standing) -> Row<'_> {
    let detail = match (standing.outcome, standing.best_lap_ms) {
        (Outcome::Scored { hits, wrecks: 0, .. }, _) => counted(hits, "hit"),
        (Outcome::Scored { hits, wrecks, .. }, _) => {
            format!("{}, {}", counted(hits, "hit"), counted(wrecks, "wreck"))
        }
        (Outcome::Lasted { wrecks: wrecks @ 1.., .. }, _) => counted(wrecks, "wreck"),
        (_, Some(lap_ms)) => format!("best lap {}", lap_time(lap_ms)),
        (_, None) => String::new(),
    };
    let result = match standing.outcome {
        Outcome::Played { goals, .. } => counted(goals.into(), "goal"),
        outcome => outcome.to_string(),
    };
    let &Standing { place, ref profile, is_own, player, .. } = standing;
    Row { place, profile, is_own, player, result, gained: None, detail }
}

fn cup_row<'a>(view: &MatchView, place: usize, row: &'a CupRow) -> Row<'a> {
    let &CupRow { id, player, ref profile, is_own, points, gained } = row;
    let outcome = view.standings.iter().find(|it| it.id == id).map(|it| it.outcome.to_string());
    let (result, detail) = (points.to_string(), outcome.unwrap_or_default());
    Row { place, profile, is_own, player, result, gained: Some(gained), detail }
}

fn counted(count: u16, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn draw(ui: &mut Ui, area: Rect, view: &MatchView, rows: &[Row]) {
    for (line, row) in lines(area, rows.len()).zip(rows) {
        let (mut room, style) = player_line(ui, line, row.profile, row.is_own);
        ui.label(room.cut_left(3.4), &row.place.to_string(), style.right());
        let tick = room.cut_right(2.4);
        if let Some(member) = view.members.iter().find(|it| Some(it.player) == row.player) {
            ready_tick(ui, tick, member.is_ready);
        }
        let result_w = style.size * if row.gained.is_some() { 1.5 } else { 5.5 };
        ui.label(room.cut_right(result_w), &row.result, style.right());
        let small = style.size(LEGIBLE).right();
        if let Some(gained) = row.gained {
            ui.label(room.cut_right(small.size * 2.0), &format!("+{gained}"), small.colour(GOOD));
        }
        let detail_w = small.size * if row.gained.is_some() { 6.0 } else { 9.0 };
        if room.w > detail_w + 14.0 {
            ui.label(room.cut_right(detail_w), &row.detail, small.colour(MUTED));
        }
        ui.label(room, &row.profile.name, style.may_shorten());
    }
}
