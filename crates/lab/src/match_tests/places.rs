use super::*;
use shunt_game::Record;

/// Bots in a mode's usual round, from the start signal.
fn playing(map: MapId, mode: MatchMode, kinds: &[Kind], seed: u64) -> Party {
    let players = kinds.len();
    let mut party = Party::new(preset("lan").into(), seed, map, mode);
    (1..players).for_each(|_| _ = party.join_through(0));
    assert!(party.run_until(12.0, |party| party.all_see(&Vec::from_iter(0..players))));
    for (player, &kind) in kinds.iter().enumerate() {
        party.command(player, MatchCommand::Profile(Profile::new(&format!("P{player}"), 0, kind)));
        party.hand_to_bot(player);
    }
    party.run(1.0);
    party.command(0, MatchCommand::Start);
    let is_running = |party: &Party| matches!(phase(party, 0), Phase::Running { .. });
    assert!(mode == MatchMode::Roam || party.run_until(15.0, is_running), "{mode} on {map}");
    party
}

/// The mean time between one car's scoring hits, in the first minute of three derbies.
fn seconds_a_hit(map: MapId, cars: usize) -> f64 {
    let (mut hits, mut points) = (0.0, 0.0);
    for seed in 1..=3 {
        let mut party = playing(map, MatchMode::Derby, &vec![Kind::Car; cars], seed);
        party.run(60.0);
        for record in (0..cars).map(|car| party.record(car, car).unwrap()) {
            hits += f64::from(record.count);
            points += f64::from(record.points - u32::from(record.wrecks) * Record::WRECK_POINTS);
        }
    }
    let (seconds, speed) = (180.0 * cars as f64 / hits, points / hits);
    println!("{map}: each of {cars} cars lands a hit every {seconds:.1} s, at {speed:.0} m/s");
    seconds
}

#[test]
fn each_of_four_cars_lands_a_hit_every_five_seconds_in_the_stadium() {
    assert!(seconds_a_hit(MapId::Stadium, 4) <= 5.0);
}

#[test]
#[ignore = "it measures the table in docs/maps.md"]
fn the_smaller_the_arena_the_more_often_cars_hit() {
    let seconds: Vec<_> = MapId::PLACES.iter().map(|&map| seconds_a_hit(map, 4)).collect();
    assert!(seconds[1..].iter().all(|&other| other < seconds[0]));
    assert!([2, 8].into_iter().all(|cars| seconds_a_hit(MapId::Stadium, cars) < 5.0));
}

#[test]
fn every_kind_gets_going_in_every_mode_on_every_place_even_where_it_is_not_offered() {
    let modes = [MatchMode::Roam, MatchMode::Race, MatchMode::Derby, MatchMode::Knockout];
    let pairs =
        MapId::PLACES.iter().flat_map(|&map| modes.map(|mode| (map, mode, Kind::ALL.len())));
    let crowds = [MatchMode::Derby, MatchMode::Football].map(|mode| (MapId::Stadium, mode, 16));
    for (map, mode, players) in pairs.chain(crowds) {
        let kinds: Vec<_> = Kind::ALL.into_iter().cycle().take(players).collect();
        let mut party = playing(map, mode, &kinds, 1);
        let position = |party: &Party, it| shown(party, it, it).unwrap().motion.position;
        let starts: Vec<_> = (0..players).map(|player| position(&party, player)).collect();
        party.run(2.5);
        assert_eq!(party.view(0).unwrap().round.1.map, map);
        let moved = (0..players).filter(|&it| position(&party, it).distance(starts[it]) > 1.0);
        // In football, some hold back to keep goal.
        let least = if mode == MatchMode::Football { players / 2 } else { players };
        assert!(moved.count() >= least, "{mode} on {map}");
    }
}
