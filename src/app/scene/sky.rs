//! The daylight, and the sky that goes with it: a gradient, the sun, clouds and far islands.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec3};

use super::gpu::Uniforms;
use super::mesh::{Mesh, circle, scatter};
use crate::app::colour::Colour;

/// Towards the sun. It is high, so that a vehicle's shadow stays under it.
const SUN: Vec3 = vec3(0.48, 0.74, -0.471);
pub(super) const HORIZON: Colour = Colour::hex(0xcfeaf7);
/// Nothing shows beyond this.
pub(super) const VISIBILITY_M: f32 = 900.0;
/// The sky's colour by the tangent of the elevation.
const GRADIENT: [(f32, Colour); 7] = [
    (-3.0, HORIZON),
    (0.0, HORIZON),
    (0.06, Colour::hex(0xaddcf8)),
    (0.18, Colour::hex(0x7cc2f6)),
    (0.42, Colour::hex(0x4ba0ee)),
    (1.0, Colour::hex(0x3382e0)),
    (1000.0, Colour::hex(0x2a6fd4)),
];

pub(super) fn daylight() -> Uniforms {
    let [r, g, b, _] = HORIZON.floats();
    Uniforms {
        sun: SUN.extend(0.0).into(),
        sun_light: [0.62, 0.53, 0.36, 0.0],
        sky_light: [0.55, 0.61, 0.73, 0.0],
        bounce_light: [0.52, 0.5, 0.48, 0.0],
        fog: [r, g, b, VISIBILITY_M],
        ..Uniforms::default()
    }
}

/// Where the shadow of `point` falls at sea level. Shadow maps are in these coordinates.
pub(super) fn under_sun(point: Vec3) -> Vec2 {
    point.xz() - SUN.xz() * point.y / SUN.y
}

/// Drawn in order, from the farthest thing to the nearest.
pub(super) fn mesh() -> Mesh {
    let mut mesh = Mesh::default();
    let ring: Vec<_> = circle(24).collect();
    for band in GRADIENT.windows(2) {
        for (side, &left) in ring.iter().enumerate() {
            let right = ring[(side + 1) % ring.len()];
            let corners = [(left, band[0]), (right, band[0]), (right, band[1]), (left, band[1])];
            mesh.blend(
                corners.map(|(out, (rise, colour))| ((out + Vec3::Y * rise).normalize(), colour)),
            );
        }
    }
    let warm = Colour::hex(0xfff6d6);
    disc(&mut mesh, 0.4, warm.faded(0.7), warm.faded(0.0));
    disc(&mut mesh, 0.05, Colour::WHITE, warm);
    (0..22).for_each(|number| cloud(&mut mesh, number));
    (0..9).for_each(|number| far_island(&mut mesh, number));
    mesh
}

fn disc(mesh: &mut Mesh, radius: f32, middle: Colour, edge: Colour) {
    let turn = Quat::from_rotation_arc(Vec3::Y, SUN.normalize());
    let rim = circle(20).cycle().take(21).map(|out| (SUN + turn * out * radius, edge));
    mesh.blend([(SUN, middle)].into_iter().chain(rim));
}

/// A row of flat-bottomed, faceted puffs.
fn cloud(mesh: &mut Mesh, number: u32) {
    let chance = |salt| scatter(Vec3::X * number as f32, salt);
    let turn = Quat::from_rotation_y((number as f32 + chance(1)) * TAU / 22.0);
    let base = 0.05 + 0.3 * chance(2).powi(2);
    let size = (0.018 + 0.11 * base) * (0.7 + 0.6 * chance(3));
    let under = HORIZON.mix(Colour::hex(0xd3e4fa), base * 5.0);
    let top = HORIZON.mix(Colour::WHITE, 0.55 + base * 3.0);
    for (puff, (offset, bulk)) in
        [(-1.7, 0.55), (1.8, 0.5), (0.9, 0.85), (-0.5, 1.15)].into_iter().enumerate()
    {
        let radius = size * bulk * (0.8 + 0.4 * chance(4 + puff as u32));
        mesh.blend((0..=5).map(|corner| {
            let out = Vec2::from_angle(corner as f32 * TAU / 10.0) * radius;
            let place = vec3(offset * size + out.x * 1.5, base + out.y, 1.0);
            (turn * place, under.mix(top, out.y / size * 1.6))
        }));
    }
}

fn far_island(mesh: &mut Mesh, number: u32) {
    let chance = |salt| scatter(Vec3::Z * number as f32, salt);
    let turn = Quat::from_rotation_y((number as f32 + 0.7 * chance(1)) * TAU / 9.0);
    for peak in 0..3 {
        let height = 0.014 + 0.04 * chance(2 + peak) * chance(9);
        let (middle, half) = (peak as f32 * 0.06, 0.04 + height * 1.8);
        let at = |x: f32, y: f32| turn * vec3(middle + x, y, 1.0);
        for (edge, tone) in [(-half, 0x9cc6e2), (half, 0x8ab6da)] {
            let foot = [at(edge, 0.0), at(half * 0.2, 0.0)].map(|corner| (corner, HORIZON));
            mesh.blend(foot.into_iter().chain([(at(0.0, height), Colour::hex(tone))]));
        }
    }
}
