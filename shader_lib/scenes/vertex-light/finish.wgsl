//! From light to picture: the sky behind all else, the lamps' bloom, and tone mapping.

#import halflight::bloom::blur
#import halflight::post::grade::develop

@group(0) @binding(0) var color: texture_2d<f32>;
@group(0) @binding(1) var sky: texture_2d<f32>;
@group(0) @binding(2) var bloom: texture_2d<f32>;
@group(0) @binding(3) var bilinear: sampler;

/// Only what is brighter than any lit surface blooms, so the figures' light is seen as it is.
@fragment
fn gather(@location(0) uv: vec2f) -> @location(0) vec4f {
    return vec4f(max(blur(color, bilinear, uv, 1.0) - 1.5, vec3f(0.0)), 1.0);
}

@fragment
fn grade(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let drawn = textureLoad(color, vec2i(pixel.xy), 0);
    let radiance = mix(textureLoad(sky, vec2i(pixel.xy), 0).rgb, drawn.rgb, drawn.a);
    return develop(radiance, textureSampleLevel(bloom, bilinear, uv, 0.0).rgb, uv);
}
