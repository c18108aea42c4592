//! From light to picture: the window's beams, bloom and tone mapping.

#import halflight::bloom::blur
#import halflight::emissive::{bloom_source, mask}
#import halflight::post::grade::develop

/// Light blooms by as much as it is brighter than this. Glows always do. @range(0, 6)
const BLOOM_THRESHOLD: f32 = 1.3;

@group(0) @binding(0) var color: texture_2d<f32>;
@group(0) @binding(1) var emissive_plane: texture_2d<f32>;
@group(0) @binding(2) var beams: texture_2d<f32>;
@group(0) @binding(3) var bloom: texture_2d<f32>;
@group(0) @binding(4) var bilinear: sampler;

@fragment
fn glare(@location(0) uv: vec2f) -> @location(0) vec4f {
    let light = blur(color, bilinear, uv, 1.0);
    let glow = mask(vec4f(blur(emissive_plane, bilinear, uv, 1.0), 1.0));
    let excess = clamp(light - BLOOM_THRESHOLD, vec3f(0.0), vec3f(4.0));
    return vec4f(max(excess, bloom_source(light, vec3f(0.5), glow)), 1.0);
}

@fragment
fn grade(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let light = textureLoad(color, vec2i(pixel.xy), 0)
        + textureSampleLevel(beams, bilinear, uv, 0.0);
    return develop(light.rgb, textureSampleLevel(bloom, bilinear, uv, 0.0).rgb, uv);
}
