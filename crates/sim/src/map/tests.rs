use std::sync::Arc;

use glam::{Quat, Vec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rapier3d::parry::query::Ray;

use super::*;
use crate::curve::left_of;
use crate::proving::{moving, pairs, pedals, steps};
use crate::{Motion, MotionExt, PropKind, PropWorld, World};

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
    assert!("moon".parse::<MapId>().unwrap_err().contains("flat, island, harbour"));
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
    assert!((1100.0..1300.0).contains(&MapId::Island.load().course(Kind::Car).length));
    MapId::PLACES.iter().for_each(|id| check_road(&id.load()));
}

fn check_road(map: &Map) {
    let (course, scenery, id) = (map.course(Kind::Car), &map.scenery, map.id);
    let terrain = &scenery.terrain;
    for (metre, offset) in pairs(0..course.length as usize, [-8.0, 0.0, 8.0]) {
        let spot = course.beside(metre as f32, offset);
        let hit = map.cast(spot + Vec3::Y * 4.0, Vec3::NEG_Y, 7.0).unwrap();
        let is_road = hit.surface == scenery.road_surface && hit.normal.y > 0.9;
        let clearance = spot.y + 4.0 - hit.distance - terrain.height(spot);
        assert!(
            is_road && (scenery.is_paved || clearance > 0.15),
            "{id}: {clearance} at {metre} m"
        );
        let blocks = |solid: &&Solid| solid.role != Role::Ramp && solid.is_near(spot, 1.5);
        assert!(!scenery.solids.iter().any(|it| blocks(&it)), "{id} is blocked at {metre} m");
    }
    for edge in scenery.road.iter().flat_map(|section| [section.points[0], section.points[5]]) {
        assert!(edge.y < terrain.height(edge), "{id}: at {edge}");
    }
}

#[test]
fn the_faces_of_solids_are_flat_and_look_outwards() {
    for solid in MapId::PLACES.iter().flat_map(|id| id.load().scenery.solids.clone()) {
        let middle = solid.corners.iter().sum::<Vec3>() / 8.0;
        for [a, b, c, d] in solid.faces() {
            let normal = (b - a).cross(c - a).normalize();
            assert!(normal.dot(a - middle) > 0.0 && normal.dot(d - a).abs() < 0.1, "{solid:?}");
        }
    }
}

#[test]
fn boats_have_deep_water_and_aircraft_open_sky() {
    MapId::PLACES.iter().for_each(|id| check_water_and_sky(&id.load()));
}

