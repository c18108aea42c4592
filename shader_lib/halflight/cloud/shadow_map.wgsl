//! The cloud shadow map: the transmittance of the whole layer toward the sun, over a square box on
//! the layer's base. Its u runs along world x and its v along world z.
#define_import_path halflight::cloud::shadow_map

#import halflight::cloud::beer::{project_to_height, transmittance}
#import halflight::cloud::density::{CLOUD_EXTINCTION, band_edges, banded_shape, covered, erode}
#import halflight::cloud::layer::Layer
#import halflight::cloud::weather::{decode_weather, weather_at, weather_texel}

/// The density samples of the map's march. @range(1, 256, log)
const CLOUD_SHADOW_STEPS: u32 = 16u;
/// The side of the mapped box. @range(1024, 32768, log) @unit(m)
const CLOUD_SHADOW_BOX: f32 = 8192.0;
/// Texels along one side of the map. @fixed
const CLOUD_SHADOW_TEXELS: u32 = 512u;

/// The box's first corner, in texels from the world's origin. The box is centred on the `camera`'s
/// own projection, and moves by whole texels so that shadows do not crawl.
fn box_corner(layer: Layer, camera: vec3f, to_sun: vec3f) -> vec2f {
    let center = project_to_height(camera, to_sun, layer.base);
    return floor(center / texel_size()) - f32(CLOUD_SHADOW_TEXELS / 2u);
}

/// The world x and z of a place on the map, given in texels from its `corner`.
fn plan_from_texel(corner: vec2f, texel: vec2f) -> vec2f {
    return (corner + texel) * texel_size();
}

/// Where a world x and z on the layer's base lies on the map.
fn uv_from_plan(corner: vec2f, plan: vec2f) -> vec2f {
    return (plan / texel_size() - corner) / f32(CLOUD_SHADOW_TEXELS);
}

/// The side of a texel, in metres.
fn texel_size() -> f32 {
    return CLOUD_SHADOW_BOX / f32(CLOUD_SHADOW_TEXELS);
}

/// The point at a height `fraction` on the sun ray that meets the layer's base at `plan`.
fn on_sun_ray(layer: Layer, plan: vec2f, to_sun: vec3f, fraction: f32) -> vec3f {
    let rise = fraction * layer.thickness;
    let above = project_to_height(vec3f(plan.x, 0.0, plan.y), to_sun, rise);
    return vec3f(above.x, layer.base + rise, above.y);
}

/// The height fractions between which that ray can meet cloud, from the types at four places on it.
/// Coverage has no say, so more of it never moves a step off a cloud.
fn cloudy_band(
    weather_map: texture_2d<f32>,
    tiling: sampler,
    layer: Layer,
    plan: vec2f,
    to_sun: vec3f,
) -> vec2f {
    var kind = 0.0;
    for (var probe = 0; probe < 4; probe++) {
        let point = on_sun_ray(layer, plan, to_sun, 0.05 + 0.22 * f32(probe));
        kind = max(kind, weather_at(weather_map, tiling, layer, point.xz).kind);
    }
    return band_edges(kind).xw;
}

/// The full density at `point`, and its promise: how near to cloud the place is whatever the slider
/// says. Steps that are placed by promise never move as coverage rises.
fn density_and_promise(
    weather_map: texture_2d<f32>,
    shape: texture_3d<f32>,
    detail: texture_3d<f32>,
    tiling: sampler,
    layer: Layer,
    point: vec3f,
) -> vec2f {
    let texel = weather_texel(weather_map, tiling, layer, point.xz);
    let weather = decode_weather(texel, layer);
    let banded = banded_shape(shape, tiling, layer, weather.kind, point);
    let density = erode(detail, tiling, layer, point, covered(banded, weather.coverage));
    return vec2f(density, banded + texel.r);
}

/// Puts a `step` among the three `best`, which are columns in falling order of their y.
fn ranked(best: mat3x3f, step: vec3f) -> mat3x3f {
    return mat3x3f(
        select(best[0], step, step.y > best[0].y),
        select(select(best[1], step, step.y > best[1].y), best[0], step.y > best[0].y),
        select(select(best[2], step, step.y > best[2].y), best[1], step.y > best[1].y),
    );
}

/// The share of the sun that reaches the layer's base at `plan`, from `steps` samples of full
/// density. All but four are evenly spaced. Whether a ray grazes a heap or misses it is settled at
/// its most promising steps, so the last four cut the best two into thirds. Under 8, all are even.
fn march_to_sun(
    weather_map: texture_2d<f32>,
    shape: texture_3d<f32>,
    detail: texture_3d<f32>,
    tiling: sampler,
    layer: Layer,
    plan: vec2f,
    to_sun: vec3f,
    steps: u32,
) -> f32 {
    let band = cloudy_band(weather_map, tiling, layer, plan, to_sun);
    let even = select(steps, steps - 4u, steps >= 8u);
    let stride = (band.y - band.x) / f32(max(even, 1u));
    // Each column is a step's density, its promise, and its place in strides.
    var best = mat3x3f();
    var sum = 0.0;
    var light = 1.0;
    for (var index = 0u; index < steps; index++) {
        let parent = select(best[0], best[1], index >= even + 2u);
        let third = parent.z + select(-1.0, 1.0, index % 2u == 0u) / 3.0;
        let place = select(third, f32(index) + 0.5, index < even);
        let point = on_sun_ray(layer, plan, to_sun, band.x + stride * place);
        let found = density_and_promise(weather_map, shape, detail, tiling, layer, point);
        if index < even {
            sum += found.x;
            best = ranked(best, vec3f(found, place));
        } else {
            // The cut fades as the next best step catches up, so no seam shows where they swap.
            sum += saturate((parent.y - best[2].y) / 0.02) * (found.x - parent.x) / 3.0;
        }
        light = transmittance(sum, CLOUD_EXTINCTION, stride * layer.thickness, to_sun.y);
        // Cuts leave at least a third of the sum, so they cannot bring this back into sight.
        if light < 1e-9 {
            break;
        }
    }
    return select(light, 0.0, light < 1e-3);
}
