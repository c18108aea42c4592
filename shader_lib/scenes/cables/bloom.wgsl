//! Starts the bloom pyramid from the glow of `emittex`.

#import halflight::bloom::blur
#import halflight::gbuffer::decode_emission

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var model_depth: texture_2d<f32>;
@group(0) @binding(2) var terrain_depth: texture_2d<f32>;
@group(0) @binding(3) var bilinear: sampler;

/// The G-buffer also holds models that the terrain hides, and those must not glow through it.
@fragment
fn gather(@location(0) uv: vec2f) -> @location(0) vec4f {
    let texel = vec2i(uv * vec2f(textureDimensions(model_depth)));
    let is_hidden = textureLoad(model_depth, texel, 0).r > textureLoad(terrain_depth, texel, 0).r;
    return vec4f(decode_emission(blur(source, bilinear, uv, 1.0)) * f32(!is_hidden), 1.0);
}
