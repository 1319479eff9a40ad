use glam::{Vec2, Vec3, vec2};

use super::experiments::{self, Disagreement};
use crate::outcome::Outcome;
use crate::soak::Party;
use crate::tests::{on_preset, preset};
use crate::{Scenario, Subject, Summary, single};
use shunt_game::replication::Method;
use shunt_game::{MatchCommand, MatchMode};
use shunt_sim::{Kind, MapId, Motion, PropKind};

/// On the island: the first crate of a pyramid of six, and the ball.
const CRATE: usize = 0;
const BALL: usize = 6;

fn run(scenario: &Scenario, link: &str, method: Method, seed: u64) -> Outcome {
    on_preset(Subject::Scenario(scenario), link, method, seed).run().unwrap()
}

fn party(players: usize, link: &str) -> Party {
    let mut party = Party::new(preset(link).into(), 3, MapId::Island, MatchMode::Derby);
    (1..players).for_each(|_| _ = party.join_through(0));
    assert!(party.run_until(20.0, |party| party.all_see(&Vec::from_iter(0..players))));
    party.run(1.5);
    party
}

fn place_of(party: &Party, viewer: usize, prop: usize) -> Vec3 {
    party.peer(viewer).unwrap().view().props[prop].motion.position
}

fn home_of(prop: usize) -> Vec3 {
    MapId::Island.load().props[prop].motion.position
}

/// Sends a player's car at a prop, and waits until it has hit.
fn ram(party: &mut Party, player: usize, prop: usize, towards: Vec2) {
    let (towards, target) = (Vec3::new(towards.x, 0.0, towards.y), place_of(party, player, prop));
    let from = target - towards * 6.0;
    let start = MapId::Island.load().resting(Kind::Car, from.x, from.z, towards);
    let vehicles = &mut party.bed.nodes[player].device.peer_mut().unwrap().vehicles;
    vehicles.place_vehicle(Kind::Car, Motion { velocity: towards * 12.0, ..start });
    party.run(0.5);
    assert!(place_of(party, player, prop).distance(target) > 0.5);
}

fn teleport(party: &mut Party, player: usize, prop: usize, position: Vec3) {
    let vehicles = &mut party.bed.nodes[player].device.peer_mut().unwrap().vehicles;
    vehicles.teleport_prop(prop, Motion { position, ..Motion::default() });
}

#[track_caller]
fn settle(party: &mut Party) {
    party.run_until(25.0, |party| party.prop_fault().is_none());
    assert_eq!(party.prop_fault(), None);
}

#[test]
fn under_every_method_a_contested_ball_ends_with_one_owner_in_one_place() {
    let mut both_claimed = 0;
    for (seed, method) in (0..9).zip(Method::ALL.into_iter().cycle()) {
        let (scenario, second_s) = experiments::contest(seed);
        let outcome = run(&scenario, "typical", method, seed);
        let Disagreement { owners, distance_m } = Disagreement::at(&outcome, second_s + 1.0);
        assert!(owners == 0 && distance_m < 0.5, "{method} {seed}: {owners} {distance_m}");
        both_claimed += u32::from(experiments::claimants(&outcome) == 2);
    }
    assert!(both_claimed >= 3, "{both_claimed}");
}

#[test]
fn on_a_rough_link_a_stack_falls_at_once_and_rests_in_the_same_places() {
    let scenario = experiments::scatter(PropKind::Crate, 1);
    let outcome = run(&scenario, "rough", Method::Shunt, 1);
    let truth = single::run(&Scenario { seconds: 1.0, ..scenario }, 1, 0.0);
    let [seen, truly] = [&outcome, &truth].map(|it| experiments::first_move_s(it).unwrap());
    assert!((seen - truly).abs() < 0.02, "{seen} {truly}");
    let Disagreement { owners, distance_m } = Disagreement::at(&outcome, outcome.seconds);
    assert_eq!(
        (owners, distance_m, experiments::scattered_and_moving(&outcome)),
        (0, 0.0, (20, 0))
    );
}

