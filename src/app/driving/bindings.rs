//! The keys and the gamepad's button that stand for each pad.

use macroquad::input::KeyCode;

use super::layout::Pad;
use shunt_platform::Button;

/// The first key is the one that the game names.
pub(crate) const BINDINGS: [(Pad, &[KeyCode], Button); 11] = [
    (Pad::Left, &[KeyCode::Left, KeyCode::A], Button::Left),
    (Pad::Right, &[KeyCode::Right, KeyCode::D], Button::Right),
    (Pad::Throttle, &[KeyCode::Up, KeyCode::W], Button::RT),
    (Pad::Brake, &[KeyCode::Down, KeyCode::S], Button::LT),
    (Pad::Handbrake, &[KeyCode::Space], Button::X),
    (Pad::Climb, &[KeyCode::E, KeyCode::Space], Button::Up),
    (Pad::Sink, &[KeyCode::Q, KeyCode::LeftShift], Button::Down),
    (Pad::Boost, &[KeyCode::B, KeyCode::F], Button::B),
    (Pad::Action, &[KeyCode::X], Button::A),
    (Pad::Horn, &[KeyCode::H], Button::LB),
    (Pad::Camera, &[KeyCode::C], Button::RB),
];

/// What the player drives with.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Hands {
    #[default]
    Touch,
    Keyboard,
    Gamepad,
}

impl Hands {
    /// Of the key or button for a pad.
    pub(super) fn key_name(self, pad: Pad) -> Option<String> {
        let (_, keys, button) = BINDINGS.iter().find(|binding| binding.0 == pad)?;
        match self {
            Self::Touch => None,
            Self::Keyboard => Some(format!("{:?}", keys[0])),
            Self::Gamepad => Some(format!("{button:?}")),
        }
    }
}
