//! After leaving a match: who won, and the way to its measurements.

use crate::app::context::Context;
use crate::app::parts::player_list::{lines, player_line};
use crate::app::route::{Route, Screen, Transition};
use crate::app::ui::{THUMB, Text, Tone, Typed, Ui};
use shunt_game::MatchView;
use shunt_measure::Measured;

pub(super) struct Farewell {
    /// The last round that ended, or else the one that the player left.
    pub round: Option<Box<MatchView>>,
    /// Until the summary takes it.
    pub measured: Option<Box<Measured>>,
}

impl Screen for Farewell {
    fn frame(&mut self, ui: &mut Ui, _: &mut Context) -> Transition {
        let (heading, mut body, back) = ui.untitled_page();
        let round = self.round.as_deref().filter(|round| !round.standings.is_empty());
        let (title, note) = match round {
            Some(round) if round.is_agreed => {
                (round.winner_line().unwrap_or("Nobody won".into()), "The last round that ended")
            }
            Some(_) => ("Nobody had won yet".into(), "The round as you left it"),
            None => ("You left the match".into(), ""),
        };
        ui.label(heading.inset(1.5, 0.0), &title, Text::HEADING.may_shorten());

        let mut footer = body.cut_bottom(THUMB);
        let is_done = ui.button(footer.cut_right(22.0), "Done", Tone::Primary);
        let wants_figures = ui.button(footer.cut_right(30.0), "Measurements", Tone::Plain);
        ui.label(footer, note, Text::SMALL);
        let standings = round.map_or(&[][..], |round| &round.standings);
        for (position, (line, standing)) in (1..).zip(lines(body, standings.len()).zip(standings)) {
            let (mut room, style) = player_line(ui, line, &standing.profile, standing.is_own);
            ui.label(room.cut_left(3.6), &format!("{position}"), style.right());
            ui.label(room.cut_right(room.w * 0.45), &standing.outcome.to_string(), style.right());
            ui.label(room, &standing.profile.name, style.may_shorten());
        }
        if standings.is_empty() {
            let help = "No round was scored. The measurements show what the match cost in data and battery.";
            ui.paragraph(body.centred(70.0, 12.0), help, Text::BODY.centre());
        }
        match self.measured.take_if(|_| wants_figures) {
            Some(measured) => Transition::Replace(Route::Summary(measured)),
            None => Transition::back_if(back || is_done || ui.was_typed(Typed::Enter)),
        }
    }
}
