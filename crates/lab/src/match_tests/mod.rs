//! Whole matches on a virtual network, in virtual time.

mod admission;
mod benchmark;
mod cup;
mod damage;
mod driving;
mod football;
mod knockout;
mod lost_links;
mod outages;
mod pickups;
mod places;
mod reconnect;
mod relay;
mod reset;
mod rounds;
mod survival;

use glam::Vec3;

use crate::soak::Party;
use crate::tests::preset;
use shunt_game::{MatchCommand, MatchMode, Outcome, Peer, Phase, Profile, Rules, VehicleView, Via};
use shunt_net::Refusal;
use shunt_net::emulator::Conditions;
use shunt_sim::{Controls, Kind, MapId, Motion};

fn rules(mode: MatchMode) -> Rules {
    Rules::new(mode, MapId::Flat)
}

fn gathered(players: usize, mode: MatchMode) -> Party {
    gathered_on(preset("lan"), players, mode)
}

/// Players join one by one, so each one's number is its index.
fn gathered_on(link: Conditions, players: usize, mode: MatchMode) -> Party {
    let mut party = Party::new(link.into(), 1, MapId::Flat, mode);
    for _ in 1..players {
        let player = party.join_through(0);
        assert!(party.run_until(8.0, |party| party.peer(player).is_some()));
    }
    party.run(3.0);
    assert!(party.run_until(3.0, |party| party.all_see(&Vec::from_iter(0..players))));
    party
}

/// A one-lap race or a 20 s derby, between bots.
fn start_round(party: &mut Party, mode: MatchMode) {
    (0..party.bed.nodes.len()).for_each(|player| party.hand_to_bot(player));
    start(party, Rules { laps: 1, length_s: 20, ..rules(mode) });
}

fn start(party: &mut Party, rules: Rules) {
    party.command(0, MatchCommand::Rules(rules));
    party.command(0, MatchCommand::Start);
}

fn peer_mut(party: &mut Party, player: usize) -> &mut Peer {
    party.bed.nodes[player].device.peer_mut().unwrap()
}

/// On the flat, at x and z.
fn place(party: &mut Party, player: usize, [x, z]: [f32; 2], towards: Vec3, speed: f32) {
    let peer = peer_mut(party, player);
    let kind = peer.session().profile().kind;
    let resting = MapId::Flat.load().resting(kind, x, z, towards);
    peer.vehicles.place_vehicle(kind, Motion { velocity: towards * speed, ..resting });
}

fn refusal(party: &Party, player: usize) -> Option<Refusal> {
    party.bed.nodes[player].device.refusal()
}

fn results(party: &mut Party) -> Vec<String> {
    assert!(party.run_until(120.0, |party| party.common_results().is_some()), "no common results");
    party.common_results().unwrap()
}

fn phase(party: &Party, player: usize) -> Phase {
    party.view(player).unwrap().phase
}

/// In true time, as the player believes it.
fn start_time(party: &Party, player: usize) -> f64 {
    let round = party.peer(player).unwrap().session().ledger().round().unwrap();
    party.bed.nodes[player].clock.true_time(round.starts_at)
}

/// A player's vehicle on the viewer's screen.
fn shown(party: &Party, viewer: usize, player: usize) -> Option<VehicleView> {
    let mut vehicles = party.peer(viewer)?.view().vehicles.into_iter();
    vehicles.find(|vehicle| vehicle.profile.name == format!("P{player}"))
}

/// Runs a player alone for a second, and keeps its datagrams off the network.
fn intercept(party: &mut Party, player: usize) -> Vec<Vec<u8>> {
    let (now, mut datagrams) = (party.now(player), Vec::new());
    let mut flat_out = Controls { throttle: 1.0, ..Controls::default() };
    for frame in 1..=60 {
        let device = &mut party.bed.nodes[player].device;
        for sent in device.update(now + f64::from(frame) / 60.0, &mut flat_out) {
            if let Via::Socket { datagram, .. } = sent.via {
                datagrams.push(datagram);
            }
        }
    }
    party.bed.nodes[player].clock.offset += 1.0;
    assert!(datagrams.len() > 2);
    datagrams
}

/// How many of the datagrams a player believes, when they come from the address of `from`.
fn inject(party: &mut Party, to: usize, from: usize, datagrams: &[Vec<u8>]) -> usize {
    let (now, from) = (party.now(to), party.bed.nodes[from].address);
    let device = &mut party.bed.nodes[to].device;
    datagrams.iter().filter_map(|datagram| device.handle_datagram(datagram, from, now)).count()
}
