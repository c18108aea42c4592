//! From light to picture: the glass and the shafts go over the rest, then bloom and tone mapping.

#import halflight::bloom::blur
#import halflight::color::boost_saturation
#import halflight::depth::world_position
#import halflight::frame::frame
#import halflight::post::grade::develop
#import halflight::shadow::interleave::enlarge

/// Brightens the shafts without thickening the air; 1 is physical. @range(0, 8)
const SHAFT_GAIN: f32 = 3.2;
/// Restores the colour that a view through many shafts averages away; 0 is physical. @range(0, 3)
const SHAFT_VIVIDNESS: f32 = 0.9;
/// Draws this many pixels across for each one that is shown. @range(1, 2)
const SUPERSAMPLING: u32 = 1u;

@group(0) @binding(1) var color: texture_2d<f32>;
@group(0) @binding(2) var depth: texture_2d<f32>;
@group(0) @binding(3) var veil: texture_2d<f32>;
@group(0) @binding(4) var gleam: texture_2d<f32>;
@group(0) @binding(5) var shafts: texture_2d<f32>;
@group(0) @binding(6) var bloom: texture_2d<f32>;
@group(0) @binding(7) var bilinear: sampler;

/// Starts the bloom pyramid from what is bright.
@fragment
fn glare(@location(0) uv: vec2f) -> @location(0) vec4f {
    let light = blur(color, bilinear, uv, 1.0) * blur(veil, bilinear, uv, 1.0)
        + blur(gleam, bilinear, uv, 1.0);
    let peak = max(light.r, max(light.g, light.b));
    return vec4f(min(light, vec3f(8.0)) * 0.25 * smoothstep(0.3, 3.0, peak), 1.0);
}

@fragment
fn grade(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let texel = vec2i(pixel.xy);
    let world = world_position(frame.world_from_clip, uv, textureLoad(depth, texel, 0).r);
    let haze = enlarge(shafts, uv, distance(world, frame.camera_position));
    let light = textureLoad(color, texel, 0).rgb * textureLoad(veil, texel, 0).rgb
        + textureLoad(gleam, texel, 0).rgb
        + SHAFT_GAIN * max(boost_saturation(haze, SHAFT_VIVIDNESS), vec3f(0.0));
    return develop(light, textureSampleLevel(bloom, bilinear, uv, 0.0).rgb, uv);
}
