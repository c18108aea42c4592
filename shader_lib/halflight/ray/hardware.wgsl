//! Finds the triangles that a ray crosses by the adapter's ray queries. With naga_oil's `Composer`
//! it needs the capability `RAY_QUERY`.
enable wgpu_ray_query;
#define_import_path halflight::ray::hardware

#import halflight::ray::gather::{Found, offer}

// One instance for each mesh, whose custom data is the index of its first triangle.
@group(2) @binding(6) var traced_structure: acceleration_structure;

/// Offers `found` the triangles that the ray crosses, until it has its answer.
fn query(origin: vec3f, direction: vec3f, near: f32, kinds: u32, question: u32, found: ptr<function, Found>) {
    var search: ray_query;
    let ray = RayDesc(RAY_FLAG_FORCE_NO_OPAQUE, kinds, max(near, 0.0), (*found).far, origin, direction);
    rayQueryInitialize(&search, traced_structure, ray);
    while rayQueryProceed(&search) {
        let it = rayQueryGetCandidateIntersection(&search);
        let weights = vec3f(1.0 - it.barycentrics.x - it.barycentrics.y, it.barycentrics);
        if offer(found, question, kinds, it.instance_custom_data + it.primitive_index, it.t, weights) {
            rayQueryConfirmIntersection(&search);
        }
        if (*found).is_final {
            break;
        }
    }
}
