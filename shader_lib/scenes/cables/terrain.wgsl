//! The terrain's own G-buffer. It is drawn again only when the camera moves.

#import cables::land::terrain_grid
#import cables::sun::over_terrain_shade
#import halflight::frame::frame
#import halflight::gbuffer::encode_normal
#import halflight::heightfield::plan_from_grid

/// Bare level ground. @color
const SAND_COLOR: vec3f = vec3f(0.25, 0.17, 0.105);
/// Overgrown level ground. @color
const GRASS_COLOR: vec3f = vec3f(0.085, 0.1, 0.04);
/// Steep ground. @color
const ROCK_COLOR: vec3f = vec3f(0.135, 0.08, 0.058);
/// The share of level ground that grass covers. @range(0, 1)
const GRASS_COVER: f32 = 0.44;
/// How strongly fine grain tilts the ground's normal. @range(0, 2)
const GROUND_BUMPS: f32 = 0.3;

@group(0) @binding(1) var heights: texture_2d<f32>;
@group(0) @binding(2) var relief: texture_2d<f32>;
@group(0) @binding(3) var grain: texture_2d<f32>;
@group(0) @binding(4) var tiling: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) relief: vec4f,
}

/// Each instance is one row of cells, as a strip.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) row: u32) -> Varyings {
    let texel = vec2u(index / 2u, row + index % 2u);
    let plan = plan_from_grid(terrain_grid(), vec2f(texel));
    let world = vec3f(plan.x, textureLoad(heights, texel, 0).r, plan.y);
    let clip = frame.clip_from_world * vec4f(world, 1.0);
    return Varyings(clip, world, textureLoad(relief, texel, 0));
}

struct Targets {
    /// Alpha is the share of the sky that is open.
    @location(0) albedo: vec4f,
    /// Alpha is the share of the sun that the terrain lets through.
    @location(1) normal: vec4f,
}

fn grain_at(uv: vec2f) -> vec3f {
    return 2.0 * textureSample(grain, tiling, uv).rgb - 1.0;
}

@fragment
fn fragment(in: Varyings) -> Targets {
    let slope = in.relief.xy;
    let normal = vec3f(slope.x, sqrt(saturate(1.0 - dot(slope, slope))), slope.y);
    let broad = grain_at(mat2x2f(0.8, 0.6, -0.6, 0.8) * in.world.xz / 330.0);
    let middling = grain_at(in.world.xz / 71.0);
    let fine = grain_at(mat2x2f(0.6, -0.8, 0.8, 0.6) * in.world.xz / 19.0);
    // Stretched sideways, the same noise makes strata.
    let bed = in.world.y + 0.7 * middling.x;
    let strata = grain_at(vec2f((in.world.x + in.world.z) / 900.0, bed / 50.0));
    let crags = grain_at(vec2f(in.world.x + in.world.z, in.world.y) / 64.0);

    let steepness = 1.0 - normal.y;
    let growth = 0.5 + broad.x + 0.45 * middling.x + 0.3 * fine.x + 3.0 * steepness;
    let grass = 1.0 - smoothstep(-0.14, 0.1, growth - GRASS_COVER);
    let rock = smoothstep(0.04, 0.2, steepness + 0.1 * middling.x);
    let soil = mix(SAND_COLOR, GRASS_COLOR, grass) * (1.0 + 0.25 * fine.x + 0.4 * broad.x);
    let albedo = mix(soil, ROCK_COLOR * (1.0 + 1.2 * strata.x + 0.4 * crags.x), rock);

    let lumps = fine.yz * mix(0.4, 0.9, grass) + 0.3 * middling.yz + 0.15 * broad.yz;
    let ledges = vec3f(crags.y, strata.z + 0.4 * crags.z, crags.y) * vec3f(1.1, 3.0, -1.1);
    let tilt = mix(vec3f(lumps.x, 0.0, lumps.y), ledges, rock);
    let bumped = normalize(normal - GROUND_BUMPS * tilt);
    let sun = over_terrain_shade(in.world.y, in.relief.z);
    return Targets(vec4f(albedo, in.relief.w), vec4f(encode_normal(bumped), sun));
}
