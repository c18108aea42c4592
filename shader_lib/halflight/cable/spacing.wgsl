//! Spaces a cable's rings by 3D length and by curvature. A walk over the ground adds both up as one
//! effort, and rings stand at equal shares of it.
#define_import_path halflight::cable::spacing

#import halflight::cable::path::{MIN_CABLE_LENGTH, Path, path_point}
#import halflight::cable::tent::{MAX_SEGMENTS, SEGMENT_LENGTH}
#import halflight::heightfield::{Grid, ground_point}

/// The length that one radian of bend counts as. @range(0, 150) @unit(units)
const CURVATURE_WEIGHT: f32 = 70.0;
/// The most that bends add to a cable's effort, over its length. Staying below 1 keeps every
/// segment under twice the mean length. @fixed
const MAX_BEND_SHARE: f32 = 0.85;
/// The steps of a walk from end to end. @fixed
const WALK_STEPS: u32 = 512u;

/// Progress along a path, from its origin.
struct Walk {
    steps: u32,
    point: vec3f,
    heading: vec3f,
    /// The 3D length so far, and the bends so far in radians.
    travelled: f32,
    turned: f32,
}

/// How a cable's segments are shared out along it.
struct Spacing {
    segments: u32,
    /// The cable's 3D length.
    travelled: f32,
    /// The effort of one radian, and of one segment.
    bend_cost: f32,
    segment_cost: f32,
}

/// A walk that stands on the ground at the path's origin.
fn begin_walk(heights: texture_2d<f32>, grid: Grid, path: Path) -> Walk {
    return Walk(0u, ground_point(heights, grid, path.origin), vec3f(0.0), 0.0, 0.0);
}

/// The walk, one step further on.
fn advance(heights: texture_2d<f32>, grid: Grid, path: Path, walk: Walk) -> Walk {
    let steps = walk.steps + 1u;
    let point = ground_point(heights, grid, path_point(path, f32(steps) / f32(WALK_STEPS)));
    let stride = max(distance(point, walk.point), 1e-6);
    let heading = (point - walk.point) / stride;
    // Between unit vectors, the chord is close enough to the angle.
    let bend = select(distance(heading, walk.heading), 0.0, walk.steps == 0u);
    // A sharp corner needs one ring, not a pile of them.
    let turn = min(bend, SEGMENT_LENGTH / max(CURVATURE_WEIGHT, 1e-3));
    return Walk(steps, point, heading, walk.travelled + stride, walk.turned + turn);
}

/// Walks a whole path, and decides how many segments it needs.
fn plan_spacing(heights: texture_2d<f32>, grid: Grid, path: Path) -> Spacing {
    if path.span < MIN_CABLE_LENGTH {
        return Spacing(0u, 0.0, 0.0, 0.0);
    }
    var walk = begin_walk(heights, grid, path);
    while walk.steps < WALK_STEPS {
        walk = advance(heights, grid, path, walk);
    }
    let bend_cost = min(CURVATURE_WEIGHT, MAX_BEND_SHARE * walk.travelled / max(walk.turned, 1e-3));
    let total = walk.travelled + bend_cost * walk.turned;
    // The allowance keeps rounding errors from adding a segment to an exact fit.
    let segments = max(min(u32(ceil(total / SEGMENT_LENGTH - 0.05)), MAX_SEGMENTS), 1u);
    return Spacing(segments, walk.travelled, bend_cost, total / f32(segments));
}

/// Where a ring stands: at `t` of the path, and `travelled` from its origin in 3D.
struct Station {
    t: f32,
    travelled: f32,
    /// The walk up to the last step before it, from which to seek the next.
    walk: Walk,
}

/// Walks on to the ring of this `index`, counted from the path's origin.
fn seek_ring(
    heights: texture_2d<f32>,
    grid: Grid,
    path: Path,
    spacing: Spacing,
    so_far: Walk,
    index: u32,
) -> Station {
    let goal = f32(index) * spacing.segment_cost;
    var walk = so_far;
    while walk.steps < WALK_STEPS {
        let next = advance(heights, grid, path, walk);
        let before = walk.travelled + spacing.bend_cost * walk.turned;
        let after = next.travelled + spacing.bend_cost * next.turned;
        if after > goal && index < spacing.segments {
            let share = saturate((goal - before) / (after - before));
            let t = (f32(walk.steps) + share) / f32(WALK_STEPS);
            return Station(t, mix(walk.travelled, next.travelled, share), walk);
        }
        walk = next;
    }
    return Station(1.0, spacing.travelled, walk);
}
