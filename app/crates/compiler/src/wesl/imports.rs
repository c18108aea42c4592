//! `import` statements, and the paths that names stand for.

use std::collections::HashMap;

use super::{CONSTANTS, Words};
use crate::wgsl::lex::Kind;
use crate::{Diagnostic, Import};

/// A name that an import brings in.
pub struct Imported<'a> {
    name: &'a str,
    path: Vec<&'a str>,
    /// Its word.
    at: usize,
}

impl Imported<'_> {
    /// The define that it is the value of, if it is one.
    pub fn constant(self) -> Option<String> {
        Some(self.path.strip_prefix(&[CONSTANTS])?.concat()).filter(|name| !name.is_empty())
    }
}

/// The word after the statement that begins at `start`.
pub fn end(words: &Words, start: usize) -> usize {
    let count = words.lexemes.len();
    (start..count).find(|&at| words.text(at) == ";").map_or(count, |at| at + 1)
}

pub fn read<'a>(words: &Words<'a>, start: usize) -> Result<Vec<Imported<'a>>, Diagnostic> {
    // How long the path was at each open brace.
    let (mut found, mut path, mut braces) = (Vec::new(), Vec::new(), Vec::new());
    // Whether the path may go on, and whether it is yet to be brought in.
    let (mut is_open, mut is_pending) = (true, false);
    let mut at = start + 1;
    loop {
        let word = words.text(at);
        let is_name = |at: usize| words.lexemes.get(at).is_some_and(|it| it.kind == Kind::Name);
        if matches!(word, "as" | "," | "}" | ";") && std::mem::take(&mut is_pending) {
            let renamed = word == "as" && is_name(at + 1);
            let name = if renamed { words.text(at + 1) } else { path[path.len() - 1] };
            found.push(Imported { name, path: path.clone(), at: at - 1 });
            if renamed {
                at += 2;
                continue;
            }
        }
        match word {
            ";" if braces.is_empty() && !is_open => return Ok(found),
            "{" if is_open => braces.push(path.len()),
            "," if !is_open && !braces.is_empty() => {
                path.truncate(braces[braces.len() - 1]);
                is_open = true;
            }
            "}" if braces.pop().is_some() => is_open = false,
            ":" if is_pending && words.text(at + 1) == ":" => {
                (is_open, is_pending, at) = (true, false, at + 1)
            }
            _ if is_open && is_name(at) && !word.contains('"') => {
                path.extend(word.split_terminator("::"));
                is_open = word.ends_with("::");
                is_pending = !is_open;
            }
            "" => return Err(words.error(start, "this import has no `;` at its end")),
            "*" => {
                return Err(
                    words.error(at, "WESL has no `*`; import the module, or name each item")
                );
            }
            _ => return Err(words.error(at, format!("`{word}` was not expected in this import"))),
        }
        at += 1;
    }
}

/// The names that a module has imported.
pub struct Scope<'a> {
    module: &'a str,
    paths: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Scope<'a> {
    pub fn new(module: &'a str) -> Self {
        Self { module, paths: HashMap::new() }
    }

    pub fn add(
        &mut self,
        words: &Words,
        Imported { name, path, at }: Imported<'a>,
    ) -> Result<(), Diagnostic> {
        match self.paths.insert(name, path.clone()).filter(|other| *other != path) {
            Some(other) => Err(words
                .error(at, format!("`{name}` is imported from `{}` already", other.join("::")))),
            None => Ok(()),
        }
    }

    /// The whole path that a word stands for, unless it is a plain name.
    pub fn path(&self, word: &'a str) -> Option<Vec<&'a str>> {
        let mut parts = word.split("::");
        let first = parts.next()?;
        let head =
            self.paths.get(first).cloned().or_else(|| word.contains("::").then(|| vec![first]))?;
        Some(head.into_iter().chain(parts).collect())
    }

    /// The module and the item of a path. `super` is settled here, and `package` by the sources.
    pub fn import(&self, path: &[&str]) -> Option<(Import, String)> {
        let (item, module) = path.split_last().filter(|(_, module)| !module.is_empty())?;
        let ups = module.iter().take_while(|&&part| part == "super").count();
        let own: Vec<_> = self.module.split("::").filter(|_| ups > 0).collect();
        let import = match own.len().checked_sub(ups) {
            Some(kept) => {
                let parts = [&own[..kept], &module[ups..]].concat();
                Import::Module(if parts.is_empty() {
                    "package".to_owned()
                } else {
                    parts.join("::")
                })
            }
            None => {
                Import::File(format!("{}{}.wesl", "../".repeat(ups - 1), module[ups..].join("/")))
            }
        };
        Some((import, (*item).to_owned()))
    }
}
