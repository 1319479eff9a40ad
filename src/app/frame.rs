//! One frame of the app: input, the match, the screens, then sound and picture.

use std::time::Instant;

use super::backdrop::Backdrop;
use super::context::{Context, TextEntry};
use super::driving::{DriverInput, Steering};
use super::gamepad::GamepadInput;
use super::governor::Governor;
use super::lesson::{Lesson, Step};
use super::measurements::Measurements;
use super::pacer::{FrameTime, Redraw};
use super::route::{Route, Screen, Transition};
use super::scene::{Camera, ChaseCamera, DrawCounts, Scene};
use super::screens::{self, summary};
use super::settings::{Settings, SettingsFile};
use super::sound::Audio;
use super::ui::Ui;
use super::{feedback, input, live_match, window};
use crate::live::{self, LastMatch, Launch, Live, Role};
use shunt_game::{Profile, View};
use shunt_platform::{self as platform, Event};
use shunt_sim::{Controls, MotionExt};

pub(super) struct App {
    pub context: Context,
    live: Option<Live>,
    /// As the match last had it from the settings.
    profile: Profile,
    ui: Ui,
    gamepad: GamepadInput,
    scene: Scene,
    governor: Governor,
    audio: Audio,
    /// The title screen or the HUD, and then whatever is open over it.
    screens: Vec<Box<dyn Screen>>,
    chase: ChaseCamera,
    backdrop: Backdrop,
    settings_file: Option<SettingsFile>,
    notices: Vec<Route>,
    in_background: bool,
    keeps_awake: bool,
    listening_to_tilt: bool,
    /// When the frame rate was last worked out, and the frames since.
    counting: (Instant, u32),
}

impl App {
    /// Saves nothing.
    pub(super) fn new(settings: Settings) -> Result<Self, String> {
        Ok(Self {
            screens: vec![screens::open(Route::Title, &settings)],
            context: Context { settings, ..Context::default() },
            live: None,
            profile: Profile::default(),
            ui: Ui::new(window::display()),
            gamepad: GamepadInput::default(),
            scene: Scene::new()?,
            governor: Governor::default(),
            audio: Audio::default(),
            chase: ChaseCamera::default(),
            backdrop: Backdrop::default(),
            settings_file: None,
            notices: Vec::new(),
            in_background: false,
            keeps_awake: false,
            listening_to_tilt: false,
            counting: (Instant::now(), 0),
        })
    }

    pub(super) fn with_saved_settings() -> Result<Self, String> {
        let new_player = Settings::for_new_player(getrandom::u32().unwrap_or_default());
        let loaded = SettingsFile::load(&platform::data_dir().join("settings.toml"), new_player);
        let mut app = Self::new(loaded.settings)?;
        app.settings_file = Some(loaded.file);
        app.look_for_last_match();
        if let Some((title, text)) = loaded.notice {
            app.notify(title, text);
        }
        if let Some(report) = platform::take_panic_report() {
            app.notify("Shunt crashed last time", report);
        }
        Ok(app)
    }

    /// Asks for a name and offers the first drive, unless that has been done.
    pub(super) fn welcome(&mut self) {
        if !self.context.settings.welcomed {
            self.open(Route::Welcome);
        }
    }

    pub(super) fn start(&mut self, launch: Launch) -> Result<(), live::Error> {
        self.leave()?;
        let is_taught = !launch.is_from_menu || self.context.settings.taught;
        let lesson = Lesson::at(Step::Drive, launch.is_first_drive);
        self.live = Some(Live::start(launch)?);
        self.context.lesson = (lesson.is_first_drive || !is_taught).then_some(lesson);
        self.profile = self.context.settings.profile();
        self.screens.clear();
        self.open(Route::Hud);
        self.context.match_state.can_share_app = platform::can_share_app();
        Ok(())
    }

