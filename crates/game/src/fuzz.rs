//! Arbitrary bytes for everything that reads the network. `fuzz/` and the tests below share it.

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::sync::LazyLock;

use glam::Vec2;

use super::{Applicant, Directory, MatchMode, Peer, Profile, Rules, Seat, Session, SharedState};
use crate::replication::{Method, Tuning};
use shunt_net::{
    FRAMING_BYTES, Identity, MAX_DATAGRAM_BYTES, MAX_PLAYERS, MAX_SEATS, PacketKind, Relayed,
    Source, Transmit, unbundle,
};
use shunt_sim::{Controls, MapId, Motion, PropGroup, PropKind};

/// Ends one packet and begins the next.
const SEPARATOR: u8 = 0xa5;
const MOST_PACKETS: usize = 8;
const FRAME_S: f64 = 0.05;
/// The two players first talk for this many frames, so that each has a replica of the other.
const HONEST_FRAMES: u32 = 4;
const FIRST_PACKET_AT: f64 = FRAME_S * (HONEST_FRAMES + 1) as f64;
/// Long enough for a few refused packets to make a player unreachable.
const PACKET_GAP_S: f64 = 0.7;
/// Only a label: no socket is opened.
const ADDRESS: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 1));

static IDENTITIES: LazyLock<[Identity; 3]> =
    LazyLock::new(|| [1, 2, 3].map(|n| Identity::new([n * 8; 32], 0, n.into())));

pub fn exercise(bytes: &[u8]) {
    host_after(bytes.split(|&byte| byte == SEPARATOR).take(MOST_PACKETS));
}

/// Each packet comes first from a stranger, and then with the tag of an admitted player.
fn host_after<'a>(packets: impl IntoIterator<Item = &'a [u8]>) -> Peer {
    let [mut host, guest] = pair();
    let mut applicant = applicant(1);
    for (now, body) in (0..).map(|n| FIRST_PACKET_AT + f64::from(n) * PACKET_GAP_S).zip(packets) {
        PacketKind::of::<SharedState>(body);
        Directory::new().handle_packet(body, ADDRESS, now);
        assert!(applicant.handle_packet(body, ADDRESS, now).is_none(), "a forged welcome");
        assert!(host.handle_packet(body, ADDRESS, now).is_none(), "a stranger was believed");
        for link in guest.session().links() {
            host.handle_packet(&link.seal_anything(body), ADDRESS, now);
        }
        for Relayed { relay, arrived, payload } in host.session_mut().poll_relayed() {
            for packet in unbundle(&payload) {
                let sender = host.handle_packet(&packet, Source::Relay(relay), arrived);
                assert!(sender.is_none(), "a relay's forgery was believed");
            }
        }
        for now in [now, now + 0.2] {
            let sent = run_frame(&mut host, now);
            assert!(sent.iter().all(|it| FRAMING_BYTES + it.payload.len() <= MAX_DATAGRAM_BYTES));
            check(&host, now);
        }
    }
    host
}

fn check(host: &Peer, now: f64) {
    let is_finite = |Motion { position, rotation, velocity, spin }: Motion| {
        (position + velocity + spin).is_finite() && rotation.is_finite()
    };
    let session = host.session();
    assert!(session.own_seat().is_here() && session.seats().count() <= MAX_SEATS);
    assert!(session.seats().all(Seat::is_possible));
    assert!(session.ledger().records().all(|(_, record)| record.is_possible()));
    assert!(
        session.ledger().round().is_none_or(|round| round.rules.map == host.vehicles.map().id
            || round.rules.mode == MatchMode::Roam)
    );
    assert!(host.match_view(now).own().is_some());
    for vehicle in host.view().vehicles {
        assert!(is_finite(vehicle.motion) && vehicle.damage.is_possible(), "{vehicle:?}");
    }
    assert!(host.match_view(now).wrecks.len() <= MAX_PLAYERS.into());
    let props = host.view().props;
    let map = host.vehicles.map();
    assert!(props.len() == PropKind::ALL.len() || props.len() > map.props.len());
    assert!(props.iter().all(|prop| is_finite(prop.motion)), "{props:?}");
}

/// A host and its guest.
fn pair() -> [Peer; 2] {
    let state = SharedState::new(Rules::new(MatchMode::Race, MapId::Flat));
    let mut host = shunt_net::Session::host(&IDENTITIES[0], Profile::default(), 1, state);
    let guest = admit(&mut host, applicant(1), 0.0);
    let mut pair =
        [host, guest].map(|session| Peer::new(Session(session), Tuning::of(Method::Shunt), 0.0));
    let props =
        PropKind::ALL.map(|kind| PropGroup::one(kind, Vec2::X * 3.0 * f32::from(kind as u8)));
    let props = MapId::Flat.load().lay_out(&props);
    pair.iter_mut().for_each(|peer| peer.vehicles.set_props(&props));
    for now in (1..=HONEST_FRAMES).map(|frame| f64::from(frame) * FRAME_S) {
        for (from, to) in [(0, 1), (1, 0)] {
            for sent in run_frame(&mut pair[from], now) {
                pair[to].handle_packet(&sent.payload, ADDRESS, now);
            }
        }
    }
    // A third player, who never speaks, gives the host someone to relay to.
    admit(pair[0].session_mut(), applicant(2), FIRST_PACKET_AT);
    pair
}

fn applicant(n: usize) -> Applicant {
    Applicant::new(IDENTITIES[n].clone(), Profile::default(), ADDRESS)
}

