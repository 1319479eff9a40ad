//! Everything that the player sees, hears and touches.
//!
//! `frame` runs the screens, which use the shared parts and never the reverse. Only `frame`, `window`,
//! `input` and `scene::gpu` need a window, so the rest is tested without one.

mod backdrop;
mod colour;
mod context;
mod crash_clip;
mod driving;
mod feedback;
mod frame;
mod gamepad;
mod gaps;
mod governor;
mod hits;
mod input;
mod lesson;
mod live_match;
mod map_look;
mod match_state;
mod measurements;
mod model_file;
mod pacer;
mod parked;
mod parts;
mod pickups;
mod quality;
mod route;
mod scene;
mod screens;
mod settings;
mod shot;
mod sound;
mod tally;
#[cfg(not(any(target_os = "android", target_os = "ios")))]
mod tools;
mod ui;
mod window;

use std::path::PathBuf;

use macroquad::input::{is_quit_requested, prevent_quit};

use self::frame::App;
use self::pacer::Redraw;
#[cfg(not(any(target_os = "android", target_os = "ios")))]
pub(crate) use self::tools::{Film, Pictures, PlayerFrame, bench_drawing};
use self::window::FrameLoop;
use crate::live::{self, Launch};
use shunt_platform as platform;

#[derive(Default)]
pub(crate) struct Options {
    /// `None` opens the menu.
    pub launch: Option<Launch>,
    pub size: Option<(u32, u32)>,
    /// Where to save the last frame, as a PNG.
    pub screenshot: Option<PathBuf>,
}

/// Opens the game at its menu.
pub(crate) fn launch() -> Result<(), String> {
    run(Options::default())
}

pub(crate) fn run(options: Options) -> Result<(), String> {
    platform::init();
    window::open(options.size, play(options))
}

async fn play(options: Options) -> Result<(), String> {
    let mut app = App::with_saved_settings()?;
    // A command gets its errors back, and closes the window itself so that it can finish its files.
    let commanded = options.launch.is_some() || options.screenshot.is_some();
    if commanded {
        prevent_quit();
    } else {
        app.welcome();
    }
    if let Some(launch) = options.launch {
        app.start(launch).map_err(|error| error.to_string())?;
    }
    let mut frames = FrameLoop::new();
    loop {
        let redraw = match app.frame(frames.time) {
            Ok(redraw) => redraw,
            Err(error) if commanded => return Err(error.to_string()),
            Err(error) => app.abandon_match(&error),
        };
        // A request to close the window does not wake a sleeping loop, and nor does a signal.
        let redraw = if commanded { redraw.max(Redraw::Polling) } else { redraw };
        live::exit_on_interrupt(redraw == Redraw::OnInput);
        if app.is_over() || is_quit_requested() || live::is_interrupted() {
            let saved = options.screenshot.map_or(Ok(()), |path| window::save_screenshot(&path));
            return app.leave().map_err(|error| error.to_string()).and(saved);
        }
        frames.next_frame(redraw, app.frame_cap()).await;
    }
}
