use glam::{Quat, Vec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rapier3d::parry::query::Ray;

use super::*;
use crate::motion::Motion;
use crate::sim::World;
use crate::sim::curve::left_of;

fn every_map_and_kind() -> impl Iterator<Item = (Arc<Map>, Kind)> {
    MapId::ALL.into_iter().flat_map(|id| Kind::ALL.map(|kind| (id.load(), kind)))
}

fn anywhere(random: &mut Pcg32, reach: f32) -> Vec3 {
    Vec3::new(random.random_range(-reach..reach), 0.0, random.random_range(-reach..reach))
}

#[test]
fn a_map_is_found_by_its_name_and_a_wrong_name_gets_the_choices() {
    for id in MapId::ALL {
        assert_eq!(id.to_string().parse::<MapId>().unwrap().load().id, id);
        assert_eq!(serde_json::to_string(&id).unwrap(), format!("\"{id}\""));
    }
    assert!("moon".parse::<MapId>().unwrap_err().contains("flat, island"));
}

#[test]
fn the_terrain_is_the_same_to_rays_collision_and_drawing() {
    let (map, mut random) = (MapId::Island.load(), Pcg32::seed_from_u64(1));
    let terrain = &map.scenery.terrain;
    for _ in 0..500 {
        let (column, row) =
            (random.random_range(0..terrain.cells), random.random_range(0..terrain.cells));
        for [a, b, c] in terrain.triangles(column, row) {
            let middle = (a + b + c) / 3.0;
            let hit = terrain.cast(middle + Vec3::Y, Vec3::NEG_Y, 2.0).unwrap();
            let solid = map
                .shapes
                .ground
                .cast_local_ray(&Ray::new(middle + Vec3::Y, Vec3::NEG_Y), 2.0, false)
                .unwrap();
            assert!((hit.distance - 1.0).abs() < 1e-3 && (solid - 1.0).abs() < 1e-3, "at {middle}");
            assert!(hit.normal.distance((b - a).cross(c - a).normalize()) < 1e-3, "at {middle}");
        }
    }
}

#[test]
fn the_road_is_unbroken_clear_of_the_terrain_and_its_verges_are_buried() {
    let map = MapId::Island.load();
    let (course, terrain) = (map.course(Kind::Car), &map.scenery.terrain);
    assert!((1100.0..1300.0).contains(&course.length));
    for (metre, offset) in
        (0..course.length as usize).flat_map(|metre| [-8.0, 0.0, 8.0].map(|side| (metre, side)))
    {
        let point = course.beside(metre as f32, offset);
        let hit = map.cast(point + Vec3::Y * 3.0, Vec3::NEG_Y, 3.05).unwrap();
        assert!(hit.surface == Surface::Tarmac && hit.normal.y > 0.9, "{hit:?} at {metre} m");
        assert!(point.y - terrain.height(point) > 0.15, "at {metre} m");
    }
    for edge in map.scenery.road.iter().flat_map(|section| [section.points[0], section.points[5]]) {
        assert!(edge.y < terrain.height(edge), "at {edge}");
    }
}

#[test]
fn the_faces_of_solids_are_flat_and_look_outwards() {
    for solid in &MapId::Island.load().scenery.solids {
        let middle = solid.corners.iter().sum::<Vec3>() / 8.0;
        for [a, b, c, d] in solid.faces() {
            let normal = (b - a).cross(c - a).normalize();
            assert!(normal.dot(a - middle) > 0.0 && normal.dot(d - a).abs() < 0.1, "{solid:?}");
        }
    }
}

#[test]
fn boats_have_deep_water_and_aircraft_open_sky() {
    let map = MapId::Island.load();
    let (water, lagoon, air) =
        (map.course(Kind::Boat), map.arena(Kind::Boat), map.course(Kind::Drone));
    for (step, side) in
        (0..300).flat_map(|step| [-1.0, 0.0, 1.0].map(|side| (step as f32 / 300.0, side)))
    {
        let rim = lagoon.centre
            + Quat::from_rotation_y(step * std::f32::consts::TAU) * Vec3::X * lagoon.radius;
        for point in [water.beside(step * water.length, side * water.half_width), rim] {
            assert!(map.scenery.terrain.height(point) < -1.5, "shallow at {point}");
        }
        let point = air.beside(step * air.length, side * air.half_width);
        assert!(point.y - map.floor(point) > 4.0, "low at {point}");
    }
    for gate in &air.gates {
        assert!(
            gate.centre.y - map.floor(gate.centre) > gate.radius,
            "the ring at {} is buried",
            gate.centre
        );
    }
}

#[test]
fn starts_touch_nothing_whatever_the_mix_of_kinds() {
    for (id, layout) in MapId::ALL
        .into_iter()
        .flat_map(|id| [Layout::Race, Layout::Derby, Layout::Roam].map(|l| (id, l)))
    {
        let map = id.load();
        let starts: Vec<_> = (0..16)
            .flat_map(|slot| Kind::ALL.map(|kind| (slot, kind, map.start(kind, layout, slot))))
            .collect();
        for (slot, kind, start) in &starts {
            assert!(!map.is_lost(*kind, start), "{kind} in slot {slot} of {layout:?} on {id}");
            for (_, other, theirs) in starts.iter().filter(|(theirs, ..)| theirs != slot) {
                let apart = start.position.distance(theirs.position);
                assert!(
                    apart > kind.spec().radius + other.spec().radius,
                    "{kind} and {other} in {layout:?} on {id}"
                );
                assert!(layout != Layout::Roam || apart < 130.0);
            }
        }
        for kind in Kind::ALL {
            let mut world = World::new(id.load());
            for slot in 0..16 {
                world.add(kind, map.start(kind, layout, slot));
            }
            world.step();
            assert_eq!(world.contacts(), [], "{kind} in {layout:?} on {id}");
        }
    }
}

#[test]
fn a_gate_counts_only_a_forward_move_through_it() {
    for (map, kind) in every_map_and_kind() {
        let course = map.course(kind);
        for (index, gate) in course.gates.iter().enumerate() {
            let (before, after) = (gate.centre - gate.forward, gate.centre + gate.forward);
            let [edge, wide] = [1.0, 4.0].map(|radii| left_of(gate.forward) * gate.radius * radii);
            assert!(course.crossed(index, before + edge, after + edge));
            assert!(
                !course.crossed(index, after, before)
                    && !course.crossed(index, before + wide, after + wide)
            );
            assert!(!course.crossed(index + 1, before, after));
        }
    }
}

#[test]
fn progress_is_the_distance_along_the_line() {
    for (map, kind) in every_map_and_kind() {
        let course = map.course(kind);
        for along in (-20..course.length as i32).step_by(7).map(|along| along as f32) {
            let progress = course.progress(course.beside(along, course.half_width));
            assert!(
                (0.0..course.length).contains(&progress) && course.gap(along, progress).abs() < 1.0,
                "{along}"
            );
        }
    }
}

#[test]
fn a_reset_from_anywhere_is_upright_free_and_no_further_on() {
    let mut random = Pcg32::seed_from_u64(2);
    for (map, kind) in every_map_and_kind() {
        let course = map.course(kind);
        for _ in 0..150 {
            let spot = anywhere(&mut random, 330.0);
            let position = spot.with_y(map.scenery.terrain.height(spot) + 0.6);
            let wreck =
                Motion { position, rotation: Quat::from_rotation_z(3.0), ..Motion::default() };
            let place = map.recovery(kind, &wreck);
            let case = format!("{kind} on {} from {position} to {}", map.id, place.position);
            assert!(
                place.up().y > 0.85 && place.velocity == Vec3::ZERO && !map.is_lost(kind, &place),
                "{case}"
            );
            let gained = course.gap(course.progress(position), course.progress(place.position));
            let arena = map.arena(kind);
            assert!(
                gained < 0.1 || position.distance(arena.centre) < arena.radius,
                "{case} gains {gained} m"
            );

            let mut world = World::new(Arc::clone(&map));
            world.add(kind, place);
            world.step();
            assert_eq!(world.contacts(), [], "{case}");
        }
    }
}

#[test]
fn a_reset_stays_in_the_arena_and_returns_to_a_road_that_is_near() {
    let map = MapId::Island.load();
    let (arena, course) = (map.arena(Kind::Car), map.course(Kind::Car));
    for turn in 0..24 {
        let outwards = Quat::from_rotation_y(turn as f32 * 0.26) * Vec3::X;
        let at_wall = Motion::at_rest(
            arena.centre + outwards * (arena.radius - 1.5) + Vec3::Y * 0.6,
            outwards,
        );
        assert!(
            map.recovery(Kind::Car, &at_wall).position.distance(arena.centre) < arena.radius,
            "{outwards}"
        );

        let along = turn as f32 * 50.0;
        let beside = course.beside(along, 13.0);
        let place = map.recovery(Kind::Car, &map.resting(Kind::Car, beside.x, beside.z, Vec3::X));
        let there = course.progress(place.position);
        assert!(place.position.distance(course.point(there)) < course.half_width, "at {along} m");
        assert!(
            place.forward().dot(course.direction(there)) > 0.99 && course.gap(there, along) < 50.0
        );
    }
}

#[test]
fn what_has_sunk_beached_or_strayed_is_lost() {
    let map = MapId::Island.load();
    let at = |x: f32, y: f32, z: f32| Motion::at_rest(Vec3::new(x, y, z), Vec3::X);
    assert!(
        map.is_lost(Kind::Car, &at(0.0, -1.0, 220.0))
            && !map.is_lost(Kind::Car, &at(0.0, 4.0, 220.0))
    );
    assert!(
        map.is_lost(Kind::Boat, &at(-55.0, 3.5, 0.0))
            && !map.is_lost(Kind::Boat, &at(0.0, 0.4, 220.0))
    );
    for stray in [
        at(600.0, 20.0, 0.0),
        at(0.0, 900.0, 0.0),
        at(f32::NAN, 0.0, 0.0),
        at(0.0, 20.0, f32::INFINITY),
    ] {
        for kind in Kind::ALL {
            assert!(
                map.is_lost(kind, &stray) && !map.is_lost(kind, &map.recovery(kind, &stray)),
                "{kind}"
            );
        }
    }
}
