//! The passes of a bloom pyramid, for a manifest to name: `down` from each mip to the next smaller,
//! then `up`, added to the next larger. Bind the mip to read as `source`.
#define_import_path halflight::post::bloom

#import halflight::bloom::blur

/// How much of each wider blur reaches the next. @range(0, 1)
const BLOOM_SPREAD: f32 = 0.75;

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

/// Blurs `source` into a target of half its size.
@fragment
fn down(@location(0) uv: vec2f) -> @location(0) vec4f {
    return vec4f(blur(source, bilinear, uv, 1.0), 1.0);
}

/// What `source` adds to a target of twice its size.
@fragment
fn up(@location(0) uv: vec2f) -> @location(0) vec4f {
    return vec4f(blur(source, bilinear, uv, 0.6) * BLOOM_SPREAD, 0.0);
}
