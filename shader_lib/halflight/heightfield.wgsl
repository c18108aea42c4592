//! Terrain as a square texture of heights, one texel to a vertex, centred on the world's origin.
//! Cells are even in the middle and widen outside it, so one small mesh reaches the horizon.
#define_import_path halflight::heightfield

/// A square terrain mesh around the origin, whose cells are even in the middle and widen outward.
struct Grid {
    /// The side of an even cell, in world units.
    cell: f32,
    /// Cells from the centre to the rim, and how many of those are even.
    half_cells: f32,
    even_cells: f32,
    /// The logarithm of how much wider each outer cell is than the last. Above 0.
    widening: f32,
}

/// The world x and z of a vertex, counted from the grid's corner.
fn plan_from_grid(grid: Grid, at: vec2f) -> vec2f {
    let offset = at - grid.half_cells;
    let outer = max(abs(offset) - grid.even_cells, vec2f(0.0));
    let extra = (exp(outer * grid.widening) - 1.0) / grid.widening - outer;
    return (offset + sign(offset) * extra) * grid.cell;
}

/// The inverse of `plan_from_grid`.
fn grid_from_plan(grid: Grid, plan: vec2f) -> vec2f {
    let offset = plan / grid.cell;
    let outer = max(abs(offset) - grid.even_cells, vec2f(0.0));
    let extra = outer - log(1.0 + outer * grid.widening) / grid.widening;
    return offset - sign(offset) * extra + grid.half_cells;
}

/// The height of the mesh itself, whose cells are cut from their +x corner to their +z corner.
fn ground_height(heights: texture_2d<f32>, grid: Grid, plan: vec2f) -> f32 {
    let last = vec2f(2.0 * grid.half_cells - 1.0);
    let corner = clamp(floor(grid_from_plan(grid, plan)), vec2f(0.0), last);
    let low = plan_from_grid(grid, corner);
    let t = saturate((plan - low) / (plan_from_grid(grid, corner + 1.0) - low));
    let is_far = t.x + t.y > 1.0;
    let texel = vec2i(corner);
    let tip = textureLoad(heights, texel + i32(is_far), 0).r;
    let along_x = textureLoad(heights, texel + vec2i(1, 0), 0).r;
    let along_z = textureLoad(heights, texel + vec2i(0, 1), 0).r;
    return tip + dot(vec2f(along_x, along_z) - tip, select(t, 1.0 - t.yx, is_far));
}

/// The point of the mesh at this x and z.
fn ground_point(heights: texture_2d<f32>, grid: Grid, plan: vec2f) -> vec3f {
    return vec3f(plan.x, ground_height(heights, grid, plan), plan.y);
}

/// The ground's unit normal, from the heights `reach` world units to each side.
fn ground_normal(heights: texture_2d<f32>, grid: Grid, plan: vec2f, reach: f32) -> vec3f {
    var fall = vec2f(0.0);
    for (var tap = 0u; tap < 4u; tap++) {
        let way = select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), tap > 1u) * (f32(tap & 1u) * 2.0 - 1.0);
        fall -= way * ground_height(heights, grid, plan + way * reach);
    }
    return normalize(vec3f(fall.x, 2.0 * reach, fall.y));
}

/// How far the straight line from `a` to `b` dips under the ground; negative if it stays above.
/// The mesh is flat between its edges, so only the ends and the crossings of edges need a look.
/// Among the even cells this is exact.
fn deepest_dip(heights: texture_2d<f32>, grid: Grid, a: vec3f, b: vec3f) -> f32 {
    let rim = vec2f(2.0 * grid.half_cells);
    let start = clamp(grid_from_plan(grid, a.xz), vec2f(0.0), rim);
    let end = clamp(grid_from_plan(grid, b.xz), vec2f(0.0), rim);
    // An edge lies wherever x, z or their sum is whole.
    let first = vec3f(start, start.x + start.y);
    let change = vec3f(end, end.x + end.y) - first;
    let spacing = 1.0 / max(abs(change), vec3f(1e-6));
    var next = select(fract(first), 1.0 - fract(first), change > vec3f(0.0)) * spacing;

    var t = 0.0;
    var deepest = -1e30;
    loop {
        let point = mix(a, b, t);
        deepest = max(deepest, ground_height(heights, grid, point.xz) - point.y);
        if !(t < 1.0) {
            break;
        }
        t = min(min(next.x, next.y), min(next.z, 1.0));
        next += spacing * vec3f(next <= vec3f(t));
    }
    return deepest;
}
