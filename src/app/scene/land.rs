//! Meshes for what vehicles move on: the terrain, the road and the sea.

use glam::{Vec3, vec3};

use super::mesh::{Material, Mesh, circle, scatter};
use super::sky::VISIBILITY_M;
use crate::app::colour::Colour;
use crate::sim::{Arena, Kind, Map, RoadSection, Surface, Terrain};

const TARMAC: Colour = Colour::hex(0x565b68);
const LINE: Colour = Colour::hex(0xf1f0e8);
pub(super) const KERB_RED: Colour = Colour::hex(0xe8412f);
/// The sea's colour by depth in metres.
const SEA: [(f32, Colour); 3] =
    [(0.0, Colour::hex(0x86e6d6)), (1.6, Colour::hex(0x2cc3d6)), (5.0, Colour::hex(0x1688d2))];
/// Deep water has one colour, so a square of it this many cells wide is one quad.
const DEEP_BLOCK: usize = 6;
/// The side of the tiles on a map that is one level plane.
const TILE_M: f32 = 25.0;
const ROAD_LAYER: u8 = 1;
const MARKING_LAYER: u8 = 2;

pub(super) fn surface_colour(surface: Surface, at: Vec3) -> Colour {
    let patches = (at.x * 0.043 + (at.z * 0.031).sin() * 2.0).sin() * (at.z * 0.052).cos();
    let (colour, grain) = match surface {
        Surface::Tarmac => (TARMAC, 0.03),
        Surface::Grass => {
            let dryness = 0.55 + 0.3 * patches - 0.017 * at.y;
            (Colour::hex(0x3f9e48).mix(Colour::hex(0x93cc50), dryness), 0.06)
        }
        Surface::Sand => (Colour::hex(0xdcc48c).mix(Colour::hex(0xf3dfa6), at.y * 1.5), 0.03),
        Surface::Rock => (Colour::hex(0x989488), 0.12),
        Surface::Dirt => (Colour::hex(0xc8905c).mix(Colour::hex(0xd8a56c), 0.5 + patches), 0.045),
    };
    colour.shaded(1.0 + grain * (scatter(at, 0) - 0.5))
}

pub(super) fn ground(mesh: &mut Mesh, map: &Map) {
    let scenery = &map.scenery;
    if scenery.terrain.cells == 1 {
        tiles(mesh, scenery.terrain.half_size());
        course_edges(mesh, map);
    } else {
        hills(mesh, map);
    }
    mesh.slot = ROAD_LAYER;
    let next = scenery.road.iter().cycle().skip(1);
    for (index, (here, next)) in scenery.road.iter().zip(next).enumerate() {
        road(mesh, index, here, next);
    }
    mesh.slot = MARKING_LAYER;
    if let [first, second, ..] = &scenery.road[..] {
        let corners = [first.points[2], first.points[3], second.points[3], second.points[2]];
        chequer(mesh, corners, first.points[2] - Vec3::Y, [14, 3], Material::Ground);
    }
    arena_rings(mesh, map.arena(Kind::Car));
    mesh.slot = 0;
}

fn cells(terrain: &Terrain) -> impl Iterator<Item = (usize, usize)> {
    (0..terrain.cells).flat_map(|row| (0..terrain.cells).map(move |column| (column, row)))
}

fn hills(mesh: &mut Mesh, map: &Map) {
    let (terrain, sea_level) = (&map.scenery.terrain, map.scenery.sea_level.unwrap_or(f32::MIN));
    let course = map.course(Kind::Car);
    let off_road =
        |spot: Vec3| spot.distance(course.point(course.progress(spot))) > course.half_width + 3.0;
    let middle =
        |(column, row)| terrain.point(column, row).midpoint(terrain.point(column + 1, row + 1));
    let sandy =
        cells(terrain).filter(|&(column, row)| terrain.surface(column, row) == Surface::Sand);
    let beach_top = sandy.map(|cell| terrain.height(middle(cell))).fold(sea_level, f32::max) - 0.1;
    for (column, row) in cells(terrain) {
        for triangle in terrain.triangles(column, row) {
            if triangle.iter().all(|corner| corner.y < sea_level) {
                continue;
            }
            let centre = triangle.iter().sum::<Vec3>() / 3.0;
            let inland = match terrain.surface(column, row) {
                Surface::Sand => Surface::Grass,
                surface => surface,
            };
            // Cut along the contour, or the beach would have the grid's staircase for an edge.
            for (side, surface) in [(1.0, inland), (-1.0, Surface::Sand)] {
                let part = clipped(&triangle, |corner| (corner.y - beach_top) * side);
                mesh.floor(&part, Material::Ground.of(surface_colour(surface, centre)));
            }
            let grassy = inland == Surface::Grass && centre.y > beach_top + 0.5;
            if grassy && scatter(centre, 1) < 0.16 && off_road(centre) {
                tuft(mesh, centre);
            } else if inland == Surface::Dirt {
                fleck(mesh, centre, Vec3::X, surface_colour(inland, centre), [0.7, 0.7]);
            }
        }
    }
}

