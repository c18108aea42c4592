//! A G-buffer of five `rgba8unorm` targets, for screen-space passes over models drawn forward.
#define_import_path halflight::gbuffer

/// The brightest glow that `emittex` can hold. @range(1, 32)
const EMISSION_RANGE: f32 = 8.0;

/// What a model looks like at one point, before any light falls on it.
struct Surface {
    /// In world space, and of unit length.
    normal: vec3f,
    albedo: vec3f,
    /// The highlight's strength and gloss, both in 0..1.
    specular: vec2f,
    emission: vec3f,
    /// What kind of model it is, up to 255.
    material: u32,
}

/// A fragment entry's output. Alpha is 1 in every target wherever a model is.
struct GBuffer {
    @location(0) normtex: vec4f,
    @location(1) difftex: vec4f,
    @location(2) spectex: vec4f,
    @location(3) emittex: vec4f,
    @location(4) misctex: vec4f,
}

/// What a fragment entry returns to store a surface.
fn encode_surface(surface: Surface) -> GBuffer {
    return GBuffer(
        vec4f(encode_normal(surface.normal), 1.0),
        vec4f(surface.albedo, 1.0),
        vec4f(surface.specular, 0.0, 1.0),
        vec4f(surface.emission / EMISSION_RANGE, 1.0),
        vec4f(f32(surface.material) / 255.0, 0.0, 0.0, 1.0),
    );
}

/// Takes a unit normal in world space to 0..1.
fn encode_normal(n: vec3f) -> vec3f {
    return 0.5 * n + 0.5;
}

/// The unit normal that `encode_normal` stored.
fn decode_normal(stored: vec3f) -> vec3f {
    return normalize(2.0 * stored - 1.0);
}

/// The linear glow that a texel of `emittex` holds.
fn decode_emission(stored: vec3f) -> vec3f {
    return stored * EMISSION_RANGE;
}
