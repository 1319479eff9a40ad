//! Turns the mouse and the keyboard into the events that a phone would send.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use glam::Vec2;
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{self, EventHandler, KeyCode, KeyMods, MouseButton};

use crate::events::queue;
use crate::{Event, Touch, TouchPhase};

const MOUSE_FINGER: u64 = 0;
/// Input cannot interrupt a sleep, because it arrives on this thread.
const LONGEST_SLEEP: Duration = Duration::from_millis(50);

thread_local! {
    static SUBSCRIBER: usize = register_input_subscriber();
    static INPUT: RefCell<Input> = RefCell::default();
}

pub(crate) fn begin_frame() {
    let subscriber = SUBSCRIBER.with(|subscriber| *subscriber);
    INPUT.with_borrow_mut(|input| repeat_all_miniquad_input(input, subscriber));
    super::gamepad::poll();
    let rest = queue().rest_left(Instant::now());
    std::thread::sleep(rest.unwrap_or_default().min(LONGEST_SLEEP));
}

pub(crate) fn begin_text_entry(_title: &str, text: &str, max_chars: usize) {
    let text: String = text.chars().take(max_chars).collect();
    queue().push(Event::TextEdited(text.clone()));
    INPUT.with_borrow_mut(|input| input.field = Some(TextField { text, max_chars }));
}

#[derive(Default)]
struct Input {
    field: Option<TextField>,
}

struct TextField {
    text: String,
    max_chars: usize,
}

impl Input {
    fn edit(&mut self, change: impl FnOnce(&mut TextField)) {
        if let Some(field) = &mut self.field {
            change(field);
            queue().push(Event::TextEdited(field.text.clone()));
        }
    }

    fn end_text_entry(&mut self, accept: bool) {
        if let Some(field) = self.field.take() {
            queue().push(Event::TextEntered(accept.then_some(field.text)));
        }
    }
}

impl TextField {
    fn append(&mut self, typed: &str) {
        let room = self.max_chars.saturating_sub(self.text.chars().count());
        // macOS types the arrow and function keys as characters in this private range.
        let is_text = |c: &char| !c.is_control() && !('\u{f700}'..='\u{f8ff}').contains(c);
        self.text.extend(typed.chars().filter(is_text).take(room));
    }
}

impl EventHandler for Input {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        if button == MouseButton::Left {
            self.end_text_entry(true);
            push_mouse(TouchPhase::Down, x, y);
        }
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        push_mouse(TouchPhase::Move, x, y);
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        if button == MouseButton::Left {
            push_mouse(TouchPhase::Up, x, y);
        }
    }

    /// miniquad calls this when the window loses the focus.
    fn window_minimized_event(&mut self) {
        queue().cancel_fingers();
    }

    fn char_event(&mut self, character: char, modifiers: KeyMods, _repeat: bool) {
        if !is_shortcut(modifiers) {
            self.edit(|field| field.append(character.encode_utf8(&mut [0; 4])));
        }
    }

    fn key_down_event(&mut self, key: KeyCode, modifiers: KeyMods, repeat: bool) {
        match key {
            KeyCode::Escape if self.field.is_some() => self.end_text_entry(false),
            KeyCode::Escape if !repeat => queue().push(Event::Back),
            KeyCode::Enter | KeyCode::KpEnter => self.end_text_entry(true),
            KeyCode::Backspace => self.edit(|field| _ = field.text.pop()),
            KeyCode::V if is_shortcut(modifiers) => {
                self.edit(|field| {
                    field.append(&miniquad::window::clipboard_get().unwrap_or_default());
                });
            }
            _ => {}
        }
    }
}

/// Windows reports AltGr, which types characters, as Ctrl with Alt.
fn is_shortcut(modifiers: KeyMods) -> bool {
    (modifiers.ctrl && !modifiers.alt) || modifiers.logo
}

fn push_mouse(phase: TouchPhase, x: f32, y: f32) {
    queue().push(Event::Touch(Touch { finger: MOUSE_FINGER, phase, position_px: Vec2::new(x, y) }));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_counts_characters_and_drops_control_codes() {
        let mut field = TextField { text: "é".into(), max_chars: 3 };
        field.append("\r\n小\t明明");
        assert_eq!(field.text, "é小明");
    }

    #[test]
    fn a_click_accepts_the_text_and_then_presses_what_it_is_on() {
        let mut input = Input { field: Some(TextField { text: "Ann".into(), max_chars: 3 }) };
        input.mouse_button_down_event(MouseButton::Left, 1.0, 2.0);
        let down = Touch {
            finger: MOUSE_FINGER,
            phase: TouchPhase::Down,
            position_px: Vec2::new(1.0, 2.0),
        };
        let frames = [(); 2].map(|()| queue().take());
        assert_eq!(frames, [[Event::TextEntered(Some("Ann".into()))], [Event::Touch(down)]]);
    }
}
