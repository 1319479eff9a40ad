//! How a round ended, and the way to the next.
//!
//! Thumbs are still on the pedals when a round ends, so every button is along the top.

mod podium;
mod table;

use crate::app::context::{Context, Request};
use crate::app::match_state::course_name;
use crate::app::parts::ready::{ready_button, ready_count};
use crate::app::parts::wording::{ordinal, round_name};
use crate::app::route::{Route, Screen, Transition};
use crate::app::ui::theme::{ACCENT, MUTED};
use crate::app::ui::{Rect, Text, Tone, Typed, Ui};
use shunt_game::{CupStage, MatchCommand, MatchMode, MatchView, Outcome, Phase, lap_time};

/// The button for the next round waits for this long.
const LEAST_SHOWN_S: f64 = 1.0;
/// A list of more needs the podium's room.
const MOST_BESIDE_PODIUM: usize = 8;

#[derive(Default)]
pub(crate) struct Results {
    /// How long the round had been over when this opened.
    opened_s: Option<f64>,
    can_go_on: bool,
}

impl Results {
    /// As it is once it has been up since the end of the round.
    pub(crate) fn settled() -> Self {
        Self { opened_s: Some(0.0), can_go_on: true }
    }

    fn next_button(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        view: &MatchView,
        is_time: bool,
    ) -> Option<Request> {
        let label = match &view.cup {
            _ if view.next_rules.mode != MatchMode::Cup => "Rematch",
            Some(cup) if !cup.is_last_round() => "Next round",
            _ => "New cup",
        };
        if !self.can_go_on && is_time {
            self.can_go_on = true;
            // A finger that is already down was not meant for it.
            ui.fingers.change_screen();
        }
        if !self.can_go_on {
            ui.button(rect, label, Tone::Disabled);
            None
        } else if view.is_leading() {
            (ui.button(rect, label, Tone::Primary) || ui.was_typed(Typed::Enter))
                .then_some(Request::Match(MatchCommand::Start))
        } else {
            ready_button(ui, rect, view, label)
        }
    }
}

impl Screen for Results {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Transition {
        let Some(view) = &context.match_state.view else { return Transition::Back };
        let (mut heading, mut body, back) = ui.untitled_page();
        let Phase::Over { for_s } = view.phase else { return Transition::Back };
        let shown_s = for_s - *self.opened_s.get_or_insert(for_s);
        let mut next = Transition::back_if(back);

        let is_time = shown_s >= LEAST_SHOWN_S && view.can_start;
        context.requests.extend(self.next_button(ui, heading.cut_right(24.0), view, is_time));
        if ui.button(heading.cut_right(15.0), "Lobby", Tone::Plain) {
            next = Transition::Open(Route::Lobby { round: view.round.0 });
        }
        let (title, has_won) = title(view);
        let is_final = view.finished_cup().is_some();
        if has_won || is_final {
            podium::confetti(ui, shown_s as f32, if is_final { 20.0 } else { 3.0 });
        }
        let style = Text::HEADING.size(4.6);
        ui.label(
            heading.inset(0.5, 0.0),
            &title,
            if has_won { style.colour(ACCENT) } else { style },
        );
        footer(ui, body.cut_bottom(3.0), view, context);

        let mut rows = table::rows(view);
        if is_final && rows.len() > MOST_BESIDE_PODIUM {
            let own = rows.iter().position(|row| row.is_own).unwrap_or(0);
            rows.swap(MOST_BESIDE_PODIUM - 1, own.max(MOST_BESIDE_PODIUM - 1));
            rows.truncate(MOST_BESIDE_PODIUM);
        }
        if rows.len() <= MOST_BESIDE_PODIUM {
            let mut stand = body.cut_left(body.w * 0.4);
            let caption = view.winner_line().unwrap_or_default();
            ui.label(stand.cut_top(4.0), &caption, Text::BUTTON.size(3.2).may_shorten());
            let best: Vec<_> = match is_final {
                true => rows.iter().map(|row| row.profile).collect(),
                false => view.standings.iter().map(|it| &it.profile).collect(),
            };
            match view.football.as_ref().filter(|_| !is_final) {
                Some(board) => podium::score(ui, stand, board.goals),
                None => podium::steps(ui, stand, &best, is_final, shown_s as f32),
            }
        }
        table::draw(ui, body, view, &rows);
        next
    }
}

/// And whether the player has won.
fn title(view: &MatchView) -> (String, bool) {
    let in_cup = view.finished_cup().and_then(|cup| cup.rows.iter().position(|row| row.is_own));
    let own = view.own_standing().map(|(_, own)| (own.place, own.outcome));
    match (in_cup, own) {
        _ if !view.is_agreed => ("No result yet".into(), false),
        (Some(0), _) => ("Champion!".into(), true),
        (Some(index), _) => (format!("{} overall", ordinal(index + 1)), false),
        (_, Some((_, Outcome::Played { score: [own, rival], .. }))) => {
            let verb = ["Lost", "Drew", "Won"][(own.cmp(&rival) as i8 + 1) as usize];
            (format!("{verb} {own}-{rival}"), own > rival)
        }
        (_, None | Some((_, Outcome::Unfinished { .. } | Outcome::Scored { points: 0, .. }))) => {
            ("Results".into(), false)
        }
        (_, Some((1, _))) => ("You win!".into(), true),
        (_, Some((place, _))) => (format!("{} place", ordinal(place)), false),
    }
}

/// What comes next or the best lap, and then who is ready.
fn footer(ui: &mut Ui, mut rect: Rect, view: &MatchView, context: &Context) {
    let style = Text::SMALL.size(2.5);
    let state = if view.is_agreed { ready_count(view) } else { "Comparing results…".into() };
    ui.label(rect.cut_right(23.0), &state, style.right());
    let lapped = view.own_standing().filter(|(_, own)| own.best_lap_ms.is_some());
    let best_ms = lapped.and_then(|(_, own)| {
        context.settings.best_laps_ms.get(&course_name(view.map, own.profile.kind))
    });
    let (note, colour) = match (&view.cup, best_ms) {
        (Some(cup), _) if !cup.is_last_round() && view.next_rules.mode == MatchMode::Cup => {
            let (next, of) = (cup.round + 1, CupStage::ROUNDS);
            (format!("Next, {next} of {of}: {}", round_name(view.upcoming)), ACCENT)
        }
        (_, Some(&best_ms)) if context.match_state.best_lap_round == Some(view.round.0) => {
            (format!("New best lap {}", lap_time(best_ms)), ACCENT)
        }
        (_, Some(&best_ms)) => (format!("Your best lap {}", lap_time(best_ms)), MUTED),
        (_, None) => return,
    };
    ui.label(rect, &note, style.colour(colour));
}
