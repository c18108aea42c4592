//! What is worked out once about the terrain: its heights, its relief and a tile of noise.

#import cables::air::to_sun
#import cables::land::{land_height, terrain_grid}
#import halflight::frame::frame
#import halflight::heightfield::{ground_height, ground_normal, plan_from_grid}
#import halflight::noise::fractal_noise

@group(0) @binding(1) var heights: texture_2d<f32>;

@fragment
fn bake_heights(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    return vec4f(land_height(plan_from_grid(terrain_grid(), floor(texel.xy))));
}

/// The normal's x and z, the height up to which the terrain hides the sun, and the openness.
@fragment
fn bake_relief(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    let grid = terrain_grid();
    let plan = plan_from_grid(grid, floor(texel.xy));
    let cells = plan_from_grid(grid, floor(texel.xy) + 1.0) - plan;
    let cell = max(cells.x, cells.y);
    let height = ground_height(heights, grid, plan);

    var shade = height - 50.0;
    for (var tap = 0; tap < 28; tap++) {
        let ray = to_sun() * 2.0 * cell * pow(1.15, f32(tap));
        shade = max(shade, ground_height(heights, grid, plan + ray.xz) - ray.y);
    }

    var horizon = 0.0;
    for (var tap = 0; tap < 12; tap++) {
        // A spiral by the golden angle.
        let reach = cell * (1.5 + 0.6 * f32(tap));
        let at = plan + reach * vec2f(cos(2.4 * f32(tap)), sin(2.4 * f32(tap)));
        horizon += saturate((ground_height(heights, grid, at) - height) / reach) / 12.0;
    }
    return vec4f(ground_normal(heights, grid, plan, cell).xz, shade, 1.0 - horizon);
}

/// A tiling noise and its two slopes, around ½. Each mip leaves out one more octave.
@fragment
fn bake_grain(@location(0) uv: vec2f) -> @location(0) vec4f {
    let octaves = 5u - min(frame.pass_index, 5u);
    let grain = fractal_noise(uv * 8.0, 8, octaves, 0.68);
    // Undo the normalisation, so that the octaves that remain keep their strength.
    let kept = 1.0 - pow(0.68, f32(octaves));
    return vec4f(0.5 + kept * grain * vec3f(0.8, 0.06, 0.06), 1.0);
}
