//! Percentage-closer filtering (Reeves, Salesin and Cook, 1987): compare first, then average.
//! `coords` is a uv from the top left and a depth in 0..1. What lies outside the map is lit.
#define_import_path halflight::shadow::pcf

/// 1 where the point is lit and 0 where it is not, from the one texel that it falls in.
fn hard(map: texture_2d<f32>, coords: vec3f) -> f32 {
    let texel = vec2i(coords.xy * vec2f(textureDimensions(map)));
    return f32(is_outside(coords) || coords.z <= stored_depth(map, texel));
}

/// The lit share of the 3×3 texels around the point, in a map whose depth grows from the light.
fn soft(map: texture_2d<f32>, coords: vec3f) -> f32 {
    return soft_signed(map, coords, 1.0);
}

/// As `soft`, with a `depth_sign` of 1 for ordinary depth or −1 for reversed Z. The weights are a
/// quadratic B-spline's, so the result has no steps between texels.
fn soft_signed(map: texture_2d<f32>, coords: vec3f, depth_sign: f32) -> f32 {
    if is_outside(coords) {
        return 1.0;
    }
    let at = coords.xy * vec2f(textureDimensions(map));
    let texel = vec2i(at);
    let stored = mat3x3f(
        stored_row(map, texel - vec2i(0, 1)),
        stored_row(map, texel),
        stored_row(map, texel + vec2i(0, 1)),
    ) * depth_sign;
    let own = vec3f(coords.z * depth_sign);
    let blocked = mat3x3f(vec3f(stored[0] < own), vec3f(stored[1] < own), vec3f(stored[2] < own));
    return saturate(1.0 - dot(spline_weights(fract(at.x)), blocked * spline_weights(fract(at.y))));
}

/// Whether the map knows nothing of this point.
fn is_outside(coords: vec3f) -> bool {
    return any(coords != saturate(coords));
}

/// The depth in a `texel`, or in the nearest one that is on the map.
fn stored_depth(map: texture_2d<f32>, texel: vec2i) -> f32 {
    return textureLoad(map, clamp(texel, vec2i(0), vec2i(textureDimensions(map)) - 1), 0).r;
}

/// The depths of three texels in a row, from the left.
fn stored_row(map: texture_2d<f32>, middle: vec2i) -> vec3f {
    return vec3f(
        stored_depth(map, middle - vec2i(1, 0)),
        stored_depth(map, middle),
        stored_depth(map, middle + vec2i(1, 0)),
    );
}

/// A quadratic B-spline's weights for three texels, at `t` of the way across the middle one.
fn spline_weights(t: f32) -> vec3f {
    return vec3f(0.5 * (1.0 - t) * (1.0 - t), 0.5 + t * (1.0 - t), 0.5 * t * t);
}
