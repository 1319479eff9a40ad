//! An immediate-mode UI kit for thumbs. It needs no window, so screens are tested headless.
//!
//! Positions are in UI units: a millimetre on a phone, and more on larger screens. [`Ui::safe`] is
//! at least 86 by 51 of them. A screen cuts [`Rect`]s off it and passes them to widgets.

pub(crate) mod atlas;
pub(crate) mod canvas;
mod display;
mod fingers;
mod focus;
mod font;
mod icon;
mod layout_check;
mod rect;
mod text;
pub(crate) mod theme;
mod widgets;

use glam::Vec2;

use self::canvas::Canvas;
pub(crate) use self::display::Display;
pub(crate) use self::fingers::{Finger, Fingers};
pub(crate) use self::focus::Reach;
use self::focus::{Focus, Rank};
pub(crate) use self::icon::Icon;
use self::layout_check::{Element, LayoutCheck};
pub(crate) use self::rect::Rect;
use self::theme::{CORNER, INK};
pub(crate) use self::theme::{GAP, LEGIBLE, THUMB, Text};
pub(crate) use self::widgets::Tone;
use super::colour::Colour;

/// How far a finger may stray from a button and still press it, in UI units.
const STRAY: f32 = 3.0;

pub(crate) struct Ui {
    pub canvas: Canvas,
    pub display: Display,
    pub fingers: Fingers,
    pub focus: Focus,
    /// Keys typed since the last frame.
    pub typed: Vec<Typed>,
    /// Something was pressed in this frame.
    pub clicked: bool,
    layout_check: Option<LayoutCheck>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Typed {
    Character(char),
    Backspace,
    Enter,
    /// Escape, or Android's back gesture.
    Back,
}

/// What fingers are doing to one widget.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Press {
    /// Where the finger that came down on it is now.
    pub finger: Option<Vec2>,
    /// That finger is still over it.
    pub held: bool,
    pub clicked: bool,
}

impl Ui {
    pub(crate) fn new(display: Display) -> Self {
        let canvas = Canvas::new(display.unit_px());
        let (fingers, focus, typed) = Default::default();
        Self { canvas, display, fingers, focus, typed, clicked: false, layout_check: None }
    }

    /// Forgets the last frame's picture, and the input that it used.
    pub(crate) fn begin(&mut self, display: Display) {
        self.display = display;
        self.canvas.begin(display.unit_px());
        self.fingers.end_frame();
        self.typed.clear();
        self.clicked = false;
        self.focus.controls.clear();
        (self.focus.step, self.focus.is_pressed) = Default::default();
    }

    /// Moves and draws the focus, once the screen has named its controls. Returns whether it moved.
    pub(crate) fn end(&mut self) -> bool {
        let has_moved = self.focus.end_frame();
        if let Some(on) = self.focus.on {
            self.canvas.outline(on.inset(-0.9, -0.9), CORNER + 0.9, 1.0, INK);
            self.canvas.outline(on.inset(-0.7, -0.7), CORNER + 0.7, 0.6, Colour::WHITE);
        }
        if let Some(on) = self.focus.on.filter(|_| self.focus.reach == Reach::Primary) {
            self.floating(|ui| ui.key_cap(on.at(1.0, 0.0), "A"));
        }
        has_moved
    }

    /// What is already held was not meant for what shows next.
    pub(crate) fn change_screen(&mut self) {
        self.fingers.change_screen();
        self.focus.change_screen();
    }

    pub(crate) fn safe(&self) -> Rect {
        self.display.safe()
    }

    pub(crate) fn was_typed(&self, key: Typed) -> bool {
        self.typed.contains(&key)
    }

    /// Makes `rect` pressable, for a widget that draws itself. `name` identifies it in faults.
    pub(crate) fn press(&mut self, rect: Rect, name: &str) -> Press {
        self.note(Element::Target, rect, name);
        self.focus.controls.push((rect, Rank::Plain));
        let is_chosen = self.focus.is_pressed && self.focus.is_on(rect);
        let mut press = Press { finger: None, held: is_chosen, clicked: is_chosen };
        for finger in self.fingers.iter().filter(|f| !f.inherited && rect.contains(f.start)) {
            let over = rect.distance(finger.at) <= STRAY;
            press.finger = Some(finger.at);
            press.held |= over;
            press.clicked |= over && finger.lifted;
        }
        self.clicked |= press.clicked;
        press
    }

