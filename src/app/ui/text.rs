//! Fits text into rectangles.

use glam::vec2;

use super::font::CAP_HEIGHT;
use super::layout_check::Element;
use super::theme::{Align, INK, LEGIBLE};
use super::{Rect, Text, Ui};

/// Text that is too wide tries these sizes before it is cut short. Few, to spare the atlas.
const SHRINKS: [f32; 4] = [1.0, 0.9, 0.8, 0.7];
const LINE_HEIGHT: f32 = 1.3;

impl Text {
    /// In UI units.
    pub(crate) fn width(&self, text: &str) -> f32 {
        self.face.width(text) * self.size
    }

    /// From this size down to the least that it may shrink to.
    /// Of a paragraph that has this width, and all the height that it needs.
    pub(crate) fn height(self, text: &str, width: f32) -> f32 {
        wrap(text, self, width).len() as f32 * self.size * LINE_HEIGHT
    }

    fn shrinking(self) -> [Self; SHRINKS.len()] {
        SHRINKS.map(|shrink| self.size((self.size * shrink).max(LEGIBLE).min(self.size)))
    }
}

impl Ui {
    /// One line, in the middle of `rect`'s height. It shrinks, and then shortens, to fit the width.
    pub(crate) fn label(&mut self, rect: Rect, text: &str, style: Text) {
        let (ems, styles) = (style.face.width(text), style.shrinking());
        match styles.into_iter().find(|style| ems * style.size <= rect.w + 0.001) {
            Some(style) => self.line(rect, text, style),
            None => {
                let style = styles[styles.len() - 1];
                self.note_shortened(rect, text, style);
                self.line(rect, &shortened(text, style, rect.w), style);
            }
        }
    }

    /// Wrapped lines from the top of `rect`, shrunk and then shortened to fit. Returns their height.
    pub(crate) fn paragraph(&mut self, rect: Rect, text: &str, style: Text) -> f32 {
        let room = |style: Text| (rect.h / (style.size * LINE_HEIGHT) + 0.01) as usize;
        let styles = style.shrinking();
        let fitting =
            styles.into_iter().find(|&style| wrap(text, style, rect.w).len() <= room(style));
        let style = fitting.unwrap_or(styles[styles.len() - 1]);
        let mut lines = wrap(text, style, rect.w);
        if fitting.is_none() {
            self.note_shortened(rect, text, style);
            lines.truncate(room(style));
            if let Some(last) = lines.last_mut() {
                *last = shortened(last, style, rect.w);
            }
        }
        let h = style.size * LINE_HEIGHT;
        for (row, line) in lines.iter().enumerate() {
            self.line(Rect { y: rect.y + row as f32 * h, h, ..rect }, line, style);
        }
        lines.len() as f32 * h
    }

    fn note_shortened(&mut self, rect: Rect, text: &str, style: Text) {
        if !style.may_shorten {
            self.note(Element::ShortenedText, rect, text);
        }
    }

    fn line(&mut self, rect: Rect, text: &str, style: Text) {
        let (width, cap) = (style.width(text), style.size * CAP_HEIGHT);
        let x = match style.align {
            Align::Left => rect.x,
            Align::Centre => rect.centre().x - width / 2.0,
            Align::Right => rect.right() - width,
        };
        let pen = vec2(x, rect.centre().y + cap / 2.0);
        if !text.is_empty() {
            self.note(Element::Text, Rect::new(x, pen.y - cap, width, cap), text);
            self.layout_check.iter_mut().for_each(|check| check.note_size(style.size, text));
        }
        if style.shadow {
            let ink = INK.faded(0.6 * style.colour.floats()[3]);
            self.canvas.glyphs(text, style.face, style.size, pen + style.size * 0.05, ink);
        }
        self.canvas.glyphs(text, style.face, style.size, pen, style.colour);
    }
}

/// As much of `text` as fits with an ellipsis after it.
fn shortened(text: &str, style: Text, width: f32) -> String {
    let mut used = style.width("…");
    let fitting = text.chars().take_while(|&character| {
        used += style.face.advance(character) * style.size;
        used <= width
    });
    fitting.chain(['…']).collect()
}

/// Breaks at line ends and spaces, and inside a word that is wider than a line.
fn wrap(text: &str, style: Text, width: f32) -> Vec<String> {
    let mut lines = Vec::new();
    for given_line in text.lines() {
        let (mut line, mut used) = (String::new(), 0.0);
        for character in given_line.chars() {
            let character = if character.is_whitespace() { ' ' } else { character };
            let advance = style.face.advance(character) * style.size;
            if used + advance > width && character != ' ' && !line.is_empty() {
                let rest = line.split_off(line.rfind(' ').map_or(line.len(), |space| space + 1));
                lines.push(line.trim_end().to_owned());
                (used, line) = (style.width(&rest), rest);
            }
            line.push(character);
            used += advance;
        }
        lines.push(line.trim_end().to_owned());
    }
    lines
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::with_cases(64)
        })]

        #[test]
        fn wrapping_keeps_every_letter_within_the_width(
            text in "[a-zЖ王 \n]{0,120}",
            width in 5.0f32..60.0,
        ) {
            let lines = wrap(&text, Text::BODY, width);
            prop_assert!(lines.iter().all(|line| Text::BODY.width(line) <= width + 3.0));
            let letters = |text: &str| text.split_whitespace().collect::<String>();
            prop_assert_eq!(letters(&lines.concat()), letters(&text));
        }
    }
}
