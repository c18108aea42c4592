//! A folder in which a scene's files are looked for.

use std::collections::{BTreeMap, VecDeque};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use halflight_compiler::{Language, SourceFile, declared_import_path};

use crate::paths::{display, portable, tidy};

/// The largest file of any kind that is read.
const MAX_FILE_BYTES: u64 = 1 << 30;
/// The largest shader, manifest or preset.
const MAX_TEXT_BYTES: usize = 8 << 20;
/// Folders that hold other tools' output, not shaders.
const SKIPPED: [&str; 2] = ["target", "node_modules"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Root {
    Disk(PathBuf),
    /// A folder of the embedded files, or all of them.
    Embedded(String),
    /// A folder within a capture, which leads nowhere else.
    Captured(Files, String),
}

/// Contents by path.
pub type Files = Arc<BTreeMap<String, Arc<[u8]>>>;

/// The shaders found below a root.
#[derive(Debug, Default)]
pub struct Index {
    /// By `#define_import_path`.
    pub declared: BTreeMap<String, String>,
    /// By the import path that follows from where each lies.
    pub placed: BTreeMap<String, String>,
    pub paths: Vec<String>,
    pub folders: Vec<PathBuf>,
    /// Whether the whole tree was searched.
    pub is_complete: bool,
}

/// `None` if there is no such file.
pub fn read_file(path: &Path) -> Result<Option<Vec<u8>>, String> {
    let fail = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => Ok(None),
        _ => Err(format!("cannot read {}: {error}", display(path))),
    };
    match path.metadata() {
        Ok(metadata) if !metadata.is_file() => Ok(None),
        Ok(metadata) if metadata.len() > MAX_FILE_BYTES => Err(format!(
            "{} is over the limit of {} MiB for a file",
            display(path),
            MAX_FILE_BYTES >> 20
        )),
        Ok(_) => std::fs::read(path).map(Some).or_else(fail),
        Err(error) => fail(error),
    }
}

pub fn text<'a>(name: &str, bytes: &'a [u8]) -> Result<&'a str, String> {
    let text = std::str::from_utf8(bytes).map_err(|error| error.to_string());
    text.and_then(
        |text| if text.contains('\0') { Err("it has NUL bytes".to_owned()) } else { Ok(text) },
    )
    .map_err(|why| format!("{name} is not UTF-8 text ({why}); save it with that encoding"))
}

pub fn source_file(
    name: &str,
    module: &str,
    own: bool,
    bytes: &[u8],
) -> Result<Arc<SourceFile>, String> {
    if bytes.len() > MAX_TEXT_BYTES {
        return Err(format!(
            "{name} is over the limit of {} MiB for a text file",
            MAX_TEXT_BYTES >> 20
        ));
    }
    Ok(SourceFile::new(name, module, own, text(name, bytes)?))
}

/// `noise/perlin.wgsl` is `noise::perlin`.
pub fn module_path(relative: &str) -> String {
    portable(&Path::new(relative).with_extension("")).trim_start_matches("../").replace('/', "::")
}

/// Whether a file can be found by an import path.
pub fn is_importable(path: impl AsRef<Path>) -> bool {
    matches!(Language::of(path), Some(Language::Wgsl | Language::Wesl))
}

/// The name of the crate whose sources hold `place`, its folder, and the way on from its `src`. A
/// crate is `NAME-VERSION`, as cargo unpacks it, or `crates/NAME`.
pub fn package(place: &Path) -> Option<(String, PathBuf, &Path)> {
    place.ancestors().filter(|folder| folder.ends_with("src")).find_map(|sources| {
        let (folder, above) =
            (sources.parent()?.file_name()?.to_str()?, sources.parent()?.parent()?);
        let is_version = |&(at, _): &(usize, _)| {
            folder[at + 1..].split('.').take(2).filter(|part| part.parse::<u32>().is_ok()).count()
                == 2
        };
        let (name, kept) = match folder.match_indices('-').find(is_version) {
            Some((at, _)) => (&folder[..at], above),
            None => (folder, above.parent().filter(|_| above.ends_with("crates"))?),
        };
        Some((
            name.replace('-', "_"),
            sources.strip_prefix(kept).ok()?.to_owned(),
            place.strip_prefix(sources).ok()?,
        ))
    })
}

