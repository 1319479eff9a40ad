//! What is drawn over the game while driving.

mod coach;
mod damage;
mod goal_replay;
mod horns;
mod joining;
mod legend;
mod minimap;
pub(crate) mod netcode;
mod pointers;
mod round;
mod sight;
pub(crate) mod tags;

use self::goal_replay::GoalReplay;
use self::round::{RoundHud, Slots};
use crate::app::colour::Colour;
use crate::app::context::{Context, Request};
use crate::app::driving::{BETWEEN_THUMBS, Pad};
use crate::app::parts::link;
use crate::app::route::{Route, Screen, Transition};
use crate::app::ui::theme::{ACCENT, BAD, CORNER, INK};
use crate::app::ui::{GAP, Icon, Rect, THUMB, Text, Tone, Typed, Ui};
use shunt_game::{MatchCommand, Phase, VehicleView};
use shunt_sim::{Kind, MotionExt};

const MINIMAP_SIDE: f32 = 22.0;
/// On the smallest phone, and at most.
const SIDE_WIDTH: [f32; 2] = [22.0, 26.0];
/// Whoever comes back from a menu later than this after a round goes straight to its results.
const REPLAY_WITHIN_S: f64 = 3.0;

#[derive(Default)]
pub(super) struct Hud {
    round: RoundHud,
    goal_replay: GoalReplay,
    /// The round whose crash has been replayed.
    replayed: Option<u32>,
    /// The kind whose controls this countdown has shown.
    introduced: Option<Kind>,
}

impl Screen for Hud {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Transition {
        let Some(view) = context.view.clone() else { return joining::frame(ui, context) };
        let Some(own) = view.vehicles.first() else { return Transition::Stay };
        if self.goal_replay.frame(ui, context).is_some() {
            let corner = ui.safe().cut_top(THUMB).cut_right(THUMB);
            let is_paused =
                ui.icon_button(corner, Icon::Pause, Tone::Glass) || ui.was_typed(Typed::Back);
            return if is_paused { Transition::Open(Route::Pause) } else { Transition::Stay };
        }
        let sight = context.match_state.sight();
        let mark = context.match_state.view.as_ref().and_then(pointers::mark);
        match sight {
            Some(sight) => sight::draw(ui, sight, &context.camera),
            None => pointers::draw(ui, &view, &context.camera, mark),
        }
        let scheme = context.scheme(own.kind);
        context.driving.draw(ui, scheme, view.charge);
        if context.driving.holds(Pad::Horn) {
            context.requests.push(Request::Match(MatchCommand::Horn));
        }
        horns::draw(ui, &view, &context.camera);

        let round = context.match_state.view.as_ref();
        let is_shielded = round.is_some_and(|round| round.shield_left_s().is_some());
        let is_astray = round.and_then(|round| round.lap?.fault).is_some();
        let shows_health = round.is_some_and(|round| round.arena.is_some());
        let mut free = ui.safe();
        let mut between_thumbs =
            free.cut_bottom(scheme.height(free)).centred(BETWEEN_THUMBS, free.h);
        if sight.is_some() {
            sight::explain(ui, between_thumbs.cut_bottom(THUMB));
        } else if !(is_overturned(own) || is_astray) || own.damage.is_wreck() {
            let dial = between_thumbs.cut_bottom(5.4);
            speedometer(ui, dial, own);
            let h = damage::GAUGE_HEIGHT;
            damage::gauge(ui, Rect { y: dial.y - h - 0.4, h, ..dial }, own.damage, is_shielded);
        } else if ui.button(between_thumbs.cut_bottom(THUMB + 1.0), "Reset", Tone::Primary) {
            context.requests.push(Request::ResetVehicle);
        }

        let has_table = context.settings.overlay && context.shows_netcode_table;
        // Before a round, the side has the button that starts it.
        let has_side = !has_table || context.match_state.phase() == Some(Phase::Open);
        let corner = free.cut_right(match context.settings.overlay || context.settings.graphs {
            true if has_table => netcode::CONTROLS_WIDTH,
            true => legend::WIDTH,
            false => MINIMAP_SIDE,
        });
        let mut top = free.cut_top(THUMB);
        let mut next = buttons(ui, top.cut_left(2.0 * THUMB + GAP), context);

