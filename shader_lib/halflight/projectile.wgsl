//! Lights that fly over a terrain, again and again. Lengths are in world units.
#define_import_path halflight::projectile

#import halflight::heightfield::{Grid, ground_point}
#import halflight::light::Light

/// One flight.
struct Projectile {
    /// The world x and z that it flies between. @range(-300, 300)
    start: vec2f,
    end: vec2f,
    /// @color
    color: vec3f,
    /// Its height over the ground at both ends. @range(0, 40)
    height: f32,
    /// How much higher it is half way. @range(0, 60)
    arc: f32,
    /// The length of a beam light; 0 is a point light. @range(0, 60)
    beam: f32,
    /// How far its light reaches. @range(0, 100)
    radius: f32,
    /// Seconds to a flight. @range(0.5, 24)
    period: f32,
    /// How far through a flight it is at time 0. @range(0, 1)
    phase: f32,
}

/// The light of a `shot` at `time` seconds, with its colour scaled by `intensity`. It fades in and
/// out at the ends of its flight, and never goes under the ground.
fn light_of(
    heights: texture_2d<f32>,
    grid: Grid,
    shot: Projectile,
    time: f32,
    intensity: f32,
) -> Light {
    let t = fract(time / shot.period + shot.phase);
    let start = ground_point(heights, grid, shot.start);
    let flight = ground_point(heights, grid, shot.end) - start;
    let below = ground_point(heights, grid, mix(shot.start, shot.end, t));
    let level = max(below.y, start.y + flight.y * t + shot.arc * 4.0 * t * (1.0 - t));
    let head = vec3f(below.x, level + shot.height, below.z);
    let tail = head - flight * min(shot.beam / max(length(flight), 1e-3), t);
    let fade = smoothstep(0.0, 0.06, t) * smoothstep(0.0, 0.1, 1.0 - t);
    return Light(tail, shot.radius, head, shot.color * intensity * fade);
}
