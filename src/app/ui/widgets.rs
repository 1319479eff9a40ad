//! Buttons, choices, sliders and pages.

use std::ops::RangeInclusive;

use glam::{Vec2, vec2};

use super::focus::Rank;
use super::theme::{ACCENT, ACCENT_DEEP, BUTTON, CORNER, INK, MUTED, PANEL};
use super::{Icon, LEGIBLE, Rect, THUMB, Text, Typed, Ui};
use crate::app::colour::Colour;

/// Pages are no larger than this, so that a tablet's rows are not absurdly long.
const LARGEST_PAGE: [f32; 2] = [112.0, 62.0];
/// The darker edge under a button, which a press pushes it down onto.
const LIP: f32 = 0.55;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tone {
    /// The one thing that most players want on this screen, or the chosen option.
    Primary,
    Plain,
    /// See-through, for buttons over the game.
    Glass,
    /// Shown, but it cannot be pressed.
    Disabled,
}

impl Tone {
    pub(crate) fn chosen(chosen: bool) -> Self {
        if chosen { Self::Primary } else { Self::Plain }
    }

    pub(crate) fn only_if(self, is_possible: bool) -> Self {
        if is_possible { self } else { Self::Disabled }
    }

    /// The colour for text and icons on this tone.
    pub(crate) fn ink(self) -> Colour {
        match self {
            Self::Primary => INK,
            Self::Plain | Self::Glass => Colour::WHITE,
            Self::Disabled => MUTED.faded(0.5),
        }
    }
}

impl Ui {
    /// Dims the scene and draws a heading with a back button. Returns the room under the heading,
    /// and whether the player asked to go back.
    pub(crate) fn page(&mut self, title: &str) -> (Rect, bool) {
        let (heading, body, back) = self.untitled_page();
        self.label(heading.inset(1.5, 0.0), title, Text::HEADING);
        (body, back)
    }

    /// Like [`Self::page`], but first returns the room beside the back button.
    pub(crate) fn untitled_page(&mut self) -> (Rect, Rect, bool) {
        self.dim();
        let mut body = self.safe().centred(LARGEST_PAGE[0], LARGEST_PAGE[1]);
        let mut heading = body.cut_top(THUMB);
        let back = self.icon_button(heading.cut_left(THUMB + 2.0), Icon::Left, Tone::Plain);
        self.focus.rank_last(Rank::Back);
        (heading, body, back || self.was_typed(Typed::Back))
    }

    pub(crate) fn dim(&mut self) {
        let whole = self.display.whole().inset(-1.0, -1.0);
        self.canvas.gradient(whole, 0.0, INK.faded(0.86), INK.faded(0.66));
    }

    pub(crate) fn panel(&mut self, rect: Rect) {
        self.canvas.rounded(rect, CORNER, PANEL);
    }

    pub(crate) fn icon(&mut self, rect: Rect, icon: Icon, colour: Colour) {
        icon.draw(&mut self.canvas, rect.centre(), rect.w.min(rect.h), colour);
    }

    /// The name of a key, as on its cap.
    pub(crate) fn key_cap(&mut self, centre: Vec2, name: &str) {
        let style = Text::BUTTON.size(2.6).colour(INK);
        let cap = Rect::around(centre, (style.width(name) + 1.8).max(3.8), 3.8);
        self.canvas.rounded(cap, 1.0, Colour::WHITE);
        self.label(cap, name, style);
    }

    /// A blank button. Returns the face to draw on, and whether it was clicked.
    pub(crate) fn tile(&mut self, rect: Rect, name: &str, tone: Tone) -> (Rect, bool) {
        if tone == Tone::Disabled {
            self.reserve(rect, name);
            self.focus.controls.push((rect, Rank::Disabled));
            self.canvas.rounded(rect, CORNER, BUTTON.faded(0.45));
            return (rect, false);
        }
        let press = self.press(rect, name);
        if tone == Tone::Glass {
            self.canvas.rounded(rect, CORNER, INK.faded(if press.held { 0.8 } else { 0.45 }));
            return (rect, press.clicked);
        }
        let (top, bottom) = if tone == Tone::Primary {
            self.focus.rank_last(Rank::Primary);
            (ACCENT, ACCENT_DEEP)
        } else {
            (BUTTON.shaded(1.25), BUTTON)
        };
        let face = Rect { y: rect.y + if press.held { LIP } else { 0.0 }, h: rect.h - LIP, ..rect };
        self.canvas.rounded(Rect { y: rect.y + LIP, ..face }, CORNER, bottom.shaded(0.6));
        self.canvas.gradient(face, CORNER, if press.held { bottom } else { top }, bottom);
        (face, press.clicked)
    }

    pub(crate) fn button(&mut self, rect: Rect, label: &str, tone: Tone) -> bool {
        let (face, clicked) = self.tile(rect, label, tone);
        self.label(face.inset(1.2, 0.0), label, Text::BUTTON.colour(tone.ink()));
        clicked
    }

    pub(crate) fn icon_button(&mut self, rect: Rect, icon: Icon, tone: Tone) -> bool {
        let (face, clicked) = self.tile(rect, &format!("{icon:?}"), tone);
        self.icon(face.centred(4.2, 4.2), icon, tone.ink());
        clicked
    }

