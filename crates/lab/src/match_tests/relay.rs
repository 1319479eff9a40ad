//! Players who cannot hear each other, and a third who can hear both.

use super::*;
use shunt_game::replication::Mode;
use shunt_game::{BotPilot, Link};
use shunt_net::{Identity, codec};

/// laminar's header, and the kinds of part.
const FRAMING: [u8; 5] = [0x54, 9, 0, 0, 0];
const NUMBER: u8 = 3;
const FORWARD: u8 = 6;
const FORWARDED: u8 = 7;

fn link(party: &Party, viewer: usize, player: u8) -> &Link {
    let mut links = party.peer(viewer).unwrap().session().links();
    links.find(|link| link.seat.number.0 == player).unwrap()
}

/// Who brings the player's packets to the viewer.
fn relay(party: &Party, viewer: usize, player: u8) -> Option<u8> {
    link(party, viewer, player).relayed_by().map(|relay| relay.0)
}

fn is_relayed(party: &Party, [a, b]: [u8; 2], through: Option<u8>) -> bool {
    [relay(party, a.into(), b), relay(party, b.into(), a)] == [through; 2]
}

/// The datagrams and bytes that each player sends.
fn traffic(party: &mut Party, seconds: f64) -> Vec<[usize; 2]> {
    let (mut sent, until) = (vec![[0; 2]; party.bed.nodes.len()], party.bed.time + seconds);
    while let Some(frame) = party.bed.step(until) {
        sent[frame.node][0] += frame.packets.len();
        sent[frame.node][1] += frame.packets.iter().map(|packet| packet.bytes).sum::<usize>();
    }
    sent
}

#[test]
fn a_cut_either_way_is_bridged_within_2_s_and_left_when_it_mends() {
    for link in ["lan", "typical"] {
        let mut party = gathered_on(Conditions { loss: 0.0, ..preset(link) }, 3, MatchMode::Roam);
        for cut in [&[(1, 2), (2, 1)][..], &[(1, 2)], &[(2, 1)]] {
            party.bed.blocked.extend(cut);
            party.run(2.0);
            assert!(is_relayed(&party, [1, 2], Some(0)), "{cut:?} on {link}");
            let is_amiss = |party: &Party| {
                let is_heard = |viewer| {
                    let (session, now) = (party.peer(viewer).unwrap().session(), party.now(viewer));
                    session.links().all(|it| it.silence_s(now) < 0.8 && !it.is_one_way(now))
                };
                !(party.all_see(&[0, 1, 2]) && (0..3).all(is_heard))
            };
            assert!(!party.run_until(6.25, is_amiss), "{cut:?} on {link}");
            let notes = |viewer| {
                let view = party.view(viewer).unwrap();
                Vec::from_iter(view.members.iter().filter_map(|it| view.relay_note(it)))
            };
            assert_eq!([0, 1].map(notes), [&["via you"; 2][..], &["via P0"]]);
            party.partition(&[]);
            assert!(party.run_until(3.0, |party| is_relayed(party, [1, 2], None)));
        }
    }
}

#[test]
fn another_relay_takes_over_from_one_that_leaves_dies_or_loses_its_own_path() {
    let mut party = gathered(6, MatchMode::Roam);
    party.cut(4, 5);
    party.run(2.0);
    let mishaps: [fn(&mut Party); 3] = [|it| it.leave(0), |it| it.kill(1), |it| it.cut(2, 5)];
    for (relay, mishap) in (0..).zip(mishaps) {
        assert!(is_relayed(&party, [4, 5], Some(relay)));
        mishap(&mut party);
        party.run(2.0);
    }
    assert!(is_relayed(&party, [4, 5], Some(3)) && party.all_see(&[2, 3, 4, 5]));
}

#[test]
fn two_players_whose_addresses_change_at_once_go_direct_again() {
    let mut party = gathered(3, MatchMode::Roam);
    (1..3).for_each(|player| party.change_address(player));
    party.run(5.0);
    assert!(is_relayed(&party, [1, 2], None) && party.all_see(&[0, 1, 2]));
}

#[test]
fn guests_who_reach_only_one_player_join_and_finish_a_race_under_one_leader() {
    let mut party = gathered_on(preset("typical"), 2, MatchMode::Race);
    for guest in 2..4 {
        party.join_through(1);
        (0..guest).filter(|&other| other != 1).for_each(|other| party.cut(guest, other));
    }
    assert!(party.run_until(5.0, |party| party.all_see(&[0, 1, 2, 3])));
    assert!((1..4).all(|guest| !party.view(guest).unwrap().is_leading()));
    start_round(&mut party, MatchMode::Race);
    party.run(10.0);
    assert!((start_time(&party, 3) - start_time(&party, 0)).abs() < 0.04);
    assert_eq!(results(&mut party).len(), 4);
}

#[test]
fn the_ends_of_a_chain_stay_apart_and_cost_only_a_heartbeat() {
    let mut party = gathered(4, MatchMode::Roam);
    [(0, 2), (0, 3), (1, 3)].into_iter().for_each(|(a, b)| party.cut(a, b));
    party.run(8.0);
    assert!(party.all_see(&[0, 1, 2]) && party.all_see(&[1, 2, 3]) && !party.all_see(&[0, 3]));
    // Three heartbeats and a probe.
    assert!(traffic(&mut party, 6.0)[0][0] <= 4 * 11);
}

