//! Bakes the rose window's picture: the colour of its glass, and in alpha its tracery.

#import halflight::frame::frame
#import halflight::hash::{hash_cell, random}

/// The colours of the heart, the two kinds of petal, the two of roundel, and the rest. @color
const ROSE_COLORS: array<vec3f, 6> = array<vec3f, 6>(
    vec3f(1.0, 0.68, 0.04),
    vec3f(1.0, 0.025, 0.04),
    vec3f(0.02, 0.45, 1.0),
    vec3f(0.02, 0.8, 0.3),
    vec3f(1.0, 0.4, 0.02),
    vec3f(0.07, 0.08, 0.85),
);
/// How many petals of each kind there are. @range(3, 10)
const PETAL_PAIRS: u32 = 6u;
/// The half-width of the tracery, as a share of the window's radius. @range(0, 0.04)
const TRACERY_WIDTH: f32 = 0.013;

/// The signed distance to the edge of a shape that points along y from `near` to `far`, and widens.
fn petal(at: vec2f, near: f32, far: f32, spread: f32) -> f32 {
    let along = clamp(at.y + spread * abs(at.x), near, far);
    return distance(at, vec2f(0.0, along)) - spread * along;
}

@fragment
fn bake(@location(0) uv: vec2f) -> @location(0) vec4f {
    let at = 2.0 * uv - 1.0;
    let radius = length(at);
    let wedge = radians(180.0) / f32(max(PETAL_PAIRS, 1u));
    let around = atan2(at.x, at.y + 1e-6) / wedge;
    // The point in the axes of its nearest petal, and of its nearest roundel.
    let turns = wedge * vec2f(around - round(around), fract(around) - 0.5);
    let by_petal = radius * vec2f(sin(turns.x), cos(turns.x));
    let by_roundel = radius * vec2f(sin(turns.y), cos(turns.y));

    let to_heart = radius - 0.2;
    let to_petal = max(petal(by_petal, 0.1, 0.53, sin(0.5 * wedge)), -to_heart);
    let roundel = min(0.8 * sin(0.5 * wedge), 0.17);
    let to_roundel = distance(by_roundel, vec2f(0.0, 0.97 - roundel)) - roundel;

    var color = ROSE_COLORS[5];
    var lead = min(abs(by_petal.x), abs(radius - 0.86));
    if to_heart < 0.0 {
        color = ROSE_COLORS[0];
        lead = min(abs(radius - 0.08), abs(by_roundel.x) + max(0.08 - radius, 0.0));
    } else if to_petal < 0.0 {
        color = select(ROSE_COLORS[1], ROSE_COLORS[2], (i32(round(around)) & 1) == 0);
        color = mix(color, ROSE_COLORS[0], 0.12 * f32(to_petal < -0.075));
        lead = abs(to_petal + 0.075);
    } else if to_roundel < 0.0 {
        color = select(ROSE_COLORS[3], ROSE_COLORS[4], (i32(floor(around)) & 1) == 0);
        // A quatrefoil.
        let lobe = abs(by_roundel - vec2f(0.0, 0.97 - roundel)) / roundel;
        let foil = min(distance(lobe, vec2f(0.38, 0.0)), distance(lobe, vec2f(0.0, 0.38))) - 0.3;
        color = mix(color, vec3f(1.0, 0.9, 0.6), 0.22 * f32(foil < 0.0));
        lead = abs(foil) * roundel;
    }
    let shard = floor(vec2f(3.0 * around, 14.0 * radius + 0.6 * abs(turns.x) / wedge));
    color *= 0.72 + 0.28 * random(hash_cell(vec2i(shard)));
    let edge = min(min(abs(to_heart), abs(to_petal)), min(abs(to_roundel), 0.985 - radius));
    let texel = 2.0 / frame.target_size.x;
    let tracery = saturate(0.5 + (TRACERY_WIDTH - edge) / texel);
    return vec4f(color * mix(0.1, 1.0, saturate(lead / max(texel, 0.007))), tracery);
}