        let middle = ui.safe().centre().x;
        let half = (middle - top.x).min(top.right() - middle).min(24.0);
        let side_w = (0.2 * ui.safe().w).clamp(SIDE_WIDTH[0], SIDE_WIDTH[1]);
        let mut slots = Slots {
            status: if half > 11.0 { Rect { x: middle - half, w: 2.0 * half, ..top } } else { top },
            side: has_side.then_some(Rect { w: side_w, ..free }),
            banner: (!has_table).then(|| Rect { h: free.h.min(18.0), ..free }).map(|mut banner| {
                banner.cut_left(side_w);
                banner
            }),
        };
        let lesson = coach::lesson_due(context, scheme);
        let is_alone = lesson.is_some_and(|lesson| lesson.is_first_drive);
        if let Some(banner) = slots.banner.take_if(|_| lesson.is_some()) {
            let room = if is_alone { Rect { h: 15.0, ..top } } else { banner };
            if coach::lesson(ui, room, context, &view) {
                next = Transition::Leave;
            }
        }
        self.introduce(ui, context, &mut slots.banner, free, own.kind);
        match if is_alone { Transition::Stay } else { self.round.frame(ui, context, &slots) } {
            Transition::Stay => {}
            Transition::Open(Route::Results) if self.is_replay_due(context) => {
                next = Transition::Open(Route::Replay);
            }
            wanted => next = wanted,
        }
        let mut is_tapped = context.settings.overlay && ui.was_typed(Typed::Character('t'));
        if has_table {
            if has_side {
                free.cut_left(side_w);
            }
            is_tapped |= netcode::table(ui, free, &view, &context.replicas);
            netcode::controls(ui, corner, context);
        } else if context.settings.overlay {
            is_tapped |= legend::draw(ui, corner, view.method, &context.replicas);
        } else if context.settings.graphs {
            context.measurements.graphs.draw(ui, corner);
        } else {
            minimap::draw(
                ui,
                Rect { h: MINIMAP_SIDE, ..corner },
                &view,
                context.match_state.view.as_ref(),
            );
            let mut below = corner;
            below.cut_top(MINIMAP_SIDE);
            if let Some(round) = &context.match_state.view {
                ui.floating(|ui| damage::feed(ui, below, round));
            }
        }
        context.shows_netcode_table = context.settings.overlay && has_table != is_tapped;
        context.match_state.view.iter().for_each(|round| link::notices(ui, round));
        let health = shows_health.then_some(is_shielded);
        ui.floating(|ui| tags::draw(ui, &view, &context.camera, &context.replicas, health));
        next
    }
}

impl Hud {
    /// In the first countdown in a kind of vehicle, its controls take the banner, or all of `free`.
    fn introduce(
        &mut self,
        ui: &mut Ui,
        context: &mut Context,
        banner: &mut Option<Rect>,
        free: Rect,
        kind: Kind,
    ) {
        let Some(Phase::Countdown { left_s }) = context.match_state.phase() else {
            return context.settings.driven.extend(self.introduced.take().map(|it| it.to_string()));
        };
        if let Some(banner) =
            banner.take_if(|_| !context.settings.driven.contains(&kind.to_string()))
        {
            coach::controls(ui, if banner.w < 60.0 { free } else { banner }, context, kind, left_s);
            self.introduced = Some(kind);
        }
    }

    /// True once for a round that has just ended, if it had a crash.
    fn is_replay_due(&mut self, context: &Context) -> bool {
        let state = &context.match_state;
        state.view.as_ref().is_some_and(|view| {
            matches!(view.phase, Phase::Over { for_s } if for_s < REPLAY_WITHIN_S)
                && state.crashes.biggest.is_some()
                && self.replayed.replace(view.round.0) != Some(view.round.0)
        })
    }
}

fn buttons(ui: &mut Ui, rect: Rect, context: &mut Context) -> Transition {
    let [menu, reset] = rect.columns();
    if ui.icon_button(reset, Icon::Reset, Tone::Glass) || ui.was_typed(Typed::Character('r')) {
        context.requests.push(Request::ResetVehicle);
    }
    context.settings.overlay ^= ui.was_typed(Typed::Character('n'));
    let paused = ui.icon_button(menu, Icon::Pause, Tone::Glass) || ui.was_typed(Typed::Back);
    if paused { Transition::Open(Route::Pause) } else { Transition::Stay }
}

/// On its side or its roof, and no longer tumbling.
fn is_overturned(own: &VehicleView) -> bool {
    own.motion.up().y < 0.5 && own.motion.velocity.length() < 6.0
}

/// Low and flat, so that it stays under the player's vehicle.
fn speedometer(ui: &mut Ui, rect: Rect, own: &VehicleView) {
    let speed = own.motion.velocity.length();
    let share = (speed / own.kind.spec().top_speed).clamp(0.01, 1.0);
    ui.canvas.rounded(rect, CORNER, INK.faded(0.55));
    let [left, right] = [0.1, 0.9].map(|across| rect.at(across, 0.86));
    ui.canvas.line(left, right, 0.55, Colour::WHITE.faded(0.25));
    ui.canvas.line(left, left.lerp(right, share), 0.55, ACCENT.mix(BAD, share * 3.0 - 2.0));
    let mut line = Rect { h: rect.h * 0.84, ..rect };
    ui.label(
        line.cut_left(rect.w * 0.53),
        &format!("{:.0}", speed * 3.6),
        Text::HEADING.size(4.0).right(),
    );
    ui.label(Rect { y: line.y + 0.6, ..line }, "km/h", Text::SMALL);
}
