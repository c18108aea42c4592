//! Puts a shader's module-scope declarations into the form that naga reads, and notes what each is.
//!
//! naga folds a constant into its uses, and knows no loose uniforms. So sliders, uniforms, inputs and
//! outputs all become plain variables here, and take their true form once they are WGSL.

use std::collections::{BTreeMap, BTreeSet};

use naga::ShaderStage;

use super::preprocess::Text;
use super::words::{Place, Word, closing, place_of, split_at_commas, text, words};
use super::{sampling, supplied};
use crate::Diagnostic;

/// What the constant that holds a slider's value is called, before the variable's name.
pub const VALUE: &str = "halflight_value_";
/// What the author's `main` is called, since naga's is ours.
pub const MAIN: &str = "halflight_main";
/// What a block's type is called, after the block's name.
pub const BLOCK: &str = "_block";
/// Words that mean nothing here.
const DROPPED: [&str; 7] =
    ["highp", "mediump", "lowp", "invariant", "precise", "smooth", "centroid"];
/// Names that older GLSL leaves to the author, and the version that naga reads does not.
const RESERVED: [&str; 9] = [
    "sample",
    "sampler",
    "patch",
    "shared",
    "volatile",
    "coherent",
    "restrict",
    "readonly",
    "writeonly",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// With the place of its value, if that is written out.
    Slider(Option<Place>),
    /// A constant that the code's form depends on.
    Fixed,
    Uniform,
    /// `is_input` or else an output. `key` pairs it with the other stage's.
    Varying {
        is_input: bool,
        key: String,
        location: Option<u32>,
        is_flat: bool,
    },
    Other,
}

#[derive(Clone, Debug)]
pub struct Declared {
    /// As the author wrote it.
    pub name: String,
    pub role: Role,
    /// Whether it is a `uniform`, which all stages and passes share by its name.
    pub is_shared: bool,
    pub name_place: Option<Place>,
    pub whole: Option<Place>,
    /// Among the shader's declarations.
    pub order: usize,
}

#[derive(Default)]
pub struct Adapted {
    pub words: Vec<Word>,
    /// By the name that naga sees.
    pub declared: BTreeMap<String, Declared>,
    /// The supplied uniforms that the shader declares, each with its type there.
    pub redeclared: BTreeMap<String, String>,
    /// Every name in the shader.
    pub mentioned: BTreeMap<String, usize>,
    pub functions: BTreeSet<String>,
    /// The statements that give variables their first values, in order.
    pub setters: Vec<String>,
    /// The names of textures, which each bring a sampler along.
    pub samplers: BTreeSet<String>,
}

/// The module-scope declarations and functions.
fn statements(words: &[Word]) -> Vec<&[Word]> {
    let (mut found, mut start, mut at) = (Vec::new(), 0, 0);
    while at < words.len() {
        let is_body = text(words, at) == "{" && text(words, at.wrapping_sub(1)) == ")";
        if matches!(text(words, at), "(" | "[" | "{") {
            at = closing(words, at);
        }
        at += 1;
        if is_body || text(words, at - 1) == ";" || at == words.len() {
            found.extend(Some(&words[start..at]).filter(|run| text(run, 0) != ";"));
            start = at;
        }
    }
    found
}

