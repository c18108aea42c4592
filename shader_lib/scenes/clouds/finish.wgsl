//! From light to picture: bloom and tone mapping.

#import halflight::post::grade::develop

@group(0) @binding(0) var color: texture_2d<f32>;
@group(0) @binding(1) var bloom: texture_2d<f32>;
@group(0) @binding(2) var bilinear: sampler;

@fragment
fn grade(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let glow = textureSampleLevel(bloom, bilinear, uv, 0.0).rgb;
    return develop(textureLoad(color, vec2i(pixel.xy), 0).rgb, glow, uv);
}
