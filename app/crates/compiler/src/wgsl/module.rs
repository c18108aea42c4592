//! One file under one set of defines: its tokens and its declarations.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use naga_oil::compose::preprocess::Preprocessor;
use naga_oil::compose::{ComposerErrorInner, ShaderDefValue};

use super::items::{self, Item, ItemKind};
use super::lex::{Kind, lex};
use super::link::Linked;
use super::names;
use super::scan::Scan;
use crate::{Define, Defines, Diagnostic, Import, Language, Location};

/// How naga_oil marks an imported name: `{item}{MARK}{module in base 32}X`.
const IMPORT_MARK: &str = "X_naga_oil_mod_X";

static PREPROCESSOR: LazyLock<Preprocessor> = LazyLock::new(Preprocessor::default);

#[derive(Debug)]
pub struct Token {
    pub kind: Kind,
    /// Where the author wrote it.
    pub span: Range<usize>,
    /// Its text, where the author wrote a define or another language.
    pub substitute: Option<Box<str>>,
    /// The module and item that an import makes this name stand for.
    pub import: Option<Box<(Import, String)>>,
    /// The space before it, where that is not the author's.
    pub gap: Option<Box<str>>,
}

#[derive(Debug)]
pub struct Module {
    pub scan: Arc<Scan>,
    /// Of the file and the defines that it mentions.
    pub digest: u64,
    /// What its declarations' names end in once linked.
    pub suffix: String,
    pub tokens: Vec<Token>,
    pub items: Vec<Item>,
    pub by_name: HashMap<String, usize>,
    /// The constants whose values were built in as it was translated.
    pub fixed: BTreeSet<String>,
    /// The head of each conditional branch, and whether it was taken.
    pub branches: Vec<(Range<usize>, bool)>,
}

/// The part of `defines` that can change the file, as naga_oil is to see it.
pub fn relevant_defines(scan: &Scan, defines: &Defines) -> Defines {
    let relevant = |(name, &reads_value): (&String, &bool)| {
        let value = *defines.get(name)?;
        (reads_value || value != Define::Flag(false)).then(|| (name.clone(), value))
    };
    scan.mentions.iter().filter_map(relevant).collect()
}

impl Module {
    pub fn new(scan: &Arc<Scan>, defines: &Defines, digest: u64) -> Result<Self, Diagnostic> {
        let tokens = match scan.file.language() {
            Language::Wesl => crate::wesl::tokens(scan, defines)?,
            _ => tokens(scan, &preprocess(scan, defines)?)?,
        };
        let is_taken = |body: &Range<usize>| {
            let first = tokens.partition_point(|token| token.span.start < body.start);
            tokens.get(first).is_some_and(|token| token.span.start < body.end)
        };
        let branches =
            scan.branches.iter().map(|it| (it.head.clone(), is_taken(&it.body))).collect();
        Ok(Self { branches, ..Self::of_tokens(scan, tokens, digest)? })
    }

    pub fn of_tokens(
        scan: &Arc<Scan>,
        tokens: Vec<Token>,
        digest: u64,
    ) -> Result<Self, Diagnostic> {
        let mut module = Self {
            scan: scan.clone(),
            digest,
            suffix: names::suffix(&scan.file.name, &scan.module),
            tokens,
            items: Vec::new(),
            by_name: HashMap::new(),
            fixed: BTreeSet::new(),
            branches: Vec::new(),
        };
        if let Some((token, why)) =
            items::too_deep((0..module.tokens.len()).map(|at| module.text(at)))
        {
            return Err(Diagnostic::error(why).at(module.locate(token)));
        }
        module.items = items::split(&module).map_err(|token| module.syntax_error(token))?;
        for (index, item) in module.items.iter().enumerate() {
            let Some(token) = item.name.filter(|_| item.kind != ItemKind::Replacement) else {
                continue;
            };
            let name = module.text(token).to_owned();
            if let Some(first) = module.by_name.insert(name.clone(), index) {
                let first = module.items[first].name.map(|first| module.locate(first));
                return Err(Diagnostic::error(format!("`{name}` is declared twice"))
                    .at(module.locate(token))
                    .label(first, "first declared here"));
            }
        }
        Ok(module)
    }

    /// The token's text, or nothing past the end.
    pub fn text(&self, token: usize) -> &str {
        self.tokens.get(token).map_or("", |token| match &token.substitute {
            Some(value) => value,
            None => &self.scan.code[token.span.clone()],
        })
    }

    pub fn locate(&self, token: usize) -> Location {
        Location::new(&self.scan.file, self.tokens[token].span.clone())
    }

    /// The bytes that the tokens cover.
    pub fn span(&self, tokens: &Range<usize>) -> Range<usize> {
        let start = self.tokens[tokens.start].span.start;
        start..self.tokens[tokens.end - 1].span.end.max(start)
    }

    /// Whether the token is the second character of an operator such as `>=`.
    pub fn is_glued(&self, token: usize) -> bool {
        let Some([before, this]) = self.tokens.get(token.wrapping_sub(1)..token + 1) else {
            return false;
        };
        (before.kind, this.kind) == (Kind::Punctuation, Kind::Punctuation)
            && this.gap.as_ref().map_or(before.span.end == this.span.start, |gap| gap.is_empty())
    }

