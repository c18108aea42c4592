//! The light around a model that is drawn with one fragment shader, and what that shader is given.
#define_import_path halflight::stage

#import halflight::shadow::{pcf, webgpu}

/// What the standard vertex stage gives. A fragment entry may take this, or any of its locations.
struct Surface {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
    /// In world space, like the rest. Interpolation leaves it shorter than 1.
    @location(1) normal: vec3f,
    @location(2) position: vec3f,
    @location(3) tangent: vec4f,
    @location(4) color: vec4f,
    @location(5) uv_second: vec2f,
}

/// Toward the light. @direction
const LIGHT_DIRECTION: vec3f = vec3f(-0.5, 0.75, 0.45);
/// What a white surface that faces the light gives back. @color @range(0, 4)
const LIGHT_COLOR: vec3f = vec3f(1.0, 0.93, 0.82);
/// What a white surface gives back of the sky. @color
const AMBIENT_COLOR: vec3f = vec3f(0.16, 0.19, 0.25);
/// How far off a surface its shadow is looked up, against acne. @range(0, 0.05)
const SHADOW_OFFSET: f32 = 0.012;

@group(2) @binding(0) var stage_shadow: texture_2d<f32>;

/// The light's `clip_from_world`. It holds a model that stands on the origin and is 2 units long.
fn light_clip_from_world() -> mat4x4f {
    return webgpu::directional_light(LIGHT_DIRECTION, vec3f(0.0, 1.0, 0.0), 1.8);
}

/// From 0 in shadow to 1 in the light. `normal` has unit length.
fn visibility(position: vec3f, normal: vec3f) -> f32 {
    let coords = webgpu::receive_coords(light_clip_from_world(), position + normal * SHADOW_OFFSET);
    // The floor reaches beyond the far plane, and the shadow with it.
    return pcf::soft(stage_shadow, vec3f(coords.xy, min(coords.z, 1.0)));
}

/// A matt surface under the light and the sky, in linear colour.
fn lit(albedo: vec3f, position: vec3f, normal: vec3f) -> vec3f {
    let n = normalize(normal);
    let direct = saturate(dot(n, normalize(LIGHT_DIRECTION))) * visibility(position, n);
    return albedo * (LIGHT_COLOR * direct + AMBIENT_COLOR * (0.75 + 0.25 * n.y));
}
