//! Shows the room through the camera, crisp at any size, with its bloom and the stars around it.

#import halflight::color::dither
#import halflight::frame::frame
#import halflight::hash::{hash_cell, random}
#import halflight::sprite::crisp_position

/// How much of the glows' blurred light is added. @range(0, 1)
const GLOW_BLOOM: f32 = 0.1;

@group(0) @binding(1) var lit: texture_2d<f32>;
@group(0) @binding(2) var bloom: texture_2d<f32>;
@group(0) @binding(3) var bilinear: sampler;

@fragment
fn enlarge(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(lit));
    let at = room_position(uv, size);
    let room = textureSampleLevel(lit, bilinear, crisp_position(at, fwidth(at)) / size, 0.0).rgb;
    let halo = saturate(GLOW_BLOOM * textureSampleLevel(bloom, bilinear, at / size, 0.0).rgb);
    // Added as a screen, which never clips the colours of the art.
    let inside = room + halo * (1.0 - room);
    let shown = select(stars(at), inside, all(at >= vec2f(0.0)) && all(at <= size));
    return vec4f(dither(shown, random(hash_cell(vec2i(pixel.xy)))), 1.0);
}

/// In pixels of the art. A viewport that is narrower than the room steps back to hold it.
fn room_position(uv: vec2f, size: vec2f) -> vec2f {
    let fit = max(1.0, size.x / size.y * frame.resolution.y / frame.resolution.x);
    let world = frame.world_from_clip * vec4f(fit * (uv - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0);
    return 0.5 * size + world.xy * vec2f(1.0, -1.0);
}

fn stars(at: vec2f) -> vec3f {
    let draw = random(hash_cell(vec2i(floor(at))));
    let brightness = saturate((draw - 0.993) / 0.007);
    return vec3f(0.002, 0.002, 0.006) + vec3f(0.4, 0.5, 0.7) * pow(brightness + 1e-6, 4.0);
}
