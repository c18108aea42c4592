//! Shadow maps as the Recoil engine has them. Its view matrix does the scaling, to x and y in
//! −½..½ and z in 0..1. Shaders add the ½ themselves, and only casters apply the projection.
#define_import_path halflight::shadow::recoil

/// Recoil's view matrix for the box that reaches `half_size` each way from `light_view`'s origin.
fn scaled_view(light_view: mat4x4f, half_size: vec3f) -> mat4x4f {
    let scale = 0.5 / half_size;
    return mat4x4f(
        vec4f(scale.x, 0.0, 0.0, 0.0),
        vec4f(0.0, scale.y, 0.0, 0.0),
        vec4f(0.0, 0.0, -scale.z, 0.0),
        vec4f(0.0, 0.0, 0.5, 1.0),
    ) * light_view;
}

/// Recoil's projection, from the unit cube to clip space: (2x − 1, 2y − 1, z).
fn cube_projection() -> mat4x4f {
    return mat4x4f(
        vec4f(2.0, 0.0, 0.0, 0.0),
        vec4f(0.0, 2.0, 0.0, 0.0),
        vec4f(0.0, 0.0, 1.0, 0.0),
        vec4f(-1.0, -1.0, 0.0, 1.0),
    );
}

/// Where a caster's vertex is drawn.
fn cast_clip(view: mat4x4f, projection: mat4x4f, world: vec3f) -> vec4f {
    return projection * (view * vec4f(world, 1.0) + vec4f(0.5, 0.5, 0.0, 0.0));
}

/// The usual mistake: the plain product, which draws every caster half a map from its place.
fn bare_product_clip(view: mat4x4f, projection: mat4x4f, world: vec3f) -> vec4f {
    return projection * view * vec4f(world, 1.0);
}

/// Where a world point lies in the map: Recoil's uv, whose rows run up, and its depth.
fn receive_coords(view: mat4x4f, world: vec3f) -> vec3f {
    return (view * vec4f(world, 1.0)).xyz + vec3f(0.5, 0.5, 0.0);
}

/// Turns `receive_coords` into a lookup in a map that WebGPU drew, whose rows run down.
fn flip_row(coords: vec3f) -> vec3f {
    return vec3f(coords.x, 1.0 - coords.y, coords.z);
}
