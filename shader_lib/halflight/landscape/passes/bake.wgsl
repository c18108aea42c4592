//! The passes that bake a landscape's heights, relief and own shadow, and a noise, for a manifest
//! to name.
#define_import_path halflight::landscape::passes::bake

#import halflight::cloud::daylight::cloudy_daylight
#import halflight::frame::frame
#import halflight::heightfield::{grid_from_plan, plan_from_grid}
#import halflight::landscape::shape::{RELIEF_DETAIL, land_height, terrain_grid}
#import halflight::noise::fractal_noise

@group(0) @binding(1) var heights: texture_2d<f32>;

/// The world x and z of a texel of `heights`.
fn plan_of(texel: vec2f) -> vec2f {
    return plan_from_grid(terrain_grid(RELIEF_DETAIL), texel);
}

/// The height in a texel of `heights`, or in the nearest one.
fn height_of(texel: vec2f) -> f32 {
    let last = vec2f(textureDimensions(heights)) - 1.0;
    return textureLoad(heights, vec2i(clamp(texel, vec2f(0.0), last)), 0).r;
}

/// The height at each corner of the finer grid.
@fragment
fn bake_heights(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let plan = plan_of(floor(pixel.xy));
    let cell = plan_of(floor(pixel.xy) + 1.0) - plan;
    return vec4f(land_height(plan, max(cell.x, cell.y)));
}

/// The slopes along x and z, how much of a hollow the place is, and its height.
@fragment
fn bake_relief(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = floor(pixel.xy);
    let cell = plan_of(texel + 1.0) - plan_of(texel);
    let x = vec2f(1.0, 0.0);
    let ahead = vec2f(height_of(texel + x), height_of(texel + x.yx));
    let behind = vec2f(height_of(texel - x), height_of(texel - x.yx));
    let around = height_of(texel + 4.0 * x) + height_of(texel - 4.0 * x)
        + height_of(texel + 4.0 * x.yx) + height_of(texel - 4.0 * x.yx);
    let height = height_of(texel);
    let hollow = (0.25 * around - height) / (2.0 * (cell.x + cell.y));
    return vec4f((ahead - behind) / (2.0 * cell), hollow, height);
}

/// The share of the first light that other hills let through, at each vertex of the mesh.
@fragment
fn bake_hill_shadow(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = floor(pixel.xy) * f32(RELIEF_DETAIL);
    let plan = plan_of(texel);
    let height = height_of(texel);
    let to_light = cloudy_daylight().to_light;
    var clearance = 1.0;
    for (var reach = 90.0; reach < 9000.0; reach *= 1.22) {
        let at = grid_from_plan(terrain_grid(RELIEF_DETAIL), plan + reach * to_light.xz);
        clearance = min(clearance, to_light.y + (height - height_of(round(at))) / reach);
    }
    return vec4f(smoothstep(-0.04, 0.04, clearance));
}

/// A tiling noise and its two slopes, around ½. Each mip leaves out one more octave.
@fragment
fn bake_grain(@location(0) uv: vec2f) -> @location(0) vec4f {
    let octaves = 5u - min(frame.pass_index, 5u);
    // Undoes the normalisation, so that the octaves that remain keep their strength.
    let kept = 1.0 - pow(0.75, f32(octaves));
    let grain = kept * fractal_noise(uv * 8.0, 8, octaves, 0.75);
    return vec4f(0.5 + grain * vec3f(0.8, 0.05, 0.05), 1.0);
}
