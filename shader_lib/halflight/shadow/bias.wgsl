//! Two cures for a surface that shadows itself. Each is an offset to add to the receiver's world
//! position, so it suits every depth convention. Directions are of unit length, and `reach` is how
//! far the filter looks, in world units.
#define_import_path halflight::shadow::bias

/// Toward the light, by the depth that a surface at this slant gains over `reach`.
/// The slant's tangent grows without bound at grazing light, so it stops at `max_slope`.
fn slope_scaled(normal: vec3f, to_light: vec3f, reach: f32, max_slope: f32) -> vec3f {
    let cosine = clamp(dot(normal, to_light), 1e-3, 1.0);
    return to_light * reach * min(sqrt(1.0 - cosine * cosine) / cosine, max_slope);
}

/// Off the surface, by the sine of the light's angle from the normal (Holbert, 2011).
fn normal_offset(normal: vec3f, to_light: vec3f, reach: f32) -> vec3f {
    return normal * reach * length(cross(normal, to_light));
}