/// The import path of a WESL file in a crate.
pub fn package_path(place: &Path) -> Option<String> {
    let (name, _, rest) = package(place).filter(|_| Language::of(place) == Some(Language::Wesl))?;
    Some(format!("{name}::{}", module_path(&portable(rest))))
}

impl Root {
    /// Where the file is: on disk, among the embedded files, or within the capture.
    pub fn place(&self, relative: &str) -> PathBuf {
        match self {
            Self::Disk(folder) => tidy(&folder.join(relative)),
            Self::Embedded(folder) | Self::Captured(_, folder) => {
                tidy(&Path::new(folder).join(relative))
            }
        }
    }

    pub fn disk_path(&self, relative: &str) -> Option<PathBuf> {
        matches!(self, Self::Disk(_)).then(|| self.place(relative))
    }

    /// What messages call the file.
    pub fn name(&self, relative: &str) -> String {
        let place = self.place(relative);
        match self {
            Self::Disk(_) => display(&place),
            Self::Embedded(_) => format!("builtin:{}", portable(&place)),
            Self::Captured(..) => portable(&place),
        }
    }

    pub fn read(&self, relative: &str) -> Result<Option<Arc<[u8]>>, String> {
        let place = self.place(relative);
        match self {
            Self::Disk(_) => Ok(read_file(&place)?.map(Arc::from)),
            Self::Embedded(_) => Ok(halflight_shader_lib::file(&portable(&place)).map(Arc::from)),
            Self::Captured(files, _) => Ok(files.get(&portable(&place)).cloned()),
        }
    }

    /// Lists the shaders without reading them: the nearest folders first, and up to `budget` entries.
    pub fn shaders(&self, mut budget: usize) -> Index {
        let mut index = Index { is_complete: true, ..Index::default() };
        match self {
            Self::Embedded(folder) if folder.is_empty() => {
                index.paths = halflight_shader_lib::files_in("halflight")
                    .iter()
                    .map(|path| format!("halflight/{path}"))
                    .collect();
            }
            Self::Embedded(folder) => index.paths = halflight_shader_lib::files_in(folder),
            Self::Captured(files, folder) => {
                index.paths = files
                    .keys()
                    .filter_map(|path| Path::new(path).strip_prefix(folder).ok().map(portable))
                    .collect();
            }
            Self::Disk(top) => {
                let mut pending = VecDeque::from([top.clone()]);
                while let Some(folder) = pending.pop_front().filter(|_| budget > 0) {
                    let mut entries: Vec<_> =
                        folder.read_dir().into_iter().flatten().flatten().take(budget).collect();
                    budget -= entries.len();
                    entries.sort_by_key(std::fs::DirEntry::file_name);
                    for entry in entries {
                        let (path, name) =
                            (entry.path(), entry.file_name().to_string_lossy().into_owned());
                        // A link is followed unless it leads back up, which would never end.
                        let leads_down = || {
                            path.is_dir()
                                && path.canonicalize().is_ok_and(|to| {
                                    !folder.canonicalize().is_ok_and(|here| here.starts_with(to))
                                })
                        };
                        if name.starts_with('.') || SKIPPED.contains(&name.as_str()) {
                        } else if entry
                            .file_type()
                            .is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && leads_down())
                        {
                            pending.push_back(path);
                        } else {
                            index.paths.extend(path.strip_prefix(top).map(portable));
                        }
                    }
                    index.folders.push(folder);
                }
                index.is_complete = budget > 0;
            }
        }
        index.paths.retain(|path| Language::of(path).is_some());
        index
    }

    pub fn index(&self, budget: usize) -> Index {
        let (mut index, mut placeholders) = (self.shaders(budget), BTreeMap::new());
        for path in index.paths.iter().filter(|path| is_importable(path)) {
            let bytes = self.read(path).ok().flatten().unwrap_or_default();
            if let Some(declared) = declared_import_path(&String::from_utf8_lossy(&bytes)) {
                // A file that declares nothing else only holds the place for another.
                let is_empty = !bytes.contains(&b'{') && !bytes.contains(&b'=');
                if is_empty { &mut placeholders } else { &mut index.declared }
                    .entry(declared)
                    .or_insert_with(|| path.clone());
            }
            for module in package_path(&self.place(path)).into_iter().chain([module_path(path)]) {
                index.placed.entry(module).or_insert_with(|| path.clone());
            }
        }
        placeholders.append(&mut index.declared);
        index.declared = placeholders;
        index
    }
}
