//! The pass that lights a landscape and the clear sky as they would be with no clouds, for a
//! manifest to name. The first light's part is kept apart from the rest, so this need run only when
//! the camera moves while shadows sweep over it.
#define_import_path halflight::landscape::passes::surface

#import halflight::brdf::{Finish, reflectance, schlick_fresnel}
#import halflight::cloud::daylight::cloudy_daylight
#import halflight::cloud::view::{SKY_RANGE, pixel_range, pixel_ray}
#import halflight::frame::frame
#import halflight::heightfield::grid_from_plan
#import halflight::landscape::shape::{WATER_LEVEL, terrain_grid}
#import halflight::sky::{air_color, ambient_light, haze_transmittance, sky_color}

/// Lush, low ground. @color
const MEADOW_COLOR: vec3f = vec3f(0.08, 0.125, 0.03);
/// Dry ridges. @color
const HEATH_COLOR: vec3f = vec3f(0.175, 0.155, 0.062);
/// The woods. @color
const FOREST_COLOR: vec3f = vec3f(0.04, 0.07, 0.025);
/// Steep and high ground. @color
const ROCK_COLOR: vec3f = vec3f(0.2, 0.18, 0.155);
/// The lakes, without what they reflect. @color
const WATER_COLOR: vec3f = vec3f(0.012, 0.035, 0.035);
/// How far the woods spread from the hollows. @range(0, 1)
const FOREST_COVER: f32 = 0.33;

@group(0) @binding(1) var depth: texture_2d<f32>;
@group(0) @binding(2) var relief: texture_2d<f32>;
@group(0) @binding(3) var hill_shadow: texture_2d<f32>;
@group(0) @binding(4) var grain: texture_2d<f32>;
@group(0) @binding(5) var bilinear: sampler;
@group(0) @binding(6) var tiling: sampler;

/// What covers the land at one place.
struct Ground {
    finish: Finish,
    normal: vec3f,
    /// The share of the sky that is open.
    openness: f32,
    water: f32,
}

/// What `halflight::cloud::passes::ground` puts together.
struct Targets {
    /// What the first light adds.
    @location(0) sunlit: vec4f,
    /// All other light: the sky's, the haze, or the sky itself.
    @location(1) skylit: vec4f,
}

/// Reads a texture that has a texel at each corner of the terrain's grid.
fn on_grid(map: texture_2d<f32>, plan: vec2f) -> vec4f {
    let grid = terrain_grid(1u);
    let size = vec2f(textureDimensions(map));
    let texel = grid_from_plan(grid, plan) / (2.0 * grid.half_cells) * (size - 1.0);
    return textureSampleLevel(map, bilinear, (texel + 0.5) / size, 0.0);
}

/// Noise that repeats after `size` metres, for a pixel that is `footprint` metres wide.
fn grain_at(plan: vec2f, size: f32, footprint: f32) -> vec3f {
    let mip = log2(256.0 * footprint / size);
    return 2.0 * textureSampleLevel(grain, tiling, plan / size, mip).rgb - 1.0;
}

/// The ground at a world x and z, for a pixel that is `footprint` metres wide there.
fn ground_at(plan: vec2f, footprint: f32) -> Ground {
    let shape = on_grid(relief, plan);
    let broad = grain_at(mat2x2f(0.6, 0.8, -0.8, 0.6) * plan, 5300.0, footprint);
    let fine = grain_at(plan, 900.0, footprint);
    let trees = grain_at(mat2x2f(0.8, -0.6, 0.6, 0.8) * plan, 230.0, 0.6 * footprint);
    let steepness = length(shape.xy);
    let altitude = shape.w - WATER_LEVEL;

    let dryness = altitude / 420.0 - 5.0 * shape.z + 1.1 * broad.x + 0.3 * fine.x;
    let shelter = 5.0 * shape.z + 0.3 * steepness - altitude / 1500.0;
    let patches = 0.45 * fine.x + 0.22 * trees.x - 0.7 * broad.x;
    let forest = smoothstep(0.0, 0.1, shelter + patches + FOREST_COVER - 0.5);
    let rock = smoothstep(0.75, 1.05, steepness + altitude / 2200.0 + 0.5 * fine.x - 2.0 * shape.z);
    let water = 1.0 - smoothstep(0.3, 1.2, altitude);

    let grass = mix(MEADOW_COLOR, HEATH_COLOR, smoothstep(-0.2, 1.0, dryness))
        * (1.0 + 0.35 * fine.x + 0.3 * trees.x);
    let green = mix(grass, FOREST_COLOR * (1.0 + 1.5 * trees.x), forest);
    let land = mix(green, ROCK_COLOR * (1.0 + fine.x), rock);
    let bumps = fine.yz * (0.2 + 0.7 * rock) + trees.yz * (0.1 + max(forest, 0.6 * rock));
    let slope = mix(shape.xy + bumps, 0.2 * bumps, water);
    let finish = Finish(mix(land, WATER_COLOR, water), 0.0, mix(0.95, 0.22, water * water * water));
    let normal = normalize(vec3f(-slope.x, 1.0, -slope.y));
    return Ground(finish, normal, saturate(0.95 - 2.5 * shape.z), water);
}

/// Lights what `depth` holds.
@fragment
fn fragment(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> Targets {
    let day = cloudy_daylight();
    let ray = pixel_ray(frame.world_from_view, frame.view_from_clip, uv);
    let stored = textureLoad(depth, vec2i(pixel.xy), 0).r;
    let range = pixel_range(frame.world_from_view, frame.view_from_clip, ray, stored);
    if range >= SKY_RANGE {
        return Targets(vec4f(0.0), vec4f(sky_color(day, ray), 1.0));
    }
    let plan = frame.camera_position.xz + ray.xz * range;
    let ground = ground_at(plan, 2.5 * range / (frame.clip_from_view[1].y * frame.resolution.y));

    // Bumps can turn a normal away from the eye, and it would then sparkle against the light.
    let normal = normalize(ground.normal - ray * max(0.15 + dot(ground.normal, ray), 0.0));
    let sun = day.light * on_grid(hill_shadow, plan).r
        * reflectance(ground.finish, normal, day.to_light, -ray);
    let mirror = ground.water * schlick_fresnel(vec3f(0.02), dot(normal, -ray));
    let sky = ground.finish.albedo * ambient_light(day, normal) * ground.openness
        + mirror * air_color(day, reflect(ray, normal));

    // The haze closes before the terrain's rim.
    let rim = smoothstep(35000.0, 58000.0, length(plan));
    let clear = haze_transmittance(day, ray, range) * (1.0 - rim);
    return Targets(vec4f(sun * clear, 1.0), vec4f(mix(air_color(day, ray), sky, clear), 1.0));
}
