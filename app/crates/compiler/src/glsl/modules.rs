//! Deals the WGSL's declarations out to the files that they came from, under the author's names.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use naga::ShaderStage;

use super::declarations::Role;
use super::lower::{Lowered, Named};
use super::preprocess::Text;
use super::supplied::MARK;
use super::words::{Place, words};
use crate::wgsl::lex::{Kind, lex};
use crate::wgsl::module::{Module, Token};
use crate::wgsl::scan::{Declaration, Scan};
use crate::wgsl::unit::Unit;
use crate::{Diagnostic, Import, Inputs, Shape};

/// The module of all loose uniforms, since those of one name are one value in every stage and pass.
const UNIFORMS: &str = "uniform";

/// A file, and whether it is that file's uniforms.
type Home = (usize, bool);

/// Whether the WGSL that naga writes may mean something else by this name.
pub fn is_reserved(name: &str) -> bool {
    use naga::keywords::wgsl::{BUILTIN_IDENTIFIER_SET, RESERVED_SET};
    RESERVED_SET.contains(name)
        || BUILTIN_IDENTIFIER_SET.contains(name)
        || name.starts_with("__")
        || name == "_"
}

/// A token, and the space before it.
type Piece<'a> = (&'a str, Kind, &'a str);

fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut end = 0;
    let piece = |lexeme: crate::wgsl::lex::Lexeme| {
        let gap = &text[std::mem::replace(&mut end, lexeme.span.end)..lexeme.span.start];
        (&text[lexeme.span], lexeme.kind, gap)
    };
    lex(text).map(piece).collect()
}

/// Each declaration's pieces, and which of those is its name.
fn items<'a>(pieces: &'a [Piece<'a>]) -> Vec<(&'a [Piece<'a>], usize)> {
    let mut depth = 0;
    let runs = pieces.split_inclusive(|(text, ..)| {
        depth += i32::from(*text == "{") - i32::from(*text == "}");
        depth == 0 && matches!(*text, ";" | "}")
    });
    let with_name = |run: &'a [Piece<'a>]| {
        let keyword =
            run.iter().position(|(text, ..)| matches!(*text, "fn" | "const" | "struct" | "var"))?;
        let name = if run[keyword + 1].0 == "<" {
            run.iter().position(|(text, ..)| *text == ">")?
        } else {
            keyword
        };
        Some((run, name + 1))
    };
    runs.filter_map(with_name).collect()
}

/// Whether a uniform buffer can hold it as it is. Any other uniform is a constant.
fn fits_a_buffer(shape: &Shape) -> bool {
    match shape {
        Shape::Matrix { rows, .. } => *rows > 2,
        _ => shape.scalar().is_some_and(|scalar| scalar != crate::Scalar::Bool),
    }
}

/// A variable's declaration in its true form; `None` if its value's constant stands for it.
fn true_form(safe: &str, named: &Named, has_value: bool) -> Option<Option<String>> {
    match (&named.declared.role, &named.shape) {
        (Role::Slider(_), Some(_)) if has_value => None,
        (Role::Uniform, Some(shape)) if fits_a_buffer(shape) => {
            Some(Some(format!("@group(0) @binding(0) var<uniform> {safe}: {};", shape.wgsl())))
        }
        (Role::Uniform, Some(shape)) => {
            Some(Some(format!("const {safe}: {0} = {0}();", shape.wgsl())))
        }
        _ => (named.glsl != MARK).then_some(None),
    }
}

struct Dealer<'a> {
    lowered: &'a Lowered,
    /// By its name in the text, each declaration's home and the name that it goes by.
    known: HashMap<&'a str, (Home, String)>,
    tokens: BTreeMap<Home, Vec<Token>>,
}

