//! Where props stand when a round starts.

use glam::{Quat, Vec2, Vec3};
use serde::Deserialize;

use super::Map;
use crate::curve::{level, spot};
use crate::{Motion, MotionExt, PropKind};

/// Between neighbours in a row, in metres, unless the map says otherwise.
const GAP_M: f32 = 0.08;
/// One prop stands on another if their centres are within this share of touching.
const STACKING_SHARE: f32 = 0.9;
/// A prop is lost with this much water over its top, in metres.
const SUNK_M: f32 = 0.3;
/// A spare prop waits at this height, which is under any ground.
const STOWED_M: f32 = -40.0;

/// A prop, at rest where it belongs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PropHome {
    pub kind: PropKind,
    pub motion: Motion,
}

impl PropHome {
    /// Out of play, until it is teleported into it.
    pub fn spare(kind: PropKind) -> Self {
        Self { kind, motion: Motion { position: Vec3::Y * STOWED_M, ..Motion::default() } }
    }

    pub fn is_stowed(motion: &Motion) -> bool {
        motion.position.y < STOWED_M + 1.0
    }
}

/// One entry in a map's `props`: a prop, a row, or a pyramid.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PropGroup {
    pub kind: PropKind,
    /// The x and z of its middle.
    pub at: Vec2,
    /// In degrees. The row lies across it, so at 0 it runs along x.
    #[serde(default)]
    pub heading: f32,
    /// In the bottom row.
    #[serde(default = "one")]
    pub count: u8,
    /// Each has one prop fewer than the one under it.
    #[serde(default = "one")]
    pub rows: u8,
    /// From centre to centre. Left out, they almost touch.
    pub spacing: Option<f32>,
}

fn one() -> u8 {
    1
}

impl Map {
    /// Stands each prop on the ground, or on an earlier one that is in its place.
    pub fn lay_out(&self, groups: &[PropGroup]) -> Vec<PropHome> {
        // Each with its spot, and the height of its top over the ground.
        let mut placed: Vec<(PropHome, Vec3, f32)> = Vec::new();
        for group @ PropGroup { kind, .. } in groups.iter().copied() {
            let (shape, turn) =
                (kind.spec().shape, Quat::from_rotation_y(group.heading.to_radians()));
            let (half_width, height) = shape.size();
            for spot in group.spots(turn) {
                let is_under = |(other, at, _): &&(PropHome, Vec3, f32)| {
                    at.distance(spot)
                        < STACKING_SHARE * (half_width + other.kind.spec().shape.size().0)
                };
                let raised = placed.iter().filter(is_under).map(|it| it.2).fold(0.0, f32::max);
                let ground = self.ground_under(spot, half_width);
                let motion = Motion {
                    position: ground.position + ground.up() * (raised + shape.rest_height()),
                    rotation: ground.rotation * turn,
                    ..ground
                };
                placed.push((PropHome { kind, motion }, spot, raised + height));
            }
        }
        placed.into_iter().map(|(home, ..)| home).collect()
    }

    /// Whether a prop has sunk or left the map, and must go home.
    pub fn has_lost_prop(&self, kind: PropKind, position: Vec3) -> bool {
        let top = position.y + kind.spec().shape.radius();
        !position.is_finite()
            || level(position).abs().max_element() > self.bounds
            || top < self.scenery.terrain.height(position)
            || self.scenery.sea_level.is_some_and(|sea| top < sea - SUNK_M && !kind.spec().floats)
    }

    /// The place and the slope.
    fn ground_under(&self, spot: Vec3, half_width: f32) -> Motion {
        let (y, normal) = self.plane_under(|side| spot + side * half_width);
        let rotation = Quat::from_rotation_arc(Vec3::Y, normal);
        Motion { position: spot.with_y(y), rotation, ..Motion::default() }
    }
}

impl PropGroup {
    pub fn one(kind: PropKind, at: Vec2) -> Self {
        Self { kind, at, heading: 0.0, count: 1, rows: 1, spacing: None }
    }

    /// From the bottom row up.
    fn spots(self, turn: Quat) -> impl Iterator<Item = Vec3> {
        let spacing = self.spacing.unwrap_or(2.0 * self.kind.spec().shape.size().0 + GAP_M);
        let middle = spot(self.at);
        (1..=self.count).rev().take(self.rows.into()).flat_map(move |count| {
            let across = move |index: u8| (f32::from(index) - f32::from(count - 1) / 2.0) * spacing;
            (0..count).map(move |index| middle + turn * Vec3::X * across(index))
        })
    }
}
