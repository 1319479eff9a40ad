//! Props on the GPU. They are uploaded once, and eight neighbours in the list share a draw call, each
//! on a bone of its own.

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use glam::{Affine3A, Mat4, Quat, Vec3, vec3};

use super::gpu::{BONES, Buffers, Gpu, Shader, Uniforms};
use super::mesh::Mesh;
use super::palette::matte;
use super::world::Frustum;
use crate::app::model_file::{PropLook, PropPart, PropShape};
use shunt_game::PropView;
use shunt_sim::{PropHome, PropKind};

/// From the camera. Further off, a crate is about four pixels across.
const DRAWN_RANGE_M: f32 = 200.0;
/// The shadow map is too coarse for them further off.
pub(super) const SHADOW_RANGE_M: f32 = 55.0;
const LATHE_SIDES: usize = 10;

pub(super) struct PropMeshes {
    kinds: Vec<PropKind>,
    buffers: Buffers,
    /// Of each prop's triangles.
    indices: Vec<Range<u32>>,
}

impl PropMeshes {
    /// Keeps `meshes` fit for these props.
    pub(super) fn update(meshes: &mut Option<Self>, gpu: &mut Gpu, props: &[PropView]) {
        let kinds = props.iter().map(|prop| prop.kind);
        if let Some(old) = meshes.take_if(|old| !kinds.clone().eq(old.kinds.iter().copied())) {
            old.buffers.delete();
        }
        if meshes.is_none() && !props.is_empty() {
            let (looks, mut mesh) = (PropKind::ALL.map(PropLook::of), Mesh::default());
            let add = |(index, kind): (usize, PropKind)| {
                let first = mesh.indices.len() as u32;
                mesh.slot = (index % BONES) as u8;
                looks[kind as usize].parts.iter().for_each(|part| build(part, &mut mesh));
                first..mesh.indices.len() as u32
            };
            let indices = kinds.clone().enumerate().map(add).collect();
            *meshes = Some(Self { kinds: kinds.collect(), buffers: gpu.upload(&mesh), indices });
        }
    }

    /// Draws them, or with [`Shader::Shadow`] their shadows.
    pub(super) fn draw(
        &self,
        gpu: &mut Gpu,
        shader: Shader,
        props: &[PropView],
        shared: &Uniforms,
    ) {
        let frustum = Frustum::new(Mat4::from_cols_array(&shared.view_projection));
        let eye = Vec3::from_slice(&shared.eye);
        let is_wanted = |prop: &PropView| {
            let (at, radius) = (prop.motion.position, prop.kind.spec().shape.radius());
            let (range_m, reach) = match shader {
                Shader::Shadow => (SHADOW_RANGE_M, radius + 10.0),
                _ => (DRAWN_RANGE_M, radius),
            };
            !PropHome::is_stowed(&prop.motion)
                && at.distance(eye) < range_m
                && frustum.sees(at - reach, at + reach)
        };
        for (group, indices) in props.chunks(BONES).zip(self.indices.chunks(BONES)) {
            let (first, last) =
                (group.iter().position(is_wanted), group.iter().rposition(is_wanted));
            let Some((first, last)) = first.zip(last) else { continue };
            let bones = std::array::from_fn(|bone| {
                let motion = group.get(bone).map(|prop| prop.motion).unwrap_or_default();
                Mat4::from_rotation_translation(motion.rotation, motion.position).to_cols_array()
            });
            let uniforms =
                Uniforms { paint: [1.0; 4], hull: [1.0, 1.0, 1.0, 0.0], bones, ..*shared };
            gpu.draw_part(
                shader,
                &self.buffers,
                indices[first].start..indices[last].end,
                &uniforms,
            );
        }
    }
}

