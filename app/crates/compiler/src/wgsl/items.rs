//! Splits a module's tokens into its module-scope declarations.

use std::ops::Range;

use naga::ShaderStage;

use super::lex::Kind;
use super::module::Module;
use super::references::{self, Reference};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Const,
    Override,
    Uniform,
    /// Any other `var`.
    Variable,
    Function,
    /// naga_oil's `override fn`, which takes the place of a `virtual fn`.
    Replacement,
    Struct,
    Alias,
    Assertion,
    /// `enable`, `requires` or `diagnostic`.
    Directive,
}

/// One declaration. All positions are token indices.
#[derive(Debug)]
pub struct Item {
    pub kind: ItemKind,
    pub tokens: Range<usize>,
    /// The keyword, which follows any attributes.
    pub keyword: usize,
    pub name: Option<usize>,
    /// What follows the `=`.
    pub initializer: Option<Range<usize>>,
    pub stage: Option<ShaderStage>,
    /// The names in it that are not its own locals, in order.
    pub references: Vec<Reference>,
    /// Of its tokens' text.
    pub digest: u64,
}

impl Item {
    pub fn is_constant(&self) -> bool {
        matches!(self.kind, ItemKind::Const | ItemKind::Override)
    }

    pub fn is_function(&self) -> bool {
        matches!(self.kind, ItemKind::Function | ItemKind::Replacement)
    }
}

/// The token after the attribute whose `@` is at `at`.
pub fn after_attribute(module: &Module, at: usize) -> usize {
    if module.text(at + 2) == "(" { module.closing(at + 2) + 1 } else { at + 2 }
}

/// The deepest that brackets may be nested. The longest run of operators in one statement, or of
/// `else`s in one block, is ten times that. naga recurses along each.
pub const MAX_NESTING: usize = 200;

/// The index of the first word that is past those limits, and which limit that is.
pub fn too_deep<'a>(words: impl Iterator<Item = &'a str>) -> Option<(usize, String)> {
    // For each open bracket: its operators since a separator, and its `else`s.
    let (mut levels, mut chained, mut last) = (vec![[0; 2]], 0, "");
    for (at, word) in words.enumerate() {
        let top = levels.len() - 1;
        let ended = match word {
            ";" | "," => Some(0),
            "if" if last != "else" => Some(1),
            _ => None,
        };
        chained -= ended.map_or(0, |kind| std::mem::take(&mut levels[top][kind]));
        if word == "else"
            || word == "["
            || word.starts_with(|c| "+-*/%&|^!~?".contains(c))
            || word == "."
        {
            levels[top][usize::from(word == "else")] += 1;
            chained += 1;
        }
        match word {
            "(" | "[" | "{" => levels.push([0; 2]),
            ")" | "]" | "}" if top > 0 => {
                chained -= levels.pop().unwrap_or_default().iter().sum::<usize>()
            }
            _ => {}
        }
        if levels.len() > MAX_NESTING + 1 {
            return Some((at, format!("brackets are nested over the limit of {MAX_NESTING} deep")));
        } else if chained > 10 * MAX_NESTING {
            return Some((
                at,
                format!(
                    "this chain of operators or of `else`s is over the limit of {}",
                    10 * MAX_NESTING
                ),
            ));
        }
        last = word;
    }
    None
}

/// The declarations, or the token at which the text stops making sense.
pub fn split(module: &Module) -> Result<Vec<Item>, usize> {
    let mut items = Vec::new();
    let mut at = 0;
    while at < module.tokens.len() {
        if module.text(at) == ";" {
            at += 1;
            continue;
        }
        let mut item = item_at(module, at)?;
        item.references = references::find(module, &item);
        at = item.tokens.end;
        items.push(item);
    }
    Ok(items)
}

fn item_at(module: &Module, start: usize) -> Result<Item, usize> {
    let mut keyword = start;
    let mut stage = None;
    while module.text(keyword) == "@" {
        stage = match module.text(keyword + 1) {
            "vertex" => Some(ShaderStage::Vertex),
            "fragment" => Some(ShaderStage::Fragment),
            "compute" => Some(ShaderStage::Compute),
            _ => stage,
        };
        keyword = after_attribute(module, keyword);
    }
    let next = keyword + 1;
    let (kind, name) = match (module.text(keyword), module.text(next)) {
        ("virtual", "fn") => (ItemKind::Function, Some(next + 1)),
        ("override", "fn") => (ItemKind::Replacement, Some(next + 1)),
        ("fn", _) => (ItemKind::Function, Some(next)),
        ("const", _) => (ItemKind::Const, Some(next)),
        ("override", _) => (ItemKind::Override, Some(next)),
        ("var", "<") if module.text(next + 1) == "uniform" => {
            (ItemKind::Uniform, Some(module.closing(next) + 1))
        }
        ("var", "<") => (ItemKind::Variable, Some(module.closing(next) + 1)),
        ("var", _) => (ItemKind::Variable, Some(next)),
        ("struct", _) => (ItemKind::Struct, Some(next)),
        ("alias", _) => (ItemKind::Alias, Some(next)),
        ("const_assert", _) => (ItemKind::Assertion, None),
        ("enable" | "requires" | "diagnostic", _) => (ItemKind::Directive, None),
        _ => return Err(keyword),
    };
    if let Some(name) = name {
        let text = module.text(name);
        let is_name = module.tokens.get(name).is_some_and(|token| token.kind == Kind::Name);
        let is_path = text.contains("::") && kind != ItemKind::Replacement;
        if !is_name || is_path || naga::keywords::wgsl::RESERVED_SET.contains(text) {
            return Err(name);
        }
    }
    let braced = matches!(kind, ItemKind::Function | ItemKind::Replacement | ItemKind::Struct);
    let (end, equals) = end_of(module, name.map_or(next, |name| name + 1), braced)?;
    let texts: Vec<_> = (start..end).map(|at| (module.text(at), module.is_glued(at))).collect();
    Ok(Item {
        kind,
        tokens: start..end,
        keyword,
        name,
        initializer: equals.filter(|_| name.is_some() && !braced).map(|equals| equals + 1..end - 1),
        stage,
        references: Vec::new(),
        digest: crate::digest(&texts),
    })
}

/// The token after a declaration's closing brace or semicolon, and its first `=`.
fn end_of(module: &Module, from: usize, braced: bool) -> Result<(usize, Option<usize>), usize> {
    let mut open = Vec::new();
    let mut equals = None;
    for at in from..module.tokens.len() {
        match module.text(at) {
            "(" => open.push(")"),
            "[" => open.push("]"),
            "{" if braced => open.push("}"),
            close @ (")" | "]" | "}") if open.pop() != Some(close) => return Err(at),
            "}" if open.is_empty() => return Ok((at + 1, None)),
            "=" if open.is_empty() => equals = equals.or(Some(at)),
            ";" if open.is_empty() && !braced && equals != Some(at - 1) => {
                return Ok((at + 1, equals));
            }
            "{" | "fn" | "struct" | "alias" | "override" => return Err(at),
            ";" | "const" | "var" | "let" if open.is_empty() => return Err(at),
            _ => {}
        }
    }
    Err(module.tokens.len())
}
