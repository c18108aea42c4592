//! Writes declarations out as one WGSL text, and takes naga's errors back to the author's files.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::items::{ItemKind, after_attribute};
use super::lex::Kind;
use super::marks::Marks;
use super::module::Module;
use super::names::demangle;
use super::references::Reference;
use super::unit::{ItemId, Unit};
use crate::ir::explain::{Explanation, explain};
use crate::{Diagnostic, Location, SourceFile, did_you_mean, survive};

/// The initializers that stand in for constants' own.
pub type Initializers = HashMap<ItemId, String>;

/// By token, what to write in place of a bracket.
pub type Brackets = HashMap<usize, &'static str>;

/// What a use of an item turns into.
pub enum Spelling {
    Name(String),
    /// A call that takes the index which follows the name.
    Indexed(String),
}

struct Mark {
    /// In the linked text.
    offset: usize,
    file: usize,
    token: usize,
    span: std::ops::Range<usize>,
}

/// Linked text, and where each token of it came from. Comments and layout leave no trace in it.
#[derive(Default)]
pub struct Linked {
    pub text: String,
    files: Vec<Arc<SourceFile>>,
    marks: Vec<Mark>,
    /// Set before anything is written: the declarations to mark for a trace.
    pub traced: Marks,
    /// Set before anything is written: whether the author's layout and comments are kept after all.
    pub keeps_layout: bool,
    /// The group and binding of the next resource, if not its own.
    pub slot: Option<[u32; 2]>,
}

impl Linked {
    /// Begins with the directives of all the unit's modules.
    pub fn new(unit: &Unit) -> Self {
        let files = unit.modules.iter().map(|module| module.scan.file.clone()).collect();
        let mut linked = Self { files, ..Self::default() };
        let mut seen = BTreeSet::new();
        for id in unit.items().filter(|&id| unit.item(id).kind == ItemKind::Directive) {
            if seen.insert(unit.item(id).digest) {
                let module = &unit.modules[id.module];
                for token in unit.item(id).tokens.clone() {
                    linked.token(module, id.module, token, module.text(token));
                }
            }
        }
        linked
    }

    /// One module with nothing linked in: enough for naga to find a syntax error.
    pub fn alone(module: &Module) -> Self {
        let files = vec![module.scan.file.clone()];
        let mut linked = Self { files, ..Self::default() };
        for token in 0..module.tokens.len() {
            let text = module.text(token);
            let is_oil = matches!((text, module.text(token + 1)), ("virtual" | "override", "fn"));
            let is_import = module.tokens[token].import.is_some();
            if !is_oil {
                let name = text.rsplit("::").next().filter(|_| is_import);
                linked.token(module, 0, token, name.unwrap_or(text));
            }
        }
        linked
    }

    fn token(&mut self, module: &Module, file: usize, token: usize, text: &str) {
        if self.keeps_layout {
            self.space_as_written(module, token);
        } else if !module.is_glued(token) {
            self.text.push(' ');
        }
        let span = module.tokens[token].span.clone();
        self.marks.push(Mark { offset: self.text.len(), file, token, span });
        self.text.push_str(if self.keeps_layout { text.trim_start() } else { text });
        if self.traced.is_any() {
            self.text += &self.traced.text_after(file, token);
        }
    }

    fn space_as_written(&mut self, module: &Module, token: usize) {
        let Some(before) = token.checked_sub(1).filter(|_| !self.text.ends_with('\n')) else {
            return;
        };
        if let Some(gap) = &module.tokens[token].gap {
            return self.text.push_str(gap);
        }
        let gap = module.tokens[before].span.end..module.tokens[token].span.start;
        let written = module.scan.file.text[gap.clone()].replace('\r', "");
        // Directives, and the lines that they leave out, go.
        let is_plain = module.scan.code[gap].trim().is_empty();
        let last_line = written.rfind('\n').map_or(" ", |at| &written[at..]);
        let indent = &last_line[..last_line.len() - last_line.trim_start().len()];
        self.text += if is_plain { &written } else { indent };
    }

    /// Where a token of one of the unit's modules was written to.
    pub fn span_of(&self, file: usize, token: usize) -> naga::Span {
        let mark = self.marks.iter().find(|mark| (mark.file, mark.token) == (file, token));
        mark.map_or(naga::Span::UNDEFINED, |it| {
            naga::Span::new(it.offset as u32, it.offset as u32 + 1)
        })
    }

    /// Text that no author wrote.
    pub fn push(&mut self, text: &str) {
        self.text.push('\n');
        self.marks.push(Mark { offset: self.text.len(), file: usize::MAX, token: 0, span: 0..0 });
        self.text.push_str(text);
    }

    /// Writes `items` as they stand, with no entry points unless `entries` accepts them.
    pub fn items(
        &mut self,
        unit: &Unit,
        items: &[ItemId],
        initializers: &Initializers,
        entries: impl Fn(ItemId) -> bool,
    ) {
        for &id in items {
            self.item(unit, id, initializers.get(&id), entries(id), Brackets::new(), |_, _| None);
        }
    }