    /// Ends the match, if there is one, and shows the title screen.
    pub(super) fn leave(&mut self) -> Result<(), live::Error> {
        let Some(live) = self.live.take() else { return Ok(()) };
        self.screens.clear();
        self.open(Route::Title);
        self.chase = ChaseCamera::default();
        self.scene.clear_effects();
        let state = &mut self.context.match_state;
        let round = state.last_result.take().or(state.view.take()).map(Box::new);
        let was_lesson = self.context.lesson.is_some_and(|lesson| lesson.is_first_drive);
        self.context.forget_match();
        let measured = live.finish();
        self.look_for_last_match();
        let measured = Box::new(measured?);
        if measured.recording.samples.iter().any(|sample| sample.phase.is_some()) {
            // Whoever runs a benchmark has come for its figures.
            self.open(Route::Summary(measured));
        } else if !was_lesson && summary::is_worth_showing(&measured) {
            self.open(Route::Farewell { round, measured });
        }
        Ok(())
    }

    fn look_for_last_match(&mut self) {
        self.context.last_match = LastMatch::load(&self.context.settings.launch(Role::Solo));
    }

    /// Leaves a match that has failed, and says why.
    pub(super) fn abandon_match(&mut self, error: &live::Error) -> Redraw {
        if let Err(error) = self.leave() {
            log::warn!("{error}");
        }
        self.context.measurements = Measurements::default();
        self.notify("Cannot play", error.to_string());
        Redraw::Animated
    }

    pub(super) fn frame_cap(&mut self) -> u8 {
        let chosen = self.context.settings.frame_cap;
        self.live.as_mut().map_or(chosen, |live| live.benchmark.frame_cap(chosen))
    }

    pub(super) fn is_over(&self) -> bool {
        self.live.as_ref().is_some_and(Live::is_over)
    }

    /// Returns how soon the next frame is needed.
    pub(super) fn frame(&mut self, time: FrameTime) -> Result<Redraw, live::Error> {
        self.open_notices();
        let (had_input, dt_s) = (self.read_input(time.step_s), time.step_s);
        self.choose_quality(time);
        self.play()?;
        let view = self.aim_camera(dt_s);

        let had_shots = !std::mem::take(&mut self.context.shots).is_empty();
        (self.context.next_gate, self.context.dt_s) = (None, dt_s);
        let next = self.screens.last_mut().map_or(Transition::Stay, |screen| {
            self.ui.logged(|ui| screen.frame(ui, &mut self.context))
        });

        let has_focus_moved = self.ui.end();
        self.context.performance.drawn = self.draw(&view, had_shots);
        let (rig, is_stopped) = (self.scene.own_rig(), self.in_background || self.is_paused());
        feedback::give(&mut self.audio, &self.context, &rig, self.ui.clicked, is_stopped);
        self.count_frame();

        let moved = has_focus_moved || !matches!(next, Transition::Stay);
        self.navigate(next)?;
        self.hold_hardware();
        self.save_settings();
        // A full atlas left letters out of this frame, which must not be the one that stays.
        let incomplete = self.ui.canvas.atlas.overflowed;
        Ok(self.redraw(
            had_input || self.ui.clicked || moved || incomplete || !self.notices.is_empty(),
        ))
    }

    fn is_paused(&self) -> bool {
        self.live.as_ref().is_some_and(|live| live.game.is_paused())
    }

    /// Returns what it looks at: the match, or the backdrop.
    fn aim_camera(&mut self, dt_s: f32) -> View {
        match &self.context.view {
            Some(view) => {
                let view = view.clone();
                if let Some(sight) = self.context.match_state.sight() {
                    self.context.camera = Camera::overhead(&view, sight.position);
                } else if !self.is_paused() {
                    self.chase.ball = self.context.watched_ball();
                    self.context.camera = self.chase.follow(&view, dt_s);
                }
                if self.context.looks_behind() {
                    self.context.camera = self.context.camera.turned_round(&view);
                }
                view
            }
            None => {
                let (view, camera) = self.backdrop.advance(&self.context.settings, dt_s);
                self.context.camera = camera;
                view
            }
        }
    }

