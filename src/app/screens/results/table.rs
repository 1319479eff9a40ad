//! The list of a round's results, or of a cup's points, with who is ready for the next round.

use crate::app::parts::player_list::{lines, player_line};
use crate::app::parts::ready::ready_tick;
use crate::app::ui::theme::{ACCENT, GOOD, MUTED};
use crate::app::ui::{LEGIBLE, Rect, Ui};
use shunt_game::{CupRow, MatchView, Outcome, Profile, Standing, lap_time};
use shunt_net::PlayerId;

/// One for each way in which a tie on the screen was broken.
const MARKS: [&str; 5] = ["*", "†", "‡", "§", "¶"];

pub(super) struct Row<'a> {
    place: usize,
    profile: &'a Profile,
    is_own: bool,
    /// Whose readiness is shown.
    player: Option<PlayerId>,
    result: String,
    /// In a cup, the points from this round.
    gained: Option<u8>,
    detail: String,
    tie_break: Option<&'static str>,
}

pub(super) fn round_rows(view: &MatchView) -> Vec<Row<'_>> {
    let rows = view.standings.iter().enumerate().map(|(index, standing)| {
        let tie_break = view.standings.get(index + 1).and_then(|next| standing.tie_break(next));
        let row = Row { tie_break, ..round_row(standing) };
        let Some(cup) = &view.cup else { return row };
        let in_cup = cup.rows.iter().find(|it| it.total.id == standing.id);
        let gained = in_cup.map(|it| it.gained).filter(|_| view.is_agreed);
        Row { gained, player: None, ..row }
    });
    rows.collect()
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
    Row { place, profile, is_own, player, result, gained: None, detail, tie_break: None }
}

pub(super) fn cup_row(row: &CupRow) -> Row<'_> {
    let &CupRow { player, ref profile, is_own, total, tie_break, .. } = row;
    let (place, result, detail) = (total.place.into(), total.points.to_string(), String::new());
    Row { place, profile, is_own, player, result, gained: None, detail, tie_break }
}

/// Keeps the best that fit one column of this height, and the player's own. Returns whether any went.
pub(super) fn shorten(rows: &mut Vec<Row>, height: f32) -> bool {
    let (count, most) = (rows.len(), ((height / 3.4) as usize).clamp(1, 8));
    if let Some(own) = rows.iter().position(|row| row.is_own).filter(|&own| own >= most) {
        rows.swap(most - 1, own);
    }
    rows.truncate(most);
    rows.len() < count
}

/// The ways in which ties were broken, in the order of their marks.
#[derive(Default)]
pub(super) struct Ties(Vec<&'static str>);

impl Ties {
    fn mark(&mut self, tie_break: &'static str) -> &'static str {
        if !self.0.contains(&tie_break) {
            self.0.push(tie_break);
        }
        self.0.iter().zip(MARKS).find(|(it, _)| **it == tie_break).map_or("", |(_, mark)| mark)
    }

    /// Such as "* Won the tie: got there first".
    pub(super) fn notes(&self) -> impl Iterator<Item = String> {
        self.0.iter().zip(MARKS).map(|(reason, mark)| format!("{mark} Won the tie: {reason}"))
    }
}

fn counted(count: u16, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn draw(ui: &mut Ui, area: Rect, view: &MatchView, rows: &[Row], ties: &mut Ties) {
    for (line, row) in lines(area, rows.len()).zip(rows) {
        let (mut room, style) = player_line(ui, line, row.profile, row.is_own);
        let small = style.size(LEGIBLE).right();
        let widest = |width: &dyn Fn(&Row) -> f32| rows.iter().map(width).fold(0.0, f32::max);
        let mut place = room.cut_left(widest(&|it| style.width(&it.place.to_string())) + 1.4);
        if let Some(tie_break) = row.tie_break {
            let mark = Rect::new(place.right() - 1.3, line.y, 1.8, line.h);
            ui.label(mark, ties.mark(tie_break), small.colour(ACCENT).centre());
        }
        place.w -= 1.4;
        ui.label(place, &row.place.to_string(), style.right());
        if rows.iter().any(|it| it.player.is_some()) {
            let tick = room.cut_right(2.4);
            if let Some(member) = view.members.iter().find(|it| Some(it.player) == row.player) {
                ready_tick(ui, tick, member.is_ready);
            }
        }
        if let Some(gained) = row.gained {
            ui.label(room.cut_right(4.4), &format!("+{gained}"), small.colour(GOOD));
        }
        ui.label(room.cut_right(widest(&|it| style.width(&it.result))), &row.result, style.right());
        let detail_w = widest(&|it| small.width(&it.detail));
        if room.w > detail_w + 14.0 {
            ui.label(room.cut_right(detail_w), &row.detail, small.colour(MUTED));
        }
        ui.label(room, &row.profile.name, style.may_shorten());
    }
}
