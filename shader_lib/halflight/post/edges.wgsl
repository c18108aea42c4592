//! A scene's last pass, for a manifest to name: it smooths the edges of `graded`, and dithers.
#define_import_path halflight::post::edges

#import halflight::antialias::smooth_edges
#import halflight::color::dither
#import halflight::hash::{hash_cell, random}

/// The least step in brightness that is smoothed; 1 turns that off. @range(0.01, 1, log)
const EDGE_THRESHOLD: f32 = 0.05;

@group(0) @binding(0) var graded: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

/// `graded` has its brightness in alpha, as `halflight::post::grade::develop` leaves it.
@fragment
fn antialias(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let smoothed = smooth_edges(graded, bilinear, uv, EDGE_THRESHOLD);
    return vec4f(dither(smoothed, random(hash_cell(vec2i(pixel.xy)))), 1.0);
}
