//! Real sockets, on loopback only. Each test waits for a state, and asserts nothing about how soon.

use std::net::UdpSocket;
use std::time::Duration;

use super::traffic::{Flow, Traffic};
use super::*;
use shunt_game::{LinkState, MatchCommand, MatchView, Seat};
use shunt_measure::{Extras, Length, Timetable};
use shunt_net::PacketKind;
use shunt_sim::MapId;

fn launch(role: Role) -> Launch {
    let bind = Some(([127, 0, 0, 1], 0).into());
    Launch { role, map: MapId::Flat, no_discovery: true, bind, ..Launch::default() }
}

/// With a data folder that is gone at once.
fn start(role: Role) -> Live {
    let mut live = Live::start_in(tempfile::tempdir().unwrap().path(), launch(role)).unwrap();
    live.rejoin_file = None;
    live
}

fn lan(live: &Live) -> &Lan {
    live.lan.as_ref().unwrap()
}

fn seat(live: &Live) -> Seat {
    live.game.device.peer().unwrap().session().own_seat().clone()
}

fn all_linked(players: &[Live]) -> bool {
    let is_linked = |view: MatchView| {
        let linked =
            view.members.iter().filter(|m| matches!(m.link_state, LinkState::Linked { .. }));
        linked.count() == players.len() - 1
    };
    players.iter().all(|live| live.game.match_view().is_some_and(is_linked))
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
    let guest = start(Role::Join(lan(&host).address()));
    let mut players = [host, guest];
    play_until(&mut players, all_linked);
    players
}

#[test]
#[cfg(target_os = "linux")]
fn a_socket_that_fails_for_good_is_replaced_on_a_new_port_and_the_player_stays() {
    let mut players = pair();
    let (before, old) = (seat(&players[1]), lan(&players[1]).address());
    let _keeps_the_port = players[1].lan.as_ref().unwrap().socket.sabotage();
    play_until(&mut players, |players| {
        let reached_at =
            players[0].game.device.peer().unwrap().session().link(before.id).unwrap().address;
        reached_at != old && reached_at == lan(&players[1]).address()
    });
    players[0].game.command(MatchCommand::Timetable(7));
    play_until(&mut players, |players| {
        let ledger = players[1].game.device.peer().unwrap().session().ledger();
        ledger.timetable().is_some_and(|timetable| timetable.packed == 7)
    });
    let after = seat(&players[1]);
    assert_eq!((after.number, after.restarts), (before.number, before.restarts));
}

#[test]
fn traffic_is_counted_by_player_and_by_kind() {
    let mut players = pair();
    let stranger = UdpSocket::bind("127.0.0.1:0").unwrap();
    stranger.send_to(&[9; 30], lan(&players[0]).address()).unwrap();
    play_until(&mut players, |players| {
        lan(&players[0]).traffic.by_kind.contains_key(&PacketKind::Rejected)
    });
    let Traffic { total, by_player, by_kind } = &lan(&players[0]).traffic;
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
    let trouble = |now| lan(&live).diagnose(&live.game.device, now);
    assert_eq!([trouble(1.0), trouble(4.9)], [None, Some(Trouble::Unreachable)]);
    assert!(matches!(live.check_admission(11.0), Err(Error::NoAnswer(_, Trouble::Unreachable))));
}

#[test]
fn a_player_who_is_left_alone_is_told_so_for_a_while() {
    let [host, _guest] = pair();
    let trouble = |later_s| lan(&host).diagnose(&host.game.device, host.game.now() + later_s);
    assert_eq!([trouble(4.0), trouble(60.0)], [Some(Trouble::Quiet), None]);
}