#[test]
fn a_phone_s_bots_are_relayed_in_its_own_stream() {
    let mut party = gathered(3, MatchMode::Roam);
    let device = party.peer(1).unwrap().session().own_seat().device;
    for n in 1..=4 {
        let (identity, profile) = (Identity::new([n * 8; 32], 0, device), Profile::default());
        party.bed.nodes[1].device.add_bot(identity, profile, BotPilot::new(n.into()));
    }
    party.run(6.0);
    let direct = traffic(&mut party, 6.0)[1];
    party.cut(1, 2);
    party.run(5.0);
    let relayed = traffic(&mut party, 6.0)[1];
    assert!((3..7).all(|bot| relay(&party, 2, bot) == Some(0)));
    for peer in party.bed.nodes[1..].iter().flat_map(|node| node.device.peers()) {
        let vehicles = peer.view().vehicles;
        assert_eq!(vehicles.iter().filter(|it| it.mode != Mode::Ghost).count(), 7);
    }
    assert!((0..2).all(|n| relayed[n] < direct[n] * 3 / 2), "{relayed:?} against {direct:?}");
}

#[test]
fn a_rival_s_clock_stays_true_while_the_path_changes() {
    let slow = Conditions { delay_ms: 40.0, ..preset("lan") };
    let mut party = gathered_on(slow, 3, MatchMode::Roam);
    party.run(8.0);
    // No packet takes less than its links' least delay, and some take hardly more.
    for (cut, seconds, hops) in [(&[(1, 2)][..], 50.0, 2.0), (&[], 12.0, 1.0)] {
        party.bed.blocked = cut.iter().copied().collect();
        let (until, mut least) = (party.bed.time + seconds, [1.0f64; 2]);
        while party.bed.step(until).is_some() {
            for (n, it) in [link(&party, 1, 2), link(&party, 2, 1)].into_iter().enumerate() {
                let legs = if it.relayed_by().is_some() { 2.0 } else { 1.0 };
                let excess_s = it.stats.flight_s.unwrap() - legs * 0.04;
                assert!(excess_s > -0.003, "{excess_s} at {}", party.bed.time);
                if legs == hops {
                    least[n] = least[n].min(excess_s);
                }
            }
        }
        assert!(least.iter().all(|excess_s| *excess_s < 0.003), "{least:?}");
    }
}

#[test]
fn loss_alone_starts_no_relay_and_a_healthy_match_sends_only_heartbeats() {
    let mut party = gathered_on(preset("rough"), 3, MatchMode::Roam);
    party.bed.nodes.iter_mut().for_each(|node| node.frame_s = 1.0 / 30.0);
    let pairs = [[0, 1], [0, 2], [1, 2]];
    assert!(!party.run_until(90.0, |party| !pairs.iter().all(|&it| is_relayed(party, it, None))));

    // Two players have no use for a relay, so theirs is the cost without one.
    let [two, three] = [2, 3].map(|players| {
        let mut party = gathered_on(preset("perfect"), players, MatchMode::Roam);
        party.run(5.0);
        traffic(&mut party, 7.0)[1].map(|count| count / (players - 1))
    });
    // A part would add at least two bytes to a packet.
    assert!(three[0] <= two[0] && three[1] < two[1] + 2, "{three:?} against {two:?}");
}

/// What an altered game could send: a packet with one part of this kind, which holds a byte and a payload.
fn carrier(party: &Party, [from, to]: [u8; 2], number: u32, part: (u8, u8, &[u8])) -> Vec<u8> {
    let head = [from << 4 | to, 128 | number as u8, 2];
    let body = codec::encode(&(head, (NUMBER, number), part));
    [&FRAMING[..], &link(party, from.into(), to).seal_anything(&body)].concat()
}

#[test]
fn a_relay_cannot_alter_repeat_or_write_what_it_carries() {
    let mut party = gathered(3, MatchMode::Roam);
    let sent = intercept(&mut party, 1);
    let genuine = &sent.iter().find(|datagram| datagram[5] == 0x12).unwrap()[5..];
    let mut altered = genuine.to_vec();
    altered[8] ^= 1;
    let written = link(&party, 0, 2).seal_anything(&genuine[..genuine.len() - 4]);
    let attempts = [(&altered[..], 0), (&written, 0), (genuine, 1), (genuine, 0)];
    for (number, (payload, believed)) in (1 << 30..).zip(attempts) {
        let (before, datagram) =
            (link(&party, 2, 1).heard(), carrier(&party, [0, 2], number, (FORWARDED, 0, payload)));
        assert_eq!(inject(&mut party, 2, 0, &[datagram]), 1);
        assert_eq!(link(&party, 2, 1).heard() - before, believed);
    }
}

#[test]
fn a_relay_carries_only_from_members_to_members_and_at_a_bounded_rate() {
    let payload = [0xab; 100];
    // How many are passed on in 2 s.
    let carried = |per_frame: u32, to: u8, is_genuine: bool| {
        let (mut party, mut count) = (gathered(3, MatchMode::Roam), 0);
        for frame in 0..120 {
            let numbers = (0..per_frame).map(|n| (1 << 30) + frame * per_frame + n);
            let mut flood = Vec::from_iter(
                numbers.map(|n| carrier(&party, [1, 0], n, (FORWARD, to, &payload))),
            );
            flood.iter_mut().for_each(|it| *it.last_mut().unwrap() ^= u8::from(!is_genuine));
            inject(&mut party, 0, 1, &flood);
            count += traffic(&mut party, 1.0 / 60.0)[0][1] / payload.len();
        }
        count
    };
    // An honest player's most is a packet to each of 14 others, at 120 frames a second.
    assert!(carried(28, 2, true) >= 118 * 28);
    // Its 2,000 a second and as many at once, with what wraps them.
    assert!((5900..6400).contains(&carried(200, 2, true)));
    for (to, is_genuine) in [(2, false), (9, true), (200, true), (1, true), (0, true)] {
        assert!(carried(5, to, is_genuine) < 5, "{to}");
    }
}
