//! Errors and warnings, placed in the author's own files.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use codespan_reporting::diagnostic as report;
use codespan_reporting::files::SimpleFiles;
use codespan_reporting::term;

use crate::SourceFile;

/// A run of bytes in a file.
#[derive(Clone)]
pub struct Location {
    pub file: Arc<SourceFile>,
    pub span: Range<usize>,
}

impl Location {
    pub fn new(file: &Arc<SourceFile>, span: Range<usize>) -> Self {
        let start = file.text.floor_char_boundary(span.start);
        let end = file.text.floor_char_boundary(span.end).max(start);
        Self { file: file.clone(), span: start..end }
    }

    fn before(&self) -> &str {
        &self.file.text[..self.span.start]
    }

    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.before().bytes().filter(|&byte| byte == b'\n').count() + 1
    }

    /// Counted from 1, in characters.
    pub fn column(&self) -> usize {
        self.before().chars().rev().take_while(|&c| c != '\n').count() + 1
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file.name, self.line(), self.column())
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        self.file.digest == other.file.digest && self.span == other.span
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// The places that the message is about, each with a remark. The first is where to look.
    pub labels: Vec<(Location, String)>,
    pub notes: Vec<String>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), labels: vec![], notes: vec![] }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    pub fn at(self, location: impl Into<Option<Location>>) -> Self {
        self.label(location, "")
    }

    pub fn label(mut self, location: impl Into<Option<Location>>, text: &str) -> Self {
        self.labels.extend(location.into().map(|location| (location, text.to_owned())));
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn location(&self) -> Option<&Location> {
        self.labels.first().map(|(location, _)| location)
    }

    /// The form that `check --json` prints.
    pub fn to_json(&self) -> serde_json::Value {
        let location = self.location();
        serde_json::json!({
            "severity": if self.is_error() { "error" } else { "warning" },
            "message": self.message,
            "file": location.map(|at| &at.file.name),
            "line": location.map(Location::line),
            "column": location.map(Location::column),
            "notes": self.notes,
        })
    }
}

/// The characters of one line of a report.
const MAX_LINE: usize = 1000;

/// Reads like rustc's: the message, `file:line:column`, and the source line.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut files = SimpleFiles::new();
        let mut known: Vec<u64> = Vec::new();
        let mut labels = Vec::new();
        for (location, text) in &self.labels {
            let file = &location.file;
            let id = known.iter().position(|&digest| digest == file.digest).unwrap_or_else(|| {
                known.push(file.digest);
                files.add(&file.name, &file.text)
            });
            let style = match labels.is_empty() {
                true => report::LabelStyle::Primary,
                false => report::LabelStyle::Secondary,
            };
            labels.push(report::Label::new(style, id, location.span.clone()).with_message(text));
        }
        let report = match self.severity {
            Severity::Error => report::Diagnostic::error(),
            Severity::Warning => report::Diagnostic::warning(),
        };
        let report =
            report.with_message(&self.message).with_labels(labels).with_notes(self.notes.clone());
        let config = term::Config { chars: term::Chars::ascii(), ..Default::default() };
        let text = term::emit_into_string(&config, &files, &report).map_err(|_| fmt::Error)?;
        // A minified shader is one line.
        let cut = |line: &str| match line.char_indices().nth(MAX_LINE) {
            Some((end, _)) => format!("{}…", &line[..end]),
            None => line.to_owned(),
        };
        f.write_str(&Vec::from_iter(text.trim_end().lines().map(cut)).join("\n"))
    }
}

impl std::error::Error for Diagnostic {}

/// "; did you mean `x`?" for the candidate nearest to `typed`, or nothing if none is near.
pub fn did_you_mean<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>) -> String {
    let lower = typed.to_lowercase();
    let allowed = (lower.chars().count() + 1) / 3;
    let distance = |name: &S| strsim::damerau_levenshtein(&lower, &name.as_ref().to_lowercase());
    (candidates.into_iter())
        .filter(|name| {
            name.as_ref() != typed && name.as_ref().len().abs_diff(typed.len()) <= allowed
        })
        .map(|name| (distance(&name), name))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())))
        .map_or_else(String::new, |(_, name)| format!("; did you mean `{}`?", name.as_ref()))
}
