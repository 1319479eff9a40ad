//! Finds faults in a frame's layout: anything clipped, overlapping or too small to press or read.

use super::display::Display;
use super::rect::Rect;
use super::theme::{LEGIBLE, THUMB};

/// Rounding in the layout, in UI units.
const SLACK: f32 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Element {
    Text,
    ShortenedText,
    Target,
}

#[derive(Default)]
pub(super) struct LayoutCheck {
    elements: Vec<(Element, Rect, String)>,
    /// Each text, with its em.
    sizes: Vec<(f32, String)>,
    /// What is drawn now may go anywhere, and only its size is checked.
    pub is_floating: bool,
}

impl LayoutCheck {
    pub(super) fn note(&mut self, element: Element, rect: Rect, name: &str) {
        if !self.is_floating {
            self.elements.push((element, rect.inset(SLACK, SLACK), name.to_owned()));
        }
    }

    pub(super) fn note_size(&mut self, em: f32, text: &str) {
        self.sizes.push((em, text.to_owned()));
    }

    #[cfg(test)]
    pub(super) fn find(&self, name: &str) -> Option<Rect> {
        self.elements.iter().find(|(_, _, noted)| noted == name).map(|&(_, rect, _)| rect)
    }

    /// A line for each element: its kind, its left, top, right and bottom in pixels, and its name.
    pub(super) fn listing(&self, display: &Display) -> String {
        let line = |(element, rect, name): &(Element, Rect, String)| {
            let kind = if *element == Element::Target { "control" } else { "text" };
            let [from, to] = [0.0, 1.0].map(|corner| rect.at(corner, corner) * display.unit_px());
            format!("\n{kind} {:.0} {:.0} {:.0} {:.0} {name}", from.x, from.y, to.x, to.y)
        };
        self.elements.iter().map(line).collect()
    }

    pub(super) fn faults(&self, display: &Display) -> Vec<String> {
        let mm_per_unit = display.unit_px() / display.px_per_mm;
        let sizes_mm = self.sizes.iter().map(|(em, text)| (em * mm_per_unit, text));
        let mut faults: Vec<_> = (sizes_mm.filter(|(mm, _)| mm + SLACK < LEGIBLE))
            .map(|(mm, text)| format!("\"{text}\" is only {mm:.1} mm tall"))
            .collect();
        for (index, &(element, rect, ref name)) in self.elements.iter().enumerate() {
            if !encloses(display.safe(), rect) {
                faults.push(format!("\"{name}\" leaves the safe area"));
            }
            if element == Element::ShortenedText {
                faults.push(format!("\"{name}\" does not fit"));
                continue;
            }
            let side_mm = (rect.w.min(rect.h) + 3.0 * SLACK) * mm_per_unit;
            if element == Element::Target && side_mm < THUMB {
                faults.push(format!("\"{name}\" is only {side_mm:.1} mm across"));
            }
            for &(other_element, other, ref other_name) in &self.elements[..index] {
                let is_caption =
                    match (element == Element::Target, other_element == Element::Target) {
                        (true, false) => encloses(rect, other),
                        (false, true) => encloses(other, rect),
                        _ => false,
                    };
                if rect.overlaps(other) && !is_caption && other_element != Element::ShortenedText {
                    faults.push(format!("\"{name}\" overlaps \"{other_name}\""));
                }
            }
        }
        faults
    }
}

fn encloses(outer: Rect, inner: Rect) -> bool {
    outer.contains(inner.at(0.0, 0.0)) && outer.contains(inner.at(1.0, 1.0))
}
