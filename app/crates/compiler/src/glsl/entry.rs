//! Writes the entry point that hands a GLSL shader its inputs, and gives back its outputs.

use std::collections::BTreeMap;

use naga::ShaderStage;

use super::declarations::Role;
use super::lower::Named;
use crate::{Inputs, Shape};

/// What naga's own entry point becomes. It sets the variables' first values, and calls the author's.
pub const BODY: &str = "halflight_body";
/// For an input that the vertex stage does not give. The plan names it in its error.
const NO_LOCATION: u32 = 31;

/// One scalar or vector of an input or output.
struct Slot {
    /// As the author would write it, and as the WGSL has it.
    name: String,
    place: String,
    attributes: String,
    ty: String,
    /// What an input's place is set to.
    input: Option<String>,
}

fn leaves(shape: &Shape, path: &str) -> Vec<(String, Shape)> {
    match shape {
        Shape::Scalar(_) | Shape::Vector(..) => vec![(path.to_owned(), shape.clone())],
        _ => shape
            .parts()
            .iter()
            .flat_map(|part| leaves(&part.shape, &shape.path_to(path, part)))
            .collect(),
    }
}

fn built_in(safe: &str, named: &Named) -> Option<Slot> {
    let (attributes, is_input) = match named.glsl.strip_prefix("halflight_")? {
        name @ ("position" | "vertex_index" | "instance_index") => {
            (format!("@builtin({name})"), true)
        }
        "gl_FrontFacing" => ("@builtin(front_facing)".to_owned(), true),
        "gl_FragDepth" => ("@builtin(frag_depth)".to_owned(), false),
        name => (format!("@location({})", name.strip_prefix("gl_FragData")?), false),
    };
    let name = format!("{}_", named.glsl.trim_start_matches("halflight_"));
    let input = is_input.then(|| name.clone());
    Some(Slot { name, place: safe.to_owned(), attributes, ty: named.shape.as_ref()?.wgsl(), input })
}

/// Where the library's vertex stages give an input, going by its type and its name, and its size there.
fn from_library(name: &str, size: usize) -> (u32, usize) {
    let known = [("normal", 1, 3), ("pos", 2, 3), ("tangent", 3, 4), ("color", 4, 4)];
    let found = known.into_iter().find(|(part, ..)| name.to_lowercase().contains(part));
    match size {
        2 => (0, 2),
        3 | 4 => found.map_or((NO_LOCATION, size), |(_, location, size)| (location, size)),
        _ => (NO_LOCATION, size),
    }
}

/// The entry point, and the location of each output by its name.
pub fn write(
    names: &BTreeMap<String, Named>,
    stage: ShaderStage,
    inputs: &Inputs,
) -> (String, BTreeMap<String, u32>) {
    let mut slots: Vec<_> =
        names.iter().filter_map(|(safe, named)| built_in(safe, named)).collect();
    let mut ordered: Vec<_> = names.iter().collect();
    ordered.sort_by_key(|(_, named)| named.declared.order);
    let explicit = |is_input: bool| {
        let ends = ordered.iter().filter_map(move |(_, named)| match named.declared.role {
            Role::Varying { is_input: own, location, .. } if own == is_input => {
                Some(location? + leaves(named.shape.as_ref()?, "").len() as u32)
            }
            _ => None,
        });
        ends.max().unwrap_or_default()
    };
    let (mut next, mut outputs) = ([explicit(false), explicit(true)], BTreeMap::new());
    for (safe, named) in &ordered {
        let (Role::Varying { is_input, key, location, is_flat }, Some(shape)) =
            (&named.declared.role, &named.shape)
        else {
            continue;
        };
        for ((path, shape), offset) in leaves(shape, "").into_iter().zip(0..) {
            let key = format!("{key}{path}");
            let (paired, size, is_turned) = match inputs {
                Inputs::Glsl(given) if *is_input => {
                    (Some(given.get(&key).copied().unwrap_or(NO_LOCATION)), shape.count(), false)
                }
                Inputs::Library if *is_input => {
                    let (location, size) = from_library(&key, shape.count());
                    (Some(location), size, size == 2)
                }
                Inputs::Mesh(coordinates) => {
                    (None, shape.count(), *is_input && coordinates.contains(&key))
                }
                _ => (None, shape.count(), false),
            };
            let free = &mut next[usize::from(*is_input)];
            let location = location
                .map(|first| first + offset)
                .or(paired)
                .unwrap_or_else(|| std::mem::replace(free, *free + 1));
            let is_between_stages = *is_input == (stage == ShaderStage::Fragment);
            let is_flat = is_between_stages
                && (*is_flat || shape.scalar().is_some_and(|scalar| !scalar.is_float()));
            let attributes = format!(
                "@location({location}){}",
                if is_flat { " @interpolate(flat)" } else { "" }
            );
            let mut name = key.replace(['.', '['], "_").replace(']', "");
            name.extend(super::modules::is_reserved(&name).then_some('_'));
            outputs.extend((!is_input).then_some((key, location)));
            // Textures are read from the bottom up, so their coordinates are turned over too.
            let value = match (size, shape.count()) {
                (3, 4) => format!("vec4f({name}, 1.0)"),
                (4, 3) => format!("{name}.xyz"),
                (2.., _) if is_turned => format!("{name}; {safe}{path}.y = 1.0 - {name}.y"),
                _ => name.clone(),
            };
            let ty = if size == shape.count() { shape.wgsl() } else { format!("vec{size}f") };
            slots.push(Slot {
                name,
                place: format!("{safe}{path}"),
                attributes,
                ty,
                input: is_input.then_some(value),
            });
        }
    }
    if stage == ShaderStage::Vertex {
        let clip = names
            .iter()
            .find(|(_, named)| named.glsl == "halflight_gl_Position")
            .map_or("vec4f()", |(safe, _)| safe);
        // OpenGL's depth runs from -w to w.
        let place = format!("vec4f({clip}.xy, 0.5 * ({clip}.z + {clip}.w), {clip}.w)");
        slots.push(Slot {
            name: "halflight_clip".to_owned(),
            place,
            attributes: "@builtin(position)".to_owned(),
            ty: "vec4f".to_owned(),
            input: None,
        });
    }
    let (inputs, results): (Vec<_>, Vec<_>) = slots.iter().partition(|slot| slot.input.is_some());
    let list = |slots: &[&Slot], item: fn(&Slot) -> String| {
        slots.iter().map(|slot| item(slot)).collect::<Vec<_>>().join(", ")
    };
    let member: fn(&Slot) -> String =
        |slot| format!("{} {}: {}", slot.attributes, slot.name, slot.ty);
    let stores: String = inputs
        .iter()
        .filter_map(|slot| Some(format!("    {} = {};\n", slot.place, slot.input.as_ref()?)))
        .collect();
    let (mut output, mut arrow, mut end) = (String::new(), "", String::new());
    if !results.is_empty() {
        output = format!("struct HalflightOutput {{ {} }}\n", list(&results, member));
        (arrow, end) = (
            " -> HalflightOutput",
            format!("    return HalflightOutput({});\n", list(&results, |slot| slot.place.clone())),
        );
    }
    let stage = if stage == ShaderStage::Vertex { "vertex" } else { "fragment" };
    (
        format!(
            "{output}@{stage}\nfn entry({}){arrow} {{\n{stores}    {BODY}();\n{end}}}\n",
            list(&inputs, member)
        ),
        outputs,
    )
}