    /// Draws `view`, unless the screen has asked for shots of its own.
    fn draw(&mut self, view: &View, had_shots: bool) -> DrawCounts {
        if self.context.shots.is_empty() {
            if had_shots {
                self.scene.clear_effects();
            }
            if !self.is_paused() {
                self.scene.advance(view, self.context.dt_s);
            }
        }
        self.scene.show(view, &self.context, (None, self.ui.display.size_px), &mut self.ui.canvas)
    }

    /// Returns whether there was any.
    fn read_input(&mut self, dt_s: f32) -> bool {
        self.ui.begin(window::display());
        let (events, typed) = (platform::poll_events(), input::typed_keys());
        let had_input = !events.is_empty() || !typed.is_empty();
        let is_typing = matches!(self.context.text_entry, TextEntry::Open(_));
        if !is_typing {
            self.ui.typed = typed;
        }
        self.gamepad.begin_frame();
        for event in events {
            match event {
                Event::Pause => self.enter_background(),
                Event::Resume => self.in_background = false,
                Event::Gamepad(gamepad) => self.gamepad.handle(gamepad),
                Event::Touch(_) => self.gamepad.is_in_use = false,
                _ => {}
            }
            input::handle_event(event, &mut self.ui, &mut self.context.text_entry);
        }
        if !is_typing {
            let is_driving = self.screens.len() == 1 && self.context.view.is_some();
            self.gamepad.work(&mut self.ui, is_driving, dt_s);
        }

        // While the sensor rests, the controls stay laid out for tilt.
        let level = self.context.tilt_rad.map(|_| 0.0);
        self.context.tilt_rad = self.steers_by_tilt().then(|| platform::tilt().or(level)).flatten();
        had_input
    }

    fn steers_by_tilt(&self) -> bool {
        self.live.is_some() && self.context.settings.steering == Steering::Tilt
    }

    /// A solo player comes back to the pause menu, and not to a vehicle at speed.
    fn enter_background(&mut self) {
        self.in_background = true;
        if self.context.is_solo() && !self.screens.iter().any(|screen| screen.pauses()) {
            self.open(Route::Pause);
        }
    }

    /// The screen and the motion sensor cost battery, so they stay on only while a match moves.
    fn hold_hardware(&mut self) {
        let is_playing = self.live.is_some() && !self.in_background && !self.is_paused();
        if std::mem::replace(&mut self.keeps_awake, is_playing) != is_playing {
            platform::keep_awake(is_playing);
        }
        let is_tilting = is_playing && self.steers_by_tilt();
        if std::mem::replace(&mut self.listening_to_tilt, is_tilting) != is_tilting {
            platform::listen_to_tilt(is_tilting);
        }
    }

    /// Only a match, or a shot, is measured. A benchmark keeps its level, so that its phases compare.
    fn choose_quality(&mut self, time: FrameTime) {
        let Context { settings, view, shots, measurements, quality, .. } = &mut self.context;
        let fixed = settings.quality.fixed();
        let is_moving = view.is_some() || !shots.is_empty();
        let counts = is_moving && fixed.is_none() && !measurements.is_benchmarking();
        let interval_s = time.interval_s.filter(|_| counts);
        self.governor.handle_frame(interval_s, settings.frame_cap, measurements.is_hot);
        let chosen = fixed.unwrap_or(self.governor.quality);
        if std::mem::replace(quality, chosen) != chosen {
            log::info!("drawing at {} quality", chosen.name());
        }
    }

