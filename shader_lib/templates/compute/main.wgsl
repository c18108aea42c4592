#import halflight::frame::frame
#import halflight::tonemap::aces

/// The share of the trail that is left after a second. @range(0.01, 1, log)
const PERSISTENCE: f32 = 0.4;
/// How fast the trail is carried off, in viewport heights a second. @range(0, 0.5)
const DRIFT: f32 = 0.12;
/// In viewport heights. @range(0.005, 0.1)
const BRUSH_RADIUS: f32 = 0.03;
/// @color @range(0, 4)
const BRUSH_COLOR: vec3f = vec3f(2.0, 0.6, 0.15);

@group(0) @binding(1) var trail_previous: texture_2d<f32>;
@group(0) @binding(2) var next: texture_storage_2d<rgba16float, write>;
@group(0) @binding(3) var trail: texture_2d<f32>;
@group(0) @binding(4) var bilinear: sampler;

// The brush follows the pointer while a button is down, and wanders otherwise.
fn brush_uv() -> vec2f {
    let wander = 0.5 + 0.3 * sin(frame.time * vec2f(1.3, 2.1));
    return select(wander, frame.mouse / frame.resolution, frame.mouse_buttons != 0u);
}

@compute @workgroup_size(8, 8)
fn drift(@builtin(global_invocation_id) id: vec3u) {
    if any(vec2f(id.xy) >= frame.target_size) {
        return;
    }
    let uv = (vec2f(id.xy) + 0.5) / frame.target_size;
    let heights = frame.target_size / frame.target_size.y;
    let wind = DRIFT * sin(9.0 * (uv * heights).yx + frame.time) / heights;
    let before = textureSampleLevel(trail_previous, bilinear, uv - wind * frame.delta_time, 0.0);
    let gap = length((uv - brush_uv()) * heights) / BRUSH_RADIUS;
    let kept = before.rgb * pow(PERSISTENCE, frame.delta_time);
    textureStore(next, id.xy, vec4f(max(kept, BRUSH_COLOR * exp(-gap * gap)), 1.0));
}

@fragment
fn show(@location(0) uv: vec2f) -> @location(0) vec4f {
    return vec4f(aces(textureSample(trail, bilinear, uv).rgb + vec3f(0.01, 0.015, 0.03)), 1.0);
}
