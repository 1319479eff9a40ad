use super::*;
use shunt_game::replication::Mode;
use shunt_game::{Award, Body, CupStage, Horn, Look};
use shunt_sim::Medium;

fn totals(party: &Party, viewer: usize) -> u32 {
    party
        .view(viewer)
        .unwrap()
        .cup
        .unwrap()
        .rows
        .iter()
        .map(|row| u32::from(row.total.points))
        .sum()
}

/// Returns the round that wins, once every screen shows the same ballot with these votes on it.
fn vote(party: &mut Party, votes: &[(usize, u8)], winner: u8) -> Rules {
    votes.iter().for_each(|&(player, choice)| party.command(player, MatchCommand::Vote(choice)));
    party.run(4.0);
    let ballots = party.playing().map(|it| party.view(it).unwrap().cup.unwrap().ballot.unwrap());
    let ballots = Vec::from_iter(ballots);
    for (viewer, ballot) in party.playing().zip(&ballots) {
        assert_eq!((ballot.choices, &ballot.voters), (ballots[0].choices, &ballots[0].voters));
        assert_eq!((ballot.voters.concat().len(), ballot.winner()), (votes.len(), winner));
        let has_voted = |player| player == viewer || votes.iter().any(|it| it.0 == player);
        assert_eq!(ballot.wait_s.is_none(), party.playing().all(has_voted));
    }
    ballots[0].choices[usize::from(winner)]
}

#[test]
fn a_cup_moves_everyone_through_the_rounds_that_they_vote_for_and_outlives_its_leader() {
    let mut party = gathered_on(preset("rough"), 3, MatchMode::Cup);
    (0..3).for_each(|player| party.hand_to_bot(player));
    party.command(0, MatchCommand::Rules(Rules { laps: 1, length_s: 20, ..rules(MatchMode::Cup) }));
    let (mut played, mut total) = (Vec::new(), 0);
    let mut expected = party.view(0).unwrap().upcoming;
    assert_eq!(party.view(2).unwrap().map, expected.map, "they warm up where it begins");
    for round in 1..=CupStage::ROUNDS {
        // The others ignore it.
        party
            .playing()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|it| party.command(it, MatchCommand::Start));
        party.run(9.0);
        let view = party.view(1).unwrap();
        let (rules, playing) = (view.round.1, party.playing().collect::<Vec<_>>());
        assert_eq!((view.cup.unwrap().round, totals(&party, 2)), (round, total));
        assert!(playing.iter().all(|&it| party.view(it).unwrap().round.1 == expected));
        assert!(party.run_until(3.0, |party| party.all_see(&playing)), "in {rules:?}");
        for shown in playing.iter().map(|&viewer| party.peer(viewer).unwrap().view()) {
            assert_eq!(shown.map.id, rules.map);
            assert!(
                shown
                    .vehicles
                    .iter()
                    .all(|it| it.mode == Mode::Ghost || it.kind == rules.vehicles.fit(it.kind))
            );
        }
        match round {
            3 => {
                party.partition(&[2]);
                party.run(5.0);
                party.partition(&[]);
            }
            4 => party.reopen(0, 1),
            _ => {}
        }
        results(&mut party);
        assert!(totals(&party, 1) >= total + 17, "first and second get 10 and 7");
        total = totals(&party, 1);
        played.push((rules.mode, rules.map, rules.vehicles));
        match round {
            1 => expected = vote(&mut party, &[(0, 0), (1, 1), (2, 1)], 1),
            2 => {
                // The leader's vote outlasts it.
                expected = vote(&mut party, &[(0, 1)], 1);
                party.kill(0);
                party.run(4.0);
            }
            3 => expected = vote(&mut party, &[(1, 1), (2, 0)], 0),
            4 => expected = vote(&mut party, &[], 0),
            _ => {}
        }
    }
    assert!(played.windows(2).all(|pair| pair[0].0 != pair[1].0 && pair[0].1 != pair[1].1));
    let view = party.view(0).unwrap();
    assert_eq!(view.finished_cup().unwrap().rows.len(), 3);
    assert!(view.winner_line().unwrap().ends_with(" wins the cup"));
    let (award, _, kmh) = view.finished_cup().unwrap().awards().next().unwrap();
    assert!(award == Award::BiggestHit && (30..200).contains(&kmh), "{award:?} of {kmh}");

    party.command(0, MatchCommand::Start);
    party.run(2.0);
    let view = party.view(1).unwrap();
    assert_eq!((view.cup.unwrap().round, totals(&party, 1)), (1, 0));
}

