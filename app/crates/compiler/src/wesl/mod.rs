//! The WESL front end: WGSL with `import` statements and `@if` attributes.
//!
//! It does for a file what naga_oil's preprocessor does for plain WGSL, and gives the same tokens.

mod conditions;
mod imports;

use std::ops::Range;
use std::sync::Arc;

use crate::wgsl::lex::{Kind, Lexeme, lex};
use crate::wgsl::module::Token;
use crate::wgsl::scan::{Branch, Scan};
use crate::{Define, Defines, Diagnostic, Location, SourceFile};
use conditions::Conditional;

/// The module whose items are the values of the defines, as in Bevy.
pub const CONSTANTS: &str = "constants";

/// A file's words, with its brackets paired.
struct Words<'a> {
    file: &'a Arc<SourceFile>,
    code: &'a str,
    lexemes: Vec<Lexeme>,
    /// For a bracket that opens, the one that closes it or else the last word. For any other, itself.
    ends: Vec<usize>,
}

impl<'a> Words<'a> {
    fn new(file: &'a Arc<SourceFile>, code: &'a str) -> Self {
        let lexemes: Vec<_> = lex(code).collect();
        let (mut ends, mut open) = (Vec::from_iter(0..lexemes.len()), Vec::new());
        for (at, lexeme) in lexemes.iter().enumerate() {
            match &code[lexeme.span.clone()] {
                "(" | "[" | "{" => open.push(at),
                ")" | "]" | "}" => open.pop().into_iter().for_each(|start| ends[start] = at),
                _ => {}
            }
        }
        open.into_iter().for_each(|start| ends[start] = lexemes.len() - 1);
        Self { file, code, lexemes, ends }
    }

    /// Nothing past either end.
    fn text(&self, at: usize) -> &'a str {
        self.lexemes.get(at).map_or("", |lexeme| &self.code[lexeme.span.clone()])
    }

    /// The word after this one, or after all that it opens.
    fn after(&self, at: usize) -> usize {
        self.ends.get(at).unwrap_or(&at) + 1
    }

    fn span(&self, words: &Range<usize>) -> Range<usize> {
        let span = |at: usize| &self.lexemes[at.min(self.lexemes.len() - 1)].span;
        span(words.start).start..span(words.end.max(words.start + 1) - 1).end
    }

    fn error(&self, at: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(Location::new(self.file, self.span(&(at..at + 1))))
    }
}

/// Fills in what can be known of a file before any feature is.
pub fn scan(scan: &mut Scan, code: &str) -> Result<(), Diagnostic> {
    let file = scan.file.clone();
    let words = Words::new(&file, code);
    let conditionals = conditions::find(&words)?;
    for Conditional { head, test, node, .. } in &conditionals {
        let names = test.clone().filter(|&at| words.lexemes[at].kind == Kind::Name);
        for name in names.map(|at| words.text(at)).filter(|name| name.parse::<bool>().is_err()) {
            scan.mentions.entry(name.to_owned()).or_default();
        }
        let has_code = words.text(head.end) != "import";
        scan.branches
            .extend(has_code.then(|| Branch { head: words.span(head), body: words.span(node) }));
    }
    let values = (0..words.lexemes.len()).filter_map(|at| words.text(at).strip_prefix(CONSTANTS));
    let names = values.filter_map(|rest| rest.strip_prefix("::")).filter(|name| !name.is_empty());
    scan.mentions.extend(names.map(|name| (name.to_owned(), true)));

    // The conditions that the word at module scope stands under.
    let (mut waiting, mut open) = (conditionals.iter().peekable(), Vec::<&Conditional>::new());
    let mut at = 0;
    while at < words.lexemes.len() {
        open.extend(std::iter::from_fn(|| waiting.next_if(|it| it.node.start <= at)));
        open.retain(|it| it.node.end > at);
        match words.text(at) {
            "import" => {
                let end = imports::end(&words, at);
                scan.imports.push(words.span(&(at..end)));
                let values = imports::read(&words, at)?.into_iter().filter_map(|it| it.constant());
                scan.mentions.extend(values.map(|name| (name, true)));
            }
            keyword @ ("const" | "override" | "var") => {
                let is_named =
                    |&name: &usize| words.text(name + 1) == ":" || words.text(name + 1) == "=";
                if let Some(name) = (at + 1..at + 8).find(is_named) {
                    let spelt = open.iter().flat_map(|it| it.spell(&words, &conditionals));
                    let offset = words.lexemes[name].span.start;
                    scan.declare(words.text(name), offset, keyword != "var", spelt.collect());
                }
            }
            _ => {}
        }
        let enters = open.last().is_some_and(|it| it.block == Some(at));
        at = if enters { at + 1 } else { words.after(at) };
    }
    Ok(())
}

/// The tokens that `defines` leave, with the imports settled.
pub fn tokens(scan: &Scan, defines: &Defines) -> Result<Vec<Token>, Diagnostic> {
    let words = Words::new(&scan.file, &scan.code);
    let mut is_kept = conditions::apply(&words, &conditions::find(&words)?, defines)?;
    let mut scope = imports::Scope::new(&scan.module);
    for at in 0..is_kept.len() {
        if is_kept[at] && words.text(at) == "import" {
            imports::read(&words, at)?.into_iter().try_for_each(|it| scope.add(&words, it))?;
            is_kept[at..imports::end(&words, at)].fill(false);
        }
    }
    let token = |at: usize| {
        let Lexeme { kind, span } = words.lexemes[at].clone();
        let mut token = Token { kind, span, substitute: None, import: None, gap: None };
        let Some(path) = scope.path(words.text(at)).filter(|_| kind == Kind::Name) else {
            return token;
        };
        match path.strip_prefix(&[CONSTANTS]).and_then(|name| defines.get(*name.first()?)) {
            Some(Define::Number(number)) => {
                (token.kind, token.substitute) = (Kind::Number, Some(number.to_string().into()));
            }
            Some(Define::Flag(flag)) => token.substitute = Some(flag.to_string().into()),
            None => token.import = scope.import(&path).map(Box::new),
        }
        token
    };
    Ok((0..is_kept.len()).filter(|&at| is_kept[at]).map(token).collect())
}
