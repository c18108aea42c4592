//! The body of a compute pass that lays cables on the terrain in `heights`. It fills `rings` and
//! `routes` as `halflight::cable::route` describes them.
#define_import_path halflight::cable::lay

#import halflight::cable::drape::{drape_ring, ease_out, lift, shortfall, smoothed_normal}
#import halflight::cable::path::{Path, path_of, path_point}
#import halflight::cable::route::{CABLE_RINGS, Route, TRUNK_RINGS, TWIG_RINGS}
#import halflight::cable::spacing::{Station, begin_walk, plan_spacing, seek_ring}
#import halflight::cable::tent::half_width
#import halflight::cable::twig::{
    TWIG_SEGMENTS, Twig, twig_at, twig_fits, twig_place, twig_point, twig_taper, twigs_on,
}
#import halflight::cable::types::{Cable, Ring}
#import halflight::heightfield::{Grid, ground_normal}

@group(0) @binding(0) var heights: texture_2d<f32>;
@group(0) @binding(1) var<storage, read_write> rings: array<Ring>;
@group(0) @binding(2) var<storage, read_write> routes: array<Route>;

/// Lays a cable, with its twigs, in the room of this `row`. Call it once for each.
fn lay_cable(grid: Grid, row: u32, cable: Cable) {
    let path = path_of(cable);
    let radius = half_width(cable.capacity);
    let spacing = plan_spacing(heights, grid, path);
    let last = spacing.segments;
    var route = Route();
    route.segments = last;

    // Rings pass through a window of three. The newer pair is eased out of the ground, then the
    // older pair is lifted clear of it, and the oldest ring is final.
    var station = Station(0.0, 0.0, begin_walk(heights, grid, path));
    var oldest = Ring();
    var middle = Ring();
    for (var index = 0u; last > 0u && index <= last + 1u; index++) {
        var newest = middle;
        if index <= last {
            station = seek_ring(heights, grid, path, spacing, station.walk, index);
            newest = trunk_ring(grid, path, station.t, radius);
            let from_end = spacing.travelled - station.travelled;
            newest.along = select(station.travelled, from_end, path.is_swapped);
        }
        if index >= 1u && index <= last {
            let eased = ease_out(heights, grid, middle, newest);
            middle = eased.first;
            newest = eased.second;
        }
        if index >= 2u {
            let rise = shortfall(heights, grid, oldest, middle);
            store_trunk(row, path, last, index - 2u, lift(oldest, rise));
            middle = lift(middle, rise);
        }
        let is_root = f32(index) >= twig_place(path, route.twigs) * f32(last) - 0.5;
        let is_due = is_root && index > 0u && index < last && route.twigs < twigs_on(path);
        let twig = twig_at(path, route.twigs, station.t);
        if is_due && twig_fits(heights, grid, twig) {
            lay_twig(grid, row, path, route.twigs, twig, newest.along, radius);
            route.twig_roots[route.twigs] = select(index, last - 1u - index, path.is_swapped);
            route.twigs++;
        }
        oldest = middle;
        middle = newest;
    }
    store_trunk(row, path, last, last, oldest);
    routes[row] = route;
}

/// The trunk's ring at `t`, in 0..1 along the path, draped on the ground.
fn trunk_ring(grid: Grid, path: Path, t: f32, radius: f32) -> Ring {
    let nudge = min(4.0 / path.span, 0.5);
    let heading = path_point(path, min(t + nudge, 1.0)) - path_point(path, max(t - nudge, 0.0));
    let up = smoothed_normal(heights, grid, path, t);
    return drape_ring(heights, grid, path_point(path, t), heading, up, radius);
}

/// Turns a ring of the path to face away from the cable's start, and stores it in that order.
fn store_trunk(row: u32, path: Path, last: u32, index: u32, ring: Ring) {
    var turned = ring;
    turned.left = select(ring.left, ring.right, path.is_swapped);
    turned.right = select(ring.right, ring.left, path.is_swapped);
    rings[row * CABLE_RINGS + select(index, last - index, path.is_swapped)] = turned;
}

/// Drapes and stores the rings of twig `index` of the cable in `row`.
fn lay_twig(grid: Grid, row: u32, path: Path, index: u32, twig: Twig, along: f32, radius: f32) {
    let first = row * CABLE_RINGS + TRUNK_RINGS + index * TWIG_RINGS;
    var previous = Ring();
    for (var joint = 0u; joint <= TWIG_SEGMENTS; joint++) {
        let share = f32(joint) / f32(TWIG_SEGMENTS);
        let plan = twig_point(twig, share);
        let heading = twig_point(twig, share + 0.1) - plan;
        let up = ground_normal(heights, grid, plan, grid.cell);
        var ring = drape_ring(heights, grid, plan, heading, up, radius * twig_taper(share));
        // A twig comes and goes with the part of the trunk that is abreast of it.
        ring.along = along + dot(plan - twig.root, twig.ahead) * select(1.0, -1.0, path.is_swapped);
        ring.outward = share * twig.reach;
        if joint > 0u {
            let rise = shortfall(heights, grid, previous, ring);
            rings[first + joint - 1u] = lift(previous, rise);
            // The tip stays one point.
            let most = vec3f(max(rise.x, max(rise.y, rise.z)));
            ring = lift(ring, select(rise, most, joint == TWIG_SEGMENTS));
        }
        previous = ring;
    }
    rings[first + TWIG_SEGMENTS] = previous;
}
