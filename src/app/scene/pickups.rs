//! Boxes, slicks, rams and shock waves. They glow, so they are unlit, and they follow from the view alone.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec3};

use super::camera::Camera;
use super::effects::{DECAL_LAYER, fan};
use super::mesh::{Mesh, circle, scatter, sectors};
use crate::app::colour::Colour;
use crate::app::ui::theme::{ACCENT, INK};
use shunt_game::{CueKind, SHOCK_M, SLICK_M, VehicleView, View};
use shunt_sim::{Map, Pickup};

pub(super) const BOX: Colour = Colour::hex(0xff3fb4);
pub(super) const OIL: Colour = Colour::hex(0x120c1c);
const RAM: Colour = Colour::hex(0xff4a14);
const SHOCK: Colour = Colour::hex(0x6fe3ff);
/// From the camera. Further off, a box is about four pixels across.
const RANGE_M: f32 = 220.0;
const BOX_HALF_M: f32 = 0.72;
/// How long a wave takes to reach its edge.
const WAVE_S: f64 = 0.45;

pub(super) fn build(mesh: &mut Mesh, view: &View, camera: &Camera) {
    let is_near = |place: &Vec3| place.distance(camera.eye) < RANGE_M;
    for (place, left_s) in view.pickups.slicks.iter().filter(|it| is_near(&it.0)) {
        slick(mesh, *place, left_s.min(1.0), &view.map, camera);
    }
    let turn = (view.time * 1.7 % std::f64::consts::TAU) as f32;
    for &place in view.pickups.boxes.iter().filter(|place| is_near(place)) {
        pickup_box(mesh, place, turn + 6.0 * scatter(place, 0), camera.eye);
    }
    for vehicle in &view.vehicles {
        if vehicle.controls.effects.ram_s > 0.0 {
            ram(mesh, vehicle);
        }
        let waves =
            view.pickups.cues.iter().filter(|cue| {
                (cue.player, cue.kind) == (vehicle.player, CueKind::Used(Pickup::Shock))
            });
        for spent in
            waves.map(|cue| (view.time - cue.time) / WAVE_S).filter(|it| (0.0..1.0).contains(it))
        {
            wave(mesh, vehicle.motion.position, spent as f32);
        }
    }
}

