//! A gamepad, in the layout that all three systems share.

use glam::Vec2;

/// A stick at rest wanders by less than this, which must not wake a menu.
const STICK_AT_REST: f32 = 0.1;

/// Named as on an Xbox pad, with A at the bottom. `Gamepad.java` numbers them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    A,
    B,
    X,
    Y,
    LB,
    RB,
    LT,
    RT,
    Select,
    Start,
    Up,
    Down,
    Left,
    Right,
}

/// What is held. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gamepad {
    /// A bit for each [`Button`].
    pub buttons: u16,
    /// The left and the right, with x to the right and y up, from -1 to 1.
    pub sticks: [Vec2; 2],
}

impl Gamepad {
    pub(crate) const RELEASED: Self = Self { buttons: 0, sticks: [Vec2::ZERO; 2] };

    pub fn new(held: impl IntoIterator<Item = Button>, sticks: [Vec2; 2]) -> Self {
        Self { buttons: held.into_iter().fold(0, |bits, button| bits | 1 << button as u16), sticks }
    }

    pub fn holds(self, button: Button) -> bool {
        self.buttons >> button as u16 & 1 == 1
    }

    /// With each axis in range, and at 0 if it is near that or is not a number.
    pub(crate) fn steadied(self) -> Self {
        let steady =
            |axis: f32| if axis.abs() > STICK_AT_REST { axis.clamp(-1.0, 1.0) } else { 0.0 };
        Self { sticks: self.sticks.map(|stick| stick.map(steady)), ..self }
    }
}
