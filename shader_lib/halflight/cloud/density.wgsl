//! How much cloud there is at a point, after Schneider, "The Real-time Volumetric Cloudscapes of
//! Horizon Zero Dawn" (SIGGRAPH 2015). Points are in world space, and densities in 0..1.
#define_import_path halflight::cloud::density

#import halflight::cloud::layer::{Layer, height_fraction}
#import halflight::cloud::weather::Weather

/// The optical depth of a metre of cloud at density 1. @range(0.002, 0.2, log) @unit(1/m)
const CLOUD_EXTINCTION: f32 = 0.08;
/// The distance after which the base shape repeats. @range(1000, 20000, log) @unit(m)
const CLOUD_SHAPE_SIZE: f32 = 4300.0;
/// The distance after which the detail repeats. @range(100, 4000, log) @unit(m)
const CLOUD_DETAIL_SIZE: f32 = 640.0;
/// The most density that the detail takes away. @range(0, 0.6)
const CLOUD_EROSION: f32 = 0.26;

/// The height fractions at which a `kind` of cloud begins, is whole, starts to thin and ends.
fn band_edges(kind: f32) -> vec4f {
    let stratus = vec4f(0.02, 0.05, 0.09, 0.11);
    let stratocumulus = vec4f(0.02, 0.2, 0.48, 0.625);
    let cumulus = vec4f(0.01, 0.0625, 0.78, 1.0);
    let lower = mix(stratus, stratocumulus, saturate(2.0 * kind));
    return mix(lower, cumulus, saturate(2.0 * kind - 1.0));
}

/// The share of the base shape that a `kind` of cloud keeps at a height `fraction`.
fn height_gradient(fraction: f32, kind: f32) -> f32 {
    let edges = band_edges(kind);
    return smoothstep(edges.x, edges.y, fraction) - smoothstep(edges.z, edges.w, fraction);
}

/// The base shape within the height band of a `kind` of cloud: the density at full coverage.
fn banded_shape(
    shape: texture_3d<f32>,
    tiling: sampler,
    layer: Layer,
    kind: f32,
    point: vec3f,
) -> f32 {
    let base = textureSampleLevel(shape, tiling, in_wind(layer, point) / CLOUD_SHAPE_SIZE, 0.0).r;
    return base * height_gradient(height_fraction(layer, point.y), kind);
}

/// What a local `coverage` leaves of a `banded_shape`, not yet clamped at 0. This is the usual
/// remap by coverage, times coverage, with the division gone.
fn covered(banded: f32, coverage: f32) -> f32 {
    return banded + (coverage - 1.0);
}

/// The density without erosion, before it is clamped: how negative it is hints at how far the
/// nearest cloud is.
fn signed_density(
    shape: texture_3d<f32>,
    tiling: sampler,
    layer: Layer,
    weather: Weather,
    point: vec3f,
) -> f32 {
    return covered(banded_shape(shape, tiling, layer, weather.kind, point), weather.coverage);
}

/// The density without erosion, from one texture read.
fn cheap_density(
    shape: texture_3d<f32>,
    tiling: sampler,
    layer: Layer,
    weather: Weather,
    point: vec3f,
) -> f32 {
    return max(signed_density(shape, tiling, layer, weather, point), 0.0);
}

/// What the detail takes from the density at `point`. It is never negative.
fn erosion(detail: texture_3d<f32>, tiling: sampler, layer: Layer, point: vec3f) -> f32 {
    let at = in_wind(layer, point) / CLOUD_DETAIL_SIZE;
    return max(CLOUD_EROSION, 0.0) * textureSampleLevel(detail, tiling, at, 0.0).r;
}

/// What `erosion` leaves of a `signed_density`. The detail is not read where there is no cloud.
fn erode(detail: texture_3d<f32>, tiling: sampler, layer: Layer, point: vec3f, cheap: f32) -> f32 {
    var density = 0.0;
    if cheap > 0.0 {
        density = max(cheap - erosion(detail, tiling, layer, point), 0.0);
    }
    return density;
}

/// The eroded density.
fn full_density(
    shape: texture_3d<f32>,
    detail: texture_3d<f32>,
    tiling: sampler,
    layer: Layer,
    weather: Weather,
    point: vec3f,
) -> f32 {
    return erode(detail, tiling, layer, point, signed_density(shape, tiling, layer, weather, point));
}

/// A world point in the frame that drifts with the clouds.
fn in_wind(layer: Layer, point: vec3f) -> vec3f {
    return point - vec3f(layer.drift.x, layer.base, layer.drift.y);
}
