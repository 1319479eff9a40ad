//! The sizes, colours and text styles that every screen shares.

use super::font::Face;
use crate::app::colour::Colour;

/// The least that a thumb can press, in UI units, which are never smaller than millimetres.
pub(crate) const THUMB: f32 = 9.0;
/// The least em of any text.
pub(crate) const LEGIBLE: f32 = 2.5;
pub(crate) const GAP: f32 = 1.2;
pub(crate) const CORNER: f32 = 1.8;

pub(crate) const INK: Colour = Colour::hex(0x0d1630);
pub(crate) const PANEL: Colour = INK.faded(0.72);
pub(crate) const BUTTON: Colour = Colour::hex(0x293a66);
pub(crate) const ACCENT: Colour = Colour::hex(0xffc61a);
pub(crate) const ACCENT_DEEP: Colour = Colour::hex(0xff9a1a);
pub(crate) const MUTED: Colour = Colour::hex(0xb4c2e4);
pub(crate) const GOOD: Colour = Colour::hex(0x55e08c);
pub(crate) const BAD: Colour = Colour::hex(0xff6b5e);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Text {
    pub face: Face,
    /// The em, in UI units.
    pub size: f32,
    pub colour: Colour,
    pub align: Align,
    /// A drop shadow, for text that stands on the scene.
    pub shadow: bool,
    /// Text that players wrote may be cut short. For ours, that is a fault in the layout.
    pub may_shorten: bool,
}

impl Text {
    pub(crate) const BODY: Self = Self {
        face: Face::Text,
        size: 3.0,
        colour: Colour::WHITE,
        align: Align::Left,
        shadow: false,
        may_shorten: false,
    };
    pub(crate) const SMALL: Self = Self::BODY.size(LEGIBLE).colour(MUTED);
    pub(crate) const HEADING: Self = Self { face: Face::Display, size: 5.0, ..Self::BODY };
    pub(crate) const BUTTON: Self = Self::HEADING.size(3.5).centre();

    pub(crate) const fn size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    pub(crate) const fn colour(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub(crate) const fn centre(self) -> Self {
        Self { align: Align::Centre, ..self }
    }

    pub(crate) const fn right(self) -> Self {
        Self { align: Align::Right, ..self }
    }

    pub(crate) const fn shadow(self) -> Self {
        Self { shadow: true, ..self }
    }

    pub(crate) const fn may_shorten(self) -> Self {
        Self { may_shorten: true, ..self }
    }
}
