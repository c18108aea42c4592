//! The slab of air that holds the clouds. Lengths are in metres, in world space.
#define_import_path halflight::cloud::layer

/// 0 is a clear sky, ½ the weather map as it is, and 1 overcast. @range(0, 1)
const SKY_COVERAGE: f32 = 0.5;
/// Pushes the map's cloud type toward stratus or cumulus. @range(-1, 1)
const CLOUD_TYPE_BIAS: f32 = 0.0;
/// The height of the layer's flat underside. @range(200, 4000) @unit(m)
const CLOUD_BASE: f32 = 1500.0;
/// From the base to the top of the tallest cumulus. @range(200, 6000) @unit(m)
const CLOUD_THICKNESS: f32 = 2500.0;
/// The clouds' velocity in x and z. @range(-200, 200) @unit(m/s)
const CLOUD_WIND: vec2f = vec2f(45.0, 15.0);
/// Where the middle of the weather map is at time 0, in x and z. @range(-20000, 20000) @unit(m)
const WEATHER_CENTER: vec2f = vec2f(0.0, 0.0);

/// The layer at one moment.
struct Layer {
    base: f32,
    thickness: f32,
    /// The author's slider, in 0..1.
    coverage: f32,
    type_bias: f32,
    /// Where the wind has carried the middle of the weather map, in x and z.
    drift: vec2f,
}

/// The layer that the constants describe, at `time` seconds.
fn cloud_layer(time: f32) -> Layer {
    let drift = WEATHER_CENTER + CLOUD_WIND * time;
    return Layer(CLOUD_BASE, max(CLOUD_THICKNESS, 1.0), SKY_COVERAGE, CLOUD_TYPE_BIAS, drift);
}

/// 0 at the layer's base and 1 at its top, for a world `height`. It is not clamped.
fn height_fraction(layer: Layer, height: f32) -> f32 {
    return (height - layer.base) / layer.thickness;
}

/// How far a `coverage` slider closes the sky, for `halflight::sky::daylight`.
fn overcast_share(coverage: f32) -> f32 {
    return smoothstep(0.55, 0.85, coverage);
}

/// The distances at which a unit `ray` from `origin` enters and leaves the layer. Neither is
/// negative, and they are equal if it misses.
fn layer_span(layer: Layer, origin: vec3f, ray: vec3f) -> vec2f {
    let rise = select(ray.y, 1e-6, abs(ray.y) < 1e-6);
    let ends = (layer.base + vec2f(0.0, layer.thickness) - origin.y) / rise;
    return max(vec2f(min(ends.x, ends.y), max(ends.x, ends.y)), vec2f(0.0));
}
