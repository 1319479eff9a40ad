//! Linux, macOS and Windows, where the mouse stands in for a finger.

mod emulation;
mod gamepad;
mod input;
#[cfg(target_os = "linux")]
mod linux;
mod sysfs;

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use glam::Vec3;
use macroquad::miniquad::conf::{Conf, LinuxX11Gl};
use quad_snd::AudioContext;

use super::{DeviceInfo, LanNeeds, Readings};

pub(super) use emulation::{can_share_app, joined_wifi, screen};
pub(super) use gamepad::must_poll;
pub(super) use input::{begin_frame, begin_text_entry};
#[cfg(target_os = "linux")]
pub(super) use linux::sound_is_available;

pub(super) fn check_window() -> Result<(), String> {
    emulation::check()?;
    #[cfg(target_os = "linux")]
    linux::check_display()?;
    Ok(())
}

pub(super) fn configure_window(conf: &mut Conf) {
    // The game lays itself out in pixels, which this keeps equal to macroquad's units.
    conf.high_dpi = false;
    conf.platform.linux_wm_class = "shunt";
    // miniquad then makes its context as it does on Android, so the game draws with OpenGL ES.
    if env::var_os("SHUNT_GLES").is_some_and(|value| value == "1") {
        conf.platform.linux_x11_gl = LinuxX11Gl::EGLOnly;
        // EGL takes 1 to ask for multisampling.
        conf.sample_count = if conf.sample_count > 1 { conf.sample_count } else { 0 };
    }
}

#[cfg(target_os = "macos")]
pub(super) fn sound_is_available() -> bool {
    super::audio_queue::can_start()
}

#[cfg(windows)]
pub(super) fn sound_is_available() -> bool {
    #[link(name = "winmm")]
    unsafe extern "system" {
        safe fn waveOutGetNumDevs() -> u32;
    }
    waveOutGetNumDevs() > 0
}

#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
pub(super) fn sound_is_available() -> bool {
    true
}

pub(super) fn run_mixer(_mixer: &mut AudioContext, _on: bool) {}

pub(super) fn write_log(level: log::Level, message: &str) {
    // A closed standard error must not end the game.
    let _ = writeln!(io::stderr(), "{}: {message}", level.as_str().to_lowercase());
}

pub(super) fn device() -> DeviceInfo {
    let model = std::fs::read_to_string("/sys/class/dmi/id/product_name").unwrap_or_default();
    let model = if model.trim().is_empty() { "Computer" } else { model.trim() };
    DeviceInfo { model: model.into(), system: format!("{} {}", env::consts::OS, env::consts::ARCH) }
}

pub(super) fn data_dir() -> PathBuf {
    // `dirs` reads this variable only on Linux, and it moves the game's folder on any system.
    let chosen = env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    chosen.or_else(dirs::data_dir).unwrap_or_else(env::temp_dir).join("shunt")
}

pub(super) fn recordings_dir() -> PathBuf {
    data_dir().join("recordings")
}

pub(super) fn share_file(path: &Path) -> io::Result<()> {
    open::that_detached(path.parent().unwrap_or(path))
        .map_err(|error| io::Error::new(error.kind(), format!("cannot show the folder: {error}")))
}

pub(super) fn readings() -> Readings {
    sysfs::readings(Path::new("/"))
}

// A computer has no home screen, motion sensor, vibration motor or Wi-Fi locks.

pub(super) fn end_frame() {}

pub(super) fn end_game(_error: Option<&str>) {}

pub(super) fn leave() {}

pub(super) fn keep_awake(_on: bool) {}

pub(super) fn vibrate(_strength: f32) {}

pub(super) fn listen_to_tilt(_on: bool) {}

pub(super) fn upward() -> Option<Vec3> {
    None
}

pub(super) fn hold_lan(_needs: LanNeeds) {}
