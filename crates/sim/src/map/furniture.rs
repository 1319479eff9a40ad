//! Everything that stands on the ground: walls, ramps, buildings, signs and buoys.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::plan::{Barrier, Block, Jump, Plan, Row};
use super::road::{KERB_WIDTH, ROAD_CLEARANCE};
use super::solids::{FOOTING, frustum, ramp, solid, wall};
use super::{
    Arena, Course, Decor, DecorKind, Role, Scenery, Solid, Terrain, Venue, blocks, wilds, yards,
};
use crate::curve::{left_of, level, spot};

// All in metres.
/// Nothing hangs lower than this over the terrain.
pub(super) const HEADROOM: f32 = 6.5;
const WALL_HEIGHT: f32 = 1.5;
/// No crash throws a car or a bike over it.
const CAGE_HEIGHT: f32 = 9.0;
const WALL_PIECE: f32 = 5.0;
const WIDEST_ENTRANCE: f32 = 14.0;
const MARKER_SPACING: f32 = 12.0;
const BUOY_SPACING: f32 = 20.0;
const CHEVRON_SPACING: f32 = 14.0;
/// Bends tighter than this radius are signed.
const SIGNED_RADIUS: f32 = 60.0;
/// Nothing stands beside the road within this of where it crosses itself.
const CROSSING_CLEARANCE: f32 = 20.0;
const ARENA_FLAGS: u8 = 28;
const BALLOON_HEIGHT: f32 = 22.0;
const FLOODLIGHT_HEIGHT: f32 = 32.0;

pub(super) fn furnish(scenery: &mut Scenery, map: &Plan, seed: u64, venues: &[Venue; 3]) {
    let ([land, water, _], plan) = (venues, &map.furniture);
    let Scenery { terrain, solids, decor, is_paved, sea_level, .. } = scenery;
    solids.extend(plan.barriers.iter().flat_map(|plan| barrier(terrain, &land.course, plan)));
    solids.extend(arena_wall(terrain, &land.arena));
    solids.extend(plan.jumps.iter().map(|plan| jump(&land.course, plan)));
    solids.extend(plan.blocks.iter().flat_map(|plan| blocks::solids(terrain, plan)));
    solids.extend(gantry(&land.course));
    let rows = plan.rows.iter().flat_map(|plan| row(&land.course, plan));
    solids.extend(rows.flat_map(|plan| blocks::solids(terrain, &plan)));
    solids.extend(map.pitch.iter().flat_map(|pitch| pitch.cage(terrain)));
    if *is_paved {
        solids.extend(quay_walls(terrain));
    }
    decor.extend(roadside(terrain, &land.course));
    if sea_level.is_some() {
        decor.extend(buoys(&water.course));
    }

    yards::fill(scenery, map, seed, venues);
    wilds::strew(scenery, plan, seed, venues);

    let Scenery { terrain, decor, .. } = scenery;
    decor.extend(chevrons(terrain, &land.course));
    decor.extend(arena_flags(&land.arena));
    let balloon =
        |&foot| Decor { kind: DecorKind::Balloon, foot, height: BALLOON_HEIGHT, yaw: 0.0 };
    decor.extend(plan.balloons.iter().map(balloon));
    decor.extend(plan.floodlights.iter().map(|&at| floodlight(terrain, at)));
}

fn barrier(terrain: &Terrain, course: &Course, plan: &Barrier) -> Vec<Solid> {
    let [from, to] = plan.along.unwrap_or([0.0, course.length]);
    let pieces = ((to - from) / WALL_PIECE).ceil() as usize;
    let along = |piece: usize| from + (to - from) * piece as f32 / pieces as f32;
    let path = (0..=pieces).map(|piece| {
        if plan.along.is_none() {
            return course.beside(along(piece % pieces), plan.offset);
        }
        // The ends flare away from the road, so that they deflect a car and do not stop it dead.
        let flare = 0.35 * (3.0 - piece.min(pieces - piece) as f32).max(0.0).powi(2);
        course.beside(along(piece), plan.offset + flare * plan.offset.signum())
    });
    wall(terrain, Role::Wall, WALL_HEIGHT, &path.collect::<Vec<_>>())
}