    /// A wide button with an icon before its label.
    pub(crate) fn menu_button(&mut self, rect: Rect, icon: Icon, label: &str, tone: Tone) -> bool {
        let (mut face, clicked) = self.tile(rect, label, tone);
        face = face.inset(2.4, 0.0);
        self.icon(face.cut_left(4.0), icon, tone.ink());
        self.label(face.inset(0.8, 0.0), label, Text::HEADING.size(3.9).colour(tone.ink()));
        clicked
    }

    /// One button for each option, side by side. Returns whether `value` changed.
    pub(crate) fn choice<T: Copy + PartialEq>(
        &mut self,
        rect: Rect,
        options: &[(T, &str)],
        value: &mut T,
    ) -> bool {
        let before = *value;
        for (cell, &(option, label)) in rect.grid(options.len(), 1).zip(options) {
            if self.button(cell, label, Tone::chosen(option == before)) {
                *value = option;
            }
        }
        *value != before
    }

    /// Headings, of which the chosen one is underlined.
    pub(crate) fn tabs<T: Copy + PartialEq>(
        &mut self,
        rect: Rect,
        tabs: &[(T, &str)],
        value: &mut T,
    ) {
        // All shrink alike, to suit the longest.
        let longest =
            tabs.iter().map(|tab| Text::BUTTON.size(1.0).width(tab.1)).fold(0.0, f32::max);
        for (cell, &(tab, label)) in rect.grid(tabs.len(), 1).zip(tabs) {
            let size = ((cell.w - 1.0) / longest).clamp(LEGIBLE, 4.0);
            if self.press(cell, label).clicked {
                *value = tab;
            }
            let (ink, rule) = if tab == *value { (Colour::WHITE, ACCENT) } else { (MUTED, BUTTON) };
            self.label(cell.inset(0.5, 0.0), label, Text::BUTTON.size(size).colour(ink));
            self.canvas.rounded(Rect { y: cell.bottom() - 1.0, h: 0.7, ..cell }, 0.3, rule);
        }
    }

    /// A [`Self::row`] that holds a [`Self::choice`].
    pub(crate) fn setting<T: Copy + PartialEq>(
        &mut self,
        body: &mut Rect,
        label: &str,
        options: &[(T, &str)],
        value: &mut T,
    ) {
        let row = self.row(body, label);
        self.choice(row, options, value);
    }

    pub(crate) fn switch(&mut self, body: &mut Rect, label: &str, value: &mut bool) {
        self.setting(body, label, &[(false, "Off"), (true, "On")], value);
    }

    /// Cuts a row off `body` and writes `label` at its left. Returns the room for its control.
    pub(crate) fn row(&mut self, body: &mut Rect, label: &str) -> Rect {
        let mut row = body.cut_top(THUMB);
        self.label(row.cut_left(row.w * 0.3), label, Text::BODY);
        row
    }

    /// A slider with its name and reading above the track. Returns whether `value` changed.
    pub(crate) fn slider(
        &mut self,
        rect: Rect,
        [name, reading]: [&str; 2],
        range: RangeInclusive<f32>,
        step: f32,
        value: &mut f32,
    ) -> bool {
        let (before, span) = (*value, range.end() - range.start());
        let inner = rect.inset(1.5, 0.8);
        if let Some(finger) = self.press(rect, name).finger {
            let along = span * ((finger.x - inner.x) / inner.w).clamp(0.0, 1.0);
            *value = range.start() + step * (along / step).round();
        }
        if self.focus.is_on(rect) && self.focus.step.x != 0.0 {
            let turned = *value + step * std::mem::take(&mut self.focus.step.x);
            *value = turned.clamp(*range.start(), *range.end());
        }
        self.panel(rect);
        let mut caption = Rect { h: inner.h / 2.0, ..inner }.inset(-0.5, 0.0);
        let style = Text::SMALL.colour(Colour::WHITE).right();
        self.label(caption.cut_right(style.width(reading)), reading, style);
        self.label(caption, name, Text::SMALL);
        let [left, right] = [0.0, 1.0].map(|across| inner.at(across, 0.75));
        let knob = left + vec2(inner.w * ((*value - range.start()) / span).clamp(0.0, 1.0), 0.0);
        self.canvas.line(left, right, 0.8, BUTTON.shaded(1.6));
        self.canvas.line(left, knob + vec2(0.01, 0.0), 0.8, ACCENT);
        self.canvas.circle(knob, 1.3, Colour::WHITE);
        *value != before
    }

    /// Shows what has been typed, or `hint` while that is nothing.
    pub(crate) fn field(&mut self, rect: Rect, text: &str, hint: &str) {
        self.canvas.rounded(rect, CORNER, INK);
        self.canvas.outline(rect, CORNER, 0.3, BUTTON.shaded(1.6));
        let (shown, colour) =
            if text.is_empty() { (hint, MUTED.faded(0.6)) } else { (text, Colour::WHITE) };
        self.label(rect.inset(2.2, 0.0), shown, Text::BODY.size(3.8).colour(colour).may_shorten());
    }
}
