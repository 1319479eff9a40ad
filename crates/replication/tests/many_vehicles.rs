//! Peers with many vehicles or none, hand-overs, and the hub.

mod balls;

use balls::{Match, ball, going};
use proptest::prelude::*;
use proptest::test_runner::{Config as Runs, RngSeed};
use shunt_replication::glam::Vec3;
use shunt_replication::{Access, ClaimError, Config, Interest, Mode, Replicator};

/// Three peers, directly and through a hub. Peer 0 drives vehicle 7 round a bend.
fn both_ways() -> [Match; 2] {
    [false, true].map(|has_hub| {
        let mut game = Match::new(3, has_hub);
        game.add(7, 0, going(Vec3::Z * 30.0, Vec3::X * 20.0));
        game.peers.values_mut().for_each(|peer| peer.turn_rad_per_s = 0.05);
        game.run(3.0);
        game.peers.values_mut().for_each(|peer| peer.jump_m = 0.0);
        game
    })
}

#[test]
fn a_peer_s_vehicles_share_its_messages_and_no_message_outgrows_a_datagram() {
    for has_hub in [false, true] {
        let mut game = Match::new(2, has_hub);
        (0..200).for_each(|id| {
            game.add(id, 0, going(Vec3::Z * (f32::from(id) * 4.0 - 400.0), Vec3::X * 9.0))
        });
        game.run(3.0);
        game.peer(1).received.clear();
        game.run(3.0);
        (0..200).for_each(|id| game.assert_all_have(id, 0, 0.05));
        let sizes = &game.peer(1).received;
        assert!(sizes.len() < 3 * 25 && sizes.iter().all(|&size| size < 1200), "{sizes:?}");
    }
}

#[test]
fn a_vehicle_changes_hands_and_back_without_vanishing_or_jumping() {
    for mut game in both_ways() {
        for owner in [1, 2, 0] {
            game.peer(owner).replicator.claim(7).unwrap();
            game.run(1.0);
            game.assert_all_have(7, owner, 0.5);
        }
        game.peers.values().for_each(|peer| assert!(peer.jump_m < 0.1, "{}", peer.jump_m));
    }
}

#[test]
fn two_that_claim_it_at_once_agree() {
    for (mut game, gap_s) in
        [0.0, 0.02].into_iter().flat_map(|gap_s| both_ways().map(|it| (it, gap_s)))
    {
        game.peer(2).replicator.claim(7).unwrap();
        game.run(gap_s);
        game.peer(1).replicator.claim(7).unwrap();
        game.run(1.0);
        let owner = game.hub.as_ref().map_or(1, |hub| hub.owner(7).unwrap());
        assert_ne!(owner, 0);
        game.assert_all_have(7, owner, 0.5);
        game.peers.values().for_each(|peer| assert!(peer.jump_m < 0.1, "{}", peer.jump_m));
    }
}

#[test]
fn a_vehicle_is_taken_over_from_a_peer_that_has_gone() {
    for mut game in both_ways() {
        game.leave(0);
        game.run(0.5);
        game.peer(2).replicator.claim(7).unwrap();
        game.run(3.0);
        game.assert_all_have(7, 2, 0.5);
        game.peers.values().for_each(|peer| assert!(peer.jump_m < 0.1, "{}", peer.jump_m));
    }
}

#[test]
fn a_master_that_was_cut_off_gives_way_when_it_is_back_and_a_late_joiner_agrees() {
    for mut game in both_ways() {
        game.cut_off.insert(0);
        game.run(2.5);
        game.peer(1).replicator.claim(7).unwrap();
        game.run(2.0);
        game.cut_off.clear();
        game.join(3);
        game.run(3.0);
        game.assert_all_have(7, 1, 0.5);
    }
}

#[test]
fn a_claim_that_cannot_work_says_why() {
    let mut replicator = Replicator::<u8, ()>::new(Config::shunt(60.0), 0, ball()).unwrap();
    replicator.insert(1, ball()).unwrap();
    replicator.insert_vehicle(2, ball()).unwrap();
    let expected = [ClaimError::Bound, ClaimError::NotSeen, ClaimError::Unknown];
    assert_eq!([1, 2, 3].map(|id| replicator.claim(id).unwrap_err()), expected);
}