/// Each block starts where the last ends, however the road bends.
fn row(course: &Course, plan: &Row) -> Vec<Block> {
    const STEP: f32 = 0.1;
    let face = plan.offset - plan.offset.signum() * plan.size.z / 2.0;
    let (mut blocks, mut start) = (Vec::new(), course.beside(plan.along[0], face));
    for step in 0..((plan.along[1] - plan.along[0]) / STEP) as usize {
        let end = course.beside(plan.along[0] + step as f32 * STEP, face);
        if start.distance(end) > plan.size.x {
            let back = left_of(end - start) * plan.offset.signum();
            blocks.push(Block {
                role: plan.role,
                at: (start.midpoint(end) + back * plan.size.z / 2.0).xz(),
                heading: (-back.x).atan2(-back.z).to_degrees(),
                size: plan.size,
            });
            start = end;
        }
    }
    blocks
}

/// A box over each cell that slopes from paved land down to the sea bed.
fn quay_walls(terrain: &Terrain) -> impl Iterator<Item = Solid> {
    let cells = (0..terrain.cells).flat_map(|row| (0..terrain.cells).map(move |it| (it, row)));
    cells.filter_map(|(column, row)| {
        let corners =
            [(1, 0), (0, 0), (0, 1), (1, 1)].map(|(x, z)| terrain.point(column + x, row + z));
        let [low, high] =
            [Vec3::min, Vec3::max].map(|pick| corners.into_iter().fold(corners[0], pick).y);
        let level = |height: f32| corners.map(|corner| corner.with_y(height));
        (low < high).then(|| solid(Role::Quay, level(low), level(high)))
    })
}

fn floodlight(terrain: &Terrain, at: Vec2) -> Decor {
    let foot = spot(at).with_y(terrain.height(spot(at)));
    let yaw = (-at.x).atan2(-at.y);
    Decor { kind: DecorKind::Floodlight, foot, height: FLOODLIGHT_HEIGHT, yaw }
}

fn entrance_width(arena: &Arena) -> f32 {
    WIDEST_ENTRANCE.min(0.26 * arena.radius)
}

fn arena_wall(terrain: &Terrain, arena: &Arena) -> Vec<Solid> {
    let gap = entrance_width(arena) / 2.0 / arena.radius;
    let arcs = arena.entrances.iter().zip(arena.entrances.iter().cycle().skip(1));
    arcs.flat_map(|(from, to)| {
        let from = from.to_radians() + gap;
        let sweep = (to.to_radians() - gap - from).rem_euclid(TAU);
        wall(terrain, Role::Wall, WALL_HEIGHT, &arena_arc(arena, from, sweep))
    })
    .collect()
}

/// The scenery with a tall, closed ring in place of its arena's wall, if it has one.
pub(super) fn with_cage(scenery: &Scenery, arena: &Arena) -> Option<Scenery> {
    arena.entrances.first()?;
    let (mut caged, open) = (scenery.clone(), arena_wall(&scenery.terrain, arena));
    caged.solids.retain(|solid| open.iter().all(|piece| piece.corners != solid.corners));
    let mut ring = arena_arc(arena, 0.0, TAU);
    *ring.last_mut()? = ring[0];
    caged.solids.extend(wall(&scenery.terrain, Role::Cage, CAGE_HEIGHT, &ring));
    Some(caged)
}

fn arena_arc(arena: &Arena, from_rad: f32, sweep_rad: f32) -> Vec<Vec3> {
    let pieces = (sweep_rad * arena.radius / WALL_PIECE).ceil() as usize;
    let turn = |piece| Quat::from_rotation_y(from_rad + sweep_rad * piece as f32 / pieces as f32);
    (0..=pieces).map(|piece| arena.centre + turn(piece) * Vec3::Z * arena.radius).collect()
}

fn jump(course: &Course, plan: &Jump) -> Solid {
    let toe = course.point(plan.along - plan.length);
    ramp(toe, course.point(plan.along), 2.0 * (course.half_width + KERB_WIDTH), plan.height)
}

