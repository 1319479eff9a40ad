use super::*;
use shunt_game::{Damage, Record, Side};

/// Player 0 runs into the left of player 1, who is parked.
fn ram(party: &mut Party, speed: f32) {
    place(party, 1, [0.0, 20.0], Vec3::NEG_Z, 0.0);
    place(party, 0, [-70.0, 20.0], Vec3::X, 0.0);
    party.run(1.0);
    place(party, 0, [-speed, 20.0], Vec3::X, speed);
    party.run_until(1.6, |party| damage(party, 1, 1).is_wreck());
}

fn ram_until_wrecked(party: &mut Party) {
    for _ in 0..6 {
        ram(party, 44.0);
        if damage(party, 1, 1).is_wreck() {
            return;
        }
    }
    panic!("only {:?}", damage(party, 1, 1));
}

fn damage(party: &Party, viewer: usize, player: usize) -> Damage {
    shown(party, viewer, player).unwrap().damage
}

fn all_agree(party: &Party) -> bool {
    let is_agreed = |viewer, player| {
        shown(party, viewer, player).is_some_and(|it| it.damage == damage(party, player, player))
    };
    party.playing().all(|viewer| party.playing().all(|player| is_agreed(viewer, player)))
}

fn start_derby(party: &mut Party) {
    party.command(0, MatchCommand::Start);
    party.run(4.0);
}

#[test]
fn dents_last_and_every_screen_shows_them_through_loss_a_partition_and_a_late_join() {
    let mut party = gathered_on(preset("rough"), 3, MatchMode::Derby);
    party.partition(&[2]);
    ram(&mut party, 25.0);
    party.run(4.0);
    let dented = damage(&party, 1, 1);
    assert!(dented.dent(Side::Left) > 0 && damage(&party, 0, 0).dent(Side::Nose) > 0, "{dented:?}");
    assert_eq!(damage(&party, 2, 1), Damage::default());
    party.partition(&[]);
    let late = party.join_through(2);
    assert!(party.run_until(10.0, |party| party.peer(late).is_some() && all_agree(party)));
    party.run(30.0);
    assert_eq!(damage(&party, late, 1), dented);

    start_derby(&mut party);
    assert!(party.playing().all(|viewer| damage(&party, viewer, 1) == Damage::default()));
}

#[test]
fn a_wreck_is_credited_once_told_to_all_and_lies_dead_until_it_respawns_clear() {
    let link = Conditions { duplicate: 0.5, ..preset("typical") };
    let mut party = gathered_on(link, 3, MatchMode::Derby);
    start_derby(&mut party);
    ram_until_wrecked(&mut party);
    party.bed.nodes[1].pilot = Box::new(Controls { throttle: 1.0, ..Controls::default() });
    peer_mut(&mut party, 1).vehicles.reset_vehicle();
    let resets = shown(&party, 1, 1).unwrap().resets;
    party.run(2.5);
    for viewer in 0..3 {
        let (wreck, told) = (shown(&party, viewer, 1).unwrap(), party.view(viewer).unwrap().wrecks);
        assert!(wreck.damage.is_wreck() && wreck.controls == Controls::DEAD, "{wreck:?}");
        let told: Vec<_> = told.iter().map(|it| (it.victim.0, it.by.map(|by| by.0))).collect();
        assert_eq!(told, [(1, Some(0))]);
    }
    assert_eq!(shown(&party, 1, 1).unwrap().resets, resets, "it was moved while it was a wreck");

    assert!(party.run_until(1.0, |party| damage(party, 1, 1) == Damage::default()));
    let at = |player| shown(&party, player, player).unwrap().motion.position;
    assert!(at(1).distance(at(0)) > 20.0 && at(1).distance(at(2)) > 20.0);
    party.run(1.5);
    assert!(all_agree(&party) && shown(&party, 0, 1).unwrap().motion.velocity.length() > 3.0);
    let wrecks = |player| party.record(2, player).unwrap().wrecks;
    assert_eq!([0, 1, 2].map(wrecks), [1, 0, 0]);
    assert!(party.record(2, 0).unwrap().points > Record::WRECK_POINTS);
}

#[test]
fn the_credit_for_a_wreck_outlasts_a_partition_and_a_restart_does_not_repeat_it() {
    let mut party = gathered(2, MatchMode::Derby);
    start_derby(&mut party);
    // The rammer goes on seeing the parked car, but hears nothing of what it does to it.
    for _ in 0..6 {
        place(&mut party, 1, [0.0, 20.0], Vec3::NEG_Z, 0.0);
        place(&mut party, 0, [-44.0, 20.0], Vec3::X, 44.0);
        party.run(0.9);
        party.bed.blocked.insert((1, 0));
        party.run(0.6);
        if damage(&party, 1, 1).is_wreck() {
            break;
        }
        party.partition(&[]);
    }
    party.run(8.0);
    assert_eq!(party.record(0, 0).unwrap().wrecks, 0);
    party.partition(&[]);
    assert!(party.run_until(4.0, |party| party.record(1, 0).unwrap().wrecks == 1));
    party.kill(0);
    party.run(2.0);
    party.reopen(0, 1);
    party.run(8.0);
    assert_eq!([0, 1].map(|viewer| party.record(viewer, 0).unwrap().wrecks), [1, 1]);
}

