//! A sign for each horn that is sounding, for players who have the sound off.

use glam::vec2;

use super::pointers::bearing;
use crate::app::colour::Colour;
use crate::app::scene::Camera;
use crate::app::ui::theme::INK;
use crate::app::ui::{Icon, Rect, Ui};
use shunt_game::View;

/// About as far as a horn is heard over the engines.
const RANGE_M: f32 = 90.0;

/// It shows beside the vehicle, or on the side where that is if it is out of the picture.
pub(super) fn draw(ui: &mut Ui, view: &View, camera: &Camera) {
    let (whole, [own, ..]) = (ui.display.whole(), &view.vehicles[..]) else { return };
    let (ear, shake) = (own.motion.position, (view.time * 40.0).sin() as f32);
    for vehicle in view.vehicles.iter().filter(|it| view.horns.contains(&it.player)) {
        let place = vehicle.motion.position;
        let at = match bearing(camera, whole, ear, place) {
            _ if place.distance(ear) > RANGE_M => None,
            Some(out) => {
                Some(whole.at(0.5, 0.6) + out * vec2(0.42, 0.13) * whole.h.min(whole.w / 1.7))
            }
            None => {
                let right = (camera.target - camera.eye).cross(glam::Vec3::Y).normalize_or_zero();
                let beside = place + right * vehicle.kind.spec().hull.x;
                camera.project(beside, vec2(whole.w, whole.h)).map(|at| at + vec2(3.2, -1.5))
            }
        };
        let Some(at) = at else { continue };
        ui.canvas.circle(at, 2.9 + 0.15 * shake, Colour::paint(vehicle.profile.colour));
        ui.canvas.circle(at, 2.3, Colour::WHITE);
        ui.icon(Rect::around(at, 2.9, 2.9), Icon::Horn, INK);
    }
}
