//! Choosing what to play, before playing solo or hosting. Every choice has a default.

use crate::app::context::Context;
use crate::app::parts::map_picker::map_picker;
use crate::app::parts::options::{
    length_stepper, level_stepper, mode_row, pickups_stepper, stepper,
};
use crate::app::parts::vehicle_picker::vehicle_picker;
use crate::app::route::{Screen, Transition};
use crate::app::settings::Settings;
use crate::app::ui::theme::ACCENT;
use crate::app::ui::{Icon, Rect, THUMB, Text, Tone, Typed, Ui};
use crate::live::{Launch, Role};
use shunt_game::{MatchMode, Rules, VehicleClass};
use shunt_sim::{Kind, Medium};

const BOT_COUNTS: [u8; 8] = [0, 1, 2, 3, 5, 7, 11, 15];

pub(super) struct MatchSetup {
    role: Role,
    rules: Rules,
    bots: u8,
}

impl MatchSetup {
    pub(super) fn new(role: Role, settings: &Settings) -> Self {
        let (mode, bots) = match role {
            Role::Solo => (settings.mode, settings.bots),
            _ => (settings.host_mode, 0),
        };
        Self { role, rules: usual_rules(mode, settings), bots }
    }

    fn place_and_vehicle(&mut self, ui: &mut Ui, rect: Rect, settings: &mut Settings) {
        let [place, vehicle] = rect.columns();
        let class = match self.rules.mode {
            MatchMode::Football => VehicleClass::Of(Medium::Land),
            _ => VehicleClass::Any,
        };
        vehicle_picker(ui, vehicle, class, &mut settings.vehicle);
        self.rules = Rules { map: settings.map, ..self.rules }.on(settings.vehicle.spec().medium);
        let maps: Vec<_> = self.rules.maps().collect();
        if map_picker(ui, place, &mut self.rules.map, &maps) {
            settings.map = self.rules.map;
        }
    }

    fn launch(&self, settings: &Settings) -> Launch {
        let Rules { mode, map, laps, length_s, .. } = self.rules;
        Launch {
            mode,
            map,
            laps: Some(laps),
            length_s: Some(length_s),
            bots: Some(self.bots),
            bot_kinds: if mode == MatchMode::Roam {
                roaming_bots(settings.vehicle)
            } else {
                vec![]
            },
            ..settings.launch(self.role)
        }
    }
}

impl Screen for MatchSetup {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Transition {
        let (solo, settings) = (self.role == Role::Solo, &mut context.settings);
        let (mut heading, mut body, back) = ui.untitled_page();
        let title = if solo { "Play solo" } else { "Host a match" };
        ui.label(heading.cut_left(36.0).inset(1.5, 0.0), title, Text::HEADING);
        let blurb_style = Text::SMALL.size(2.5).right();
        ui.paragraph(heading.inset(0.0, 1.2), blurb(self.rules.mode), blurb_style);

        let mut mode = self.rules.mode;
        if mode_row(ui, body.cut_top(body.h * 0.3), &mut mode) {
            *if solo { &mut settings.mode } else { &mut settings.host_mode } = mode;
            self.rules = usual_rules(mode, settings);
        }
        let mut footer = body.cut_bottom(THUMB + 1.0);
        match mode {
            MatchMode::Cup => about_the_cup(ui, body),
            _ => self.place_and_vehicle(ui, body, settings),
        }

        let start = footer.cut_right(footer.w * 0.22);
        pickups_stepper(ui, &mut footer, mode, &mut settings.pickups);
        let [length, bots, level] = footer.columns();
        if length_stepper(ui, length, &mut self.rules) && mode == MatchMode::Race {
            settings.laps = self.rules.laps;
        }
        if stepper(ui, bots, "Bots", &BOT_COUNTS, &mut self.bots, |bots| bots.to_string()) && solo {
            settings.bots = self.bots;
        }
        level_stepper(ui, level, &mut settings.level);
        if ui.button(start, if solo { "Start" } else { "Host" }, Tone::Primary)
            || ui.was_typed(Typed::Enter)
        {
            return Transition::start(self.launch(settings));
        }
        Transition::back_if(back)
    }
}

fn usual_rules(mode: MatchMode, settings: &Settings) -> Rules {
    let rules = Rules::new(mode, settings.map);
    if mode == MatchMode::Race { Rules { laps: settings.laps, ..rules } } else { rules }
}

/// Free roam mixes the kinds: one like the player's, and then the others that keep out of the sea.
fn roaming_bots(own: Kind) -> Vec<Kind> {
    let others =
        Kind::ALL.into_iter().filter(|&kind| kind != own && kind.spec().medium != Medium::Water);
    [own].into_iter().chain(others).collect()
}

fn blurb(mode: MatchMode) -> &'static str {
    match mode {
        MatchMode::Cup => "Five rounds, with points for your place in each",
        MatchMode::Race => "Laps of the road, the buoys or the rings",
        MatchMode::Derby => "One arena. Ram everyone else in it for points",
        MatchMode::Knockout => "The arena closes in. The last one running wins",
        MatchMode::Football => "Two teams and one big ball. Most goals wins",
        MatchMode::Roam => "No clock and no score, with any vehicle",
    }
}

fn about_the_cup(ui: &mut Ui, rect: Rect) {
    let steps = [
        (Icon::Reset, "Drawn afresh", "Mode, map and vehicle"),
        (Icon::Up, "You vote", "For each next round"),
        (Icon::Trophy, "The podium", "Awards and new looks"),
    ];
    for (card, (icon, title, text)) in rect.grid(steps.len(), 1).zip(steps) {
        ui.panel(card);
        let mut card = card.centred(card.w - 0.6, 14.0);
        ui.label(card.cut_bottom(2.6), text, Text::SMALL.centre());
        ui.label(card.cut_bottom(3.0), title, Text::BUTTON.size(3.2));
        ui.icon(card, icon, ACCENT);
    }
}
