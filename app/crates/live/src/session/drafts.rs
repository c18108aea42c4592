//! Edits that are made in the window, and shown before they are saved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use halflight_compiler::{Diagnostic, SourceFile};
use halflight_project::{Rewrite, create_file, display, free_path, rewrite_all};
use serde::{Deserialize, Serialize};

use super::Notice;
use super::builder::Builder;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Both texts have plain line feeds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    /// What the file said when the edit began.
    pub base: String,
    pub text: String,
}

/// By the files' real paths.
pub type Drafts = BTreeMap<PathBuf, Draft>;

/// A shader or manifest of the scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// With the unsaved edit, if it has one.
    pub file: Arc<SourceFile>,
    /// `None` for a built-in file, or one within a capture.
    pub path: Option<PathBuf>,
    pub has_draft: bool,
    /// Whether the file on disk has changed since the edit began.
    pub has_conflict: bool,
}

/// Text as an editor holds it.
pub fn plain_text(text: &str) -> String {
    text.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n")
}

/// The file's bytes, and those as [`plain_text`].
fn on_disk(path: &Path) -> (Option<Vec<u8>>, Option<String>) {
    let bytes = std::fs::read(path).ok();
    let text = bytes.as_ref().map(|bytes| plain_text(&String::from_utf8_lossy(bytes)));
    (bytes, text)
}

impl Draft {
    /// With the line ends and the byte-order mark that the file has.
    fn bytes(&self, file: Option<&[u8]>) -> Vec<u8> {
        let file = file.unwrap_or_default();
        let mark = if file.starts_with(BYTE_ORDER_MARK.as_bytes()) { BYTE_ORDER_MARK } else { "" };
        let end = if file.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
        format!("{mark}{}", self.text.replace('\n', end)).into_bytes()
    }
}

/// Writes a version that is about to be lost beside its file, and gives that path.
fn set_aside(path: &Path, bytes: &[u8]) -> Result<PathBuf, Diagnostic> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let aside = free_path(&path.with_file_name(""), &name, "bak");
    create_file(&aside, bytes).map(|()| aside)
}

impl Builder {
    /// An edit that goes on from an unsaved one keeps that one's base.
    pub(super) fn edit(&mut self, path: PathBuf, draft: Draft) {
        let base = self.drafts.remove(&path).map_or(draft.base, |earlier| earlier.base);
        self.drafts.insert(path, Draft { base, text: draft.text });
        self.drafts_changed();
    }

    fn drafts_changed(&mut self) {
        self.must_store = true;
        self.call_for_build(Instant::now(), true);
    }

    /// Puts the drafts in the place of their files, and gives the paths of those in conflict.
    pub(super) fn lay_drafts(&mut self) -> Vec<PathBuf> {
        let (mut laid, mut conflicts) = (BTreeMap::new(), Vec::new());
        self.drafts.retain(|path, draft| {
            let (bytes, text) = on_disk(path);
            let is_needed = text.as_ref() != Some(&draft.text) && draft.text != draft.base;
            laid.extend(is_needed.then(|| (path.clone(), draft.bytes(bytes.as_deref()).into())));
            conflicts.extend(
                (is_needed && text.is_some_and(|text| text != draft.base)).then(|| path.clone()),
            );
            is_needed
        });
        self.workspace.snapshot.lay_over(laid);
        conflicts
    }

    /// Where the file has changed too, its own version is kept beside it.
    pub(super) fn save_draft(&mut self, path: &Path) {
        let Some(draft) = self.drafts.get(path) else { return };
        let (old, text) = on_disk(path);
        let theirs = old.as_ref().filter(|_| text.is_some_and(|text| text != draft.base));
        let saved = theirs.map(|bytes| set_aside(path, bytes)).transpose().and_then(|aside| {
            let new = draft.bytes(old.as_deref());
            rewrite_all(&[Rewrite { path: path.to_owned(), old, new }]).map(|()| aside)
        });
        let Some(aside) = self.or_notice(saved) else { return };
        let kept =
            aside.map(|aside| format!("; the version that was on disk is now {}", display(&aside)));
        self.shared.notify(Notice::Done(format!(
            "Saved {}{}",
            display(path),
            kept.unwrap_or_default()
        )));
        self.drafts.remove(path);
        self.drafts_changed();
    }

    /// Goes back to the file. The draft is kept beside it.
    pub(super) fn drop_draft(&mut self, path: &Path) {
        let Some(draft) = self.drafts.get(path) else { return };
        let Some(aside) = self.or_notice(set_aside(path, &draft.bytes(on_disk(path).0.as_deref())))
        else {
            return;
        };
        self.shared.notify(Notice::Done(format!("Your edit is kept as {}", display(&aside))));
        self.drafts.remove(path);
        self.drafts_changed();
    }
}
