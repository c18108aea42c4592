//! Finds the triangles that a ray crosses: by a walk through a BVH, or under the define
//! `HARDWARE_RAYS` by the adapter's ray queries.
#define_import_path halflight::ray::walk

#import halflight::ray::gather::{Found, offer}
#import halflight::ray::scene::traced_triangles

/// A box of the BVH. Nodes are in depth-first order, so a walk needs no stack.
struct Node {
    low: vec3f,
    /// The number of nodes in its subtree, times 64, plus the kinds of surface in there.
    extent: u32,
    high: vec3f,
    /// A leaf's one triangle.
    triangle: u32,
}

/// Where a line crosses a triangle: each corner's weight, and then the distance, which is -1 for a
/// miss. The corners are in the ray's space: it leaves the origin along +z. No ray slips between two
/// triangles, since both compare the same rounded products (Woop, Benthin and Wald, 2013).
fn crossing(a: vec3f, b: vec3f, c: vec3f) -> vec4f {
    let forward = vec3f(b.x, c.x, a.x) * vec3f(c.y, a.y, b.y);
    let backward = vec3f(b.y, c.y, a.y) * vec3f(c.x, a.x, b.x);
    let areas = forward - backward;
    let total = areas.x + areas.y + areas.z;
    let is_inside = (all(forward >= backward) || all(forward <= backward)) && total != 0.0;
    let weights = areas / select(1.0, total, is_inside);
    return vec4f(weights, select(-1.0, a.z + weights.y * (b.z - a.z) + weights.z * (c.z - a.z), is_inside));
}

/// Takes an offset from a ray's origin to the space of `crossing`, when it multiplies from the right.
fn ray_space(direction: vec3f) -> mat3x3f {
    let size = abs(direction);
    let across = select(vec3f(0.0, direction.z, -direction.y), vec3f(direction.y, -direction.x, 0.0), size.x > size.z);
    return mat3x3f(across, cross(direction, across), direction / dot(direction, direction));
}

@group(2) @binding(5) var<storage> traced_nodes: array<Node>;

/// The next leaf, from `first` on, whose box the ray enters within `reach`; or past the end.
fn next_leaf(origin: vec3f, inverse: vec3f, reach: vec2f, kinds: u32, first: u32) -> u32 {
    let count = arrayLength(&traced_nodes);
    var at = first;
    while at < count {
        let node = traced_nodes[at];
        let low = (node.low - origin) * inverse;
        let high = (node.high - origin) * inverse;
        let enter = min(low, high);
        let leave = max(low, high);
        // The factor covers the rounding of the three operations above (Ize, 2013).
        let is_entered = max(max(enter.x, enter.y), max(enter.z, reach.x))
            <= 1.000001 * min(min(leave.x, leave.y), min(leave.z, reach.y));
        let is_wanted = is_entered && (node.extent & kinds & 63u) != 0u;
        if is_wanted && node.extent < 128u {
            break;
        }
        // lavapipe 22 also runs the lanes that no triangle covers, and gives them zeros. Those must end too.
        at += select(select(node.extent >> 6u, 1u, is_wanted), count, node.extent == 0u);
    }
    return at;
}

/// `walk`, on the BVH.
fn walk_tree(origin: vec3f, direction: vec3f, near: f32, kinds: u32, question: u32, found: ptr<function, Found>) {
    let inverse = 1.0 / select(direction, vec3f(1e-20), abs(direction) < vec3f(1e-20));
    let space = ray_space(direction);
    let least = max(near, 0.0);
    var at = 0u;
    // Three loops, so that neighbouring rays wait for each other before the costlier steps.
    while !(*found).is_final {
        var triangle = 0u;
        var crossed = vec4f(-1.0);
        while !(crossed.w >= least && crossed.w <= (*found).far) {
            at = next_leaf(origin, inverse, vec2f(least, (*found).far), kinds, at);
            if at >= arrayLength(&traced_nodes) {
                return;
            }
            triangle = traced_nodes[at].triangle;
            let it = traced_triangles[triangle];
            crossed = crossing((it.a - origin) * space, (it.b - origin) * space, (it.c - origin) * space);
            at += 1u;
        }
        _ = offer(found, question, kinds, triangle, crossed.w, crossed.xyz);
    }
}

/// Offers `found` the triangles that the ray crosses, until it has its answer.
fn walk(origin: vec3f, direction: vec3f, near: f32, kinds: u32, question: u32, found: ptr<function, Found>) {
#ifdef HARDWARE_RAYS
    halflight::ray::hardware::query(origin, direction, near, kinds, question, found);
#else
    walk_tree(origin, direction, near, kinds, question, found);
#endif
}
