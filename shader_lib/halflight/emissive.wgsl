//! Layered emissives, as in Space Station 13. Glows and the things that block them are drawn in
//! their ordinary order on one hidden plane, which then cuts holes in the lighting.
//!
//! Clear the plane to `EMPTY_PLANE`, and draw `emissive` and `blocker` on it with alpha blending.
//! An emissive is unblockable if it is drawn after every blocker.
#define_import_path halflight::emissive

#import halflight::color_matrix::{ColorMatrix, apply_matrix}

/// What a glow of full strength writes to the plane. @color
const EMISSIVE_COLOR: vec3f = vec3f(1.0, 1.0, 1.0);
/// What a blocker writes to the plane. @color
const BLOCKER_COLOR: vec3f = vec3f(0.0, 0.0, 0.0);
/// Turns the plane into the mask, which is the alpha that comes out: (r + g + b) / 3 by default.
const EMISSIVE_MATRIX: ColorMatrix = ColorMatrix(
    vec4f(0.0, 0.0, 0.0, 0.33333334),
    vec4f(0.0, 0.0, 0.0, 0.33333334),
    vec4f(0.0, 0.0, 0.0, 0.33333334),
    vec4f(0.0, 0.0, 0.0, 0.0),
    vec4f(1.0, 1.0, 1.0, 0.0),
);
/// Opaque black, over which a glow of half alpha is half a glow. @fixed
const EMPTY_PLANE: vec4f = vec4f(0.0, 0.0, 0.0, 1.0);

/// What a glowing sprite draws on the plane, with straight alpha. `strength` and the sprite's
/// `alpha` are in 0..1; its colour plays no part.
fn emissive(strength: f32, alpha: f32) -> vec4f {
    return vec4f(EMISSIVE_COLOR * strength, alpha);
}

/// What a sprite that hides the glows behind it draws on the plane, with straight alpha.
fn blocker(alpha: f32) -> vec4f {
    return vec4f(BLOCKER_COLOR, alpha);
}

/// The plane after an `emissive` or a `blocker` is drawn on it: Porter and Duff's (1984) "over",
/// for a shader that stacks them itself and not by blending.
fn over(drawn: vec4f, plane: vec4f) -> vec4f {
    return mix(plane, vec4f(drawn.rgb, 1.0), drawn.a);
}

/// How much of the darkness a texel of the plane removes, in 0..1.
fn mask(plane: vec4f) -> f32 {
    return saturate(apply_matrix(EMISSIVE_MATRIX, plane).a);
}

/// The linear colour of an unlit `scene` under `light`, which is 1 where nothing is dark.
fn composite(scene: vec3f, light: vec3f, mask: f32) -> vec3f {
    // This form of the mix leaves full light exactly as it is.
    return scene * (light + (1.0 - light) * mask);
}

/// What the mask adds in `composite`, to start a bloom pyramid from. In full light it is nothing.
fn bloom_source(scene: vec3f, light: vec3f, mask: f32) -> vec3f {
    return scene * saturate(1.0 - light) * mask;
}
