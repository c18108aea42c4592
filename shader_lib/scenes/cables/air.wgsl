//! The sun, the light of the sky, and haze.
#define_import_path cables::air

/// Points at the sun. @direction
const SUN_DIRECTION: vec3f = vec3f(-0.86, 0.21, -0.46);
/// The sun's hue. @color
const SUN_COLOR: vec3f = vec3f(1.0, 0.66, 0.38);
/// Scales the sun's colour. @range(0, 12)
const SUN_INTENSITY: f32 = 5.6;
/// The light that the sky sheds on level ground. @color
const SKY_LIGHT: vec3f = vec3f(0.15, 0.23, 0.44);
/// The horizon on the sun's side. @color
const WARM_HAZE: vec3f = vec3f(1.0, 0.42, 0.15);
/// The horizon on the far side. @color
const COOL_HAZE: vec3f = vec3f(0.2, 0.19, 0.3);
/// The distance at which haze has taken over two thirds. @range(200, 8000, log) @unit(units)
const HAZE_DISTANCE: f32 = 1700.0;

fn to_sun() -> vec3f {
    // The nudge gives a zero vector a direction.
    return normalize(SUN_DIRECTION + vec3f(0.0, 1e-6, 0.0));
}

fn sunlight() -> vec3f {
    return SUN_COLOR * SUN_INTENSITY;
}

/// The light from the sky and the ground on a surface that faces `normal`.
fn ambient(normal: vec3f) -> vec3f {
    return mix(0.05 * sunlight(), SKY_LIGHT, 0.7 + 0.3 * normal.y);
}

/// The horizon's colour along a unit `ray`.
fn haze_color(ray: vec3f) -> vec3f {
    let facing = saturate(0.35 + 0.75 * dot(ray, to_sun()));
    return mix(COOL_HAZE, WARM_HAZE * 1.3, facing * facing);
}

/// What is left of `radiance` from a surface at `offset` from the camera.
fn through_haze(radiance: vec3f, offset: vec3f) -> vec3f {
    let range = max(length(offset), 1e-3);
    let depth = range / HAZE_DISTANCE;
    // The nearest air is thinned, which keeps the foreground crisp.
    return mix(haze_color(offset / range), radiance, exp(-depth * depth / (depth + 0.2)));
}