    /// Writes one declaration. `spell` may respell its uses of other items.
    pub fn item(
        &mut self,
        unit: &Unit,
        id: ItemId,
        initializer: Option<&String>,
        is_entry: bool,
        mut brackets: Brackets,
        mut spell: impl FnMut(&Reference, ItemId) -> Option<Spelling>,
    ) {
        let (module, item) = (&*unit.modules[id.module], unit.item(id));
        if item.kind == ItemKind::Directive {
            return;
        }
        let last = item.tokens.end - 1;
        let replaced = initializer.map(|_| item.initializer.as_ref().map_or(last, |i| i.start - 1));
        let mut in_signature = item.stage.is_some() && !is_entry;
        let mut links = unit.links(id).iter().peekable();
        let alignments = super::alignment::missing(unit, id);
        let mut at = item.tokens.start;
        self.text.push('\n');
        while at < item.tokens.end {
            let (text, slot) = (module.text(at), self.slot);
            let mut put = |text: &str| self.token(module, id.module, at, text);
            while links.next_if(|(reference, _)| reference.token < at).is_some() {}
            in_signature &= text != "{";
            if text == "@" && (in_signature || item.kind == ItemKind::Override) {
                at = after_attribute(module, at);
                continue;
            }
            let part = ["group", "binding"].iter().position(|&name| module.text(at + 1) == name);
            if let Some((slot, part)) = slot.zip(part).filter(|_| text == "@") {
                put(&format!("@{}({})", module.text(at + 1), slot[part]));
                at = after_attribute(module, at);
                continue;
            }
            if let Some(initializer) = initializer.filter(|_| replaced == Some(at)) {
                put(&format!(" = {initializer};"));
                break;
            }
            if let Some((reference, to)) = links.next_if(|(reference, _)| reference.token == at) {
                match spell(reference, *to) {
                    None => put(&unit.linked_name(*to)),
                    Some(Spelling::Name(name)) => put(&name),
                    Some(Spelling::Indexed(function)) => {
                        brackets.extend([(at + 1, "(u32("), (module.closing(at + 1), "))")]);
                        put(&function);
                    }
                }
            } else if let Some(alignment) = alignments.get(&at) {
                put(&format!("@align({alignment}) {text}"));
            } else if Some(at) == item.name {
                put(&unit.linked_name(id));
            } else if at == item.keyword && item.kind == ItemKind::Override {
                put("const");
            } else if text == "auto" && at >= 2 && module.text(at - 2) == "binding" {
                put("0");
            } else if at != item.keyword || !matches!(text, "virtual" | "override") {
                put(brackets.remove(&at).unwrap_or(text));
            }
            at += 1;
        }
    }

    /// Where the author wrote what `span` covers.
    pub fn locate(&self, span: naga::Span) -> Option<Location> {
        let range = span.to_range()?;
        let mark = |offset| {
            self.marks.get(self.marks.partition_point(|m| m.offset <= offset).checked_sub(1)?)
        };
        let (first, last) = (mark(range.start)?, mark(range.end.max(range.start + 1) - 1)?);
        let end = if last.file == first.file { last.span.end } else { 0 };
        Some(Location::new(self.files.get(first.file)?, first.span.start..end.max(first.span.end)))
    }

    pub fn parse(&self) -> Result<naga::Module, Diagnostic> {
        let parse = || naga::front::wgsl::parse_str(&self.text);
        let module = survive(parse)?.map_err(|error| {
            let mut message = demangle(error.message());
            let unknown = message.strip_prefix("no definition in scope for identifier: `");
            if let Some(name) = unknown.and_then(|rest| rest.strip_suffix('`')) {
                message = format!("`{name}` is not defined{}", did_you_mean(name, self.names()));
            }
            let mut diagnostic = Diagnostic::error(message);
            for (span, text) in error.labels() {
                diagnostic =
                    diagnostic.label(self.locate(span), &demangle(text).replace("see msg", ""));
            }
            diagnostic.notes.extend(error.notes().map(demangle));
            diagnostic
        })?;
        match crate::ir::sizes::too_large(&module) {
            Some((span, message)) => Err(Diagnostic::error(message).at(self.locate(span))),
            None => Ok(module),
        }
    }

    /// Every name that is declared in the text or built into WGSL.
    fn names(&self) -> BTreeSet<String> {
        let words: Vec<_> = super::lex::lex(&self.text).collect();
        let text = |at: usize| words.get(at).map_or("", |word| &self.text[word.span.clone()]);
        let declares = |at: usize| {
            let before = text(at.wrapping_sub(1));
            let keywords = ["let", "var", "const", "fn", "struct", "alias"];
            words[at].kind == Kind::Name && (keywords.contains(&before) || text(at + 1) == ":")
        };
        let built_in =
            naga::keywords::wgsl::BUILTIN_IDENTIFIERS.iter().map(|&name| name.to_owned());
        (0..words.len())
            .filter(|&at| declares(at))
            .map(|at| demangle(text(at)))
            .chain(built_in)
            .collect()
    }

    /// Validates a module that was parsed from this text.
    pub fn validate(&self, module: &naga::Module) -> Result<ModuleInfo, Diagnostic> {
        let validate = || {
            Validator::new(ValidationFlags::all(), Capabilities::all())
                .validate(module)
                .map_err(Box::new)
        };
        survive(validate)?.map_err(|error| {
            let Explanation { message, notes, spans, function } = explain(module, &error);
            let declared = function
                .and_then(|name| self.text.find(&format!("fn {name}")))
                .map(|at| naga::Span::new(at as u32 + 3, at as u32 + 4));
            let location = spans.into_iter().chain(declared).find_map(|span| self.locate(span));
            Diagnostic {
                notes: notes.iter().map(|note| demangle(note)).collect(),
                ..Diagnostic::error(demangle(&message)).at(location)
            }
        })
    }
}
