//! One frame of the app: input, the match, the screens, then sound and picture.

use std::path::PathBuf;
use std::time::Instant;

use super::driving::{Hands, Steering};
use super::hud::Hud;
use super::measure::{Meters, SummaryPage};
use super::scene::{ChaseCamera, Scene, Shot};
use super::screen::{Context, Go, Pace, Screen, TextEntry};
use super::screens::{Notice, Title};
use super::settings::Settings;
use super::sound::{Progress, Speaker};
use super::staging::Showcase;
use super::ui::Ui;
use super::{hits, input, window};
use crate::controls::Controls;
use crate::live::{self, Launch, Live};
use crate::platform::{self, Event, Haptic};

/// An impact that changes the player's velocity by this much buzzes at full strength.
const FULL_BUZZ_M_PER_S: f32 = 15.0;

pub(super) struct Shell {
    pub context: Context,
    ui: Ui,
    scene: Scene,
    speaker: Speaker,
    /// The title screen or the HUD, and then whatever is open over it.
    screens: Vec<Box<dyn Screen>>,
    chase: ChaseCamera,
    showcase: Showcase,
    /// The settings file, and what it holds.
    store: Option<(PathBuf, Option<Settings>)>,
    in_background: bool,
    listening_to_tilt: bool,
    /// When the frame rate was last worked out, and the frames since.
    counting: (Instant, u32),
}

impl Shell {
    /// Saves nothing.
    pub(super) fn new(settings: Settings) -> Result<Self, String> {
        Ok(Self {
            context: Context { settings, ..Context::default() },
            ui: Ui::new(window::display()),
            scene: Scene::new()?,
            speaker: Speaker::default(),
            screens: vec![Box::new(Title)],
            chase: ChaseCamera::default(),
            showcase: Showcase::default(),
            store: None,
            in_background: false,
            listening_to_tilt: false,
            counting: (Instant::now(), 0),
        })
    }

    pub(super) fn with_saved_settings() -> Result<Self, String> {
        let path = platform::data_dir().join("settings.toml");
        let loaded = Settings::load(&path);
        let saved = loaded.clone().unwrap_or_default();
        let new_player = || Settings::for_new_player(getrandom::u32().unwrap_or_default());
        let mut shell = Self::new(saved.clone().unwrap_or_else(new_player))?;
        // A file that could be neither read nor moved aside must not be written over.
        shell.store = (saved.is_some() || !path.exists()).then_some((path, saved));
        if let Err(problem) = loaded {
            shell.tell("Settings were reset", problem);
        }
        if let Some(report) = platform::take_panic_report() {
            shell.tell("Shunt crashed last time", report);
        }
        Ok(shell)
    }

    pub(super) fn start(&mut self, launch: Launch) -> Result<(), live::Error> {
        self.leave()?;
        self.context.live = Some(Live::start(launch)?);
        self.screens = vec![Box::new(Hud::new())];
        platform::keep_awake(true);
        Ok(())
    }

    /// Ends the match, if there is one, and shows the title screen.
    pub(super) fn leave(&mut self) -> Result<(), live::Error> {
        let Some(live) = self.context.live.take() else { return Ok(()) };
        self.screens = vec![Box::new(Title)];
        self.ui.fingers.change_screen();
        self.chase = ChaseCamera::default();
        self.scene.tidy();
        platform::keep_awake(false);
        self.context.meters.forget_match();
        let summary = SummaryPage::after_match(live.finish()?);
        self.screens.extend(summary.map(|page| Box::new(page) as _));
        Ok(())
    }

    /// Leaves a match that has failed, and says why.
    pub(super) fn abandon_match(&mut self, error: &live::Error) -> Pace {
        if let Err(error) = self.leave() {
            log::warn!("{error}");
        }
        self.context.meters = Meters::default();
        self.tell("Cannot play", error.to_string());
        Pace::Animated
    }

    pub(super) fn frame_cap(&mut self) -> u8 {
        let chosen = self.context.settings.frame_cap;
        self.context.live.as_mut().map_or(chosen, |live| live.frame_cap(chosen))
    }

    pub(super) fn is_over(&self) -> bool {
        self.context.live.as_ref().is_some_and(Live::is_over)
    }

    /// Returns how soon the next frame is needed.
    pub(super) fn frame(&mut self, dt_s: f32) -> Result<Pace, live::Error> {
        let had_input = self.read_input();
        self.play(dt_s)?;
        let backdrop = match &self.context.view {
            Some(view) => {
                self.context.camera = self.chase.follow(view, dt_s);
                view.clone()
            }
            None => {
                let (view, camera) = self.showcase.advance(&self.context.settings, dt_s);
                self.context.camera = camera;
                view
            }
        };
        self.scene.advance(&backdrop, dt_s);

        self.context.next_gate = None;
        let top = self.screens.last_mut();
        let go = top.map_or(Go::Stay, |screen| screen.frame(&mut self.ui, &mut self.context));

        let Context { camera, next_gate, ref replicas, .. } = self.context;
        let size_px = self.ui.display.size_px;
        let shot = Shot { view: &backdrop, camera, replicas, next_gate, size_px, target: None };
        self.context.performance.drawn = self.scene.draw(&shot, &mut self.ui.canvas);
        self.give_feedback();
        self.count_frame();

        let moved = !matches!(go, Go::Stay);
        self.follow(go)?;
        self.save_settings();
        // A full atlas left letters out of this frame, which must not be the one that stays.
        let incomplete = self.ui.canvas.atlas.overflowed();
        Ok(self.pace(had_input || moved || incomplete))
    }

