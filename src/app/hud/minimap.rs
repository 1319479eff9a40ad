//! The whole map from above, with every player on it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::app::colour::Colour;
use crate::app::ui::theme::{ACCENT, CORNER, INK};
use crate::app::ui::{Rect, Ui};
use crate::game::View;
use crate::sim::{Gate, Kind, Map};

/// Shown beyond the outermost course, in metres.
const MARGIN_M: f32 = 36.0;

pub(super) fn draw(ui: &mut Ui, rect: Rect, view: &View, next_gate: Option<Gate>) {
    let (map, Some(own)) = (&*view.map, view.vehicles.first()) else { return };
    let (corner, side) = extent(map);
    let place = |point: Vec3| {
        let share = ((point.xz() - corner) / side).clamp(Vec2::splat(0.04), Vec2::splat(0.96));
        rect.at(share.x, share.y)
    };

    ui.canvas.rounded(rect, CORNER, INK.faded(0.5));
    if let Some(sea) = map.scenery.sea_level {
        ui.canvas.mask(map.id as u64, rect, Colour::hex(0x5fbf62).faded(0.8), |share| {
            let spot = corner + share * side;
            (map.scenery.terrain.height(Vec3::new(spot.x, 0.0, spot.y)) - sea) * 3.0 + 0.5
        });
    }
    let arena = map.arena(own.kind);
    ui.canvas.circle(
        place(arena.centre),
        arena.radius / side * rect.w,
        Colour::hex(0xf0c080).faded(0.5),
    );
    let line = &map.course(own.kind).line;
    let course: Vec<_> =
        line.iter().step_by(4).chain(line.first()).map(|&point| place(point)).collect();
    ui.canvas.stroke(&course, 0.5, Colour::WHITE);
    if let Some(gate) = next_gate {
        ui.canvas.arc(place(gate.centre), 1.0, [0.0, std::f32::consts::TAU], 0.4, ACCENT);
    }

    for other in &view.vehicles[1..] {
        ui.canvas.circle(place(other.motion.position), 0.9, INK);
        ui.canvas.circle(place(other.motion.position), 0.68, Colour::paint(other.profile.colour));
    }
    let (at, ahead) = (place(own.motion.position), own.motion.forward().xz().normalize_or(Vec2::Y));
    for (size, colour) in [(1.25, Colour::WHITE), (0.8, Colour::paint(own.profile.colour))] {
        let arrow = [ahead * 1.6, ahead.perp() - ahead * 0.9, -ahead.perp() - ahead * 0.9];
        ui.canvas.polygon(&arrow.map(|out| at + out * size), colour);
    }
}

/// The corner and the side of the square that holds every course.
fn extent(map: &Map) -> (Vec2, f32) {
    let gates =
        Kind::ALL.into_iter().flat_map(|kind| &map.course(kind).gates).map(|gate| gate.centre.xz());
    let (low, high) =
        gates.fold((Vec2::MAX, Vec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
    let side = (high - low).max_element() + 2.0 * MARGIN_M;
    (low.midpoint(high) - side / 2.0, side)
}
