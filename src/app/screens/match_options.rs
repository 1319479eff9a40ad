//! What only the leader decides: the rules, the bots, and who may play.

use crate::app::context::{Context, Request};
use crate::app::parts::options::{
    length_stepper, level_stepper, mode_row, pickups_stepper, stepper,
};
use crate::app::parts::player_list::is_removable;
use crate::app::parts::wording::{class_name, map_name};
use crate::app::route::{Route, Screen, Transition};
use crate::app::ui::{Rect, THUMB, Text, Tone, Ui};
use shunt_game::{MatchCommand, MatchMode, Rules, VehicleClass};
use shunt_net::MAX_PLAYERS;
use shunt_sim::Medium;

pub(super) struct MatchOptions {
    pub round: u32,
}

impl Screen for MatchOptions {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Transition {
        let Some(view) = &context.match_state.view else {
            return Transition::Back;
        };
        let (mut body, back) = ui.page("Match options");
        let mut next =
            Transition::back_if(back || !view.is_leading() || view.round.0 != self.round);

        let mut rules = view.next_rules;
        let mut mode = rules.mode;
        if mode_row(ui, body.cut_top(THUMB), &mut mode) {
            let own = context.settings.vehicle.spec().medium;
            rules = Rules::new(mode, view.map).on(rules.vehicles.medium().unwrap_or(own));
        }
        let mut row = body.cut_top(THUMB);
        rules.has_pickups = view.next_rules.has_pickups;
        pickups_stepper(ui, &mut row, mode, &mut rules.has_pickups);
        let [place, vehicles, length] = row.columns();
        if mode == MatchMode::Cup {
            let note = Rect { w: vehicles.right() - place.x, ..place };
            ui.label(note, "Each round has its own map", Text::SMALL.size(2.6));
        } else {
            let maps: Vec<_> = rules.maps().collect();
            stepper(ui, place, "Map", &maps, &mut rules.map, |map| map_name(map).into());
            stepper(ui, vehicles, "Vehicles", &classes(mode), &mut rules.vehicles, class_name);
        }
        length_stepper(ui, length, &mut rules);
        rules = rules.playable();
        context.requests.extend(
            (rules != view.next_rules).then_some(Request::Match(MatchCommand::Rules(rules))),
        );

        let bots = || view.members.iter().filter(|member| member.is_bot);
        let room = usize::from(MAX_PLAYERS).saturating_sub(view.members.len());
        let [fewer, more, fill, level] =
            labelled(ui, &mut body, &format!("Bots: {}", bots().count())).columns();
        level_stepper(ui, level, &mut context.settings.level);
        if ui.button(fewer, "Fewer", Tone::Plain.only_if(bots().count() > 0)) {
            context.requests.extend(
                bots().next_back().map(|bot| Request::Match(MatchCommand::Kick(bot.player))),
            );
        }
        for (rect, label, count) in [(more, "More", 1), (fill, "Fill up", room)] {
            if ui.button(rect, label, Tone::Plain.only_if(room > 0)) {
                context.requests.push(Request::AddBots(count, context.settings.level));
            }
        }

        let [open, locked, remove] = labelled(ui, &mut body, "Players").columns();
        for (rect, label, is_locked) in [(open, "Open", false), (locked, "Locked", true)] {
            if ui.button(rect, label, Tone::chosen(view.is_locked == is_locked)) {
                context.requests.push(Request::Match(MatchCommand::Lock(is_locked)));
            }
        }
        if ui.button(remove, "Remove…", Tone::Plain.only_if(view.members.iter().any(is_removable)))
        {
            next = Transition::Open(Route::RemovePlayer { round: self.round });
        }
        next
    }
}

/// Each medium has its own arena, so only a race can mix them.
fn classes(mode: MatchMode) -> Vec<VehicleClass> {
    let [land, water, air] = [Medium::Land, Medium::Water, Medium::Air].map(VehicleClass::Of);
    match mode {
        MatchMode::Race => vec![land, water, air, VehicleClass::Any],
        MatchMode::Derby | MatchMode::Knockout => vec![land, water, air],
        MatchMode::Football | MatchMode::Roam | MatchMode::Cup => Vec::new(),
    }
}

fn labelled(ui: &mut Ui, body: &mut Rect, label: &str) -> Rect {
    let mut row = body.cut_top(THUMB);
    ui.label(row.cut_left(13.0), label, Text::BODY);
    row
}
