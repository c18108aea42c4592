//! The player's line of sight: circles, some of which move.
#define_import_path cables::vision

/// The time after which the scout and the unit are back where they began. @range(1, 60) @unit(s)
const LOOP_SECONDS: f32 = 12.0;
/// The width of the fade at the rim of sight. @range(0.1, 60) @unit(units)
const SIGHT_FADE: f32 = 9.0;
/// The share of its light that the world keeps out of sight. @range(0, 1)
const UNSEEN_BRIGHTNESS: f32 = 0.55;

struct Eye {
    /// World x and z at time 0. @range(-300, 300)
    center: vec2f,
    /// How far it swings to each side. @range(-200, 200)
    swing: vec2f,
    /// @range(0, 400)
    radius: f32,
}

/// The base, the mesa's pylon and a scout.
const EYES: array<Eye, 3> = array<Eye, 3>(
    Eye(vec2f(14.0, 84.0), vec2f(0.0, 0.0), 104.0),
    Eye(vec2f(74.0, -36.0), vec2f(0.0, 0.0), 100.0),
    Eye(vec2f(-46.0, -14.0), vec2f(-48.0, -38.0), 50.0),
);

/// Where in its swing everything is at `time`, from −1 to 1.
fn swing_at(time: f32) -> f32 {
    return sin(radians(360.0) * fract(time / LOOP_SECONDS));
}

/// From 0 out of sight to 1 in plain view, at a world x and z.
fn line_of_sight(plan: vec2f, swing: f32) -> f32 {
    let inside = max(
        max(depth_in(EYES[0], plan, swing), depth_in(EYES[1], plan, swing)),
        depth_in(EYES[2], plan, swing),
    );
    return smoothstep(0.0, 1.0, inside / SIGHT_FADE);
}

fn depth_in(eye: Eye, plan: vec2f, swing: f32) -> f32 {
    return eye.radius - distance(plan, eye.center + eye.swing * swing);
}

/// Darkens and cools what is out of sight.
fn dim_unseen(radiance: vec3f, los: f32) -> vec3f {
    let veil = pow(vec3f(max(UNSEEN_BRIGHTNESS, 1e-4)), vec3f(1.3, 1.0, 0.5));
    return radiance * mix(veil, vec3f(1.0), los);
}
