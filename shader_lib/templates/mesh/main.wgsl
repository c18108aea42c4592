#import halflight::frame::frame
#import halflight::mesh::{Vertex, base_color}
#import halflight::shadow::{pcf, webgpu}
#import halflight::tonemap::aces

/// @direction
const SUN_DIRECTION: vec3f = vec3f(-0.55, 0.7, 0.45);
/// @color @range(0, 4)
const SUN_COLOR: vec3f = vec3f(1.5, 1.35, 1.15);
/// @color
const SKY_COLOR: vec3f = vec3f(0.14, 0.18, 0.28);
/// @color
const MODEL_COLOR: vec3f = vec3f(0.75, 0.22, 0.06);
/// @color
const FLOOR_COLOR: vec3f = vec3f(0.25, 0.25, 0.25);

@group(0) @binding(1) var shadow: texture_2d<f32>;

struct Varyings {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
}

fn sun_clip_from_world() -> mat4x4f {
    return webgpu::directional_light(SUN_DIRECTION, vec3f(0.0), 4.3);
}

@vertex
fn from_sun(v: Vertex) -> @builtin(position) vec4f {
    return webgpu::cast_clip(sun_clip_from_world(), v.position);
}

@vertex
fn from_camera(v: Vertex) -> Varyings {
    let pixel = frame.clip_from_world * vec4f(v.position, 1.0);
    return Varyings(pixel, v.position, v.normal, v.uv, v.color);
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
#ifdef FLOOR
    let albedo = FLOOR_COLOR;
#else
    let albedo = MODEL_COLOR * base_color(in.uv, in.uv, in.color).rgb;
#endif
    let normal = normalize(in.normal);
    let coords = webgpu::receive_coords(sun_clip_from_world(), in.position + 0.02 * normal);
    let sun = saturate(dot(normal, normalize(SUN_DIRECTION))) * pcf::soft(shadow, coords);
    return vec4f(aces(albedo * (SUN_COLOR * sun + SKY_COLOR * (0.7 + 0.3 * normal.y))), 1.0);
}
