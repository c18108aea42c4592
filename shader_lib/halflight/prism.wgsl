//! A tapered prism with flat faces, made from the vertex index alone: boxes, posts and spikes.
#define_import_path halflight::prism

/// Three for the lid, six for the wall and three for the base. @fixed
const PRISM_SIDE_VERTICES: u32 = 12u;

/// One vertex of a prism, in the prism's own space.
struct PrismVertex {
    position: vec3f,
    /// Not of unit length.
    normal: vec3f,
}

/// A vertex of a triangle list, for a prism that stands on y = 0 and reaches y = 1. Its walls are 1
/// from the axis at the base and `taper` at the top. Vertices past its last side make no triangles.
fn prism_vertex(index: u32, sides: u32, taper: f32) -> PrismVertex {
    let side = index / PRISM_SIDE_VERTICES;
    if side >= sides {
        return PrismVertex(vec3f(0.0), vec3f(0.0, 1.0, 0.0));
    }
    // One bit for each of a side's twelve vertices. The triangles wind anticlockwise from outside.
    let bit = index % PRISM_SIDE_VERTICES;
    let is_top = f32((0x1A7u >> bit) & 1u);
    let is_next = f32((0x4D4u >> bit) & 1u);
    let is_rim = f32((0xDFEu >> bit) & 1u);

    let wedge = radians(360.0) / f32(sides);
    let angle = (f32(side) + is_next - 0.5) * wedge;
    let radius = is_rim * mix(1.0, taper, is_top) / cos(0.5 * wedge);
    let wall = vec3f(sin(f32(side) * wedge), 1.0 - taper, cos(f32(side) * wedge));
    let normal = select(wall, vec3f(0.0, 2.0 * is_top - 1.0, 0.0), bit < 3u || bit > 8u);
    return PrismVertex(vec3f(sin(angle) * radius, is_top, cos(angle) * radius), normal);
}
