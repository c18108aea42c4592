//! Model files.

mod accessor;
mod gltf;
mod gltf_material;
mod keyframed;
mod md2;
mod mdl;
mod obj;

use std::path::Path;
use std::sync::Arc;

use halflight_plan::asset::Model;

use crate::has_extension;

/// The most vertices that a model may have, each instance of a mesh counted.
const MAX_VERTICES: usize = 1 << 24;

/// Gives the file at a path from the model's own folder.
pub type Reader<'a> = dyn FnMut(&str) -> Result<Arc<[u8]>, String> + 'a;

pub fn is_model(path: impl AsRef<Path>) -> bool {
    has_extension(path, &["obj", "gltf", "glb", "mdl", "md2"])
}

pub fn decode(path: &str, bytes: &[u8], read: &mut Reader) -> Result<Model, String> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let model = match is_model(path) {
        true if has_extension(path, &["obj"]) => obj::decode(bytes, read)?,
        true if has_extension(path, &["mdl"]) => mdl::decode(bytes, read)?,
        true if has_extension(path, &["md2"]) => md2::decode(bytes, read)?,
        true => gltf::decode(bytes, read)?,
        false => {
            return Err("a model is an `.obj`, `.gltf`, `.glb`, `.mdl` or `.md2` file".to_owned());
        }
    };
    check_size(model.primitives.iter().map(|primitive| primitive.geometry.vertices.len()).sum())?;
    if model.primitives.is_empty() {
        return Err("it holds no triangles".to_owned());
    }
    let model = model.measured();
    let is_finite = model.bounds.iter().all(|corner| corner.is_finite());
    is_finite.then_some(model).ok_or_else(|| "a position in it is infinite".to_owned())
}

fn check_size(vertices: usize) -> Result<(), String> {
    match vertices <= MAX_VERTICES {
        true => Ok(()),
        false => {
            Err(format!("{vertices} vertices is over the limit of {MAX_VERTICES} for a model"))
        }
    }
}