#[test]
fn props_at_rest_change_no_packet() {
    let [none, many] = [0, 64].map(|count| {
        let outcome = run(&experiments::passing(count), "typical", Method::Shunt, 1);
        Vec::from_iter(outcome.packets.iter().map(|row| (row.t, row.bytes)))
    });
    assert!(none.len() > 10 && none == many);
}

#[test]
fn a_prop_that_one_player_sends_flying_strikes_another_who_then_owns_it() {
    let text = "seconds = 2.5\nprop = [{ kind = 'ball', at = [0, 0] }]\nvehicle = [
        { at = [-8, 0], speed = 20, inputs = [{ t = 0.3, brake = 1 }] },
        { kind = 'bike', at = [5, 0], towards = [0, 1] }]";
    let outcome = run(&Scenario::parse(text).unwrap(), "lan", Method::Shunt, 1);
    assert!(outcome.master(1).at(0.45).velocity.x > 1.0, "{:?}", outcome.master(1).at(0.45));
    assert!(outcome.felt.iter().all(|felt| felt.t > 0.45) && experiments::claimants(&outcome) == 2);
}

#[test]
fn props_whose_owner_dies_in_mid_flight_land_and_a_latecomer_sees_them_there() {
    let mut party = party(3, "rough");
    ram(&mut party, 0, CRATE, vec2(0.0, -1.0));
    party.run(0.5);
    party.kill(0);
    party.run(3.0);
    let latecomer = party.join_through(1);
    assert!(party.run_until(20.0, |party| party.all_see(&[1, 2, latecomer])));
    settle(&mut party);
    assert!(place_of(&party, latecomer, CRATE).distance(home_of(CRATE)) > 1.0);
}

#[test]
fn an_owner_that_restarts_is_told_where_it_left_its_props() {
    let mut party = party(2, "typical");
    ram(&mut party, 1, CRATE, vec2(0.0, -1.0));
    settle(&mut party);
    let left_at = place_of(&party, 1, CRATE);
    party.reopen(1, 0);
    assert!(party.run_until(20.0, |party| party.all_see(&[0, 1])));
    settle(&mut party);
    assert_eq!(place_of(&party, 1, CRATE), left_at);
}

#[test]
fn after_a_partition_all_agree_and_a_teleport_beats_the_other_sides_strikes() {
    let mut party = party(3, "typical");
    party.partition(&[0]);
    let centre = Vec3::new(-55.0, 4.2, 0.0);
    teleport(&mut party, 0, BALL, centre);
    for (player, prop, towards) in [(1, BALL, Vec2::Y), (0, CRATE, Vec2::Y), (2, CRATE, -Vec2::Y)] {
        ram(&mut party, player, prop, towards);
    }
    party.run(5.0);
    party.partition(&[]);
    settle(&mut party);
    assert!(place_of(&party, 1, BALL).distance(centre) < 0.3);
    let [ball, boxed] =
        [BALL, CRATE].map(|prop| party.peer(1).unwrap().vehicles.prop(prop).unwrap());
    assert!(ball.teleports == 1 && ball.struck_by.is_none() && boxed.struck_by.is_some());
}

#[test]
fn a_prop_that_sinks_or_leaves_the_map_comes_home_and_a_new_round_brings_back_the_rest() {
    let mut party = party(2, "typical");
    teleport(&mut party, 1, BALL, Vec3::new(0.0, 1.0, 300.0));
    teleport(&mut party, 0, CRATE, Vec3::new(900.0, 9.0, 0.0));
    party.run(0.5);
    settle(&mut party);
    assert!(
        [BALL, CRATE].iter().all(|&prop| place_of(&party, 0, prop).distance(home_of(prop)) < 0.1)
    );

    ram(&mut party, 1, BALL, Vec2::Y);
    let striker = party.peer(1).unwrap().session().own_seat().id;
    assert_eq!(party.peer(0).unwrap().vehicles.prop(BALL).unwrap().struck_by, Some(striker));
    party.command(0, MatchCommand::Start);
    party.run(2.0);
    assert_eq!([0, 1].map(|viewer| place_of(&party, viewer, BALL)), [home_of(BALL); 2]);
}

