//! Light shafts: the light that thin, even haze scatters once toward the eye. March the `span` of a
//! view ray that a light can reach, and sum the light at each `step_of` it, times its weight.
//! Lengths are in world units, and directions are unit vectors.
#define_import_path halflight::shadow::shafts

#import halflight::phase::henyey_greenstein

/// The distances at which a ray enters and leaves what a matrix maps into the clip volume: a
/// projector's beam, or a box. They lie in 0..`far`, and are equal if it misses.
fn span(clip_from_world: mat4x4f, origin: vec3f, direction: vec3f, far: f32) -> vec2f {
    let start = clip_from_world * vec4f(origin, 1.0);
    let rate = clip_from_world * vec4f(direction, 0.0);
    let floors = within(start.xyz + vec3f(start.ww, 0.0), rate.xyz + vec3f(rate.ww, 0.0));
    let ceilings = within(start.w - start.xyz, rate.w - rate.xyz);
    let enter = clamp(max(floors.x, ceilings.x), 0.0, far);
    return vec2f(enter, clamp(min(floors.y, ceilings.y), enter, far));
}

/// The matrix that gives `span` an upright box.
fn clip_from_box(least: vec3f, most: vec3f) -> mat4x4f {
    let scale = vec3f(2.0, 2.0, 1.0) / max(most - least, vec3f(1e-3));
    return mat4x4f(
        vec4f(scale.x, 0.0, 0.0, 0.0),
        vec4f(0.0, scale.y, 0.0, 0.0),
        vec4f(0.0, 0.0, scale.z, 0.0),
        vec4f(-least * scale - vec3f(1.0, 1.0, 0.0), 1.0),
    );
}

/// The distance of one of `count` samples along a span, and its weight: the share of light that
/// its stretch of haze scatters, less what the haze before it takes back. `index` counts from 0,
/// plus a jitter in 0..1, and `density` is the share scattered in a unit of length.
fn step_of(stretch: vec2f, index: f32, count: u32, density: f32) -> vec2f {
    let stride = (stretch.y - stretch.x) / f32(count);
    let along = stretch.x + index * stride;
    return vec2f(along, density * stride * exp(-density * along));
}

/// The share of scattered light that goes to the eye, for lights that make a white surface show 1.
/// `cosine` is between the view ray and the way to the light. `forward` is between −1 and 1.
fn scattering(cosine: f32, forward: f32) -> f32 {
    return 0.25 * henyey_greenstein(cosine, forward);
}

/// The range of t in which all three of `value + t * rate` are positive.
fn within(value: vec3f, rate: vec3f) -> vec2f {
    let is_rising = rate > vec3f(-1e-12);
    let crossing = -value / select(rate, max(rate, vec3f(1e-12)), is_rising);
    let enter = select(vec3f(-1e30), crossing, is_rising);
    let leave = select(crossing, vec3f(1e30), is_rising);
    return vec2f(max(enter.x, max(enter.y, enter.z)), min(leave.x, min(leave.y, leave.z)));
}
