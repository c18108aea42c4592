//! Interleaved sampling (Keller and Heidrich, 2001): each texel of a 4×4 block takes different
//! samples, and a blur over one block brings them together. The textures here hold a result in rgb,
//! and in alpha the distance to what the texel shows, so that nothing blurs across a silhouette.
#define_import_path halflight::shadow::interleave

/// One of 16 evenly spaced numbers in 0..1, in the order of Bayer's (1973) dither matrix.
fn phase(texel: vec2u) -> f32 {
    let crossed = texel.x ^ texel.y;
    let rank = 8u * (crossed & 1u) + 4u * (texel.y & 1u) + (crossed & 2u) + ((texel.y >> 1u) & 1u);
    return (f32(rank) + 0.5) / 16.0;
}

/// The mean of all 16 phases around `texel`, with its distance. The window is 5×5 with a rim of
/// half weight, since a 4×4 one would be off centre.
fn gather(source: texture_2d<f32>, texel: vec2i) -> vec4f {
    let gap = textureLoad(source, texel, 0).a;
    var sum = vec4f(0.0);
    for (var tap = 0; tap < 25; tap++) {
        let offset = vec2i(tap % 5, tap / 5) - 2;
        let rim = select(vec2f(1.0), vec2f(0.5), abs(offset) == vec2i(2));
        sum += weighted(source, texel + offset, gap) * rim.x * rim.y;
    }
    return vec4f(sum.rgb / sum.a, gap);
}

/// Reads `source` at `uv` for a pixel of a larger picture, which shows something `gap` away.
fn enlarge(source: texture_2d<f32>, uv: vec2f, gap: f32) -> vec3f {
    let at = uv * vec2f(textureDimensions(source)) - 0.5;
    let texel = vec2i(floor(at));
    let t = fract(at);
    let upper = mix(weighted(source, texel, gap), weighted(source, texel + vec2i(1, 0), gap), t.x);
    let lower = mix(weighted(source, texel + vec2i(0, 1), gap), weighted(source, texel + 1, gap), t.x);
    let sum = mix(upper, lower, t.y);
    return sum.rgb / sum.a;
}

/// A texel times its weight, which halves where the distances differ by 5% and never reaches 0.
fn weighted(source: texture_2d<f32>, texel: vec2i, gap: f32) -> vec4f {
    let stored = textureLoad(source, clamp(texel, vec2i(0), vec2i(textureDimensions(source)) - 1), 0);
    let mismatch = 20.0 * (stored.a - gap) / (min(stored.a, gap) + 1e-3);
    return vec4f(stored.rgb, 1.0) / (1.0 + mismatch * mismatch);
}
