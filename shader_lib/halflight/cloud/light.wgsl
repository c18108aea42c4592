//! The light that a point of a cloud sends to the eye.
#define_import_path halflight::cloud::light

#import halflight::cloud::density::{CLOUD_EXTINCTION, band_edges, full_density}
#import halflight::cloud::layer::{Layer, height_fraction}
#import halflight::cloud::weather::{Weather, weather_at}
#import halflight::phase::henyey_greenstein
#import halflight::sky::{Daylight, ambient_light}

/// The brightness of thin edges that are lit from behind. @range(0, 3)
const SILVER_LINING: f32 = 0.8;
/// The brightness of light that has been scattered many times. @range(0, 1.5)
const CLOUD_GLOW: f32 = 0.48;
/// The share of its diffuse light that the underside of a thick cloud loses. @range(0, 1)
const CLOUD_BASE_DARKNESS: f32 = 0.65;

/// The optical depth from `point` toward the light, over about 1.3 km in four growing steps.
fn depth_to_light(
    weather_map: texture_2d<f32>,
    shape: texture_3d<f32>,
    detail: texture_3d<f32>,
    tiling: sampler,
    layer: Layer,
    point: vec3f,
    to_light: vec3f,
) -> f32 {
    var sum = 0.0;
    for (var stride = 24.0; stride < 1200.0; stride *= 3.4) {
        let at = point + to_light * (stride - 12.0);
        let weather = weather_at(weather_map, tiling, layer, at.xz);
        sum += stride * full_density(shape, detail, tiling, layer, weather, at);
    }
    return sum * CLOUD_EXTINCTION;
}

/// The share of the light that leaves toward the eye from an optical `depth`: a forward lobe that
/// dies by Beer's law, and a diffuse part that falls off as diffusion through a slab does.
/// `gathered`, in 0..1, scales that part.
fn scattered_share(depth: f32, cosine: f32, gathered: f32) -> f32 {
    let forward = 0.25 * SILVER_LINING * henyey_greenstein(cosine, 0.7) * exp(-0.6 * depth);
    let shallow = (0.55 + 0.15 * cosine) * exp(-0.55 * depth);
    return forward + CLOUD_GLOW * (shallow + 0.4 * gathered / (1.0 + 0.22 * depth));
}

/// The radiance of the cloud at `point` for an eye that looks along `ray`. `depth` is from
/// `depth_to_light`, and `eroded` is the density that the detail took there: creases see less sky.
fn cloud_radiance(
    day: Daylight,
    layer: Layer,
    weather: Weather,
    point: vec3f,
    ray: vec3f,
    depth: f32,
    eroded: f32,
) -> vec3f {
    let overhead = max(band_edges(weather.kind).w - height_fraction(layer, point.y), 0.0);
    let buried = 1.0 - exp(-overhead * layer.thickness * weather.coverage / 450.0);
    let loss = CLOUD_BASE_DARKNESS * buried;
    let sky = ambient_light(day, vec3f(0.0, 1.0, 0.0)) * (0.75 - 0.6 * loss);
    // Scattered light escapes through the base, so little of it gathers just above there.
    let gathered = mix(1.0 - loss, 1.0, smoothstep(0.0, 650.0, point.y - layer.base));
    let sun = day.light * scattered_share(depth, dot(ray, day.to_light), gathered);
    return (sun + sky) * (1.0 - 0.65 * weather.rain * buried) * max(1.15 - 1.3 * eroded, 0.0);
}
