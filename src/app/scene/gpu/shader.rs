//! The shaders, their uniforms, and the state that each draws with.

use macroquad::miniquad::{
    BlendFactor, BlendState, BlendValue, BufferLayout, Comparison, CullFace, Equation, Pipeline,
    PipelineParams, ShaderMeta, ShaderSource, UniformBlockLayout, UniformDesc, UniformType,
    VertexAttribute, VertexFormat,
};

use super::backend::backend;

/// A vehicle's body and up to seven moving parts.
pub(crate) const BONES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shader {
    Ground,
    ShadowlessGround,
    Water,
    Vehicle,
    Ghost,
    /// A ghost that shows through everything.
    Hidden,
    Sky,
    Effect,
    Shadow,
    Upscale,
    Ui,
}

/// Every shader takes its pick of these. The fields are in the order of `uniform_layout`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Uniforms {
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
    pub bones: [[f32; 16]; BONES],
}

/// In the order of [`Shader`].
pub(super) fn pipelines() -> Result<Vec<Pipeline>, String> {
    use Shader::*;
    [Ground, ShadowlessGround, Water, Vehicle, Ghost, Hidden, Sky, Effect, Shadow, Upscale, Ui]
        .into_iter()
        .map(pipeline)
        .collect()
}

fn pipeline(shader: Shader) -> Result<Pipeline, String> {
    macro_rules! sources {
        ($vertex:literal, $fragment:literal) => {
            ShaderSource::Glsl {
                vertex: include_str!(concat!("../../../../assets/shaders/", $vertex, ".vert")),
                fragment: include_str!(concat!("../../../../assets/shaders/", $fragment, ".frag")),
            }
        };
    }
    use Shader::*;
    let source = match shader {
        Ground => sources!("ground", "ground"),
        ShadowlessGround => sources!("ground", "shadowless_ground"),
        Water => sources!("water", "water"),
        Vehicle | Ghost | Hidden => sources!("vehicle", "tint"),
        Sky => sources!("sky", "tint"),
        Effect => sources!("effect", "tint"),
        Shadow => sources!("shadow", "tint"),
        Upscale => sources!("upscale", "upscale"),
        Ui => sources!("ui", "ui"),
    };
    let images = ["still_shadows", "moving_shadows", "atlas", "scene"].map(String::from).to_vec();
    let program = backend()
        .new_shader(source, ShaderMeta { uniforms: uniform_layout(), images })
        .map_err(|error| format!("the graphics driver refused a shader: {error:?}"))?;
    use VertexFormat::{Byte4, Float2, Float3};
    let attributes: &[_] = match shader {
        Upscale => &[("position", Float2)],
        Ui => &[("position", Float2), ("uv", Float2), ("colour", Byte4)],
        _ => &[("position", Float3), ("normal", Byte4), ("colour", Byte4)],
    };
    let attributes: Vec<_> =
        attributes.iter().map(|&(name, format)| VertexAttribute::new(name, format)).collect();
    let behind = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
    let params = PipelineParams {
        cull_face: match shader {
            Ground | ShadowlessGround | Vehicle | Ghost | Hidden => CullFace::Back,
            Water | Sky | Effect | Shadow | Upscale | Ui => CullFace::Nothing,
        },
        depth_test: Comparison::LessOrEqual,
        // miniquad tests the depth only where it also writes it.
        depth_write: !matches!(shader, Hidden | Shadow | Upscale | Ui),
        color_blend: matches!(shader, Ghost | Hidden | Sky | Effect | Ui)
            .then(|| BlendState::new(Equation::Add, BlendFactor::One, behind)),
        ..PipelineParams::default()
    };
    Ok(backend().new_pipeline(&[BufferLayout::default()], &attributes, program, params))
}

fn uniform_layout() -> UniformBlockLayout {
    let vectors = "eye sun sun_light sky_light bounce_light fog still_shadow_map moving_shadow_map \
                   paint hull";
    let mut uniforms = vec![UniformDesc::new("view_projection", UniformType::Mat4)];
    uniforms.extend(vectors.split(' ').map(|name| UniformDesc::new(name, UniformType::Float4)));
    uniforms.push(UniformDesc::new("bones", UniformType::Mat4).array(BONES));
    UniformBlockLayout { uniforms }
}
