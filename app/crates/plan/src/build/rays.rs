//! Binds the traced meshes to the variables that `halflight::ray` declares.

use halflight_compiler::BindingKind;
use wgpu_types as wgt;

use super::pass::Run;
use crate::traced::{HARDWARE_RAYS, Part};

/// The sampler of the atlas.
pub const SAMPLER: &str = "traced_sampler";
/// A mesh's first triangle must fit in the 24 bits that an instance has for it.
const MAX_TRIANGLES: u64 = 1 << 24;

/// How a variable of this `kind` binds `part`, or why it cannot.
pub fn binding_type(run: &Run, part: Part, kind: &BindingKind) -> Result<wgt::BindingType, String> {
    let context = run.numbers.context;
    let abilities = &context.request.abilities;
    if context.manifest.meshes.values().all(|mesh| mesh.traced.is_none()) {
        return Err("the shader traces rays, but no mesh has `traced = true`".to_owned());
    }
    let traced = run.resources.meshes.iter().filter(|mesh| mesh.is_traced);
    let total = |part: Part| traced.clone().map(|mesh| part.bytes(mesh)).sum::<u64>();
    let triangles = total(Part::Triangles) / Part::Triangles.stride().unwrap_or(1);
    let limit = abilities.limits.max_storage_buffer_binding_size;
    if total(part) > limit || triangles > MAX_TRIANGLES {
        let most = (triangles * limit / total(part).max(limit)).min(MAX_TRIANGLES);
        return Err(format!(
            "the traced meshes have {triangles} triangles, and this adapter has room for {most}"
        ));
    }
    match (part, kind) {
        (Part::Structure, BindingKind::Structure) if !abilities.has_ray_queries => Err(format!(
            "this adapter has no ray queries; trace on the BVH with `--rays bvh`, or switch `{HARDWARE_RAYS}` off"
        )),
        (Part::Structure, BindingKind::Structure) => {
            Ok(wgt::BindingType::AccelerationStructure { vertex_return: false })
        }
        (Part::Atlas, BindingKind::Texture { .. }) => Ok(super::bindings::COLOR_TEXTURE),
        (_, BindingKind::Storage { writable: false, size: 0, stride })
            if *stride == part.stride() =>
        {
            Ok(super::bindings::buffer_type(wgt::BufferBindingType::Storage { read_only: true }))
        }
        _ => {
            Err("this name is the traced meshes', and has its type in `halflight::ray`".to_owned())
        }
    }
}
