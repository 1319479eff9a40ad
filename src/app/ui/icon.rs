//! Icons, drawn from lines and polygons so that they are sharp at any size.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::canvas::Canvas;
use crate::app::colour::Colour;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Icon {
    Left,
    Right,
    Up,
    Down,
    Pause,
    Play,
    Reset,
    Gear,
    Signal,
    Pulse,
    Search,
    Erase,
    Flag,
    Hills,
    Burst,
    Trophy,
    Target,
    Ball,
    Behind,
    Horn,
    Box,
    Drop,
    Barrel,
    Ram,
    Rocket,
}

/// Draws in a square from -1 to 1.
struct Pen<'a> {
    canvas: &'a mut Canvas,
    centre: Vec2,
    radius: f32,
    colour: Colour,
}

const STROKE: f32 = 0.3;

impl Icon {
    pub(crate) fn draw(self, canvas: &mut Canvas, centre: Vec2, size: f32, colour: Colour) {
        let mut pen = Pen { canvas, centre, radius: size / 2.0, colour };
        match self {
            Self::Left => pen.lines(&[[0.3, -0.75], [-0.45, 0.0], [0.3, 0.75]]),
            Self::Right => pen.lines(&[[-0.3, -0.75], [0.45, 0.0], [-0.3, 0.75]]),
            Self::Up => pen.lines(&[[-0.75, 0.35], [0.0, -0.4], [0.75, 0.35]]),
            Self::Down => pen.lines(&[[-0.75, -0.35], [0.0, 0.4], [0.75, -0.35]]),
            Self::Pause => {
                pen.block(-0.65, -0.75, 0.45, 1.5);
                pen.block(0.2, -0.75, 0.45, 1.5);
            }
            Self::Play => pen.fill(&[[-0.6, -0.85], [0.85, 0.0], [-0.6, 0.85]]),
            Self::Reset => {
                pen.arc([0.0, 0.05], 0.72, [-2.3, 2.7]);
                pen.fill(&[[-0.95, -0.95], [-0.1, -0.15], [-0.95, -0.1]]);
            }
            Self::Gear => {
                pen.arc([0.0, 0.0], 0.5, [0.0, TAU]);
                pen.spokes(8, 0.62, 0.85);
            }
            Self::Signal => {
                pen.lines(&[[0.0, 0.65], [0.0, 0.7]]);
                pen.arc([0.0, 0.8], 0.8, [-2.35, -0.79]);
                pen.arc([0.0, 0.8], 1.4, [-2.35, -0.79]);
            }
            Self::Pulse => {
                pen.lines(&[[-0.95, 0.1], [-0.5, 0.1], [-0.2, -0.7], [0.2, 0.75], [0.5, 0.1]]);
                pen.lines(&[[0.5, 0.1], [0.95, 0.1]]);
            }
            Self::Search => {
                pen.arc([-0.2, -0.2], 0.58, [0.0, TAU]);
                pen.lines(&[[0.3, 0.3], [0.8, 0.8]]);
            }
            Self::Erase => {
                pen.lines(&[[-0.2, -0.6], [-0.85, 0.0], [-0.2, 0.6]]);
                pen.lines(&[[-0.8, 0.0], [0.85, 0.0]]);
            }
            Self::Flag => {
                pen.block(-0.9, -0.9, 0.16, 1.85);
                for square in (0..12).filter(|square| (square % 4 + square / 4) % 2 == 0) {
                    let (column, row) = ((square % 4) as f32, (square / 4) as f32);
                    pen.block(-0.66 + column * 0.4, -0.9 + row * 0.4, 0.4, 0.4);
                }
            }
            Self::Trophy => {
                pen.fill(&[[-0.58, -0.9], [0.58, -0.9], [0.5, -0.1], [0.0, 0.35], [-0.5, -0.1]]);
                pen.lines(&[[-0.55, -0.65], [-0.9, -0.6], [-0.5, -0.1]]);
                pen.lines(&[[0.55, -0.65], [0.9, -0.6], [0.5, -0.1]]);
                pen.block(-0.12, 0.2, 0.24, 0.5);
                pen.block(-0.5, 0.65, 1.0, 0.28);
            }
            Self::Target => {
                pen.arc([0.0, 0.0], 0.82, [0.0, TAU]);
                pen.canvas.circle(centre, pen.radius * 0.36, colour);
            }
            Self::Ball => {
                pen.arc([0.0, 0.0], 0.82, [0.0, TAU]);
                pen.spokes(5, 0.3, 0.72);
                let corner = |at: usize| (Vec2::from_angle(at as f32 * TAU / 5.0) * 0.48).into();
                pen.fill(&std::array::from_fn::<_, 5, _>(corner));
            }
            Self::Behind => {
                pen.arc([0.0, 0.62], 1.15, [-2.55, -0.59]);
                pen.arc([0.0, -0.62], 1.15, [0.59, 2.55]);
                pen.canvas.circle(centre, pen.radius * 0.3, colour);
            }
            Self::Horn => {
                pen.fill(&[[-0.95, -0.2], [0.25, -0.75], [0.25, 0.75], [-0.95, 0.2]]);
                pen.arc([0.0, 0.0], 0.85, [-0.6, 0.6]);
            }
            Self::Box => {
                pen.lines(&[[0.0, -0.85], [0.85, 0.0], [0.0, 0.85], [-0.85, 0.0], [0.0, -0.85]])
            }
            Self::Drop => {
                pen.fill(&[[0.0, -1.0], [0.58, 0.02], [-0.58, 0.02]]);
                pen.canvas.circle(pen.place([0.0, 0.33]), pen.radius * 0.66, colour);
            }
            Self::Barrel => {
                for (top, half) in [(-0.95, 0.62), (-0.28, 0.7), (0.39, 0.62)] {
                    pen.block(-half, top, 2.0 * half, 0.56);
                }
            }
            Self::Ram => {
                pen.fill(&[[0.0, -0.95], [1.05, -0.1], [1.05, 0.3], [-1.05, 0.3], [-1.05, -0.1]]);
                pen.block(-0.45, 0.45, 0.9, 0.5);
            }
            Self::Rocket => {
                pen.fill(&[[0.0, -1.05], [0.38, -0.4], [0.34, 0.45], [-0.34, 0.45], [-0.38, -0.4]]);
                pen.fill(&[[0.0, -0.3], [0.8, 0.6], [-0.8, 0.6]]);
                pen.fill(&[[-0.22, 0.7], [0.22, 0.7], [0.0, 1.15]]);
            }
            Self::Hills => {
                pen.fill(&[[-1.1, 0.8], [-0.3, -0.65], [0.5, 0.8]]);
                pen.fill(&[[0.0, 0.8], [0.55, -0.1], [1.1, 0.8]]);
                pen.canvas.circle(pen.place([0.6, -0.65]), pen.radius * 0.25, colour);
            }
            Self::Burst => {
                for (point, reach) in
                    [1.1, 0.8, 1.05, 0.75, 1.15, 0.8, 1.0, 0.85, 0.95].into_iter().enumerate()
                {
                    let out = Vec2::from_angle(point as f32 * TAU / 9.0);
                    pen.fill(&[-out.perp() * 0.36, out * reach, out.perp() * 0.36].map(Into::into));
                }
            }
        }
    }
}

