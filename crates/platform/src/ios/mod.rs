//! iOS. Everything here runs on the main thread, which is also the game's.
//!
//! miniquad makes the OpenGL ES view. `scene` and `view` then take over the window, the life
//! cycle, the frame clock and the touches.

mod dialogs;
mod gamepad;
mod gl_view;
mod holds;
mod readings;
mod scene;
mod sensors;
mod sound;
mod view;

use std::ffi::{CString, c_char};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Once, OnceLock};

use macroquad::miniquad::conf::{AppleGfxApi, Conf};
use objc2::ClassType;
use objc2_foundation::{NSHomeDirectory, NSNumber, NSString, NSURL, NSURLIsExcludedFromBackupKey};
use quad_snd::AudioContext;

use super::{JoinedWifi, LanNeeds};

pub(super) use dialogs::{begin_text_entry, end_game, share_file};
pub(super) use gl_view::picture_px;
pub(super) use holds::{keep_awake, listen_to_tilt};
pub(super) use readings::{device, readings};
pub(super) use sensors::{upward, vibrate};
pub(super) use sound::sound_is_available;
pub(super) use view::screen;

// miniquad uses this without naming it to the linker.
#[link(name = "OpenGLES", kind = "framework")]
unsafe extern "C" {}

pub type LogWriter = unsafe extern "C" fn(line: *const c_char);

static LOG_WRITER: OnceLock<LogWriter> = OnceLock::new();

/// What must be done before UIKit starts.
pub fn prepare_process(log_writer: LogWriter) {
    LOG_WRITER.get_or_init(|| log_writer);
    // Locking the phone can break a socket, and sending on it must then fail, not kill the process.
    // SAFETY: ignoring a signal installs no handler.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
    // Registers the class, which UIKit looks up by the name in Info.plist.
    scene::SceneDelegate::class();
}

pub(super) fn configure_window(conf: &mut Conf) {
    // miniquad's Metal view has no depth buffer.
    conf.platform.apple_gfx_api = AppleGfxApi::OpenGl;
    // Keeps miniquad's own thread from drawing: the scene's display link does that.
    conf.platform.blocking_event_loop = true;
    conf.high_dpi = true;
    scene::MULTISAMPLE.store(conf.sample_count > 1, Ordering::Relaxed);
}

/// iOS suspends the mixer with the app.
pub(super) fn run_mixer(_mixer: &mut AudioContext, _on: bool) {}

pub(super) fn write_log(level: log::Level, message: &str) {
    let line = format!("{}: {message}", level.as_str().to_lowercase()).replace('\0', " ");
    if let (Some(write), Ok(line)) = (LOG_WRITER.get(), CString::new(line)) {
        // SAFETY: it takes a C string, on any thread.
        unsafe { write(line.as_ptr()) };
    }
}

pub(super) fn data_dir() -> PathBuf {
    static PREPARED: Once = Once::new();
    let folder = home_dir().join("Library/Application Support/shunt");
    PREPARED.call_once(|| {
        if let Err(error) = keep_out_of_backups(&folder) {
            log::warn!("cannot keep {} out of backups: {error}", folder.display());
        }
    });
    folder
}

/// A backup restored to a second phone would give two players one identity.
fn keep_out_of_backups(folder: &Path) -> Result<(), String> {
    std::fs::create_dir_all(folder).map_err(|error| error.to_string())?;
    let url = NSURL::fileURLWithPath(&NSString::from_str(&folder.to_string_lossy()));
    let yes = NSNumber::new_bool(true);
    // SAFETY: this key takes a Boolean number.
    unsafe { url.setResourceValue_forKey_error(Some(&yes), NSURLIsExcludedFromBackupKey) }
        .map_err(|error| error.to_string())
}

/// The Files app shows this folder, because Info.plist enables file sharing.
pub(super) fn recordings_dir() -> PathBuf {
    home_dir().join("Documents")
}

fn home_dir() -> PathBuf {
    NSHomeDirectory().to_string().into()
}

// Callbacks fill the event queue, an app may neither leave nor send itself, and there are no Wi-Fi
// locks or networks to bind to.

pub(super) fn begin_frame() {}

pub(super) fn end_frame() {}

pub(super) fn leave() {}

pub(super) fn hold_lan(_needs: LanNeeds) {}

pub(super) fn can_share_app() -> bool {
    false
}

pub(super) fn joined_wifi() -> Option<JoinedWifi> {
    None
}