#[test]
fn a_hit_on_one_of_many_is_taken_once_by_that_one_whether_or_not_its_screen_felt_it() {
    for (has_hub, is_blind) in [(false, false), (false, true), (true, false), (true, true)] {
        let mut game = Match::new(2, has_hub);
        (0..20).for_each(|id| game.add(id, 0, going(Vec3::Z * 5.0 * f32::from(id), Vec3::ZERO)));
        game.add(50, 1, going(Vec3::new(-62.0, 0.0, 25.0), Vec3::X * 20.0));
        game.peer(0).is_blind = is_blind;
        game.run(4.5);
        for (&id, motion) in game.peers.values().flat_map(|peer| &peer.masters) {
            let expected = if id == 5 || id == 50 { Vec3::X * 10.0 } else { Vec3::ZERO };
            assert!(
                motion.velocity.distance(expected) < 1.0,
                "{has_hub} {is_blind} {id}: {motion:?}"
            );
        }
    }
}

#[test]
fn a_hub_tells_a_client_only_of_what_is_near() {
    let [_, mut game] = both_ways();
    let hub = game.hub.as_mut().unwrap();
    hub.set_interest(1, Interest::Point(Vec3::X * 1500.0)).unwrap();
    hub.set_interest(2, Interest::Everything).unwrap();
    game.run(1.0);
    game.peer(1).received.clear();
    game.run(6.0);
    assert!(game.peer(1).drawn.is_empty() && game.peer(1).received.len() <= 11);
    assert_eq!(game.peer(2).replicator.vehicle(7).unwrap().mode, Mode::Extrapolate);
    game.hub.as_mut().unwrap().set_interest(1, Interest::Point(Vec3::ZERO)).unwrap();
    game.run(1.0);
    game.assert_all_have(7, 0, 0.7);
}

#[test]
fn a_vehicle_that_is_watched_from_close_by_is_followed_more_closely() {
    let error_m = |aside_m: f32| {
        let [_, mut game] = both_ways();
        game.peer(0).turn_rad_per_s = 0.2;
        let errors = (0..240).map(|_| {
            let position = game.peer(0).drawn[&7].position;
            game.hub
                .as_mut()
                .unwrap()
                .set_interest(1, Interest::Point(position + Vec3::Y * aside_m))
                .unwrap();
            game.run(balls::STEP_S);
            game.peers[&1].drawn[&7].position.distance(game.peers[&0].drawn[&7].position)
        });
        errors.skip(90).fold(0.0, f32::max)
    };
    assert!(error_m(5.0) < 0.1 && error_m(200.0) > 0.3, "{} {}", error_m(5.0), error_m(200.0));
}

#[test]
fn a_client_cannot_speak_for_a_vehicle_that_it_may_not_have() {
    let [_, mut game] = both_ways();
    game.hub.as_mut().unwrap().set_access(7, Access::Only(2));
    game.peer(1).replicator.claim(7).unwrap();
    game.run(0.05);
    game.peer(1).masters.get_mut(&7).unwrap().position += Vec3::Y * 9.0;
    // Too late for that claim, which its client is being told to give up.
    game.run(0.02);
    game.hub.as_mut().unwrap().set_access(7, Access::Only(1));
    game.run(2.0);
    game.assert_all_have(7, 0, 0.7);
    assert!([0, 2].iter().all(|id| game.peers[id].jump_m < 0.1));
    game.peer(1).replicator.claim(7).unwrap();
    game.run(1.0);
    game.assert_all_have(7, 1, 0.7);
}

#[test]
fn a_prop_that_two_strike_ends_in_one_place_for_all_though_its_owner_leaves() {
    for mut game in both_ways() {
        game.add(8, 1, going(Vec3::X * 9.0, Vec3::ZERO));
        (game.peer(0).strike, game.peer(1).strike) = (Some(Vec3::X * 8.0), Some(Vec3::Z * 6.0));
        game.run(1.0);
        for peer in game.peers.values() {
            assert_eq!(peer.replicator.prop(0, 0.0).unwrap().struck_by, Some(0));
            assert!(peer.prop.velocity.x > 5.0 && peer.prop.velocity.z > 3.0, "{:?}", peer.prop);
        }
        game.leave(0);
        game.run(6.0);
        game.join(3);
        game.run(2.0);
        let rest = game.peer(1).prop.position;
        for peer in game.peers.values() {
            let prop = peer.replicator.prop(0, 0.0).unwrap();
            assert!(
                prop.is_resting && rest.length() > 20.0 && peer.prop.position.distance(rest) < 0.01
            );
        }
    }
}

