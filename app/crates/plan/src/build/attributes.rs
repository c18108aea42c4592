//! What a draw's stages take in: a mesh's attributes, and the vertex stage's outputs.

use std::collections::BTreeSet;

use halflight_compiler::{Diagnostic, Program, Scalar, Varying, did_you_mean};
use wgpu_types as wgt;

use super::pass::Run;
use crate::asset::Vertex;
use crate::manifest::Pass;

/// glslViewer's names for the attributes.
const ALIASES: [(&str, &str); 5] = [
    ("a_position", "position"),
    ("a_normal", "normal"),
    ("a_tangent", "tangent"),
    ("a_texcoord", "uv"),
    ("a_color", "color"),
];

/// The attribute that a vertex input of this name takes.
fn source<'a>(pass: &'a Pass, input: &'a str) -> &'a str {
    let renamed = pass.draw.as_ref().and_then(|draw| draw.attributes.get(input));
    let known = ALIASES.into_iter().find(|(alias, _)| *alias == input);
    renamed.map(String::as_str).or(known.map(|(_, name)| name)).unwrap_or(input)
}

/// The names that a vertex input for texture coordinates may have in a pass.
pub fn coordinates(pass: &Pass) -> BTreeSet<String> {
    let renamed = pass.draw.iter().flat_map(|draw| draw.attributes.keys().map(String::as_str));
    let names = renamed
        .chain(ALIASES.map(|(alias, _)| alias))
        .chain(Vertex::ATTRIBUTES.map(|(name, _)| name));
    names.filter(|name| source(pass, name).starts_with("uv")).map(str::to_owned).collect()
}

pub fn attribute(
    run: &Run,
    vertex: &Program,
    input: &Varying,
) -> Result<wgt::VertexAttribute, Diagnostic> {
    let name = source(run.pass, &input.name);
    let fail = |message: String| {
        run.numbers
            .place
            .at("draw")
            .error(message)
            .label(vertex.location.clone(), "this entry point")
    };
    if !run.draws_mesh() {
        return Err(fail(format!(
            "the vertex entry takes `{}` from a vertex buffer, but the pass draws no mesh",
            input.name
        )));
    }
    let names = Vertex::ATTRIBUTES.map(|(name, _)| name);
    let index = names.iter().position(|known| *known == name).ok_or_else(|| {
        fail(format!("a mesh has no attribute `{name}`{}", did_you_mean(name, names))).note(
            format!(
                "it has {}; `draw.attributes` gives one to an input of another name",
                names.join(", ")
            ),
        )
    })?;
    if !input.scalar.is_some_and(Scalar::is_float) {
        return Err(fail(format!("the attribute `{name}` is made of floats")));
    }
    let offset = Vertex::ATTRIBUTES[..index].iter().map(|(_, format)| format.size()).sum();
    Ok(wgt::VertexAttribute {
        format: Vertex::ATTRIBUTES[index].1,
        offset,
        shader_location: input.location,
    })
}

pub fn check_varyings(run: &Run, vertex: &Program, fragment: &Program) -> Result<(), Diagnostic> {
    let describe = |it: &Varying| match fragment.location.file.is_glsl() {
        true => format!("`{}` ({})", it.name, it.shape()),
        false => format!("`@location({}) {}: {}`", it.location, it.name, it.shape()),
    };
    let is_given = |input: &&Varying| {
        vertex.code.outputs.iter().any(|o| {
            (o.location, o.scalar, o.components) == (input.location, input.scalar, input.components)
        })
    };
    let Some(input) = fragment.code.inputs.iter().find(|input| !is_given(input)) else {
        return Ok(());
    };
    let given: Vec<_> = vertex.code.outputs.iter().map(describe).collect();
    let is_lone = run.numbers.place.source.guest.is_some();
    let stage = if is_lone {
        "one file is drawn with Halflight's vertex stage, not its own (that needs a manifest); it"
    } else {
        "the vertex stage"
    };
    Err(Diagnostic::error(format!(
        "the fragment entry takes {}, which the vertex stage does not give",
        describe(input)
    ))
    .at(fragment.location.clone())
    .label(run.numbers.place.at("shader").location(), "in this pass")
    .note(format!(
        "{stage} gives: {}",
        if given.is_empty() { "only the position".to_owned() } else { given.join(", ") }
    )))
}