#[test]
fn a_bike_loses_a_head_on_with_a_car_in_damage_and_in_points() {
    let mut party = gathered(2, MatchMode::Derby);
    party.command(1, MatchCommand::Profile(Profile::new("P1", 1, Kind::Bike)));
    party.run(1.0);
    start_derby(&mut party);
    place(&mut party, 0, [-20.0, 20.0], Vec3::X, 20.0);
    place(&mut party, 1, [32.0, 20.0], Vec3::NEG_X, 32.0);
    party.run(2.5);
    let [car, bike] = [0, 1].map(|player| damage(&party, 0, player).level());
    assert!(car <= 1 && bike >= 5, "the car has {car}, and the bike {bike}");
    let points = |standing: &shunt_game::Standing| match standing.outcome {
        Outcome::Scored { points, .. } => (standing.profile.kind, points),
        other => panic!("{other:?}"),
    };
    let standings: Vec<_> = party.view(1).unwrap().standings.iter().map(points).collect();
    assert!(matches!(standings[..], [(Kind::Car, won), (Kind::Bike, lost)] if won > 2 * lost));
}

#[test]
fn two_of_any_kind_that_wreck_each_other_come_back_apart() {
    for (kind, mode) in Kind::ALL
        .map(|kind| (kind, MatchMode::Derby))
        .into_iter()
        .chain([(Kind::Car, MatchMode::Race)])
    {
        let mut party = gathered(2, mode);
        for player in 0..2 {
            let profile = Profile::new(&format!("P{player}"), player as u8, kind);
            party.command(player, MatchCommand::Profile(profile));
        }
        party.run(1.0);
        let wrecks = |party: &Party| (0..2).filter(|&it| damage(party, it, it).is_wreck()).count();
        let is_wrecked = (0..6).any(|_| {
            place(&mut party, 0, [-25.0, 20.0], Vec3::X, 60.0);
            place(&mut party, 1, [25.0, 20.0], Vec3::NEG_X, 60.0);
            party.run(1.5);
            wrecks(&party) > 0
        });
        assert!(is_wrecked, "{kind} in a {mode}");
        assert!(party.run_until(5.0, |party| wrecks(party) == 0), "{kind} in a {mode}");
        let [a, b] = [0, 1].map(|it| shown(&party, it, it).unwrap().motion.position);
        assert!(a.distance(b) > 2.0 * kind.spec().radius, "{kind} in a {mode}");
    }
}

#[test]
fn in_free_roam_damage_shows_but_never_wrecks_and_a_reset_repairs_it() {
    let mut party = gathered(2, MatchMode::Roam);
    (0..4).for_each(|_| ram(&mut party, 44.0));
    party.run(1.0);
    assert_eq!(damage(&party, 0, 1).level(), Damage::WRECK_LEVEL - 1);
    peer_mut(&mut party, 1).vehicles.reset_vehicle();
    party.run(0.5);
    assert_eq!(damage(&party, 0, 1), Damage::default());
}

#[test]
fn a_player_who_only_leans_on_the_wall_gets_no_credit_for_those_who_wreck_themselves_on_it() {
    let mut party = gathered_on(preset("typical"), 2, MatchMode::Derby);
    start(&mut party, Rules::new(MatchMode::Derby, MapId::Island));
    party.run(4.0);
    party.bed.nodes[1].pilot = Box::new(Controls { throttle: 1.0, ..Controls::default() });
    let map = MapId::Island.load_caged();
    let wall_x = map.arena(Kind::Car).centre.x + map.arena(Kind::Car).radius;
    let put = |party: &mut Party, player, from_m: f32, speed: f32| {
        let resting = map.resting(Kind::Car, wall_x - from_m, 0.0, Vec3::X);
        let motion = Motion { velocity: Vec3::X * speed, ..resting };
        peer_mut(party, player).vehicles.place_vehicle(Kind::Car, motion);
    };
    let is_wrecked = (0..8).any(|_| {
        party.run_until(6.0, |party| !damage(party, 1, 1).is_wreck());
        put(&mut party, 0, 60.0, 0.0);
        put(&mut party, 1, 2.8, 0.0);
        party.run(1.5);
        put(&mut party, 0, 25.0, 36.0);
        party.run(1.5);
        damage(&party, 0, 0).is_wreck()
    });
    party.run(1.0);
    let Record { count, wrecks, points, .. } = party.record(0, 1).unwrap();
    assert!(is_wrecked && (count, wrecks, points) == (0, 0, 0), "{count} {wrecks} {points}");
}