/// The words that must be constant: lengths of arrays, case labels and layouts, and all that the
/// constants among them are computed from.
fn structural(all: &[Word]) -> Vec<&Word> {
    let mut found = Vec::new();
    for at in 0..all.len() {
        let before = |back: usize| {
            all.get(at.wrapping_sub(back))
                .filter(|word| word.is_name() && !matches!(&*word.text, "return" | "else" | "do"))
        };
        let end = match text(all, at) {
            // `float a[N]`, `float[N] a`, `float[N](…)`, and a second `, b[N];` after a first.
            "[" => {
                let end = closing(all, at);
                let is_typed =
                    all.get(end + 1).is_some_and(|next| next.is_name() || &*next.text == "(");
                let is_second = text(all, at.wrapping_sub(2)) == ","
                    && matches!(text(all, end + 1), ";" | ",")
                    && text(all, at.wrapping_sub(3)) == "]";
                if before(1).is_some() && (before(2).is_some() || is_typed || is_second) {
                    end
                } else {
                    at
                }
            }
            "layout" => closing(all, at + 1),
            "case" => (at..all.len()).find(|&end| text(all, end) == ":").unwrap_or(at),
            _ => at,
        };
        found.extend(all.get(at + 1..end).unwrap_or_default());
    }
    let mut names: BTreeSet<_> =
        found.iter().filter(|word| word.is_name()).map(|word| &word.text).collect();
    for at in (0..all.len()).rev().filter(|&at| text(all, at) == "const") {
        let end = (at..all.len()).find(|&end| text(all, end) == ";").unwrap_or(at);
        for run in split_at_commas(&all[at..end]) {
            let Some(equals) = run
                .iter()
                .position(|word| &*word.text == "=")
                .filter(|&at| at > 0 && names.contains(&run[at - 1].text))
            else {
                continue;
            };
            found.extend(&run[equals..]);
            names.extend(run[equals..].iter().map(|word| &word.text));
        }
    }
    found
}

struct Adapter<'a> {
    adapted: Adapted,
    stage: ShaderStage,
    files: &'a [std::sync::Arc<crate::SourceFile>],
    fixed: BTreeSet<String>,
    structs: BTreeSet<String>,
    textures: BTreeSet<String>,
}

pub fn adapt(source: &mut Text, stage: ShaderStage) -> Result<Adapted, Diagnostic> {
    let mut all = super::flow::with_lengths(&source.words);
    all.retain(|word| word.number.is_some() || !DROPPED.contains(&&*word.text));
    super::flow::hide_zero_divisors(&mut all);
    let is_unknown =
        |word: &Word| word.text.starts_with("gl_") && !supplied::is_built_in(&word.text);
    let unknown = || {
        all.iter()
            .position(is_unknown)
            .map(|at| (at, format!("`{}` is not supported", all[at].text)))
    };
    if let Some((at, why)) =
        crate::wgsl::items::too_deep(all.iter().map(|word| &*word.text)).or_else(unknown)
    {
        return Err(Diagnostic::error(why)
            .at(all[at].place.as_ref().map(|place| place.locate(&source.files))));
    }
    let needed = structural(&all);
    needed
        .iter()
        .filter_map(|word| word.number)
        .for_each(|index| source.numerics[index].is_structural = true);
    let fixed = needed.iter().map(|word| word.text.to_string()).collect();
    let mut adapter = Adapter {
        adapted: Adapted::default(),
        stage,
        files: &source.files,
        fixed,
        structs: BTreeSet::new(),
        textures: all
            .windows(2)
            .filter(|pair| text(pair, 0) == "sampler2D")
            .map(|pair| pair[1].text.to_string())
            .collect(),
    };

    // A numeric macro is a slider, unless the code's form depends on it: then it is a switch.
    let (mut spelt, mut used) = (Vec::with_capacity(all.len()), BTreeSet::new());
    for (at, word) in all.iter().enumerate() {
        match word.number.map(|index| (index, &source.numerics[index])) {
            Some((_, numeric)) if numeric.is_structural => {
                source
                    .switches
                    .extend((numeric.ty == "int").then(|| (word.text.to_string(), true)));
                spelt.extend(
                    numeric
                        .body
                        .iter()
                        .map(|part| Word { place: word.place.clone(), ..part.clone() }),
                );
            }
            Some((index, _)) => {
                used.insert(index);
                // `a N`, where N is `-1`, is a subtraction.
                let follows_value = all.get(at.wrapping_sub(1)).is_some_and(|it| {
                    it.is_number()
                        || matches!(&*it.text, ")" | "]")
                        || it.is_name() && !matches!(&*it.text, "return" | "else")
                });
                spelt.extend(word.becomes(&format!(
                    "{}halflight_define_{index}",
                    if follows_value { "+" } else { "" }
                )));
            }
            None if &*word.text == "const" && text(&all, at + 1) == "in" => {}
            None if &*word.text == "main" && text(&all, at + 1) == "(" => {
                spelt.extend(word.becomes(MAIN))
            }
            None if RESERVED.contains(&&*word.text)
                && !matches!(text(&all, at + 1), "buffer" | "uniform") =>
            {
                spelt.extend(word.becomes(&format!("{}_", word.text)))
            }
            None => spelt.push(word.clone()),
        }
    }
    for (index, numeric) in used.into_iter().map(|index| (index, &source.numerics[index])) {
        let name = numeric.name.becomes(&format!("halflight_define_{index}"));
        adapter.slider(&words(&numeric.ty, None), &name, &numeric.body, false);
        let declared =
            adapter.adapted.declared.get_mut(&*name[0].text).expect("it was just declared");
        (declared.name, declared.whole) = (
            numeric.name.text.to_string(),
            numeric
                .name
                .place
                .as_ref()
                .zip(place_of(&numeric.body))
                .map(|(name, body)| name.through(&body)),
        );
    }
    for word in spelt.iter().filter(|word| word.is_name()) {
        *adapter.adapted.mentioned.entry(word.text.to_string()).or_default() += 1;
    }
    statements(&spelt).into_iter().try_for_each(|statement| adapter.statement(statement))?;
    Ok(adapter.adapted)
}

