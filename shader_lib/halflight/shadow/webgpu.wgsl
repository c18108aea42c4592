//! Shadow maps as WebGPU, Direct3D and Metal have them: depth in 0..1, and rows that run down.
#define_import_path halflight::shadow::webgpu

/// The view matrix of a directional light that shines on `center`, which lands on the origin.
/// `to_light` points at the light and need not be of unit length.
fn light_view(to_light: vec3f, center: vec3f) -> mat4x4f {
    let back = normalize(to_light);
    // Straight overhead, the world's up gives no sideways direction.
    let hint = select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, -1.0), abs(back.y) > 0.999);
    let right = normalize(cross(hint, back));
    let turn = transpose(mat3x3f(right, cross(back, right), back));
    return mat4x4f(
        vec4f(turn[0], 0.0),
        vec4f(turn[1], 0.0),
        vec4f(turn[2], 0.0),
        vec4f(-(turn * center), 1.0),
    );
}

/// Projects the box that reaches `half_size` each way from a light view's origin.
/// Depth is 0 on the side that faces the light.
fn orthographic(half_size: vec3f) -> mat4x4f {
    return mat4x4f(
        vec4f(1.0 / half_size.x, 0.0, 0.0, 0.0),
        vec4f(0.0, 1.0 / half_size.y, 0.0, 0.0),
        vec4f(0.0, 0.0, -0.5 / half_size.z, 0.0),
        vec4f(0.0, 0.0, 0.5, 1.0),
    );
}

/// The `clip_from_world` of a directional light whose map holds the sphere around `center`.
fn directional_light(to_light: vec3f, center: vec3f, radius: f32) -> mat4x4f {
    return orthographic(vec3f(radius)) * light_view(to_light, center);
}

/// Moves a light's view to the nearest whole texel, so that shadows do not crawl as it follows
/// the camera. `texel` is a texel's width and height in world units.
fn snap_to_texels(view: mat4x4f, texel: vec2f) -> mat4x4f {
    let origin = vec4f(round(view[3].xy / texel) * texel, view[3].zw);
    return mat4x4f(view[0], view[1], view[2], origin);
}

/// Where a caster's vertex is drawn.
fn cast_clip(clip_from_world: mat4x4f, world: vec3f) -> vec4f {
    return clip_from_world * vec4f(world, 1.0);
}

/// Where a world point lies in the map: its uv from the top left, and its depth.
fn receive_coords(clip_from_world: mat4x4f, world: vec3f) -> vec3f {
    let clip = cast_clip(clip_from_world, world);
    return clip.xyz / clip.w * vec3f(0.5, -0.5, 1.0) + vec3f(0.5, 0.5, 0.0);
}
