//! Bars with margins.

use std::fmt;

use glam::{Vec2, vec2};

use super::{Anchor, Ink, PICTURE_WIDTH, Surface, svg, width};
use crate::figure::{Estimate, Figure, shown};

const ROW_HEIGHT: f32 = 1.5;
const VALUE_WIDTH: f32 = 8.0;
const TERMINAL_BAR: usize = 24;

/// `Display` draws it for a terminal.
pub struct BarChart<'a> {
    pub title: &'static str,
    /// A phase's name and its cost.
    pub bars: Vec<(&'a str, Figure)>,
}

impl BarChart<'_> {
    /// Returns the size that it took.
    pub fn draw(&self, surface: &mut dyn Surface, full_width: f32) -> Vec2 {
        let left = self.bars.iter().map(|(name, _)| width(name)).fold(0.0, f32::max);
        let length = (full_width - left - VALUE_WIDTH).max(0.0);
        let mut y = ROW_HEIGHT / 2.0;
        surface.text(vec2(0.0, y), Anchor::Left, self.title, Ink::Text);
        for &(name, figure) in &self.bars {
            y += ROW_HEIGHT;
            let ink = if figure.is_ok() { Ink::Text } else { Ink::Faint };
            surface.text(vec2(0.0, y), Anchor::Left, name, Ink::Faint);
            surface.text(vec2(full_width, y), Anchor::Right, &shown(figure), ink);
            let Ok(estimate) = figure else { continue };
            let [low, end, high] = self.shares(estimate).map(|share| left + share * length);
            let ink = match name {
                "shunt" => Ink::Highlight,
                "idle" => Ink::Grid,
                _ => Ink::Series(5),
            };
            surface.fill(vec2(left, y - 0.45), vec2(end - left, 0.9), ink);
            surface.line(&[vec2(low, y), vec2(high, y)], Ink::Text);
            for tip in [low, high] {
                surface.line(&[vec2(tip, y - 0.25), vec2(tip, y + 0.25)], Ink::Text);
            }
        }
        vec2(full_width, y + ROW_HEIGHT / 2.0)
    }

    pub(crate) fn to_svg(&self) -> String {
        svg::picture(|surface| self.draw(surface, PICTURE_WIDTH))
    }

    /// Where a bar's margin starts, where the bar ends and where its margin ends, from 0 to 1.
    pub fn shares(&self, Estimate { value, margin }: Estimate) -> [f32; 3] {
        let ends = self
            .bars
            .iter()
            .filter_map(|(_, bar)| bar.ok())
            // A margin beyond the value would leave no room for the bars.
            .map(|it| it.value + it.margin.min(it.value));
        let longest = ends.fold(f64::MIN_POSITIVE, f64::max);
        [value - margin, value, value + margin].map(|end| (end / longest).clamp(0.0, 1.0) as f32)
    }
}

impl fmt::Display for BarChart<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.bars.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        writeln!(f, "{}", self.title)?;
        for &(name, figure) in &self.bars {
            let share = figure.map_or(0.0, |estimate| self.shares(estimate)[1]);
            let bar = "█".repeat((share * TERMINAL_BAR as f32).round() as usize);
            writeln!(f, "  {name:width$}  {bar:TERMINAL_BAR$}  {}", shown(figure))?;
        }
        Ok(())
    }
}
