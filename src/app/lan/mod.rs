//! The screens of a match: finding one, its lobby, the race or derby, and the results.

mod browse;
mod exhibits;
mod hud;
mod keypad;
mod lobby;
mod options;
mod results;

pub(super) use browse::Browse;
pub(super) use exhibits::exhibits;
pub(super) use hud::MatchHud;

use super::colour::Colour;
use super::screen::{Context, Go};
use super::settings::Settings;
use super::ui::theme::{ACCENT, CORNER, PANEL};
use super::ui::{Rect, THUMB, Text, Tone, Typed, Ui};
use crate::game::{MatchView, Order, Phase};
use crate::live::{Invitation, Live, Trouble};
use crate::net::{MatchMode, Profile, Rules};
use crate::sim::{Kind, MapId};

/// What the screens know of the match. They need no `Live`, so tests and pictures can show them.
#[derive(Default)]
pub(crate) struct State {
    view: Option<MatchView>,
    invitation: Option<Invitation>,
    trouble: Option<Trouble>,
    /// What the screens have asked for since the last frame.
    orders: Vec<Order>,
    wanted_bots: usize,
    /// As the settings had it. A match started from the command line keeps its own until they change.
    profile: Option<Profile>,
    /// The round in which the player last beat its best lap.
    record_round: Option<u32>,
}

impl State {
    /// Call it once a frame, after the match has run.
    pub(crate) fn refresh(&mut self, live: Option<&mut Live>, settings: &mut Settings) {
        let Some(live) = live else { return *self = Self::default() };
        if self.profile.replace(settings.profile()).is_some_and(|old| old != settings.profile()) {
            live.order(Order::Profile(settings.profile()));
        }
        self.orders.drain(..).for_each(|order| live.order(order));
        if let bots @ 1.. = std::mem::take(&mut self.wanted_bots)
            && let Err(error) = live.add_bots(bots)
        {
            log::warn!("{error}");
        }
        (self.view, self.invitation, self.trouble) =
            (live.match_view(), live.invitation(), live.trouble());
        if !live.has_autopilot() {
            self.keep_best_lap(settings);
        }
    }

    pub(super) fn phase(&self) -> Option<Phase> {
        self.view.as_ref().map(|view| view.phase)
    }

    fn keep_best_lap(&mut self, settings: &mut Settings) -> Option<()> {
        let view = self.view.as_ref()?;
        let (_, own) = view.own_standing()?;
        let (lap_ms, course) = (own.best_lap_ms?, course_name(view.map, own.profile.kind));
        if settings.best_laps_ms.get(&course).is_none_or(|&best_ms| lap_ms < best_ms) {
            settings.best_laps_ms.insert(course, lap_ms);
            self.record_round = Some(view.round.0);
        }
        Some(())
    }
}

fn course_name(map: MapId, kind: Kind) -> String {
    format!("{map}-{kind}")
}

/// Shown in place of the HUD until the player has been admitted.
pub(super) fn joining(ui: &mut Ui, context: &Context) -> Go {
    ui.dim();
    let mut body = ui.safe().centred(76.0, 36.0);
    ui.label(body.cut_top(8.0), "Joining…", Text::HEADING.centre());
    let cancel = body.cut_bottom(THUMB + 1.0).centred(40.0, THUMB + 1.0);
    if let Some(trouble) = context.lan.trouble {
        ui.paragraph(body, &sentence(trouble), Text::BODY.centre().colour(ACCENT));
    }
    if ui.button(cancel, "Cancel", Tone::Plain) || ui.was_typed(Typed::Back) {
        Go::Leave
    } else {
        Go::Stay
    }
}

/// Errors are worded for a command line, which starts them in lower case.
fn sentence(message: impl ToString) -> String {
    let message = message.to_string();
    let mut characters = message.chars();
    characters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(characters)
        .chain(['.'])
        .collect()
}

fn mode_name(mode: MatchMode) -> &'static str {
    match mode {
        MatchMode::Race => "Race",
        MatchMode::Derby => "Derby",
        MatchMode::Roam => "Free roam",
    }
}

/// Such as "Race, 3 laps".
fn rules_name(rules: Rules) -> String {
    let name = mode_name(rules.mode);
    match rules.mode {
        MatchMode::Race if rules.laps == 1 => format!("{name}, 1 lap"),
        MatchMode::Race => format!("{name}, {} laps", rules.laps),
        MatchMode::Derby => format!("{name}, {}", clock(rules.derby_s.into())),
        MatchMode::Roam => name.into(),
    }
}

fn clock(seconds: f64) -> String {
    let seconds = seconds.ceil() as u32;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

fn ordinal(position: usize) -> String {
    let suffix = ["st", "nd", "rd"].get(position.wrapping_sub(1)).unwrap_or(&"th");
    format!("{position}{suffix}")
}

/// Places for up to sixteen lines, down one column and then down a second.
fn lines(area: Rect, count: usize) -> impl Iterator<Item = Rect> {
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
fn player_line(ui: &mut Ui, line: Rect, profile: &Profile, is_own: bool) -> (Rect, Text) {
    ui.canvas.rounded(line, CORNER / 2.0, PANEL);
    ui.canvas.rounded(Rect { w: 1.2, ..line }, 0.5, Colour::paint(profile.colour));
    let colour = if is_own { ACCENT } else { Colour::WHITE };
    (
        Rect { x: line.x + 2.0, w: line.w - 3.0, ..line },
        Text::BODY.size((line.h * 0.7).min(3.0)).colour(colour),
    )
}

#[cfg(test)]
mod tests {
    use super::exhibits::{Stage, staged};
    use super::*;
    use crate::app::screen::Screen;
    use crate::app::ui::Display;

    fn press(screen: &mut dyn Screen, context: &mut Context, key: Typed) -> Go {
        let mut ui = Ui::new(Display::SAMPLES[0]);
        ui.typed.push(key);
        screen.frame(&mut ui, context)
    }

    #[test]
    fn only_a_faster_lap_replaces_the_best() {
        let Context { mut lan, mut settings, .. } = staged(Stage::default());
        let (_, own) = lan.view.as_ref().unwrap().own_standing().unwrap();
        let lap_ms = own.best_lap_ms.unwrap();
        for (before, after) in [(lap_ms - 1, lap_ms - 1), (lap_ms + 1, lap_ms)] {
            settings.best_laps_ms.insert("island-car".into(), before);
            lan.keep_best_lap(&mut settings);
            assert_eq!(settings.best_laps_ms["island-car"], after);
            assert_eq!(lan.record_round.is_some(), after != before);
        }
    }

    #[test]
    fn results_open_once_take_one_press_for_a_rematch_and_close_at_the_countdown() {
        for (is_leading, order) in [(true, Order::Start), (false, Order::Ready(true))] {
            let mut context =
                staged(Stage { phase: Phase::Over { for_s: 4.0 }, is_leading, ..Stage::default() });
            let mut hud = crate::app::hud::Hud::new();
            let Go::Push(mut results) = press(&mut hud, &mut context, Typed::Backspace) else {
                panic!("no results")
            };
            assert!(matches!(press(&mut hud, &mut context, Typed::Backspace), Go::Stay));
            press(&mut *results, &mut context, Typed::Enter);
            assert_eq!(context.lan.orders, [order]);
            context.lan.view.as_mut().unwrap().phase = Phase::Countdown { left_s: 3.0 };
            assert!(matches!(press(&mut *results, &mut context, Typed::Backspace), Go::Back));
        }
    }
}
