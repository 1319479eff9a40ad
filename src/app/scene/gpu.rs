//! The only code that talks to the GPU: buffers, shaders, render targets and the counts of their use.

use std::ops::Range;

use glam::{Mat4, Vec2};
use macroquad::miniquad::{
    BlendFactor, BlendState, BlendValue, BufferId, BufferLayout, BufferSource, BufferType,
    BufferUsage, Comparison, CullFace, Equation, PassAction, Pipeline, PipelineParams, RenderPass,
    RenderingBackend, ShaderMeta, ShaderSource, TextureFormat, TextureId, TextureParams,
    UniformBlockLayout, UniformDesc, UniformType, UniformsSource, VertexAttribute, VertexFormat,
    gl,
};

use super::mesh::Mesh;
use crate::app::colour::Colour;
use crate::app::ui::atlas;
use crate::app::ui::canvas::Canvas;

/// A vehicle's body and up to seven moving parts.
pub(super) const BONES: usize = 8;
const STILL_SHADOW_TEXELS: u32 = 2048;
const MOVING_SHADOW_TEXELS: u32 = 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct DrawCounts {
    pub calls: u32,
    pub triangles: u32,
    /// Vertices and indices sent to the GPU in this frame.
    pub uploaded_bytes: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shader {
    Ground,
    Water,
    Vehicle,
    Ghost,
    Sky,
    Effect,
    Shadow,
    Ui,
}

/// Every shader takes its pick of these. The fields are in the order of `uniform_layout`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Uniforms {
    pub view_projection: [f32; 16],
    pub eye: [f32; 4],
    pub sun: [f32; 4],
    pub sun_light: [f32; 4],
    pub sky_light: [f32; 4],
    pub bounce_light: [f32; 4],
    pub fog: [f32; 4],
    pub still_shadow_map: [f32; 4],
    pub moving_shadow_map: [f32; 4],
    pub paint: [f32; 4],
    pub hull: [f32; 4],
    pub dents: [f32; 4],
    pub bones: [[f32; 16]; BONES],
}

/// A mesh on the GPU.
pub(super) struct Buffers {
    vertices: BufferId,
    indices: BufferId,
    pub index_count: u32,
}

/// A texture to draw into.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pass: RenderPass,
    texture: TextureId,
}

pub(super) struct Gpu {
    pipelines: Vec<Pipeline>,
    pub still_shadows: Target,
    pub moving_shadows: Target,
    atlas: TextureId,
    ui: Option<Buffers>,
    pub counts: DrawCounts,
}

impl Gpu {
    pub(super) fn new() -> Result<Self, String> {
        use Shader::*;
        let shaders = [Ground, Water, Vehicle, Ghost, Sky, Effect, Shadow, Ui];
        let blank = vec![0; atlas::WIDTH * atlas::HEIGHT];
        let size = [atlas::WIDTH as u32, atlas::HEIGHT as u32];
        Ok(Self {
            pipelines: shaders.into_iter().map(pipeline).collect::<Result<_, _>>()?,
            still_shadows: Target::new([STILL_SHADOW_TEXELS; 2], false),
            moving_shadows: Target::new([MOVING_SHADOW_TEXELS; 2], false),
            atlas: backend()
                .new_texture_from_data_and_format(&blank, texture(size, TextureFormat::Alpha)),
            ui: None,
            counts: DrawCounts::default(),
        })
    }

    /// For a mesh that never changes.
    pub(super) fn upload(&mut self, mesh: &Mesh) -> Buffers {
        self.counts.uploaded_bytes += size_of_val(&*mesh.vertices) + size_of_val(&*mesh.indices);
        let buffer = |kind, data| backend().new_buffer(kind, BufferUsage::Immutable, data);
        Buffers {
            vertices: buffer(BufferType::VertexBuffer, BufferSource::slice(&mesh.vertices)),
            indices: buffer(BufferType::IndexBuffer, BufferSource::slice(&mesh.indices)),
            index_count: mesh.indices.len() as u32,
        }
    }