    /// The controls act in the frame in which they were read.
    fn play(&mut self) -> Result<(), live::Error> {
        let context = &mut self.context;
        let own = context.view.as_ref().and_then(|view| view.vehicles.first());
        let controls = match own {
            Some(own) if self.screens.len() == 1 && !self.in_background => {
                let mut keys = input::driving_keys();
                self.gamepad.is_in_use &= keys.is_empty();
                let (buttons, sticks) = self.gamepad.driving();
                keys.extend(buttons);
                let driver = DriverInput {
                    fingers: &self.ui.fingers,
                    keys: &keys,
                    sticks: self.gamepad.is_in_use.then_some(sticks),
                    tilt_rad: context.tilt_rad,
                };
                context.driving.read(context.scheme(own.kind), self.ui.safe(), driver)
            }
            // Under a menu the vehicle rolls to a stop. The brake would make it reverse.
            Some(own) => {
                context.driving.release();
                let rolling = own.motion.velocity.dot(own.motion.forward()) > 2.0;
                Controls { brake: f32::from(rolling), handbrake: !rolling, ..Controls::default() }
            }
            None => Controls::default(),
        };
        let Some(live) = &mut self.live else {
            context.requests.clear();
            return Ok(());
        };
        let is_held = self.in_background || self.screens.iter().any(|screen| screen.pauses());
        live.game.set_paused(is_held);
        live_match::frame(live, &mut self.profile, controls, context)?;
        if context.measurements.opens_benchmark() {
            self.screens.truncate(1);
            self.open(Route::Benchmark);
        }
        Ok(())
    }

    fn count_frame(&mut self) {
        let (since, frames) = (self.counting.0.elapsed().as_secs_f32(), self.counting.1 + 1);
        self.counting.1 = frames;
        if since >= 1.0 {
            self.counting = (Instant::now(), 0);
            self.context.performance.frames_per_s = frames as f32 / since;
            // Taking readings costs a few milliseconds on Android.
            if self.context.settings.overlay {
                self.context.performance.memory_bytes = platform::readings().memory_bytes;
            }
        }
    }

    fn navigate(&mut self, next: Transition) -> Result<(), live::Error> {
        match next {
            Transition::Stay => return Ok(()),
            Transition::Back if self.screens.len() > 1 => drop(self.screens.pop()),
            Transition::Back => platform::leave(),
            Transition::Open(route) => self.open(route),
            Transition::Replace(route) => {
                self.screens.pop();
                self.open(route);
            }
            Transition::Start(launch) => self.start(*launch)?,
            Transition::Leave => self.leave()?,
        }
        self.ui.change_screen();
        self.gamepad.change_screen();
        Ok(())
    }

    fn open(&mut self, route: Route) {
        self.screens.push(screens::open(route, &self.context.settings));
        self.ui.change_screen();
    }

    fn save_settings(&mut self) {
        let file = self.settings_file.as_mut();
        if let Some(Err(problem)) = file.map(|file| file.save(&self.context.settings)) {
            self.notify("Settings are not saved", problem);
        }
    }

    fn notify(&mut self, title: &'static str, text: String) {
        log::warn!("{title}: {text}");
        self.notices.push(Route::Notice { title, text });
    }

    /// They wait for the end of a match, which they would interrupt.
    fn open_notices(&mut self) {
        if self.live.is_none() {
            std::mem::take(&mut self.notices).into_iter().for_each(|notice| self.open(notice));
        }
    }

    /// What input changed only shows in the frame after it.
    fn redraw(&self, just_changed: bool) -> Redraw {
        let is_playing = self.live.is_some() && !self.is_paused();
        let is_showing = self.context.shots.iter().any(|shot| shot.step_s > 0.0);
        let is_swinging = self.context.view.is_none() && self.backdrop.is_moving();
        if self.in_background {
            Redraw::OnInput
        } else if just_changed
            || is_playing
            || is_showing
            || is_swinging
            || self.gamepad.is_repeating()
        {
            Redraw::Animated
        } else {
            // miniquad's X11 loop can sleep through a release that came during its last frame.
            let pressed = self.ui.fingers.iter().next().is_some();
            let least =
                if pressed || platform::must_poll() { Redraw::Polling } else { Redraw::OnInput };
            self.screens.last().map_or(least, |screen| screen.redraw().max(least))
        }
    }
}

/// Closing a desktop's window drops the app, and the other players still get their goodbye. On a
/// phone it is the system that closes it, so the player keeps its place, to rejoin.
impl Drop for App {
    fn drop(&mut self) {
        let has_left = !platform::IS_PHONE && !std::thread::panicking();
        if let Some(Err(error)) = self.live.take().filter(|_| has_left).map(Live::finish) {
            log::warn!("{error}");
        }
    }
}
