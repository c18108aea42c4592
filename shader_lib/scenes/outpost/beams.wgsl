//! The window's colours in the air, marched at a lower resolution.

#import halflight::cloud::view::{pixel_range, pixel_ray}
#import halflight::frame::frame
#import halflight::shadow::{interleave, shafts, webgpu}
#import outpost::layout::{WINDOW_RADIUS, window_center}
#import outpost::shadows::passed_to_air
#import outpost::site::{METRES_PER_UNIT, site_from_world}
#import outpost::state::Moment

/// The share of the light that a unit of air scatters. @range(0, 0.05)
const MIST_DENSITY: f32 = 0.004;
/// Exaggerates the beams. @range(0, 12)
const BEAM_GAIN: f32 = 4.0;
/// How far from the window its beams have faded out. @range(10, 200) @unit(units)
const BEAM_LENGTH: f32 = 90.0;
/// The samples of one texel; neighbours take others. @range(1, 32)
const BEAM_STEPS: u32 = 8u;

@group(0) @binding(1) var<uniform> moment: Moment;
@group(0) @binding(2) var depth: texture_2d<f32>;
@group(0) @binding(3) var beam_samples: texture_2d<f32>;

/// The scattered light, and the distance to what is behind it. Grey light is the haze's business,
/// so only the colour in the light counts here.
@fragment
fn march(@builtin(position) texel: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
    let ray = pixel_ray(frame.world_from_view, frame.view_from_clip, uv);
    let stored = textureLoad(depth, vec2i(uv * frame.resolution), 0).r;
    let range = pixel_range(frame.world_from_view, frame.view_from_clip, ray, stored)
        / METRES_PER_UNIT;
    let eye = site_from_world(frame.camera_position);
    let to_light = moment.day.to_light;

    let box = webgpu::orthographic(WINDOW_RADIUS + vec3f(0.0, 0.0, 0.5 * BEAM_LENGTH))
        * webgpu::light_view(to_light, window_center() - 0.5 * BEAM_LENGTH * to_light);
    let span = shafts::span(box, eye, ray, range);
    var sum = vec3f(0.0);
    for (var index = 0u; index < BEAM_STEPS && span.y > span.x; index++) {
        let jittered = f32(index) + interleave::phase(vec2u(texel.xy));
        let stride = shafts::step_of(span, jittered, BEAM_STEPS, MIST_DENSITY);
        let point = eye + ray * stride.x;
        let passed = passed_to_air(moment.light_from_site, point);
        let fade = saturate(1.0 - dot(window_center() - point, to_light) / BEAM_LENGTH);
        sum += stride.y * fade * (passed - min(passed.r, min(passed.g, passed.b)));
    }
    let scattered = sum * moment.light_at_window * shafts::scattering(dot(ray, to_light), 0.15);
    return vec4f(BEAM_GAIN * scattered, min(range, 400.0));
}

@fragment
fn gather(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    return interleave::gather(beam_samples, vec2i(texel.xy));
}
