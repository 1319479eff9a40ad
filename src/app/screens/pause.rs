//! The menu during a match.

use super::{SettingsPage, Tab};
use crate::app::screen::{Context, Go, Screen};
use crate::app::ui::{Icon, Text, Tone, Typed, Ui};

pub(crate) struct Pause;

impl Screen for Pause {
    fn frame(&mut self, ui: &mut Ui, _: &mut Context) -> Go {
        ui.dim();
        let mut body = ui.safe().centred(46.0, 47.0);
        ui.label(body.cut_top(6.0), "Pit stop", Text::HEADING.centre());
        ui.label(body.cut_top(3.5), "The match goes on while you are here", Text::SMALL.centre());
        let [resume, settings, leave] = body.rows();
        let mut go = Go::back_if(ui.was_typed(Typed::Back));
        if ui.menu_button(resume, Icon::Play, "Drive on", Tone::Primary) {
            go = Go::Back;
        }
        if ui.menu_button(settings, Icon::Gear, "Settings", Tone::Plain) {
            go = Go::push(SettingsPage::new(Tab::Controls));
        }
        if ui.menu_button(leave, Icon::Left, "Leave the match", Tone::Plain) {
            go = Go::Leave;
        }
        go
    }
}
