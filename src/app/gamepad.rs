//! What a gamepad does: it drives under the HUD, and moves the focus in a menu.

use glam::Vec2;

use super::driving::{BINDINGS, Pad};
use super::ui::{Reach, Typed, Ui};
use shunt_platform::{Button, Gamepad};

/// A held direction repeats after the first of these, and then at the second, in seconds.
const REPEAT_S: [f32; 2] = [0.4, 0.12];
/// In a menu, the stick counts as the cross from here.
const STICK_STEP: f32 = 0.6;
const CROSS: [(Button, Vec2); 4] = [
    (Button::Up, Vec2::NEG_Y),
    (Button::Down, Vec2::Y),
    (Button::Left, Vec2::NEG_X),
    (Button::Right, Vec2::X),
];

#[derive(Default)]
pub(super) struct GamepadInput {
    /// It was used more recently than the screen or the keys.
    pub is_in_use: bool,
    now: Gamepad,
    /// What has gone down in this frame, even if it has come up again.
    pressed: Gamepad,
    /// A or B that went down in a menu does not drive until it has come up.
    spent: u16,
    step: Vec2,
    /// Until the held direction repeats. One that was held on another screen never does.
    repeat_s: Option<f32>,
    /// Select has put the focus on the HUD's own buttons.
    is_on_hud: bool,
}

impl GamepadInput {
    pub(super) fn begin_frame(&mut self) {
        (self.pressed, self.step) = Default::default();
        self.spent &= self.now.buttons;
    }

    pub(super) fn handle(&mut self, now: Gamepad) {
        let before = std::mem::replace(&mut self.now, now);
        self.pressed.buttons |= now.buttons & !before.buttons;
        self.is_in_use |= now != Gamepad::default();
        if direction(now) != direction(before) && direction(now) != Vec2::ZERO {
            (self.step, self.repeat_s) = (direction(now), Some(REPEAT_S[0]));
        }
    }

    pub(super) fn change_screen(&mut self) {
        (self.repeat_s, self.is_on_hud) = (None, false);
    }

    /// A menu must go on drawing while this is so.
    pub(super) fn is_repeating(&self) -> bool {
        self.repeat_s.is_some() && direction(self.now) != Vec2::ZERO
    }

    /// Tells the UI what was asked of it in this frame.
    pub(super) fn work(&mut self, ui: &mut Ui, is_driving: bool, dt_s: f32) {
        let pressed = self.pressed;
        self.is_on_hud = is_driving && self.is_on_hud != pressed.holds(Button::Select);
        let is_menu = !is_driving || self.is_on_hud;
        self.is_on_hud &= !pressed.holds(Button::B) && !pressed.holds(Button::RT);
        let keys = match is_driving {
            true => [(Button::Start, Typed::Back), (Button::Y, Typed::Character('r'))],
            false => [(Button::Start, Typed::Enter), (Button::B, Typed::Back)],
        };
        ui.typed.extend(keys.into_iter().filter(|it| pressed.holds(it.0)).map(|it| it.1));

        self.repeat_s = self.repeat_s.map(|left_s| left_s - dt_s);
        if self.is_repeating() && self.repeat_s < Some(0.0) {
            (self.step, self.repeat_s) = (direction(self.now), Some(REPEAT_S[1]));
        }
        ui.focus.is_pressed = pressed.holds(Button::A);
        ui.focus.reach = match (self.is_in_use, is_menu) {
            (false, _) => Reach::Nothing,
            (true, false) => Reach::Primary,
            (true, true) => Reach::Everything,
        };
        if is_menu {
            ui.focus.step = self.step;
            self.spent |=
                pressed.buttons & Gamepad::new([Button::A, Button::B], pressed.sticks).buttons;
        }
    }

    /// The pads that its buttons hold, and its sticks.
    pub(super) fn driving(&self) -> (impl Iterator<Item = Pad>, [Vec2; 2]) {
        let buttons = (self.now.buttons | self.pressed.buttons) & !self.spent;
        let held =
            if self.is_on_hud { Gamepad::default() } else { Gamepad { buttons, ..self.now } };
        let bound = BINDINGS.iter().filter(move |&&(.., button)| held.holds(button));
        (bound.map(|&(pad, ..)| pad), held.sticks)
    }
}

