//! Draws the blocks, into the G-buffer or the shadow map.

#import halflight::gbuffer::{GBuffer, Surface, encode_surface}
#import halflight::prism::prism_vertex
#import outpost::blocks::Block
#import outpost::state::{Moment, project}

@group(0) @binding(1) var<uniform> moment: Moment;
@group(0) @binding(2) var<storage> blocks: array<Block>;
@group(0) @binding(3) var grain: texture_2d<f32>;
@group(0) @binding(4) var tiling: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    /// On the site, and in w from 0 at the block's base to 1 at its top.
    @location(0) point: vec4f,
    @location(1) @interpolate(flat) normal: vec3f,
    @location(2) @interpolate(flat) paint: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
    let block = blocks[instance];
    let corner = prism_vertex(index, block.sides, block.taper);
    let point = block.base + block.axes * (corner.position * block.size);
    let normal = block.axes * (corner.normal / max(block.size, vec3f(1e-3)));
    let clip = project(moment.light_from_site, point);
    return Varyings(clip, vec4f(point, corner.position.y), normal, block.paint);
}

@fragment
fn fragment(in: Varyings) -> GBuffer {
    let normal = normalize(in.normal);
    let stain = textureSample(grain, tiling, (in.point.xy + vec2f(0.8, 0.6) * in.point.z) / 40.0).r;
    let albedo = in.paint.rgb * (0.55 + 0.9 * stain) * mix(0.72, 1.05, in.point.w);
    let glow = in.paint.rgb * in.paint.a * (0.65 + 0.35 * normal.x);
    return encode_surface(Surface(normal, albedo, vec2f(0.12 * in.paint.r, 0.4), glow, 0u));
}
