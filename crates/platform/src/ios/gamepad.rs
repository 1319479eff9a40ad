//! Gamepads, through the Game Controller framework.

use glam::vec2;
use objc2_game_controller::GCController;

use crate::{Button, Gamepad};

/// The one that was used last. With none, nothing is held.
pub(super) fn read() -> Gamepad {
    // SAFETY: these only read properties, and have no preconditions.
    unsafe {
        let Some(pad) = GCController::current().and_then(|current| current.extendedGamepad())
        else {
            return Gamepad::RELEASED;
        };
        let cross = pad.dpad();
        let buttons = [
            (Button::A, pad.buttonA()),
            (Button::B, pad.buttonB()),
            (Button::X, pad.buttonX()),
            (Button::Y, pad.buttonY()),
            (Button::LB, pad.leftShoulder()),
            (Button::RB, pad.rightShoulder()),
            (Button::LT, pad.leftTrigger()),
            (Button::RT, pad.rightTrigger()),
            (Button::Start, pad.buttonMenu()),
            (Button::Up, cross.up()),
            (Button::Down, cross.down()),
            (Button::Left, cross.left()),
            (Button::Right, cross.right()),
        ];
        let select = pad.buttonOptions().map(|input| (Button::Select, input));
        let held = buttons.into_iter().chain(select).filter(|(_, input)| input.isPressed());
        let sticks = [pad.leftThumbstick(), pad.rightThumbstick()]
            .map(|stick| vec2(stick.xAxis().value(), stick.yAxis().value()));
        Gamepad::new(held.map(|(button, _)| button), sticks)
    }
}
