//! GLSL's preprocessor, with `#include`. It leaves each numeric `#define` as one word, so that it
//! can become a slider.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use naga::ShaderStage;

use super::words::{Place, Word, closing, place_of, split_at_commas, text, words};
use crate::{Define, Defines, Diagnostic, Import, SourceFile, Sources};

const MAX_DEPTH: usize = 200;
/// The most words that macros and includes may make of a shader.
const MAX_WORDS: usize = 4 << 20;

/// A `#define` whose body is a number, or a vector of numbers.
pub struct Numeric {
    pub name: Word,
    pub body: Vec<Word>,
    pub ty: String,
    /// Whether a condition has read it, or a word was pasted from it.
    pub is_structural: bool,
}

#[derive(Default)]
pub struct Text {
    pub words: Vec<Word>,
    /// The shader itself first.
    pub files: Vec<Arc<SourceFile>>,
    pub includes: Vec<(Arc<SourceFile>, Import, u64)>,
    pub numerics: Vec<Numeric>,
    /// The macros that the user can switch: `true` for those whose value is read.
    pub switches: BTreeMap<String, bool>,
    /// What the source makes them.
    pub in_source: Defines,
    /// Each branch that was come to in the shader's own file, and whether it was taken.
    pub branches: Vec<(Range<usize>, bool)>,
}

#[derive(Clone)]
struct Macro {
    parameters: Option<Vec<Arc<str>>>,
    body: Vec<Word>,
    number: Option<usize>,
}

struct Preprocessor<'a> {
    sources: &'a mut dyn Sources,
    defines: &'a Defines,
    text: Text,
    macros: HashMap<Arc<str>, Macro>,
    /// The files that have said `#pragma once`, and those that are being read.
    once: Vec<usize>,
    open: Vec<usize>,
    expanded: usize,
}

/// One `#if` that is open.
struct Branch {
    is_active: bool,
    /// Whether a later `#else` can still be taken.
    is_open: bool,
    directive: Word,
}

pub fn preprocess(
    sources: &mut dyn Sources,
    preludes: &[Arc<SourceFile>],
    file: &Arc<SourceFile>,
    defines: &Defines,
    stage: ShaderStage,
) -> Result<Text, Diagnostic> {
    let text = Text { files: vec![file.clone()], ..Text::default() };
    let mut this = Preprocessor {
        sources,
        defines,
        text,
        macros: HashMap::new(),
        once: Vec::new(),
        open: Vec::new(),
        expanded: 0,
    };
    let stage = if stage == ShaderStage::Vertex { "VERTEX_SHADER" } else { "FRAGMENT_SHADER" };
    let version = file
        .text
        .split_once("#version")
        .and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
    let given = defines.iter().filter_map(|(name, define)| match *define {
        Define::Flag(is_set) => is_set.then_some((name.as_str(), 1)),
        Define::Number(number) => Some((name.as_str(), number)),
    });
    for (name, value) in
        [(stage, 1), ("__VERSION__", version.unwrap_or(330)), ("HW_PERFORMANCE", 1)]
            .into_iter()
            .chain(given)
    {
        this.macros.insert(
            name.into(),
            Macro { parameters: None, body: words(&value.to_string(), None), number: None },
        );
    }
    preludes.iter().chain([file]).try_for_each(|file| this.read(file))?;
    Ok(this.text)
}

/// The type of a body that is a number, or a vector of numbers.
fn numeric_type(body: &[Word]) -> Option<String> {
    let is_plain =
        |word: &Word| word.is_number() || matches!(&*word.text, "(" | ")" | "," | "-" | "+");
    let numbers: Vec<_> = body.iter().filter(|word| word.is_number()).collect();
    let is_one_term = |run: &[Word]| {
        run.iter().filter(|word| word.is_number()).count() == 1 && run.iter().all(is_plain)
    };
    match (text(body, 0), &numbers[..]) {
        (ty @ ("vec2" | "vec3" | "vec4"), _)
            if body.len() > 3 && closing(body, 1) == body.len() - 1 =>
        {
            split_at_commas(&body[2..body.len() - 1])
                .into_iter()
                .all(is_one_term)
                .then(|| ty.to_owned())
        }
        // `-1` is one, but `+1` may be meant to follow something.
        (first, [number])
            if is_one_term(body)
                && first != "+"
                && split_at_commas(body).len() == 1
                && !matches!(text(body, body.len() - 1), "-" | "+" | "(") =>
        {
            let digits = number.text.to_ascii_lowercase();
            let is_float = !digits.starts_with("0x") && digits.contains(['.', 'e', 'f']);
            Some(
                if is_float {
                    "float"
                } else if digits.ends_with('u') {
                    "uint"
                } else {
                    "int"
                }
                .to_owned(),
            )
        }
        _ => None,
    }
}

