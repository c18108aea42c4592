//! Lays a cable's rings on the terrain, and keeps the straight edges between them out of it.
#define_import_path halflight::cable::drape

#import halflight::cable::path::{Path, path_point}
#import halflight::cable::tent::{SIDE_CLEARANCE, ridge_height}
#import halflight::cable::types::Ring
#import halflight::heightfield::{Grid, ground_height, ground_normal, ground_point}

/// How far along the cable, each way, the ground's normal is averaged. With too little, the tube
/// twists on rough ground. @range(0, 30) @unit(units)
const NORMAL_SMOOTHING: f32 = 5.0;
/// The places along a segment where its edges are held against the ground. @fixed
const CLEARANCE_PROBES: u32 = 32u;

/// The ground's normal around `t` of a path, under a triangular window.
fn smoothed_normal(heights: texture_2d<f32>, grid: Grid, path: Path, t: f32) -> vec3f {
    var sum = vec3f(0.0);
    for (var tap = -3; tap <= 3; tap++) {
        let at = saturate(t + f32(tap) / 3.0 * NORMAL_SMOOTHING / path.span);
        sum += f32(4 - abs(tap)) * ground_normal(heights, grid, path_point(path, at), grid.cell);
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
    let first = mat3x3f(a.left, a.ridge, a.right);
    let change = mat3x3f(b.left, b.ridge, b.right) - first;
    var most = vec3f(0.0);
    for (var probe = 0u; probe <= CLEARANCE_PROBES; probe++) {
        let points = first + change * (f32(probe) / f32(CLEARANCE_PROBES));
        let depths = vec3f(
            ground_height(heights, grid, points[0].xz) - points[0].y,
            ground_height(heights, grid, points[1].xz) - points[1].y,
            ground_height(heights, grid, points[2].xz) - points[2].y,
        );
        most = max(most, depths + SIDE_CLEARANCE);
    }
    return most;
}

/// Makes up a `shortfall` along the ring's own up, which on a cliff is the short way out.
fn ease_out(ring: Ring, rise: vec3f) -> Ring {
    return displace(ring, ring.up * ring.up.y, rise);
}

/// Makes up a `shortfall` straight upward. Done to both of a segment's rings, this always clears
/// it, and cannot sink the segments beside it.
fn lift(ring: Ring, rise: vec3f) -> Ring {
    return displace(ring, vec3f(0.0, 1.0, 0.0), rise);
}

fn displace(ring: Ring, way: vec3f, rise: vec3f) -> Ring {
    var moved = ring;
    moved.left += way * rise.x;
    moved.ridge += way * max(rise.y, 0.5 * (rise.x + rise.z));
    moved.right += way * rise.z;
    return moved;
}
