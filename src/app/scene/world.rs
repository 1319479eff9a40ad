//! The static world on the GPU. It is uploaded once, in chunks that can be skipped when out of sight.

use std::ops::Range;

use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::gpu::{BONES, Buffers, Gpu, Shader, Uniforms};
use super::mesh::Mesh;
use super::{land, pitch, road, sea, sky, structures};
use crate::app::colour::Colour;
use crate::app::map_look::MapLook;
use crate::app::quality::Detail;
use shunt_sim::{Map, MapId};

/// Chunks along each side. Neighbours in a row share a draw call, so a mesh takes about this many.
const CHUNKS: usize = 8;
/// The last holds whatever is off the grid.
const CELLS: usize = CHUNKS * CHUNKS + 1;
/// A lower quality leaves out distant triangles with less area than this.
const SMALL_M2: f32 = 0.6;

/// Of a triangle's corners and its layer.
type IsSmall = fn([Vec3; 3], u8) -> bool;

pub(super) struct World {
    pub map: MapId,
    pub is_caged: bool,
    /// The `still_shadow_map` uniform.
    pub shadow_map: [f32; 4],
    sky: Buffers,
    ground: Chunked,
    sea: Option<Chunked>,
}

impl World {
    /// Also draws the scenery's shadows, which never change.
    pub(super) fn new(gpu: &mut Gpu, map: &Map) -> Self {
        let (mut mesh, look) = (Mesh::default(), MapLook::of(map.id));
        structures::standing(&mut mesh, map);
        let shadow_map = draw_shadows(gpu, look, &mesh);
        structures::ramps(&mut mesh, map);
        land::ground(&mut mesh, map);
        road::road(&mut mesh, map);
        map.pitch.inspect(|it| pitch::turf(&mut mesh, it));
        let terrain = &map.scenery.terrain;
        let ground = Chunked::new(gpu, mesh, terrain.half_size(), is_small);
        let sea = map.scenery.sea_level.map(|level| {
            Chunked::new(gpu, sea::mesh(terrain, level, look), terrain.half_size(), |_, _| false)
        });
        let sky = gpu.upload(&sky::mesh(look));
        Self { map: map.id, is_caged: map.is_caged, shadow_map, sky, ground, sea }
    }

    pub(super) fn draw_land(&self, gpu: &mut Gpu, uniforms: &Uniforms, detail: &Detail) {
        let shader =
            if detail.shadows.is_some() { Shader::Ground } else { Shader::ShadowlessGround };
        self.ground.draw(gpu, shader, uniforms, detail.small_scenery_range_m);
    }

    pub(super) fn draw_sea_and_sky(&self, gpu: &mut Gpu, uniforms: &Uniforms, detail: &Detail) {
        if let Some(sea) = &self.sea {
            sea.draw(gpu, Shader::Water, uniforms, detail.small_scenery_range_m);
        }
        gpu.draw(Shader::Sky, &self.sky, uniforms);
    }

    pub(super) fn delete(self) {
        self.sky.delete();
        [Some(self.ground), self.sea].into_iter().flatten().for_each(|part| part.buffers.delete());
    }
}

fn draw_shadows(gpu: &mut Gpu, look: &MapLook, casters: &Mesh) -> [f32; 4] {
    let places = casters.vertices.iter().map(|vertex| sky::under_sun(look, vertex.position.into()));
    let (low, high) =
        places.fold((Vec2::ZERO, Vec2::ZERO), |(low, high), at| (low.min(at), high.max(at)));
    // The margin keeps the edge clear, because the edge is what everything beyond it gets.
    let (centre, reach) = (low.midpoint(high), (high - low).max_element() / 2.0 + 4.0);
    let shadow_map = [centre.x, centre.y, 1.0 / reach, 0.0];
    let bones = [Mat4::IDENTITY.to_cols_array(); BONES];
    let uniforms = Uniforms { moving_shadow_map: shadow_map, bones, ..sky::light(look) };
    let buffers = gpu.upload(casters);
    gpu.pass(Some(gpu.still_shadows), Colour::BLACK, |gpu| {
        gpu.draw(Shader::Shadow, &buffers, &uniforms)
    });
    buffers.delete();
    shadow_map
}

struct Chunked {
    buffers: Buffers,
    chunks: Vec<Chunk>,
}

struct Chunk {
    is_small: bool,
    indices: Range<u32>,
    low: Vec3,
    high: Vec3,
}

impl Chunked {
    fn new(gpu: &mut Gpu, mut mesh: Mesh, half_size: f32, is_small: IsSmall) -> Self {
        let chunks = sort_into_chunks(&mut mesh, half_size, is_small);
        Self { buffers: gpu.upload(&mesh), chunks }
    }