/// A cube that turns and bobs, with a bolt on each face.
fn pickup_box(mesh: &mut Mesh, place: Vec3, turn: f32, eye: Vec3) {
    const SQUARE: [[f32; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    const BOLT: [[f32; 2]; 3] = [[0.22, 0.72], [-0.45, -0.12], [0.06, -0.12]];
    let pose = Quat::from_rotation_y(turn) * Quat::from_rotation_z(0.35);
    let middle = place + Vec3::Y * 0.15 * (2.0 * turn).sin();
    let sides = (0..4u8).map(|side| Quat::from_rotation_y(f32::from(side) * FRAC_PI_2));
    for face in sides.chain([FRAC_PI_2, -FRAC_PI_2].map(Quat::from_rotation_x)).map(|it| pose * it)
    {
        let facing = (face * Vec3::Z).dot((eye - middle - face * Vec3::Z * BOX_HALF_M).normalize());
        let mut paint = |corners: &[[f32; 2]], scale: f32, colour: Colour| {
            let corner =
                |&[x, y]: &[f32; 2]| middle + face * vec3(x * scale, y * scale, 1.0) * BOX_HALF_M;
            mesh.blend(corners.iter().map(|it| (corner(it), colour.shaded(0.72 + 0.28 * facing))));
        };
        if facing > 0.0 {
            paint(&SQUARE, 1.0, Colour::WHITE);
            paint(&SQUARE, 0.84, BOX);
            [1.0, -1.0]
                .into_iter()
                .for_each(|side| paint(&BOLT, side, ACCENT.mix(Colour::WHITE, 0.4)));
        }
    }
}

/// A puddle with a sheen, or in the air a cloud.
fn slick(mesh: &mut Mesh, place: Vec3, opacity: f32, map: &Map, camera: &Camera) {
    let ground = |spot: Vec3| spot.with_y(map.top(spot).max(map.floor(spot)) + 0.06);
    if place.y > ground(place).y + 1.0 {
        let facing = camera.orientation() * Quat::from_rotation_x(FRAC_PI_2);
        let opacity = opacity * (place.distance(camera.eye) / 12.0 - 0.3).clamp(0.0, 1.0);
        for (index, out) in (0..).zip(circle(6).chain([Vec3::ZERO])) {
            let middle = place + facing * out * SLICK_M * (0.45 + 0.3 * scatter(place, index));
            let inks = [
                OIL.mix(BOX, 0.3 * scatter(place, !index)).faded(opacity),
                OIL.faded(0.15 * opacity),
            ];
            fan(mesh, middle, inks, circle(9).map(|out| middle + facing * out * 0.7 * SLICK_M));
        }
        return;
    }
    let slot = std::mem::replace(&mut mesh.slot, DECAL_LAYER);
    let rim = (0..)
        .zip(circle(16))
        .map(|(index, out)| ground(place + out * SLICK_M * (0.9 + 0.3 * scatter(place, index))));
    let (middle, rim) = (ground(place), Vec::from_iter(rim));
    for (scale, sheen, share) in
        [(1.08, BOX, 0.7), (1.0, OIL, 0.0), (0.62, SHOCK, 0.4), (0.5, BOX, 0.35), (0.38, OIL, 0.0)]
    {
        let inks = [OIL, OIL.mix(sheen, share)].map(|ink| ink.faded(0.95 * opacity));
        fan(mesh, middle, inks, rim.iter().map(|&edge| middle.lerp(edge, scale)));
    }
    mesh.slot = slot;
}

/// A striped plough on the nose, inside a glow that flickers as it runs out.
fn ram(mesh: &mut Mesh, vehicle: &VehicleView) {
    let (motion, left_s) = (vehicle.motion, vehicle.controls.effects.ram_s);
    let half = vehicle.kind.spec().hull + vec3(0.75, 0.25, 0.3);
    let place = |share: Vec3| motion.position + motion.rotation * (share * half);
    let strength = if left_s < 1.0 && (left_s * 6.0).fract() < 0.5 { 0.35 } else { 1.0 };
    for stripe in -4..4i8 {
        let [left, right] = [stripe, stripe + 1].map(|edge| f32::from(edge) / 4.0);
        let corners = [(left, -0.5), (right, -0.5), (right, 0.9), (left, 0.9)];
        let paint = if stripe % 2 == 0 { ACCENT } else { INK }.faded(strength);
        mesh.blend(
            corners.map(|(x, y)| (place(vec3(x, y, 1.4 - 0.5 * x.abs() - 0.15 * y)), paint)),
        );
    }
    for (from, to) in sectors(12) {
        let [from, to] = [from, to].map(|out| vec3(out.x, out.z + 0.2, 0.0));
        for [near, far] in
            [[(0.5, 1.7, 0.1), (1.2, 0.8, 0.55)], [(1.2, 0.8, 0.55), (1.35, -1.2, 0.0)]]
        {
            let corners = [(from, near), (to, near), (to, far), (from, far)];
            mesh.blend(corners.map(|(out, (size, z, opacity))| {
                (place((out * size).with_z(z)), RAM.faded(opacity * strength))
            }));
        }
    }
}

/// A ring with a wall on it, `spent` of the way to its edge.
fn wave(mesh: &mut Mesh, middle: Vec3, spent: f32) {
    let (radius, opacity) = (SHOCK_M * spent.sqrt(), 1.0 - spent * spent);
    for (from, to) in sectors(28) {
        for (scale, height) in [(0.55, 0.0), (1.0, 2.5)] {
            let corners = [(from, true), (to, true), (to, false), (from, false)];
            mesh.blend(corners.map(|(out, is_front)| match is_front {
                true => (middle + out * radius, SHOCK.mix(Colour::WHITE, 0.5).faded(0.9 * opacity)),
                false => (middle + out * radius * scale + Vec3::Y * height, SHOCK.faded(0.0)),
            }));
        }
    }
}