fn admit(
    host: &mut shunt_net::Session<SharedState>,
    mut applicant: Applicant,
    now: f64,
) -> shunt_net::Session<SharedState> {
    let session = (0..2).find_map(|_| {
        host.handle_packet(&applicant.poll_transmit(now)?.payload, ADDRESS, now);
        host.poll_replies().find_map(|reply| applicant.handle_packet(&reply.payload, ADDRESS, now))
    });
    session.expect("a probe and a join get anyone into an open match")
}

fn run_frame(peer: &mut Peer, now: f64) -> Vec<Transmit> {
    peer.update(now, &mut Controls::default());
    let written = peer.poll_transmits().into_iter().map(|packet| (None, packet)).collect();
    peer.session_mut().route(written, now).into_iter().map(|(_, packet)| packet).collect()
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::{Damage, Goal, MatchCommand, Team};
    use shunt_net::PlayerId;
    use shunt_sim::Kind;

    const TAG_BYTES: usize = 4;

    /// The bodies of packets that the guest could send next: it and a prop in other places, one
    /// with each kind of event that it would write about the match, one that tells of its wreck, and
    /// one each that starts a cup, and a game of football with a goal in it.
    static GENUINE: LazyLock<[Vec<u8>; 5]> = LazyLock::new(|| {
        let body = |mut guest: Peer| {
            let payload = run_frame(&mut guest, FIRST_PACKET_AT).remove(0).payload;
            payload[..payload.len() - TAG_BYTES].to_vec()
        };
        let [_, mut moved] = pair();
        let place = MapId::Flat.load().resting(Kind::Car, 500.0, 500.0, Vec3::X);
        moved.vehicles.place_vehicle(Kind::Car, place);
        let thrown =
            Motion { position: Vec3::new(-200.0, 9.0, 0.0), velocity: Vec3::Y * 2.0, ..place };
        moved.vehicles.teleport_prop(0, thrown);

        let starting = |mode| {
            let [_, mut guest] = pair();
            let rules = Rules::new(mode, MapId::Flat);
            guest.session_mut().amend_setup(|setup| setup.rules = rules);
            crate::rules::start_round(guest.session_mut(), 4.0);
            guest
        };
        let mut leading = starting(MatchMode::Knockout);
        for command in [MatchCommand::Ready(true), MatchCommand::Timetable(7)] {
            leading.handle_command(command, 0.0);
        }

        let [_, mut wrecked] = pair();
        let damage = Damage::new([1, 2, 3, 0], Damage::WRECK_LEVEL);
        wrecked.session_mut().report_damage(damage, Some(PlayerId(0)), 0.0);
        let wrecked = wrecked.poll_transmits().remove(0).payload;

        let [cup, football] = [MatchMode::Cup, MatchMode::Football].map(|mode| {
            let mut leading = starting(mode);
            let (round, team) = (leading.session().ledger().round_id(), Team::Blue);
            leading.session_mut().claim_goal(Goal {
                round,
                kick_off: 0,
                term: Default::default(),
                time_ms: 1,
                team,
                by: None,
            });
            body(leading)
        });
        [body(moved), body(leading), wrecked[..wrecked.len() - TAG_BYTES].to_vec(), cup, football]
    });

    #[test]
    fn the_unchanged_packets_reach_replication_and_the_ledger() {
        let [moved, told, wrecked, cup, football] =
            GENUINE.each_ref().map(|body| host_after([&body[..]]));
        assert!((moved.view().vehicles[1].motion.position.x - 500.0).abs() < 1.0);
        assert!(wrecked.view().vehicles[1].damage.is_wreck());
        assert_eq!(wrecked.match_view(FIRST_PACKET_AT).wrecks[0].by, Some(PlayerId(0)));
        assert!((moved.view().props[0].motion.position.x + 200.0).abs() < 1.0);
        assert_eq!(cup.match_view(FIRST_PACKET_AT).cup.unwrap().round, 1);
        assert_eq!(football.match_view(FIRST_PACKET_AT).football.unwrap().goals, [0, 1]);
        let ledger = told.session().ledger();
        assert_eq!(ledger.round().unwrap().rules.mode, MatchMode::Knockout);
        assert_eq!((ledger.records().count(), ledger.timetable().unwrap().packed), (2, 7));
    }

    /// A ping, a broken path to player 2, four bytes for that player, and a bundle that was brought.
    const RELAYING: &[u8] = &[
        0x10, 128, 5, 3, 99, 4, 5, 4, 6, 2, 4, 9, 9, 9, 9, 7, 40, 10, 0, 0, 2, 0, 0x20, 1, 9, 9, 9,
        9,
    ];

    #[test]
    fn the_unchanged_relaying_packet_is_taken_to_pass_on() {
        let host = host_after([RELAYING]);
        assert_eq!(host.match_view(FIRST_PACKET_AT).members[1].relay, Some(PlayerId(0)));
    }

    proptest! {
        #[test]
        fn no_change_to_a_genuine_packet_breaks_a_peer(
            (which, changes) in (0..=GENUINE.len(), vec(any::<(usize, u8)>(), 1..5)),
        ) {
            let mut body = GENUINE.get(which).map_or(RELAYING, Vec::as_slice).to_vec();
            let length = body.len();
            changes.into_iter().for_each(|(at, byte)| body[at % length] = byte);
            host_after([&body[..]]);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(40))]

        #[test]
        fn no_bytes_break_a_peer(bytes in vec(prop_oneof![1 => Just(SEPARATOR), 20 => any::<u8>()], 0..200)) {
            exercise(&bytes);
        }
    }
}
