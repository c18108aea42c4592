//! From a depth buffer back to the world. Depth is in 0..1, and uv runs from the top left.
#define_import_path halflight::depth

/// The world position of what was drawn at `uv` with this `stored` depth.
fn world_position(world_from_clip: mat4x4f, uv: vec2f, stored: f32) -> vec3f {
    let world = world_from_clip * vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, stored, 1.0);
    return world.xyz / world.w;
}

/// How far in front of the camera a `stored` depth lies, in world units.
fn view_depth(view_from_clip: mat4x4f, stored: f32) -> f32 {
    let view = view_from_clip[2].zw * stored + view_from_clip[3].zw;
    return -view.x / view.y;
}
