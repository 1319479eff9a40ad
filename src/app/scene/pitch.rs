//! Meshes for a football pitch: the turf and its lines, the boards, the netting and the goals.

use glam::{Vec3, vec3};

use super::land::{LINE, MARKING_LAYER, ROAD_LAYER, clipped, fleck};
use super::mesh::{Material, Mesh, circle, middle};
use super::palette::{WHITE, matte};
use crate::app::colour::Colour;
use crate::app::map_look::TURF;
use shunt_sim::{Pitch, Role, Solid};

// All in metres.
const LINE_WIDTH: f32 = 0.4;
const CENTRE_CIRCLE: f32 = 9.0;
/// How far the box reaches out from a goal, and to each side of it.
const BOX: [f32; 2] = [15.0, 7.0];
/// Of the top of the boards, over the foot of their solid.
const BOARDS: f32 = 2.4;
const MESH: f32 = 1.0;
const WIRE_GAP: f32 = 3.3;
const STRIPES: u8 = 14;

/// Red at end 0, and blue at end 1.
fn end_colour(end: usize) -> Colour {
    Colour::paint(end as u8)
}

pub(super) fn turf(mesh: &mut Mesh, pitch: &Pitch) {
    let Pitch { centre, half, goal_size, .. } = *pitch;
    let (outline, stripe_m) = (pitch.outline(0.0), 2.0 * half.x / f32::from(STRIPES));
    mesh.slot = ROAD_LAYER;
    for stripe in 0..STRIPES {
        let from = centre.x - half.x + stripe_m * f32::from(stripe);
        let part = clipped(&clipped(&outline, |at| at.x - from), |at| from + stripe_m - at.x);
        let colour = TURF.shaded(if stripe % 2 == 0 { 1.0 } else { 0.88 });
        mesh.ground(&part, colour);
        for row in -6..=6 {
            let spot = vec3(from + stripe_m / 2.0, centre.y, centre.z + row as f32 * half.y / 8.0);
            fleck(mesh, spot, [Vec3::X, Vec3::Z], colour, [0.4, 0.4]);
        }
    }
    let (post, side) = (Vec3::Z * goal_size.x / 2.0, Vec3::Z * half.y);
    for end in 0..2 {
        let (goal, out) = (pitch.goal(end), (pitch.goal(end) - centre).normalize());
        let (back, wide) = (goal + out * goal_size.z, post + Vec3::Z * BOX[1]);
        let floor = [goal - post, goal + post, back + post, back - post];
        mesh.slot = ROAD_LAYER;
        mesh.ground(&floor, end_colour(end).shaded(0.8));
        let front = goal - out * BOX[0];
        paint(mesh, &[goal - wide, front - wide, front + wide, goal + wide, goal - wide]);
    }
    paint(mesh, &[centre - side, centre + side]);
    let ring = circle(32).cycle().take(33).map(|out| centre + out * CENTRE_CIRCLE);
    paint(mesh, &ring.collect::<Vec<_>>());
    mesh.slot = 0;
}

fn paint(mesh: &mut Mesh, path: &[Vec3]) {
    // Over the flecks.
    mesh.slot = MARKING_LAYER + 1;
    for pair in path.windows(2) {
        let across = Vec3::Y.cross(pair[1] - pair[0]).normalize() * LINE_WIDTH / 2.0;
        let corners = [pair[0] - across, pair[0] + across, pair[1] + across, pair[1] - across];
        mesh.ground(&corners, LINE);
    }
}

/// Each half's boards are lit in its colour. The netting is only posts and wires, so that it hides nothing.
pub(super) fn cage(mesh: &mut Mesh, pitch: &Pitch, solids: &[Solid]) {
    for (index, piece) in solids.iter().filter(|solid| solid.role == Role::Net).enumerate() {
        let (inside, height) = (middle(piece), piece.corners[4].y - piece.corners[0].y);
        let offset = inside.x - pitch.centre.x;
        let lit = Material::Lamp.of(end_colour(usize::from(offset > 0.0)));
        let cuts = [0.0, 0.4, 0.88, 1.0].map(|share| share * BOARDS / height);
        mesh.bands(piece, &cuts, &[matte(0x23262f), lit.shaded([1.0, 0.8][index % 2]), WHITE]);
        let cap = [0, 1, 2, 3].map(|corner| piece.corners[corner] + Vec3::Y * BOARDS);
        mesh.floor(&cap, WHITE);
        if offset.abs() < pitch.half.x + 0.6 {
            netting(mesh, cap, height - BOARDS);
        }
    }
    (0..2).for_each(|end| goal(mesh, pitch, end));
}

/// A post and its wires, over the top of one length of wall.
pub(super) fn netting(mesh: &mut Mesh, cap: [Vec3; 4], height: f32) {
    let ([from, to], wire) = ([cap[0].midpoint(cap[1]), cap[2].midpoint(cap[3])], matte(0x9aa4c0));
    mesh.rod([from, from + Vec3::Y * height], [0.09; 2], 3, wire);
    let wires = (height / WIRE_GAP).round();
    for share in (1..=wires as u8).map(|wire| f32::from(wire) / wires) {
        mesh.rod([from, to].map(|end| end + Vec3::Y * height * share), [0.04; 2], 3, wire);
    }
}

fn goal(mesh: &mut Mesh, pitch: &Pitch, end: usize) {
    let ([width, height, depth], foot) = (pitch.goal_size.to_array(), pitch.goal(end));
    let out = (foot - pitch.centre).normalize();
    let at = |across: f32, up: f32, back: f32| {
        foot + Vec3::Z * (across - 0.5) * width + Vec3::Y * up * height + out * back * depth
    };
    let frame = Material::Lamp.of(Colour::WHITE);
    for ends in [[(0.0, 0.0), (0.0, 1.0)], [(0.0, 1.0), (1.0, 1.0)], [(1.0, 1.0), (1.0, 0.0)]] {
        mesh.rod(ends.map(|(across, up)| at(across, up, 0.0)), [0.35; 2], 6, frame);
    }
    let cord = Material::Lamp.of(end_colour(end).mix(Colour::WHITE, 0.5));
    let mut string = |path: &[Vec3]| {
        path.windows(2).for_each(|ends| mesh.rod([ends[0], ends[1]], [0.04; 2], 3, cord));
    };
    let shares = |length: f32| {
        let count = (length / MESH).round();
        (0..=count as u8).map(move |step| f32::from(step) / count)
    };
    shares(width).for_each(|x| string(&[at(x, 0.0, 1.0), at(x, 1.0, 1.0), at(x, 1.0, 0.0)]));
    for y in shares(height) {
        string(&[at(0.0, y, 0.0), at(0.0, y, 1.0), at(1.0, y, 1.0), at(1.0, y, 0.0)]);
    }
    for z in shares(depth) {
        string(&[at(0.0, 0.0, z), at(0.0, 1.0, z), at(1.0, 1.0, z), at(1.0, 0.0, z)]);
    }
}