/// The part of a polygon where `inside` is positive.
fn clipped(corners: &[Vec3], inside: impl Fn(Vec3) -> f32) -> Vec<Vec3> {
    let mut part = Vec::new();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (start, end) = (inside(from), inside(to));
        if start > 0.0 {
            part.push(from);
        }
        if (start > 0.0) != (end > 0.0) {
            part.push(from.lerp(to, start / (start - end)));
        }
    }
    part
}

/// Small things close to the wheels are what make speed felt.
fn tuft(mesh: &mut Mesh, foot: Vec3) {
    let colour = match (scatter(foot, 2) * 12.0) as u8 {
        0 => Colour::hex(0xffe14a),
        1 => Colour::hex(0xfdfbf0),
        _ => surface_colour(Surface::Grass, foot).shaded(0.85),
    };
    for (blade, out) in circle(3).enumerate() {
        let tip = foot + out * 0.3 + Vec3::Y * (0.28 + 0.3 * scatter(foot, 3 + blade as u32));
        let across = out.cross(Vec3::Y) * 0.12;
        for behind in [out, -out] {
            mesh.face(
                &[foot - across, foot + across, tip],
                foot + behind,
                Material::Ground.of(colour),
            );
        }
    }
}

/// A lighter or darker patch near `spot`, on level ground that would otherwise show no movement.
fn fleck(mesh: &mut Mesh, spot: Vec3, along: Vec3, ground: Colour, [long, wide]: [f32; 2]) {
    let chance = |salt| scatter(spot, salt);
    let (across, size) = (Vec3::Y.cross(along), 0.3 + 0.7 * chance(4));
    let middle = spot + (along * (chance(5) - 0.5) + across * (chance(6) - 0.5)) * 2.4;
    let corners = [along * long, across * wide, -along * long, -across * wide];
    let corners = [0, 1, 2, 3].map(|i| middle + corners[i] * size * (0.6 + chance(7 + i as u32)));
    let layer = std::mem::replace(&mut mesh.slot, MARKING_LAYER);
    mesh.floor(
        &corners,
        Material::Ground.of(ground.shaded(if chance(3) < 0.6 { 0.91 } else { 1.09 })),
    );
    mesh.slot = layer;
}

fn tiles(mesh: &mut Mesh, half_size: f32) {
    let count = (half_size / TILE_M) as i32 + 2;
    for (x, z) in (-count..count).flat_map(|x| (-count..count).map(move |z| (x, z))) {
        let corners = [(x, z), (x + 1, z), (x + 1, z + 1), (x, z + 1)];
        let colour = TARMAC.shaded(if (x + z) % 2 == 0 { 1.3 } else { 1.42 });
        mesh.floor(
            &corners.map(|(x, z)| vec3(x as f32, 0.0, z as f32) * TILE_M),
            Material::Ground.of(colour),
        );
    }
}

/// Paints the course on a map that has no road.
fn course_edges(mesh: &mut Mesh, map: &Map) {
    let course = map.course(Kind::Car);
    mesh.slot = MARKING_LAYER;
    for dash in 0..(course.length / 3.0) as u32 {
        for side in [1.0, -1.0] {
            let corners = [(0.0, 0.0), (0.0, 0.6), (3.0, 0.6), (3.0, 0.0)].map(|(on, out)| {
                let along = dash as f32 * 3.0 + on;
                let left = Vec3::Y.cross(course.direction(along));
                course.point(along) + left * side * (course.half_width + out) + Vec3::Y * 0.01
            });
            mesh.floor(&corners, Material::Ground.of(if dash % 2 == 0 { KERB_RED } else { LINE }));
        }
    }
}

/// The markings are strips of the surface itself, so there is nothing for them to flicker against.
fn road(mesh: &mut Mesh, index: usize, here: &RoadSection, next: &RoadSection) {
    let mut strip = |left: usize, [from, to]: [f32; 2], colour: Colour| {
        let across = |cut: &RoadSection, share| cut.points[left].lerp(cut.points[left + 1], share);
        let corners = [across(here, from), across(here, to), across(next, to), across(next, from)];
        mesh.floor(&corners, Material::Ground.of(colour));
    };
    let tarmac = surface_colour(Surface::Tarmac, here.points[2]);
    let kerb = match (here.kerbed, index.is_multiple_of(2)) {
        (true, true) => KERB_RED,
        (true, false) => LINE,
        (false, _) => tarmac.shaded(1.22),
    };
    for (verge, kerb_strip) in [(0, 1), (4, 3)] {
        strip(verge, [0.0, 1.0], surface_colour(Surface::Grass, here.points[verge]));
        strip(kerb_strip, [0.0, 1.0], kerb);
    }
    let edge = if here.kerbed { tarmac } else { LINE };
    let dash = if index.is_multiple_of(3) { LINE } else { tarmac };
    let cuts = [0.0, 0.02, 0.491, 0.509, 0.98, 1.0];
    for (span, colour) in cuts.windows(2).zip([edge, tarmac, dash, tarmac, edge]) {
        strip(2, [span[0], span[1]], colour);
    }
    let along = (next.points[2] - here.points[2]).normalize();
    for share in [0.16, 0.36, 0.64, 0.84] {
        let spot = here.points[2].lerp(here.points[3], share) + Vec3::Y * 0.01;
        fleck(mesh, spot, along, tarmac, [1.3, 0.16]);
    }
}

