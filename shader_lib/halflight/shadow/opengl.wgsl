//! Shadow maps as OpenGL has them: clip depth in −1..1, and rows that run up.
#define_import_path halflight::shadow::opengl

/// Projects the box that reaches `half_size` each way from a light view's origin.
/// Depth is −1 on the side that faces the light.
fn orthographic(half_size: vec3f) -> mat4x4f {
    return mat4x4f(
        vec4f(1.0 / half_size.x, 0.0, 0.0, 0.0),
        vec4f(0.0, 1.0 / half_size.y, 0.0, 0.0),
        vec4f(0.0, 0.0, -1.0 / half_size.z, 0.0),
        vec4f(0.0, 0.0, 0.0, 1.0),
    );
}

/// Where a caster's vertex is drawn, in OpenGL's clip space.
fn cast_clip(clip_from_world: mat4x4f, world: vec3f) -> vec4f {
    return clip_from_world * vec4f(world, 1.0);
}

/// Makes WebGPU store what OpenGL would: the bottom row first, and depth halved into 0..1.
/// It mirrors the picture, so front faces wind the other way.
fn to_webgpu_clip(clip: vec4f) -> vec4f {
    return vec4f(clip.x, -clip.y, 0.5 * (clip.z + clip.w), clip.w);
}

/// Where a world point lies in the map: its uv from the first row, and its stored depth.
fn receive_coords(clip_from_world: mat4x4f, world: vec3f) -> vec3f {
    let clip = cast_clip(clip_from_world, world);
    return 0.5 * clip.xyz / clip.w + 0.5;
}
