//! Opening the window, and the input that arrives through it.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use macroquad::conf::Conf;

use super::events::{self, Event, MAX_TEXT_CHARS};
use super::{IS_PHONE, system};

/// The log says when this many frames have been drawn, which the emulator tests wait for.
const FRAMES_TO_LAUNCH: u64 = 10;
/// A change of size or safe area is not an event, and shows after this long at the latest.
const LONGEST_REST: Duration = Duration::from_secs(1);

/// Opens the window and runs `game` in it, in place of `macroquad::Window::from_config`.
///
/// On the desktop this returns when `game` ends, with its result. On Android it returns at once, and
/// the game runs on its own thread. On iOS it never returns. Both show the game's error in a dialog.
pub fn open_window(
    conf: impl Into<Conf>,
    game: impl Future<Output = Result<(), String>> + 'static,
) -> Result<(), String> {
    let mut conf = conf.into();
    #[cfg(not(any(target_os = "android", target_os = "ios")))]
    system::check_window().map_err(|cause| format!("cannot open a window: {cause}"))?;
    system::configure_window(&mut conf.miniquad_conf);
    let (report, outcome) = mpsc::channel();
    macroquad::Window::from_config(conf, async move {
        macroquad::input::simulate_mouse_with_touch(false);
        let mut game = pin!(game);
        let mut frames = 0_u64;
        // macroquad polls its future once a frame.
        let result = poll_fn(|context| {
            frames += 1;
            if frames == FRAMES_TO_LAUNCH {
                // SAFETY: the game is not running, so nothing else holds the context.
                let graphics = unsafe { macroquad::window::get_internal_gl() }.quad_context.info();
                log::info!("drawing frames with {}", graphics.gl_version_string);
            }
            system::begin_frame();
            events::queue().clear_waits();
            let polled = game.as_mut().poll(context);
            if polled.is_pending() {
                system::end_frame();
            }
            polled
        })
        .await;
        if let Err(error) = &result
            && IS_PHONE
        {
            log::error!("{error}");
        }
        system::end_game(result.as_ref().err().map(String::as_str));
        _ = report.send(result);
    });
    outcome.try_recv().unwrap_or(Ok(()))
}

/// Everything that has happened since the last call, in order. Call it once a frame.
pub fn poll_events() -> Vec<Event> {
    let events = events::queue().take();
    for event in &events {
        match event {
            Event::Pause => log::info!("paused"),
            Event::Resume => log::info!("resumed"),
            _ => {}
        }
    }
    events
}

/// Whether input may come that does not wake a sleeping window, as a desktop's gamepad does not.
pub fn must_poll() -> bool {
    #[cfg(any(target_os = "android", target_os = "ios"))]
    return false;
    #[cfg(not(any(target_os = "android", target_os = "ios")))]
    system::must_poll()
}

/// Lets the next frame wait for `duration`, or until there is an event, to spare the battery while
/// the picture is still. The wait is at most a second.
pub fn rest(duration: Duration) {
    events::queue().rest_until = Some(Instant::now() + duration.min(LONGEST_REST));
}

/// Like [`rest`], but only a pause ends it early. It caps the frame rate on a phone without blocking
/// the thread, which on iOS is the system's own.
pub fn skip_frames(duration: Duration) {
    events::queue().skip_until = Some(Instant::now() + duration.min(LONGEST_REST));
}

/// Asks for one line of text, which arrives as [`Event::TextEntered`].
///
/// Phones show the system's dialog and keyboard. The desktop reports each edit as
/// [`Event::TextEdited`], and ends on Enter or Escape.
pub fn begin_text_entry(title: &str, text: &str, max_chars: usize) {
    events::queue().cancel_fingers();
    system::begin_text_entry(title, text, max_chars.min(MAX_TEXT_CHARS));
}

/// What [`Event::Back`] does at the top menu: Android shows the home screen, and the others stay.
pub fn leave() {
    system::leave();
}
