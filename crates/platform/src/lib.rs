//! Android, iOS and the desktop behind one small interface.
//!
//! The files beside this one hold what the platforms share. Each platform's folder supplies the same
//! set of functions under the name `system`.

// Only the desktop uses some items, and its builds check them.
#![cfg_attr(any(target_os = "android", target_os = "ios"), allow(dead_code, unused_imports))]

#[cfg(target_vendor = "apple")]
mod audio_queue;
mod crash;
mod device;
pub mod discovery;
mod events;
mod gamepad;
mod lan;
mod logging;
mod readings;
mod screen;
mod sharing;
mod sound;
mod storage;
pub mod text;
mod window;

// Android's decisions are plain Rust, and are tested on the desktop.
#[cfg(all(test, not(target_os = "android")))]
#[path = "android/frames.rs"]
mod android_frames;
#[cfg(all(test, not(target_os = "android")))]
#[path = "android/lifecycle.rs"]
mod android_lifecycle;

#[cfg(target_os = "android")]
#[path = "android/mod.rs"]
#[warn(dead_code, unused_imports)]
mod system;
#[cfg(target_os = "ios")]
#[path = "ios/mod.rs"]
#[warn(dead_code, unused_imports)]
mod system;
#[cfg(not(any(target_os = "android", target_os = "ios")))]
#[path = "desktop/mod.rs"]
mod system;

pub use crash::take_panic_report;
pub use device::{DeviceInfo, device, listen_to_tilt, tilt, vibrate};
pub use events::{Event, Touch, TouchPhase};
pub use gamepad::{Button, Gamepad};
pub use lan::{Interface, InterfaceKind, JoinedWifi, LanNeeds, hold_lan, network_interfaces};
pub use readings::{Readings, Thermal, readings};
pub use screen::{Insets, Screen, keep_awake, picture_px, screen};
pub use sharing::{can_share_app, share_app, share_file};
pub use sound::{open_mixer, run_mixer, sound_generation};
pub use storage::{data_dir, recordings_dir, write_atomically};
#[cfg(target_os = "ios")]
pub use system::{LogWriter, prepare_process};
pub use window::{begin_text_entry, leave, must_poll, open_window, poll_events, rest, skip_frames};

/// Whether this build runs on a phone, where the system draws text entry and there is no keyboard.
pub const IS_PHONE: bool = cfg!(any(target_os = "android", target_os = "ios"));

/// Sends `log` output to the system's log, and saves any panic for [`take_panic_report`].
///
/// Calling it again does nothing.
pub fn init() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        logging::install();
        crash::install_hook();
    });
}