#[test]
fn each_match_draws_a_cup_of_its_own_and_so_does_each_cup_of_a_match() {
    let mut firsts = std::collections::BTreeSet::new();
    for seed in 1..=8 {
        let mut party = Party::new(preset("lan").into(), seed, MapId::Flat, MatchMode::Cup);
        party.run(0.1);
        let first = party.view(0).unwrap().upcoming;
        start(&mut party, rules(MatchMode::Roam));
        party.command(0, MatchCommand::Rules(rules(MatchMode::Cup)));
        firsts.insert([first, party.view(0).unwrap().upcoming]);
    }
    assert!(firsts.len() >= 6 && firsts.iter().filter(|[a, b]| a != b).count() >= 5, "{firsts:?}");
}

#[test]
fn names_that_look_alike_are_numbered_on_every_screen_and_looks_are_seen() {
    let mut party = gathered_on(preset("rough"), 4, MatchMode::Roam);
    let (long, look) = ("Wwwwwwwwwwwwwwww", Look { body: Body::Shark, horn: Horn::Truck });
    for (typed, settled) in [
        (["Ann", "ann", "Аnn", "Ann🚗"], ["Ann", "ann 2", "Аnn 3", "Ann🚗 4"]),
        (["민준", "서연", "สมชาย", "มานี"], ["민준", "서연", "สมชาย", "มานี 2"]),
        ([long, long, "Bo", "Bob"], [long, "Wwwwwwwwwwwwww 2", "Bo", "Bob"]),
    ] {
        for (player, name) in typed.into_iter().enumerate() {
            let profile = Profile { look, ..Profile::new(name, player as u8, Kind::Car) };
            party.command(player, MatchCommand::Profile(profile));
        }
        party.run(4.0);
        for members in (0..4).map(|viewer| party.view(viewer).unwrap().members) {
            assert_eq!(Vec::from_iter(members.iter().map(|it| &it.profile.name)), settled);
        }
    }
    assert!(party.peer(3).unwrap().view().vehicles.iter().all(|it| it.profile.look == look));
}

#[test]
fn a_held_horn_sounds_once_a_second_for_everyone_and_never_late() {
    let mut party = gathered_on(preset("rough"), 2, MatchMode::Roam);
    let is_heard =
        |party: &Party, viewer: usize| !party.peer(viewer).unwrap().view().horns.is_empty();
    let mut heard = [vec![false], vec![false]];
    for step in 0..700 {
        if step < 490 {
            party.command(1, MatchCommand::Horn);
        }
        party.run(0.02);
        (0..2).for_each(|viewer| heard[viewer].push(is_heard(&party, viewer)));
    }
    let [theirs, own] = heard.map(|it| it.windows(2).filter(|pair| pair == &[false, true]).count());
    assert!(own == 10 && (8..=10).contains(&theirs), "{own} blasts, of which {theirs} were heard");

    party.partition(&[1]);
    party.command(1, MatchCommand::Horn);
    party.run(2.0);
    party.partition(&[]);
    assert!(!party.run_until(3.0, |party| is_heard(party, 0)));
}

#[test]
fn everyone_gets_a_vehicle_that_fits_the_round_unless_it_keeps_its_own() {
    let mut party = gathered(3, MatchMode::Derby);
    party.command(1, MatchCommand::Profile(Profile::new("P1", 1, Kind::Drone)));
    party.command(2, MatchCommand::KeepVehicle(true));
    for (medium, kinds) in [
        (Medium::Water, [Kind::Boat, Kind::Boat, Kind::Car]),
        (Medium::Air, [Kind::Helicopter, Kind::Drone, Kind::Car]),
        (Medium::Land, [Kind::Car; 3]),
    ] {
        let rules = Rules::new(MatchMode::Derby, MapId::Island).on(medium);
        party.command(0, MatchCommand::Rules(rules));
        party.run(2.0);
        assert_eq!([0, 1, 2].map(|it| shown(&party, 0, it).unwrap().kind), kinds);
        let arena = party.view(1).unwrap().arena.unwrap();
        assert!(shown(&party, 1, 0).unwrap().motion.position.distance(arena.centre) < arena.radius);
    }
}
