//! Draws the rose window: its tracery as a solid, and its glass into the maps and over the picture.

#import halflight::gbuffer::{GBuffer, Surface, encode_surface}
#import halflight::shadow::casters::TRANSLUCENT_SHADOWS
#import halflight::shadow::interleave::phase
#import halflight::shadow::translucency::{caster_color, layer}
#import halflight::sky::ambient_light
#import outpost::layout::{WINDOW_HEADING, WINDOW_RADIUS, window_center}
#import outpost::site::{facing, square_corner}
#import outpost::state::{Moment, project}

/// The glass's alpha. @range(0, 1)
const GLASS_OPACITY: f32 = 0.97;
/// How brightly it glows with the light that falls on it. @range(0, 1)
const GLASS_GLOW: f32 = 0.4;
/// The bars between its panes. @color
const TRACERY_COLOR: vec3f = vec3f(0.1, 0.075, 0.05);

@group(0) @binding(1) var<uniform> moment: Moment;
@group(0) @binding(2) var rose: texture_2d<f32>;
@group(0) @binding(3) var bilinear: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    /// From −1 to 1.
    @location(0) at: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let at = square_corner(index);
    let point = window_center() + facing(WINDOW_HEADING) * vec3f(at * WINDOW_RADIUS, 0.0);
    return Varyings(project(moment.light_from_site, point), at);
}

/// The window's picture. The corners of its square are discarded.
fn pane(in: Varyings) -> vec4f {
    let texel = textureSample(rose, bilinear, 0.5 + 0.5 * in.at);
    if dot(in.at, in.at) > 1.0 {
        discard;
    }
    return texel;
}

/// Into the opaque depth: the tracery, and without translucent shadows a stipple for the glass.
@fragment
fn cast_shadow(in: Varyings) {
    let is_stippled = !TRANSLUCENT_SHADOWS && GLASS_OPACITY >= max(0.5, phase(vec2u(in.clip.xy)));
    if pane(in).a < 0.5 && !is_stippled {
        discard;
    }
}

/// What the glass lets through, to multiply into a map or the picture.
@fragment
fn tint(in: Varyings) -> @location(0) vec4f {
    return vec4f(layer(caster_color(pane(in).rgb), GLASS_OPACITY), 1.0);
}

@fragment
fn nearest(in: Varyings) {
    _ = pane(in);
}

@fragment
fn tracery(in: Varyings, @builtin(front_facing) is_front: bool) -> GBuffer {
    if pane(in).a < 0.5 {
        discard;
    }
    let normal = facing(WINDOW_HEADING)[2] * select(-1.0, 1.0, is_front);
    return encode_surface(Surface(normal, TRACERY_COLOR, vec2f(0.0), vec3f(0.0), 0u));
}

/// The light that the glass scatters, to add to the picture.
@fragment
fn gleam(in: Varyings) -> @location(0) vec4f {
    let slant = abs(dot(facing(WINDOW_HEADING)[2], moment.day.to_light));
    let sky = ambient_light(moment.day, vec3f(0.0, 1.0, 0.0));
    let light = moment.light_at_window * slant + 2.0 * sky;
    let texel = pane(in);
    return vec4f(texel.rgb * (1.0 - texel.a) * light * GLASS_GLOW * GLASS_OPACITY, 0.0);
}
