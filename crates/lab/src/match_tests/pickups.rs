use super::*;
use shunt_game::{CueKind, Hand, PickupView};
use shunt_sim::{Effects, Medium, Pickup};

/// Just after the start, with every car left to roll.
fn racing(link: Conditions, players: usize) -> Party {
    let mut party = gathered_on(link, players, MatchMode::Race);
    restart(&mut party);
    party
}

fn restart(party: &mut Party) {
    let serial = party.view(0).unwrap().round.0;
    party.command(0, MatchCommand::Start);
    let has_begun = |view: shunt_game::MatchView| {
        view.round.0 != serial && matches!(view.phase, Phase::Running { .. })
    };
    assert!(
        party.run_until(10.0, |party| party
            .playing()
            .filter_map(|it| party.view(it))
            .all(has_begun))
    );
}

fn pickups(party: &Party, player: usize) -> PickupView {
    party.peer(player).unwrap().view().pickups
}

/// Sends a car through the middle box of the first row, `aside` of it and from `back` before it.
fn take_box(party: &mut Party, player: usize, aside: f32, back: f32) {
    let map = MapId::Flat.load();
    let (middle, course) = (map.pickup_boxes(Medium::Land)[2], map.course(Kind::Car));
    let way = course.direction(course.progress(middle));
    let from = middle - way * back + Vec3::Y.cross(way) * aside;
    place(party, player, [from.x, from.z], way, 20.0);
}

fn press(party: &mut Party, player: usize) {
    party.bed.nodes[player].pilot = Box::new(Controls { action: true, ..Controls::default() });
    party.run(0.05);
    party.bed.nodes[player].pilot = Box::new(Controls::default());
}

/// Player 0 draws until it holds this.
fn fetch(party: &mut Party, pickup: Pickup) {
    let holds = |_| {
        restart(party);
        take_box(party, 0, 0.0, 4.0);
        party.run(1.5);
        pickups(party, 0).hand == Some(Hand::Holding(pickup))
    };
    assert!((0..30).any(holds));
}

fn velocity(party: &Party, viewer: usize, player: usize) -> Vec3 {
    shown(party, viewer, player).unwrap().motion.velocity
}

#[test]
fn of_two_who_reach_a_box_at_once_over_a_bad_link_one_gets_it_and_the_other_never_holds_it() {
    let mut party = racing(preset("typical"), 2);
    let (mut wins, mut contests) = ([0; 2], 0);
    for lead in -8..=8i8 {
        party.bed.link = Conditions { loss: 0.3, ..preset("rough") }.into();
        take_box(&mut party, 0, 1.0, 8.0);
        take_box(&mut party, 1, -1.0, 8.0 + 0.2 * f32::from(lead));
        let (mut has_drawn, mut has_held) = ([false; 2], [false; 2]);
        for player in (0..300).map(|frame| frame % 2) {
            party.run(1.0 / 60.0);
            let hand = pickups(&party, player).hand;
            has_drawn[player] |= hand == Some(Hand::Drawing);
            has_held[player] |= matches!(hand, Some(Hand::Holding(_)));
        }
        assert_ne!(has_held[0], has_held[1], "with a lead of {lead}");
        wins[usize::from(has_held[1])] += 1;
        contests += usize::from(has_drawn == [true; 2]);
        party.bed.link = preset("typical").into();
        restart(&mut party);
    }
    assert!(contests >= 14 && wins.iter().all(|&it| it >= 4), "{contests} {wins:?}");
}

#[test]
fn a_crash_with_a_ram_is_the_same_on_both_screens_just_after_it_begins_and_just_after_it_ends() {
    for (used_s, ratio) in [(0.1, 3.0), (4.6, 3.0), (5.0, 1.0)] {
        let mut party = gathered_on(preset("typical"), 2, MatchMode::Roam);
        place(&mut party, 1, [0.0, 0.0], Vec3::X, 0.0);
        place(&mut party, 0, [-12.0, 0.0], Vec3::X, 0.0);
        party.run(1.0);
        peer_mut(&mut party, 0).vehicles.change_effects(Effects::with_ram);
        party.run(used_s);
        place(&mut party, 0, [-12.0, 0.0], Vec3::X, 20.0);
        party.run(0.55);
        let (lost, given) = (20.0 - velocity(&party, 0, 0).x, velocity(&party, 1, 1).x);
        assert!((given / lost / ratio - 1.0).abs() < 0.15, "after {used_s} s: {lost} for {given}");
        assert!((0..2).all(|it| velocity(&party, 0, it).distance(velocity(&party, 1, it)) < 1.0));
    }
}

