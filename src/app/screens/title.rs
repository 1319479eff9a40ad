//! The first screen.

use glam::vec2;

use crate::app::colour::Colour;
use crate::app::context::Context;
use crate::app::parts::vehicle_picker::vehicle_picker;
use crate::app::route::{Route, Screen, SettingsTab, Transition};
use crate::app::ui::theme::{ACCENT, ACCENT_DEEP, INK};
use crate::app::ui::{GAP, Icon, Rect, THUMB, Text, Tone, Typed, Ui};
use crate::live::Role;
use shunt_game::VehicleClass;

pub(crate) struct Title;

impl Screen for Title {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Transition {
        let mut free = ui.safe();
        let column = free.cut_left((free.w * 0.36).max(38.0));
        let shade = Rect { w: column.right() + 22.0, ..ui.display.whole() };
        ui.canvas.sweep(shade, INK.faded(0.88), INK.faded(0.0));

        let mut column = column.centred(44.0, 60.0);
        let [solo, host, join, how] =
            column.cut_bottom((column.h * 0.7).max(4.0 * THUMB + 3.0 * GAP)).rows();
        logo(ui, column);
        let mut next = Transition::back_if(ui.was_typed(Typed::Back));
        if ui.menu_button(solo, Icon::Play, "Play solo", Tone::Primary)
            || ui.was_typed(Typed::Enter)
        {
            next = Transition::Open(Route::MatchSetup(Role::Solo));
        }
        if ui.menu_button(host, Icon::Signal, "Host a match", Tone::Plain) {
            next = Transition::Open(Route::MatchSetup(Role::Host));
        }
        if ui.menu_button(join, Icon::Search, "Join a match", Tone::Plain) {
            next = Transition::Open(Route::Browse);
        }
        if ui.menu_button(how, Icon::Pulse, "How it works", Tone::Plain) {
            next = Transition::Open(Route::HowItWorks);
        }

        let mut top = free.cut_top(THUMB);
        let (version, style) = (concat!("v", env!("CARGO_PKG_VERSION")), Text::SMALL.shadow());
        ui.label(top.cut_left(style.width(version) + 0.5), version, style.colour(Colour::WHITE));
        if ui.icon_button(top.cut_right(THUMB), Icon::Gear, Tone::Glass) {
            next = Transition::Open(Route::Settings(SettingsTab::Controls));
        }
        if ui.icon_button(top.cut_right(THUMB), Icon::Trophy, Tone::Glass) {
            next = Transition::Open(Route::Garage);
        }
        if name_chip(ui, top, context) {
            next = Transition::Open(Route::Settings(SettingsTab::Driver));
        }
        if let Some(last) = &context.last_match
            && rejoin_button(ui, free.cut_top(THUMB + 1.0), &last.with)
        {
            next = Transition::start(last.clone().rejoin(context.settings.launch(Role::Solo)));
        }
        let benchmark = free.cut_top(THUMB).cut_right(24.0);
        if ui.button(benchmark, "Benchmark", Tone::Plain) {
            next = Transition::Open(Route::BenchmarkSetup);
        }
        let picker = free.cut_bottom(THUMB + 1.0).centred(58.0, 10.0);
        vehicle_picker(ui, picker, VehicleClass::Any, &mut context.settings.vehicle);
        next
    }
}

fn logo(ui: &mut Ui, rect: Rect) {
    let mut block = rect.centred(rect.w, 15.5);
    let (word, style) = (block.cut_top(10.5), Text::HEADING.size(rect.w * 0.245));
    let indent = rect.w - style.width("SHUNT") - 0.8;
    // Streaks of speed lead into the word.
    for (row, (length, colour)) in
        [(0.95, ACCENT), (0.65, ACCENT_DEEP), (0.35, Colour::hex(0xf2392c))].into_iter().enumerate()
    {
        let end =
            vec2(word.x + indent - 0.5 * row as f32, word.centre().y - 3.6 + 2.7 * row as f32);
        let (back, slant) = (vec2(-indent * length, 0.0), vec2(-0.35, 1.8));
        ui.canvas.polygon(&[end + back, end, end + slant, end + back + slant], colour);
    }
    ui.label(
        Rect { x: word.x + indent + 0.4, w: word.w - indent, ..word },
        "SHUNT",
        style.shadow(),
    );
    // The smallest phones have no room left.
    if block.h >= 3.0 {
        ui.label(block, "Race and ram on one Wi-Fi", Text::BODY.size(2.7).right().shadow());
    }
}

fn rejoin_button(ui: &mut Ui, mut room: Rect, friend: &str) -> bool {
    let label = format!("Rejoin {friend}");
    let style = Text::BUTTON.colour(Tone::Primary.ink()).may_shorten();
    let rect = room.cut_right((style.width(&label) + 8.0).min(room.w));
    let (face, clicked) = ui.tile(rect, "Rejoin", Tone::Primary);
    ui.label(face.inset(2.0, 0.0), &label, style);
    clicked
}

fn name_chip(ui: &mut Ui, mut room: Rect, context: &Context) -> bool {
    let (settings, style) = (&context.settings, Text::BODY.may_shorten());
    let chip = room.cut_right((style.width(&settings.name) + 10.0).min(room.w));
    let (face, clicked) = ui.tile(chip, "Driver", Tone::Glass);
    let mut face = face.inset(2.2, 0.0);
    let dot = face.cut_left(3.6).centre();
    ui.canvas.circle(dot, 1.9, Colour::WHITE);
    ui.canvas.circle(dot, 1.55, Colour::paint(settings.colour));
    ui.label(face, &settings.name, style);
    clicked
}
