//! What a pass that draws a mesh can read: the vertex, and the material of the primitive.
#define_import_path halflight::mesh

/// Already morphed, skinned and placed in the world. Inputs are matched by name, not by location.
struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    /// Along increasing u; `w` is the sign of the bitangent.
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
    @location(4) uv_second: vec2f,
    /// Linear; white where the file has none.
    @location(5) color: vec4f,
}

/// The `Material.alpha_mode` that cuts holes below a cutoff. @fixed
const ALPHA_MASK: u32 = 1u;
/// The `Material.alpha_mode` that is translucent. @fixed
const ALPHA_BLEND: u32 = 2u;

/// glTF's metallic-roughness material. Colours are linear, and alpha is straight.
struct Material {
    base_color: vec4f,
    emissive: vec3f,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    alpha_cutoff: f32,
    /// 0 for opaque, `ALPHA_MASK` or `ALPHA_BLEND`.
    alpha_mode: u32,
    double_sided: u32,
    unlit: u32,
    /// How each texture is laid on; see `texture_uv`.
    base_color_uv: mat2x4f,
    metallic_roughness_uv: mat2x4f,
    normal_uv: mat2x4f,
    occlusion_uv: mat2x4f,
    emissive_uv: mat2x4f,
}

@group(1) @binding(0) var<uniform> material: Material;

// A texture that the material lacks leaves its value unchanged: white, or a flat normal.
@group(1) @binding(1) var base_color_texture: texture_2d<f32>;
@group(1) @binding(2) var base_color_sampler: sampler;
@group(1) @binding(3) var metallic_roughness_texture: texture_2d<f32>;
@group(1) @binding(4) var metallic_roughness_sampler: sampler;
@group(1) @binding(5) var normal_texture: texture_2d<f32>;
@group(1) @binding(6) var normal_sampler: sampler;
@group(1) @binding(7) var occlusion_texture: texture_2d<f32>;
@group(1) @binding(8) var occlusion_sampler: sampler;
@group(1) @binding(9) var emissive_texture: texture_2d<f32>;
@group(1) @binding(10) var emissive_sampler: sampler;

/// Where to sample a material's texture. The columns of `mapping` are the two rows of its 2×3
/// transform, and the first one's `w` says which of the vertex's coordinates it applies to.
fn texture_uv(mapping: mat2x4f, uv: vec2f, uv_second: vec2f) -> vec2f {
    return vec4f(select(uv, uv_second, mapping[0].w > 0.5), 1.0, 0.0) * mapping;
}

/// The material's colour and alpha at a fragment: its factor, its texture and the vertex colour.
fn base_color(uv: vec2f, uv_second: vec2f, vertex_color: vec4f) -> vec4f {
    let at = texture_uv(material.base_color_uv, uv, uv_second);
    return material.base_color * textureSample(base_color_texture, base_color_sampler, at) * vertex_color;
}

/// Whether a fragment of a masked material is cut away.
fn is_cut_out(alpha: f32) -> bool {
    return material.alpha_mode == ALPHA_MASK && alpha < material.alpha_cutoff;
}