    /// The bracket that closes the one at `open`, or the last token.
    pub fn closing(&self, open: usize) -> usize {
        let is_template = self.text(open) == "<";
        let (mut depth, mut angles) = (0, 0);
        for token in open..self.tokens.len() {
            match self.text(token) {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                "<" if is_template && depth == 0 => angles += 1,
                ">" if is_template && depth == 0 => angles -= 1,
                ";" if is_template => return token,
                _ => {}
            }
            if depth <= 0 && angles == 0 || depth < 0 {
                return token;
            }
        }
        self.tokens.len() - 1
    }

    /// naga's account of a file that cannot be split into declarations at `token`.
    fn syntax_error(&self, token: usize) -> Diagnostic {
        let token = token.min(self.tokens.len() - 1);
        Linked::alone(self).parse().err().unwrap_or_else(|| {
            let message = format!("`{}` was not expected here", self.text(token));
            Diagnostic::error(message).at(self.locate(token))
        })
    }
}

fn preprocess(scan: &Scan, defines: &Defines) -> Result<String, Diagnostic> {
    let convert = |(name, value): (&String, &Define)| match *value {
        Define::Flag(flag) => (name.clone(), ShaderDefValue::Bool(flag)),
        Define::Number(number) => (name.clone(), ShaderDefValue::Int(number)),
    };
    let output = PREPROCESSOR.preprocess(&scan.code, &defines.iter().map(convert).collect());
    output.map(|output| output.preprocessed_source).map_err(|error| {
        use ComposerErrorInner as E;
        let (at, message) = match &error {
            E::ImportParseError(message, at) => (*at, format!("in this import: {message}")),
            E::NotEnoughEndIfs(_) => {
                let opened = scan.code.rfind("#if").unwrap_or_default();
                (opened, "an `#if` or `#ifdef` has no `#endif`".to_owned())
            }
            E::TooManyEndIfs(at) => (*at, "`#endif` has no `#if` before it".to_owned()),
            E::UnknownShaderDef { pos, shader_def_name } => (*pos, unset(shader_def_name)),
            E::ElseWithoutCondition(pos)
            | E::GlslInvalidVersion(pos)
            | E::UnknownShaderDefOperator { pos, .. }
            | E::InvalidShaderDefComparisonValue { pos, .. } => (*pos, error.to_string()),
            _ => (0, error.to_string()),
        };
        let rest = scan.code.get(at..).unwrap_or_default();
        let line = rest.lines().next().unwrap_or_default();
        let span = at + line.len() - line.trim_start().len()..at + line.trim_end().len();
        Diagnostic::error(message).at(Location::new(&scan.file, span))
    })
}

pub fn unset(define: &str) -> String {
    format!("the define `{define}` has no value; give it one in the manifest or with `--define`")
}

/// Pairs each word of the preprocessed text with the word that the author wrote. The preprocessor
/// keeps every line and, within a line, swaps words one for one.
fn tokens(scan: &Scan, preprocessed: &str) -> Result<Vec<Token>, Diagnostic> {
    let mut tokens = Vec::new();
    let mut start = 0;
    for (written, output) in scan.code.split_inclusive('\n').zip(preprocessed.lines()) {
        let mut words = lex(output).map(|lexeme| &output[lexeme.span]);
        for lexeme in lex(written) {
            let Some(word) = words.next() else { break };
            let span = start + lexeme.span.start..start + lexeme.span.end;
            let mut token =
                Token { kind: lexeme.kind, span, substitute: None, import: None, gap: None };
            let author = &written[lexeme.span];
            match lexeme.kind {
                Kind::Define if word.contains('#') => {
                    let name = author.split('#').nth(1).unwrap_or_default().trim_start_matches('{');
                    let name = name.split('}').next().unwrap_or_default();
                    let message = match scan.code[start..token.span.start].trim().is_empty() {
                        true => {
                            format!("`{author}` is neither a directive nor a define with a value")
                        }
                        false => unset(name),
                    };
                    return Err(
                        Diagnostic::error(message).at(Location::new(&scan.file, token.span))
                    );
                }
                Kind::Define => {
                    let digits = if word == "-" { words.next().unwrap_or_default() } else { "" };
                    token.substitute = Some(format!("{word}{digits}").into());
                    let is_name = word.starts_with(char::is_alphabetic);
                    token.kind = if is_name { Kind::Name } else { Kind::Number };
                }
                Kind::Name if !author.starts_with('_') => {
                    token.import = imported(word).map(Box::new)
                }
                _ => {}
            }
            tokens.push(token);
        }
        start += written.len();
    }
    Ok(tokens)
}

fn imported(word: &str) -> Option<(Import, String)> {
    let (item, encoded) = word.split_once(IMPORT_MARK)?;
    let bytes = data_encoding::BASE32_NOPAD.decode(encoded.strip_suffix('X')?.as_bytes()).ok()?;
    let path = String::from_utf8(bytes).ok()?;
    let import = match path.strip_prefix('"').and_then(|path| path.strip_suffix('"')) {
        Some(file) => Import::File(file.to_owned()),
        None => Import::Module(path),
    };
    Some((import, item.to_owned()))
}
