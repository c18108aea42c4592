//! The clouds along a view ray. It needs no earlier frames, and no jitter: the signed density is
//! taken as linear between steps, which finds a cloud's surface inside a step.
#define_import_path halflight::cloud::march

#import halflight::cloud::density::{CLOUD_EROSION, CLOUD_EXTINCTION, erosion, signed_density}
#import halflight::cloud::layer::{Layer, layer_span}
#import halflight::cloud::light::{cloud_radiance, depth_to_light}
#import halflight::cloud::weather::weather_at
#import halflight::sky::{Daylight, air_color, haze_transmittance}

/// The length of a step near a cloud that is 5 km away. @range(15, 300, log) @unit(m)
const CLOUD_STEP: f32 = 55.0;
/// The distance by which the clouds have faded out. @range(5000, 100000, log) @unit(m)
const CLOUD_VIEW_DISTANCE: f32 = 55000.0;

/// What a ray sees of the clouds.
struct CloudView {
    /// Haze included, and premultiplied by `opacity`.
    radiance: vec3f,
    opacity: f32,
    /// The mean distance of what is seen, in metres, likewise premultiplied.
    range: f32,
}

/// For a step over which the signed density goes evenly from `before` to `after`: its optical depth,
/// and the share of the way along it at which to light it.
fn cross_step(before: f32, after: f32, stride: f32) -> vec2f {
    let inside = max(vec2f(before, after), vec2f(0.0));
    let filled = (inside.x + inside.y) / max(abs(before) + abs(after), 1e-6);
    let depth = 0.5 * (inside.x + inside.y) * filled * stride * CLOUD_EXTINCTION;
    // The eye sees less far into a denser step.
    let seen = filled * 0.6 * inverseSqrt(1.0 + 0.4 * depth);
    return vec2f(depth, select(1.0 - filled, 0.0, before > 0.0) + seen);
}

/// Marches a unit `ray` from `origin`, in world space, for no more than `limit` metres.
fn march_clouds(
    weather_map: texture_2d<f32>,
    shape: texture_3d<f32>,
    detail: texture_3d<f32>,
    tiling: sampler,
    layer: Layer,
    day: Daylight,
    origin: vec3f,
    ray: vec3f,
    limit: f32,
) -> CloudView {
    let span = min(layer_span(layer, origin, ray), vec2f(min(limit, CLOUD_VIEW_DISTANCE)));
    let air = air_color(day, ray);
    var view = CloudView(vec3f(0.0), 0.0, 0.0);
    var range = span.x;
    var stride = 0.0;
    var before = -1.0;
    while range < span.y && view.opacity < 0.98 {
        range = min(range + stride, span.y);
        let point = origin + ray * range;
        let weather = weather_at(weather_map, tiling, layer, point.xz);
        let cheap = signed_density(shape, tiling, layer, weather, point);
        var after = cheap - 0.5 * CLOUD_EROSION;
        if cheap > 0.0 {
            after = cheap - erosion(detail, tiling, layer, point);
        }
        let crossed = cross_step(before, after, stride);
        if crossed.x > 0.0 {
            let lit_range = range - stride * (1.0 - crossed.y);
            let lit = origin + ray * lit_range;
            let depth = depth_to_light(weather_map, shape, detail, tiling, layer, lit, day.to_light);
            let radiance = cloud_radiance(day, layer, weather, lit, ray, depth);
            let weight = (1.0 - view.opacity) * (1.0 - exp(-crossed.x));
            let fade = 1.0 - smoothstep(0.6, 1.0, lit_range / CLOUD_VIEW_DISTANCE);
            view.radiance += weight * mix(air, radiance, fade * haze_transmittance(day, lit_range));
            view.range += weight * lit_range;
            view.opacity += weight;
        }
        before = after;
        stride = next_stride(range, ray, cheap);
    }
    // The march ends just short of opaque, and the sun must not shine through the rest.
    let gain = 1.0 / max(view.opacity, 0.98);
    return CloudView(view.radiance * gain, view.opacity * gain, view.range * gain);
}

/// Steps grow with `range`, and with how far the signed density `cheap` is from any cloud.
fn next_stride(range: f32, ray: vec3f, cheap: f32) -> f32 {
    let near_cloud = max(CLOUD_STEP, 5.0) * (0.45 + 0.55 * range / 5000.0);
    // A steep ray must not leap over a thin deck.
    return min(near_cloud * (1.0 + 7.0 * max(-cheap, 0.0)), 1.5 * max(CLOUD_STEP, 5.0) / max(abs(ray.y), 0.01));
}
