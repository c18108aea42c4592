//! What can be read from a file before any define is known.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::lex::{Kind, blank_comments, lex};
use crate::{Define, Defines, Diagnostic, Language, Location, SourceFile};

/// A module-scope `const`, `override` or `var`, in any branch of the file.
#[derive(Debug)]
pub struct Declaration {
    pub name: String,
    /// The name, followed by its branch where the file declares it twice: `STEPS[!FAST]`.
    pub key: String,
    pub offset: usize,
    pub is_constant: bool,
}

#[derive(Debug)]
pub struct Scan {
    pub file: Arc<SourceFile>,
    /// The text with its comments blanked.
    pub code: String,
    /// The `#define_import_path`, or else the path that follows from where the file lies.
    pub module: String,
    /// The file's own `#define`s.
    pub defines: Defines,
    /// The defines that it mentions: `true` for those whose value it reads.
    pub mentions: BTreeMap<String, bool>,
    /// Each `#import`, through to its closing brace.
    pub imports: Vec<Range<usize>>,
    /// In the order of the file.
    pub declarations: Vec<Declaration>,
    /// Those that hold code.
    pub branches: Vec<Branch>,
}

/// One branch of a conditional, in bytes.
#[derive(Debug)]
pub struct Branch {
    pub head: Range<usize>,
    pub body: Range<usize>,
}

/// One `#if` that is open: the conditions that lead here, and the brace depth where it began.
struct Open {
    conditions: Vec<String>,
    depth: i32,
    /// The directive of its present branch, and whether that has code of its own so far.
    head: Range<usize>,
    has_code: bool,
}

/// The words after the `#` of a directive line.
fn directive(line: &str) -> Option<(&str, &str)> {
    let rest = line.trim_start().strip_prefix('#')?.trim();
    let (name, rest) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    let known = [
        "import",
        "define_import_path",
        "define",
        "ifdef",
        "ifndef",
        "if",
        "else",
        "endif",
        "elif",
        "elseif",
        "elsif",
        "elifdef",
        "elifndef",
    ];
    known.contains(&name).then_some((name, rest.trim()))
}

/// The `#define_import_path` of a file's text.
pub fn declared_import_path(text: &str) -> Option<String> {
    let last = text.rfind("define_import_path")?;
    let end = text[last..].find('\n').map_or(text.len(), |length| last + length);
    let (code, _) = blank_comments(text[..end].trim_start_matches('\u{feff}'));
    let mut directives = code.lines().filter_map(directive);
    let (_, rest) = directives.find(|(name, _)| *name == "define_import_path")?;
    rest.split_whitespace().next().map(|path| path.trim_end_matches(';').to_owned())
}

impl Scan {
    pub fn new(file: &Arc<SourceFile>) -> Result<Self, Diagnostic> {
        let (code, unclosed) = blank_comments(&file.text);
        if let Some(at) = unclosed {
            let location = Location::new(file, at..at + 2);
            return Err(Diagnostic::error("this comment never ends").at(location));
        }
        let mut scan = Self {
            file: file.clone(),
            code: String::new(),
            module: declared_import_path(&file.text).unwrap_or_else(|| file.module.clone()),
            defines: Defines::new(),
            mentions: BTreeMap::new(),
            imports: Vec::new(),
            declarations: Vec::new(),
            branches: Vec::new(),
        };
        match file.language() {
            Language::Wesl => crate::wesl::scan(&mut scan, &code)?,
            _ => scan.read_lines(&code)?,
        }
        scan.code = code;
        let mut counts = BTreeMap::new();
        for declaration in &scan.declarations {
            *counts.entry(declaration.name.clone()).or_insert(0) += 1;
        }
        for declaration in scan.declarations.iter_mut().filter(|d| counts[&d.name] == 1) {
            declaration.key.clone_from(&declaration.name);
        }
        Ok(scan)
    }

