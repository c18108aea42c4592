//! The clouds along a view ray. It needs no earlier frames, and no jitter: the signed density is
//! taken as linear between steps, which finds a cloud's surface inside a step.
#define_import_path halflight::cloud::march

#import halflight::cloud::density::{CLOUD_EROSION, CLOUD_EXTINCTION, erosion, signed_density}
#import halflight::cloud::layer::{Layer, layer_span}
#import halflight::cloud::light::{cloud_radiance, depth_to_light}
#import halflight::cloud::weather::weather_at
#import halflight::sky::{Daylight, air_color, haze_transmittance}

/// The length of a step near a cloud that is 5 km away. @range(15, 300, log) @unit(m)
const CLOUD_STEP: f32 = 42.0;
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

/// For a step over which the signed density goes evenly from `before` to `after`: its optical
/// depth, and the share of the way along it at which to light it.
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
    while range < span.y - 1.0 && view.opacity < 0.98 {
        stride = min(stride, span.y - range);
        let point = origin + ray * (range + stride);
        let weather = weather_at(weather_map, tiling, layer, point.xz);
        let cheap = signed_density(shape, tiling, layer, weather, point);
        var after = cheap - 0.5 * CLOUD_EROSION;
        if cheap > 0.0 {
            // Detail that is finer than a step would only add noise, so it fades to its mean.
            let blur = 0.8 * smoothstep(5000.0, 22000.0, range);
            after = mix(cheap - erosion(detail, tiling, layer, point), after, blur);
        }
        let fine = fine_stride(range);
        if before <= 0.0 && after > 0.0 && stride > 0.7 * fine {
            // A long step into a cloud would leave contour lines on it, so it is taken again.
            stride *= 0.5;
            continue;
        }
        range += stride;
        let crossed = cross_step(before, after, stride);
        if crossed.x > 0.0 {
            let lit_range = range - stride * (1.0 - crossed.y);
            let lit = origin + ray * lit_range;
            let depth =
                depth_to_light(weather_map, shape, detail, tiling, layer, lit, day.to_light);
            let radiance = cloud_radiance(day, layer, weather, lit, ray, depth, cheap - after);
            let hazed = mix(air, radiance, clearness(day, ray, lit_range));
            view = add_behind(view, hazed, crossed.x, lit_range);
        }
        before = after;
        stride = min(next_stride(fine, ray, cheap), max(1.5 * stride, 0.6 * fine));
    }
    // The march ends just short of opaque, and the sun must not shine through the rest.
    let gain = 1.0 / max(view.opacity, 0.98);
    return CloudView(view.radiance * gain, view.opacity * gain, view.range * gain);
}

/// `view` with one more piece of cloud behind it, of this optical `depth`.
fn add_behind(view: CloudView, radiance: vec3f, depth: f32, range: f32) -> CloudView {
    let weight = (1.0 - view.opacity) * (1.0 - exp(-depth));
    let sum = view.radiance + weight * radiance;
    return CloudView(sum, view.opacity + weight, view.range + weight * range);
}

/// The share of a cloud's light that the haze leaves. It reaches 0 where the march ends.
fn clearness(day: Daylight, ray: vec3f, range: f32) -> vec3f {
    let fade = 1.0 - smoothstep(0.3, 1.0, range / CLOUD_VIEW_DISTANCE);
    return fade * haze_transmittance(day, ray, range);
}

/// The length of a step near a cloud that is `range` metres away.
fn fine_stride(range: f32) -> f32 {
    return max(CLOUD_STEP, 5.0) * (0.5 + 0.5 * range / 5000.0);
}

/// Stretches a `fine` step by how far the signed density `cheap` is from any cloud.
fn next_stride(fine: f32, ray: vec3f, cheap: f32) -> f32 {
    // A steep ray must not leap over a thin deck.
    let longest = 1.5 * fine_stride(5000.0) / max(abs(ray.y), 0.01);
    return min(fine * (1.0 + 6.0 * max(-cheap, 0.0)), longest);
}
