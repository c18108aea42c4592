//! From light to picture: outlines, bloom and tone mapping.

#import halflight::frame::frame
#import halflight::outline::outline_cover
#import halflight::post::grade::develop

/// How dark the line around a model is. @range(0, 1)
const OUTLINE_OPACITY: f32 = 0.55;
/// How thick that line is. @range(1, 6) @unit(px)
const OUTLINE_WIDTH: u32 = 1u;
/// The jump in depth, over the distance, that gets a line between two models. @range(0.002, 0.2)
const OUTLINE_GAP: f32 = 0.02;
/// Draws this many pixels across for each one that is shown. @range(1, 2)
const SUPERSAMPLING: u32 = 1u;

@group(0) @binding(1) var color: texture_2d<f32>;
@group(0) @binding(2) var model_depth: texture_2d<f32>;
@group(0) @binding(3) var terrain_depth: texture_2d<f32>;
@group(0) @binding(5) var bloom: texture_2d<f32>;
@group(0) @binding(7) var bilinear: sampler;

@fragment
fn grade(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let texel = vec2i(pixel.xy);
    let width = i32(OUTLINE_WIDTH * SUPERSAMPLING);
    let cover =
        outline_cover(model_depth, terrain_depth, frame.view_from_clip, texel, width, OUTLINE_GAP);
    // Squared, so that the opacity is about the one that the eye sees.
    let kept = 1.0 - OUTLINE_OPACITY * cover;
    let inked = textureLoad(color, texel, 0).rgb * kept * kept;
    return develop(inked, textureSampleLevel(bloom, bilinear, uv, 0.0).rgb, uv);
}
