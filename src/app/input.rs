//! Hands the platform's events and the keyboard to the UI.

use macroquad::input::{KeyCode, get_char_pressed, is_key_down, is_key_pressed};

use super::context::TextEntry;
use super::driving::{BINDINGS, Pad};
use super::ui::{Typed, Ui};
use shunt_platform::{Event, Touch, TouchPhase};

pub(super) fn handle_event(event: Event, ui: &mut Ui, text_entry: &mut TextEntry) {
    match event {
        Event::Touch(Touch { finger, phase, position_px }) => {
            let at = position_px / ui.display.unit_px();
            match phase {
                TouchPhase::Down => ui.fingers.press(finger, at),
                TouchPhase::Move => ui.fingers.slide(finger, at),
                TouchPhase::Up => ui.fingers.lift(finger, at),
                TouchPhase::Cancel => ui.fingers.cancel(finger),
            }
        }
        Event::Pause | Event::Resume => ui.fingers.cancel_all(),
        Event::Gamepad(_) => {}
        Event::Back => ui.typed.push(Typed::Back),
        Event::TextEdited(text) => *text_entry = TextEntry::Open(text),
        Event::TextEntered(text) => *text_entry = text.map_or(TextEntry::Closed, TextEntry::Done),
    }
}

/// Empties macroquad's queue of characters, which would otherwise grow for ever.
pub(super) fn typed_keys() -> Vec<Typed> {
    let characters = std::iter::from_fn(get_char_pressed).filter(|key| !key.is_control());
    let commands = [
        (KeyCode::Backspace, Typed::Backspace),
        (KeyCode::Enter, Typed::Enter),
        (KeyCode::KpEnter, Typed::Enter),
    ];
    let commands = commands.into_iter().filter(|&(key, _)| is_key_pressed(key));
    characters.map(Typed::Character).chain(commands.map(|(_, typed)| typed)).collect()
}

/// A key that went down and up within one frame still counts for it.
pub(super) fn driving_keys() -> Vec<Pad> {
    let is_down = |&key: &KeyCode| is_key_down(key) || is_key_pressed(key);
    BINDINGS.iter().filter(|(_, keys, _)| keys.iter().any(is_down)).map(|&(pad, ..)| pad).collect()
}