fn check_water_and_sky(map: &Map) {
    let (id, has_boats) = (map.id, map.id.offers(Contest::Race, Medium::Water));
    let (water, lagoon, air) =
        (map.course(Kind::Boat), map.arena(Kind::Boat), map.course(Kind::Drone));
    for (step, side) in
        (0..300).flat_map(|step| [-1.0, 0.0, 1.0].map(|side| (step as f32 / 300.0, side)))
    {
        let rim = lagoon.centre
            + Quat::from_rotation_y(step * std::f32::consts::TAU) * Vec3::X * lagoon.radius;
        for point in [water.beside(step * water.length, side * water.half_width), rim] {
            let is_open = !map.scenery.solids.iter().any(|solid| solid.is_near(point, 1.0));
            let is_deep = map.scenery.terrain.height(point) < -1.5;
            assert!(!has_boats || (is_deep && is_open), "{id} is shallow at {point}");
        }
        let point = air.beside(step * air.length, side * air.half_width);
        assert!(point.y - map.floor(point) > 4.0, "{id} is low at {point}");
        let ahead = air.direction(step * air.length);
        for height in [-5.5, 0.0, 5.5] {
            let hit = map.cast(point + Vec3::Y * height, ahead, air.length / 300.0);
            assert!(hit.is_none(), "{id} is blocked at {point}");
        }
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
    for (id, layout) in pairs(MapId::ALL, [Layout::Race, Layout::Derby, Layout::Roam]) {
        let map = id.load();
        let starts: Vec<_> = (0..16)
            .flat_map(|slot| Kind::ALL.map(|kind| (slot, kind, map.start(kind, layout, slot))))
            .collect();
        for (slot, kind, start) in &starts {
            assert!(!map.is_lost(*kind, start), "{kind} in slot {slot} of {layout:?} on {id}");
            for (_, other, theirs) in starts.iter().filter(|(theirs, ..)| theirs != slot) {
                let apart = start.position.distance(theirs.position);
                // In a ring they stand side by side, with their noses nearest.
                let [reach, their_reach] = [kind, other].map(|it| match layout {
                    Layout::Derby => 2.0 * it.spec().hull.x,
                    _ => it.spec().radius,
                });
                assert!(apart > reach + their_reach, "{kind} and {other} in {layout:?} on {id}");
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
            let progress =
                course.progress_near(along + 100.0, course.beside(along, course.half_width));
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
            let from = course.progress_facing(wreck.forward(), position);
            let gained = course.gap(from, course.progress_near(from, place.position));
            let is_on_pitch = map.pitch.is_some_and(|pitch| pitch.contains(position));
            let arena = map.arena(kind);
            assert!(
                gained < 0.1 || is_on_pitch || position.distance(arena.centre) < arena.radius,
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

/// The lab's figures and users' scenarios depend on these two.
#[test]
fn the_island_and_the_flat_map_keep_their_shapes() {
    let checksum = |id: MapId| {
        let Map { scenery, props, .. } = &*id.load();
        let ground = scenery.terrain.heights.iter().zip(&scenery.terrain.surfaces);
        let points = (ground.map(|(&height, surface)| Vec3::new(height, surface.grip(), 0.0)))
            .chain(scenery.road.iter().flat_map(|section| section.points))
            .chain(scenery.solids.iter().flat_map(|solid| solid.corners))
            .chain(scenery.decor.iter().map(|item| item.foot + item.height))
            .chain(props.iter().map(|prop| prop.motion.position));
        let weights = (1..=7).cycle().map(f64::from);
        points.zip(weights).map(|(at, weight)| f64::from(at.element_sum()) * weight).sum::<f64>()
    };
    for (id, expected) in [(MapId::Island, 103_175.0), (MapId::Flat, 1.0)] {
        assert!((checksum(id) - expected).abs() < 0.5, "{id}: {}", checksum(id));
    }
}

#[test]
fn a_map_offers_only_what_it_has_the_ground_for() {
    for (map, kind) in every_map_and_kind() {
        let offers = |contest| map.id.offers(contest, kind.spec().medium);
        assert!(map.pitch.is_some() || !offers(Contest::Football), "{}", map.id);
        let is_suited = map.is_solid_to(kind) || map.id == MapId::Flat;
        assert!(offers(Contest::Race) == is_suited && (is_suited || !offers(Contest::Derby)));
    }
    assert!(MapId::Stadium.offers(Contest::Football, Medium::Land));
}

#[test]
fn at_the_harbour_s_crossing_a_reset_keeps_to_the_stretch_being_driven() {
    let map = MapId::Harbour.load();
    let course = map.course(Kind::Car);
    let passes: Vec<f32> = (0..course.length as u16)
        .map(f32::from)
        .filter(|&along| course.distance_to_crossing(along) < 0.5)
        .collect();
    assert!(passes.len() == 2 && course.gap(passes[0], passes[1]).abs() > 250.0, "{passes:?}");
    for (along, side) in passes.into_iter().flat_map(|along| [(along, 5.0), (along + 2.0, -5.0)]) {
        let (spot, ahead) = (course.beside(along, side), course.direction(along));
        let place = map.recovery(Kind::Car, &map.resting(Kind::Car, spot.x, spot.z, ahead));
        assert!(place.forward().dot(ahead) > 0.99, "at {along} m");
    }
}

#[test]
fn no_kick_gets_the_ball_out_of_the_cage_and_only_a_goal_holds_it() {
    let (map, mut random) = (MapId::Stadium.load(), Pcg32::seed_from_u64(3));
    let pitch = map.pitch.unwrap();
    let home = map.props[pitch.ball];
    assert!(home.kind == PropKind::Ball && home.motion.position.distance(pitch.centre) < 1.2);
    let goals = |velocity: Vec3| {
        let mut world = PropWorld::new(Arc::clone(&map), &[home]);
        world.place(0, Motion { velocity, ..home.motion }, false);
        let path = (0..400).map(|_| (world.step(&[]), world.motion(0).position).1);
        let path = path.inspect(|&ball| assert!(pitch.contains(ball), "{velocity}: at {ball}"));
        path.filter_map(|ball| pitch.goal_holding(ball)).last()
    };
    let aimed = [[-45.0, 0.0], [45.0, 3.0], [45.0, 16.0]].map(|[x, z]| goals(Vec3::new(x, 0.0, z)));
    assert_eq!(aimed, [Some(0), Some(1), None]);
    for _ in 0..40 {
        goals((anywhere(&mut random, 1.0) + Vec3::Y * random.random::<f32>()).normalize() * 75.0);
    }
}

#[test]
fn in_a_fight_no_scrape_crash_or_throw_gets_out_of_an_arena() {
    let mut random = Pcg32::seed_from_u64(4);
    for (&id, kind) in pairs(MapId::PLACES, [Kind::Car, Kind::Bike]) {
        let mut escapes = |map: Arc<Map>| {
            let Arena { centre, radius, ref entrances, .. } = *map.arena(kind);
            let escapes = |&run: &usize| {
                // Even runs scrape towards an entrance. Odd ones are thrown at the wall.
                let (gap, is_thrown) = (entrances[run / 2 % entrances.len()], run % 2 == 1);
                let heading = gap.to_radians() - random.random_range(8.0..20.0) / radius;
                let out = Quat::from_rotation_y(heading) * Vec3::Z;
                let (from, velocity) = match is_thrown {
                    true => (8.0, out * random.random_range(8.0..58.0) + Vec3::Y * 9.0),
                    false => (2.0, left_of(out) * random.random_range(5.0..30.0)),
                };
                let spot = centre + out * (radius - from);
                let mut world = World::new(Arc::clone(&map));
                let body = world.add(kind, moving(&map, kind, [spot.x, spot.z], velocity));
                world.drive(body, Some(pedals(1.0, 0.0, 0.2)));
                (0..steps(3.0)).any(|_| {
                    world.step();
                    (world.motion(body).position - centre).with_y(0.0).length() > radius
                })
            };
            (0..12).filter(escapes).count()
        };
        let [open, caged] = [escapes(id.load()), escapes(id.load_caged())];
        assert!(open > 0 && caged == 0, "{kind} on {id}: {open} when open, {caged} when caged");
    }
}

#[test]
fn kick_offs_are_apart_in_their_own_halves_and_resets_stay_on_the_pitch() {
    let map = MapId::Stadium.load();
    let pitch = map.pitch.unwrap();
    for kind in Kind::ALL {
        let mut world = World::new(Arc::clone(&map));
        for (end, slot) in pairs(0..2, 0..16) {
            let start = map.kick_off(kind, end, slot);
            let [own, other] = [end, 1 - end].map(|end| pitch.goal(end).distance(start.position));
            assert!(pitch.contains(start.position) && own < other);
            world.add(kind, start);
        }
        world.step();
        assert_eq!(world.contacts(), [], "{kind}");
        let nets = [0, 1].map(|end| pitch.goal(end).lerp(pitch.centre, -0.14));
        for spot in pitch.outline(-0.5).into_iter().chain(nets) {
            let place = map.recovery(kind, &Motion::at_rest(spot + Vec3::Y, Vec3::X));
            assert!(pitch.contains(place.position), "{kind} from {spot}");
        }
    }
}
