//! The screen's size, density and safe area, and the UI unit that follows from them.

use glam::{Vec2, vec2};

use super::rect::Rect;

/// Every screen is laid out to fit this many UI units: a 4.7-inch phone, less a notch and margins.
const SMALLEST: Vec2 = vec2(86.0, 51.0);
/// Kept clear round the edge of the safe area, in UI units.
const MARGIN: f32 = 1.8;
/// On a screen taller than this many units, the unit grows.
const ROOMY_HEIGHT: f32 = 68.0;
/// A tablet's controls are held by the same thumbs, so its unit stops growing here.
const LARGEST_UNIT_MM: f32 = 1.45;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Display {
    pub size_px: Vec2,
    pub px_per_mm: f32,
    /// What notches and system bars cover: left, top, right, bottom.
    pub insets_px: [f32; 4],
}

impl Display {
    /// The screens that layouts are checked on, each with a notch and a home bar.
    pub(crate) const SAMPLES: [Self; 3] = [
        Self::sample(2400.0, 1080.0, 405.0),
        Self::sample(1334.0, 750.0, 326.0),
        Self::sample(2048.0, 1536.0, 264.0),
    ];

    const fn sample(width_px: f32, height_px: f32, px_per_inch: f32) -> Self {
        let px_per_mm = px_per_inch / 25.4;
        let (notch, home_bar) = (7.0 * px_per_mm, 3.3 * px_per_mm);
        let insets_px = [notch, 0.0, notch, home_bar];
        Self { size_px: vec2(width_px, height_px), px_per_mm, insets_px }
    }

    /// A millimetre on a phone, and more on larger screens. It is less only where the smallest
    /// layout would not otherwise fit.
    pub(crate) fn unit_px(&self) -> f32 {
        let largest = LARGEST_UNIT_MM * self.px_per_mm;
        let wanted = (self.size_px.y / ROOMY_HEIGHT).min(largest).max(self.px_per_mm);
        let fitting = (self.safe_size_px() / (SMALLEST + 2.0 * MARGIN)).min_element();
        wanted.min(fitting).max(0.1)
    }

    /// In UI units.
    pub(crate) fn whole(&self) -> Rect {
        let size = self.size_px / self.unit_px();
        Rect::new(0.0, 0.0, size.x, size.y)
    }

    /// Where text and controls may go, in UI units.
    pub(crate) fn safe(&self) -> Rect {
        let corner = vec2(self.insets_px[0], self.insets_px[1]) / self.unit_px();
        let size = self.safe_size_px() / self.unit_px();
        Rect::new(corner.x, corner.y, size.x, size.y).inset(MARGIN, MARGIN)
    }

    fn safe_size_px(&self) -> Vec2 {
        let [left, top, right, bottom] = self.insets_px;
        self.size_px - vec2(left + right, top + bottom)
    }
}
