//! One benchmark on one device: its phases, the exchange of tracks after each, and of results.

use std::collections::BTreeMap;

use super::tracks::Tracks;
use crate::battery::Gauge;
use crate::phases::BenchmarkResult;
use crate::recording::{Accuracy, DeviceResult, Recording, Sample};
use crate::timetable::{BenchmarkPhase, PhasePosition, Timetable};
use shunt_game::{BenchmarkEvent, Device, Link, Session, View};
use shunt_net::PlayerId;

/// Tracks are exchanged while the next phase settles, for this long at most. The exchange ends this
/// long before the measuring begins, for its last packets to arrive.
const LONGEST_EXCHANGE_S: f64 = 5.0;
const QUIET_S: f64 = 0.25;
/// How long a device waits for the others' results.
const RESULTS_WAIT_S: f64 = 10.0;

pub(super) struct Run {
    pub timetable: Timetable,
    phase: Option<BenchmarkPhase>,
    stage: Stage,
    accuracy: Vec<Accuracy>,
    /// How many of those are in samples.
    recorded: usize,
    has_exchanged: bool,
    others: BTreeMap<PlayerId, OtherDevice>,
}

/// Each `f64` is the benchmark's age at which the stage ends, or for results the time.
enum Stage {
    Settling,
    Measuring(Box<Tracks>, f64),
    Comparing(Box<Tracks>, f64),
    AwaitingResults(Box<DeviceResult>, f64),
    Over { results: Vec<DeviceResult>, is_recorded: bool },
}

#[derive(Default)]
struct OtherDevice {
    name: String,
    dropped_in_round: Option<u8>,
    /// Of its results. Empty until one has come.
    parts: Vec<Option<Vec<u8>>>,
}

impl OtherDevice {
    fn has_reported(&self) -> bool {
        !self.parts.is_empty() && self.parts.iter().all(Option::is_some)
    }
}

impl Run {
    pub(super) fn new(timetable: Timetable) -> Self {
        let (phase, accuracy, recorded, has_exchanged, others) = Default::default();
        Self { timetable, phase, stage: Stage::Settling, accuracy, recorded, has_exchanged, others }
    }

    pub(super) fn is_over(&self) -> bool {
        matches!(self.stage, Stage::Over { .. })
    }

    pub(super) fn handle_event(&mut self, from: PlayerId, event: BenchmarkEvent) {
        self.has_exchanged = true;
        match (event, &mut self.stage, self.others.get_mut(&from)) {
            (
                BenchmarkEvent::Track(part),
                Stage::Measuring(tracks, _) | Stage::Comparing(tracks, _),
                _,
            ) => tracks.handle_part(from, part),
            (BenchmarkEvent::Results { run, index, count, bytes }, _, Some(other))
                if run == self.timetable.run =>
            {
                other.parts.resize(count.into(), None);
                other.parts[usize::from(index)] = Some(bytes);
            }
            _ => {}
        }
    }

    /// `age_s` is `None` once it has been stopped.
    pub(super) fn update(
        &mut self,
        device: &mut Device,
        view: &View,
        recording: &Recording,
        age_s: Option<f64>,
        now: f64,
    ) {
        let age_s = age_s.unwrap_or(f64::INFINITY);
        let position = self.timetable.position(age_s);
        self.apply(device, position.map(|at| at.phase));
        if let Some((at, owner)) = position.zip(device.peer()) {
            self.note_absences(owner.session(), at, now);
        }
        if let Stage::Measuring(tracks, _) = &mut self.stage {
            tracks.handle_frame(device, view);
        }
        let mark = position.map(|at| self.timetable.mark(at));
        self.stage = match std::mem::replace(&mut self.stage, Stage::Settling) {
            Stage::Settling if age_s >= self.timetable.seconds() => {
                Stage::AwaitingResults(self.send_results(device, recording), now + RESULTS_WAIT_S)
            }
            Stage::Settling => match mark.filter(|_| self.phase != Some(BenchmarkPhase::Idle)) {
                Some(mark) if mark.elapsed_s >= mark.settling_s() => {
                    let end_s = age_s - mark.elapsed_s + mark.length_s;
                    let mut tracks = Box::new(Tracks::new(mark));
                    tracks.handle_frame(device, view);
                    Stage::Measuring(tracks, end_s)
                }
                _ => Stage::Settling,
            },
            Stage::Measuring(tracks, end_s) if age_s >= end_s => {
                self.send_tracks(device, &tracks);
                let exchange_s = LONGEST_EXCHANGE_S.min(tracks.mark.settling_s() - QUIET_S);
                Stage::Comparing(tracks, end_s + exchange_s)
            }
            Stage::Comparing(tracks, end_s) if age_s >= end_s => {
                device.peers_mut().for_each(|peer| peer.session_mut().withdraw_benchmark_events());
                self.accuracy.extend(tracks.accuracy());
                Stage::Settling
            }
            Stage::AwaitingResults(own, until) if now >= until || self.has_all_results(device) => {
                device.peers_mut().for_each(|peer| peer.session_mut().withdraw_benchmark_events());
                Stage::Over { results: self.results(*own), is_recorded: false }
            }
            stage => stage,
        };
    }

