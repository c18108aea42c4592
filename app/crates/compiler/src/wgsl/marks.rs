//! Marks each `let` and `var` of the linked text, for [`crate::ir::instrument`]. naga folds many of
//! them away, and would leave no sign of where they stood.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::lex::{blank_comments, lex};
use super::link::Linked;
use super::module::Module;
use super::unit::{ItemId, Unit};
use crate::Location;

#[derive(Default)]
pub struct Marks {
    /// By module and token, the numbers of the declarations that are marked after it.
    after: HashMap<(usize, usize), Vec<usize>>,
    /// Each one's name, module and token.
    declarations: Vec<(String, usize, usize)>,
    /// The headers of `for` loops that declare a variable, with its name. It is reported at the top
    /// of each iteration rather than at each update.
    headers: Vec<(Location, String)>,
}

fn is_handle(ty: &str) -> bool {
    ty == "ptr"
        || ["texture_", "sampler", "acceleration_", "ray_query"]
            .iter()
            .any(|start| ty.starts_with(start))
}

impl Marks {
    pub fn new(unit: &Unit, items: &[ItemId]) -> Self {
        let mut marks = Self::default();
        items
            .iter()
            .filter(|&&id| unit.item(id).is_function())
            .for_each(|&id| marks.function(unit, id));
        marks
    }

    fn function(&mut self, unit: &Unit, id: ItemId) {
        let (module, tokens) = (&*unit.modules[id.module], unit.item(id).tokens.clone());
        // What GLSL became declares only temporaries, and variables that are assigned later.
        if module.scan.file.is_glsl() {
            return;
        }
        let is_resource = |to: ItemId| {
            let name = unit.item(to).name.unwrap_or_default();
            let module = &unit.modules[to.module];
            module.text(name + 1) == ":" && is_handle(module.text(name + 2))
        };
        // The names of pointers, textures and the like, which no variable can hold a copy of.
        let mut handles: BTreeSet<_> = unit
            .links(id)
            .iter()
            .filter(|(_, to)| is_resource(*to))
            .map(|(it, _)| module.text(it.token))
            .collect();
        for at in tokens.clone() {
            if module.text(at + 1) == ":" && is_handle(module.text(at + 2)) {
                handles.insert(module.text(at));
            }
            if !matches!(module.text(at), "let" | "var") {
                continue;
            }
            let name = if module.text(at + 1) == "<" { module.closing(at + 1) + 1 } else { at + 1 };
            let end = (name..tokens.end).find(|&at| module.text(at) == ";").unwrap_or(name);
            if !has_value(module, name..end, &handles) {
                handles.insert(module.text(name));
                continue;
            }
            handles.remove(module.text(name));

            let mut after = end;
            if (module.text(at - 2), module.text(at - 1)) == ("for", "(") {
                let close = module.closing(at - 1);
                after = (close..tokens.end).find(|&at| module.text(at) == "{").unwrap_or(close);
                let header = Location::new(&module.scan.file, module.span(&(at..close)));
                self.headers.push((header, module.text(name).to_owned()));
            }
            self.after.entry((id.module, after)).or_default().push(self.declarations.len());
            self.declarations.push((module.text(name).to_owned(), id.module, name));
        }
    }

    pub fn is_any(&self) -> bool {
        !self.after.is_empty()
    }

    /// What goes after a token.
    pub fn text_after(&self, module: usize, token: usize) -> String {
        let mark = |&number: &usize| {
            let name = &self.declarations[number].0;
            format!(" {{ var halflight_site_{number} = {name}; halflight_mark({number}u); }}")
        };
        self.after.get(&(module, token)).into_iter().flatten().map(mark).collect()
    }
}

/// Whether the declaration from its name up to its semicolon gives a value worth copying.
fn has_value(module: &Module, tokens: Range<usize>, handles: &BTreeSet<&str>) -> bool {
    let ty = if module.text(tokens.start + 1) == ":" { module.text(tokens.start + 2) } else { "" };
    let mut rest = tokens.map(|at| module.text(at)).skip_while(|&text| text != "=").skip(1);
    let mut rest = rest.by_ref().filter(|&text| !matches!(text, "(" | ")"));
    match (rest.next(), rest.next()) {
        (None, _) => ty != "array" && !is_handle(ty),
        (Some(only), None) => !handles.contains(only),
        (Some(first), _) => first != "&",
    }
}

/// Without the number that naga adds to keep names apart.
fn as_in_glsl(name: &str) -> &str {
    name.rsplit_once('_')
        .filter(|(_, end)| end.bytes().all(|byte| byte.is_ascii_digit()))
        .map_or(name, |(stem, _)| stem)
}

impl crate::ir::instrument::Names for Linked {
    fn declared(&self, number: usize) -> (String, naga::Span) {
        let (name, module, token) = &self.traced.declarations[number];
        (name.clone(), self.span_of(*module, *token))
    }

    fn argument(&self, name: String, is_pointer: bool, span: naga::Span) -> Option<String> {
        match self.locate(span).is_some_and(|it| it.file.is_glsl()) {
            // Any other is copied into a variable, and is reported as that.
            true => is_pointer.then(|| as_in_glsl(&name).to_owned()),
            false => Some(name),
        }
    }

    fn assigned(&self, span: naga::Span) -> Option<String> {
        let location = self.locate(span)?;
        let (statement, _) = blank_comments(&location.file.text[location.span.clone()]);
        let mut depth = 0;
        let end = lex(&statement).find(|lexeme| {
            let word = &statement[lexeme.span.clone()];
            depth += i32::from(matches!(word, "(" | "[")) - i32::from(matches!(word, ")" | "]"));
            depth == 0 && lexeme.span.start > 0 && "=+-*/%&|^<>".contains(word)
        });
        let target = &statement[..end.map_or(statement.len(), |end| end.span.start)];
        let first = lex(target).next().map(|lexeme| &target[lexeme.span])?;
        if location.file.is_glsl() && matches!(first, "+" | "-") {
            // Of `i++`, only the operator has a place.
            let written = self.text[span.to_range()?].split_whitespace().next()?;
            return Some(as_in_glsl(&super::names::demangle(written)).to_owned());
        }
        let name = target.split_whitespace().collect::<Vec<_>>().join(" ");
        let is_update = |(header, variable): &(Location, String)| {
            *variable == name
                && header.file.name == location.file.name
                && header.span.contains(&location.span.start)
        };
        (!matches!(first, "var" | "let") && !self.traced.headers.iter().any(is_update))
            .then_some(name)
    }
}
