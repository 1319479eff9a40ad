use super::*;

#[test]
fn the_message_that_starts_a_race_is_lost_and_everyone_starts_together() {
    let mut party = gathered_on(preset("typical"), 3, MatchMode::Race);
    party.partition(&[0]);
    start_round(&mut party, MatchMode::Race);
    party.run(0.7);
    assert_eq!(phase(&party, 1), Phase::Open);
    party.partition(&[]);
    party.run(2.2);
    let speed =
        |party: &Party, player| shown(party, player, player).unwrap().motion.velocity.length();
    for player in 0..3 {
        assert!((start_time(&party, player) - start_time(&party, 0)).abs() < 0.02);
        assert_eq!(speed(&party, player), 0.0, "P{player} jumped the start");
    }
    party.run(1.1);
    assert!((0..3).all(|player| speed(&party, player) > 1.0));
}

#[test]
fn every_join_lap_and_impact_arrives_twice_and_counts_once() {
    let mut party = gathered_on(Conditions { duplicate: 1.0, ..preset("lan") }, 2, MatchMode::Race);
    assert_eq!(party.view(0).unwrap().members.len(), 2);
    start_round(&mut party, MatchMode::Race);
    assert_eq!(results(&mut party).len(), 2);
    let gates = MapId::Flat.load().course(Kind::Car).gates.len();
    for (viewer, player) in [(0, 1), (1, 0)] {
        let record = party.record(viewer, player).unwrap();
        assert_eq!(usize::from(record.count), gates + 1);
        assert!(record.best_lap_ms.is_some_and(|lap| record.time_ms - lap < 3000), "{record:?}");
    }

    start(&mut party, Rules { length_s: 10, ..rules(MatchMode::Derby) });
    (0..2).for_each(|player| party.bed.nodes[player].pilot = Box::new(Controls::default()));
    party.run(4.0);
    place(&mut party, 0, [-30.0, 0.0], Vec3::X, 20.0);
    place(&mut party, 1, [0.0, 0.0], Vec3::X, 0.0);
    party.run(3.0);
    let outcomes: Vec<_> = party.view(1).unwrap().standings.iter().map(|s| s.outcome).collect();
    assert!(
        matches!(
            outcomes[..],
            [
                Outcome::Scored { points: 12..=20, hits: 1, wrecks: 0 },
                Outcome::Scored { points: 0, hits: 0, wrecks: 0 }
            ]
        ),
        "{outcomes:?}"
    );
}

#[test]
fn a_derby_on_a_rough_link_has_one_result_and_one_tap_each_gets_a_rematch() {
    let mut party = gathered_on(preset("rough"), 3, MatchMode::Derby);
    start_round(&mut party, MatchMode::Derby);
    assert!(!results(&mut party)[0].ends_with(" 0 points"));
    (0..2).for_each(|player| party.command(player, MatchCommand::Ready(true)));
    party.run(15.0);
    assert_eq!(party.view(0).unwrap().round.0, 1, "it waits for the last player");
    party.command(2, MatchCommand::Ready(true));
    assert!(party.run_until(4.0, |party| (0..3).all(|player| phase(party, player).is_under_way())));
    assert!((0..3).all(|player| party.record(0, player).is_none_or(|record| record.points == 0)));
}

#[test]
fn a_short_cut_passes_no_gate_and_the_racer_is_put_back() {
    let mut party = gathered(1, MatchMode::Race);
    party.command(0, MatchCommand::Start);
    party.run(3.5);
    let map = MapId::Flat.load();
    let gates = &map.course(Kind::Car).gates;
    place(&mut party, 0, [gates[2].centre.x, gates[2].centre.z], gates[2].forward, 0.0);
    party.run(1.0);
    assert_eq!(party.view(0).unwrap().lap.unwrap().fault, Some(shunt_game::Fault::MissedGate));
    party.run(3.0);
    assert_eq!(party.record(0, 0).unwrap().count, 0);
    let to_gate = gates[0].centre - shown(&party, 0, 0).unwrap().motion.position;
    assert!(
        to_gate.dot(gates[0].forward) > 0.0 && party.view(0).unwrap().lap.unwrap().fault.is_none()
    );
}

#[test]
fn a_new_name_shows_at_once_and_a_new_vehicle_after_the_round() {
    let mut party = gathered(2, MatchMode::Derby);
    start_round(&mut party, MatchMode::Derby);
    party.run(4.0);
    party.command(1, MatchCommand::Profile(Profile::new("Bea", 9, Kind::Bike)));
    let seen = |party: &Party| party.view(0).unwrap().members[1].profile.clone();
    party.run(1.0);
    assert_eq!(seen(&party), Profile::new("Bea", 9, Kind::Car));
    results(&mut party);
    party.run(1.0);
    assert_eq!(seen(&party).kind, Kind::Bike);
    assert_eq!(party.peer(0).unwrap().view().vehicles[1].kind, Kind::Bike);
}

#[test]
fn only_the_leader_s_commands_count_but_anyone_may_set_a_timetable() {
    let mut party = gathered(2, MatchMode::Race);
    [MatchCommand::Start, MatchCommand::Lock(true), MatchCommand::Timetable(5)]
        .into_iter()
        .for_each(|command| party.command(1, command));
    let set_at = party.bed.time;
    party.run(2.0);
    assert!(phase(&party, 0) == Phase::Open && !party.view(0).unwrap().is_locked);
    let late = party.join_through(0);
    party.run(3.0);
    let timetable = party.peer(late).unwrap().session().ledger().timetable().unwrap();
    assert_eq!(timetable.packed, 5);
    assert!((party.bed.nodes[late].clock.true_time(timetable.set_at) - set_at).abs() < 0.04);
}

#[test]
fn a_lobby_and_a_results_screen_cost_a_parked_pair_under_two_packets_a_second() {
    let mut party = gathered(2, MatchMode::Derby);
    let packets_per_s = |party: &mut Party| {
        let (end, mut packets) = (party.bed.time + 10.0, 0);
        while let Some(frame) = party.bed.step(end) {
            packets += frame.packets.len();
        }
        packets as f64 / 2.0 / 10.0
    };
    assert!(packets_per_s(&mut party) <= 2.0);
    start(&mut party, Rules { length_s: 10, ..rules(MatchMode::Derby) });
    results(&mut party);
    assert!(packets_per_s(&mut party) <= 2.0);
}
