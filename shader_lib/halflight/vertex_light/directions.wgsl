//! The 162 normals that an MDL or MD2 file can name: the corners of an icosahedron whose faces are
//! split in four, twice. Z is up. An index past the last direction stands for the last.
#define_import_path halflight::vertex_light::directions

#import halflight::vertex_light::packed::{DIRECTION_BYTES, DIRECTION_CODES, OCTANT}

/// How many there are. @fixed
const DIRECTION_COUNT: u32 = 162u;

/// The unit vector that a file means by `index`, to six decimals.
fn direction_vector(index: u32) -> vec3f {
    let at = min(index, DIRECTION_COUNT - 1u);
    let code = extractBits(DIRECTION_CODES[at / 4u], at % 4u * 8u, 8u);
    let vector = OCTANT[code / 8u];
    return select(vector, -vector, (vec3u(code) & vec3u(1u, 2u, 4u)) != vec3u(0u));
}

/// Its elevation and azimuth, in 256ths of a turn. They are a table because many lie on a whole
/// degree, where a GPU's rounding would decide the byte.
fn direction_bytes(index: u32) -> vec2u {
    let at = min(index, DIRECTION_COUNT - 1u);
    let pair = DIRECTION_BYTES[at / 2u] >> (at % 2u * 16u);
    return vec2u(pair, pair >> 8u) & vec2u(255u);
}

/// The index of the direction that is nearest to a `normal` of any length.
fn nearest_direction(normal: vec3f) -> u32 {
    // Variables, so that a list is not copied for each look at it.
    var octant = OCTANT;
    var codes = DIRECTION_CODES;
    var best = 0u;
    for (var at = 1u; at < 27u; at++) {
        best = select(best, at, dot(octant[at] - octant[best], abs(normal)) > 0.0);
    }
    let code = 8u * best + dot(vec3u(normal * octant[best] < vec3f(0.0)), vec3u(1u, 2u, 4u));
    var index = 0u;
    for (var at = 1u; at < DIRECTION_COUNT; at++) {
        index = select(index, at, extractBits(codes[at / 4u], at % 4u * 8u, 8u) == code);
    }
    return index;
}

/// A vertex's `directions` as they are, or for a mesh that has none, which says so with −1, the
/// direction that is nearest to its `normal`.
fn directions_or_nearest(directions: vec3f, normal: vec3f) -> vec3f {
    if directions.x >= 0.0 {
        return directions;
    }
    return vec3f(vec2f(f32(nearest_direction(normal))), 0.0);
}
