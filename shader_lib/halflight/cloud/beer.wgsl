//! Beer's law through a level slab, and the sun's ray up to it. Lengths are in metres.
#define_import_path halflight::cloud::beer

/// A lower sun counts as this high, about 3°, which keeps every path finite. @fixed
const LOWEST_SUN_HEIGHT: f32 = 0.05;

/// The share of light that crosses a slab. `sun_height` is the y of the unit vector to the sun,
/// and `extinction` is the optical depth of a metre at density 1.
fn transmittance(density: f32, extinction: f32, thickness: f32, sun_height: f32) -> f32 {
    return exp(-max(extinction * density * thickness, 0.0) / max(sun_height, LOWEST_SUN_HEIGHT));
}

/// The world x and z at which the ray from `point` along the unit vector `to_sun` is at `height`.
fn project_to_height(point: vec3f, to_sun: vec3f, height: f32) -> vec2f {
    return point.xz + to_sun.xz * (height - point.y) / max(to_sun.y, LOWEST_SUN_HEIGHT);
}
