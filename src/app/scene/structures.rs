//! Meshes for what stands on the map: walls, ramps, buildings, plants, buoys and gates.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3, vec3};

use super::land::chequer;
use super::mesh::{Material, Mesh, circle, edges, middle, panel, scatter};
use super::palette::{BLUE, ORANGE, RED, STEEL, WHITE, WINDOW, YELLOW, matte};
use super::{industry, landmarks, pitch};
use crate::app::colour::Colour;
use crate::app::map_look::MapLook;
use shunt_sim::{Contest, Decor, DecorKind, Gate, Kind, Map, Medium, Role, Solid, Surface};

/// Everything that casts a shadow.
pub(super) fn standing(mesh: &mut Mesh, map: &Map) {
    let look = MapLook::of(map.id);
    for (index, solid) in map.scenery.solids.iter().enumerate() {
        match solid.role {
            Role::Wall => wall(mesh, look, solid, index),
            Role::Cage => cage(mesh, look, solid, index),
            Role::Rock => rock(mesh, look, solid),
            Role::Building => building(mesh, solid),
            Role::Gantry => gantry(mesh, solid),
            Role::Stand => landmarks::stand(mesh, solid),
            Role::Lighthouse => landmarks::lighthouse(mesh, solid),
            Role::Container => industry::containers(mesh, solid),
            Role::Shed => industry::shed(mesh, solid),
            Role::Silo => industry::silo(mesh, solid),
            Role::Truck => industry::truck(mesh, solid),
            Role::Crane | Role::Beam => industry::steel(mesh, solid),
            Role::Ship => industry::hull(mesh, solid),
            Role::Cabin => industry::cabin(mesh, solid),
            // These are drawn with the ground or the pitch.
            Role::Ramp | Role::Quay | Role::Net | Role::Roof => {}
        }
    }
    if let Some(pitch) = &map.pitch {
        pitch::cage(mesh, pitch, &map.scenery.solids);
    }
    for item in &map.scenery.decor {
        let (size, turn) = (Vec3::splat(item.height), Quat::from_rotation_y(item.yaw));
        let frame = Affine3A::from_scale_rotation_translation(size, turn, item.foot);
        mesh.within(frame, |mesh| unit_decor(mesh, item));
    }
    // The flat map's one course is painted on it.
    let has_gates =
        |&medium: &Medium| !map.scenery.road.is_empty() && map.id.offers(Contest::Race, medium);
    for medium in [Medium::Water, Medium::Air].into_iter().filter(has_gates) {
        let user = Kind::ALL.into_iter().find(|kind| kind.spec().medium == medium);
        let gates = user.iter().flat_map(|&kind| map.course(kind).gates.iter().enumerate());
        for (index, gate) in gates {
            if medium == Medium::Air {
                air_gate(mesh, gate, index)
            } else {
                water_gate(mesh, gate, index)
            }
        }
    }
}

fn cage(mesh: &mut Mesh, look: &MapLook, solid: &Solid, index: usize) {
    const WALL_M: f32 = 2.1;
    let (mut low, cap) = (*solid, [0, 1, 2, 3].map(|it| solid.corners[it] + Vec3::Y * WALL_M));
    low.corners[4..].copy_from_slice(&cap);
    wall(mesh, look, &low, index);
    pitch::netting(mesh, cap, solid.corners[4].y - cap[0].y);
}

/// Ramps are driven on, so shadows fall on them as on the ground.
pub(super) fn ramps(mesh: &mut Mesh, map: &Map) {
    let ground = |colour| Material::Ground.of(colour);
    let [earth, _] = MapLook::of(map.id).dirt;
    let [body, stripe, lip] = match map.scenery.road_surface {
        Surface::Dirt => [earth.shaded(0.7), earth.mix(YELLOW, 0.55), YELLOW],
        _ => [STEEL, YELLOW, RED],
    };
    for ramp in map.scenery.solids.iter().filter(|solid| solid.role == Role::Ramp) {
        let ([top, slope, sides @ ..], inside) = (ramp.faces(), middle(ramp));
        mesh.face(&top, inside, ground(lip));
        sides.iter().for_each(|side| mesh.face(side, inside, ground(body)));
        for band in 0..10 {
            let colour = if band % 2 == 0 { body } else { stripe };
            let rise = [band as f32 / 10.0, (band + 1) as f32 / 10.0];
            mesh.face(&panel(slope, [0.0, 1.0], rise), inside, ground(colour));
        }
    }
}

