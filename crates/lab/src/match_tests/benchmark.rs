//! The benchmark of real devices, against the truth that only a virtual network has.

use std::collections::BTreeMap;

use super::gathered_on;
use crate::soak::Party;
use crate::tests::preset;
use crate::trajectory::Trajectory;
use shunt_game::{BotPilot, MatchCommand, MatchMode, Profile, Rules};
use shunt_measure::totals::CRASHES;
use shunt_measure::{
    BenchmarkResult, DATA, ERROR, Extras, Participant, Recording, Report, Sample, Summary,
    Timetable, Traffic, mean, shown,
};
use shunt_net::Identity;
use shunt_net::emulator::Conditions;
use shunt_sim::{Kind, MapId};

#[derive(Default)]
struct Phone {
    participant: Participant,
    recording: Recording,
    sent: [u64; 2],
    /// In true time.
    own: Trajectory,
    /// Where the first two phones drew each other while they measured, by phase.
    drawn: BTreeMap<String, Vec<(f64, glam::Vec3)>>,
}

/// Each second, `meanwhile` is given the benchmark's age.
fn run(party: &mut Party, length: &str, seed: u64, meanwhile: fn(&mut Party, u32)) -> Vec<Phone> {
    let timetable =
        Timetable { run: 1, length: length.parse().unwrap(), extras: Extras::default() };
    let mut phones = Vec::from_iter(party.bed.nodes.iter().map(|_| Phone::default()));
    for (index, node) in (0..).zip(&mut party.bed.nodes) {
        node.pilot = Box::new(Participant::pilot(seed * 16 + index));
    }
    party.command(0, MatchCommand::Timetable(timetable.pack()));
    let began = party.bed.time;
    for second in 1..timetable.seconds() as u32 + 16 {
        while let Some(frame) = party.bed.step(began + f64::from(second)) {
            let (t, now) = (party.bed.time, party.now(frame.node));
            let (node, phone) = (&mut party.bed.nodes[frame.node], &mut phones[frame.node]);
            let view = node.device.peer().unwrap().view();
            phone.participant.update(&mut node.device, &view, &phone.recording, false, now);
            for packet in frame.packets {
                phone.sent = [phone.sent[0] + 1, phone.sent[1] + packet.bytes as u64];
            }
            phone.own.push(node.clock.true_time(view.time), view.vehicles[0].motion);
            let at = phone.participant.progress().and_then(|it| timetable.position(it.age_s));
            if let Some(mark) = at.map(|at| timetable.mark(at))
                && mark.elapsed_s >= (mark.length_s / 4.0).min(10.0)
            {
                let drawn = (node.clock.true_time(view.time), view.vehicles[1].motion.position);
                phone.drawn.entry(mark.name).or_default().push(drawn);
            }
            if phone.recording.samples.last().is_none_or(|last| t >= last.t.floor() + 1.0) {
                let links = node.device.peer().unwrap().session().device_links();
                let others = Some(links.filter(|link| link.is_reachable(now)).count() as u8);
                let socket = Traffic::from_totals([phone.sent[0], phone.sent[1], 0, 0]);
                let mut sample = Sample { t, others, socket, ..Sample::default() };
                phone.participant.complete(&mut sample, false);
                phone.recording.push(sample);
            }
        }
        meanwhile(party, second);
    }
    phones
}

fn result(phone: &Phone) -> BenchmarkResult {
    Summary::of(&phone.recording).benchmarks.remove(0)
}

fn in_a_derby(link: Conditions, players: usize) -> Party {
    let mut party = gathered_on(link, players, MatchMode::Derby);
    party.command(0, MatchCommand::Rules(Rules::new(MatchMode::Derby, MapId::Island)));
    party
}

#[test]
fn the_error_is_the_true_one_over_a_lossy_link_and_its_exchange_costs_no_phase_anything() {
    let mut party = in_a_derby(Conditions { loss: 0.2, ..preset("typical") }, 2);
    let phones = run(&mut party, "2x8", 1, |_, _| {});
    for (viewer, rival) in [(&phones[0], &phones[1]), (&phones[1], &phones[0])] {
        for phase in &result(viewer).phases[1..] {
            let drawn = viewer.drawn[&phase.name].iter();
            let errors = drawn.map(|&(t, at)| f64::from(at.distance(rival.own.at(t).position)));
            let (truth, found) = (mean(errors).unwrap() * 100.0, phase.costs[ERROR].unwrap().value);
            assert!((found / truth - 1.0).abs() < 0.1, "{}: {found} for {truth}", phase.name);
            // One part of a track would add 0.06.
            assert!(phase.name == "shunt" || phase.costs[DATA].unwrap().value < 1.45, "{phase:?}");
        }
        assert!(result(viewer).phases[0].costs[DATA].is_ok_and(|idle| idle.value < 0.12));
        assert!(viewer.recording.accuracy.iter().all(|it| it.points > 365));
        let sent = viewer.recording.results[&1][1].result.as_ref().unwrap();
        assert_eq!(sent.conclusion("hybrid"), result(rival).conclusion("hybrid"));
    }
}

#[test]
fn a_device_that_drops_out_is_marked_and_the_others_results_reach_the_host() {
    let mut party = in_a_derby(preset("lan"), 3);
    let device = party.peer(0).unwrap().session().own_seat().device;
    let (bot, profile) = (Identity::new([9; 32], 0, device), Profile::new("Bot", 5, Kind::Car));
    party.bed.nodes[0].device.add_bot(bot, profile, BotPilot::new(1));
    let phones = run(&mut party, "3x4", 1, |party, second| {
        if second == 7 {
            party.kill(2);
        }
    });
    let text = Report::new(vec![(String::new(), phones[0].recording.clone())]).to_text();
    assert!(text.contains("P2 dropped out in round 1.") && !text.contains("Bot"), "{text}");
    assert!(text.contains("(P1): Against hybrid, shunt ") && !text.contains("(P2)"), "{text}");
    // The host's bot is a rival to the guest alone.
    let points = [0, 1].map(|phone| phones[phone].recording.accuracy.last().unwrap().points);
    assert!(points[0] > 175 && points[0] <= 194 && points[1] > 350, "{points:?}");
    assert!(result(&phones[0]).phases[1..].iter().all(|phase| phase.costs[ERROR].is_ok()));
}

/// It prints the figures of docs/recordings.md.
#[test]
#[ignore = "it plays 24 minutes for each of 3 seeds"]
fn a_standard_benchmark_has_20_crashes_for_each_method() {
    for seed in 0..3 {
        let phones = run(&mut in_a_derby(preset("lan"), 2), "standard", seed, |_, _| {});
        for phase in &result(&phones[0]).phases[1..] {
            let crashes: u32 = phase.total(CRASHES).unwrap().parse().unwrap();
            println!("{seed} {}: {crashes} crashes, {} cm", phase.name, shown(phase.costs[ERROR]));
            assert!(crashes >= 20);
        }
    }
}
