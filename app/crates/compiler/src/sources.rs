//! The files that a build reads, and the defines that it reads them under.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

/// One text file as the author wrote it.
#[derive(Debug)]
pub struct SourceFile {
    /// What messages call the file. No two files of a build share a name.
    pub name: String,
    /// The import path that follows from where the file lies: `noise::perlin`.
    pub module: String,
    /// Whether the file lies in the scene's own folder.
    pub own: bool,
    /// The contents, without a byte-order mark.
    pub text: String,
    pub(crate) digest: u64,
}

impl PartialEq for SourceFile {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl SourceFile {
    pub fn new(name: &str, module: &str, own: bool, text: &str) -> Arc<Self> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        // Lines that end as classic Mac OS ended them. Every byte keeps its place.
        let text = if text.contains('\n') { text.to_owned() } else { text.replace('\r', "\n") };
        Arc::new(Self {
            digest: crate::digest(&(name, module, own, &text)),
            name: name.to_owned(),
            module: module.to_owned(),
            own,
            text,
        })
    }
}

/// How a shader is asked for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Import {
    /// `noise::perlin`
    Module(String),
    /// `"noise/perlin.wgsl"`
    File(String),
}

impl fmt::Display for Import {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Module(path) => write!(f, "module `{path}`"),
            Self::File(path) => write!(f, "file `{path}`"),
        }
    }
}

/// Where a [`crate::Compiler`] gets its files.
pub trait Sources {
    /// The shader that `import` names, `None` if there is none, or why it cannot be read.
    fn shader(
        &mut self,
        import: &Import,
        importer: Option<&SourceFile>,
    ) -> Result<Option<Arc<SourceFile>>, String>;

    /// Import paths that would resolve. Asked for only to correct a misspelling.
    fn modules(&mut self) -> Vec<String>;
}

/// The value of a shader define. `false` counts as not defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(untagged, expecting = "true, false or a whole number")]
pub enum Define {
    Flag(bool),
    Number(i32),
}

pub type Defines = BTreeMap<String, Define>;

impl Define {
    /// Reads `NAME` or `NAME=VALUE`.
    pub fn parse_named(text: &str) -> Result<(String, Self), String> {
        let (name, value) = text.split_once('=').unwrap_or((text, "true"));
        let name = name.trim();
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
            return Err(format!("`{name}` is not the name of a define"));
        }
        Ok((name.to_owned(), value.trim().parse()?))
    }
}

impl FromStr for Define {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        (text.parse().map(Self::Flag))
            .or_else(|_| text.parse().map(Self::Number))
            .map_err(|_| format!("a define is true, false or a whole number, not `{text}`"))
    }
}