    fn read_lines(&mut self, code: &str) -> Result<(), Diagnostic> {
        let mut branches: Vec<Open> = Vec::new();
        let (mut start, mut depth, mut import_depth) = (0, 0, 0);
        // Between a declaring keyword and its name: how deep inside `<…>`.
        let mut declaring: Option<i32> = None;
        let mut is_constant = false;
        for line in code.split_inclusive('\n') {
            let span = start + line.len() - line.trim_start().len()..start + line.trim_end().len();
            let found = directive(line);
            if import_depth > 0 || matches!(found, Some(("import", _))) {
                match self.imports.last_mut() {
                    Some(import) if import_depth > 0 => import.end = span.end,
                    _ => self.imports.push(span),
                }
                import_depth += line.matches('{').count();
                import_depth = import_depth.saturating_sub(line.matches('}').count());
            } else if let Some((name, rest)) = found {
                if let Some(open) = branches.last_mut().filter(|_| matches!(name, "else" | "endif"))
                {
                    let head = std::mem::replace(&mut open.head, span.clone());
                    let ended = Branch { body: head.end..span.start, head };
                    self.branches.extend(std::mem::take(&mut open.has_code).then_some(ended));
                }
                self.read_directive((name, rest), &span, &mut branches, &mut depth).map_err(
                    |message| Diagnostic::error(message).at(Location::new(&self.file, span)),
                )?;
            } else {
                for lexeme in lex(line) {
                    branches.last_mut().into_iter().for_each(|open| open.has_code = true);
                    let word = &line[lexeme.span.clone()];
                    match (word, declaring) {
                        ("{", _) => depth += 1,
                        ("}", _) => depth -= 1,
                        ("const" | "override" | "var", _) if depth == 0 => {
                            (declaring, is_constant) = (Some(0), word != "var");
                        }
                        ("<", Some(angles)) => declaring = Some(angles + 1),
                        (">", Some(angles)) => declaring = Some(angles - 1),
                        (_, Some(0)) => {
                            declaring = None;
                            let conditions = branches.iter().flat_map(|it| it.conditions.clone());
                            self.declare(
                                word,
                                start + lexeme.span.start,
                                is_constant,
                                conditions.collect(),
                            );
                        }
                        _ if lexeme.kind == Kind::Define => {
                            let after = word.split_once('#').unwrap_or_default().1;
                            let name = after.trim_start_matches('{').split(['}', '.']).next();
                            self.mentions.insert(name.unwrap_or_default().to_owned(), true);
                        }
                        _ => {}
                    }
                }
            }
            start += line.len();
        }
        Ok(())
    }

    pub fn declare(
        &mut self,
        name: &str,
        offset: usize,
        is_constant: bool,
        conditions: Vec<String>,
    ) {
        let key = format!("{name}[{}]", conditions.join("&").replace('=', "~"));
        self.declarations.push(Declaration { name: name.to_owned(), key, offset, is_constant });
    }

    fn read_directive(
        &mut self,
        (name, rest): (&str, &str),
        span: &Range<usize>,
        branches: &mut Vec<Open>,
        depth: &mut i32,
    ) -> Result<(), String> {
        match name {
            "define" => {
                let (name, value) = rest.split_once(char::is_whitespace).unwrap_or((rest, "true"));
                self.defines.insert(name.to_owned(), value.trim().parse::<Define>()?);
            }
            "ifdef" | "ifndef" | "if" => {
                let conditions = vec![self.condition(name, rest)];
                branches.push(Open {
                    conditions,
                    depth: *depth,
                    head: span.clone(),
                    has_code: false,
                });
            }
            "else" => {
                let branch = branches.last_mut().ok_or("`#else` has no `#if` before it")?;
                *depth = branch.depth;
                if let Some(last) = branch.conditions.last_mut() {
                    *last = last.strip_prefix('!').map_or_else(|| format!("!{last}"), Into::into);
                }
                if let Some((name, rest)) = rest.split_once(char::is_whitespace) {
                    branch.conditions.push(self.condition(name, rest.trim()));
                }
            }
            "elif" | "elseif" | "elsif" | "elifdef" | "elifndef" => {
                return Err(format!(
                    "there is no `#{name}`; write `#else ifdef NAME` or `#else if NAME == 1`"
                ));
            }
            "endif" => drop(branches.pop()),
            _ => {}
        }
        Ok(())
    }

    /// Notes the define that a condition tests, and spells the condition for use in a key.
    fn condition(&mut self, directive: &str, rest: &str) -> String {
        let define = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next();
        *self.mentions.entry(define.unwrap_or_default().to_owned()).or_default() |=
            directive == "if";
        let not = if directive == "ifndef" { "!" } else { "" };
        format!("{not}{}", rest.split_whitespace().collect::<String>())
    }

    /// The declaration whose name is at `offset`.
    pub fn declaration(&self, offset: usize) -> Option<&Declaration> {
        let index = self.declarations.binary_search_by_key(&offset, |d| d.offset).ok()?;
        self.declarations.get(index)
    }

    /// The comments that belong to the code in `span`: the block right above, and one at its end.
    pub fn comment(&self, span: Range<usize>) -> String {
        let (text, code) = (&self.file.text, &self.code);
        let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let mut lines = Vec::new();
        let mut start = line_start(span.start);
        while start > 0 {
            let above = line_start(start - 1)..start;
            let first_on_line = code[line_start(span.start)..span.start].trim().is_empty();
            let only_comment = code[above.clone()].trim().is_empty();
            let line = text[above.clone()].trim();
            if !first_on_line || !only_comment || line.is_empty() || line.starts_with("//!") {
                break;
            }
            lines.push(line);
            start = above.start;
        }
        lines.reverse();
        let end = text[span.end..].find('\n').map_or(text.len(), |newline| span.end + newline);
        if code[span.end..end].trim_matches([' ', '\t', ',']).is_empty() {
            lines.push(text[span.end..end].trim_start_matches([' ', '\t', ',']).trim());
        }
        let bare =
            |line: &'_ str| line.trim_end_matches("*/").trim_start_matches(['/', '*']).to_owned();
        lines.into_iter().map(bare).collect::<Vec<_>>().join(" ")
    }
}
