//! The cloud shadow map: the transmittance of the whole layer toward the sun, over a square box on
//! the layer's base. Its u runs along world x and its v along world z.
#define_import_path halflight::cloud::shadow_map

#import halflight::cloud::beer::{project_to_height, transmittance}
#import halflight::cloud::density::{CLOUD_EXTINCTION, band_edges, full_density}
#import halflight::cloud::layer::Layer
#import halflight::cloud::weather::weather_at

/// The steps of the map's march. @range(1, 256, log)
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

/// The share of the sun that reaches the layer's base at `plan`, from `steps` of full density.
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
    let stride = (band.y - band.x) / f32(max(steps, 1u));
    var light = 1.0;
    for (var index = 0u; index < steps && light > 0.0; index++) {
        let point = on_sun_ray(layer, plan, to_sun, band.x + stride * (f32(index) + 0.5));
        let weather = weather_at(weather_map, tiling, layer, point.xz);
        let density = full_density(shape, detail, tiling, layer, weather, point);
        light *= transmittance(density, CLOUD_EXTINCTION, stride * layer.thickness, to_sun.y);
        // No one can see what is left, so the march may end.
        light = select(light, 0.0, light < 1e-3);
    }
    return light;
}
