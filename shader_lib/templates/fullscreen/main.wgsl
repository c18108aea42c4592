#import halflight::frame::frame

/// Rings from the centre to the top edge. @range(1, 20)
const RINGS: f32 = 4.0;
/// Rings that pass in a second. @range(-2, 2)
const SPEED: f32 = 0.3;
/// @color
const CREST_COLOR: vec3f = vec3f(1.0, 0.42, 0.08);
/// @color
const TROUGH_COLOR: vec3f = vec3f(0.01, 0.03, 0.1);

// The output is linear colour.
@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    let radius = length((2.0 * uv - 1.0) * frame.resolution / frame.resolution.y);
    let wave = 0.5 + 0.5 * cos(radians(360.0) * (radius * RINGS - frame.time * SPEED));
    return vec4f(mix(TROUGH_COLOR, CREST_COLOR, wave * exp(-2.0 * radius * radius)), 1.0);
}
