use super::*;

fn begin(party: &mut Party, mode: MatchMode, length_s: u16) {
    start(party, Rules { length_s, ..rules(mode) });
    party.run(4.0);
}

/// This far from the middle of the arena.
fn park(party: &mut Party, player: usize, x: f32) {
    place(party, player, [x, 0.0], Vec3::Z, 0.0);
}

fn is_wreck(party: &Party, player: usize) -> bool {
    shown(party, player, player).unwrap().damage.is_wreck()
}

fn names(results: &[String]) -> Vec<&str> {
    results.iter().map(|line| &line[..2]).collect()
}

#[test]
fn the_arena_closes_on_parked_cars_from_the_outside_in_and_the_leader_s_death_changes_nothing() {
    let mut party = gathered_on(preset("rough"), 4, MatchMode::Knockout);
    begin(&mut party, MatchMode::Knockout, 40);
    [(0, 70.0), (1, 50.0), (2, 10.0), (3, -30.0)]
        .into_iter()
        .for_each(|(it, x)| park(&mut party, it, x));
    assert!(party.run_until(15.0, |party| is_wreck(party, 0)));
    party.run(6.0);
    assert!(is_wreck(&party, 0), "it came back");
    assert!(party.view(2).unwrap().arena.unwrap().radius < 50.0);
    party.kill(0);
    let results = results(&mut party);
    assert_eq!(names(&results), ["P2", "P3", "P1", "P0"]);
    assert_eq!(results[0], "P2 survived");
    assert!(party.run_until(9.0, |party| !is_wreck(party, 1)), "it drives again after the round");
}

#[test]
fn vanishing_sleeping_and_coming_late_are_no_way_to_win() {
    let mut party = gathered_on(preset("typical"), 4, MatchMode::Knockout);
    begin(&mut party, MatchMode::Knockout, 60);
    [(0, 40.0), (1, 20.0), (2, 0.0), (3, -6.0)]
        .into_iter()
        .for_each(|(it, x)| park(&mut party, it, x));
    party.run(18.0);
    party.kill(2);
    party.run(2.0);
    party.bed.nodes[3].suspend(party.bed.time, 12.0);
    party.run(8.0);
    party.join_through(0);
    assert_eq!(names(&results(&mut party)), ["P1", "P0", "P3", "P2", "P4"]);
}

#[test]
fn bots_fight_a_knockout_through_a_partition_to_one_result() {
    let mut party = gathered_on(preset("rough"), 4, MatchMode::Knockout);
    (0..4).for_each(|player| party.hand_to_bot(player));
    begin(&mut party, MatchMode::Knockout, 40);
    party.run(8.0);
    party.partition(&[0, 3]);
    party.run(9.0);
    party.partition(&[]);
    let results = results(&mut party);
    assert!(results[1..].iter().all(|line| line.contains("out at")), "{results:?}");
    assert!((0..4).any(|player| party.record(0, player).unwrap().count > 0), "nobody rammed");
}

#[test]
fn leaving_a_derby_s_arena_brings_a_warning_and_then_a_wreck() {
    let mut party = gathered(2, MatchMode::Derby);
    begin(&mut party, MatchMode::Derby, 60);
    let warning = |party: &Party| party.view(1).unwrap().time_to_return_s;
    park(&mut party, 1, 90.0);
    party.run(3.0);
    assert!(warning(&party).is_some_and(|left_s| (left_s - 2.0).abs() < 0.1));
    park(&mut party, 1, 0.0);
    party.run(4.0);
    assert!(warning(&party).is_none() && !is_wreck(&party, 1));
    park(&mut party, 1, 90.0);
    party.run(4.8);
    assert!(!is_wreck(&party, 1));
    party.run(0.5);
    assert!(shown(&party, 0, 1).unwrap().damage.is_wreck());
    party.run(3.5);
    assert!(!is_wreck(&party, 1) && shown(&party, 1, 1).unwrap().motion.position.length() < 75.0);
    assert!(matches!(
        party.view(0).unwrap().standings[0].outcome,
        Outcome::Scored { points: 0, .. }
    ));
}

#[test]
fn in_the_first_15_s_hits_take_half_the_health_at_most_and_the_edge_wrecks_nobody() {
    let mut party = gathered_on(preset("typical"), 3, MatchMode::Knockout);
    begin(&mut party, MatchMode::Knockout, 90);
    let head_on = |party: &mut Party| {
        place(party, 0, [-25.0, 20.0], Vec3::X, 60.0);
        place(party, 1, [25.0, 20.0], Vec3::NEG_X, 60.0);
        party.run(1.5);
    };
    park(&mut party, 2, 90.0);
    (0..8).for_each(|_| head_on(&mut party));
    let warning_s = party.view(2).unwrap().time_to_return_s.unwrap();
    assert!((warning_s - party.view(2).unwrap().shield_left_s().unwrap()).abs() < 0.1);
    party.run(warning_s - 0.1);
    assert_eq!([0, 1, 2].map(|it| shown(&party, it, it).unwrap().damage.level()), [4, 4, 0]);
    party.run(0.3);
    head_on(&mut party);
    assert!(is_wreck(&party, 2) && (is_wreck(&party, 0) || is_wreck(&party, 1)));
}

#[test]
fn a_player_or_a_bot_that_is_out_drops_barrels_that_wreck_and_gets_the_credit() {
    for is_bot in [false, true] {
        let mut party = gathered_on(preset("typical"), 3, MatchMode::Knockout);
        begin(&mut party, MatchMode::Knockout, 600);
        place(&mut party, 1, [19.0, 0.0], Vec3::X, 0.0);
        [(0, 90.0), (2, -60.0)].into_iter().for_each(|(it, x)| park(&mut party, it, x));
        let sight = |party: &Party| party.view(0).unwrap().sight;
        assert!(party.run_until(20.0, |party| sight(party).is_some()));
        party.bed.nodes[0].pilot = Box::new(Controls { steer: 1.0, ..Controls::default() });
        party.run(0.5);
        assert!(sight(&party).unwrap().position.distance(Vec3::X * 19.0) < 1.0);
        party.bed.nodes[0].pilot = Box::new(Controls { action: true, ..Controls::default() });
        party.run(1.5);
        let level = shown(&party, 2, 1).unwrap().damage.level();
        assert!((1..=4).contains(&level), "one barrel did {level}");
        if is_bot {
            park(&mut party, 1, -10.0);
            party.hand_to_bot(0);
        }
        assert!(party.run_until(30.0, |party| is_wreck(party, 1)));
        assert_eq!(names(&results(&mut party)), ["P2", "P1", "P0"]);
        assert_eq!(party.record(2, 0).unwrap().wrecks, 1);
    }
}

#[test]
fn a_barrel_stays_where_it_is_dropped_in_every_arena() {
    for &map in MapId::PLACES {
        let mut party = gathered(1, MatchMode::Knockout);
        start(&mut party, Rules::new(MatchMode::Knockout, map));
        party.run(4.0);
        let (centre, barrel) = (map.load().arena(Kind::Car).centre, map.load().props.len());
        peer_mut(&mut party, 0).vehicles.drop_barrel(centre + Vec3::Y * 17.0, Vec3::NEG_Y * 21.0);
        party.run(3.0);
        let at = party.peer(0).unwrap().vehicles.prop(barrel).unwrap().pose.position;
        assert!(at.distance(centre) < 8.0, "{map}: {at}");
    }
}
