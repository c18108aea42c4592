//! Finds the names in a declaration that refer to something outside it.

use std::collections::HashMap;

use super::items::{Item, ItemKind, after_attribute};
use super::lex::Kind;
use super::module::Module;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    /// An expression that may be worked out while the shader runs.
    Runtime,
    /// A place where WGSL needs, or may need, a constant expression.
    Constant,
    /// An array's length, an attribute or a case label: the value shapes the compiled code.
    Structural,
}

#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub token: usize,
    pub context: Context,
}

/// The locals in scope.
#[derive(Default)]
struct Scopes<'a> {
    depths: HashMap<&'a str, usize>,
    /// The names that each open scope declared, and whether it is the header of a `for`.
    stack: Vec<(Vec<&'a str>, bool)>,
}

impl<'a> Scopes<'a> {
    fn declare(&mut self, name: &'a str) {
        if let Some((names, _)) = self.stack.last_mut() {
            names.push(name);
            *self.depths.entry(name).or_default() += 1;
        }
    }

    fn close(&mut self) {
        for name in self.stack.pop().into_iter().flat_map(|(names, _)| names) {
            self.depths.entry(name).and_modify(|depth| *depth -= 1);
        }
        if self.stack.last().is_some_and(|&(_, is_header)| is_header) {
            self.close();
        }
    }

    fn holds(&self, name: &str) -> bool {
        self.depths.get(name).is_some_and(|&depth| depth > 0)
    }
}

pub fn find(module: &Module, item: &Item) -> Vec<Reference> {
    if item.kind == ItemKind::Directive {
        return Vec::new();
    }
    let base = if item.is_function() { Context::Runtime } else { Context::Constant };
    let mut contexts = vec![base; item.tokens.len()];
    let mut restrict = |tokens: std::ops::Range<usize>, context| {
        let end = tokens.end.min(item.tokens.end);
        for at in tokens.start..end {
            contexts[at - item.tokens.start] = context;
        }
    };
    let until = |from: usize, ends: &[&str]| {
        (from..item.tokens.end).find(|&at| ends.contains(&module.text(at))).unwrap_or(from)
    };

    let mut found = Vec::new();
    let mut scopes = Scopes::default();
    // Names that come into scope at the next `;` or `{`.
    let mut pending = Vec::new();
    let mut at = item.tokens.start;
    while at < item.tokens.end {
        let text = module.text(at);
        let next = module.text(at + 1);
        match text {
            "@" => {
                let end = after_attribute(module, at);
                restrict(at..end, Context::Structural);
                let takes_keywords = matches!(next, "builtin" | "interpolate" | "diagnostic");
                at = if takes_keywords { end } else { at + 2 };
                continue;
            }
            "." => at += 1,
            "for" => scopes.stack.push((Vec::new(), true)),
            "{" | ";" => {
                if text == "{" {
                    scopes.stack.push((Vec::new(), false));
                }
                pending.drain(..).for_each(|name| scopes.declare(name));
            }
            "}" => scopes.close(),
            "let" | "var" | "const" => {
                let name = if next == "<" { module.closing(at + 1) + 1 } else { at + 1 };
                if text == "const" {
                    restrict(at..until(at, &[";"]), Context::Constant);
                }
                pending.push(module.text(name));
                at = name;
            }
            "const_assert" => restrict(at..until(at, &[";"]), Context::Constant),
            "case" => restrict(at..until(at, &["{"]), Context::Structural),
            "array" | "binding_array" if next == "<" => {
                restrict(at..module.closing(at + 1), Context::Structural);
            }
            _ if module.tokens[at].kind != Kind::Name || Some(at) == item.name => {}
            // A parameter or a struct's member.
            _ if next == ":" && (item.kind == ItemKind::Struct || scopes.stack.is_empty()) => {
                if item.is_function() {
                    pending.push(text);
                }
            }
            _ if scopes.holds(text) => {}
            _ => {
                for argument in constant_arguments(module, at) {
                    restrict(argument, Context::Constant);
                }
                found.push(at);
            }
        }
        at += 1;
    }
    let reference = |token| Reference { token, context: contexts[token - item.tokens.start] };
    found.into_iter().map(reference).collect()
}

/// The arguments that may have to be constant, if the token names a built-in function with such.
fn constant_arguments(module: &Module, call: usize) -> Vec<std::ops::Range<usize>> {
    // A texel offset comes last, but an array index before it moves it along.
    let name = module.text(call);
    let earliest = match name {
        "subgroupBroadcast" | "quadBroadcast" => 1,
        "textureSample" | "textureGather" => 3,
        "textureSampleLevel" | "textureSampleBias" | "textureSampleCompare" => 4,
        "textureSampleCompareLevel" | "textureGatherCompare" => 4,
        "textureSampleGrad" => 5,
        _ => return Vec::new(),
    };
    if module.text(call + 1) != "(" {
        return Vec::new();
    }
    let end = module.closing(call + 1);
    let mut arguments = Vec::new();
    let (mut start, mut at) = (call + 2, call + 2);
    while at <= end {
        match module.text(at) {
            "(" | "[" => at = module.closing(at),
            text if (text == "," || at == end) && at > start => {
                arguments.push(start..at);
                start = at + 1;
            }
            _ => {}
        }
        at += 1;
    }
    let offset = arguments.last().filter(|_| arguments.len() > earliest);
    let component = arguments.first().filter(|_| name == "textureGather");
    offset.into_iter().chain(component).cloned().collect()
}