pub fn unit(
    source: &Text,
    mut lowered: Lowered,
    (stage, inputs): (ShaderStage, &Inputs),
    digest: u64,
) -> Result<Unit, Diagnostic> {
    let (entry, outputs) = super::entry::write(&lowered.names, stage, inputs);
    let at = lowered.text.rfind("@fragment").unwrap_or_default();
    let body = lowered.text.split_off(at);
    lowered.text +=
        &format!("fn {}{}", super::entry::BODY, &body[body.find('(').unwrap_or_default()..]);
    lowered.text += if lowered.entry.is_some() { &entry } else { "" };

    let all = pieces(&lowered.text);
    let items = items(&all);
    let mut dealer = Dealer {
        lowered: &lowered,
        known: HashMap::new(),
        tokens: BTreeMap::from([((0, false), Vec::new())]),
    };
    let mut taken = BTreeSet::new();
    let mut by_glsl = HashMap::new();
    let sliders: BTreeSet<_> =
        lowered.names.values().filter(|named| named.is_value).map(|named| &named.glsl).collect();
    for safe in items.iter().map(|(run, name)| run[*name].0) {
        let Some(Named { declared, glsl, .. }) = lowered.names.get(safe) else {
            taken.insert(safe.to_owned());
            dealer.known.insert(safe, ((0, false), safe.to_owned()));
            continue;
        };
        let mut fresh = || {
            let plain = declared.name.as_str();
            let stem = if is_reserved(plain) { format!("{plain}_") } else { plain.to_owned() };
            let mut tries =
                (1..).map(|nth| if nth == 1 { stem.clone() } else { format!("{stem}_{nth}") });
            let home =
                (declared.name_place.as_ref().map_or(0, |place| place.file), declared.is_shared);
            (home, tries.find(|name| taken.insert(name.clone())).unwrap_or_default())
        };
        // A slider's variable and its value are one.
        let known = if sliders.contains(glsl) && declared.role != Role::Other {
            by_glsl.entry(glsl).or_insert_with(fresh).clone()
        } else {
            fresh()
        };
        dealer.known.insert(safe, known);
    }
    for (run, name) in items {
        let (safe, named) = (run[name].0, lowered.names.get(run[name].0));
        match named
            .map_or(Some(None), |named| true_form(safe, named, sliders.contains(&named.glsl)))
        {
            Some(Some(text)) => self::items(&pieces(&text))
                .into_iter()
                .for_each(|(run, name)| dealer.deal(run, name)),
            Some(None) => dealer.deal(run, name),
            None => {}
        }
    }

    // The shader itself comes last.
    let homes: Vec<_> = dealer.tokens.keys().rev().copied().collect();
    let imports: BTreeMap<_, _> =
        homes.iter().enumerate().map(|(index, &home)| (import(home), Ok(index))).collect();
    let module = |home: &Home| {
        let is_fixed = |(safe, named): (&String, &Named)| {
            dealer
                .known
                .get(safe.as_str())
                .filter(|_| named.declared.role == Role::Fixed)
                .map(|(_, name)| name.clone())
        };
        let fixed = lowered.names.iter().filter_map(is_fixed).collect();
        let tokens = dealer.tokens.remove(home).unwrap_or_default();
        let branches = if *home == (0, false) { source.branches.clone() } else { Vec::new() };
        let module = Module::of_tokens(&Arc::new(scan(source, *home, &tokens)), tokens, digest);
        module.map(|module| Arc::new(Module { fixed, branches, ..module }))
    };
    let modules = homes.iter().map(module).collect::<Result<Vec<_>, _>>()?;
    let mut unit = Unit::resolve(modules, &vec![imports; homes.len()], digest)?;
    unit.outputs = Some(outputs);
    Ok(unit)
}

fn import((file, is_shared): Home) -> Import {
    Import::File(format!("{file} {is_shared}"))
}

fn scan(source: &Text, home @ (index, is_shared): Home, tokens: &[Token]) -> Scan {
    let file = &source.files[index];
    let mut code: Vec<_> =
        file.text.bytes().map(|byte| if byte == b'\n' { byte } else { b' ' }).collect();
    for word in words(&file.text, Some(index)) {
        // A slider's comment is found as a WGSL constant's is, with nothing before it on its line.
        let span = word
            .place
            .filter(|_| !matches!(&*word.text, "#" | "define"))
            .map_or(0..0, |place| place.span);
        code[span.clone()].copy_from_slice(&file.text.as_bytes()[span]);
    }
    let constants = tokens.windows(2).filter(|pair| pair[0].substitute.as_deref() == Some("const"));
    let declaration = |pair: &[Token]| {
        let name = pair[1].substitute.as_deref().unwrap_or_default().to_owned();
        Declaration { key: name.clone(), name, offset: pair[1].span.start, is_constant: true }
    };
    let mut declarations: Vec<_> = constants.map(declaration).collect();
    declarations.sort_by_key(|declaration| declaration.offset);
    let is_root = home == (0, false);
    Scan {
        file: file.clone(),
        code: String::from_utf8_lossy(&code).into_owned(),
        module: if is_shared { UNIFORMS.to_owned() } else { file.module.clone() },
        defines: source
            .in_source
            .clone()
            .into_iter()
            .filter(|(name, _)| is_root && source.switches.contains_key(name))
            .collect(),
        mentions: if is_root { source.switches.clone() } else { BTreeMap::new() },
        imports: Vec::new(),
        declarations,
        branches: Vec::new(),
    }
}

impl Dealer<'_> {
    fn deal(&mut self, run: &[Piece], name: usize) {
        let (home, own) = &self.known[run[name].0];
        let declared = self.lowered.names.get(run[name].0).map(|named| &named.declared);
        let span = |place: Option<&Place>| {
            place.filter(|place| place.file == home.0).map(|place| place.span.clone())
        };
        let name_span =
            span(declared.map_or(self.lowered.entry.as_ref(), |it| it.name_place.as_ref()))
                .unwrap_or(0..0);
        let whole = span(declared.and_then(|it| it.whole.as_ref())).unwrap_or(name_span.clone());
        let value = declared.and_then(|it| {
            if let Role::Slider(value) = &it.role { span(value.as_ref()) } else { None }
        });
        let (mut current, mut at) = (name_span.clone(), 0);
        let tokens = self.tokens.entry(*home).or_default();
        while let Some(&(text, kind, gap)) = run.get(at) {
            if self.lowered.names.get(text).is_some_and(|named| named.glsl == MARK) {
                let number = run[at + 2].0.trim_end_matches('u').parse::<usize>().ok();
                (current, at) = (
                    span(number.map(|number| &self.lowered.marks[number])).unwrap_or(current),
                    at + 5,
                );
                continue;
            }
            let target = self
                .known
                .get(text)
                .filter(|_| kind == Kind::Name && at != name && (at == 0 || run[at - 1].0 != "."));
            tokens.push(Token {
                kind,
                span: if at == name {
                    name_span.clone()
                } else if at == 0 || at + 1 == run.len() {
                    whole.clone()
                } else {
                    current.clone()
                },
                substitute: Some(if at == name { own.as_str() } else { text }.into()),
                import: target.map(|(home, name)| Box::new((import(*home), name.clone()))),
                gap: Some(gap.into()),
            });
            if text == "=" {
                current = value.clone().unwrap_or(current);
            }
            at += 1;
        }
    }
}
