//! A race course: a closed line, and gates to pass in order.

use glam::Vec3;

use super::plan::CoursePlan;
use crate::curve::{left_of, level};

/// Roughly how far apart the points of a line are, in metres.
const POINT_SPACING: f32 = 3.0;
/// Within this many metres of a crossing, the nearer stretch may not be the one being driven.
const CROSSING_REACH: f32 = 45.0;

#[derive(Clone)]
pub struct Course {
    /// The centre line in even steps, from the start line. The last point joins the first.
    pub line: Vec<Vec3>,
    /// Of one lap, in metres.
    pub length: f32,
    pub half_width: f32,
    /// In order. Gate 0 is the start and the finish, and the grid is behind it.
    pub gates: Vec<Gate>,
    /// How far outside a gate still counts, in metres.
    gate_margin: f32,
    /// Where it crosses itself: how far along it each of the two passes is.
    crossings: Vec<[f32; 2]>,
}

#[derive(Clone, Copy, Debug)]
pub struct Gate {
    /// On the centre line.
    pub centre: Vec3,
    /// The way through, as a unit vector.
    pub forward: Vec3,
    /// Half its width, or the radius of its ring in the air.
    pub radius: f32,
    /// Metres from the start line.
    pub along: f32,
}

impl Course {
    pub(super) fn new(plan: &CoursePlan) -> Self {
        let (line, length) = even_loop(&plan.through);
        let mut course = Self {
            line,
            length,
            half_width: plan.half_width,
            gates: Vec::new(),
            gate_margin: plan.gate_margin,
            crossings: Vec::new(),
        };
        course.crossings = course.find_crossings();
        course.gates = (0..plan.gates)
            .map(|index| length * index as f32 / plan.gates as f32)
            .map(|along| Gate {
                centre: course.point(along),
                forward: course.direction(along),
                radius: plan.half_width,
                along,
            })
            .collect();
        course
    }

    /// Whether a straight move went forwards through a gate.
    pub fn crossed(&self, gate: usize, from: Vec3, to: Vec3) -> bool {
        let Some(gate) = self.gates.get(gate) else { return false };
        let [before, after] = [from, to].map(|point| (point - gate.centre).dot(gate.forward));
        before < 0.0
            && after >= 0.0
            && from.lerp(to, before / (before - after)).distance(gate.centre)
                <= gate.radius + self.gate_margin
    }

    /// Metres from the start line to the nearest point of the centre line, from 0 up to `length`.
    pub fn progress(&self, position: Vec3) -> f32 {
        // A coarse pass finds the stretch. Only at a crossing do two come within a few strides.
        const STRIDE: usize = 5;
        let coarse = self.nearest(position, (0..self.line.len()).step_by(STRIDE));
        self.refine(position, coarse, STRIDE)
    }

    /// As [`Self::progress`], but at a crossing it takes the stretch that is nearer to `expected`
    /// along the lap.
    pub fn progress_near(&self, expected: f32, position: Vec3) -> f32 {
        self.progress_by(position, |pass| self.gap(expected, pass).abs())
    }

    /// As [`Self::progress`], but at a crossing it takes the stretch that runs more nearly `forward`.
    pub(super) fn progress_facing(&self, forward: Vec3, position: Vec3) -> f32 {
        self.progress_by(position, |pass| {
            let (direction, offset) = (self.direction(pass), level(position - self.point(pass)));
            let aside = offset.reject_from(direction).length();
            (aside - self.half_width).max(0.0) - direction.dot(forward)
        })
    }

    /// How far it is along the line to the nearest crossing, either way. It is infinite with none.
    pub fn distance_to_crossing(&self, along: f32) -> f32 {
        let passes = self.crossings.as_flattened().iter();
        passes.map(|&pass| self.gap(along, pass).abs()).fold(f32::INFINITY, f32::min)
    }

    /// As [`Self::progress`], for something that was at `along` a moment ago.
    pub(crate) fn progress_from(&self, along: f32, position: Vec3) -> f32 {
        self.refine(position, (along / self.spacing()).round() as usize, 1)
    }

    /// On the centre line. Like the other distances along it, `along` may be negative or past a lap.
    pub fn point(&self, along: f32) -> Vec3 {
        let place = along.rem_euclid(self.length) / self.spacing();
        self.at(place as usize).lerp(self.at(place as usize + 1), place.fract())
    }

    /// The way that the race runs, as a unit vector.
    pub fn direction(&self, along: f32) -> Vec3 {
        (self.point(along + POINT_SPACING) - self.point(along - POINT_SPACING)).normalize()
    }

    /// The point `offset` metres to the left of the centre line.
    pub(crate) fn beside(&self, along: f32, offset: f32) -> Vec3 {
        self.point(along) + left_of(self.direction(along)) * offset
    }

