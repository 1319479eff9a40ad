use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;
use shunt_game::{Fault, VehicleClass};
use shunt_sim::{Contest, MotionExt};

const GO: Controls = Controls { throttle: 1.0, ..Controls::RELEASED };

/// A lone player, just after the start of a race on each course in each vehicle.
fn every_race() -> impl Iterator<Item = (Party, MapId, Kind)> {
    let all = MapId::PLACES.iter().flat_map(|&map| Kind::ALL.map(|kind| (map, kind)));
    all.filter(|(map, kind)| map.offers(Contest::Race, kind.spec().medium))
        .map(|(map, kind)| (racing(map, kind), map, kind))
}

fn racing(map: MapId, kind: Kind) -> Party {
    let mut party = Party::new(preset("lan").into(), 1, map, MatchMode::Race);
    start(
        &mut party,
        Rules { vehicles: VehicleClass::Only(kind), ..Rules::new(MatchMode::Race, map) },
    );
    assert!(party.run_until(6.0, |party| matches!(phase(party, 0), Phase::Running { .. })));
    party
}

fn fault(party: &Party) -> Option<Fault> {
    party.view(0)?.lap?.fault
}

#[track_caller]
fn reset_and_check(party: &mut Party, map: MapId, kind: Kind) {
    peer_mut(party, 0).vehicles.reset_vehicle();
    party.run(0.05);
    let (me, gate) =
        (shown(party, 0, 0).unwrap().motion, party.view(0).unwrap().lap.unwrap().next_gate);
    let map = map.load();
    let course = map.course(kind);
    let along = course.progress_near(gate.along, me.position);
    let case = format!("{kind} on {}: {me:?}", map.id);
    assert!(me.position.distance(course.point(along)) < course.half_width, "{case}");
    assert!(me.forward().dot(course.direction(along)) > 0.9, "{case}");
    assert!(
        (0.0..200.0).contains(&course.gap(along, gate.along)) && fault(party).is_none(),
        "{case}"
    );
}

#[test]
fn reset_puts_every_vehicle_on_its_course_before_the_next_gate_from_anywhere() {
    let mut rng = Pcg32::seed_from_u64(1);
    for (mut party, map, kind) in every_race() {
        for _ in 0..8 {
            party.hand_to_bot(0);
            party.run(4.0);
            let [x, z, turn] = rng.random::<[f32; 3]>().map(|it| 600.0 * it - 300.0);
            let anywhere = map.load().resting(kind, x, z, Vec3::new(turn.sin(), 0.0, turn.cos()));
            peer_mut(&mut party, 0).vehicles.place_vehicle(kind, anywhere);
            party.bed.nodes[0].pilot = Box::new(GO);
            party.run(0.5);
            reset_and_check(&mut party, map, kind);
        }
    }
}

#[test]
fn going_the_wrong_way_is_said_within_3_s_and_a_clean_start_is_no_fault() {
    for (mut party, map, kind) in every_race() {
        party.hand_to_bot(0);
        assert!(!party.run_until(4.0, |party| fault(party).is_some()), "{kind} on {map}");
        let me = shown(&party, 0, 0).unwrap().motion;
        peer_mut(&mut party, 0)
            .vehicles
            .place_vehicle(kind, Motion::at_rest(me.position, -me.forward()));
        party.bed.nodes[0].pilot = Box::new(GO);
        assert!(
            party.run_until(2.9, |party| fault(party) == Some(Fault::WrongWay)),
            "{kind} on {map}"
        );
    }
}

#[test]
fn holding_go_into_the_harbour_s_containers_is_said_and_reset_mends_it() {
    let mut party = racing(MapId::Harbour, Kind::Car);
    party.bed.nodes[0].pilot = Box::new(GO);
    assert!(party.run_until(15.0, |party| fault(party).is_some()));
    reset_and_check(&mut party, MapId::Harbour, Kind::Car);
}

#[test]
fn driving_at_a_wall_is_said_within_3_s_and_waiting_there_is_not() {
    let (mut party, map) = (racing(MapId::Island, Kind::Car), MapId::Island.load());
    let course = map.course(Kind::Car);
    let right = course.direction(-10.0).cross(Vec3::Y);
    let spot = course.point(-10.0) + right * 8.0;
    peer_mut(&mut party, 0)
        .vehicles
        .place_vehicle(Kind::Car, map.resting(Kind::Car, spot.x, spot.z, right));
    assert!(!party.run_until(4.0, |party| fault(party).is_some()));
    party.bed.nodes[0].pilot = Box::new(GO);
    assert!(party.run_until(2.9, |party| fault(party) == Some(Fault::Stuck)));
    reset_and_check(&mut party, MapId::Island, Kind::Car);
}