#[test]
fn a_killed_player_is_offered_its_match_and_one_who_left_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let offer = || LastMatch::load_from(folder.path(), &launch(Role::Solo));
    let host = Live::start_in(folder.path(), launch(Role::Host)).unwrap();
    let guest = start(Role::Join(lan(&host).address()));
    let mut players = vec![guest, host];
    play_until(&mut players, |players| all_linked(players) && offer().is_some());
    let before = seat(&players.pop().unwrap());

    let again = offer().unwrap().rejoin(launch(Role::Solo));
    players.push(Live::start_in(folder.path(), again).unwrap());
    play_until(&mut players, all_linked);
    let after = seat(&players[1]);
    assert_eq!((after.id, after.number), (before.id, before.number));
    players.pop().unwrap().finish().unwrap();
    assert_eq!(offer(), None);
}

#[test]
fn the_later_copy_of_a_data_folder_gets_an_identity_and_keeps_it() {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let name = launch(Role::Host).profile.name;
    for folder in &folders {
        StoredIdentity::claim(folder.path(), &name, [8; 32]).unwrap();
    }
    let host = Live::start_in(folders[0].path(), launch(Role::Host)).unwrap();
    let (join, original) = (launch(Role::Join(lan(&host).address())), seat(&host));
    let mut players = vec![host, Live::start_in(folders[1].path(), join).unwrap()];
    play_until(&mut players, all_linked);
    let copy = seat(&players.pop().unwrap());
    assert!(seat(&players[0]) == original && copy.id != original.id);
    assert_eq!(seat(&Live::start_in(folders[1].path(), launch(Role::Host)).unwrap()).id, copy.id);
}

#[test]
fn a_pause_in_solo_play_leaves_no_trace_in_the_game() {
    let mut players = [start(Role::Solo)];
    let vehicles = |live: &Live| live.game.view().map_or(Vec::new(), |view| view.vehicles.clone());
    let is_whole = |live: &Live| {
        vehicles(live).iter().filter(|it| it.mode != shunt_game::replication::Mode::Ghost).count()
            == 4
    };
    play_until(&mut players, |players| is_whole(&players[0]));
    let [live] = &mut players;
    live.game.set_paused(true);
    let state = |live: &Live| {
        let motions: Vec<_> = vehicles(live).iter().map(|it| it.motion).collect();
        (live.game.now(), live.game.match_view().unwrap().phase, motions)
    };
    let before = state(live);
    // Longer than the silence that makes a ghost.
    let pause = Duration::from_millis(2500);
    std::thread::sleep(pause);
    live.frame(Controls { throttle: 1.0, ..Controls::default() }).unwrap();
    assert_eq!(state(live), before);
    let resumed = Instant::now();
    live.game.set_paused(false);
    assert!(live.game.now() - before.0 <= resumed.elapsed().as_secs_f64());
    live.frame(Controls::default()).unwrap();
    assert!(is_whole(live) && live.game.now() > before.0);
    assert!(live.game.real_time() - live.game.now() >= pause.as_secs_f64());
}

#[test]
fn a_match_that_others_can_join_never_pauses() {
    let mut host = start(Role::Host);
    host.game.set_paused(true);
    assert!(!host.game.is_paused());
}

#[test]
fn a_match_greets_as_a_benchmark_from_its_setting_up_until_it_stops() {
    let mut players = pair();
    let are_benchmarks = |players: &[Live]| {
        let is_benchmark =
            |live: &Live| live.game.device.peer().unwrap().session().state.is_benchmark;
        players.iter().map(is_benchmark).collect::<Vec<_>>()
    };
    assert_eq!(are_benchmarks(&players), [false, false]);
    players[0].benchmark.is_awaited = true;
    // Each is told what would spoil the other's run.
    play_until(&mut players, |players| {
        let mut lists = players.iter().map(|live| live.benchmark.participant.devices());
        lists.all(|devices| devices.iter().filter_map(|it| it.spoilers).count() == 2)
    });
    assert_eq!(are_benchmarks(&players), [true, true]);
    players[0].benchmark.is_awaited = false;
    players[0].benchmark.start(Timetable::new(Length::QUICK, Extras::default()));
    play_until(&mut players, |players| players[1].benchmark.progress().is_some());
    players[1].benchmark.stop();
    play_until(&mut players, |players| are_benchmarks(players) == [false, false]);
}