/// With y down, as on the screen.
fn direction(gamepad: Gamepad) -> Vec2 {
    let stick = gamepad.sticks[0] * Vec2::new(1.0, -1.0);
    let is_held = |&(button, way): &(Button, Vec2)| {
        gamepad.holds(button) || stick.dot(way) > STICK_STEP.max(stick.perp_dot(way).abs())
    };
    CROSS.into_iter().find(is_held).map_or(Vec2::ZERO, |(_, way)| way)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::ui::{Display, Rect, Tone};

    /// Three buttons over a slider, of which the middle one is primary.
    struct Page {
        ui: Ui,
        gamepad: GamepadInput,
        is_driving: bool,
        value: f32,
    }

    impl Page {
        fn new(is_driving: bool) -> Self {
            let (ui, gamepad) = (Ui::new(Display::SAMPLES[0]), GamepadInput::default());
            Self { ui, gamepad, is_driving, value: 5.0 }
        }

        /// Returns the button that was clicked.
        fn frame(&mut self, held: &[Button]) -> Option<usize> {
            let ui = &mut self.ui;
            ui.begin(ui.display);
            self.gamepad.begin_frame();
            self.gamepad.handle(Gamepad::new(held.iter().copied(), Default::default()));
            self.gamepad.work(ui, self.is_driving, 0.07);
            let [top, bottom] = Rect::new(10.0, 10.0, 90.0, 20.0).rows();
            let cells = top.grid(3, 1).enumerate();
            let clicked =
                cells.filter(|&(at, cell)| ui.button(cell, "", Tone::chosen(at == 1))).last();
            ui.slider(bottom, ["", ""], 0.0..=20.0, 1.0, &mut self.value);
            ui.end();
            clicked.map(|(at, _)| at)
        }

        fn tap(&mut self, button: Button) -> Option<usize> {
            self.frame(&[button]).or(self.frame(&[]))
        }
    }

    #[test]
    fn the_first_press_only_shows_the_focus_which_starts_on_the_primary_button() {
        use Button::{A, Left, Right};
        let mut page = Page::new(false);
        let clicks = [A, A, Right, Right, A, Left, Left, A].map(|button| page.tap(button));
        assert_eq!(clicks, [None, Some(1), None, None, Some(2), None, None, Some(0)]);
    }

    #[test]
    fn a_held_direction_repeats_and_turns_a_slider_but_not_after_a_change_of_screen() {
        let mut page = Page::new(false);
        assert_eq!([Button::Down, Button::Down, Button::Left].map(|it| page.tap(it)), [None; 3]);
        assert_eq!(page.value, 4.0);
        (0..11).for_each(|_| _ = page.frame(&[Button::Right]));
        assert_eq!(page.value, 8.0);
        page.gamepad.change_screen();
        (0..11).for_each(|_| _ = page.frame(&[Button::Right]));
        assert_eq!(page.value, 8.0);
    }

    #[test]
    fn while_driving_only_the_primary_button_is_in_reach_until_select() {
        use Button::{A, Right, Select};
        let mut page = Page::new(true);
        let clicks = [Right, Right, A, Select, Right, A].map(|button| page.tap(button));
        assert_eq!(clicks, [None, None, Some(1), None, None, Some(2)]);
        page.frame(&[Right]);
        assert_eq!(page.gamepad.driving().0.count(), 0);
        page.frame(&[Right, Button::RT]);
        assert_eq!(Vec::from_iter(page.gamepad.driving().0), [Pad::Right, Pad::Throttle]);
    }

    #[test]
    fn the_press_that_closes_a_menu_does_not_boost() {
        let mut page = Page::new(false);
        page.frame(&[Button::B, Button::RT]);
        assert_eq!(page.ui.typed, [Typed::Back]);
        page.is_driving = true;
        let mut pads = |held: &[Button]| (page.frame(held), page.gamepad.driving().0.count()).1;
        assert_eq!([pads(&[Button::B, Button::RT]), pads(&[]), pads(&[Button::B])], [1, 0, 1]);
        assert_eq!(page.ui.typed, []);
    }
}
