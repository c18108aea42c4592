//! The summit that the outpost stands on: its heights, and its turf, rock and paving.

#import halflight::gbuffer::{GBuffer, Surface, encode_surface}
#import halflight::hash::{hash_cell, random}
#import halflight::heightfield::{ground_normal, plan_from_grid}
#import halflight::noise::fractal_noise
#import outpost::site::{CLIFF_COLOR, OPENNESS_REACH, TERRACE_RADIUS, clip_from_site, summit_grid}

/// The terrace's flagstones. @color
const PAVING_COLOR: vec3f = vec3f(0.31, 0.295, 0.28);
/// The grass around it. @color
const TURF_COLOR: vec3f = vec3f(0.075, 0.135, 0.032);
/// The width of a ring of flagstones. @range(2, 12) @unit(units)
const FLAGSTONE_SIZE: f32 = 5.0;

@group(0) @binding(1) var summit_heights: texture_2d<f32>;
@group(0) @binding(2) var openness: texture_2d<f32>;
@group(0) @binding(3) var grain: texture_2d<f32>;
@group(0) @binding(4) var tiling: sampler;
@group(0) @binding(5) var bilinear: sampler;

@fragment
fn bake_heights(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    let plan = plan_from_grid(summit_grid(), floor(texel.xy));
    let wild = smoothstep(0.0, 22.0, length(plan) - TERRACE_RADIUS);
    let swell = fractal_noise(plan / 34.0 + 5.0, 256, 4u, 0.45).x;
    let beyond = max(length((plan - vec2f(0.0, 16.0)) / vec2f(1.2, 1.0)) - 68.0 + 9.0 * swell, 0.0);
    let crags = 1.0 - abs(fractal_noise(plan / 48.0, 256, 4u, 0.55).x);
    let fall = 150.0 * (1.0 - exp(-beyond * beyond / (beyond + 14.0) / 120.0));
    return vec4f(wild * (1.0 + 3.5 * swell - fall + min(0.5 * beyond, 24.0) * (crags - 0.7)));
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) point: vec3f,
    @location(1) normal: vec3f,
}

/// Each instance is one row of cells, as a strip.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) row: u32) -> Varyings {
    let corner = vec2u(index / 2u, row + index % 2u);
    let plan = plan_from_grid(summit_grid(), vec2f(corner));
    let point = vec3f(plan.x, textureLoad(summit_heights, corner, 0).r, plan.y);
    let normal = ground_normal(summit_heights, summit_grid(), plan, 2.5);
    return Varyings(clip_from_site(point), point, normal);
}

/// Rings of flagstones: the distance to the nearest joint, and a random number for the stone.
fn flagstone(plan: vec2f) -> vec2f {
    let outward = (TERRACE_RADIUS - length(plan)) / FLAGSTONE_SIZE;
    let ring = floor(outward);
    let middle = max(TERRACE_RADIUS / FLAGSTONE_SIZE - ring - 0.5, 0.0);
    let count = max(round(4.4 * middle), 1.0);
    let around = count * fract(atan2(plan.x, plan.y + 1e-6) / radians(360.0) + 0.37 * ring);
    let inset = 0.5 - abs(fract(vec2f(outward, around)) - 0.5);
    let joint = FLAGSTONE_SIZE * min(inset.x, 1.4 * inset.y);
    return vec2f(joint, random(hash_cell(vec2i(vec2f(ring, around)))));
}

/// A value and its two slopes, around 0.
fn noise(uv: vec2f) -> vec3f {
    return 2.0 * textureSample(grain, tiling, uv).rgb - 1.0;
}

@fragment
fn fragment(in: Varyings) -> GBuffer {
    let plan = in.point.xz;
    let broad = noise((plan + in.point.y) / 130.0);
    let fine = noise(mat2x2f(0.8, 0.6, -0.6, 0.8) * plan / 21.0);
    let blades = noise(plan.yx / vec2f(9.0, 5.0)).x;
    let blur = 0.5 * length(fwidth(plan));

    let stone = flagstone(plan);
    let overgrowth = 1.5 * broad.x + 0.6 * fine.x + 0.5 * blades
        + smoothstep(0.55, 1.05, length(plan) / TERRACE_RADIUS);
    let joint = 0.07 + 0.5 * max(overgrowth - 0.15, 0.0) * max(overgrowth, 0.0);
    let is_laid = saturate((TERRACE_RADIUS - length(plan)) / blur);
    let paved = is_laid * saturate(0.6 + (stone.x - joint) / (blur + 0.06));
    let tone = mix(vec3f(0.74, 0.78, 0.84), vec3f(1.1, 1.04, 0.95), stone.y);
    let paving = PAVING_COLOR * tone * (1.0 + 0.3 * fine.x + 0.35 * broad.x + 0.2 * blades);

    let straw = mix(vec3f(0.6, 0.8, 0.9), vec3f(1.9, 1.3, 1.2), saturate(0.4 + 1.5 * broad.x));
    let rock = smoothstep(0.16, 0.3, 1.0 - in.normal.y + 0.3 * broad.x);
    let wild = mix(TURF_COLOR * straw, CLIFF_COLOR, rock) * (1.0 + 0.6 * fine.x + 0.9 * blades);
    let open = textureSample(openness, bilinear, 0.5 + 0.5 * plan / OPENNESS_REACH).r;
    let albedo = mix(wild, paving, paved) * mix(0.3, 1.0, open);

    let tilt = fine.yz * mix(0.3, 0.05, paved) + broad.yz * (0.04 + 0.5 * rock);
    let normal = normalize(normalize(in.normal) - vec3f(tilt.x, 0.0, tilt.y));
    return encode_surface(Surface(normal, albedo, vec2f(0.025 * paved, 0.4), vec3f(0.0), 0u));
}
