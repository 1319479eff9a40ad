//! The podium and the trophy of a cup.

use std::f32::consts::PI;

use glam::{Affine3A, Mat4, Vec2, Vec3, vec2, vec3};

use super::gpu::BONES;
use super::mesh::{Material, Mesh, sectors};
use super::palette::{RED, WHITE, matte};
use crate::app::colour::Colour;

const GOLD: Colour = matte(0xffc61a);
const RAYS: u8 = 21;
const NAVY: Colour = matte(0x1c2a55);

/// Where the steps and the trophy stand. Both face +Z.
#[derive(Clone, Copy)]
pub(crate) struct Podium {
    pub steps: Affine3A,
    pub trophy: Affine3A,
}

impl Podium {
    /// The middle of the top of each step, from first place to third.
    pub(crate) const TOPS: [Vec3; 3] =
        [vec3(0.0, 2.5, 0.0), vec3(-5.0, 1.9, 0.0), vec3(5.0, 1.5, 0.0)];
    pub(crate) const HALF_STEP_M: f32 = 2.5;

    pub(super) fn bones(&self) -> [[f32; 16]; BONES] {
        std::array::from_fn(|bone| Mat4::from([self.steps, self.trophy][bone % 2]).to_cols_array())
    }

    pub(super) fn mesh() -> Mesh {
        let (mut mesh, half) = (Mesh::default(), Self::HALF_STEP_M);
        mesh.cuboid(Vec3::Y * -0.4, vec3(3.0 * half + 0.7, 0.55, half + 0.9), RED);
        for (top, metal) in Self::TOPS.into_iter().zip([GOLD, matte(0xd5dcea), matte(0xd98a4e)]) {
            let mut slab = |high: f32, low: f32, half: f32, colour| {
                let middle = top.with_y(high.midpoint(low));
                mesh.cuboid(middle, vec3(half, (high - low) / 2.0, half), colour);
            };
            slab(top.y - 0.3, 0.0, half - 0.1, NAVY);
            slab(top.y - 0.08, top.y - 0.3, half, metal);
            mesh.within(Affine3A::from_translation(top), |mesh| {
                mesh.lathe(&[[-0.1, half - 0.1], [0.0, half - 0.15]], 20, |_, _| WHITE);
            });
        }
        // A lit fan behind them, so that the vehicles and the trophy stand out on any map.
        let lit = |rgb| Material::Lamp.of(Colour::hex(rgb));
        let hub = vec3(0.0, 0.0, -half - 0.6);
        let rim = |ray: u8, share: f32| {
            hub + (Vec2::from_angle(f32::from(ray) * PI / f32::from(RAYS))
                * vec2(10.4, 8.2)
                * share)
                .extend(0.0)
        };
        for ray in 0..RAYS {
            let (inner, outer) =
                ([ray, ray + 1].map(|it| rim(it, 0.93)), [ray + 1, ray].map(|it| rim(it, 1.0)));
            let colour = lit([0x16245a, 0x2a46a8][usize::from(ray % 2)]);
            mesh.face(&[hub, inner[0], inner[1]], hub - Vec3::Z, colour);
            mesh.face([inner, outer].as_flattened(), hub - Vec3::Z, lit(0xff9a1a));
            mesh.ball(inner[0].midpoint(outer[0]), Vec3::splat(0.2), 6, lit(0xfff8d8));
        }
        mesh.slot = 1;
        mesh.lathe(&[[0.0, 0.42], [0.2, 0.38]], 8, |_, _| NAVY);
        let bowl = [[0.2, 0.3], [0.34, 0.09], [0.6, 0.08], [0.78, 0.36], [1.1, 0.5], [1.5, 0.56]];
        mesh.lathe(&bowl, 12, |_, side| lit([0xffd83a, 0xffb81a, 0xfff0a0][side % 3]));
        for side in [-1.0, 1.0] {
            let bend = |out: Vec3| vec3(side * 0.58 + 0.3 * out.x, 1.1 + 0.3 * out.z, 0.0);
            for (from, to) in sectors(8) {
                mesh.rod([from, to].map(bend), [0.06; 2], 4, lit(0xffc61a));
            }
        }
        mesh
    }
}
