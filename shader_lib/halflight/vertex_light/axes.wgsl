//! The axes of an MDL or MD2 file, in which Z is up and X is forward, and angles in them. A pair of
//! angles is in degrees: up from level, then from +X toward +Y.
#define_import_path halflight::vertex_light::axes

/// A world vector, with Y up and Z forward, in a file's axes.
fn file_from_world(world: vec3f) -> vec3f {
    return world.zxy;
}

/// A vector in a file's axes, in the world's.
fn world_from_file(file: vec3f) -> vec3f {
    return file.yzx;
}

/// The unit vector at an elevation and an azimuth.
fn direction_at(angles: vec2f) -> vec3f {
    return turn_vector(vec3f(1.0, 0.0, 0.0), angles);
}

/// The elevation and azimuth of a vector of any length. Straight up or down, the azimuth is 0.
fn angles_of(vector: vec3f) -> vec2f {
    let level = length(vector.xy);
    let angles = degrees(vec2f(atan2(vector.z, level), atan2(vector.y, vector.x)));
    return select(vec2f(90.0 * sign(vector.z), 0.0), angles, level > 0.0);
}

/// Turns a model's position or normal: its pitch raises +X, and then its yaw turns it about Z.
fn turn_vector(vector: vec3f, angles: vec2f) -> vec3f {
    // WGSL promises an accurate sine only within half a turn of 0.
    let near = radians(angles - 360.0 * round(angles / 360.0));
    let c = cos(near);
    let s = sin(near);
    let raised = mat2x2f(c.x, s.x, -s.x, c.x) * vector.xz;
    return vec3f(mat2x2f(c.y, s.y, -s.y, c.y) * vec2f(raised.x, vector.y), raised.y);
}
