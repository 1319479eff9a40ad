//! Rectangles, and layout by cutting pieces off them.

use glam::{Vec2, vec2};

use super::theme::GAP;

/// In UI units, with y downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rect {
    pub x: f32,
    pub y: f32,
    pub w: f32,
    pub h: f32,
}

impl Rect {
    pub(crate) const fn new(x: f32, y: f32, w: f32, h: f32) -> Self {
        Self { x, y, w, h }
    }

    pub(crate) fn around(centre: Vec2, w: f32, h: f32) -> Self {
        Self::new(centre.x - w / 2.0, centre.y - h / 2.0, w, h)
    }

    pub(crate) fn right(self) -> f32 {
        self.x + self.w
    }

    pub(crate) fn bottom(self) -> f32 {
        self.y + self.h
    }

    pub(crate) fn centre(self) -> Vec2 {
        self.at(0.5, 0.5)
    }

    /// The point at these shares of the width and height.
    pub(crate) fn at(self, across: f32, down: f32) -> Vec2 {
        vec2(self.x + self.w * across, self.y + self.h * down)
    }

    /// Smaller by `x` at the left and right, and by `y` at the top and bottom.
    pub(crate) fn inset(self, x: f32, y: f32) -> Self {
        Self::new(self.x + x, self.y + y, self.w - 2.0 * x, self.h - 2.0 * y)
    }

    /// The middle of this rectangle, at most this large.
    pub(crate) fn centred(self, w: f32, h: f32) -> Self {
        Self::around(self.centre(), w.min(self.w), h.min(self.h))
    }

    /// How far outside the rectangle the point is: 0 inside.
    pub(crate) fn distance(self, point: Vec2) -> f32 {
        point.distance(point.max(self.at(0.0, 0.0)).min(self.at(1.0, 1.0)))
    }

    pub(crate) fn contains(self, point: Vec2) -> bool {
        self.distance(point) == 0.0
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }

    /// Removes a strip and the gap after it, and returns the strip. So do the next three.
    pub(crate) fn cut_top(&mut self, h: f32) -> Self {
        let strip = Self { h, ..*self };
        self.y += h + GAP;
        self.h -= h + GAP;
        strip
    }

    pub(crate) fn cut_bottom(&mut self, h: f32) -> Self {
        let strip = Self { y: self.bottom() - h, h, ..*self };
        self.h -= h + GAP;
        strip
    }

    pub(crate) fn cut_left(&mut self, w: f32) -> Self {
        let strip = Self { w, ..*self };
        self.x += w + GAP;
        self.w -= w + GAP;
        strip
    }

    pub(crate) fn cut_right(&mut self, w: f32) -> Self {
        let strip = Self { x: self.right() - w, w, ..*self };
        self.w -= w + GAP;
        strip
    }

    /// Equal cells with gaps between them, row by row.
    pub(crate) fn grid(self, columns: usize, rows: usize) -> impl Iterator<Item = Self> {
        let (step_x, step_y) = ((self.w + GAP) / columns as f32, (self.h + GAP) / rows as f32);
        (0..columns * rows).map(move |cell| {
            let (column, row) = ((cell % columns) as f32, (cell / columns) as f32);
            Self::new(self.x + column * step_x, self.y + row * step_y, step_x - GAP, step_y - GAP)
        })
    }

    pub(crate) fn columns<const N: usize>(self) -> [Self; N] {
        let mut cells = self.grid(N, 1);
        std::array::from_fn(|_| cells.next().unwrap_or_default())
    }

    pub(crate) fn rows<const N: usize>(self) -> [Self; N] {
        let mut cells = self.grid(1, N);
        std::array::from_fn(|_| cells.next().unwrap_or_default())
    }
}
