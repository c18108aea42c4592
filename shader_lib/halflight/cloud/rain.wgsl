//! Rain under the clouds: veils in the distance, and drops near the eye. Lengths are in metres, in
//! world space.
#define_import_path halflight::cloud::rain

#import halflight::cloud::layer::{CLOUD_WIND, Layer}
#import halflight::cloud::weather::{precipitation, weather_at}
#import halflight::hash::random
#import halflight::sky::{Daylight, ambient_light}

/// The distance at which the hardest rain hides two thirds. @range(500, 50000, log) @unit(m)
const RAIN_VISIBILITY: f32 = 4200.0;
/// How far rain is blown for each metre that it falls, for each m/s of wind. @range(0, 0.02)
const RAIN_SLANT: f32 = 0.005;
/// How fast drops fall. @range(1, 40) @unit(m/s)
const RAIN_SPEED: f32 = 14.0;
/// Veils are drawn out to this distance. @fixed
const RAIN_RANGE: f32 = 16000.0;
/// The side of the cube of drops around the eye. @fixed
const DROP_BOX: f32 = 20.0;

/// The way that rain falls, scaled to a drop of one metre.
fn fall_direction() -> vec3f {
    return vec3f(RAIN_SLANT * CLOUD_WIND.x, -1.0, RAIN_SLANT * CLOUD_WIND.y);
}

/// The world x and z at which the rain at `point` left the layer's base.
fn rain_source(layer: Layer, point: vec3f) -> vec2f {
    return point.xz - fall_direction().xz * (layer.base - point.y);
}

/// How far a unit `ray` from `origin` may be in rain: from, and to. It is stopped at `limit`.
fn rain_span(layer: Layer, origin: vec3f, ray: vec3f, limit: f32) -> vec2f {
    let to_base = max((layer.base - origin.y) / select(ray.y, 1e-6, abs(ray.y) < 1e-6), 0.0);
    let span = select(vec2f(to_base, RAIN_RANGE), vec2f(0.0, to_base), ray.y > -1e-6);
    return min(span, vec2f(min(limit, RAIN_RANGE)));
}

/// The mean rain over a `span` of a ray, gathered into shafts by the base shape.
fn mean_rain(
    weather_map: texture_2d<f32>,
    shape: texture_3d<f32>,
    tiling: sampler,
    layer: Layer,
    origin: vec3f,
    ray: vec3f,
    span: vec2f,
) -> f32 {
    let steps = select(0, 20, precipitation(1.0, 1.0, layer.coverage) > 0.0);
    var sum = 0.0;
    for (var index = 0; index < steps; index++) {
        let point = origin + ray * mix(span.x, span.y, (f32(index) + 0.5) / 20.0);
        let source = rain_source(layer, point);
        let column = vec3f((source - layer.drift) / 3800.0, point.y / 60000.0);
        let shaft = smoothstep(0.6, 0.85, textureSampleLevel(shape, tiling, column, 0.0).r);
        sum += weather_at(weather_map, tiling, layer, source).rain * (0.04 + 2.5 * shaft);
    }
    return sum / 20.0;
}

/// Lays the `rain` from `mean_rain` over the `radiance` from behind its `span`.
fn through_rain(day: Daylight, radiance: vec3f, rain: f32, span: vec2f) -> vec3f {
    let hidden = 1.0 - exp(-rain * (span.y - span.x) / RAIN_VISIBILITY);
    return radiance + hidden * (rain_color(day) - radiance);
}

/// The radiance of a thick veil of rain.
fn rain_color(day: Daylight) -> vec3f {
    return 0.6 * day.palette.horizon + 0.15 * ambient_light(day, vec3f(0.0, 1.0, 0.0));
}

/// Where drop number `index` is at `time`, from the `eye`. Drops keep their places in the world as
/// the eye moves, and wrap around it.
fn drop_offset(index: u32, time: f32, eye: vec3f) -> vec3f {
    let start = vec3f(random(4u * index), random(4u * index + 1u), random(4u * index + 2u));
    let fallen = fall_direction() * RAIN_SPEED * time * (0.8 + 0.4 * random(4u * index + 3u));
    return (fract(start + (fallen - eye) / DROP_BOX) - 0.5) * DROP_BOX;
}