impl Preprocessor<'_> {
    fn error(&self, at: &[Word], message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(place_of(at).map(|place| place.locate(&self.text.files)))
    }

    fn read(&mut self, file: &Arc<SourceFile>) -> Result<(), Diagnostic> {
        let index =
            self.text.files.iter().position(|known| known.name == file.name).unwrap_or_else(|| {
                self.text.files.push(file.clone());
                self.text.files.len() - 1
            });
        if self.once.contains(&index) {
            return Ok(());
        }
        self.open.push(index);
        let all = words(&file.text, Some(index));
        self.expanded += all.len();
        let lines: Vec<_> = all.chunk_by(|_, next| !next.starts_line).collect();
        let (mut branches, mut code): (Vec<Branch>, Vec<Word>) = Default::default();
        for (number, &line) in lines.iter().enumerate() {
            if text(line, 0) != "#" {
                code.extend_from_slice(if branches.iter().all(|it| it.is_active) {
                    line
                } else {
                    &[]
                });
                continue;
            }
            let expanded = self.expand(&std::mem::take(&mut code), &mut Vec::new())?;
            self.text.words.extend(expanded);
            // `#ifndef NAME` with `#define NAME` next is a guard or a default, not a switch.
            let next = lines.get(number + 1).copied().unwrap_or_default();
            let is_guard = (text(line, 1), text(next, 1), text(line, 2))
                == ("ifndef", "define", text(next, 2));
            if !self.condition(line, &mut branches, is_guard)?
                && branches.iter().all(|it| it.is_active)
            {
                self.directive(line, file)?;
            }
        }
        let expanded = self.expand(&code, &mut Vec::new())?;
        self.text.words.extend(expanded);
        self.open.pop();
        branches
            .pop()
            .map_or(Ok(()), |open| Err(self.error(&[open.directive], "this has no `#endif`")))
    }

    /// Gives whether the line is one of the conditional directives.
    fn condition(
        &mut self,
        line: &[Word],
        branches: &mut Vec<Branch>,
        is_guard: bool,
    ) -> Result<bool, Diagnostic> {
        let name = text(line, 1);
        let mut branch = match name {
            "if" | "ifdef" | "ifndef" => Branch {
                is_active: false,
                is_open: branches.iter().all(|it| it.is_active),
                directive: line[1].clone(),
            },
            "elif" | "else" | "endif" => branches
                .pop()
                .ok_or_else(|| self.error(line, format!("`#{name}` has no `#if` before it")))?,
            _ => return Ok(false),
        };
        let was_open = branch.is_open;
        branch.is_active = was_open
            && match name {
                "endif" => false,
                "else" => true,
                "ifdef" | "ifndef" => self.is_defined(text(line, 2), is_guard) == (name == "ifdef"),
                _ => self.test(line)?,
            };
        branch.is_open &= !branch.is_active;
        let is_switched = name != "endif"
            && !is_guard
            && (name == "else"
                || line.iter().any(|word| self.text.switches.contains_key(&*word.text)));
        if let Some(place) = place_of(line).filter(|it| {
            it.file == 0
                && is_switched
                && (was_open || name == "else")
                && branches.iter().all(|it| it.is_active)
        }) {
            let follows_switch = name != "else"
                || self.text.branches.iter().any(|(span, _)| {
                    branch.directive.place.as_ref().is_some_and(|it| span.contains(&it.span.start))
                });
            self.text.branches.extend(follows_switch.then_some((place.span, branch.is_active)));
        }
        branches.extend((name != "endif").then_some(branch));
        Ok(true)
    }

    /// Libraries test hundreds of macros, so only the scene's own files make switches of theirs.
    fn note_switch(&mut self, name: &str, has_value: bool, is_guard: bool) {
        let is_own = self.open.last().is_some_and(|&file| file == 0 || self.text.files[file].own);
        let is_built_in = name.starts_with("GL_")
            || name.starts_with("__")
            || name.ends_with("_SHADER")
            || name == "HW_PERFORMANCE";
        if self.defines.contains_key(name) || is_own && !is_guard && !is_built_in {
            *self.text.switches.entry(name.to_owned()).or_default() |= has_value;
        }
    }

    fn is_defined(&mut self, name: &str, is_guard: bool) -> bool {
        self.note_switch(name, false, is_guard);
        self.macros.contains_key(name)
    }

    fn test(&mut self, line: &[Word]) -> Result<bool, Diagnostic> {
        let (mut settled, mut at) = (Vec::new(), 2);
        while let Some(word) = line.get(at) {
            at += 1;
            if &*word.text == "defined" {
                let brackets = usize::from(text(line, at) == "(");
                settled.extend(word.becomes(
                    if self.is_defined(text(line, at + brackets), false) { "1" } else { "0" },
                ));
                at += 1 + 2 * brackets;
                continue;
            }
            if word.is_name()
                && self
                    .macros
                    .get(&word.text)
                    .is_none_or(|it| it.number.is_some() || self.defines.contains_key(&*word.text))
            {
                self.note_switch(&word.text, true, false);
            }
            settled.push(word.clone());
        }
        let expanded = self.expand(&settled, &mut Vec::new())?;
        let spelt: Vec<_> = expanded.into_iter().flat_map(|word| self.spell(word)).collect();
        super::condition::evaluate(&spelt)
            .map(|value| value != 0)
            .map_err(|why| self.error(line, why))
    }

    /// The word, or the body of the numeric macro that it stands for, which can then be no slider.
    fn spell(&mut self, word: Word) -> Vec<Word> {
        let Some(numeric) = word.number.map(|index| &mut self.text.numerics[index]) else {
            return vec![word];
        };
        numeric.is_structural = true;
        numeric.body.iter().map(|part| Word { place: word.place.clone(), ..part.clone() }).collect()
    }

    fn directive(&mut self, line: &[Word], file: &Arc<SourceFile>) -> Result<(), Diagnostic> {
        let rest =
            place_of(line.get(2..).unwrap_or_default()).map_or("", |place| &file.text[place.span]);
        match text(line, 1) {
            "define" => self.define(line)?,
            "undef" => _ = self.macros.remove(text(line, 2)),
            "pragma" if rest == "once" => self.once.extend(self.open.last()),
            "error" => return Err(self.error(line, format!("#error {rest}"))),
            "include" => {
                let import = Import::File(rest.trim_matches(['"', '<', '>']).to_owned());
                let found = self
                    .sources
                    .shader(&import, Some(file))
                    .map_err(|why| self.error(line, why))?;
                let found = found
                    .ok_or_else(|| self.error(&line[1..], format!("cannot find the {import}")))?;
                if self.open.len() > MAX_DEPTH || self.expanded > MAX_WORDS {
                    return Err(self.error(
                        line,
                        format!(
                            "{} includes itself, or includes are nested over {MAX_DEPTH} deep",
                            found.name
                        ),
                    ));
                }
                self.text.includes.push((file.clone(), import, found.digest));
                self.read(&found)?;
            }
            "" | "version" | "extension" | "pragma" | "line" => {}
            other => return Err(self.error(line, format!("there is no directive `#{other}`"))),
        }
        Ok(())
    }

    fn define(&mut self, line: &[Word]) -> Result<(), Diagnostic> {
        let name = line
            .get(2)
            .filter(|word| word.is_name())
            .ok_or_else(|| self.error(line, "`#define` needs a name"))?;
        let touches = |next: &Word| {
            next.place
                .as_ref()
                .zip(name.place.as_ref())
                .is_some_and(|(next, name)| next.span.start == name.span.end)
        };
        let end = line
            .get(3)
            .filter(|next| &*next.text == "(" && touches(next))
            .map(|_| closing(line, 3));
        let parameters = end.map(|end| {
            line[4.min(end)..end]
                .iter()
                .filter(|word| word.is_name())
                .map(|word| word.text.clone())
                .collect()
        });
        let body = line[end.map_or(3, |end| end + 1)..].to_vec();
        let whole = super::condition::evaluate(&body)
            .ok()
            .filter(|_| body.iter().all(|word| !word.is_name()));
        let in_source = whole
            .and_then(|number| number.try_into().ok())
            .map_or(Define::Flag(true), Define::Number);
        self.text.in_source.insert(name.text.to_string(), in_source);
        match self.defines.get(&*name.text) {
            // The user's choice stands.
            Some(given @ (Define::Number(_) | Define::Flag(false))) => {
                self.note_switch(&name.text, matches!(given, Define::Number(_)), false);
                return Ok(());
            }
            Some(Define::Flag(true)) | None => {}
        }
        let ty = numeric_type(&body).filter(|_| parameters.is_none());
        let number = ty.map(|ty| {
            self.text.numerics.push(Numeric {
                name: name.clone(),
                body: body.clone(),
                ty,
                is_structural: false,
            });
            self.text.numerics.len() - 1
        });
        self.macros.insert(name.text.clone(), Macro { parameters, body, number });
        Ok(())
    }

    /// `hidden` are the macros that are being expanded, and so stand for themselves.
    fn expand(
        &mut self,
        input: &[Word],
        hidden: &mut Vec<Arc<str>>,
    ) -> Result<Vec<Word>, Diagnostic> {
        let (mut output, mut at) = (Vec::<Word>::new(), 0);
        let mut carried = None;
        while let Some(word) =
            carried.take().or_else(|| input.get(at).cloned().inspect(|_| at += 1))
        {
            let found = self
                .macros
                .get(&word.text)
                .filter(|_| word.number.is_none() && !hidden.contains(&word.text));
            let Some(found) =
                found.filter(|it| it.parameters.is_none() || text(input, at) == "(").cloned()
            else {
                output.push(word);
                continue;
            };
            if found.number.is_some() {
                output.push(Word { number: found.number, ..word });
                continue;
            }
            let mut arguments = Vec::new();
            if let Some(parameters) = &found.parameters {
                let end = closing(input, at).max(at + 1);
                arguments = split_at_commas(input.get(at + 1..end).unwrap_or_default());
                if text(input, end) != ")" || arguments.len() != parameters.len().max(1) {
                    let message = format!(
                        "the macro `{}` takes {} arguments, in closed brackets",
                        word.text,
                        parameters.len()
                    );
                    return Err(self.error(&[word], message));
                }
                at = end + 1;
            }
            if hidden.len() > MAX_DEPTH || self.expanded > MAX_WORDS {
                return Err(self.error(
                    &[word],
                    format!(
                        "macros are nested over {MAX_DEPTH} deep, or give over {MAX_WORDS} words"
                    ),
                ));
            }
            let body = self.substitute(&found, &arguments, word.place.as_ref(), hidden)?;
            hidden.push(word.text.clone());
            let expanded = self.expand(&body, hidden);
            hidden.pop();
            output.extend(expanded?);
            // What it ends in may be a macro whose arguments follow.
            let takes_arguments = |last: &mut Word| {
                last.text != word.text
                    && self.macros.get(&last.text).is_some_and(|it| it.parameters.is_some())
            };
            carried = output
                .pop_if(|last| text(input, at) == "(" && !body.is_empty() && takes_arguments(last));
        }
        Ok(output)
    }

    fn substitute(
        &mut self,
        found: &Macro,
        arguments: &[&[Word]],
        place: Option<&Place>,
        hidden: &mut Vec<Arc<str>>,
    ) -> Result<Vec<Word>, Diagnostic> {
        let mut body: Vec<Word> = Vec::new();
        for (at, word) in found.body.iter().enumerate().filter(|(_, word)| &*word.text != "##") {
            let (follows, precedes) =
                (text(&found.body, at.wrapping_sub(1)) == "##", text(&found.body, at + 1) == "##");
            let mut run =
                match found.parameters.iter().flatten().position(|name| *name == word.text) {
                    Some(index) if follows || precedes => {
                        arguments[index].iter().flat_map(|word| self.spell(word.clone())).collect()
                    }
                    Some(index) => {
                        // Counts toward the depth, though it hides nothing.
                        hidden.push("".into());
                        let expanded = self.expand(arguments[index], hidden);
                        hidden.pop();
                        expanded?
                    }
                    None => vec![Word { place: place.cloned(), ..word.clone() }],
                };
            if let Some(last) = body.last_mut().filter(|_| follows && !run.is_empty()) {
                last.text = format!("{}{}", last.text, run.remove(0).text).into();
            }
            self.expanded += run.len();
            body.extend(run);
        }
        Ok(body)
    }
}
