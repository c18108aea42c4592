//! The weather map, and the one rule for rain. The map tiles, and scrolls with the wind: red is
//! coverage, green is rain and blue is type, with +x to the right and +z down.
#define_import_path halflight::cloud::weather

#import halflight::cloud::layer::Layer

/// The side of the ground that the weather map covers. @range(5000, 100000, log) @unit(m)
const WEATHER_SIZE: f32 = 40000.0;
/// The `SKY_COVERAGE` up to which it never rains. @range(0, 1)
const RAIN_COVERAGE_START: f32 = 0.7;
/// The `SKY_COVERAGE` from which it rains in full. @range(0, 1)
const RAIN_COVERAGE_FULL: f32 = 0.8;

/// The weather over one place. Each is in 0..1.
struct Weather {
    /// With the slider and the rain's deck applied.
    coverage: f32,
    /// Past the gate.
    rain: f32,
    /// 0 is stratus, ½ stratocumulus and 1 cumulus.
    kind: f32,
}

/// Clear at a slider of 0, the map's own coverage at ½, and overcast at 1.
fn local_coverage(map_coverage: f32, sky_coverage: f32) -> f32 {
    return saturate(map_coverage + (2.0 * sky_coverage - 1.0));
}

/// How hard it rains, in 0..1. The gate reads the slider and not the local coverage: rain is the
/// author's decision, and a map has rain wherever it is overcast.
fn precipitation(map_rain: f32, local_coverage: f32, sky_coverage: f32) -> f32 {
    let storm = smoothstep(0.85, 1.0, local_coverage);
    // Thresholds that meet or cross make a step.
    let width = max(RAIN_COVERAGE_FULL - RAIN_COVERAGE_START, 1e-5);
    let gate = smoothstep(0.0, 1.0, (sky_coverage - RAIN_COVERAGE_START) / width);
    return max(map_rain, storm) * gate;
}

/// The weather that a `texel` of the map stands for. Rain forces a deck of cloud above itself.
/// The sky, the rain and the shadows all get theirs here.
fn decode_weather(texel: vec3f, layer: Layer) -> Weather {
    let coverage = local_coverage(texel.r, layer.coverage);
    let rain = precipitation(texel.g, coverage, layer.coverage);
    return Weather(max(coverage, rain), rain, saturate(texel.b + layer.type_bias));
}

/// The map's own texel over a world x and z, in which the slider has no say.
fn weather_texel(map: texture_2d<f32>, tiling: sampler, layer: Layer, plan: vec2f) -> vec3f {
    return textureSampleLevel(map, tiling, (plan - layer.drift) / WEATHER_SIZE + 0.5, 0.0).rgb;
}

/// The weather over a world x and z.
fn weather_at(map: texture_2d<f32>, tiling: sampler, layer: Layer, plan: vec2f) -> Weather {
    return decode_weather(weather_texel(map, tiling, layer, plan), layer);
}