    /// Returns whether there was any.
    fn read_input(&mut self) -> bool {
        self.ui.begin(window::display());
        let (events, typed) = (platform::poll_events(), input::typed_keys());
        let had_input = !events.is_empty() || !typed.is_empty();
        if !matches!(self.context.text_entry, TextEntry::Open(_)) {
            self.ui.typed = typed;
        }
        for event in events {
            if matches!(event, Event::Pause | Event::Resume) {
                self.in_background = event == Event::Pause;
            }
            input::handle_event(event, &mut self.ui, &mut self.context.text_entry);
        }

        let tilting =
            self.context.live.is_some() && self.context.settings.steering == Steering::Tilt;
        if std::mem::replace(&mut self.listening_to_tilt, tilting) != tilting {
            platform::listen_to_tilt(tilting);
        }
        self.context.tilt_rad = tilting.then(platform::tilt).flatten();
        had_input
    }

    /// The controls act in the frame in which they were read.
    fn play(&mut self, dt_s: f32) -> Result<(), live::Error> {
        let context = &mut self.context;
        let own = context.view.as_ref().and_then(|view| view.vehicles.first());
        let controls = match own {
            Some(own) if self.screens.len() == 1 && !self.in_background => {
                let keys = input::driving_keys();
                let hands =
                    Hands { fingers: &self.ui.fingers, keys: &keys, tilt_rad: context.tilt_rad };
                context.driving.read(context.scheme(own.kind), self.ui.safe(), hands, dt_s)
            }
            // Under a menu the vehicle rolls to a stop. The brake would make it reverse.
            Some(own) => {
                let rolling = own.motion.velocity.dot(own.motion.forward()) > 2.0;
                Controls { brake: f32::from(rolling), handbrake: !rolling, ..Controls::default() }
            }
            None => Controls::default(),
        };
        if let Some(live) = &mut context.live {
            live.frame(controls)?;
            if let Some(benchmark) = context.meters.follow(live, context.settings.graphs) {
                self.screens.splice(1.., [benchmark]);
                self.ui.fingers.change_screen();
            }
        }
        context.lan.refresh(context.live.as_mut(), &mut context.settings);
        let live = context.live.as_ref();
        context.view = live.and_then(Live::view).cloned();
        context.solo_link = live.and_then(Live::solo_link);
        context.replicas = live
            .filter(|_| context.settings.overlay)
            .map(Live::replica_reports)
            .unwrap_or_default();
        Ok(())
    }

    fn give_feedback(&mut self) {
        // Crashes differ between a benchmark's phases, and the speaker and the motor draw power.
        let is_quiet = self.in_background || self.context.meters.is_benchmarking();
        let view = self.context.view.as_ref().filter(|_| !is_quiet);
        let phase = self.context.lan.phase();
        let progress = phase.map(|phase| Progress::new(phase, self.context.next_gate));
        let heard = view.filter(|_| self.context.settings.sound);
        self.speaker.play(heard, &self.scene.own_rig(), progress.unwrap_or_default());
        if !self.context.settings.vibration {
            return;
        }
        if self.ui.clicked {
            platform::haptic(Haptic::Tick);
        }
        let Some(view) = view else { return };
        let felt = view.vehicles.iter().take(1).flat_map(|own| hits::felt_by(view, own));
        if let Some(strength) = felt.map(|hit| hit.m_per_s).reduce(f32::max) {
            platform::haptic(Haptic::Impact((strength / FULL_BUZZ_M_PER_S).min(1.0)));
        }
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

    fn follow(&mut self, go: Go) -> Result<(), live::Error> {
        match go {
            Go::Stay => return Ok(()),
            Go::Back if self.screens.len() > 1 => drop(self.screens.pop()),
            Go::Back => platform::leave(),
            Go::Push(screen) => self.screens.push(screen),
            Go::Start(launch) => self.start(*launch)?,
            Go::Leave => self.leave()?,
        }
        self.ui.fingers.change_screen();
        Ok(())
    }

    fn save_settings(&mut self) {
        let settings = &self.context.settings;
        let Some((path, saved)) = &mut self.store else { return };
        if saved.as_ref() == Some(settings) {
            return;
        }
        *saved = Some(settings.clone());
        if let Err(error) = settings.save(path) {
            let problem = format!(
                "Cannot write {}: {error}. Changes will last until you quit.",
                path.display()
            );
            self.store = None;
            self.tell("Settings are not saved", problem);
        }
    }

    /// During a match, which a notice would interrupt, it only goes to the log.
    fn tell(&mut self, title: &'static str, text: String) {
        log::warn!("{title}: {text}");
        if self.context.live.is_none() {
            self.screens.push(Box::new(Notice::new(title, text)));
        }
    }

    /// What input changed only shows in the frame after it.
    fn pace(&self, just_changed: bool) -> Pace {
        if self.in_background {
            Pace::OnInput
        } else if just_changed || self.context.live.is_some() || self.showcase.is_moving() {
            Pace::Animated
        } else {
            // miniquad's X11 loop can sleep through a release that came during its last frame.
            let pressed = self.ui.fingers.iter().next().is_some();
            let least = if pressed { Pace::Polling } else { Pace::OnInput };
            self.screens.last().map_or(least, |screen| screen.pace().max(least))
        }
    }
}

/// Closing the window drops the shell, and the other players still get their goodbye.
impl Drop for Shell {
    fn drop(&mut self) {
        if let Some(Err(error)) =
            self.context.live.take().filter(|_| !std::thread::panicking()).map(Live::finish)
        {
            log::warn!("{error}");
        }
    }
}
