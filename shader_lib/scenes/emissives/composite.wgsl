//! Lays the lighting over the scene, with holes where the emissive plane glows.

#import halflight::emissive::{bloom_source, composite, mask}

@group(0) @binding(0) var scene_plane: texture_2d<f32>;
@group(0) @binding(1) var lighting_plane: texture_2d<f32>;
@group(0) @binding(2) var emissive_plane: texture_2d<f32>;

struct Planes {
    scene: vec3f,
    light: vec3f,
    mask: f32,
}

fn planes_at(texel: vec2i) -> Planes {
    return Planes(
        textureLoad(scene_plane, texel, 0).rgb,
        textureLoad(lighting_plane, texel, 0).rgb,
        mask(textureLoad(emissive_plane, texel, 0)),
    );
}

@fragment
fn light_scene(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = planes_at(vec2i(pixel.xy));
    return vec4f(composite(at.scene, at.light, at.mask), 1.0);
}

/// The mean of four texels, each masked first, so that no blocker lends its colour to the bloom.
@fragment
fn gather_bloom(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var sum = vec3f(0.0);
    for (var tap = 0; tap < 4; tap++) {
        let at = planes_at(2 * vec2i(pixel.xy) + vec2i(tap & 1, tap >> 1u));
        sum += bloom_source(at.scene, at.light, at.mask);
    }
    return vec4f(0.25 * sum, 1.0);
}
