//! The cross-section of a cable: a tent of two slopes, each from the ridge (u = 0) to a ground edge
//! (u = ±1), shaded as a tube. Lengths are in world units.
#define_import_path halflight::cable::tent

#import halflight::cable::types::Ring

/// The ridge's height over the half-width; 0 is a flat ribbon. @range(0, 2)
const TENT_HEIGHT_FACTOR: f32 = 0.45;
/// The width of a cable with no capacity. @range(0.2, 8) @unit(units)
const MIN_TRUNK_WIDTH: f32 = 2.2;
/// The width at `FULL_CAPACITY` and above. @range(0.2, 12) @unit(units)
const MAX_TRUNK_WIDTH: f32 = 4.2;
/// The capacity at which a cable stops getting wider. @range(10, 500)
const FULL_CAPACITY: f32 = 200.0;
/// The half-width over the width. @range(0.1, 1.5)
const WIDTH_FACTOR: f32 = 0.6;
/// The 3D length that a segment should have. @range(2, 80) @unit(units)
const SEGMENT_LENGTH: f32 = 22.0;
/// The most segments that one cable gets. @range(1, 128)
const MAX_SEGMENTS: u32 = 64u;
/// The least height of an edge above the ground. @range(0, 3) @unit(units)
const SIDE_CLEARANCE: f32 = 0.4;
/// How much rounder the shading is than the tent's own proportions. @range(0, 5)
const TUBE_ROUNDNESS: f32 = 2.2;
/// Two slopes of two triangles each. @fixed
const SEGMENT_VERTICES: u32 = 12u;

/// Where a capacity lies between none, 0, and full, 1.
fn capacity_share(capacity: f32) -> f32 {
    return saturate(capacity / FULL_CAPACITY);
}

/// The distance from the middle of a cable to either edge.
fn half_width(capacity: f32) -> f32 {
    return mix(MIN_TRUNK_WIDTH, MAX_TRUNK_WIDTH, capacity_share(capacity)) * WIDTH_FACTOR;
}

/// The height of the ridge over the edges.
fn ridge_height(half_width: f32) -> f32 {
    return half_width * TENT_HEIGHT_FACTOR;
}

/// Which corner of which segment a vertex of a triangle list is.
struct Corner {
    segment: u32,
    /// 0 on the segment's first ring, and 1 on its second.
    ring: u32,
    u: f32,
}

/// Stands in for a geometry shader. Triangles wind anticlockwise when seen from above.
fn tent_corner(vertex_index: u32) -> Corner {
    let bit = vertex_index % 6u;
    let slope = vertex_index / 6u % 2u;
    // One bit for each of a quad's six vertices: is it on the right, and on the second ring?
    let is_right = (0x1Au >> bit) & 1u;
    let is_second = (0x34u >> bit) & 1u;
    return Corner(vertex_index / SEGMENT_VERTICES, is_second, f32(slope + is_right) - 1.0);
}

/// The world position of a ring's left edge, ridge or right edge, for a `u` of −1, 0 or 1.
fn tent_point(ring: Ring, u: f32) -> vec3f {
    return select(select(ring.ridge, ring.right, u > 0.0), ring.left, u < 0.0);
}

/// The unit normal of an elliptic cylinder, which flattens as the tent does.
/// `side` is the unit direction from the left edge to the right.
fn tube_normal(up: vec3f, side: vec3f, u: f32) -> vec3f {
    // Stopping short of the cylinder's flank keeps the normal defined on a flat ribbon.
    let sine = 0.95 * clamp(u, -1.0, 1.0);
    let lean = sine * TENT_HEIGHT_FACTOR * TUBE_ROUNDNESS;
    return normalize(up * sqrt(1.0 - sine * sine) + side * lean);
}
