//! Draws the driving controls.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, vec2};

use super::layout::TRAVEL;
use super::{Action, Driving, Hands, Pad, Scheme};
use crate::app::colour::Colour;
use crate::app::ui::theme::{ACCENT, INK};
use crate::app::ui::{Icon, Rect, Text, Ui};
use shunt_sim::Charge;

const RIM: Colour = Colour::WHITE.faded(0.55);
const IDLE: Colour = INK.faded(0.3);
const CAPTION: Text = Text::BUTTON.size(2.6);
const CHARGE: Colour = Colour::hex(0x4fd8ff);

impl Driving {
    pub(crate) fn draw(&self, ui: &mut Ui, scheme: Scheme, charge: Charge) {
        let is_shown = |pad| self.shows(pad) || (pad == Pad::Camera && scheme.has_ball);
        for (pad, rect) in scheme.pads(ui.safe()).into_iter().filter(|&(pad, _)| is_shown(pad)) {
            ui.reserve(rect, &format!("{pad:?}"));
            let (held, push) = (self.holds(pad), self.push(pad));
            match (pad, scheme.action) {
                (Pad::Wheel, _) => wheel(ui, rect, push.x, held),
                (Pad::Stick, _) => stick(ui, rect, push, held),
                (Pad::Lever, _) => lever(ui, rect, push.y, held),
                (Pad::Boost, _) => boost(ui, rect, charge, held),
                (Pad::Action, Some(Action { icon, caption, is_ready })) => {
                    let colour = if is_ready { ACCENT } else { RIM };
                    button(ui, rect, (Some(icon), caption), held && is_ready, [colour; 2]);
                }
                (Pad::Horn, _) => small(ui, rect, Icon::Horn, held),
                (Pad::Camera, _) if scheme.has_ball => {
                    small(ui, rect, Icon::Ball, self.follows_ball)
                }
                (Pad::Camera, _) => small(ui, rect, Icon::Behind, held),
                _ => button(
                    ui,
                    rect,
                    (icon(pad), pad.caption(scheme.cockpit)),
                    held,
                    [RIM, Colour::WHITE],
                ),
            }
            if let Some(key) = self.hands.key_name(pad) {
                ui.floating(|ui| ui.key_cap(rect.at(0.5, 0.0) - Vec2::Y * 1.2, &key));
            }
        }
    }

    /// Rings that spread from a pad, to draw the eye to it.
    pub(crate) fn point_at(&self, ui: &mut Ui, scheme: Scheme, pad: Pad, time_s: f32) {
        let pads = scheme.pads(ui.safe());
        let Some(&(_, rect)) = pads.iter().find(|it| it.0 == pad && self.shows(pad)) else {
            return;
        };
        for age in [0.0, (1.3 * time_s).fract()] {
            let out = 0.3 + 2.2 * age;
            ui.canvas.outline(rect.inset(-out, -out), 3.6 + out, 0.7, ACCENT.faded(1.0 - age));
        }
    }

    /// Two pads also say what the player has, so they stay when keys or a gamepad hide the rest.
    fn shows(&self, pad: Pad) -> bool {
        self.hands == Hands::Touch || matches!(pad, Pad::Boost | Pad::Action)
    }
}

fn icon(pad: Pad) -> Option<Icon> {
    match pad {
        Pad::Left => Some(Icon::Left),
        Pad::Right => Some(Icon::Right),
        Pad::Climb | Pad::Throttle => Some(Icon::Up),
        Pad::Sink | Pad::Brake => Some(Icon::Down),
        Pad::Coast => Some(Icon::Pause),
        _ => None,
    }
}

fn button(
    ui: &mut Ui,
    rect: Rect,
    (icon, caption): (Option<Icon>, &str),
    held: bool,
    [rim, ink]: [Colour; 2],
) {
    let radius = if caption.is_empty() { rect.h / 2.0 } else { 3.6 };
    let ink = if held { INK } else { ink };
    ui.canvas.rounded(rect, radius, if held { ACCENT.faded(0.85) } else { IDLE });
    ui.canvas.outline(rect, radius, 0.3, rim);
    let mut content = rect.centred(rect.w - 0.6, (rect.h - 2.4).min(8.0));
    match icon {
        Some(icon) if caption.is_empty() => ui.icon(rect.centred(6.5, 6.5), icon, ink),
        Some(icon) => ui.icon(content.cut_top(content.h - 3.4), icon, ink),
        None => {}
    }
    ui.label(content, caption, CAPTION.colour(ink));
}