fn build(part: &PropPart, mesh: &mut Mesh) {
    match part.shape {
        PropShape::Lathe(ref profile) => mesh.lathe(profile, LATHE_SIDES, |span, _| {
            matte(part.bands.get(&span.to_string()).copied().unwrap_or(part.colour))
        }),
        PropShape::Box { at, half } => mesh.cuboid(at, half, matte(part.colour)),
        PropShape::Crate { half, width, frame } => {
            let sides = (0..4).map(|side| Quat::from_rotation_y(side as f32 * FRAC_PI_2));
            for turn in sides.chain([1.0, -1.0].map(|end| Quat::from_rotation_x(end * FRAC_PI_2))) {
                mesh.within(Affine3A::from_quat(turn), |mesh| {
                    crate_face(mesh, half, width, [part.colour, frame])
                });
            }
        }
        PropShape::Football { radius, patches } => football(mesh, radius, [part.colour, patches]),
    }
}

/// The one that faces +Z. No two polygons overlap, so none can flicker.
fn crate_face(mesh: &mut Mesh, half: f32, width: f32, [boards, frame]: [u32; 2]) {
    let (inner, brace) = (half - width, 0.7 * width);
    let mut face = |corners: &[[f32; 2]], sign: f32, colour| {
        let corners: Vec<Vec3> =
            corners.iter().map(|&[x, y]| vec3(sign * x, sign * y, half)).collect();
        mesh.face(&corners, Vec3::ZERO, matte(colour));
    };
    let [a, b] = [[brace - inner, -inner], [inner, inner - brace]];
    face(&[[-inner, -inner], a, b, [inner, inner], a.map(|it| -it), b.map(|it| -it)], 1.0, frame);
    for sign in [1.0, -1.0] {
        face(&[a, [inner, -inner], b], sign, boards);
        face(&[[-half, -half], [half, -half], [inner, -inner], [-inner, -inner]], sign, frame);
        face(&[[half, -half], [half, half], [inner, inner], [inner, -inner]], sign, frame);
    }
}

/// An icosahedron with its corners cut off, blown up into a sphere.
fn football(mesh: &mut Mesh, radius: f32, [hexagons, pentagons]: [u32; 2]) {
    let golden = (1.0 + 5f32.sqrt()) / 2.0;
    let corners: Vec<Vec3> = [(1.0, golden), (1.0, -golden), (-1.0, golden), (-1.0, -golden)]
        .into_iter()
        .flat_map(|(a, b)| [vec3(0.0, a, b), vec3(a, b, 0.0), vec3(b, 0.0, a)])
        .collect();
    // Its edges are 2 long.
    let neighbours =
        |of: Vec3| corners.iter().copied().filter(move |it| (it.distance(of) - 2.0).abs() < 0.1);
    let mut triangle = |corners: [Vec3; 3], colour| {
        mesh.face(&corners.map(|corner| corner.normalize() * radius), Vec3::ZERO, matte(colour));
    };
    // Each corner of each face gives a fifth of a pentagon and a third of a hexagon.
    for &a in &corners {
        for b in neighbours(a) {
            for c in neighbours(a).filter(|&c| c.distance(b) < 2.1 && a.dot(b.cross(c)) > 0.01) {
                let (middle, [ab, ac]) =
                    ((a + b + c) / 3.0, [b, c].map(|to| a.lerp(to, 1.0 / 3.0)));
                triangle([a, ab, ac], pentagons);
                triangle([middle, ab, ac], hexagons);
                triangle([middle, ab, b.lerp(a, 1.0 / 3.0)], hexagons);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_prop_is_cheap_and_is_drawn_the_size_of_its_body() {
        for kind in PropKind::ALL {
            let (shape, mut mesh) = (kind.spec().shape, Mesh::default());
            PropLook::of(kind).parts.iter().for_each(|part| build(part, &mut mesh));
            assert!((50..300).contains(&(mesh.indices.len() / 3)), "{kind}");
            let corners = mesh.vertices.iter().map(|vertex| Vec3::from(vertex.position));
            let (low, high) =
                corners.fold((Vec3::MAX, Vec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
            let (half_width, height) = shape.size();
            let misfit =
                vec3(low.y + shape.rest_height(), high.y - low.y - height, high.x - half_width);
            assert!(misfit.abs().max_element() < 0.08, "{kind}: {misfit}");
        }
    }
}