fn wall(mesh: &mut Mesh, look: &MapLook, solid: &Solid, index: usize) {
    let material = if look.is_night { Material::Lamp } else { Material::Matte };
    let accent = material.of(look.walls[index / 24 % 2]);
    let colour = if index.is_multiple_of(2) { accent } else { WHITE };
    mesh.face(&solid.faces()[0], middle(solid), colour);
    mesh.bands(solid, &[0.0, 0.5, 1.0], &[matte(0xb9bcc2), colour]);
}

fn rock(mesh: &mut Mesh, look: &MapLook, solid: &Solid) {
    let inside = middle(solid);
    for face in solid.faces() {
        // A low bulge on each face turns the block into a boulder.
        let centre = face.iter().sum::<Vec3>() / 4.0;
        let peak = centre.lerp(face[0], 0.3 * scatter(centre, 0)) + (centre - inside) * 0.24;
        for (salt, (from, to)) in (0..).zip(edges(&face)) {
            let colour = look.rock[1].shaded(0.9 + 0.16 * scatter(centre, salt));
            mesh.face(&[from, to, peak], inside, Material::Matte.of(colour));
        }
    }
}

fn building(mesh: &mut Mesh, solid: &Solid) {
    let ([roof, sides @ ..], inside) = (solid.faces(), middle(solid));
    mesh.face(&roof, inside, matte(0x8a93a6));
    for side in sides {
        let bays = (side[0].distance(side[1]) / 4.2).round().max(1.0);
        for bay in 0..bays as usize {
            let cuts = [0.0, 0.12, 0.88, 1.0].map(|share| (bay as f32 + share) / bays);
            let mut fill = |across, up, colour| mesh.face(&panel(side, across, up), inside, colour);
            fill([cuts[0], cuts[1]], [0.0, 0.88], WHITE);
            fill([cuts[2], cuts[3]], [0.0, 0.88], WHITE);
            let door = [BLUE, YELLOW, RED][bay % 3];
            for (up, colour) in [
                ([0.0, 0.52], door),
                ([0.52, 0.62], WHITE),
                ([0.62, 0.82], WINDOW),
                ([0.82, 0.88], WHITE),
            ] {
                fill([cuts[1], cuts[2]], up, colour);
            }
        }
        mesh.face(&panel(side, [0.0, 1.0], [0.88, 1.0]), inside, RED);
    }
}

fn gantry(mesh: &mut Mesh, solid: &Solid) {
    let inside = middle(solid);
    let base = [0, 1, 2, 3].map(|corner| solid.corners[corner]);
    mesh.face(&base, inside, STEEL);
    for (index, face) in solid.faces().into_iter().enumerate() {
        let (width, height) = (face[0].distance(face[1]), face[0].distance(face[3]));
        if index > 0 && width > 4.0 * height {
            chequer(mesh, face, inside, [(3.0 * width / height) as u8, 3], Material::Matte);
        } else {
            mesh.face(&face, inside, RED);
        }
    }
}

