//! How a round ended, and the way to the next.
//!
//! Thumbs are still on the pedals when a round ends, so every button is along the top.

mod ceremony;
mod podium;
mod table;
mod vote;

use self::table::Ties;
use crate::app::context::{Context, Request};
use crate::app::match_state::course_name;
use crate::app::parts::link;
use crate::app::parts::ready::{ready_button, ready_count};
use crate::app::parts::wording::{mode_name, ordinal};
use crate::app::route::{Route, Screen, Transition};
use crate::app::shot::Shot;
use crate::app::tally::has_won_round;
use crate::app::ui::theme::{ACCENT, CORNER, GOOD, INK, MUTED};
use crate::app::ui::{Icon, Rect, THUMB, Text, Tone, Typed, Ui};
use shunt_game::{
    CupStage, CupTable, MatchCommand, MatchMode, MatchView, Outcome, Phase, lap_time,
};

/// The button for the next round waits for this long.
const LEAST_SHOWN_S: f64 = 1.0;
/// A list of more needs the podium's room.
const MOST_BESIDE_PODIUM: usize = 8;
/// The footer's notes take turns of this long.
const NOTE_S: f64 = 3.0;

#[derive(Default)]
pub(crate) struct Results {
    /// How long the round had been over when this opened.
    opened_s: Option<f64>,
    can_go_on: bool,
    /// How long it had been over when a cup's ceremony began.
    ceremony_s: Option<f64>,
    page: Page,
    had_shot: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    /// The ceremony at the end of a cup, and otherwise the lists.
    #[default]
    First,
    Lists,
    /// One of a cup's two lists, where they were too long to show whole: 0 is the round, and 1 the table.
    Whole(usize),
}

impl Results {
    /// As it is once it has been up since the end of the round.
    pub(crate) fn settled() -> Self {
        Self { opened_s: Some(0.0), can_go_on: true, ceremony_s: Some(0.0), ..Self::default() }
    }

    fn next_button(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        view: &MatchView,
        is_time: bool,
    ) -> Option<Request> {
        let label = match &view.cup {
            _ if !view.is_agreed && link::lost(view).is_some() => "New round",
            _ if view.next_rules.mode != MatchMode::Cup => "Rematch",
            Some(cup) if !cup.is_last_round() => "Next round",
            _ => "New cup",
        };
        self.can_go_on &= view.can_start;
        if !self.can_go_on && is_time {
            self.can_go_on = true;
            // A finger that is already down was not meant for it.
            ui.fingers.change_screen();
        }
        let ballot = view.cup.as_ref().and_then(|cup| cup.ballot.as_ref());
        if let Some(wait_s) = ballot.and_then(|it| it.wait_s).filter(|_| view.is_leading()) {
            ui.button(rect, &format!("Voting: {:.0}", wait_s.ceil()), Tone::Disabled);
            None
        } else if !self.can_go_on {
            ui.button(rect, label, Tone::Disabled);
            None
        } else if view.is_leading() {
            (ui.button(rect, label, Tone::Primary) || ui.was_typed(Typed::Enter))
                .then_some(Request::Match(MatchCommand::Start))
        } else {
            ready_button(ui, rect, view, label)
        }
    }