/// Fills a quad, which faces away from `inside`, with black and white squares.
pub(super) fn chequer(
    mesh: &mut Mesh,
    [a, b, c, d]: [Vec3; 4],
    inside: Vec3,
    [columns, rows]: [u8; 2],
    material: Material,
) {
    let at = |(column, row): (u8, u8)| {
        let across = f32::from(column) / f32::from(columns);
        a.lerp(b, across).lerp(d.lerp(c, across), f32::from(row) / f32::from(rows))
    };
    let normal = (b - a).cross(d - a).normalize_or_zero();
    let behind = normal * normal.dot(inside - a).signum();
    for (x, y) in (0..columns).flat_map(|x| (0..rows).map(move |y| (x, y))) {
        let colour = if (x + y) % 2 == 0 { LINE } else { Colour::hex(0x23262f) };
        let corners = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)].map(at);
        mesh.face(&corners, corners[0].midpoint(corners[2]) + behind, material.of(colour));
    }
}

fn arena_rings(mesh: &mut Mesh, arena: &Arena) {
    let spokes: Vec<_> = circle(72).collect();
    let chalk = Material::Ground.of(Colour::hex(0xf3e3c4));
    for (share, dashed) in [(0.1, false), (0.4, true), (0.75, true)] {
        for side in (0..spokes.len()).step_by(1 + usize::from(dashed)) {
            let (from, to) = (spokes[side], spokes[(side + 1) % spokes.len()]);
            let corners = [(from, 0.0), (from, 0.6), (to, 0.6), (to, 0.0)].map(|(out, extra)| {
                arena.centre + out * (arena.radius * share + extra) + Vec3::Y * 0.01
            });
            mesh.floor(&corners, chalk);
        }
    }
}

pub(super) fn sea(terrain: &Terrain, level: f32) -> Mesh {
    let mut mesh = Mesh::default();
    let mut add = |seabed: [Vec3; 4]| {
        mesh.blend(seabed.map(|bed| (bed.with_y(level), sea_colour(level - bed.y))));
        let added = mesh.vertices.len() - seabed.len();
        for (vertex, bed) in mesh.vertices[added..].iter_mut().zip(seabed) {
            vertex.slot = ((level - bed.y) * 16.0 + 32.5) as u8;
        }
    };
    for (column, row) in cells(terrain) {
        let first = [column, row].map(|index| index - index % DEEP_BLOCK);
        let last = first.map(|index| (index + DEEP_BLOCK).min(terrain.cells));
        let is_deep = |x, z| level - terrain.point(x, z).y >= SEA[2].0;
        if (first[0]..=last[0]).all(|x| (first[1]..=last[1]).all(|z| is_deep(x, z))) {
            if [column, row] == first {
                // It overlaps its neighbours a little, which hides the seams.
                let [low, high] =
                    [(first, -0.2), (last, 0.2)].map(|([x, z], out)| terrain.point(x, z) + out);
                let corners = [(low, high), (high, high), (high, low), (low, low)];
                add(corners.map(|(x, z)| vec3(x.x, level - SEA[2].0, z.z)));
            }
            continue;
        }
        // In this order the quad splits along the same diagonal as the terrain.
        let corners =
            [(0, 1), (1, 1), (1, 0), (0, 0)].map(|(x, z)| terrain.point(column + x, row + z));
        if corners.iter().any(|corner| corner.y < level) {
            add(corners);
        }
    }
    // The open sea overlaps the grid likewise.
    let (near, far) = (terrain.half_size() - 1.0, terrain.half_size() + 1.5 * VISIBILITY_M);
    for out in [Vec3::X, Vec3::Z, -Vec3::X, -Vec3::Z] {
        let along = out.cross(Vec3::Y);
        let corners = [(near, -near), (far, -far), (far, far), (near, near)];
        add(corners.map(|(x, z)| (out * x + along * z).with_y(level - SEA[2].0)));
    }
    mesh
}

fn sea_colour(depth: f32) -> Colour {
    let ((top, shallow), (bottom, deep)) =
        if depth < SEA[1].0 { (SEA[0], SEA[1]) } else { (SEA[1], SEA[2]) };
    shallow.mix(deep, (depth - top) / (bottom - top))
}
