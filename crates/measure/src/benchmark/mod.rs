//! One device's part in a benchmark, whoever started it. Like a `Device`, it is given the time.

mod run;
mod tracks;

use std::collections::BTreeMap;

use crate::recording::{Recording, Sample};
use crate::spoilers::Spoilers;
use crate::timetable::Timetable;
use run::Run;
use shunt_game::{BenchmarkEvent, BotPilot, Device, Session, View};
use shunt_net::PlayerId;
use shunt_sim::Level;

const READINESS_EVERY_S: f64 = 1.0;
const READINESS_LASTS_S: f64 = 3.5;
/// What would spoil a run is judged from this many of the latest samples.
const RECENT_SAMPLES: usize = 3;

#[derive(Default)]
pub struct Participant {
    /// The match's latest, which may have ended.
    run: Option<Run>,
    progress: Option<Progress>,
    /// The last word from each other device before the start.
    heard: BTreeMap<PlayerId, Heard>,
    told_at: Option<f64>,
    devices: Vec<Readiness>,
}

struct Heard {
    at: f64,
    is_hosting: bool,
    spoilers: Spoilers,
}

/// A benchmark that is under way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    pub timetable: Timetable,
    /// It passes the timetable's length while devices' results are awaited.
    pub age_s: f64,
}

/// A device, and what would spoil its run.
#[derive(Clone, Debug, PartialEq)]
pub struct Readiness {
    pub name: String,
    /// `None` until it has said.
    pub spoilers: Option<Spoilers>,
}

impl Participant {
    /// Every device's driver. In a derby it comes back for more often enough to measure crashes.
    pub fn pilot(seed: u64) -> BotPilot {
        BotPilot::at_level(Level::Hard, seed)
    }

    /// Call it after each update of the device. `is_hosting` while its player has set a benchmark up
    /// and has yet to start it.
    pub fn update(
        &mut self,
        device: &mut Device,
        view: &View,
        recording: &Recording,
        is_hosting: bool,
        now: f64,
    ) {
        let Some(session) = device.peer_mut().map(|peer| peer.session_mut()) else { return };
        let latest = session.ledger().timetable().and_then(|shared| {
            let (timetable, age_s) = (Timetable::unpack(shared.packed)?, now - shared.set_at);
            Some(Progress { timetable, age_s })
        });
        if let Some(Progress { timetable, age_s }) = latest
            && age_s < timetable.seconds()
            && self.run.as_ref().is_none_or(|run| run.timetable != timetable)
        {
            session.withdraw_benchmark_events();
            self.run = Some(Run::new(timetable));
        }
        for (from, event) in session.take_benchmark_events() {
            if let BenchmarkEvent::Readiness { is_hosting, spoilers } = event {
                let spoilers = Spoilers(spoilers);
                self.heard.insert(from, Heard { at: now, is_hosting, spoilers });
            } else if let Some(run) = &mut self.run {
                run.handle_event(from, event);
            }
        }
        self.progress = self.run.as_mut().filter(|run| !run.is_over()).and_then(|run| {
            let progress = latest.filter(|latest| latest.timetable == run.timetable);
            run.update(device, view, recording, progress.map(|it| it.age_s), now);
            progress.filter(|_| !run.is_over())
        });
        let is_running = self.progress.is_some();
        self.heard.retain(|_, heard| !is_running && now - heard.at < READINESS_LASTS_S);
        let is_wanted = is_running || is_hosting || self.is_invited();
        device.peers_mut().for_each(|peer| peer.set_benchmark(is_wanted));
        self.devices.clear();
        if let Some(owner) = device.peer_mut().filter(|_| is_wanted) {
            self.list_devices(owner.session_mut(), &recording.samples, is_hosting, now);
        }
    }

    fn list_devices(
        &mut self,
        session: &mut Session,
        samples: &[Sample],
        is_hosting: bool,
        now: f64,
    ) {
        let own = Spoilers::of(&[&samples[samples.len().saturating_sub(RECENT_SAMPLES)..]]);
        self.devices.push(Readiness { name: session.profile().name.clone(), spoilers: Some(own) });
        if self.progress.is_some() {
            return;
        }
        for link in session.device_links().filter(|link| link.is_reachable(now)) {
            let spoilers = self.heard.get(&link.seat.number).map(|heard| heard.spoilers);
            self.devices.push(Readiness { name: link.seat.profile.name.clone(), spoilers });
        }
        if self.told_at.is_none_or(|at| now - at >= READINESS_EVERY_S) {
            self.told_at = Some(now);
            session
                .post_benchmark_event(&BenchmarkEvent::Readiness { is_hosting, spoilers: own.0 });
        }
    }

    pub fn progress(&self) -> Option<Progress> {
        self.progress
    }

    /// Whether another device's player has set one up.
    pub fn is_invited(&self) -> bool {
        self.heard.values().any(|heard| heard.is_hosting)
    }

    /// This device, and before the start the others. Empty unless one is set up or under way.
    pub fn devices(&self) -> &[Readiness] {
        &self.devices
    }

    /// Whether the latest has ended or was stopped, and the results have been exchanged.
    pub fn is_over(&self) -> bool {
        self.run.as_ref().is_some_and(Run::is_over)
    }

    /// Adds the phase, and what has been found since the last sample. A recording's last sample has
    /// the devices' results, even if an earlier one had them.
    pub fn complete(&mut self, sample: &mut Sample, is_last: bool) {
        sample.phase = self.progress.and_then(|Progress { timetable, age_s }| {
            Some(timetable.mark(timetable.position(age_s)?))
        });
        if let Some(run) = &mut self.run {
            run.complete(sample, is_last);
        }
    }
}
