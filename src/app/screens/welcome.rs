//! The first launch: a name, and then the controls.

use crate::app::context::{Context, TextEntry};
use crate::app::driving::{self, DriverInput, Driving, Pad, Scheme, Steering};
use crate::app::pacer::Redraw;
use crate::app::parts::driver::{colour_picker, name_field};
use crate::app::route::{Screen, Transition};
use crate::app::settings::Settings;
use crate::app::ui::theme::ACCENT;
use crate::app::ui::{GAP, Rect, THUMB, Text, Tone, Typed, Ui};
use shunt_platform as platform;
use shunt_sim::Charge;

pub(super) struct Welcome {
    asks_name: bool,
    is_typing: bool,
    /// Lights the pads under the player's thumbs, and drives nothing.
    practice: Driving,
}

impl Welcome {
    pub(super) fn new(settings: &Settings) -> Self {
        Self { asks_name: !settings.has_own_name(), is_typing: false, practice: Driving::default() }
    }

    fn name(&mut self, ui: &mut Ui, context: &mut Context) {
        let mut body = ui.safe().centred(84.0, 51.0);
        ui.label(body.cut_top(8.0), "What is your name?", Text::HEADING.size(6.0));
        let help = "Your friends see it over your vehicle, in your colour.";
        ui.label(body.cut_top(4.0), help, Text::SMALL.size(2.7));
        let mut row = body.cut_top(THUMB + 1.0);
        let is_named = context.settings.has_own_name();
        let label = match (self.is_typing, is_named) {
            (true, _) => "Done",
            (false, true) => "Next",
            (false, false) => "Skip",
        };
        let tone = Tone::chosen(is_named || self.is_typing);
        let is_done = ui.button(row.cut_right(20.0), label, tone);
        let hint = (!is_named).then_some("Tap to type your name");
        name_field(ui, row, context, hint);
        body.cut_top(1.0);
        colour_picker(ui, body.cut_top(2.0 * THUMB + GAP), &mut context.settings.colour);
        self.is_typing = context.text_entry != TextEntry::Closed;
        if is_done || ui.was_typed(Typed::Enter) || ui.was_typed(Typed::Back) {
            self.asks_name = false;
            ui.fingers.change_screen();
        }
    }

    /// Returns whether the player has seen enough.
    fn controls(&mut self, ui: &mut Ui, context: &mut Context) -> bool {
        let steering = context.settings.steering;
        let scheme = Scheme { steering, ..context.scheme(context.settings.vehicle) };
        let settings = &mut context.settings;
        let thumbs = DriverInput { fingers: &ui.fingers, keys: &[], tilt_rad: None };
        self.practice.read(scheme, ui.safe(), thumbs);
        self.practice.draw(ui, scheme, Charge::default());

        let (mut free, pads) = (ui.safe(), scheme.pads(ui.safe()));
        let mut top = free.cut_top(THUMB);
        let is_done = ui.button(top.cut_right(22.0), "Got it", Tone::Primary);
        let between_thumbs =
            free.cut_bottom(scheme.height(ui.safe())).centred(driving::BETWEEN_THUMBS, free.h);
        if pads.iter().all(|&(pad, _)| pad != Pad::Stick) {
            steering_button(ui, { between_thumbs }.cut_bottom(THUMB + 1.0), &mut settings.steering);
        }
        ui.label(top, "Two thumbs drive", Text::HEADING);

        let [left, right] = free.columns();
        for (column, style) in [(left, Text::BODY), (right, Text::BODY.right())] {
            let is_under = |rect: &Rect| (column.x..column.right()).contains(&rect.centre().x);
            let under = pads.iter().filter(|(_, rect)| is_under(rect));
            let mut lines: Vec<_> = under.map(|&(pad, _)| pad.help(scheme.cockpit)).collect();
            lines.retain(|line| !line.is_empty());
            lines.dedup();
            if column == left && steering == Steering::Tilt && pads[0].0 != Pad::Stick {
                lines.insert(0, "Turn the phone like a wheel to steer".into());
            }
            let h = (column.h / lines.len() as f32).min(4.2);
            for (above, line) in (1..).zip(lines.iter().rev()) {
                let rect = Rect { y: column.bottom() - h * above as f32, h, ..column };
                ui.label(rect, line, style.size(2.6));
            }
        }
        is_done || ui.was_typed(Typed::Enter) || ui.was_typed(Typed::Back)
    }
}

impl Screen for Welcome {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Transition {
        ui.dim();
        if self.asks_name {
            self.name(ui, context);
        } else if self.controls(ui, context) {
            context.settings.welcomed = true;
            return Transition::Back;
        }
        Transition::Stay
    }

    fn redraw(&self) -> Redraw {
        if self.is_typing { Redraw::Polling } else { Redraw::OnInput }
    }
}

fn steering_button(ui: &mut Ui, rect: Rect, steering: &mut Steering) {
    let (name, next) = match *steering {
        Steering::Buttons => ("Buttons", Steering::Wheel),
        Steering::Wheel if platform::IS_PHONE => ("Wheel", Steering::Tilt),
        Steering::Wheel => ("Wheel", Steering::Buttons),
        Steering::Tilt => ("Tilt", Steering::Buttons),
    };
    let (face, clicked) = ui.tile(rect, "Steering", Tone::Plain);
    let [caption, value] = face.inset(1.0, 1.0).rows();
    ui.label(caption, "Steer with", Text::SMALL.centre());
    ui.label(value, name, Text::BUTTON.size(2.9).colour(ACCENT));
    if clicked {
        *steering = next;
    }
}