impl Pen<'_> {
    fn place(&self, point: [f32; 2]) -> Vec2 {
        self.centre + Vec2::from(point) * self.radius
    }

    fn lines(&mut self, points: &[[f32; 2]]) {
        for pair in points.windows(2) {
            let (from, to) = (self.place(pair[0]), self.place(pair[1]));
            self.canvas.line(from, to, STROKE * self.radius, self.colour);
        }
    }

    fn spokes(&mut self, count: u8, from: f32, to: f32) {
        for spoke in 0..count {
            let out = Vec2::from_angle(f32::from(spoke) * TAU / f32::from(count));
            self.lines(&[(out * from).into(), (out * to).into()]);
        }
    }

    fn arc(&mut self, centre: [f32; 2], radius: f32, span: [f32; 2]) {
        let (centre, width) = (self.place(centre), STROKE * self.radius);
        self.canvas.arc(centre, radius * self.radius, span, width, self.colour);
    }

    fn block(&mut self, x: f32, y: f32, w: f32, h: f32) {
        let corners = [vec2(x, y), vec2(x + w, y), vec2(x + w, y + h), vec2(x, y + h)];
        self.fill(&corners.map(Into::into));
    }

    fn fill(&mut self, corners: &[[f32; 2]]) {
        let corners: Vec<_> = corners.iter().map(|&corner| self.place(corner)).collect();
        self.canvas.polygon(&corners, self.colour);
    }
}
