//! Draws the patrol: lit at each vertex from the table, and as blockers on the emissive plane.

#import halflight::emissive::blocker
#import halflight::gbuffer::{GBuffer, Surface, encode_surface}
#import halflight::mesh::base_color
#import halflight::vertex_light::axes::file_from_world
#import halflight::vertex_light::{offset_toward, vertex_light}
#import outpost::site::facing
#import outpost::state::{FIGURE_MATERIAL, Moment, project}

/// Off, a figure has one level of light all over, and looks flat.
const VERTEX_LIGHT: bool = true;
/// Off, a screen's glow lights up whoever stands in front of it.
const FIGURES_BLOCK_GLOW: bool = true;
/// From sole to plume. @range(4, 20) @unit(units)
const FIGURE_HEIGHT: f32 = 13.0;

@group(0) @binding(1) var<uniform> moment: Moment;
@group(0) @binding(2) var light_table: texture_2d<f32>;

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) normal: vec3f,
    @location(2) light: f32,
}

fn placed(position: vec3f, pose: vec4f) -> vec4f {
    return project(moment.light_from_site, pose.xyz + facing(pose.w) * position * FIGURE_HEIGHT);
}

@vertex
fn outline(
    @location(0) position: vec3f,
    @builtin(instance_index) figure: u32,
) -> @builtin(position) @invariant vec4f {
    return placed(position, moment.figures[figure]);
}

@vertex
fn lit(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) directions: vec3f,
    @builtin(instance_index) figure: u32,
) -> Varyings {
    let pose = moment.figures[figure];
    let offset = offset_toward(file_from_world(moment.day.to_light));
    let from_table = vertex_light(light_table, directions, vec2f(0.0, pose.w), offset);
    let light = select(0.7, from_table, VERTEX_LIGHT);
    return Varyings(placed(position, pose), uv, facing(pose.w) * normal, light);
}

@fragment
fn skin(in: Varyings) -> GBuffer {
    let albedo = base_color(in.uv, in.uv, vec4f(1.0)).rgb;
    let normal = in.normal / max(length(in.normal), 1e-6);
    // A figure has no highlight, so its light takes the place of the gloss.
    let specular = vec2f(0.0, in.light);
    return encode_surface(Surface(normal, albedo, specular, vec3f(0.0), FIGURE_MATERIAL));
}

@fragment
fn block() -> @location(0) vec4f {
    return blocker(f32(FIGURES_BLOCK_GLOW));
}