    /// The round at the left, and the table at the right.
    fn cup_lists(
        &mut self,
        ui: &mut Ui,
        mut body: Rect,
        view: &MatchView,
        cup: &CupTable,
        ties: &mut Ties,
    ) {
        let table = match cup.is_last_round() {
            _ if !view.is_agreed => "The cup so far".into(),
            true => "The cup".into(),
            false => format!("The cup after {} of {}", cup.round, CupStage::ROUNDS),
        };
        let lists = [
            (
                format!("Round {}: {}", cup.round, mode_name(view.round.1.mode)),
                table::round_rows(view),
            ),
            (table, cup.rows.iter().map(table::cup_row).collect()),
        ];
        let (page, whole) = (self.page, body);
        let areas = [body.cut_left(body.w * 0.54), body.inset(1.0, 0.0)];
        for (index, ((caption, mut rows), area)) in lists.into_iter().zip(areas).enumerate() {
            let mut area = match page {
                Page::Whole(shown) if shown != index => continue,
                Page::Whole(_) => whole,
                Page::First | Page::Lists => area,
            };
            if index == 1 {
                let backing = Rect { h: area.h.min(4.0 + 6.5 * rows.len() as f32), ..area };
                ui.canvas.rounded(backing.inset(-1.0, -0.5), CORNER, ACCENT.faded(0.22));
            }
            let (mut heading, count) = (area.cut_top(2.8), rows.len());
            if page != Page::Whole(index) && table::shorten(&mut rows, area.h) {
                let all = format!("All {count} ›");
                ui.label(heading.cut_right(8.5), &all, Text::SMALL.right());
                if ui.press(area, &all).clicked {
                    self.page = Page::Whole(index);
                }
            }
            if index == 1 {
                ui.icon(heading.cut_left(2.8), Icon::Trophy, ACCENT);
            }
            let style = Text::HEADING.size(2.9);
            ui.label(heading, &caption, if index == 1 { style.colour(ACCENT) } else { style });
            table::draw(ui, area, view, &rows, ties);
        }
    }
}

impl Screen for Results {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Transition {
        let Some(view) = &context.match_state.view else { return Transition::Back };
        let Phase::Over { for_s } = view.phase else { return Transition::Back };
        let shown_s = for_s - *self.opened_s.get_or_insert(for_s);
        let finished = view.finished_cup();
        let ceremony = finished.filter(|_| self.page == Page::First);
        let (mut heading, mut body, back) =
            if ceremony.is_some() { clear_page(ui) } else { ui.untitled_page() };
        let is_inside =
            matches!(self.page, Page::Whole(_)) || (finished.is_some() && ceremony.is_none());
        let mut next = Transition::back_if(back && !is_inside);

        let is_time = shown_s >= LEAST_SHOWN_S && view.can_start;
        context.requests.extend(self.next_button(ui, heading.cut_right(24.0), view, is_time));
        if ui.button(
            heading.cut_right(15.0),
            if ceremony.is_some() { "Table" } else { "Lobby" },
            Tone::Plain,
        ) {
            match ceremony {
                Some(_) => self.page = Page::Lists,
                None => next = Transition::Open(Route::Lobby { round: view.round.0 }),
            }
        }
        let (title, has_won) = title(view, finished);
        let style = Text::HEADING.size(4.6);
        if ceremony.is_some() {
            ui.panel(Rect { w: heading.w.min(style.width(&title) + 3.0), ..heading });
        }
        ui.label(
            heading.inset(1.2, 0.0),
            &title,
            if has_won { style.colour(ACCENT) } else { style },
        );
        if has_won && finished.is_none() {
            podium::confetti(ui, shown_s as f32, 3.0);
        }

        let (foot, mut ties, mut notes) = (body.cut_bottom(3.0), Ties::default(), Vec::new());
        if let Some(cup) = ceremony {
            let time_s = for_s - *self.ceremony_s.get_or_insert(for_s);
            let map = context.view.as_ref().map_or_else(|| view.map.load(), |it| it.map.clone());
            let shot = ceremony::draw(ui, body, cup, map, time_s as f32);
            context.shots.push(Shot { step_s: context.dt_s, is_cut: !self.had_shot, ..shot });
            let tied =
                cup.rows.iter().take(3).filter_map(|it| Some((it.total.place, it.tie_break?)));
            notes.extend(
                tied.map(|(place, why)| format!("{} won the tie: {why}", ordinal(place.into()))),
            );
        } else if let Some(cup) = &view.cup {
            if let Some(ballot) = cup.ballot.as_ref().filter(|_| !is_inside) {
                let is_open = shown_s >= LEAST_SHOWN_S;
                context.requests.extend(vote::draw(
                    ui,
                    body.cut_bottom(THUMB),
                    view,
                    ballot,
                    is_open,
                ));
            }
            self.cup_lists(ui, body, view, cup, &mut ties);
        } else {
            if view.standings.len() <= MOST_BESIDE_PODIUM {
                let mut stand = body.cut_left(body.w * 0.4);
                let caption = view.winner_line().unwrap_or_default();
                ui.label(stand.cut_top(4.0), &caption, Text::BUTTON.size(3.2).may_shorten());
                match &view.football {
                    Some(board) => podium::score(ui, stand, board),
                    None if view.is_agreed => {
                        podium::steps(ui, stand, &view.standings, shown_s as f32)
                    }
                    None => {}
                }
            }
            table::draw(ui, body, view, &table::round_rows(view), &mut ties);
        }
        footer(ui, foot, view, context, notes.into_iter().chain(ties.notes()), shown_s);
        link::notices(ui, view);
        self.had_shot = ceremony.is_some();
        if back {
            self.page = Page::First;
        }
        next
    }
}

