//! The menu during a match.

use crate::app::context::{Context, Request};
use crate::app::route::{Route, Screen, SettingsTab, Transition};
use crate::app::ui::{Icon, Text, Tone, Typed, Ui};
use shunt_game::MatchCommand;

pub(crate) struct Pause;

impl Screen for Pause {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Transition {
        ui.dim();
        let is_solo = context.is_solo();
        let mut body = ui.safe().centred(62.0, if is_solo { 56.0 } else { 47.0 });
        ui.label(
            body.cut_top(6.0),
            if is_solo { "Paused" } else { "Pit stop" },
            Text::HEADING.centre(),
        );
        if !is_solo {
            ui.label(
                body.cut_top(3.5),
                "The match goes on while you are here",
                Text::SMALL.centre(),
            );
        }
        let has_round = is_solo && !context.lesson.is_some_and(|lesson| lesson.is_first_drive);
        let mut rows = body.grid(1, 3 + usize::from(has_round));
        let mut row = || rows.next().unwrap_or_default();
        let mut next = Transition::back_if(ui.was_typed(Typed::Back) || ui.was_typed(Typed::Enter));
        if ui.menu_button(row(), Icon::Play, "Drive on", Tone::Primary) {
            next = Transition::Back;
        }
        if has_round && ui.menu_button(row(), Icon::Reset, "Restart", Tone::Plain) {
            context.requests.push(Request::Match(MatchCommand::Start));
            next = Transition::Back;
        }
        let [settings, netcode] = row().columns();
        if ui.menu_button(settings, Icon::Gear, "Settings", Tone::Plain) {
            next = Transition::Open(Route::Settings(SettingsTab::Controls));
        }
        if ui.menu_button(netcode, Icon::Pulse, "Netcode", Tone::chosen(context.settings.overlay)) {
            context.settings.overlay ^= true;
            next = Transition::Back;
        }
        if ui.menu_button(row(), Icon::Left, "Leave the match", Tone::Plain) {
            next = Transition::Leave;
        }
        next
    }

    fn pauses(&self) -> bool {
        true
    }
}