/// One unit tall.
fn unit_decor(mesh: &mut Mesh, item: &Decor) {
    let chance = scatter(item.foot, 0);
    let leaves = |from: u32, to: u32, gain: f32| {
        Material::Matte.of(Colour::hex(from).mix(Colour::hex(to), chance).shaded(gain))
    };
    match item.kind {
        DecorKind::Pine => {
            mesh.lathe(&[[-0.06, 0.04], [0.3, 0.03]], 4, |_, _| matte(0x7a5236));
            for (tier, (low, high, radius)) in
                [(0.2, 0.62, 0.27), (0.42, 0.82, 0.21), (0.65, 1.0, 0.14)].into_iter().enumerate()
            {
                let colour = leaves(0x1f7d4c, 0x4a9e44, 1.0 + 0.1 * tier as f32);
                mesh.within(Affine3A::from_rotation_y(tier as f32), |mesh| {
                    mesh.lathe(&[[low, radius], [high, 0.0]], 6, |_, _| colour);
                });
            }
        }
        DecorKind::Palm => palm(mesh, leaves(0x2f9e4a, 0x6cbd3c, 1.0)),
        DecorKind::Bush => {
            let colour =
                if chance > 0.86 { matte(0xf08fb4) } else { leaves(0x2f8f45, 0x77b83e, 1.0) };
            mesh.lathe(&[[-0.15, 0.55], [0.4, 0.8], [0.85, 0.5], [1.0, 0.0]], 5, |_, _| colour);
        }
        DecorKind::Lamp => {
            mesh.rod([Vec3::Y * -0.05, Vec3::Y * 0.94], [0.018, 0.011], 4, STEEL);
            mesh.rod([Vec3::Y * 0.93, vec3(0.0, 1.0, 0.2)], [0.01; 2], 4, STEEL);
            mesh.cuboid(vec3(0.0, 1.0, 0.25), vec3(0.026, 0.01, 0.07), WHITE);
        }
        DecorKind::Marker => {
            mesh.lathe(&[[-0.1, 0.09], [0.62, 0.085], [0.85, 0.08]], 4, |span, _| {
                [WHITE, RED][span]
            });
        }
        DecorKind::Flag => landmarks::flag(mesh, chance),
        DecorKind::Chevron => landmarks::chevron(mesh),
        DecorKind::Balloon => landmarks::balloon(mesh, chance),
        DecorKind::Floodlight => landmarks::floodlight(mesh),
        DecorKind::Buoy => {
            let profile = [[-0.1, 0.42], [0.2, 0.45], [0.45, 0.22], [0.7, 0.15], [1.0, 0.0]];
            mesh.lathe(&profile, 6, |span, _| if span == 2 { WHITE } else { ORANGE });
        }
    }
}

fn palm(mesh: &mut Mesh, leaves: Colour) {
    let spine = [
        vec3(0.0, -0.05, 0.0),
        vec3(0.0, 0.35, 0.015),
        vec3(0.0, 0.66, 0.06),
        vec3(0.0, 0.92, 0.14),
    ];
    let ring = |(joint, centre): (usize, &Vec3)| {
        circle(4).map(|out| *centre + out * (0.04 - 0.006 * joint as f32)).collect()
    };
    let rings: Vec<_> = spine.iter().enumerate().map(ring).collect();
    mesh.loft(&rings, |span, _| matte([0x9a7248, 0xab8354][span % 2]));
    let crown = spine[3];
    for frond in 0..7 {
        let out = Quat::from_rotation_y(frond as f32 * TAU / 7.0) * Vec3::Z;
        let lift = if frond % 2 == 0 { 0.09 } else { 0.04 };
        let ridge = crown + out * 0.22 + Vec3::Y * lift;
        let tip = crown + out * 0.46 + Vec3::Y * (lift * 1.6 - 0.22);
        for side in [1.0, -1.0] {
            let edge = ridge + out.cross(Vec3::Y) * 0.075 * side - Vec3::Y * 0.04;
            for (end, behind) in [(crown, 1.0), (crown, -1.0), (tip, 1.0), (tip, -1.0)] {
                mesh.face(&[end, ridge, edge], ridge + Vec3::Y * behind, leaves);
            }
        }
    }
}

fn air_gate(mesh: &mut Mesh, gate: &Gate, index: usize) {
    let colours = if index == 0 { [WHITE, matte(0x23262f)] } else { [ORANGE, WHITE] };
    let frame = Affine3A::from_rotation_translation(
        Quat::from_rotation_arc(Vec3::Y, gate.forward),
        gate.centre,
    );
    mesh.within(frame, |mesh| mesh.hoop(gate.radius, 0.55, 20, |side| colours[side % 2]));
}

/// Red is to port and green to starboard.
fn water_gate(mesh: &mut Mesh, gate: &Gate, index: usize) {
    let left = Vec3::Y.cross(gate.forward) * gate.radius;
    for (foot, colour) in [(gate.centre + left, RED), (gate.centre - left, matte(0x22b866))] {
        let profile = [[-0.2, 1.1], [0.5, 1.1], [0.6, 0.7], [2.2, 0.55], [3.4, 0.42], [5.6, 0.18]];
        mesh.within(Affine3A::from_translation(foot), |mesh| {
            mesh.lathe(&profile, 8, |span, _| if span == 3 { WHITE } else { colour });
        });
    }
    if index == 0 {
        let corners = [(1.0, 4.3), (-1.0, 4.3), (-1.0, 5.5), (1.0, 5.5)];
        let banner = corners.map(|(side, up)| gate.centre + left * side + Vec3::Y * up);
        for behind in [gate.forward, -gate.forward] {
            chequer(mesh, banner, gate.centre + behind, [40, 2], Material::Matte);
        }
    }
}
