//! Real sockets, on loopback only. Each test waits for a state, and asserts nothing about how soon.

use std::net::UdpSocket;
use std::time::Duration;

use super::*;
use crate::game::Contact;
use crate::net::PacketKind;

fn start(role: Role) -> Live {
    let bind = Some(([127, 0, 0, 1], 0).into());
    Live::start_as(
        Launch { role, map: MapId::Flat, discovery: false, bind, ..Launch::default() },
        None,
    )
    .unwrap()
}

fn play_until(players: &mut [Live], is_done: impl Fn(&[Live]) -> bool) {
    let began = Instant::now();
    while !is_done(players) {
        assert!(began.elapsed() < Duration::from_secs(60), "it never happened");
        players.iter_mut().for_each(|live| live.frame(Controls::default()).unwrap());
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn pair() -> [Live; 2] {
    let host = start(Role::Host);
    let guest = start(Role::Join(host.address().unwrap()));
    let mut players = [host, guest];
    let is_linked = |view: MatchView| {
        view.members.iter().any(|member| matches!(member.contact, Contact::Linked { .. }))
    };
    play_until(&mut players, |players| {
        players.iter().all(|live| live.match_view().is_some_and(is_linked))
    });
    players
}

#[test]
#[cfg(target_os = "linux")]
fn a_socket_that_fails_for_good_is_replaced_on_a_new_port_and_the_player_stays() {
    let mut players = pair();
    let seat = |live: &Live| live.device.peer().unwrap().session().own_seat().clone();
    let (before, old) = (seat(&players[1]), players[1].address());
    let _keeps_the_port = players[1].lan.as_ref().unwrap().socket.sabotage();
    play_until(&mut players, |players| {
        let reached_at =
            players[0].device.peer().unwrap().session().link(before.id).unwrap().address;
        Some(reached_at) != old && Some(reached_at) == players[1].address()
    });
    players[0].order(Order::Plan(7));
    play_until(&mut players, |players| players[1].plan().is_some_and(|(value, _)| value == 7));
    let after = seat(&players[1]);
    assert_eq!((after.number, after.restarts), (before.number, before.restarts));
}

#[test]
fn traffic_is_counted_by_player_and_by_kind() {
    let mut players = pair();
    let stranger = UdpSocket::bind("127.0.0.1:0").unwrap();
    stranger.send_to(&[9; 30], players[0].address().unwrap()).unwrap();
    play_until(&mut players, |players| {
        players[0].traffic().by_kind.contains_key(&PacketKind::Rejected)
    });
    let Traffic { total, by_player, by_kind } = players[0].traffic();
    assert_eq!(
        by_kind[&PacketKind::Rejected],
        Flow { received_packets: 1, received_bytes: 30, ..Flow::default() }
    );
    assert_eq!(
        total.sent_bytes,
        by_player[&1].sent_bytes + by_kind[&PacketKind::Handshake].sent_bytes
    );
    assert_eq!(total.received_bytes, by_kind.values().map(|flow| flow.received_bytes).sum::<u64>());
}

#[test]
fn when_sends_vanish_the_cause_is_named_within_5_s() {
    let void = UdpSocket::bind("127.0.0.1:0").unwrap();
    let mut live = start(Role::Join(void.local_addr().unwrap()));
    live.frame(Controls::default()).unwrap();
    let trouble = |now| live.lan.as_ref().unwrap().trouble(&live.device, now);
    assert_eq!([trouble(1.0), trouble(4.9)], [None, Some(Trouble::Unreachable)]);
    assert!(matches!(live.check_admission(11.0), Err(Error::NoAnswer(_, Trouble::Unreachable))));
}

#[test]
fn a_player_who_is_left_alone_is_told_so_for_a_while() {
    let [host, _guest] = pair();
    let trouble = |later_s| host.lan.as_ref().unwrap().trouble(&host.device, host.now() + later_s);
    assert_eq!([trouble(4.0), trouble(60.0)], [Some(Trouble::Quiet), None]);
}