    /// For a mesh that changes every frame. Fresh buffers spare a tiling GPU from waiting until the
    /// last frame has finished with the old ones.
    pub(super) fn stream<V>(&mut self, vertices: &[V], indices: &[u32]) -> Buffers {
        self.counts.uploaded_bytes += size_of_val(vertices) + size_of_val(indices);
        let buffer = |kind, data| backend().new_buffer(kind, BufferUsage::Stream, data);
        Buffers {
            vertices: buffer(BufferType::VertexBuffer, BufferSource::slice(vertices)),
            indices: buffer(BufferType::IndexBuffer, BufferSource::slice(indices)),
            index_count: indices.len() as u32,
        }
    }

    /// Clears `target`, or the window, and runs `draw` on it.
    pub(super) fn pass(
        &mut self,
        target: Option<Target>,
        clear: Colour,
        draw: impl FnOnce(&mut Self),
    ) {
        let [r, g, b, a] = clear.floats();
        backend().begin_pass(target.map(|target| target.pass), PassAction::clear_color(r, g, b, a));
        draw(self);
        backend().end_render_pass();
    }

    pub(super) fn draw(&mut self, shader: Shader, buffers: &Buffers, uniforms: &Uniforms) {
        self.draw_part(shader, buffers, 0..buffers.index_count, uniforms);
    }

    pub(super) fn draw_part(
        &mut self,
        shader: Shader,
        buffers: &Buffers,
        indices: Range<u32>,
        uniforms: &Uniforms,
    ) {
        if indices.is_empty() {
            return;
        }
        let textures = [self.still_shadows.texture, self.moving_shadows.texture, self.atlas];
        let backend = backend();
        backend.apply_pipeline(&self.pipelines[shader as usize]);
        backend.apply_bindings_from_slice(&[buffers.vertices], buffers.indices, &textures);
        backend.apply_uniforms(UniformsSource::table(uniforms));
        // miniquad cannot test depth without writing it, which see-through things need.
        let writes_depth = !matches!(shader, Shader::Sky | Shader::Effect);
        // SAFETY: plain state changes, on the thread that owns the GL context.
        unsafe { gl::glDepthMask(writes_depth.into()) };
        backend.draw(indices.start as i32, indices.len() as i32, 1);
        // SAFETY: as above.
        unsafe { gl::glDepthMask(1) };
        self.counts.calls += 1;
        self.counts.triangles += indices.len() as u32 / 3;
    }

    pub(super) fn draw_canvas(&mut self, canvas: &mut Canvas, size_px: Vec2) {
        if let Some((rows, texels)) = canvas.atlas.take_changes() {
            let (width, top, height) = (atlas::WIDTH as i32, rows.start as i32, rows.len() as i32);
            backend().texture_update_part(self.atlas, 0, top, width, height, texels);
        }
        let buffers = self.stream(&canvas.vertices, &canvas.indices);
        let projection = Mat4::from_translation([-1.0, 1.0, 0.0].into())
            * Mat4::from_scale([2.0 / size_px.x, -2.0 / size_px.y, 1.0].into());
        let uniforms =
            Uniforms { view_projection: projection.to_cols_array(), ..Uniforms::default() };
        self.draw(Shader::Ui, &buffers, &uniforms);
        if let Some(old) = self.ui.replace(buffers) {
            old.delete();
        }
    }
}

impl Buffers {
    /// Not `Drop`, because the GL context may be gone by then.
    pub(super) fn delete(self) {
        backend().delete_buffer(self.vertices);
        backend().delete_buffer(self.indices);
    }
}

impl Target {
    pub(crate) fn new(size_px: [u32; 2], with_depth: bool) -> Self {
        let attachment = |format| backend().new_render_texture(texture(size_px, format));
        let texture = attachment(TextureFormat::RGBA8);
        let depth = with_depth.then(|| attachment(TextureFormat::Depth));
        Self { pass: backend().new_render_pass(texture, depth), texture }
    }

    pub(crate) fn delete(self) {
        backend().delete_render_pass(self.pass);
    }
}

