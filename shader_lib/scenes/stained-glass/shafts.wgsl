//! The light that the dust in the chapel's air scatters toward the camera.

#import halflight::depth::world_position
#import halflight::frame::frame
#import halflight::shadow::{interleave, projector, shafts}
#import stained_glass::lights::sunlight
#import stained_glass::shadows

/// The share of light that a metre of air scatters. @range(0, 0.2)
const DUST_DENSITY: f32 = 0.025;
/// How much it favours the way that the light was going. @range(-0.9, 0.9)
const DUST_FORWARD: f32 = 0.1;
/// Samples along each view ray for the sun; a projector takes a quarter. @range(4, 96)
const SHAFT_STEPS: u32 = 24u;
/// Two corners of the dusty air. @range(-20, 20)
const DUST_BOX: array<vec3f, 2> = array<vec3f, 2>(vec3f(-5.0, 0.0, -7.25), vec3f(5.0, 9.0, 9.0));

@group(0) @binding(1) var depth: texture_2d<f32>;

/// A view ray's direction, and its length to the first opaque surface.
fn sight(uv: vec2f) -> vec4f {
    let stored = textureLoad(depth, vec2i(uv * vec2f(textureDimensions(depth))), 0).r;
    let offset = world_position(frame.world_from_clip, uv, stored) - frame.camera_position;
    return vec4f(normalize(offset), length(offset));
}

@fragment
fn of_sun(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let view = sight(uv);
    let sun = shadows::lights.sun;
    let air = shafts::clip_from_box(DUST_BOX[0], DUST_BOX[1]);
    let span = shafts::span(air, frame.camera_position, view.xyz, view.w);
    var sum = vec3f(0.0);
    for (var index = interleave::phase(vec2u(pixel.xy)); index < f32(SHAFT_STEPS); index += 1.0) {
        let at = shafts::step_of(span, index, SHAFT_STEPS, DUST_DENSITY);
        sum += at.y * shadows::sun_in_air(sun, frame.camera_position + view.xyz * at.x);
    }
    return vec4f(sum * sunlight() * shafts::scattering(dot(view.xyz, sun.to_light), DUST_FORWARD), view.w);
}

@fragment
fn of_projector(@builtin(position) pixel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let view = sight(uv);
    let lamp = shadows::lights.projectors[frame.pass_index];
    let span = shafts::span(lamp.clip_from_world, frame.camera_position, view.xyz, view.w);
    let count = select(0u, SHAFT_STEPS / 4u, span.y > span.x);
    var sum = vec3f(0.0);
    for (var index = interleave::phase(vec2u(pixel.xy)); index < f32(count); index += 1.0) {
        let at = shafts::step_of(span, index, count, DUST_DENSITY);
        let world = frame.camera_position + view.xyz * at.x;
        let beam = shadows::projected(frame.pass_index, lamp, world)
            * shadows::projector_in_air(frame.pass_index, lamp, world);
        let cosine = dot(view.xyz, projector::to_lens(lamp, world));
        sum += at.y * beam * shafts::scattering(cosine, DUST_FORWARD);
    }
    return vec4f(sum, 0.0);
}
