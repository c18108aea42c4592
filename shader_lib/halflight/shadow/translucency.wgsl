//! What an alpha-blended caster does to the light that passes through it. Shadow maps and rays
//! both follow this rule. Colours are linear, and a transmittance is a share of the light, in 0..1.
#define_import_path halflight::shadow::translucency

#import halflight::color::boost_saturation

/// Pushes a caster's colour away from grey, so that it casts a more vivid one. @range(0, 2)
const SATURATION_BOOST: f32 = 0.0;
/// Scales a caster's colour. At 1, white glass casts no shadow at any alpha. @range(0, 1)
const GLASS_CLARITY: f32 = 0.8;
/// A ray ends, dark, once its largest channel is below this. @range(0, 0.5)
const THROUGHPUT_CUTOFF: f32 = 0.01;

/// The colour that a caster gives to light. `base` is its base colour × texel × vertex tint;
/// emission has no part in it, since a caster only ever takes light away.
fn caster_color(base: vec3f) -> vec3f {
    return saturate(boost_saturation(base, SATURATION_BOOST)) * GLASS_CLARITY;
}

/// The transmittance of one surface of this `caster_color`. Layers multiply, in any order.
fn layer(color: vec3f, alpha: f32) -> vec3f {
    return mix(vec3f(1.0), color, alpha);
}

/// The light that reaches a receiver, from one texel of a light's three maps. Depths grow from the
/// light, and `translucent_depth` is the nearest blended caster's: nothing before it is tinted.
fn lookup(
    opaque_visibility: f32,
    receiver_depth: f32,
    translucent_depth: f32,
    transmittance: vec3f,
) -> vec3f {
    return opaque_visibility * select(vec3f(1.0), transmittance, receiver_depth > translucent_depth);
}
