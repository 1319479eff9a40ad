//! Following the match's benchmark, whoever started it: a bot drives, and each phase is applied.

use super::game::Game;
use super::{Lan, Launch};
use shunt_game::MatchCommand;
use shunt_game::replication::Method;
use shunt_measure::{BenchmarkPhase, Participant, Progress, Recording, Timetable};

#[derive(Default)]
pub(crate) struct Benchmark {
    /// The launch's own, until another device is in the match.
    waiting: Option<Timetable>,
    /// The player has set one up in the menu, and has yet to start it.
    pub is_awaited: bool,
    has_started_own: bool,
    /// The packed timetable to give the match in the next frame.
    request: Option<u64>,
    pub participant: Participant,
    is_from_menu: bool,
    /// What the player had chosen, while a benchmark overrides it.
    choices: Option<Choices>,
    /// The one in force.
    pub(super) frame_cap: Option<u8>,
}

struct Choices {
    method: Method,
    wifi_lock: bool,
}

impl Benchmark {
    pub(super) fn new(launch: &Launch) -> Self {
        Self { waiting: launch.benchmark, is_from_menu: launch.is_from_menu, ..Self::default() }
    }

    pub(crate) fn start(&mut self, timetable: Timetable) {
        self.request = Some(timetable.pack());
    }

    /// For every player.
    pub(crate) fn stop(&mut self) {
        self.request = Some(0);
    }

    pub(crate) fn progress(&self) -> Option<Progress> {
        self.participant.progress()
    }

    fn phase(&self) -> Option<BenchmarkPhase> {
        let Progress { timetable, age_s } = self.progress()?;
        Some(timetable.position(age_s)?.phase)
    }

    /// Whether one has run to its end on a device that no command is waiting for.
    pub(crate) fn has_ended_unattended(&self) -> bool {
        self.is_from_menu && self.participant.is_over()
    }

    pub(super) fn has_run_own(&self) -> bool {
        self.has_started_own && self.participant.is_over()
    }

    /// The frames a second to run at, when the player would like `chosen`.
    pub(crate) fn frame_cap(&mut self, chosen: u8) -> u8 {
        *self.frame_cap.insert(self.phase().map_or(chosen, BenchmarkPhase::frame_cap))
    }

    /// Call it after the game's update.
    pub(super) fn update(&mut self, game: &mut Game, lan: Option<&mut Lan>, recording: &Recording) {
        if let Some(timetable) = self.waiting.take_if(|_| game.others() > 0) {
            self.has_started_own = true;
            self.start(timetable);
        }
        if let Some(packed) = self.request.take() {
            game.command(MatchCommand::Timetable(packed));
        }
        let (is_hosting, now) = (self.is_awaited || self.waiting.is_some(), game.now());
        if let Some(view) = &game.view {
            self.participant.update(&mut game.device, view, recording, is_hosting, now);
        }
        let is_running = self.progress().is_some();
        let mut wifi_lock = lan.as_ref().is_some_and(|lan| lan.low_latency());
        if is_running && self.choices.is_none() {
            self.choices = Some(Choices { method: game.method(), wifi_lock });
            game.set_benchmark_pilot(true);
        }
        if let Some(phase) = self.phase() {
            wifi_lock = phase == BenchmarkPhase::ShuntWithWifiLock;
        }
        if let Some(choices) = self.choices.take_if(|_| !is_running) {
            game.set_method(choices.method);
            game.set_benchmark_pilot(false);
            wifi_lock = choices.wifi_lock;
        }
        if let Some(lan) = lan {
            lan.set_low_latency(wifi_lock);
        }
    }
}
