//! Writes files whole or not at all.

use std::io::Write;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use halflight_compiler::Diagnostic;

use crate::io_error;

fn create_parent(path: &Path) -> std::io::Result<()> {
    std::fs::create_dir_all(crate::absolute(path).with_file_name(""))
}

/// Writes `bytes` to `path`, through a link if it is one, in place of whatever is there.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let write = || {
        create_parent(path)?;
        let mut file =
            AtomicWriteFile::open(path.canonicalize().unwrap_or_else(|_| path.to_owned()))?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(|error| io_error("write", path, &error))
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