#[test]
fn a_scenarios_props_are_traced_with_and_without_a_network() {
    let text = "seconds = 1\n[[vehicle]]\nat = [-8, 0]\nspeed = 20\n[[vehicle]]\nat = [0, 30]\n\
                [[prop]]\nkind = 'Crate'\nat = [0, 0]\n[[prop]]\nkind = 'cone'\nat = [0, 0]";
    let (scenario, folder) = (Scenario::parse(text).unwrap(), tempfile::tempdir().unwrap());
    assert!(scenario.props[1].motion.position.y > 1.2, "the cone stands on the crate");
    let read = |owner: &str| {
        let csv = std::fs::read_to_string(folder.path().join("props.csv")).unwrap();
        assert!(
            csv.starts_with("t,viewer,prop,x,y,z,vx,vy,vz,owner\n") && csv.lines().count() > 120
        );
        let last: Vec<&str> = csv.lines().nth_back(1).unwrap().split(',').collect();
        assert!(
            last[2] == "0" && last[3].parse::<f32>().unwrap() > 5.0 && last[9] == owner,
            "{last:?}"
        );
    };
    Summary::of_single(&scenario, 1, Some(folder.path())).unwrap();
    read("");
    let trial = on_preset(Subject::Scenario(&scenario), "lan", Method::Shunt, 1);
    Summary::of_trial(&trial, Some(folder.path())).unwrap();
    read("0");

    let refusal = |text: &str| format!("{:?}", Scenario::parse(text).unwrap_err());
    assert!(refusal(&text.replace("cone", "piano")).contains("there is no prop"));
    let sunk = format!("map = 'island'\n{text}\n[[prop]]\nkind = 'ball'\nat = [0, 330]");
    assert!(refusal(&sunk).contains("under water"));
}

#[test]
fn a_dropped_barrel_rests_floats_or_is_stowed_on_every_screen_and_a_late_joiner_s() {
    let (mut party, map) = (party(2, "rough"), MapId::Island.load());
    let spots = [map.arena(Kind::Car).centre, map.arena(Kind::Boat).centre, Vec3::X * 1500.0];
    for spot in spots {
        let vehicles = &mut party.bed.nodes[1].device.peer_mut().unwrap().vehicles;
        vehicles.drop_barrel(spot.with_y(20.0), Vec3::NEG_Y * 5.0);
    }
    party.run(8.0);
    party.join_through(0);
    party.run(5.0);
    let barrels = map.props.len() + 3..map.props.len() + 6;
    let rests = [map.floor(spots[0]) + 0.7, 0.3, -40.0];
    for (viewer, (barrel, height)) in
        (0..3).flat_map(|it| std::iter::repeat(it).zip(barrels.clone().zip(rests)))
    {
        let seen = party.peer(viewer).unwrap().vehicles.prop(barrel).unwrap();
        assert!(seen.is_resting && (seen.pose.position.y - height).abs() < 0.3, "{seen:?}");
        assert_eq!(seen.pose.position, place_of(&party, 1, barrel));
    }
}

#[test]
fn a_dropped_barrel_dents_the_car_that_hits_it_and_a_crate_does_not() {
    let mut party = party(1, "lan");
    let level = |party: &Party| party.peer(0).unwrap().view().vehicles[0].damage.level();
    ram(&mut party, 0, CRATE, Vec2::X);
    assert_eq!(level(&party), 0);
    let map = MapId::Island.load();
    let vehicles = &mut party.bed.nodes[0].device.peer_mut().unwrap().vehicles;
    vehicles.drop_barrel(map.arena(Kind::Car).centre + Vec3::Y * 5.0, Vec3::ZERO);
    party.run(3.0);
    ram(&mut party, 0, map.props.len(), Vec2::X);
    assert!(level(&party) > 0);
}
