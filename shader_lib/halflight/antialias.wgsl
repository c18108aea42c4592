//! Smooths the stairs of a finished picture, after the idea of Lottes's FXAA (2009): find which way
//! an edge runs, and blur along it only.
#define_import_path halflight::antialias

#import halflight::color::luminance

/// What `smooth_edges` expects: a tone-mapped colour, with its perceived brightness in alpha.
fn with_brightness(rgb: vec3f) -> vec4f {
    return vec4f(rgb, sqrt(luminance(rgb)));
}

/// The colour at `uv`. Edges whose brightness differs by less than `threshold` are left alone.
fn smooth_edges(picture: texture_2d<f32>, bilinear: sampler, uv: vec2f, threshold: f32) -> vec3f {
    let texel = 1.0 / vec2f(textureDimensions(picture));
    let middle = textureSampleLevel(picture, bilinear, uv, 0.0);
    let corners = vec4f(
        textureSampleLevel(picture, bilinear, uv + texel * vec2f(-0.5, -0.5), 0.0).a,
        textureSampleLevel(picture, bilinear, uv + texel * vec2f(0.5, -0.5), 0.0).a,
        textureSampleLevel(picture, bilinear, uv + texel * vec2f(-0.5, 0.5), 0.0).a,
        textureSampleLevel(picture, bilinear, uv + texel * vec2f(0.5, 0.5), 0.0).a,
    );
    let least = min(middle.a, min(min(corners.x, corners.y), min(corners.z, corners.w)));
    let most = max(middle.a, max(max(corners.x, corners.y), max(corners.z, corners.w)));
    var result = middle.rgb;
    if most - least > threshold {
        let edge = vec2f(
            dot(corners, vec4f(1.0, 1.0, -1.0, -1.0)),
            dot(corners, vec4f(-1.0, 1.0, -1.0, 1.0)),
        );
        // The closer an edge is to an axis, the longer its stairs, and the further the blur goes.
        let shorter = min(abs(edge.x), abs(edge.y)) + 0.12 * (most - least) + 1e-5;
        let stair = clamp(edge / shorter, vec2f(-6.0), vec2f(6.0)) * texel;
        let narrow = pair_mean(picture, bilinear, uv, stair / 6.0);
        let wide = 0.5 * (narrow + pair_mean(picture, bilinear, uv, stair / 2.0));
        // A brightness from outside the neighbourhood means that the wide taps left the edge.
        result = select(wide.rgb, narrow.rgb, wide.a < least || wide.a > most);
    }
    return result;
}

/// The mean of two bilinear taps, `offset` to each side of `uv`.
fn pair_mean(picture: texture_2d<f32>, bilinear: sampler, uv: vec2f, offset: vec2f) -> vec4f {
    let ahead = textureSampleLevel(picture, bilinear, uv + offset, 0.0);
    return 0.5 * (ahead + textureSampleLevel(picture, bilinear, uv - offset, 0.0));
}
