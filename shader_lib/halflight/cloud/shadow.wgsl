//! The clouds' shadow on a receiver: the marched map near the camera, and one cheap tap beyond it.
//! Points are in world space, and `to_sun` is a unit vector.
#define_import_path halflight::cloud::shadow

#import halflight::cloud::beer::{project_to_height, transmittance}
#import halflight::cloud::density::{CLOUD_EXTINCTION, band_edges, cheap_density}
#import halflight::cloud::layer::{Layer, height_fraction}
#import halflight::cloud::shadow_map::{box_corner, on_sun_ray, uv_from_plan}
#import halflight::cloud::weather::weather_at

/// How much of the sun the clouds may take; 0 turns their shadows off. @range(0, 1)
const CLOUD_SHADOW_STRENGTH: f32 = 1.0;
/// The map near the camera and the tap beyond it, or one alone. @choices(hybrid, map, tap)
const CLOUD_SHADOW_MODE: u32 = 0u;
/// The `CLOUD_SHADOW_MODE` that has no shadows outside the box. @fixed
const MAP_ONLY: u32 = 1u;
/// The `CLOUD_SHADOW_MODE` that needs no map. @fixed
const TAP_ONLY: u32 = 2u;
/// The width of the blend from map to tap, as a share of the box's side. @range(0.01, 0.5)
const CLOUD_SHADOW_BORDER: f32 = 0.15;
/// Scales the coverage that the tap sees. A whole ray finds cloud where one sample finds none, so
/// at 1 the tap's shadows are smaller than the map's. @range(1, 2)
const TAP_COVERAGE_GAIN: f32 = 1.2;
/// The share of the height band that the tap takes a heap to fill. @range(0.02, 1, log)
const TAP_FILL: f32 = 0.11;

/// The share of the sun that reaches `point`, by Beer's law from one cheap density sample in the
/// middle of what is left of the height band above it.
fn tap(
    weather_map: texture_2d<f32>,
    shape: texture_3d<f32>,
    tiling: sampler,
    layer: Layer,
    point: vec3f,
    to_sun: vec3f,
) -> f32 {
    let plan = project_to_height(point, to_sun, layer.base);
    let fraction = height_fraction(layer, point.y);
    // The band is not known until the weather is, so that is read where a usual one would be.
    let usual = 0.5 * band_edges(saturate(0.35 + layer.type_bias)).w;
    let probe = on_sun_ray(layer, plan, to_sun, max(usual, fraction));
    var weather = weather_at(weather_map, tiling, layer, probe.xz);
    weather.coverage = saturate(weather.coverage * TAP_COVERAGE_GAIN);

    let band = max(band_edges(weather.kind).xw, vec2f(fraction));
    let middle = on_sun_ray(layer, plan, to_sun, 0.5 * (band.x + band.y));
    let density = cheap_density(shape, tiling, layer, weather, middle);
    // A heap is a small part of its band, and a closed deck is most of it.
    let fill = mix(TAP_FILL, 1.0, 0.5 * smoothstep(0.7, 1.0, weather.coverage));
    let thickness = fill * (band.y - band.x) * layer.thickness;
    return transmittance(density, CLOUD_EXTINCTION, thickness, to_sun.y);
}

/// 1 in the middle of the box, falling smoothly to 0 at its edge, for a `uv` on the map.
fn box_weight(uv: vec2f) -> f32 {
    let inset = min(uv, 1.0 - uv);
    let fades = smoothstep(vec2f(0.0), vec2f(1.0), inset / max(CLOUD_SHADOW_BORDER, 1e-4));
    return fades.x * fades.y;
}

/// What to multiply the first light's shadow factor by at `point`, in 0..1. `map` must have been
/// marched for the same `layer`, `to_sun` and `camera`. `bilinear` clamps, and `tiling` repeats.
fn cloud_shadow(
    map: texture_2d<f32>,
    bilinear: sampler,
    weather_map: texture_2d<f32>,
    shape: texture_3d<f32>,
    tiling: sampler,
    layer: Layer,
    point: vec3f,
    to_sun: vec3f,
    camera: vec3f,
) -> f32 {
    let plan = project_to_height(point, to_sun, layer.base);
    let uv = uv_from_plan(box_corner(layer, camera, to_sun), plan);
    // The map holds the whole layer, so it serves only receivers that are under all of it.
    let beneath = 1.0 - smoothstep(-0.02, 0.0, height_fraction(layer, point.y));
    let map_share = select(beneath * box_weight(uv), 0.0, CLOUD_SHADOW_MODE == TAP_ONLY);
    let tap_share = 1.0 - select(map_share, beneath, CLOUD_SHADOW_MODE == MAP_ONLY);

    // Summing what is stopped, not what is left, keeps full sun at exactly 1.
    var stopped = 0.0;
    if map_share > 0.0 {
        stopped += map_share * (1.0 - textureSampleLevel(map, bilinear, uv, 0.0).r);
    }
    if tap_share > 0.0 {
        stopped += tap_share * (1.0 - tap(weather_map, shape, tiling, layer, point, to_sun));
    }
    return 1.0 - saturate(CLOUD_SHADOW_STRENGTH * stopped);
}
