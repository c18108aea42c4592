//! How cables lie in a buffer of rings, and which ring each vertex of a draw belongs to.
#define_import_path halflight::cable::route

#import halflight::cable::tent::{MAX_SEGMENTS, SEGMENT_VERTICES, tent_corner}
#import halflight::cable::twig::{MAX_TWIGS, TWIG_SEGMENTS}

/// The most rings of one trunk.
const TRUNK_RINGS: u32 = MAX_SEGMENTS + 1u;
/// The rings of one twig.
const TWIG_RINGS: u32 = TWIG_SEGMENTS + 1u;
/// A cable's room in `rings`: its trunk's, from its start, and then each twig's.
const CABLE_RINGS: u32 = TRUNK_RINGS + MAX_TWIGS * TWIG_RINGS;
/// The vertices drawn for each cable, used or not.
const CABLE_VERTICES: u32 = (MAX_SEGMENTS + MAX_TWIGS * TWIG_SEGMENTS) * SEGMENT_VERTICES;

/// How much of its room a cable uses.
struct Route {
    segments: u32,
    twigs: u32,
    /// The trunk segment that each twig grows from, and whose coverage bit it shares.
    twig_roots: array<u32, MAX_TWIGS>,
}

/// Where a vertex lies on its cable.
struct Slot {
    /// Counted from the first of the cable's `CABLE_RINGS`.
    ring: u32,
    /// The trunk segment that it is part of, or that its twig grows from.
    segment: u32,
    /// −1, 0 or 1 across the cable.
    u: f32,
    is_twig: bool,
    /// False in the room that the cable leaves empty, which should not be drawn.
    is_used: bool,
}

/// The slot of one of a cable's `CABLE_VERTICES`, which make a triangle list.
fn slot_of(route: Route, vertex_index: u32) -> Slot {
    let corner = tent_corner(vertex_index);
    if corner.segment < MAX_SEGMENTS {
        let is_used = corner.segment < route.segments;
        return Slot(corner.segment + corner.ring, corner.segment, corner.u, false, is_used);
    }
    let twig = (corner.segment - MAX_SEGMENTS) / TWIG_SEGMENTS;
    let joint = (corner.segment - MAX_SEGMENTS) % TWIG_SEGMENTS;
    let ring = TRUNK_RINGS + twig * TWIG_RINGS + joint + corner.ring;
    var roots = route.twig_roots;
    return Slot(ring, roots[twig], corner.u, true, twig < route.twigs);
}
