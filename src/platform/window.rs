//! Opening the window, and the input that arrives through it.

use std::future::poll_fn;
use std::pin::pin;

use macroquad::conf::Conf;

use super::events::{self, Event, MAX_TEXT_CHARS};
use super::system;

/// Why the window cannot open.
#[derive(Debug, thiserror::Error)]
#[error("cannot open a window: {0}")]
pub(crate) struct WindowError(pub(super) String);

/// Opens the window and runs `game` in it, in place of `macroquad::Window::from_config`.
///
/// On the desktop this returns when `game` ends. On Android it returns at once, and the game runs on
/// its own thread. On iOS it never returns.
pub(crate) fn open_window(
    conf: impl Into<Conf>,
    game: impl Future<Output = ()> + 'static,
) -> Result<(), WindowError> {
    let mut conf = conf.into();
    system::prepare_window(&mut conf.miniquad_conf).map_err(WindowError)?;
    macroquad::Window::from_config(conf, async {
        macroquad::input::simulate_mouse_with_touch(false);
        let mut game = pin!(game);
        // macroquad polls its future once a frame.
        poll_fn(|context| {
            system::begin_frame();
            game.as_mut().poll(context)
        })
        .await;
        system::end_game();
    });
    Ok(())
}

/// Everything that has happened since the last call, in order. Call it once a frame.
pub(crate) fn poll_events() -> Vec<Event> {
    events::queue().take()
}

/// Asks for one line of text, which arrives as [`Event::TextEntered`].
///
/// Phones show the system's dialog and keyboard. The desktop reports each edit as
/// [`Event::TextEdited`], and ends on Enter or Escape.
pub(crate) fn begin_text_entry(title: &str, text: &str, max_chars: usize) {
    events::queue().cancel_fingers();
    system::begin_text_entry(title, text, max_chars.min(MAX_TEXT_CHARS));
}

/// What [`Event::Back`] does at the top menu: Android shows the home screen, and the others stay.
pub(crate) fn leave() {
    system::leave();
}
