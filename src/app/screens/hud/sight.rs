//! Where a player who is out of a knockout would drop a barrel.

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec2};

use crate::app::colour::Colour;
use crate::app::scene::Camera;
use crate::app::ui::theme::{ACCENT, INK};
use crate::app::ui::{Rect, Text, Ui};
use shunt_game::Sight;

const RADIUS_M: f32 = 2.6;
const SIDES: u8 = 32;

/// A ring on the ground, which fills as the next barrel comes.
pub(super) fn draw(ui: &mut Ui, sight: Sight, camera: &Camera) {
    let whole = ui.display.whole();
    let place = |turns: f32, radii: f32| {
        let out = Quat::from_rotation_y(-TAU * turns) * Vec3::NEG_Z * RADIUS_M * radii;
        camera.project(sight.position + out, vec2(whole.w, whole.h)).unwrap_or_default()
    };
    let colour = if sight.loaded == 1.0 { ACCENT } else { Colour::WHITE };
    for (share, width, colour) in [(1.0, 1.0, INK.faded(0.6)), (sight.loaded, 0.55, colour)] {
        let ring = (0..=SIDES).map(|side| place(share * f32::from(side) / f32::from(SIDES), 1.0));
        ui.canvas.stroke(&ring.collect::<Vec<_>>(), width, colour);
        for turns in [0.0, 0.25, 0.5, 0.75] {
            ui.canvas.line(place(turns, 0.55), place(turns, 1.4), width, colour);
        }
    }
}

pub(super) fn explain(ui: &mut Ui, rect: Rect) {
    ui.panel(rect);
    let [upper, lower] = rect.inset(1.0, 0.6).rows();
    ui.label(upper, "You are out", Text::SMALL.centre().colour(ACCENT));
    ui.label(lower, "Drop barrels!", Text::BUTTON.size(3.0));
}
