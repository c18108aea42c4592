//! The short pointed branches of a cable. Each is a small tent of its own.
#define_import_path halflight::cable::twig

#import halflight::cable::path::{Path, path_point}
#import halflight::hash::random
#import halflight::heightfield::{Grid, ground_height}

/// How many twigs a long cable has. @range(0, 3)
const TWIG_COUNT: u32 = 3u;
/// The mean length of a twig. @range(2, 40) @unit(units)
const TWIG_LENGTH: f32 = 12.0;
/// A twig's width at its root, over the trunk's. @range(0.1, 1)
const TWIG_WIDTH: f32 = 0.62;
/// The angle between a twig and the trunk, at the root. @range(0.3, 1.5) @unit(rad)
const TWIG_ANGLE: f32 = 0.75;
/// The length of cable that each twig needs. @range(5, 100) @unit(units)
const TWIG_ROOM: f32 = 28.0;
/// The twigs that a cable has room for. @fixed
const MAX_TWIGS: u32 = 3u;
/// The segments of one twig. @fixed
const TWIG_SEGMENTS: u32 = 4u;

/// One branch of a cable, in plan.
struct Twig {
    /// The root's world x and z, and the unit directions along the trunk and away from it.
    root: vec2f,
    ahead: vec2f,
    aside: vec2f,
    reach: f32,
}

/// How many twigs a path has room for.
fn twigs_on(path: Path) -> u32 {
    return min(min(TWIG_COUNT, MAX_TWIGS), u32(path.span / TWIG_ROOM));
}

/// Where a twig is rooted, as a share of the cable's segments.
fn twig_place(path: Path, index: u32) -> f32 {
    return (f32(index) + 0.75 + 0.5 * random(path.seed + index)) / f32(twigs_on(path) + 1u);
}

/// The twig of this `index`, rooted at `t` of the path. Twigs take turns on the two sides.
fn twig_at(path: Path, index: u32, t: f32) -> Twig {
    let hand = f32((path.seed + index) & 1u) * 2.0 - 1.0;
    let aside = vec2f(-path.heading.y, path.heading.x) * hand;
    let reach = TWIG_LENGTH * (0.75 + 0.5 * random(path.seed + index + MAX_TWIGS));
    return Twig(path_point(path, t), path.heading, aside, reach);
}

/// The world x and z at `share` of the way to the tip. A twig curls away from its trunk.
fn twig_point(twig: Twig, share: f32) -> vec2f {
    let angle = TWIG_ANGLE + 0.35 * share;
    return twig.root + (twig.ahead * cos(angle) + twig.aside * sin(angle)) * twig.reach * share;
}

/// Whether the ground under a twig rises or falls by less than its length. One that went over a
/// cliff would be stretched down the whole of it.
fn twig_fits(heights: texture_2d<f32>, grid: Grid, twig: Twig) -> bool {
    let tip = ground_height(heights, grid, twig_point(twig, 1.0));
    return abs(tip - ground_height(heights, grid, twig.root)) < twig.reach;
}

/// A twig's width over the trunk's, which is 0 at the tip.
fn twig_taper(share: f32) -> f32 {
    return TWIG_WIDTH * (1.0 - share * share);
}
