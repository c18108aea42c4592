//! Lays a cable's rings on the terrain, and keeps the straight edges between them out of it.
#define_import_path halflight::cable::drape

#import halflight::cable::path::{Path, path_point}
#import halflight::cable::tent::{SIDE_CLEARANCE, ridge_height, tent_point}
#import halflight::cable::types::Ring
#import halflight::heightfield::{Grid, deepest_dip, ground_height, ground_normal, ground_point}

/// How far along the cable, each way, the ground's normal is averaged. With too little, the tube
/// twists on rough ground. @range(0, 30) @unit(units)
const NORMAL_SMOOTHING: f32 = 5.0;
/// The most steps that `ease_out` takes. @fixed
const EASE_STEPS: u32 = 16u;
/// The longest of those steps. @fixed @unit(units)
const EASE_STRIDE: f32 = 0.4;

/// The ground's normal around `t` of a path, under a triangular window.
fn smoothed_normal(heights: texture_2d<f32>, grid: Grid, path: Path, t: f32) -> vec3f {
    var sum = vec3f(0.0);
    var reach = 0.0;
    for (var tap = 0; tap < 7; tap++) {
        let offset = f32((tap + 1) / 2) * select(1.0, -1.0, tap % 2 == 1);
        let plan = path_point(path, saturate(t + offset / 3.0 * reach));
        let normal = ground_normal(heights, grid, plan, grid.cell);
        // The first tap is the middle. Where that is steep, the window covers less of the plan.
        reach = select(reach, NORMAL_SMOOTHING * normal.y / path.span, tap == 0);
        sum += (4.0 - abs(offset)) * normal;
    }
    return normalize(sum);
}

/// The ring at `plan`, across the level direction `heading`, with edges `radius` from its middle.
/// It banks with `up`, and then each edge finds the ground on its own side, so that the downhill
/// one reaches down and the uphill one is not buried.
fn drape_ring(
    heights: texture_2d<f32>,
    grid: Grid,
    plan: vec2f,
    heading: vec2f,
    up: vec3f,
    radius: f32,
) -> Ring {
    let middle = ground_point(heights, grid, plan);
    // The heading, tipped up or down until it lies in the slope.
    let forward = vec3f(heading.x * up.y, -dot(heading, up.xz), heading.y * up.y);
    let side = normalize(cross(forward, up)) * radius;
    let left = settle(heights, grid, middle - side, up, radius);
    let right = settle(heights, grid, middle + side, up, radius);
    return Ring(left, 0.0, 0.5 * (left + right) + up * ridge_height(radius), 0.0, right, up);
}

/// Moves an edge along `up` to its clearance. The `limit` keeps it from falling off a cliff.
fn settle(heights: texture_2d<f32>, grid: Grid, edge: vec3f, up: vec3f, limit: f32) -> vec3f {
    let gap = (ground_height(heights, grid, edge.xz) - edge.y) * up.y;
    return edge + up * (clamp(gap, -limit, limit) + SIDE_CLEARANCE);
}

/// How far a segment's left edge, ridge and right edge must each rise to have their clearance
/// all the way from ring `a` to ring `b`.
fn shortfall(heights: texture_2d<f32>, grid: Grid, a: Ring, b: Ring) -> vec3f {
    var dips = vec3f(0.0);
    for (var lane = 0; lane < 3; lane++) {
        let u = f32(lane - 1);
        dips[lane] = deepest_dip(heights, grid, tent_point(a, u), tent_point(b, u));
    }
    return max(dips + SIDE_CLEARANCE, vec3f(0.0));
}

/// The two rings of a segment.
struct Segment {
    first: Ring,
    second: Ring,
}

/// Backs a segment out of the ground along its rings' own up, which on a cliff is the short way
/// out. A vertical shortfall says little of how far that is, so it goes in small steps.
fn ease_out(heights: texture_2d<f32>, grid: Grid, a: Ring, b: Ring) -> Segment {
    var eased = Segment(a, b);
    for (var tries = 0u; tries < EASE_STEPS; tries++) {
        let rise = shortfall(heights, grid, eased.first, eased.second);
        if all(rise < vec3f(0.05)) {
            break;
        }
        let stride = min(rise, vec3f(EASE_STRIDE));
        eased = Segment(displace(eased.first, a.up, stride), displace(eased.second, b.up, stride));
    }
    return eased;
}

/// Makes up a `shortfall` straight upward. Done to both of a segment's rings, this always clears
/// it, and cannot sink the segments beside it.
fn lift(ring: Ring, rise: vec3f) -> Ring {
    return displace(ring, vec3f(0.0, 1.0, 0.0), rise);
}

/// Moves a ring's left, ridge and right along `way` by `rise`. The ridge keeps up with the feet.
fn displace(ring: Ring, way: vec3f, rise: vec3f) -> Ring {
    var moved = ring;
    moved.left += way * rise.x;
    moved.ridge += way * max(rise.y, 0.5 * (rise.x + rise.z));
    moved.right += way * rise.z;
    return moved;
}