/// Drawn smaller than it is, so that it does not look like steering.
fn small(ui: &mut Ui, rect: Rect, icon: Icon, held: bool) {
    ui.canvas.circle(rect.centre(), 3.7, if held { ACCENT.faded(0.85) } else { IDLE });
    ui.icon(rect.centred(3.8, 3.8), icon, if held { INK } else { Colour::WHITE.faded(0.85) });
}

fn boost(ui: &mut Ui, rect: Rect, charge: Charge, held: bool) {
    let (fill, rim, ink) = match (charge.is_usable(), held) {
        (true, true) => (CHARGE.faded(0.85), Colour::WHITE, INK),
        (true, false) => (INK.faded(0.45), CHARGE, Colour::WHITE),
        (false, _) => (IDLE, RIM, RIM),
    };
    ui.canvas.rounded(rect, 3.6, fill);
    ui.canvas.outline(rect, 3.6, 0.3, rim);
    let line = Rect::around(rect.centre() - Vec2::Y * 1.5, rect.w - 0.6, 4.0);
    ui.label(line, "BOOST", CAPTION.colour(ink));
    let [left, right] = [0.18, 0.82].map(|across| rect.at(across, 0.5) + Vec2::Y * 2.0);
    ui.canvas.line(left, right, 1.7, INK.faded(0.6));
    if charge.share > 0.0 {
        let bar = if held && charge.is_usable() { Colour::WHITE } else { rim };
        ui.canvas.line(left, left.lerp(right, charge.share), 1.3, bar);
    }
}

fn wheel(ui: &mut Ui, rect: Rect, turn: f32, held: bool) {
    let (centre, radius, angle) = (rect.centre(), rect.h / 2.0 - 1.3, turn * FRAC_PI_2);
    let ink = if held { Colour::WHITE } else { Colour::hex(0xdfe6f5) };
    ui.canvas.circle(centre, radius + 1.3, IDLE);
    ui.canvas.arc(centre, radius, [0.0, TAU], 1.7, ink);
    for spoke in [0.12, FRAC_PI_2, PI - 0.12] {
        ui.canvas.line(centre, centre + Vec2::from_angle(angle + spoke) * radius, 1.5, ink);
    }
    ui.canvas.circle(centre, 3.0, ink);
    let top = angle - FRAC_PI_2;
    ui.canvas.arc(centre, radius, [top - 0.16, top + 0.16], 1.9, ACCENT);
}

fn stick(ui: &mut Ui, rect: Rect, push: Vec2, held: bool) {
    let (centre, radius) = (rect.centre(), rect.h / 2.0);
    ui.canvas.circle(centre, radius, IDLE);
    ui.canvas.arc(centre, radius - 0.15, [0.0, TAU], 0.3, RIM);
    let arrows = [
        (Icon::Left, -Vec2::X),
        (Icon::Right, Vec2::X),
        (Icon::Up, -Vec2::Y),
        (Icon::Down, Vec2::Y),
    ];
    for (icon, out) in arrows {
        ui.icon(Rect::around(centre + out * (radius - 3.0), 3.0, 3.0), icon, Colour::WHITE);
    }
    knob(ui, centre + push.clamp_length_max(1.0) * vec2(1.0, -1.0) * TRAVEL * rect.h, held);
}

fn lever(ui: &mut Ui, rect: Rect, push: f32, held: bool) {
    ui.canvas.rounded(rect, rect.w / 2.0, IDLE);
    ui.canvas.outline(rect, rect.w / 2.0, 0.3, RIM);
    for (icon, down) in [(Icon::Up, 0.14), (Icon::Down, 0.86)] {
        ui.icon(Rect::around(rect.at(0.5, down), 3.4, 3.4), icon, Colour::WHITE);
    }
    knob(ui, rect.centre() - Vec2::Y * push * TRAVEL * rect.h, held);
}

fn knob(ui: &mut Ui, centre: Vec2, held: bool) {
    ui.canvas.circle(centre, 4.6, if held { ACCENT } else { Colour::WHITE.faded(0.8) });
}
