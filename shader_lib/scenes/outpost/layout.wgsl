//! What stands where. Places are the site's x and z, and headings run from +z toward +x.
#define_import_path outpost::layout

#import halflight::cable::types::Cable

/// The foot of the rose window. @range(-80, 80)
const WINDOW_POSITION: vec2f = vec2f(-22.0, -36.0);
/// The way it faces. @range(-180, 180) @unit(deg)
const WINDOW_HEADING: f32 = 20.0;
/// The radius of its glass. @range(5, 30) @unit(units)
const WINDOW_RADIUS: f32 = 19.0;

/// How many rows of `CABLES` are laid; 0 switches them off. @range(0, 6)
const CABLE_COUNT: u32 = 6u;
/// Start, end, capacity, flow, appear, wither, period and owner. The last grows and withers.
const CABLES: array<Cable, 6> = array<Cable, 6>(
    Cable(vec2f(-54, 2), vec2f(56, 52), 200, 12, -60, -60, 0, 0),
    Cable(vec2f(6, 74), vec2f(13, -42), 200, 18, -60, -60, 0, 0),
    Cable(vec2f(13, -42), vec2f(72, -18), 140, 12, -60, -60, 0, 0),
    Cable(vec2f(-54, 2), vec2f(-37, -15), 90, 12, -60, -60, 0, 0),
    Cable(vec2f(72, -18), vec2f(56, 52), 90, 18, -60, -60, 0, 0),
    Cable(vec2f(-54, 2), vec2f(-36, 66), 120, -12, -3, 6.8, 12, 0),
);

/// The rows of `PYLONS`. @fixed
const PYLON_COUNT: u32 = 3u;
/// The x, z and size of each pylon. @range(-100, 100)
const PYLONS: array<vec3f, 3> =
    array<vec3f, 3>(vec3f(13, -42, 1.3), vec3f(-54, 2, 1), vec3f(72, -18, 1.05));
/// The light of cables and pylons. @color
const POWER_COLOR: vec3f = vec3f(0.04, 0.5, 1.0);

struct Screen {
    /// @range(-80, 80)
    position: vec2f,
    /// @range(-180, 180)
    heading: f32,
    /// @color
    color: vec3f,
}

/// The rows of `SCREENS`. @fixed
const SCREEN_COUNT: u32 = 2u;
/// Position, heading and colour.
const SCREENS: array<Screen, 2> = array<Screen, 2>(
    Screen(vec2f(27, -19), -14, vec3f(0.05, 1.0, 0.55)),
    Screen(vec2f(42, -7), -48, vec3f(1.0, 0.42, 0.05)),
);
/// A screen's half-width and half-height. @range(2, 14) @unit(units)
const SCREEN_SIZE: vec2f = vec2f(8.4, 6.0);

/// The middle of the rose window.
fn window_center() -> vec3f {
    return vec3f(WINDOW_POSITION.x, WINDOW_RADIUS + 4.5, WINDOW_POSITION.y);
}

/// The middle of a screen's picture.
fn screen_center(screen: Screen) -> vec3f {
    return vec3f(screen.position.x, SCREEN_SIZE.y + 2.0, screen.position.y);
}
