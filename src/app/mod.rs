//! Everything that the player sees, hears and touches.
//!
//! Only `window`, `shell` and `scene::gpu` need a window. The rest turns views and fingers into
//! triangles, sounds and controls, and is tested without one.

mod bench;
mod colour;
mod driving;
mod fingers;
mod gallery;
mod hits;
mod hud;
mod input;
mod lan;
mod look;
mod measure;
mod pictures;
mod scene;
mod screen;
mod screens;
mod self_check;
mod settings;
mod shell;
mod sound;
mod staging;
mod ui;
mod window;

use std::path::PathBuf;

use macroquad::input::{is_quit_requested, prevent_quit};

pub(crate) use self::bench::bench_drawing;
pub(crate) use self::pictures::pictures;
use self::screen::Pace;
use self::shell::Shell;
use self::window::Pacer;
use crate::live::Launch;
use crate::platform;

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
    let mut shell = Shell::with_saved_settings()?;
    // A command gets its errors back, and closes the window itself so that it can finish its files.
    let commanded = options.launch.is_some() || options.screenshot.is_some();
    if commanded {
        prevent_quit();
    }
    if let Some(launch) = options.launch {
        shell.start(launch).map_err(|error| error.to_string())?;
    }
    let mut pacer = Pacer::new();
    loop {
        let pace = match shell.frame(pacer.frame_s()) {
            Ok(pace) => pace,
            Err(error) if commanded => return Err(error.to_string()),
            Err(error) => shell.abandon_match(&error),
        };
        if shell.is_over() || is_quit_requested() {
            let saved = options.screenshot.map_or(Ok(()), |path| window::save_screenshot(&path));
            return shell.leave().map_err(|error| error.to_string()).and(saved);
        }
        // A request to close the window does not wake a sleeping loop.
        let pace = if commanded { pace.max(Pace::Polling) } else { pace };
        pacer.next_frame(pace, shell.frame_cap()).await;
    }
}
