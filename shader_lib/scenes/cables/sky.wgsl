//! The sky behind the terrain. It is drawn again only when the camera moves.

#import cables::air::{haze_color, sunlight, to_sun}
#import halflight::depth::world_position
#import halflight::frame::frame

/// The sky well above the horizon. @color
const ZENITH_COLOR: vec3f = vec3f(0.035, 0.1, 0.27);
/// The share of the sky that is clouded. @range(0, 1)
const CLOUD_COVER: f32 = 0.54;

@group(0) @binding(1) var grain: texture_2d<f32>;
@group(0) @binding(2) var tiling: sampler;

@fragment
fn fragment(@location(0) uv: vec2f) -> @location(0) vec4f {
    let ray = normalize(world_position(frame.world_from_clip, uv, 0.99) - frame.camera_position);
    let rise = max(ray.y, 0.0);
    let horizon = haze_color(ray);
    let clear = mix(ZENITH_COLOR, horizon, exp(-9.0 * max(rise - 0.02, 0.0)));

    let layer = ray.xz / (rise + 0.06) * vec2f(0.028, 0.05);
    let density = textureSample(grain, tiling, layer).r + CLOUD_COVER - 1.0;
    let cloud = smoothstep(0.0, 0.22, density) * smoothstep(0.02, 0.09, rise);
    let lit = mix(0.07 * sunlight() + 0.8 * horizon, 0.6 * horizon, smoothstep(0.1, 0.4, density));

    let off_sun = 1.0 - dot(ray, to_sun());
    let glare = 4.0 * (1.0 - smoothstep(1e-4, 2e-4, off_sun)) + 0.3 / (1.0 + 250.0 * off_sun);
    return vec4f(mix(clear, lit, 0.8 * cloud) + glare * sunlight(), 1.0);
}