    /// One over the radius of the bend, positive to the left.
    pub(crate) fn curvature(&self, along: f32) -> f32 {
        const REACH: f32 = 3.0 * POINT_SPACING;
        let [behind, here, ahead] =
            [-REACH, 0.0, REACH].map(|offset| level(self.point(along + offset)));
        (here - behind).cross(ahead - here).y / REACH.powi(3)
    }

    /// How far a point is beyond the edge. It is negative on the course.
    pub(crate) fn beyond_edge(&self, point: Vec3) -> f32 {
        point.distance(self.point(self.progress(point))) - self.half_width
    }

    /// The shorter way from one distance along the line to another, negative if it is backwards.
    pub fn gap(&self, from: f32, to: f32) -> f32 {
        (to - from + self.length / 2.0).rem_euclid(self.length) - self.length / 2.0
    }

    pub(super) fn spacing(&self) -> f32 {
        self.length / self.line.len() as f32
    }

    /// At a crossing, it follows the pass with the lower `cost`.
    fn progress_by(&self, position: Vec3, cost: impl Fn(f32) -> f32) -> f32 {
        let is_near =
            |passes: &&[f32; 2]| self.point(passes[0]).distance(position) < CROSSING_REACH;
        let Some(&[first, second]) = self.crossings.iter().find(is_near) else {
            return self.progress(position);
        };
        let pass = if cost(first) <= cost(second) { first } else { second };
        let [guess, reach] =
            [pass, CROSSING_REACH].map(|metres| (metres / self.spacing()) as usize);
        self.refine(position, guess, reach + 2)
    }

    fn find_crossings(&self) -> Vec<[f32; 2]> {
        let side = |of: usize, point: usize| {
            (self.at(of + 1) - self.at(of)).cross(self.at(point) - self.at(of)).y > 0.0
        };
        let straddles = |a: usize, b: usize| side(a, b) != side(a, b + 1);
        let (count, spacing) = (self.line.len(), self.spacing());
        let pairs = (0..count).flat_map(|a| (a + 3..count.min(a + count - 2)).map(move |b| (a, b)));
        pairs
            .filter(|&(a, b)| self.at(a).distance_squared(self.at(b)) < 4.0 * spacing * spacing)
            .filter(|&(a, b)| straddles(a, b) && straddles(b, a))
            .map(|(a, b)| [a, b].map(|index| (index as f32 + 0.5) * spacing))
            .collect()
    }

    fn at(&self, index: usize) -> Vec3 {
        self.line[index % self.line.len()]
    }

    fn nearest(&self, position: Vec3, indices: impl Iterator<Item = usize>) -> usize {
        indices
            .map(|index| (self.at(index).distance_squared(position), index))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(0, |(_, index)| index)
    }

    fn refine(&self, position: Vec3, guess: usize, reach: usize) -> f32 {
        let guess = guess + 2 * self.line.len();
        let index = self.nearest(position, guess - reach..=guess + reach);
        let direction = (self.at(index + 1) - self.at(index - 1)).normalize();
        let past =
            (position - self.at(index)).dot(direction).clamp(-self.spacing(), self.spacing());
        let along =
            ((index % self.line.len()) as f32 * self.spacing() + past).rem_euclid(self.length);
        if along < self.length { along } else { 0.0 }
    }
}

/// Evenly spaced points on the closed cubic B-spline of some control points, and its length. Its
/// curvature is continuous, so steering and suspension meet no kinks.
fn even_loop(controls: &[Vec3]) -> (Vec<Vec3>, f32) {
    const STEPS: usize = 32;
    let count = controls.len();
    let fine: Vec<Vec3> = (0..=count * STEPS)
        .map(|step| {
            let t = (step % STEPS) as f32 / STEPS as f32;
            let [a, b, c, d] =
                [0, 1, 2, 3].map(|offset| controls[(step / STEPS + offset + count - 1) % count]);
            let ends = a * (1.0 - t).powi(3) + d * t.powi(3);
            let inner = |t: f32| 3.0 * t.powi(3) - 6.0 * t * t + 4.0;
            (ends + b * inner(t) + c * inner(1.0 - t)) / 6.0
        })
        .collect();
    let length: f32 = fine.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    // An even count lets stripes alternate all the way round.
    let points = 2 * (length / POINT_SPACING / 2.0).round() as usize;
    let mut line = Vec::with_capacity(points);
    let mut covered = 0.0;
    for pair in fine.windows(2) {
        let step = pair[0].distance(pair[1]);
        while line.len() < points {
            let wanted = length * line.len() as f32 / points as f32 - covered;
            if wanted > step {
                break;
            }
            line.push(pair[0].lerp(pair[1], wanted / step));
        }
        covered += step;
    }
    (line, length)
}
