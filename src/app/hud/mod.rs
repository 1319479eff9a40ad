//! What is drawn over the game while driving.

mod minimap;
pub(super) mod netcode;
mod pointers;
pub(super) mod tags;

use super::colour::Colour;
use super::driving;
use super::lan;
use super::screen::{Context, Go, Layer, Screen, Slots};
use super::screens::Pause;
use super::ui::theme::{ACCENT, BAD, CORNER, INK};
use super::ui::{GAP, Icon, Rect, THUMB, Text, Tone, Typed, Ui};
use crate::game::VehicleView;

const MINIMAP_SIDE: f32 = 22.0;

/// Drawn in this order, after the rest of the HUD.
fn layers() -> Vec<Box<dyn Layer>> {
    vec![Box::new(lan::MatchHud::default())]
}

pub(crate) struct Hud {
    layers: Vec<Box<dyn Layer>>,
}

impl Hud {
    pub(crate) fn new() -> Self {
        Self { layers: layers() }
    }
}

impl Screen for Hud {
    fn frame(&mut self, ui: &mut Ui, context: &mut Context) -> Go {
        let Some(view) = context.view.clone() else { return lan::joining(ui, context) };
        let Some(own) = view.vehicles.first() else { return Go::Stay };
        ui.floating(|ui| tags::draw(ui, &view, &context.camera, &context.replicas));
        context.driving.draw(ui, context.scheme(own.kind));

        let mut free = ui.safe();
        let mut between_thumbs = free.cut_bottom(driving::HEIGHT).centred(20.0, driving::HEIGHT);
        if !is_overturned(own) {
            speedometer(ui, between_thumbs.cut_bottom(5.4), own);
        } else if ui.button(between_thumbs.cut_bottom(THUMB + 1.0), "Reset", Tone::Primary)
            && let Some(live) = &mut context.live
        {
            live.reset_vehicle();
        }

        let overlay = context.settings.overlay;
        let corner = free.cut_right(if overlay { netcode::CONTROLS_WIDTH } else { MINIMAP_SIDE });
        let mut top = free.cut_top(THUMB);
        let mut go = buttons(ui, top.cut_left(3.0 * THUMB + 2.0 * GAP), context);

        let middle = ui.safe().centre().x;
        let half = (middle - top.x).min(top.right() - middle).min(24.0);
        let slots = Slots {
            status: if half > 11.0 { Rect { x: middle - half, w: 2.0 * half, ..top } } else { top },
            side: (!overlay).then_some(Rect { w: MINIMAP_SIDE, ..free }),
            banner: (!overlay).then(|| Rect { h: free.h.min(18.0), ..free }).map(|mut banner| {
                banner.cut_left(MINIMAP_SIDE);
                banner
            }),
        };
        for layer in &mut self.layers {
            match layer.frame(ui, context, &slots) {
                Go::Stay => {}
                wanted => go = wanted,
            }
        }
        pointers::draw(ui, &view, &context.camera, context.next_gate);
        if overlay {
            netcode::table(ui, free, &view, &context.replicas);
            netcode::controls(ui, corner, context);
        } else if context.settings.graphs {
            context.meters.graphs.draw(ui, corner);
        } else {
            minimap::draw(ui, Rect { h: MINIMAP_SIDE, ..corner }, &view, context.next_gate);
        }
        go
    }
}

fn buttons(ui: &mut Ui, rect: Rect, context: &mut Context) -> Go {
    let [menu, reset, overlay] = rect.columns();
    if (ui.icon_button(reset, Icon::Reset, Tone::Glass) || ui.was_typed(Typed::Character('r')))
        && let Some(live) = &mut context.live
    {
        live.reset_vehicle();
    }
    let tone = if context.settings.overlay { Tone::Primary } else { Tone::Glass };
    if ui.icon_button(overlay, Icon::Pulse, tone) || ui.was_typed(Typed::Character('n')) {
        context.settings.overlay ^= true;
    }
    let paused = ui.icon_button(menu, Icon::Pause, Tone::Glass) || ui.was_typed(Typed::Back);
    if paused { Go::push(Pause) } else { Go::Stay }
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