/// What stands before a declaration's type.
#[derive(Default)]
struct Qualifiers<'a> {
    storage: &'a str,
    location: Option<u32>,
    is_flat: bool,
}

impl Adapter<'_> {
    fn push(&mut self, runs: &[&[Word]]) {
        self.adapted.words.extend(runs.concat());
    }

    fn note(&mut self, name: &Word, role: Role, is_shared: bool, whole: &[Word]) {
        let (name_place, order) = (name.place.clone(), self.adapted.declared.len());
        let declared = Declared {
            name: name.text.to_string(),
            role,
            is_shared,
            name_place,
            whole: place_of(whole),
            order,
        };
        self.adapted.declared.insert(name.text.to_string(), declared);
    }

    /// `name` is followed by any length. With no `value`, it is zero.
    fn slider(&mut self, ty: &[Word], name: &[Word], value: &[Word], is_shared: bool) {
        let [constant, equals, end] = ["const", "=", ";"].map(|text| name[0].becomes(text));
        if !value.is_empty() {
            self.push(&[
                &constant,
                ty,
                &name[0].becomes(&format!("{VALUE}{}", name[0].text)),
                &name[1..],
                &equals,
                value,
                &end,
            ]);
        }
        self.push(&[ty, name, &end]);
        self.note(&name[0], Role::Slider(place_of(value)), is_shared, &[ty, name, value].concat());
    }

    /// naga drops a variable's value unless that is constant, so a function sets it.
    fn initialized(&mut self, ty: &[Word], name: &[Word], value: &[Word]) {
        let (own, function) = (&name[0], format!("halflight_set_{}", self.adapted.setters.len()));
        let head = own.becomes(&format!("; void {function}() {{"));
        let (local, tail) = (
            own.becomes("halflight_first"),
            own.becomes(&format!("; {} = halflight_first; }}", own.text)),
        );
        self.push(&[ty, name, &head, ty, &local, &name[1..], &own.becomes("="), value, &tail]);
        self.adapted.setters.push(format!("{function}();"));
    }

    fn statement(&mut self, whole: &[Word]) -> Result<(), Diagnostic> {
        let (mut qualifiers, mut at) = (Qualifiers::default(), 0);
        loop {
            match text(whole, at) {
                "layout" => {
                    let end = closing(whole, at + 1);
                    let key = (at..end).find(|&key| text(whole, key) == "location");
                    (qualifiers.location, at) =
                        (key.and_then(|key| text(whole, key + 2).parse().ok()), end);
                }
                "flat" => qualifiers.is_flat = true,
                "noperspective" => {
                    return Err(self.error(&whole[at..=at], "`noperspective` is not supported"));
                }
                storage @ ("const" | "uniform" | "in" | "out" | "attribute" | "varying"
                | "precision") => qualifiers.storage = storage,
                _ => break,
            }
            at += 1;
        }
        let (rest, first) = (&whole[at..], text(whole, at));
        let is_function =
            text(rest, if text(rest, 1) == "[" { closing(rest, 1) + 2 } else { 2 }) == "(";
        if first == "struct" {
            self.structs.insert(text(rest, 1).to_owned());
        }
        match qualifiers.storage {
            // `invariant gl_Position;`, or a layout of the whole stage.
            _ if qualifiers.storage == "precision"
                || rest.len() <= 2
                    && text(rest, rest.len().wrapping_sub(1)) == ";"
                    && !first.starts_with("}")
                    && (rest.len() == 1 || first.starts_with("gl_")) => {}
            _ if first == "buffer" && text(rest, 2) == "{" => {
                self.block("std430", whole, &rest[1..], "buffer")
            }
            "uniform" if text(rest, 1) == "{" => self.block("std140", whole, rest, "uniform"),
            "in" | "out" if text(rest, 1) == "{" => self.interface(&qualifiers, rest),
            _ if is_function => {
                self.adapted.functions.insert(text(rest, 1).to_owned());
                // naga does not match a prototype whose parameters have no names.
                for (at, word) in rest.iter().enumerate() {
                    let is_type =
                        sampling::is_value_type(&word.text) || self.structs.contains(&*word.text);
                    let is_unnamed = is_type
                        && text(rest, rest.len() - 1) == ";"
                        && matches!(text(rest, at + 1), "," | ")");
                    self.adapted.words.push(word.clone());
                    self.adapted.words.extend(
                        is_unnamed
                            .then(|| word.becomes(&format!("unnamed{at}")))
                            .into_iter()
                            .flatten(),
                    );
                }
            }
            _ if first == "struct" || text(rest, rest.len().wrapping_sub(1)) != ";" => {
                self.push(&[rest])
            }
            _ => self.variables(&qualifiers, whole, rest)?,
        }
        Ok(())
    }

    fn error(&self, at: &[Word], message: &str) -> Diagnostic {
        Diagnostic::error(message).at(place_of(at).map(|place| place.locate(self.files)))
    }

    /// `rest` begins with the block's name, which it goes by if it has no other.
    fn block(&mut self, layout: &str, whole: &[Word], rest: &[Word], storage: &str) {
        let access =
            if whole.iter().any(|word| &*word.text == "readonly") { "readonly" } else { "" };
        self.push(&[
            &rest[0].becomes(&format!(
                "layout({layout}, binding = 0) {access} {storage} {}{BLOCK}",
                rest[0].text
            )),
            &rest[1..],
        ]);
        let instance = rest.get(closing(rest, 1) + 1).filter(|word| word.is_name());
        self.note(instance.unwrap_or(&rest[0]), Role::Other, storage == "uniform", whole);
    }

    /// A block of inputs or outputs is a struct, or with no name of its own just its members.
    fn interface(&mut self, qualifiers: &Qualifiers, rest: &[Word]) {
        let end = closing(rest, 1);
        let mut members = rest[2.min(end)..end].to_vec();
        let Some(instance) = rest.get(end + 1).filter(|word| word.is_name()) else {
            for member in members
                .split_inclusive(|word| &*word.text == ";")
                .filter(|_| text(rest, 0) != "gl_PerVertex")
            {
                // A member has no form that could be refused.
                let _ = self.statement(&[&member[0].becomes(qualifiers.storage), member].concat());
            }
            return;
        };
        let is_flat = qualifiers.is_flat || members.iter().any(|word| &*word.text == "flat");
        members.retain(|word| &*word.text != "flat");
        self.push(&[
            &rest[0].becomes("struct"),
            &rest[..2],
            &members,
            &rest[0].becomes("};"),
            &rest[..1],
            &rest[end + 1..],
        ]);
        let (is_input, key) = (qualifiers.storage == "in", text(rest, 0).to_owned());
        self.note(
            instance,
            Role::Varying { is_input, key, location: qualifiers.location, is_flat },
            false,
            rest,
        );
    }

    fn variables(
        &mut self,
        qualifiers: &Qualifiers,
        whole: &[Word],
        rest: &[Word],
    ) -> Result<(), Diagnostic> {
        let (ty, list) = rest[..rest.len() - 1].split_at(
            (if text(rest, 1) == "[" { closing(rest, 1) } else { 0 } + 1).min(rest.len() - 1),
        );
        let runs = split_at_commas(list);
        for run in &runs {
            let equals = run.iter().position(|word| &*word.text == "=").unwrap_or(run.len());
            let (name, value) = (&run[..equals], run.get(equals + 1..).unwrap_or_default());
            let first = name
                .first()
                .filter(|word| word.is_name())
                .ok_or_else(|| self.error(whole, "this declaration has no name"))?;
            let whole = if runs.len() == 1 { whole } else { run };
            let is_type = |word: &Word| {
                sampling::is_value_type(&word.text) || self.structs.contains(&*word.text)
            };
            let is_literal = |word: &Word| {
                !word.is_name()
                    || matches!(
                        &*word.text,
                        "true"
                            | "false"
                            | "normalize"
                            | "radians"
                            | "sqrt"
                            | "sin"
                            | "cos"
                            | "acos"
                            | "atan"
                    )
                    || is_type(word)
            };
            let is_input = qualifiers.storage != "out"
                && (qualifiers.storage != "varying" || self.stage != ShaderStage::Vertex);
            let role = match qualifiers.storage {
                "uniform" if sampling::parts(text(ty, 0)).is_some() => {
                    if name.len() > 1 {
                        return Err(self.error(
                            name,
                            "an array of samplers is not supported; declare each by itself",
                        ));
                    }
                    self.push(&[&first.becomes(&sampling::declaration(text(ty, 0), &first.text))]);
                    self.adapted.samplers.insert(first.text.to_string());
                    self.note(first, Role::Other, false, whole);
                    self.note(
                        &first.becomes(&sampling::sampler_name(&first.text))[0],
                        Role::Other,
                        false,
                        whole,
                    );
                    continue;
                }
                "uniform" if supplied::is_supplied(&first.text) => {
                    self.adapted.redeclared.insert(first.text.to_string(), text(ty, 0).to_owned());
                    continue;
                }
                "const" if self.fixed.contains(&*first.text) => Role::Fixed,
                "const" | "uniform" if !value.is_empty() && value.iter().all(is_literal) => {
                    self.slider(ty, name, value, qualifiers.storage == "uniform");
                    self.adapted
                        .declared
                        .entry(first.text.to_string())
                        .and_modify(|it| it.whole = place_of(whole));
                    continue;
                }
                // glslViewer gives the size of `u_tex0` as `u_tex0Resolution`.
                "uniform"
                    if let Some(texture) = first
                        .text
                        .strip_suffix("Resolution")
                        .filter(|it| self.textures.contains(*it) && text(ty, 0) == "vec2") =>
                {
                    self.adapted
                        .setters
                        .push(format!("{} = vec2(textureSize({texture}, 0));", first.text));
                    Role::Other
                }
                "uniform" => Role::Uniform,
                "in" | "attribute" | "varying"
                    if is_input && self.adapted.mentioned[&*first.text] == 1 =>
                {
                    continue;
                }
                "in" | "out" | "attribute" | "varying" => Role::Varying {
                    is_input,
                    key: first.text.to_string(),
                    location: qualifiers.location,
                    is_flat: qualifiers.is_flat,
                },
                _ => Role::Other,
            };
            match role == Role::Fixed || value.is_empty() {
                true => self.push(&[
                    &first.becomes(if role == Role::Fixed { "const" } else { "" }),
                    ty,
                    run,
                    &first.becomes(";"),
                ]),
                false => self.initialized(ty, name, value),
            }
            self.note(first, role, qualifiers.storage == "uniform", whole);
        }
        Ok(())
    }
}
