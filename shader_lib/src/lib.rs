//! Halflight's WGSL library, built-in scenes and project templates, embedded as files.

use include_dir::{Dir, DirEntry, include_dir};

static FOLDERS: [(&str, Dir); 4] = [
    ("halflight", include_dir!("$CARGO_MANIFEST_DIR/halflight")),
    ("hosts", include_dir!("$CARGO_MANIFEST_DIR/hosts")),
    ("scenes", include_dir!("$CARGO_MANIFEST_DIR/scenes")),
    ("templates", include_dir!("$CARGO_MANIFEST_DIR/templates")),
];

/// The file at a path such as `halflight/cable/tent.wgsl`.
pub fn file(path: &str) -> Option<&'static [u8]> {
    let (top, rest) = path.split_once('/')?;
    let (_, folder) = FOLDERS.iter().find(|(name, _)| *name == top)?;
    folder.get_file(rest).map(include_dir::File::contents)
}

/// The path of every file below `folder`, counted from there, in order.
pub fn files_in(folder: &str) -> Vec<String> {
    let mut paths = Vec::new();
    let mut pending: Vec<_> = FOLDERS
        .iter()
        .flat_map(|(top, dir)| dir.entries().iter().map(move |entry| (top, entry)))
        .collect();
    while let Some((top, entry)) = pending.pop() {
        pending.extend(entry.children().iter().map(|child| (top, child)));
        if let DirEntry::File(file) = entry {
            let path = format!("{top}/{}", file.path().to_string_lossy());
            paths.extend(
                path.strip_prefix(folder)
                    .and_then(|rest| rest.strip_prefix('/'))
                    .map(str::to_owned),
            );
        }
    }
    paths.sort_unstable();
    paths
}

/// Each module of the library: its import path and its source.
pub fn modules() -> impl Iterator<Item = (String, &'static str)> {
    files_in("halflight").into_iter().filter_map(|path| {
        let source = std::str::from_utf8(file(&format!("halflight/{path}"))?).ok()?;
        Some((format!("halflight::{}", path.strip_suffix(".wgsl")?.replace('/', "::")), source))
    })
}

/// Adds every module to a composer, each after those that it imports.
#[cfg(feature = "naga_oil")]
pub fn add_to(
    composer: &mut naga_oil::compose::Composer,
) -> Result<(), Box<naga_oil::compose::ComposerError>> {
    use naga_oil::compose::{ComposableModuleDescriptor, get_preprocessor_data};
    let with_imports = |(path, source)| (path, source, get_preprocessor_data(source).1);
    let mut waiting: Vec<_> = modules().map(with_imports).collect();
    while !waiting.is_empty() {
        let is_ready = |at: &usize| {
            waiting[*at].2.iter().all(|import| composer.contains_module(&import.import))
        };
        // If none is ready, the composer names the import that is missing.
        let (path, source, _) =
            waiting.swap_remove((0..waiting.len()).find(is_ready).unwrap_or_default());
        composer.add_composable_module(ComposableModuleDescriptor {
            source,
            file_path: &path,
            ..Default::default()
        })?;
    }
    Ok(())
}
