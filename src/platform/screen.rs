//! The screen's density, and the part of it that is safe to use.

use super::system;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Screen {
    pub(crate) pixels_per_mm: f32,
    /// How far notches and system bars reach in from each edge.
    pub(crate) insets_px: Insets,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Insets {
    pub(crate) left: f32,
    pub(crate) top: f32,
    pub(crate) right: f32,
    pub(crate) bottom: f32,
}

/// The screen as it is now. Turning the phone over moves the notch, so ask every frame.
pub(crate) fn screen() -> Screen {
    system::screen()
}

/// Stops a phone's screen from dimming and locking while nobody touches it.
pub(crate) fn keep_awake(on: bool) {
    system::keep_awake(on);
}
