//! Rays through the meshes that a manifest marks `traced`, in world space. They run on the adapter's
//! ray queries under the define `HARDWARE_RAYS`, and else on a BVH.
#define_import_path halflight::ray

#import halflight::ray::gather::{BLOCKING, Found, NEAREST, TRANSMITTING, nothing_found}
#import halflight::ray::scene::{color_at, normal_at, surface_of}
#import halflight::ray::walk::walk

/// One of the kinds of surface that add up to `Ray.kinds`. @fixed
const OPAQUE: u32 = 1u;
/// A surface that its alpha cuts holes in. @fixed
const MASKED: u32 = 2u;
/// A surface that is seen through by its alpha. @fixed
const BLENDED: u32 = 4u;
/// An opaque surface that joints move. @fixed
const SKINNED_OPAQUE: u32 = 8u;
/// A masked surface that joints move. @fixed
const SKINNED_MASKED: u32 = 16u;
/// A blended surface that joints move. @fixed
const SKINNED_BLENDED: u32 = 32u;
/// All six kinds. @fixed
const EVERYTHING: u32 = 63u;

/// The points `origin + t * direction`, for t from `near` to `far`. It meets both sides of a triangle.
struct Ray {
    origin: vec3f,
    near: f32,
    direction: vec3f,
    far: f32,
    /// The sum of the kinds of surface that it can meet.
    kinds: u32,
}

/// The surface that a ray met first. Unless `is_hit`, the rest is zero.
struct Hit {
    is_hit: bool,
    t: f32,
    position: vec3f,
    /// Interpolated from the vertices, so it may face away from the ray.
    normal: vec3f,
    /// Base colour × texel × vertex colour, linear, with straight alpha.
    color: vec4f,
    /// The material's factors, without their textures.
    emissive: vec3f,
    metallic: f32,
    roughness: f32,
    kind: u32,
}

/// A ray that meets everything. Lift `origin` off the surface that it starts from.
fn toward(origin: vec3f, direction: vec3f, far: f32) -> Ray {
    return Ray(origin, 0.0, direction, far, EVERYTHING);
}

/// Walks a ray through the traced meshes, and gathers what answers `question`.
fn follow(ray: Ray, question: u32) -> Found {
    var found = nothing_found(ray.far);
    walk(ray.origin, ray.direction, ray.near, ray.kinds, question, &found);
    return found;
}

/// The share of each colour of light that gets from one end of the ray to the other. Each blended
/// surface tints it once, by the rule of `halflight::shadow::translucency`; any other stops it.
fn transmittance(ray: Ray) -> vec3f {
    return follow(ray, TRANSMITTING).throughput;
}

/// Whether anything is in the way. A blended surface counts where its alpha is ½ or more.
fn is_blocked(ray: Ray) -> bool {
    return follow(ray, BLOCKING).is_hit;
}

/// The first surface along the ray, blended or not. It passes through the holes of a mask.
fn nearest(ray: Ray) -> Hit {
    let found = follow(ray, NEAREST);
    if !found.is_hit {
        return Hit();
    }
    let surface = surface_of(found.triangle);
    return Hit(
        true,
        found.far,
        ray.origin + found.far * ray.direction,
        normal_at(found.triangle, found.weights),
        color_at(surface, found.triangle, found.weights),
        surface.emissive,
        surface.metallic,
        surface.roughness,
        surface.kind,
    );
}
