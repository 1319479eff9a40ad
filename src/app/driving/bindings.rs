//! The keys that stand for each pad.

use macroquad::input::KeyCode;

use super::layout::Pad;

/// The first key is the one that the game names.
pub(crate) const BINDINGS: [(Pad, &[KeyCode]); 11] = [
    (Pad::Left, &[KeyCode::Left, KeyCode::A]),
    (Pad::Right, &[KeyCode::Right, KeyCode::D]),
    (Pad::Throttle, &[KeyCode::Up, KeyCode::W]),
    (Pad::Brake, &[KeyCode::Down, KeyCode::S]),
    (Pad::Handbrake, &[KeyCode::Space]),
    (Pad::Climb, &[KeyCode::E, KeyCode::Space]),
    (Pad::Sink, &[KeyCode::Q, KeyCode::LeftShift]),
    (Pad::Boost, &[KeyCode::B, KeyCode::F]),
    (Pad::Action, &[KeyCode::X]),
    (Pad::Horn, &[KeyCode::H]),
    (Pad::Camera, &[KeyCode::C]),
];

impl Pad {
    pub(super) fn key_name(self) -> Option<String> {
        let (_, keys) = BINDINGS.iter().find(|(pad, _)| *pad == self)?;
        Some(format!("{:?}", keys[0]))
    }
}
