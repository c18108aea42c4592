//! Writes files whole or not at all.

use std::io::Write;
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use halflight_compiler::Diagnostic;

use crate::io_error;

fn create_parent(path: &Path) -> std::io::Result<()> {
    std::fs::create_dir_all(crate::absolute(path).with_file_name(""))
}

fn stage(path: &Path, bytes: &[u8]) -> std::io::Result<AtomicWriteFile> {
    create_parent(path)?;
    let mut file = AtomicWriteFile::open(path.canonicalize().unwrap_or_else(|_| path.to_owned()))?;
    file.write_all(bytes).map(|()| file)
}

/// Writes `bytes` to `path`, through a link if it is one, in place of whatever is there.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    stage(path, bytes)
        .and_then(AtomicWriteFile::commit)
        .map_err(|error| io_error("write", path, &error))
}

/// Writes `bytes` to `path`, unless something is there already.
pub fn create_file(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let write = || {
        create_parent(path)?;
        let options = || std::fs::File::options().write(true).create_new(true).clone();
        let folder = crate::absolute(path).with_file_name("");
        let mut file = tempfile::Builder::new().make_in(folder, |name| options().open(name))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist_noclobber(path).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| io_error("create", path, &error))
}

/// The first of `stem-001.extension`, `stem-002.extension` and so on that is not in `folder`.
pub fn free_path(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let stem = stem.replace(std::path::is_separator, "-");
    (1..)
        .map(|number| folder.join(format!("{stem}-{number:03}.{extension}")))
        .find(|path| !path.exists())
        .unwrap_or_default()
}

/// Runs `create` on [`free_path`], and again on the next if another program has taken that meanwhile.
pub fn create_numbered<T>(
    folder: &Path,
    stem: &str,
    extension: &str,
    create: impl Fn(&Path) -> Result<T, Diagnostic>,
) -> Result<(PathBuf, T), Diagnostic> {
    loop {
        let path = free_path(folder, stem, extension);
        match create(&path) {
            Err(_) if path.is_file() => {}
            result => return result.map(|value| (path, value)),
        }
    }
}

/// A file's new contents, and what it must still hold for them to be written.
#[derive(Debug)]
pub struct Rewrite {
    pub path: PathBuf,
    /// `None` for a file that must not exist.
    pub old: Option<Vec<u8>>,
    pub new: Vec<u8>,
}

/// Writes all of the files or none of them.
pub fn rewrite_all(rewrites: &[Rewrite]) -> Result<(), Diagnostic> {
    let mut staged = Vec::new();
    for Rewrite { path, new, .. } in rewrites {
        if path.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(Diagnostic::error(format!(
                "{} is read-only; nothing was written",
                crate::display(path)
            )));
        }
        staged.push(stage(path, new).map_err(|error| io_error("write", path, &error))?);
    }
    if let Some(Rewrite { path, .. }) =
        rewrites.iter().find(|rewrite| std::fs::read(&rewrite.path).ok() != rewrite.old)
    {
        return Err(Diagnostic::error(format!(
            "{} has changed meanwhile; nothing was written",
            crate::display(path)
        )));
    }
    for (done, file) in staged.into_iter().enumerate() {
        if let Err(error) = file.commit() {
            for Rewrite { path, old, .. } in &rewrites[..done] {
                old.as_ref().map_or_else(
                    || std::fs::remove_file(path).map_err(|error| io_error("remove", path, &error)),
                    |old| replace_file(path, old),
                )?;
            }
            return Err(io_error("write", &rewrites[done].path, &error));
        }
    }
    Ok(())
}