    fn draw(&self, gpu: &mut Gpu, shader: Shader, uniforms: &Uniforms, small_range_m: f32) {
        let frustum = Frustum::new(Mat4::from_cols_array(&uniforms.view_projection));
        let eye = Vec3::from_slice(&uniforms.eye);
        let is_near = |chunk: &&Chunk| {
            !chunk.is_small || eye.clamp(chunk.low, chunk.high).distance(eye) < small_range_m
        };
        let mut run = 0..0;
        for chunk in
            self.chunks.iter().filter(is_near).filter(|chunk| frustum.sees(chunk.low, chunk.high))
        {
            if chunk.indices.start != run.end {
                gpu.draw_part(shader, &self.buffers, run, uniforms);
                run = chunk.indices.clone();
            }
            run.end = chunk.indices.end;
        }
        gpu.draw_part(shader, &self.buffers, run, uniforms);
    }
}

/// Tufts, posts, spectators and the like. What lies flat may be the terrain, and would leave a hole.
fn is_small([a, b, c]: [Vec3; 3], layer: u8) -> bool {
    let area = (b - a).cross(c - a) / 2.0;
    area.length() < SMALL_M2 && (layer > 0 || area.y.abs() < 0.7 * area.length())
}

fn sort_into_chunks(mesh: &mut Mesh, half_size: f32, is_small: IsSmall) -> Vec<Chunk> {
    let position = |index: u32| Vec3::from(mesh.vertices[index as usize].position);
    let mut groups = vec![Vec::new(); 2 * CELLS];
    for triangle in mesh.indices.chunks(3) {
        let centre = triangle.iter().map(|&index| position(index).xz()).sum::<Vec2>() / 3.0;
        let cell = (centre / half_size + 1.0) / 2.0 * CHUNKS as f32;
        let on_grid = cell.min_element() >= 0.0 && cell.max_element() < CHUNKS as f32;
        let group =
            if on_grid { cell.y as usize * CHUNKS + cell.x as usize } else { CHUNKS * CHUNKS };
        let corners = [0, 1, 2].map(|corner| position(triangle[corner]));
        let is_small = is_small(corners, mesh.vertices[triangle[0] as usize].slot);
        groups[group + CELLS * usize::from(is_small)].extend_from_slice(triangle);
    }
    let mut start = 0;
    let chunks = (0..).zip(&groups).filter(|(_, group)| !group.is_empty()).map(|(index, group)| {
        let corners = group.iter().map(|&index| position(index));
        let (low, high) =
            corners.fold((Vec3::MAX, Vec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let indices = start..start + group.len() as u32;
        start = indices.end;
        Chunk { is_small: index >= CELLS, indices, low, high }
    });
    let chunks = chunks.collect();
    mesh.indices = groups.concat();
    chunks
}

/// The sides of a camera's view, as planes that face inwards.
pub(super) struct Frustum([Vec4; 5]);

impl Frustum {
    pub(super) fn new(view_projection: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| view_projection.row(row));
        Self([w + x, w - x, w + y, w - y, w - z])
    }

    pub(super) fn sees(&self, low: Vec3, high: Vec3) -> bool {
        self.0.iter().all(|plane| {
            let farthest_in = Vec3::select(plane.truncate().cmpgt(Vec3::ZERO), high, low);
            plane.dot(farthest_in.extend(1.0)) >= 0.0
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::scene::Camera;

    #[test]
    fn the_frustum_keeps_what_is_ahead_and_drops_the_rest() {
        let camera = Camera { target: Vec3::Z, field_of_view_rad: 1.0, ..Camera::default() };
        let frustum = Frustum::new(camera.view_projection(Vec2::new(2.0, 1.0)));
        let sees = |x: f32, z: f32| {
            let centre = Vec3::new(x, 0.0, z);
            frustum.sees(centre - 5.0, centre + 5.0)
        };
        assert!(sees(0.0, 50.0) && sees(0.0, 0.0) && sees(55.0, 50.0));
        assert!(!sees(0.0, -50.0) && !sees(90.0, 50.0) && !sees(0.0, 2000.0));
    }

    /// With the vehicles, their shadows and the effects, this keeps any view under 150,000.
    #[test]
    fn a_whole_map_leaves_room_in_the_triangle_budget() {
        for map in MapId::ALL.map(MapId::load_caged) {
            let scenery = &map.scenery;
            let mut mesh = scenery
                .sea_level
                .map(|level| sea::mesh(&scenery.terrain, level, MapLook::of(map.id)))
                .unwrap_or_default();
            structures::standing(&mut mesh, &map);
            structures::ramps(&mut mesh, &map);
            land::ground(&mut mesh, &map);
            road::road(&mut mesh, &map);
            map.pitch.inspect(|it| pitch::turf(&mut mesh, it));
            let triangles = mesh.indices.len() / 3;
            assert!((10_000..120_000).contains(&triangles), "{}: {triangles}", map.id);
        }
    }
}
