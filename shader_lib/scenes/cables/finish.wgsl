//! From light to picture: outlines, bloom and tone mapping, and then anti-aliasing.

#import halflight::antialias::{smooth_edges, with_brightness}
#import halflight::color::dither
#import halflight::frame::frame
#import halflight::hash::{hash_cell, random}
#import halflight::outline::outline_cover
#import halflight::tonemap::{aces, expose}

/// How dark the line around a model is. @range(0, 1)
const OUTLINE_OPACITY: f32 = 0.55;
/// How thick that line is. @range(1, 6) @unit(px)
const OUTLINE_WIDTH: u32 = 1u;
/// The jump in depth, over the distance, that gets a line between two models. @range(0.002, 0.2)
const OUTLINE_GAP: f32 = 0.02;
/// How much blurred glow is added. @range(0, 2)
const BLOOM_STRENGTH: f32 = 0.38;
/// Brightens the picture before tone mapping. @range(-4, 4) @unit(stops)
const EXPOSURE: f32 = -0.4;
/// How much darker the corners are. @range(0, 1)
const VIGNETTE: f32 = 0.35;
/// The least step in brightness that is smoothed; 1 turns that off. @range(0.01, 1, log)
const EDGE_THRESHOLD: f32 = 0.05;
/// Draws this many pixels across for each one that is shown. @range(1, 2)
const SUPERSAMPLING: u32 = 1u;

@group(0) @binding(1) var color: texture_2d<f32>;
@group(0) @binding(2) var model_depth: texture_2d<f32>;
@group(0) @binding(3) var terrain_depth: texture_2d<f32>;
@group(0) @binding(5) var bloom: texture_2d<f32>;
@group(0) @binding(6) var graded: texture_2d<f32>;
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
    let glowing = inked + BLOOM_STRENGTH * textureSampleLevel(bloom, bilinear, uv, 0.0).rgb;
    let vignette = 1.0 - 2.0 * VIGNETTE * dot(uv - 0.5, uv - 0.5);
    return with_brightness(aces(expose(glowing * vignette, EXPOSURE)));
}

@fragment
fn antialias(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let smoothed = smooth_edges(graded, bilinear, uv, EDGE_THRESHOLD);
    return vec4f(dither(smoothed, random(hash_cell(vec2i(pixel.xy)))), 1.0);
}