#[test]
fn a_shock_wave_throws_only_who_is_near_and_a_takedown_fills_the_boost_once() {
    let mut party = racing(Conditions { duplicate: 1.0, ..preset("typical") }, 3);
    fetch(&mut party, Pickup::Shock);
    for (player, at, speed) in
        [(0, [9.0, 0.0], 16.0), (1, [0.0, 0.0], 16.5), (2, [0.0, 40.0], 16.0)]
    {
        place(&mut party, player, at, Vec3::X, speed);
    }
    party.run(0.3);
    press(&mut party, 0);
    party.run(1.0);
    let speeds = [0, 1, 2].map(|it| velocity(&party, it, it).x);
    assert!(speeds[1] < 6.0 && speeds[0].min(speeds[2]) > 14.0, "{speeds:?}");
    assert_eq!(party.peer(0).unwrap().view().charge.share, 1.0);
    for viewer in 0..3 {
        assert!(matches!(party.view(viewer).unwrap().takedowns[..], [it] if it.victim.0 == 1));
        assert_eq!(party.record(viewer, 0).unwrap().wrecks, 1);
    }
}

#[test]
fn a_late_joiner_sees_a_slick_and_slides_on_it_on_every_screen() {
    let mut party = racing(preset("typical"), 1);
    fetch(&mut party, Pickup::Oil);
    place(&mut party, 0, [0.0, 0.0], Vec3::X, 10.0);
    press(&mut party, 0);
    let late = party.join_through(0);
    party.run(4.0);
    let [(slick, _)] = pickups(&party, late).slicks[..] else { panic!("no slick") };
    assert_eq!(slick, pickups(&party, 0).slicks[0].0);
    place(&mut party, 0, [slick.x + 20.0, slick.z + 8.0], Vec3::X, 0.0);
    place(&mut party, late, [slick.x - 20.0, slick.z], Vec3::X, 25.0);
    party.run(1.2);
    assert!((0..2).all(|it| shown(&party, it, late).unwrap().controls.effects.oil_s > 0.0));
    party.run(12.0);
    assert!((0..2).all(|it| pickups(&party, it).slicks.is_empty()));
}

#[test]
fn both_sides_of_a_split_get_pickups_and_when_it_heals_an_old_shock_wave_throws_nobody() {
    let mut party = racing(preset("typical"), 3);
    fetch(&mut party, Pickup::Shock);
    party.partition(&[1]);
    take_box(&mut party, 1, 0.0, 4.0);
    press(&mut party, 0);
    party.run(4.5);
    assert!(matches!(pickups(&party, 1).hand, Some(Hand::Holding(_))));
    place(&mut party, 0, [0.0, 0.0], Vec3::X, 0.0);
    place(&mut party, 1, [0.0, 5.0], Vec3::X, 0.0);
    party.partition(&[]);
    assert!(!party.run_until(2.5, |party| velocity(party, 1, 1).length() > 1.0));
    assert!(party.all_see(&[0, 1, 2]) && pickups(&party, 0).boxes == pickups(&party, 1).boxes);
    assert!(pickups(&party, 1).cues.iter().all(|cue| cue.kind != CueKind::Used(Pickup::Shock)));
}

#[test]
fn a_slipstream_shows_on_both_screens_unless_the_leader_has_turned_pickups_off() {
    let mut party = gathered_on(preset("typical"), 2, MatchMode::Race);
    for has_pickups in [true, false] {
        party.command(0, MatchCommand::Rules(Rules { has_pickups, ..rules(MatchMode::Race) }));
        restart(&mut party);
        place(&mut party, 0, [0.0, 0.0], Vec3::X, 30.0);
        place(&mut party, 1, [-15.0, 0.0], Vec3::X, 30.0);
        party.run(1.0);
        for viewer in 0..2 {
            let drafts =
                [0, 1].map(|it| shown(&party, viewer, it).unwrap().controls.effects.has_slipstream);
            assert_eq!(drafts, [false, has_pickups]);
            assert_eq!(pickups(&party, viewer).boxes.is_empty(), !has_pickups);
        }
    }
}
