//! What an engine must know to feed an exported shader, as JSON.

use naga::{AddressSpace, GlobalVariable, Module, ShaderStage, TypeInner};
use serde_json::{Value as Json, json};

use crate::ir::reflect;
use crate::{Shape, Varying};

/// The entry point that is called `name` in the module, and `written` in the file.
pub fn entry(module: &Module, name: &str, written: &str) -> Json {
    let Some(entry) = module.entry_points.iter().find(|entry| entry.name == name) else {
        return Json::Null;
    };
    let (inputs, outputs) = reflect::varyings(module, &entry.function);
    let list = |varyings: Vec<Varying>| {
        Json::from_iter(varyings.iter().map(|it| json!({ "name": it.name, "location": it.location, "type": it.shape().to_string() })))
    };
    let stage = format!("{:?}", entry.stage).to_lowercase();
    let mut json = json!({ "name": written, "stage": stage, "inputs": list(inputs), "outputs": list(outputs) });
    if entry.stage == ShaderStage::Compute {
        json["workgroup_size"] = json!(entry.workgroup_size);
    }
    json
}

/// `uniform`, `storage`, `texture`, `storage_texture` or `sampler`, and whether it may be written.
pub fn kind(module: &Module, variable: &GlobalVariable) -> (&'static str, bool) {
    let stores = |access: naga::StorageAccess| access.contains(naga::StorageAccess::STORE);
    match (variable.space, &module.types[variable.ty].inner) {
        (AddressSpace::Uniform, _) => ("uniform", false),
        (AddressSpace::Storage { access }, _) => ("storage", stores(access)),
        (_, &TypeInner::Image { class: naga::ImageClass::Storage { access, .. }, .. }) => {
            ("storage_texture", stores(access))
        }
        (_, TypeInner::Sampler { .. }) => ("sampler", false),
        _ => ("texture", false),
    }
}

pub fn binding(module: &Module, variable: &GlobalVariable) -> Option<Json> {
    use naga::common::wgsl::TypeContext;
    let (place, (kind, writable)) = (variable.binding?, kind(module, variable));
    let ty = module.to_ctx().type_to_string(variable.ty);
    let mut json = json!({ "name": variable.name, "group": place.group, "binding": place.binding, "kind": kind, "type": ty, "writable": writable });
    if let Some(shape) = reflect::contents(module, variable.ty) {
        json["bytes"] = json!(module.types[variable.ty].inner.size(module.to_ctx()));
        json["fields"] = fields(&shape);
    }
    Some(json)
}

/// Those of a struct, or of an array's element.
fn fields(shape: &Shape) -> Json {
    match shape {
        Shape::Struct { fields: own, .. } => {
            let field = |it: &crate::Field| {
                let mut json =
                    json!({ "name": it.name, "offset": it.offset, "type": it.shape.to_string() });
                if it.shape.scalar().is_none() {
                    json["fields"] = fields(&it.shape);
                }
                json
            };
            own.iter().map(field).collect()
        }
        Shape::Array { element, .. } => fields(element),
        _ => json!([]),
    }
}
