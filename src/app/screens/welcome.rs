//! The first launch: a name, and then the way to the first drive.

use crate::app::context::{Context, TextEntry};
use crate::app::driving::Steering;
use crate::app::pacer::Redraw;
use crate::app::parts::driver::{colour_picker, name_field};
use crate::app::route::{Route, Screen, Transition};
use crate::app::settings::Settings;
use crate::app::ui::{GAP, Icon, THUMB, Text, Tone, Typed, Ui};
use crate::live::{Launch, Role};
use shunt_game::{MatchMode, Profile};
use shunt_platform as platform;
use shunt_sim::Kind;

pub(super) struct Welcome {
    asks_name: bool,
    is_typing: bool,
}

impl Welcome {
    pub(super) fn new(settings: &Settings) -> Self {
        Self { asks_name: !settings.has_own_name(), is_typing: false }
    }

    fn name(&mut self, ui: &mut Ui, context: &mut Context) {
        let mut body = ui.safe().centred(84.0, 51.0);
        ui.label(body.cut_top(8.0), "What is your name?", Text::HEADING.size(6.0));
        let help = "Your friends see it over your vehicle, in your colour.";
        ui.label(body.cut_top(4.0), help, Text::SMALL.size(2.7));
        let mut row = body.cut_top(THUMB + 1.0);
        let is_named = context.settings.has_own_name();
        let label = if is_named || self.is_typing { "Next" } else { "Skip" };
        let tone = Tone::chosen(is_named || self.is_typing);
        let is_done = ui.button(row.cut_right(20.0), label, tone);
        let hint = (!is_named).then_some("Tap to type your name");
        name_field(ui, row, context, hint);
        body.cut_top(1.0);
        colour_picker(ui, body.cut_top(2.0 * THUMB + GAP), &mut context.settings.colour);
        self.is_typing = context.text_entry != TextEntry::Closed;
        if is_done || ui.was_typed(Typed::Enter) || ui.was_typed(Typed::Back) {
            self.asks_name = false;
            ui.change_screen();
        }
    }
}

/// Whoever goes to its friends gets the lesson while it waits for their round.
fn offer(ui: &mut Ui, settings: &mut Settings) -> Transition {
    let mut body = ui.safe().centred(84.0, 48.5);
    ui.label(body.cut_top(8.0), "New to Shunt?", Text::HEADING.size(6.0));
    let help = "Drift, boost and ram, in under a minute.";
    ui.label(body.cut_top(4.0), help, Text::SMALL.size(2.7));
    let learn = body.cut_top(THUMB + 3.0);
    let [join, skip] = body.cut_top(THUMB + 1.0).columns();
    let mut next = Transition::Stay;
    if ui.menu_button(learn, Icon::Play, "Learn to drive", Tone::Primary)
        || ui.was_typed(Typed::Enter)
    {
        let profile = Profile { kind: Kind::Car, ..settings.profile() };
        next = Transition::start(Launch {
            profile,
            mode: MatchMode::Derby,
            bots: Some(0),
            is_first_drive: true,
            keeps_recording: false,
            ..settings.launch(Role::Solo)
        });
    }
    if ui.menu_button(join, Icon::Search, "Join friends", Tone::Plain) {
        next = Transition::Replace(Route::Browse);
    }
    if ui.menu_button(skip, Icon::Right, "Skip", Tone::Plain) || ui.was_typed(Typed::Back) {
        (next, settings.taught) = (Transition::Back, true);
    }
    let schemes = &Steering::NAMES[..if platform::IS_PHONE { 3 } else { 2 }];
    ui.setting(&mut body, "Steer with", schemes, &mut settings.steering);
    settings.welcomed |= !matches!(next, Transition::Stay);
    next
}

impl Screen for Welcome {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Transition {
        ui.dim();
        if self.asks_name {
            self.name(ui, context);
            return Transition::Stay;
        }
        offer(ui, &mut context.settings)
    }

    fn redraw(&self) -> Redraw {
        if self.is_typing { Redraw::Polling } else { Redraw::OnInput }
    }
}
