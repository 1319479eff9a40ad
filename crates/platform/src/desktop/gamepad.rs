//! Gamepads, through gilrs.

use std::cell::RefCell;

use gilrs::{Axis, Button as Key, EventType, Gilrs, GilrsBuilder};
use glam::vec2;

use crate::events::queue;
use crate::{Button, Event, Gamepad};

/// gilrs calls the shoulder buttons triggers, and the triggers second triggers.
const KEYS: [(Key, Button); 14] = [
    (Key::South, Button::A),
    (Key::East, Button::B),
    (Key::West, Button::X),
    (Key::North, Button::Y),
    (Key::LeftTrigger, Button::LB),
    (Key::RightTrigger, Button::RB),
    (Key::LeftTrigger2, Button::LT),
    (Key::RightTrigger2, Button::RT),
    (Key::Select, Button::Select),
    (Key::Start, Button::Start),
    (Key::DPadUp, Button::Up),
    (Key::DPadDown, Button::Down),
    (Key::DPadLeft, Button::Left),
    (Key::DPadRight, Button::Right),
];
/// A trigger is pressed from the first of these, and released below the second.
const TRIGGER: [f32; 2] = [0.25, 0.15];

thread_local! {
    static GILRS: RefCell<Option<Gilrs>> = RefCell::new(open());
}

fn open() -> Option<Gilrs> {
    // Force feedback would keep a thread awake.
    let builder = GilrsBuilder::new().with_force_feedback(false);
    let opened = builder.set_axis_to_btn(TRIGGER[0], TRIGGER[1]).build();
    opened.inspect_err(|error| log::warn!("gamepads cannot be used: {error}")).ok()
}

/// Reports the state after each of gilrs's events, so that no press is too short to count.
pub(super) fn poll() {
    GILRS.with_borrow_mut(|gilrs| {
        let Some(gilrs) = gilrs else { return };
        while let Some(gilrs::Event { id, event, .. }) = gilrs.next_event() {
            let pad = gilrs.gamepad(id);
            let held =
                KEYS.iter().filter(|(key, _)| pad.is_pressed(*key)).map(|&(_, button)| button);
            let sticks =
                [[Axis::LeftStickX, Axis::LeftStickY], [Axis::RightStickX, Axis::RightStickY]]
                    .map(|[x, y]| vec2(pad.value(x), pad.value(y)));
            // gilrs keeps the last state of one that has gone.
            let is_gone = event == EventType::Disconnected;
            let state = if is_gone { Gamepad::RELEASED } else { Gamepad::new(held, sticks) };
            queue().push(Event::Gamepad(state));
        }
    });
}

pub(crate) fn must_poll() -> bool {
    GILRS.with_borrow(|gilrs| gilrs.as_ref().is_some_and(|it| it.gamepads().next().is_some()))
}