    fn apply(&mut self, device: &mut Device, phase: Option<BenchmarkPhase>) {
        if std::mem::replace(&mut self.phase, phase) != phase
            && let Some(phase) = phase
        {
            device.set_tuning(phase.tuning());
        }
        // In every frame, since a bot can be added and a player readmitted during a phase.
        for peer in device.peers_mut() {
            peer.vehicles.mute(phase == Some(BenchmarkPhase::Idle));
            // A wreck comes back elsewhere, and that one jump would outweigh a phase's error.
            peer.vehicles.set_shielded(phase.is_some());
        }
    }

    fn note_absences(&mut self, session: &Session, at: PhasePosition, now: f64) {
        let present = || session.device_links().filter(|link| link.is_reachable(now));
        for Link { seat, .. } in present() {
            self.others.entry(seat.number).or_default().name.clone_from(&seat.profile.name);
        }
        for (&player, other) in &mut self.others {
            if !present().any(|link| link.seat.number == player) {
                other.dropped_in_round.get_or_insert(at.round);
            }
        }
    }

    fn send_tracks(&mut self, device: &mut Device, tracks: &Tracks) {
        self.has_exchanged = true;
        for session in device.peers_mut().map(|peer| peer.session_mut()) {
            for part in tracks.parts_of(session.number()) {
                session.post_benchmark_event(&BenchmarkEvent::Track(part));
            }
        }
    }

    fn send_results(&mut self, device: &mut Device, recording: &Recording) -> Box<DeviceResult> {
        let (run, samples) = (self.timetable.run, &recording.samples[..]);
        let all = BenchmarkResult::all_in(samples, &self.accuracy, &Gauge::of(samples));
        let mut own = DeviceResult {
            run,
            model: Some(recording.model().into()),
            result: all.into_iter().rfind(|result| result.run == run),
            ..DeviceResult::default()
        };
        if let Some(session) = device.peer_mut().map(|peer| peer.session_mut()) {
            own.name.clone_from(&session.profile().name);
            let text = serde_json::to_vec(&own).unwrap_or_default();
            let parts = text.chunks(BenchmarkEvent::PART_BYTES);
            let count = parts.len() as u8;
            for (index, bytes) in (0..count).zip(parts.map(Vec::from)) {
                session.post_benchmark_event(&BenchmarkEvent::Results { run, index, count, bytes });
            }
        }
        self.has_exchanged = true;
        Box::new(own)
    }

    /// Whether this device has the results of all who may still send them, and they have its own.
    fn has_all_results(&self, device: &Device) -> bool {
        let mut links = device.peer().into_iter().flat_map(|peer| peer.session().device_links());
        links.all(|link| {
            self.others.get(&link.seat.number).is_none_or(|other| {
                other.has_reported() && Session::has_delivered_benchmark_events(link)
            })
        })
    }

    /// This device's first.
    fn results(&self, own: DeviceResult) -> Vec<DeviceResult> {
        let of = |other: &OtherDevice| {
            let text = Vec::from_iter(other.parts.iter().flatten().flatten().copied());
            let sent = serde_json::from_slice(&text).ok().filter(|sent: &DeviceResult| {
                other.has_reported() && sent.result.iter().all(BenchmarkResult::is_possible)
            });
            let (name, dropped_in_round) = (other.name.clone(), other.dropped_in_round);
            DeviceResult { run: own.run, name, dropped_in_round, ..sent.unwrap_or_default() }
        };
        [own.clone()].into_iter().chain(self.others.values().map(of)).collect()
    }

    pub(super) fn complete(&mut self, sample: &mut Sample, is_last: bool) {
        let recorded = std::mem::replace(&mut self.recorded, self.accuracy.len());
        sample.accuracy = self.accuracy[recorded..].to_vec();
        sample.exchanging = std::mem::take(&mut self.has_exchanged).then_some(true);
        if let Stage::Over { results, is_recorded } = &mut self.stage
            && (!std::mem::replace(is_recorded, true) || is_last)
        {
            sample.results.clone_from(results);
        }
    }
}
