//! Coloured shadows by rays, under the same options as the maps. It imports `halflight::ray`, so
//! the casters are the manifest's `traced` meshes. Positions are in world space.
#define_import_path halflight::shadow::traced

#import halflight::ray
#import halflight::shadow::casters::{AVATARS_BLOCK, AVATARS_TINT, TRANSLUCENT_SHADOWS}

/// How far off its surface a shadow ray starts, in world units. @range(0, 0.1)
const RAY_BIAS: f32 = 0.01;

/// The share of a light that reaches `world`, from `gap` away along the unit vector `to_light`.
/// `normal` may face either way, and is 0 for a point in the air.
fn transmittance(world: vec3f, normal: vec3f, to_light: vec3f, gap: f32) -> vec3f {
    let origin = world + RAY_BIAS * faceForward(normal, -to_light, normal);
    let path = ray::Ray(origin, 0.0, to_light, gap, caster_kinds());
    if TRANSLUCENT_SHADOWS {
        return ray::transmittance(path);
    }
    return vec3f(f32(!ray::is_blocked(path)));
}

/// The kinds of surface that cast shadows, as a `Ray` takes them.
fn caster_kinds() -> u32 {
    return ray::OPAQUE + ray::MASKED + ray::BLENDED
        + u32(AVATARS_BLOCK) * (ray::SKINNED_OPAQUE + ray::SKINNED_MASKED)
        + u32(AVATARS_TINT) * ray::SKINNED_BLENDED;
}
