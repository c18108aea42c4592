//! Sunlight on a cable. Directions are unit vectors, and `shadow` is 0 in shadow and 1 outside it.
#define_import_path halflight::cable::shading

#import halflight::light::highlight

/// The share of its diffuse light that a fully shadowed cable keeps. @range(0, 1)
const DIFFUSE_FLOOR: f32 = 0.4;

/// What the diffuse colour is multiplied by: from `DIFFUSE_FLOOR` up to 1.
fn sun_term(normal: vec3f, to_sun: vec3f, shadow: f32) -> f32 {
    return DIFFUSE_FLOOR + (1.0 - DIFFUSE_FLOOR) * shadow * saturate(dot(normal, to_sun));
}

/// The sun's highlight, for a `gloss` in 0..1.
fn sun_specular(normal: vec3f, to_sun: vec3f, to_eye: vec3f, gloss: f32, shadow: f32) -> f32 {
    return shadow * highlight(normal, to_sun, to_eye, gloss);
}