fn gantry(course: &Course) -> [Solid; 3] {
    let (ahead, reach) = (level(course.direction(0.0)).normalize(), course.half_width + 5.0);
    let post = |side: f32| {
        let foot = course.beside(0.0, side * reach) - Vec3::Y * (ROAD_CLEARANCE + FOOTING);
        frustum(
            Role::Gantry,
            foot,
            ahead,
            Vec3::new(0.8, HEADROOM + ROAD_CLEARANCE + FOOTING, 0.8),
            1.0,
        )
    };
    let beam = Vec3::new(2.0 * reach + 0.8, 1.6, 0.8);
    [
        post(1.0),
        post(-1.0),
        frustum(Role::Gantry, course.point(0.0) + Vec3::Y * HEADROOM, ahead, beam, 1.0),
    ]
}

/// Pairs of evenly spaced places along a course: how far along, and 1 for its left or -1 for its right.
fn both_sides(course: &Course, spacing: f32) -> impl Iterator<Item = (usize, f32, f32)> {
    let count = (course.length / spacing) as usize;
    (0..count).flat_map(move |index| {
        [1.0, -1.0].map(|side| (index, course.length * index as f32 / count as f32, side))
    })
}

/// Marker posts, and now and then a lamp on the inside of the bend, where few cars run off.
fn roadside(terrain: &Terrain, course: &Course) -> impl Iterator<Item = Decor> {
    let is_clear = |&(_, along, _): &(usize, f32, f32)| {
        course.distance_to_crossing(along) > CROSSING_CLEARANCE
    };
    both_sides(course, MARKER_SPACING).filter(is_clear).map(|(index, along, side)| {
        let lit = index % 4 == 2 && course.curvature(along).is_sign_positive() == (side > 0.0);
        let (kind, height, gap) =
            if lit { (DecorKind::Lamp, 8.0, 7.0) } else { (DecorKind::Marker, 1.2, 3.0) };
        let place = course.beside(along, side * (course.half_width + gap));
        let facing = course.point(along) - place;
        Decor {
            kind,
            foot: place.with_y(terrain.height(place)),
            height,
            yaw: facing.x.atan2(facing.z),
        }
    })
}

/// They stand behind any barrier, and are turned towards the traffic.
fn chevrons(terrain: &Terrain, course: &Course) -> impl Iterator<Item = Decor> {
    let outside = |&(_, along, side): &(usize, f32, f32)| {
        -side * course.curvature(along) > 1.0 / SIGNED_RADIUS
    };
    both_sides(course, CHEVRON_SPACING).filter(outside).map(|(_, along, side)| {
        let place = course.beside(along, side * (course.half_width + 6.0));
        let inwards = left_of(course.direction(along - 2.0 * CHEVRON_SPACING)) * -side;
        let (foot, yaw) = (place.with_y(terrain.height(place)), (-inwards.z).atan2(inwards.x));
        Decor { kind: DecorKind::Chevron, foot, height: 3.6, yaw }
    })
}

/// On top of the wall, and so none in an entrance.
fn arena_flags(arena: &Arena) -> impl Iterator<Item = Decor> {
    let headings =
        (0..ARENA_FLAGS).map(|flag| (f32::from(flag) + 0.5) * TAU / f32::from(ARENA_FLAGS));
    let outwards = |heading: f32| Quat::from_rotation_y(heading) * Vec3::Z * arena.radius;
    let walled = move |&spot: &Vec3| {
        arena
            .entrances
            .iter()
            .all(|gap| outwards(gap.to_radians()).distance(spot) > entrance_width(arena) / 2.0)
    };
    headings.map(outwards).filter(walled).map(|spot| Decor {
        kind: DecorKind::Flag,
        foot: arena.centre + spot + Vec3::Y * arena.bank,
        height: 7.0,
        yaw: 0.0,
    })
}

fn buoys(course: &Course) -> impl Iterator<Item = Decor> {
    both_sides(course, BUOY_SPACING).map(|(_, along, side)| Decor {
        kind: DecorKind::Buoy,
        foot: course.beside(along, side * course.half_width),
        height: 1.4,
        yaw: 0.0,
    })
}
