use glam::{Vec2, Vec3};

use super::*;
use crate::curve::level;
use crate::proving::pairs;
use crate::{Kind, Layout, MapId, Motion, PropGroup, STEP_S};

fn alone(kind: PropKind) -> PropWorld {
    let map = MapId::Flat.load();
    PropWorld::new(map.clone(), &map.lay_out(&[PropGroup::one(kind, Vec2::ZERO)]))
}

#[test]
fn every_prop_on_a_map_stands_by_itself_clear_of_the_road_and_the_starts() {
    for map in MapId::ALL.map(MapId::load) {
        let (mut world, course) = (PropWorld::new(map.clone(), &map.props), map.course(Kind::Car));
        (0..).zip(&map.props).for_each(|(prop, home)| world.place(prop, home.motion, false));
        (0..120).for_each(|_| world.step(&[]));
        for (prop, home) in (0..).zip(&map.props) {
            let (at, moved) = (home.motion.position, world.motion(prop).position);
            assert!(moved.distance(at) < 0.025, "{} {prop} went from {at} to {moved}", home.kind);
            assert!(
                level(at - course.point(course.progress(at))).length() > course.half_width + 3.0,
                "{prop}"
            );
            for layout in [Layout::Race, Layout::Derby, Layout::Roam] {
                assert!(
                    (0..16)
                        .all(|slot| map.start(Kind::Car, layout, slot).position.distance(at) > 6.0),
                    "{prop}"
                );
            }
        }
        assert_eq!(world.moving().count(), 0);
    }
}

#[test]
fn a_car_at_any_speed_throws_every_kind_and_feels_it_and_it_soon_stops() {
    for (kind, speed) in pairs(PropKind::ALL, [10.0, 45.0]) {
        let (mut world, mass) = (alone(kind), Kind::Car.spec().mass);
        let start = MapId::Flat.load().resting(Kind::Car, -5.0, 0.2, Vec3::X);
        let mut car = Motion { velocity: Vec3::X * speed, ..start };
        while world.recoils().is_empty() {
            world.step(&[Some((Kind::Car, car))]);
            car = car.coasted(STEP_S);
            assert!(car.position.x < 0.0, "it passed through the {kind}");
        }
        let (thrown, recoil) = (world.motion(0).velocity, world.recoils()[0].impulse);
        assert!(thrown.x > 0.4 * speed && thrown.length() < 1.7 * speed, "{kind}: {thrown}");
        assert!(
            recoil.x < -0.3 * speed * kind.spec().mass && recoil.length() < 0.2 * speed * mass,
            "{kind}: {recoil}"
        );
        let steps =
            (0..2400).take_while(|_| (world.step(&[]), world.moving().count() > 0).1).count();
        assert!(steps < 1800, "the {kind} still moves at {:?}", world.motion(0));
    }
}

#[test]
fn a_prop_alone_is_predicted_through_its_bounces() {
    let (mut world, mut lone) = (alone(PropKind::Ball), LoneProps::new(MapId::Flat.load()));
    let start = Motion {
        position: Vec3::Y * 2.0,
        velocity: Vec3::new(20.0, -9.0, 0.0),
        ..Motion::default()
    };
    world.place(0, start, false);
    (0..36).for_each(|_| world.step(&[]));
    let predicted = lone.advance(PropKind::Ball, &start, 36.0 * STEP_S);
    assert!(
        predicted.velocity.y > 1.0 && predicted.position.distance(world.motion(0).position) < 0.02
    );
}

#[test]
fn a_kind_is_read_however_it_is_written_and_an_unknown_one_lists_the_choices() {
    assert_eq!([" Ball", "Tyre stack"].map(str::parse), [Ok(PropKind::Ball), Ok(PropKind::Tyres)]);
    assert!(
        "piano"
            .parse::<PropKind>()
            .unwrap_err()
            .ends_with("ball, barrel, crate, cone, tyres, drum")
    );
}