/// What has been drawn on `target`, or on the window in this frame: RGB, from the top row down.
pub(crate) fn read_pixels(target: Option<Target>, [width, height]: [u32; 2]) -> Vec<u8> {
    let mut rgba = vec![0u8; width as usize * height as usize * 4];
    backend().begin_pass(target.map(|target| target.pass), PassAction::Nothing);
    // SAFETY: `rgba` holds four bytes for each pixel asked for, and such rows need no padding.
    unsafe {
        let (w, h, pixels) = (width as i32, height as i32, rgba.as_mut_ptr().cast());
        gl::glReadPixels(0, 0, w, h, gl::GL_RGBA, gl::GL_UNSIGNED_BYTE, pixels);
    }
    backend().end_render_pass();
    let pixels = rgba.chunks(width.max(1) as usize * 4).rev().flat_map(|row| row.chunks(4));
    pixels.flat_map(|pixel| &pixel[..3]).copied().collect()
}

fn backend() -> &'static mut dyn RenderingBackend {
    // SAFETY: macroquad checks the thread, and no caller keeps the reference across another call.
    unsafe { macroquad::window::get_internal_gl() }.quad_context
}

fn texture([width, height]: [u32; 2], format: TextureFormat) -> TextureParams {
    TextureParams { width, height, format, ..TextureParams::default() }
}

fn pipeline(shader: Shader) -> Result<Pipeline, String> {
    macro_rules! sources {
        ($vertex:literal, $fragment:literal) => {
            ShaderSource::Glsl {
                vertex: include_str!(concat!("../../../assets/shaders/", $vertex, ".vert")),
                fragment: include_str!(concat!("../../../assets/shaders/", $fragment, ".frag")),
            }
        };
    }
    use Shader::*;
    let source = match shader {
        Ground => sources!("ground", "ground"),
        Water => sources!("water", "water"),
        Vehicle | Ghost => sources!("vehicle", "tint"),
        Sky => sources!("sky", "tint"),
        Effect => sources!("effect", "tint"),
        Shadow => sources!("shadow", "tint"),
        Ui => sources!("ui", "ui"),
    };
    let images = ["still_shadows", "moving_shadows", "atlas"].map(String::from).to_vec();
    let program = backend()
        .new_shader(source, ShaderMeta { uniforms: uniform_layout(), images })
        .map_err(|error| format!("the graphics driver refused a shader: {error:?}"))?;
    let attributes = match shader {
        Ui => [("position", VertexFormat::Float2), ("uv", VertexFormat::Float2)],
        _ => [("position", VertexFormat::Float3), ("normal", VertexFormat::Byte4)],
    };
    let attributes = [attributes[0], attributes[1], ("colour", VertexFormat::Byte4)]
        .map(|(name, format)| VertexAttribute::new(name, format));
    let behind = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
    let params = PipelineParams {
        cull_face: match shader {
            Ground | Vehicle | Ghost => CullFace::Back,
            Water | Sky | Effect | Shadow | Ui => CullFace::Nothing,
        },
        depth_test: Comparison::LessOrEqual,
        depth_write: !matches!(shader, Shadow | Ui),
        color_blend: matches!(shader, Ghost | Sky | Effect | Ui)
            .then(|| BlendState::new(Equation::Add, BlendFactor::One, behind)),
        ..PipelineParams::default()
    };
    Ok(backend().new_pipeline(&[BufferLayout::default()], &attributes, program, params))
}

fn uniform_layout() -> UniformBlockLayout {
    let vectors = "eye sun sun_light sky_light bounce_light fog still_shadow_map moving_shadow_map \
                   paint hull dents";
    let mut uniforms = vec![UniformDesc::new("view_projection", UniformType::Mat4)];
    uniforms.extend(vectors.split(' ').map(|name| UniformDesc::new(name, UniformType::Float4)));
    uniforms.push(UniformDesc::new("bones", UniformType::Mat4).array(BONES));
    UniformBlockLayout { uniforms }
}
