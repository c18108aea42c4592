//! Shadow maps with reversed Z: depth is 1 at the light and falls to 0. Clear the map to 0, keep
//! the greater depth, and filter with a depth sign of −1. Casting and receiving are those of
//! `halflight::shadow::webgpu`.
#define_import_path halflight::shadow::reversed

/// Reverses the depth of a projection or `clip_from_world` whose depth runs from 0 to 1.
fn reverse_depth(clip_from_any: mat4x4f) -> mat4x4f {
    return mat4x4f(
        vec4f(1.0, 0.0, 0.0, 0.0),
        vec4f(0.0, 1.0, 0.0, 0.0),
        vec4f(0.0, 0.0, -1.0, 0.0),
        vec4f(0.0, 0.0, 1.0, 1.0),
    ) * clip_from_any;
}
