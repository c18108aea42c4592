//! A cable's line in plan. It is laid out from whichever end sorts first, so swapping the ends
//! changes nothing that is built on it.
#define_import_path halflight::cable::path

#import halflight::cable::types::Cable
#import halflight::hash::{hash_cell, scramble}
#import halflight::noise::value_noise

/// How far the path strays from the straight line. @range(0, 15) @unit(units)
const WIGGLE_AMPLITUDE: f32 = 5.0;
/// The distance from one bend to the next. @range(20, 200) @unit(units)
const WIGGLE_LENGTH: f32 = 55.0;
/// A cable shorter than this in plan has no segments. @fixed
const MIN_CABLE_LENGTH: f32 = 0.5;

/// A cable's line in plan, which is the same whichever end is called its start.
struct Path {
    origin: vec2f,
    /// The unit direction from `origin` to the other end, and how far away that is.
    heading: vec2f,
    span: f32,
    seed: u32,
    /// Whether `origin` is the cable's end and not its start.
    is_swapped: bool,
}

/// The path between a cable's ends, seeded by where they are.
fn path_of(cable: Cable) -> Path {
    let delta = cable.end - cable.start;
    let is_swapped = delta.x < 0.0 || (delta.x == 0.0 && delta.y < 0.0);
    let origin = select(cable.start, cable.end, is_swapped);
    let other = select(cable.end, cable.start, is_swapped);
    let span = length(delta);
    let seed = scramble(hash_cell(vec2i(origin))) ^ hash_cell(vec2i(other));
    return Path(origin, (other - origin) / max(span, MIN_CABLE_LENGTH), span, seed, is_swapped);
}

/// The world x and z at `t`, which runs from 0 at the origin to 1. The wiggle dies out at both.
fn path_point(path: Path, t: f32) -> vec2f {
    let ahead = t * path.span;
    let bend = value_noise(vec2f(ahead / WIGGLE_LENGTH, f32(path.seed & 255u)), 256).x;
    let freedom = 4.0 * t * (1.0 - t) * min(path.span / WIGGLE_LENGTH, 1.0);
    let aside = vec2f(-path.heading.y, path.heading.x);
    return path.origin + path.heading * ahead + aside * WIGGLE_AMPLITUDE * bend * freedom;
}
