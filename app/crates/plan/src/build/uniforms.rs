//! Fills a uniform from frame values and from the values that the user sets.

use std::sync::Arc;

use halflight_compiler::{BindingKind, Diagnostic, Program, Shape, Supplied, did_you_mean, export};
use serde_json::Value as Json;

use super::{Context, Place};
use crate::manifest::Manifest;
use crate::{Bound, Fill, FrameValue};

const FRAME: &str = "halflight::frame::frame";
pub const MATERIAL: &str = "halflight::mesh::material";
/// The library's uniforms, which are always filled in.
pub const SUPPLIED: [&str; 4] = [FRAME, MATERIAL, export::FRAME, export::MATERIAL];

struct Mapping {
    /// `view.time`
    field: String,
    /// Its keys in the manifest.
    keys: Vec<String>,
    value: FrameValue,
    count: usize,
}

/// The `[uniforms]` table.
pub struct Mappings(Vec<Mapping>);

fn frame_value(name: &str) -> Option<(FrameValue, usize)> {
    FrameValue::ALL
        .iter()
        .find(|(_, known, _)| *known == name)
        .map(|&(value, _, count)| (value, count))
}

impl Mappings {
    pub fn new(manifest: &Manifest, root: &Place) -> Result<Self, Diagnostic> {
        let mut mappings = Vec::new();
        let mut pending: Vec<_> = manifest
            .uniforms
            .iter()
            .map(|(key, json)| (root.at("uniforms").at(key), json))
            .collect();
        while let Some((place, json)) = pending.pop() {
            if let Json::Object(fields) = json {
                pending.extend(fields.iter().map(|(key, json)| (place.at(key), json)));
                continue;
            }
            let name =
                json.as_str().map(|name| name.trim_start_matches("frame.")).unwrap_or_default();
            let (value, count) = frame_value(name).ok_or_else(|| {
                let known: Vec<_> = FrameValue::ALL.iter().map(|(_, name, _)| *name).collect();
                place
                    .error(format!("{json} is not a frame value{}", did_you_mean(name, &known)))
                    .note(format!("the frame values are: {}", known.join(", ")))
            })?;
            mappings.push(Mapping {
                field: place.path[1..].join("."),
                keys: place.path,
                value,
                count,
            });
        }
        Ok(Self(mappings))
    }

    /// All that does not become a slider.
    pub fn supplied(&self, manifest: &Manifest) -> Supplied {
        let bound = manifest.passes.iter().flat_map(|pass| pass.bind.keys());
        let previous = manifest.buffers.keys().map(|name| format!("{name}_previous"));
        let named =
            self.0.iter().map(|mapping| &mapping.field).chain(manifest.buffers.keys()).chain(bound);
        named.cloned().chain(previous).chain(SUPPLIED.map(str::to_owned)).collect()
    }

    /// Reports the mappings that fit no uniform.
    pub fn check(&self, context: &Context, programs: &[Vec<Arc<Program>>]) -> Vec<Diagnostic> {
        // A host offers its values to whichever shader it is given.
        if context.root.source.guest.is_some() {
            return Vec::new();
        }
        let mut fields = Vec::new();
        for program in programs.iter().flatten().filter(|_| !self.0.is_empty()) {
            for (binding, variable) in program.code.bindings.iter().zip(&program.variables) {
                if let (BindingKind::Uniform { shape: Some(shape), .. }, Some((key, _))) =
                    (&binding.kind, variable)
                {
                    let leaves = leaves(shape).into_iter();
                    fields.extend(leaves.flat_map(|leaf| {
                        [&binding.name, key].map(|name| format!("{name}{}", leaf.path))
                    }));
                }
            }
        }
        let unmatched = self.0.iter().filter(|mapping| !fields.contains(&mapping.field));
        let report = |Mapping { field, keys, .. }: &Mapping| {
            let variable = |field: &'_ str| field.split('.').next().map(str::to_owned);
            let message =
                format!("no pass uses a uniform field `{field}`{}", did_you_mean(field, &fields));
            // A uniform may fall out of use in the middle of an edit; a field cannot.
            let is_used = fields.iter().any(|known| variable(known) == variable(field));
            let diagnostic =
                if is_used { Diagnostic::error(message) } else { Diagnostic::warning(message) };
            diagnostic.at(Place { path: keys.clone(), ..context.root }.location())
        };
        unmatched.map(report).collect()
    }
}

/// A part of a uniform that is not a struct.
pub struct Leaf {
    /// `.light.color`, or empty for the whole.
    pub path: String,
    pub offset: usize,
    shape: Shape,
    /// Which top-level field it is in.
    top: usize,
}

pub fn leaves(shape: &Shape) -> Vec<Leaf> {
    let Shape::Struct { fields, .. } = shape else {
        return vec![Leaf { path: String::new(), offset: 0, shape: shape.clone(), top: 0 }];
    };
    let mut found = Vec::new();
    for (top, field) in fields.iter().enumerate() {
        found.extend(leaves(&field.shape).into_iter().map(|leaf| Leaf {
            path: format!(".{}{}", field.name, leaf.path),
            offset: field.offset + leaf.offset,
            top,
            ..leaf
        }));
    }
    found
}

/// Fields that the code never reads stay zero, so that they cannot make a pass run.
pub fn fill(
    context: &Context,
    [name, key]: [&str; 2],
    shape: &Shape,
    size: u64,
    fields_read: Option<&[usize]>,
    is_glsl: bool,
) -> Result<Bound, Diagnostic> {
    let (mut bytes, mut fills) = (vec![0; size as usize], Vec::new());
    for Leaf { path, offset, shape, top } in leaves(shape) {
        let is_read = fields_read.is_none_or(|fields| fields.contains(&top));
        let names = |mapping: &&Mapping| {
            [name, key].iter().any(|name| mapping.field.strip_prefix(name) == Some(&path))
        };
        let mut value = frame_value(path.trim_start_matches('.'))
            .filter(|_| key == FRAME || name == export::FRAME)
            .map(|(value, _)| value);
        if let Some(mapping) = context.mappings.0.iter().find(names) {
            let fits = shape.count() == mapping.count
                || matches!(shape, Shape::Vector(_, size) if (2..size).contains(&mapping.count));
            Place { path: mapping.keys.clone(), ..context.root }.require(fits, || {
                format!(
                    "`{}` has the type {shape}, but this frame value has {} numbers",
                    mapping.field, mapping.count
                )
            })?;
            value = Some(if is_glsl { mapping.value.for_opengl() } else { mapping.value });
        }
        match (value, context.catalogue.get(&format!("{key}{path}"))) {
            _ if !is_read => {}
            (Some(value), _) => fills.push(Fill { offset, shape, value }),
            (None, Some(constant)) => shape.write_bytes(&constant.value, &mut bytes[offset..]),
            (None, None) => {}
        }
    }
    Ok(Bound::Uniform { bytes, fills })
}
