//! GLSL's combined samplers as a texture and a sampler, read with rows that run from the bottom.
//!
//! Textures are stored top row first for every language. So each texture function is one of
//! `functions.glsl`'s, which turns the row over.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::words::{Word, closing, split_at_commas, text, words};

const FUNCTIONS: &str = include_str!("functions.glsl");

static NAMES: LazyLock<BTreeSet<&str>> =
    LazyLock::new(|| FUNCTIONS.lines().filter_map(|line| line.split([' ', '(']).nth(1)).collect());

/// Whether a name is that of a scalar, vector or matrix type.
pub fn is_value_type(name: &str) -> bool {
    let sized =
        ["vec", "ivec", "uvec", "bvec", "mat"].iter().filter_map(|start| name.strip_prefix(start));
    matches!(name, "float" | "int" | "uint" | "bool")
        || sized.into_iter().any(|size| {
            !size.is_empty() && size.split('x').all(|side| matches!(side, "2" | "3" | "4"))
        })
}

/// The texture's type and the sampler's, for the type of a combined sampler.
pub fn parts(ty: &str) -> Option<(String, &'static str)> {
    let (kind, rest) =
        ty.split_once("sampler").filter(|(kind, _)| matches!(*kind, "" | "i" | "u"))?;
    let dimension = rest.trim_end_matches("Shadow");
    let sampler = if dimension.len() < rest.len() { "samplerShadow" } else { "sampler" };
    ["2D", "3D", "Cube", "2DArray"]
        .contains(&dimension)
        .then(|| (format!("{kind}texture{dimension}"), sampler))
}

pub fn sampler_name(texture: &str) -> String {
    format!("{texture}_sampler")
}

pub fn declaration(ty: &str, name: &str) -> String {
    let (texture, sampler) = parts(ty).unwrap_or_default();
    format!(
        "layout(binding = 0) uniform {texture} {name}; layout(binding = 0) uniform {sampler} {};",
        sampler_name(name)
    )
}

/// The function of `functions.glsl` that a built-in one is.
fn replacement(name: &str) -> Option<String> {
    let modern = match name {
        "texture2D" | "texture3D" | "textureCube" => "texture",
        "texture2DLod" | "texture2DLodEXT" | "texture3DLod" | "textureCubeLod"
        | "textureCubeLodEXT" => "textureLod",
        "texture2DGrad" | "texture2DGradEXT" => "textureGrad",
        "texture2DProj" => "textureProj",
        other => other,
    };
    let ours = format!("halflight_{modern}");
    NAMES.contains(&*ours).then_some(ours)
}

/// Gives each sampler its partner, and the texture functions their replacements, which come first.
/// `own` are the functions that the shader declares.
pub fn rewrite(
    input: &[Word],
    globals: &BTreeSet<String>,
    own: &BTreeSet<String>,
    has_derivatives: bool,
) -> Vec<Word> {
    let (mut output, mut called) = (Vec::with_capacity(input.len()), BTreeSet::new());
    // Of the function that is being read: its sampler parameters, and where it ends.
    let (mut parameters, mut end) = (BTreeSet::new(), 0);
    let mut skipped = 0;
    for (at, word) in input.iter().enumerate() {
        let (before, next) = (text(input, at.wrapping_sub(1)), text(input, at + 1));
        if at >= end && &*word.text == "(" {
            let close = closing(input, at);
            (parameters, end) = (
                BTreeSet::new(),
                if text(input, close + 1) == "{" { closing(input, close + 1) } else { close },
            );
        }
        let is_argument = matches!(before, "(" | ",") && matches!(next, ")" | ",");
        let is_plain_matrix = || {
            &*word.text == "mat2"
                && (at >= end
                    || split_at_commas(&input[at + 2..closing(input, at + 1).max(at + 2)]).len()
                        > 1)
        };
        let replaced = (next == "(").then(|| replacement(&word.text)).flatten().filter(|_| {
            !own.contains(&*word.text)
                && before != "."
                && at + 2 < input.len()
                && !is_plain_matrix()
        });
        match (parts(&word.text), replaced) {
            _ if at < skipped => {}
            (Some((texture, sampler)), _)
                if at < end && input.get(at + 1).is_some_and(Word::is_name) =>
            {
                parameters.insert(next);
                output.extend(
                    word.becomes(&format!("{texture} {next}, {sampler} {}", sampler_name(next))),
                );
                skipped = at + 2;
            }
            (_, Some(ours)) => {
                output.extend(word.becomes(&ours));
                called.insert(ours);
            }
            _ if is_argument
                && (parameters.contains(&*word.text) || globals.contains(&*word.text)) =>
            {
                output.extend(word.becomes(&format!(
                    "{}, {}",
                    word.text,
                    sampler_name(&word.text)
                )));
            }
            _ => output.push(word.clone()),
        }
    }
    let is_needed = |line: &&str| {
        let stage = if has_derivatives { "// vertex" } else { "// fragment" };
        !line.ends_with(stage)
            && called
                .iter()
                .any(|name| line.split('(').next().is_some_and(|head| head.ends_with(name)))
    };
    let needed: Vec<_> = FUNCTIONS.lines().filter(is_needed).collect();
    [words(&needed.join("\n"), None), output].concat()
}
