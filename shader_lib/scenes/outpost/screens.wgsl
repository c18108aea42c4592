//! Draws the screens: their pictures into the G-buffer, and their glow on the emissive plane.

#import halflight::emissive::emissive
#import halflight::frame::frame
#import halflight::gbuffer::{GBuffer, Surface, encode_surface}
#import halflight::hash::random
#import outpost::layout::{SCREENS, SCREEN_SIZE, screen_center}
#import outpost::site::{clip_from_site, facing, square_corner}

/// What the screens write to the emissive plane; 0 switches their glow off. @range(0, 1)
const SCREEN_GLOW: f32 = 1.0;

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    /// From the middle, in half-heights.
    @location(0) at: vec2f,
    @location(1) @interpolate(flat) index: u32,
    @location(2) @interpolate(flat) color: vec3f,
    @location(3) @interpolate(flat) normal: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) index: u32) -> Varyings {
    let screen = SCREENS[index];
    let axes = facing(screen.heading);
    let offset = square_corner(corner) * SCREEN_SIZE;
    let clip = clip_from_site(screen_center(screen) + axes * vec3f(offset, 0.0));
    return Varyings(clip, offset / SCREEN_SIZE.y, index, screen.color, axes[2]);
}

/// The cover of a line whose middle is `gap` away, in a pixel that is `blur` wide.
fn line(gap: f32, width: f32, blur: f32) -> f32 {
    return saturate((width - abs(gap)) / blur + 0.5) * min(2.0 * width / blur, 1.0);
}

/// A sweep over range rings, and a list beside it. `beat` runs from 0 to 1.
fn radar(at: vec2f, beat: f32, blur: f32) -> f32 {
    let from_hub = at + vec2f(0.42, 0.0);
    let range = length(from_hub);
    let trail = fract(atan2(from_hub.x, from_hub.y + 1e-6) / radians(360.0) - beat + 0.9);
    let rings = line(fract(range / 0.28 + 0.5) * 0.28 - 0.14, 0.014, blur);
    let cross = line(min(abs(from_hub.x), abs(from_hub.y)), 0.008, blur);
    let blips = line(distance(abs(from_hub + 0.1), vec2f(0.42, 0.3)), 0.05, blur) * trail;
    let scope = 0.5 * max(rings, cross) + 0.6 * trail * trail * trail * trail + blips;

    let row = floor(at.y / 0.21);
    let width = 0.1 + 0.24 * random(u32(row + 9.0 + floor(4.0 * beat)));
    let list = line(at.x - 0.6 - width, width, blur) * line(at.y - 0.21 * row - 0.105, 0.045, blur);
    return scope * line(range, 0.86, blur) + 0.6 * list * f32(abs(at.y) < 0.84);
}

/// A wave over a row of bars.
fn gauges(at: vec2f, beat: f32, blur: f32) -> f32 {
    let phase = radians(360.0) * beat;
    let wave = 0.48 + 0.2 * sin(5.0 * at.x + phase) + 0.1 * sin(11.0 * at.x - 2.0 * phase);
    let column = floor(at.x / 0.21);
    let height = 0.26 + 0.17 * sin(phase + 9.0 * random(u32(column + 20.0)));
    let bar = line(at.x - 0.21 * column - 0.105, 0.07, blur)
        * line(at.y + 0.84 - height, height, blur);
    return (line(at.y - wave, 0.04, 1.5 * blur) + 0.7 * bar) * f32(abs(at.x) < 1.26);
}

@fragment
fn picture(in: Varyings) -> GBuffer {
    let blur = 0.7 * length(fwidth(in.at)) + 1e-5;
    let beat = fract(frame.time / 3.0);
    let is_radar = in.index % 2u == 0u;
    let ink = saturate(select(gauges(in.at, beat, blur), radar(in.at, beat, blur), is_radar));
    let backlight = 0.075 - 0.018 * dot(in.at, in.at);
    let albedo = in.color * (max(backlight, 0.01) + 0.7 * ink) + 0.15 * ink * ink;
    return encode_surface(Surface(in.normal, albedo, vec2f(0.0), vec3f(0.0), 0u));
}

@fragment
fn glow() -> @location(0) vec4f {
    return emissive(SCREEN_GLOW, 1.0);
}
