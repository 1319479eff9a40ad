//! The settings, on four tabs.

use std::ops::RangeInclusive;

use crate::app::context::{Context, Request, TextEntry};
use crate::app::driving::{KEYS_HELP, Steering};
use crate::app::pacer::Redraw;
use crate::app::parts::driver::{colour_picker, name_field};
use crate::app::parts::vehicle_picker::vehicle_picker;
use crate::app::quality::QualitySetting;
use crate::app::route::{Route, Screen, SettingsTab, Transition};
use crate::app::settings::Settings;
use crate::app::ui::{GAP, Rect, THUMB, Text, Tone, Ui};
use shunt_game::VehicleClass;
use shunt_game::replication::Method;
use shunt_platform as platform;

pub(crate) struct SettingsPage {
    pub tab: SettingsTab,
    pub typing: bool,
}

impl Screen for SettingsPage {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Transition {
        let (heading, body, back) = ui.untitled_page();
        let tabs = [
            (SettingsTab::Driver, "Driver"),
            (SettingsTab::Controls, "Controls"),
            (SettingsTab::Game, "Game"),
            (SettingsTab::Tools, "Tools"),
        ];
        ui.tabs(heading, &tabs, &mut self.tab);
        let mut next = Transition::Stay;
        match self.tab {
            SettingsTab::Driver => driver(ui, body, context),
            SettingsTab::Controls => controls(ui, body, &mut context.settings),
            SettingsTab::Game => game(ui, body, &mut context.settings),
            SettingsTab::Tools => next = tools(ui, body, context),
        }
        self.typing = context.text_entry != TextEntry::Closed;
        if back { Transition::Back } else { next }
    }

    fn redraw(&self) -> Redraw {
        if self.typing { Redraw::Polling } else { Redraw::OnInput }
    }
}

fn driver(ui: &mut Ui, mut body: Rect, context: &mut Context) {
    let row = ui.row(&mut body, "Name");
    name_field(ui, row, context, None);
    let settings = &mut context.settings;
    let label = if context.view.is_some() { "Next vehicle" } else { "Vehicle" };
    let row = ui.row(&mut body, label);
    vehicle_picker(ui, row, VehicleClass::Any, &mut settings.vehicle);
    colour_picker(ui, body.cut_top(2.0 * THUMB + GAP), &mut settings.colour);
}

fn controls(ui: &mut Ui, mut body: Rect, settings: &mut Settings) {
    ui.setting(&mut body, "Steering", &Steering::NAMES, &mut settings.steering);
    ui.switch(&mut body, "Auto-accelerate", &mut settings.auto_accelerate);
    ui.switch(&mut body, "Left-handed", &mut settings.left_handed);
    let [left, right] = body.cut_top(THUMB).columns();
    percent(
        ui,
        left,
        "Wheel, tilt, stick sensitivity",
        Settings::SENSITIVITIES,
        &mut settings.sensitivity,
    );
    percent(ui, right, "Size of the controls", Settings::CONTROL_SIZES, &mut settings.control_size);
    if !platform::IS_PHONE && body.h >= 7.0 {
        ui.paragraph(body, KEYS_HELP, Text::SMALL);
    }
}

/// A slider that moves in steps of ten. Returns whether it did.
fn percent(ui: &mut Ui, rect: Rect, name: &str, range: RangeInclusive<u8>, value: &mut u8) -> bool {
    let (mut exact, range) =
        (f32::from(*value), f32::from(*range.start())..=f32::from(*range.end()));
    let has_moved = ui.slider(rect, [name, &format!("{value}%")], range, 10.0, &mut exact);
    *value = exact as u8;
    has_moved
}

fn game(ui: &mut Ui, mut body: Rect, settings: &mut Settings) {
    let [switch, volume] = ui.row(&mut body, "Sound").columns();
    ui.choice(switch, &[(false, "Off"), (true, "On")], &mut settings.sound);
    settings.sound |= percent(ui, volume, "Volume", Settings::VOLUMES, &mut settings.volume);
    ui.switch(&mut body, "Vibration", &mut settings.vibration);
    ui.setting(&mut body, "Frames a second", &[(30, "30"), (60, "60")], &mut settings.frame_cap);
    let levels = [
        (QualitySetting::Auto, "Auto"),
        (QualitySetting::Low, "Low"),
        (QualitySetting::High, "High"),
    ];
    ui.setting(&mut body, "Graphics", &levels, &mut settings.quality);
    let help = "30 and Low spare the battery. Auto holds the frame rate.";
    // The smallest phones have no room left.
    if body.h >= 3.0 {
        ui.label(body.cut_top(3.0), help, Text::SMALL);
    }
}

fn tools(ui: &mut Ui, mut body: Rect, context: &mut Context) -> Transition {
    ui.switch(&mut body, "Netcode overlay", &mut context.settings.overlay);

    let methods = Method::ALL.map(|method| (method, method.name()));
    let (long, short): (Vec<_>, Vec<_>) = methods.iter().partition(|(_, name)| name.len() > 8);
    let (mut row, method) = (ui.row(&mut body, "Replication"), &mut context.settings.method);
    // Equal buttons would be too narrow for the longest name.
    if ui.choice(row.cut_left(row.w * 0.67), &short, method) | ui.choice(row, &long, method) {
        context.requests.push(Request::SetMethod(context.settings.method));
    }

    let row = ui.row(&mut body, "Measure");
    if ui.button(row, "Bandwidth and battery", Tone::Plain) {
        return Transition::Open(Route::Measure);
    }
    let row = ui.row(&mut body, "This device");
    if ui.button(row, "Self-check", Tone::Plain) {
        return Transition::Open(Route::SelfCheck);
    }
    Transition::Stay
}