/// Like [`Ui::untitled_page`], but it shades only the bottom of the scene.
fn clear_page(ui: &mut Ui) -> (Rect, Rect, bool) {
    let (whole, mut body) = (ui.display.whole().inset(-1.0, -1.0), ui.safe());
    let (dark, clear) = (INK.faded(0.8), INK.faded(0.0));
    ui.canvas.gradient(Rect { y: whole.bottom() - 26.0, h: 26.0, ..whole }, 0.0, clear, dark);
    let mut heading = body.cut_top(THUMB);
    let back = ui.icon_button(heading.cut_left(THUMB + 2.0), Icon::Left, Tone::Plain);
    (heading, body, back || ui.was_typed(Typed::Back))
}

/// And whether the player has won. In a cup it says whether it means the round or the table.
fn title(view: &MatchView, finished: Option<&CupTable>) -> (String, bool) {
    let overall = finished.and_then(|cup| cup.rows.iter().find(|row| row.is_own));
    let own = view.own_standing().map(|(_, own)| (own.place, own.outcome));
    let (has_won, is_cup) = (has_won_round(view), view.cup.is_some());
    let title = match (overall.map(|row| row.total.place), own) {
        _ if link::lost(view).is_some() && !view.is_agreed => return ("Link lost".into(), false),
        _ if !view.is_agreed => return ("Round over".into(), false),
        (Some(1), _) => return ("Champion!".into(), true),
        (Some(place), _) => return (format!("{} in the cup", ordinal(place.into())), false),
        (_, Some((_, Outcome::Played { score: [own, rival], .. }))) => {
            let verb = ["Lost", "Drew", "Won"][(own.cmp(&rival) as i8 + 1) as usize];
            format!("{verb} {own}-{rival}")
        }
        (_, None | Some((_, Outcome::Unfinished { .. } | Outcome::Scored { points: 0, .. }))) => {
            "Results".into()
        }
        _ if has_won => if is_cup { "Round won!" } else { "You win!" }.into(),
        (_, Some((place, _))) => {
            format!("{} {}", ordinal(place), if is_cup { "this round" } else { "place" })
        }
    };
    (title, has_won)
}

/// How ties were broken, new looks and the best lap, in turn, and then who is ready.
fn footer(
    ui: &mut Ui,
    mut rect: Rect,
    view: &MatchView,
    context: &Context,
    ties: impl Iterator<Item = String>,
    shown_s: f64,
) {
    let style = Text::SMALL.size(2.5);
    if let Some(lost) = link::lost(view) {
        return ui.label(rect, &lost, style.colour(ACCENT));
    }
    let state = if view.is_agreed { ready_count(view) } else { "Comparing results…".into() };
    ui.label(rect.cut_right(23.0), &state, style.right());
    let lapped = view.own_standing().filter(|(_, own)| own.best_lap_ms.is_some());
    let best_ms = lapped.and_then(|(_, own)| {
        context.settings.best_laps_ms.get(&course_name(view.map, own.profile.kind))
    });
    let lap =
        best_ms.map(|&best_ms| match context.match_state.best_lap_round == Some(view.round.0) {
            true => (format!("New best lap {}", lap_time(best_ms)), ACCENT),
            false => (format!("Your best lap {}", lap_time(best_ms)), MUTED),
        });
    let earned = context
        .match_state
        .earned
        .iter()
        .map(|look| (format!("New in your garage: the {look}!"), GOOD));
    let notes = Vec::from_iter(ties.map(|note| (note, ACCENT)).chain(earned).chain(lap));
    if let Some((note, colour)) = notes.iter().cycle().nth((shown_s / NOTE_S) as usize) {
        ui.label(rect, note, style.colour(*colour));
    }
}