/// Loses all that `from` sends for this long.
fn silence(game: &mut Match, from: u8, seconds: f32) {
    game.tamper = Box::new(move |sender, message| message.retain(|_| sender != from));
    game.run(seconds);
    game.tamper = Box::new(|_, _| {});
}

#[test]
fn a_replica_s_strike_stands_while_its_master_is_silent_and_is_undone_if_it_was_a_miss() {
    for (silent_s, is_real) in [(1.4, true), (4.0, true), (1.4, false), (0.0, false)] {
        for mut game in both_ways() {
            let kick = Some(Vec3::X * 12.0);
            (game.peer(1).strike, game.peer(1).striker) = (kick, Some(7));
            game.peer(0).strike = kick.filter(|_| is_real);
            silence(&mut game, 0, silent_s);
            assert!(game.peer(1).prop.position.x >= 7.0 * silent_s, "{silent_s}");
            game.run(1.6);
            let [truth, seen] = [0, 1].map(|id| game.peer(id).prop.position);
            assert!(truth.distance(seen) < 0.5 && (seen.x > 9.0) == is_real, "{truth} {seen}");
        }
    }
}

#[test]
fn a_hit_that_is_heard_of_late_keeps_its_momentum() {
    for (has_hub, silent_s) in [(false, 1.3), (false, 2.2), (true, 1.3), (true, 2.2)] {
        let mut game = Match::new(2, has_hub);
        game.add(7, 0, going(Vec3::X * -78.0, Vec3::X * 20.0));
        game.add(8, 1, going(Vec3::ZERO, Vec3::ZERO));
        game.run(3.0);
        silence(&mut game, 0, silent_s);
        game.run(2.0);
        let [giver, taker] = [(0, 7), (1, 8)].map(|(id, it)| game.peer(id).masters[&it].velocity.x);
        assert!(taker > 8.0 && (giver + taker - 20.0).abs() < 1.0, "{has_hub}: {giver} {taker}");
    }
}

#[test]
fn a_sender_whose_messages_are_lost_in_runs_hurries_and_is_calm_again_afterwards() {
    for (has_hub, from) in [(false, 0), (true, 0), (true, balls::HUB)] {
        let mut game = Match::new(2, has_hub);
        game.add(7, 0, going(Vec3::Z * 30.0, Vec3::X * 5.0));
        game.run(3.0);
        let mut count = 0;
        game.tamper = Box::new(move |sender, message| {
            count += u32::from(sender == from);
            message.retain(|_| sender != from || count % 20 > 5);
        });
        for _ in 0..100 {
            game.run(0.1);
            assert_ne!(game.peer(1).replicator.vehicle(7).unwrap().mode, Mode::Ghost, "{from}");
        }
        silence(&mut game, from, 0.0);
        game.run(8.0);
        game.peer(1).received.clear();
        game.run(5.0);
        assert!(game.peer(1).received.len() < 20, "{from}: {:?}", game.peer(1).received);
    }
}

proptest! {
    #![proptest_config(Runs { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Runs::default() })]

    #[test]
    fn a_client_that_changes_its_bits_does_not_move_or_take_another_s_vehicle(
        changes in proptest::collection::vec(any::<(usize, u8)>(), 1..60),
    ) {
        let mut game = Match::new(3, true);
        game.add(7, 0, going(Vec3::Z * 30.0, Vec3::X * 5.0));
        [3, 5, 6].into_iter().for_each(|id| game.add(id, 1, going(Vec3::Y * 50.0 * f32::from(id), Vec3::X)));
        game.hub.as_mut().unwrap().set_access(7, Access::Nobody);
        game.run(0.5);
        let mut changes = changes.into_iter().cycle();
        game.tamper = Box::new(move |from, message| {
            if let Some((at, bits)) = changes.next().filter(|_| from == 1) {
                let at = at % message.len();
                message[at] ^= 1 << (bits % 8);
            }
        });
        (game.peer(1).strike, game.peer(1).turn_rad_per_s) = (Some(Vec3::X * 8.0), 20.0);
        game.run(3.0);
        game.leave(1);
        game.assert_all_have(7, 0, 0.05);
    }
}
