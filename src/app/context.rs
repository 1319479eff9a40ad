//! What a screen may read and change.

use super::driving::{Action, Driving, Pad, Scheme, Steering};
use super::lesson::Lesson;
use super::match_state::MatchState;
use super::measurements::Measurements;
use super::model_file::ModelFile;
use super::quality::Quality;
use super::scene::{Camera, DrawCounts};
use super::settings::Settings;
use super::shot::Shot;
use super::ui::Icon;
use crate::live::LastMatch;
use shunt_game::replication::Method;
use shunt_game::{MatchCommand, MatchMode, ReplicaReport, View};
use shunt_measure::Timetable;
use shunt_net::emulator::Conditions;
use shunt_sim::{Arena, Gate, Kind, Level};

#[derive(Default)]
pub(crate) struct Context {
    /// Changes are saved after the frame.
    pub settings: Settings,
    /// What the screens ask of the match. It is done before the match's next frame.
    pub requests: Vec<Request>,
    /// This frame of the match. `None` outside a match and while joining.
    pub view: Option<View>,
    /// Empty unless the netcode overlay is on.
    pub replicas: Vec<ReplicaReport>,
    /// The emulated link of solo play.
    pub solo_link: Option<Conditions>,
    /// The HUD sets this in every frame in which a gate should glow in the scene and on the minimap.
    pub next_gate: Option<Gate>,
    /// An arena whose edge should show as a fence.
    pub arena_edge: Option<Arena>,
    pub match_state: MatchState,
    /// The match that the game was in when it was killed.
    pub last_match: Option<LastMatch>,
    pub camera: Camera,
    /// A screen fills this in every frame in which one picture, or two, should replace the match's.
    pub shots: Vec<Shot>,
    /// The time since the last frame.
    pub dt_s: f32,
    /// The netcode overlay has been opened out.
    pub shows_netcode_table: bool,
    pub driving: Driving,
    /// The action pad shows while there is one.
    pub action: Option<Action>,
    pub lesson: Option<Lesson>,
    /// `None` without a tilt sensor, or while it is not being listened to.
    pub tilt_rad: Option<f32>,
    /// What is being drawn, which under Auto is the governor's choice.
    pub quality: Quality,
    pub performance: Performance,
    pub measurements: Measurements,
    pub text_entry: TextEntry,
}

impl Context {
    pub(super) fn forget_match(&mut self) {
        (self.view, self.solo_link, self.match_state, self.arena_edge) = Default::default();
        self.replicas.clear();
        (self.action, self.lesson) = (None, None);
        self.shows_netcode_table = false;
        self.measurements.forget_match();
    }

    /// Whether nobody else is in the match, or can come, so that it can be paused.
    pub(crate) fn is_solo(&self) -> bool {
        self.solo_link.is_some()
    }

    /// The touch controls for a vehicle. Without a sensor, tilt steering falls back to buttons.
    pub(crate) fn scheme(&self, kind: Kind) -> Scheme<'static> {
        let steering = match self.settings.steering {
            Steering::Tilt if self.tilt_rad.is_none() => Steering::Buttons,
            steering => steering,
        };
        let (sight, round) = (self.match_state.sight(), self.match_state.view.as_ref());
        let drop = sight.map(|it| Action {
            icon: Icon::Target,
            caption: "DROP",
            is_ready: it.loaded == 1.0,
        });
        let jump = round.filter(|round| round.round.1.mode == MatchMode::Football);
        let jump = jump.map(|_| Action { icon: Icon::Up, caption: "JUMP", is_ready: true });
        Scheme {
            cockpit: &ModelFile::of(if sight.is_some() { Kind::Drone } else { kind }).cockpit,
            steering,
            auto_accelerate: self.settings.auto_accelerate,
            sensitivity: f32::from(self.settings.sensitivity) / 100.0,
            size: f32::from(self.settings.control_size) / 100.0,
            left_handed: self.settings.left_handed,
            action: self.action.or(drop).or(jump),
            has_ball: self.has_ball(),
            is_watching: sight.is_some(),
        }
    }

    pub(crate) fn looks_behind(&self) -> bool {
        self.driving.holds(Pad::Camera) && !self.has_ball() && self.match_state.sight().is_none()
    }

    /// The ball, while the camera should face it.
    pub(crate) fn watched_ball(&self) -> Option<glam::Vec3> {
        let board = self.match_state.view.as_ref()?.football.as_ref()?;
        self.driving.follows_ball.then_some(board.ball)
    }

    fn has_ball(&self) -> bool {
        self.match_state.view.as_ref().is_some_and(|round| round.football.is_some())
    }
}

/// Screens never hold the match itself, so tests and pictures can show them without one.
#[derive(Debug, PartialEq)]
pub(crate) enum Request {
    Match(MatchCommand),
    AddBots(usize, Level),
    ResetVehicle,
    SetMethod(Method),
    SetSoloLink(Conditions),
    StartBenchmark(Timetable),
    StopBenchmark,
}

/// Where `platform::begin_text_entry` has got to.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum TextEntry {
    #[default]
    Closed,
    /// The text so far. A phone's dialog does not report it.
    Open(String),
    /// Accepted, and not yet taken by the screen that asked.
    Done(String),
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Performance {
    pub frames_per_s: f32,
    pub drawn: DrawCounts,
    pub memory_bytes: Option<u64>,
}