    /// Has the layout check treat `rect` as a control, when its fingers are read elsewhere.
    pub(crate) fn reserve(&mut self, rect: Rect, name: &str) {
        self.note(Element::Target, rect, name);
    }

    /// Draws, and lists whatever was clipped, overlapping or too small to press or read.
    pub(crate) fn layout_faults(&mut self, draw: impl FnOnce(&mut Self)) -> Vec<String> {
        self.checked(draw).faults(&self.display)
    }

    /// Draws. At the `debug` level it also logs what is shown and where, for tests that play by touch.
    pub(crate) fn logged<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> T {
        self.layout_check = log::log_enabled!(log::Level::Debug).then(LayoutCheck::default);
        let result = draw(self);
        if let Some(layout_check) = self.layout_check.take() {
            log::debug!("shows{}", layout_check.listing(&self.display));
        }
        result
    }

    /// Draws, and returns where the control or text with this name went.
    #[cfg(test)]
    pub(crate) fn find(&mut self, name: &str, draw: impl FnOnce(&mut Self)) -> Option<Rect> {
        self.checked(draw).find(name)
    }

    fn checked(&mut self, draw: impl FnOnce(&mut Self)) -> LayoutCheck {
        self.layout_check = Some(LayoutCheck::default());
        draw(self);
        self.layout_check.take().unwrap_or_default()
    }

    /// Draws something that moves with the scene, and so may pass behind anything.
    pub(crate) fn floating(&mut self, draw: impl FnOnce(&mut Self)) {
        self.layout_check.iter_mut().for_each(|check| check.is_floating = true);
        draw(self);
        self.layout_check.iter_mut().for_each(|check| check.is_floating = false);
    }

    fn note(&mut self, element: Element, rect: Rect, name: &str) {
        if let Some(layout_check) = &mut self.layout_check {
            layout_check.note(element, rect, name);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUTTON: Rect = Rect::new(20.0, 10.0, 30.0, THUMB);

    fn clicks(gesture: impl FnOnce(&mut Fingers)) -> bool {
        let mut ui = Ui::new(Display::SAMPLES[0]);
        gesture(&mut ui.fingers);
        ui.button(BUTTON, "Go", Tone::Plain)
    }

    #[test]
    fn a_tap_within_one_frame_clicks() {
        assert!(clicks(|fingers| {
            fingers.press(1, BUTTON.centre());
            fingers.lift(1, BUTTON.centre());
        }));
    }

    #[test]
    fn sliding_off_being_cancelled_or_coming_from_another_screen_does_not_click() {
        let endings: [fn(&mut Fingers); 3] =
            [|f| f.lift(1, Vec2::ZERO), |f| f.cancel(1), Fingers::change_screen];
        for ending in endings {
            assert!(!clicks(|fingers| {
                fingers.press(1, BUTTON.centre());
                ending(fingers);
                fingers.lift(1, BUTTON.centre());
            }));
        }
    }

    #[test]
    fn the_layout_check_finds_each_kind_of_fault() {
        let faults = Ui::new(Display::SAMPLES[1]).layout_faults(|ui| {
            ui.button(Rect::new(1.0, 30.0, 20.0, THUMB), "Notch", Tone::Plain);
            ui.button(Rect::new(60.0, 30.0, 20.0, 8.0), "Thin", Tone::Plain);
            ui.button(BUTTON, "Under", Tone::Plain);
            ui.button(Rect { x: 49.0, ..BUTTON }, "Over", Tone::Plain);
            ui.label(Rect::new(20.0, 45.0, 8.0, 5.0), "Far too long", Text::BODY);
            ui.floating(|ui| ui.label(BUTTON, "Tiny", Text::BODY.size(2.4)));
        });
        let expected = [
            "\"Notch\" leaves the safe area",
            "\"Thin\" is only 8.0 mm across",
            "\"Over\" overlaps \"Under\"",
            "\"Far too long\" does not fit",
            "\"Tiny\" is only 2.4 mm tall",
        ];
        for fault in expected {
            assert!(faults.iter().any(|found| found == fault), "{fault} is not in {faults:?}");
        }
    }
}
