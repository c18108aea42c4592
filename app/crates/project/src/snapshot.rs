//! The files that a scene has asked for, found or not, as they were when they were read.

mod assets;
mod imports;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use halflight_compiler::{Diagnostic, SourceFile, declared_import_path};
use halflight_plan::SceneSource;
use halflight_plan::asset::{Image, Model};
use halflight_plan::manifest::BuiltInShape;

use crate::Scene;
use crate::bundle::{Record, RecordedFile};
use crate::paths::{portable, tidy};
use crate::root::{Index, Root, is_importable, module_path, package_path, source_file};
use assets::Decoded;

/// How many of a root's folders are watched for an import that does not exist yet.
const MAX_WATCHED_FOLDERS: usize = 512;
/// The name under which `--asset` gives a lone shader a model.
pub const HOST_MODEL: &str = "model";

/// In place of a root's index, for a file that the user has named by its absolute path.
pub(crate) const GIVEN: usize = usize::MAX;
static ANYWHERE: Root = Root::Disk(PathBuf::new());

/// A root's index and a path within it.
type Key = (usize, String);
type Contents = Result<Option<Arc<[u8]>>, String>;

struct Entry {
    contents: Contents,
    /// On disk, as it was asked for and with links followed.
    paths: Vec<PathBuf>,
    /// Whether the present build has asked for it.
    is_used: bool,
    text: Option<Arc<SourceFile>>,
}

/// What a build had asked for once its shaders were loaded.
#[derive(Default)]
struct Mark {
    number: u64,
    asked: HashSet<Key>,
    replaced: BTreeMap<String, String>,
    has_searched: bool,
    /// The names of the texts that have changed since, unless more has.
    edited: Option<BTreeSet<String>>,
}

/// What must be watched to see every change that matters.
#[derive(Debug, Default)]
pub struct WatchList {
    /// Files that were read, or looked for.
    pub files: BTreeSet<PathBuf>,
    /// Folders in which a new shader may turn out to be an import.
    pub folders: BTreeSet<PathBuf>,
}

pub struct Snapshot {
    roots: Vec<Root>,
    entry: String,
    is_lone: bool,
    host: Option<Key>,
    /// The absolute paths among the present build's assets.
    given: BTreeSet<String>,
    entries: BTreeMap<Key, Entry>,
    /// By file name, where each shader was found.
    homes: HashMap<String, Key>,
    /// For each root, with the budget that it was searched under.
    indexes: Vec<Option<(Index, usize)>>,
    /// Whether the present build has depended on a search, or failed to find an import.
    has_searched: bool,
    images: HashMap<String, Decoded<Image>>,
    models: HashMap<String, Decoded<Model>>,
    shapes: HashMap<(BuiltInShape, u32), (Arc<Model>, bool)>,
    /// The embedded modules that a file stands in for, with that file's name.
    replaced: BTreeMap<String, String>,
    /// By real path, what is read in place of a file.
    overlays: BTreeMap<PathBuf, Arc<[u8]>>,
    /// The modules that the present build has found.
    found: HashMap<String, Option<Arc<SourceFile>>>,
    mark: Mark,
}

impl Snapshot {
    pub fn new(scene: &Scene) -> Self {
        Self {
            roots: scene.roots.clone(),
            entry: scene.entry.clone(),
            is_lone: scene.is_lone(),
            host: scene.host.clone(),
            given: BTreeSet::new(),
            entries: BTreeMap::new(),
            homes: HashMap::new(),
            indexes: scene.roots.iter().map(|_| None).collect(),
            has_searched: false,
            images: HashMap::new(),
            models: HashMap::new(),
            shapes: HashMap::new(),
            replaced: BTreeMap::new(),
            overlays: BTreeMap::new(),
            found: HashMap::new(),
            mark: Mark::default(),
        }
    }

    /// Begins a build. `assets` are the files that the user has put in, by name.
    pub fn begin(&mut self, assets: &BTreeMap<String, String>) -> Result<SceneSource, Diagnostic> {
        self.entries.values_mut().for_each(|entry| entry.is_used = false);
        self.shapes.retain(|_, (_, is_used)| std::mem::take(is_used));
        self.replaced.clear();
        self.found.clear();
        self.has_searched = false;
        let paths = assets.values().map(|asset| crate::split_asset(asset).1);
        self.given =
            paths.filter(|path| Path::new(path).is_absolute()).map(str::to_owned).collect();
        let entry = Some(self.entry.clone()).filter(|entry| !entry.is_empty());
        let file =
            entry.map(|entry| self.required((0, entry))).transpose().map_err(Diagnostic::error)?;
        let host = match file.clone() {
            Some(manifest) if !self.is_lone => {
                return Ok(SceneSource { manifest, guest: None, epilogue: None });
            }
            Some(_) if assets.contains_key(HOST_MODEL) => "hosts/model.toml",
            Some(_) => "hosts/image.toml",
            None => "hosts/empty.toml",
        };
        let own = self.host.clone().filter(|_| file.is_some());
        let manifest = self
            .required(own.unwrap_or((self.roots.len() - 1, host.to_owned())))
            .map_err(Diagnostic::error)?;
        Ok(SceneSource { manifest, guest: file, epilogue: None })
    }

    /// Ends a build that went all the way, and lets go of the files that it did not ask for.
    pub fn drop_unused(&mut self) {
        let unused: Vec<_> = self
            .entries
            .iter()
            .filter(|(_, entry)| !entry.is_used)
            .map(|(key, _)| key.clone())
            .collect();
        for key in unused {
            self.entries.remove(&key);
            self.mark.edited.take_if(|_| self.mark.asked.contains(&key));
            self.forget_decoded(&key);
        }
    }

    fn forget_decoded(&mut self, key: &Key) {
        self.images.retain(|_, decoded| !decoded.from.contains(key));
        self.models.retain(|_, decoded| !decoded.from.contains(key));
    }

    fn entry(&mut self, key: &Key) -> &mut Entry {
        let root = self.roots.get(key.0).unwrap_or(&ANYWHERE);
        let entry = self.entries.entry(key.clone()).or_insert_with(|| {
            let paths = root.disk_path(&key.1).map(through_links).unwrap_or_default();
            let overlay = paths.last().and_then(|real| self.overlays.get(real));
            Entry {
                contents: overlay
                    .map_or_else(|| root.read(&key.1), |bytes| Ok(Some(bytes.clone()))),
                paths,
                is_used: true,
                text: None,
            }
        });
        entry.is_used = true;
        entry
    }

    fn name(&self, root: usize, path: &str) -> String {
        self.roots.get(root).unwrap_or(&ANYWHERE).name(path)
    }

    fn root_of_asset(&self, path: &str) -> usize {
        if self.given.contains(path) { GIVEN } else { 0 }
    }

    fn required(&mut self, key: Key) -> Result<Arc<SourceFile>, String> {
        self.text(&key)?.ok_or_else(|| format!("{} does not exist", self.roots[key.0].name(&key.1)))
    }

    fn text(&mut self, key: &Key) -> Result<Option<Arc<SourceFile>>, String> {
        let entry = self.entry(key);
        let (Some(bytes), None) = (entry.contents.clone()?, &entry.text) else {
            return Ok(entry.text.clone());
        };
        // However it was reached, a file's import path counts from the innermost root that holds it.
        let (home, place) =
            (std::mem::discriminant(&self.roots[key.0]), self.roots[key.0].place(&key.1));
        let within = |(index, root): (usize, &Root)| {
            let relative = place
                .strip_prefix(root.place(""))
                .ok()
                .filter(|_| std::mem::discriminant(root) == home)?;
            Some((portable(relative), index))
        };
        let innermost = self
            .roots
            .iter()
            .enumerate()
            .filter_map(within)
            .min_by_key(|(relative, _)| relative.len());
        let (relative, root) = innermost.unwrap_or((key.1.clone(), key.0));
        let name = self.roots[key.0].name(&key.1);
        let module = package_path(&place).unwrap_or_else(|| module_path(&relative));
        let file = source_file(&name, &module, root == 0, &bytes)?;
        self.homes.insert(name, key.clone());
        Ok(Some(self.entry(key).text.insert(file).clone()))
    }

    /// Reads the files at or below `changed` again. Gives whether a build could now differ.
    pub fn refresh(&mut self, changed: &BTreeSet<PathBuf>) -> bool {
        let is_touched = |entry: &Entry| {
            // Comparing the bytes first is many times faster than comparing paths.
            let is_below = |path: &PathBuf, top: &PathBuf| {
                path.as_os_str().as_encoded_bytes().starts_with(top.as_os_str().as_encoded_bytes())
                    && path.starts_with(top)
            };
            entry.paths.iter().any(|path| match changed.len() {
                ..8 => changed.iter().any(|top| is_below(path, top)),
                _ => path.ancestors().any(|path| changed.contains(path)),
            })
        };
        let touched: Vec<_> = self
            .entries
            .iter()
            .filter(|(_, entry)| is_touched(entry))
            .map(|(key, _)| key.clone())
            .collect();
        let declared = |contents: &Contents| {
            declared_import_path(&String::from_utf8_lossy(contents.as_ref().ok()?.as_ref()?))
        };
        let (mut differs, mut must_search) = (false, false);
        for key in touched {
            let Some(old) = self.entries.remove(&key) else { continue };
            let new = self.entry(&key);
            if (&new.contents, &new.paths) == (&old.contents, &old.paths) {
                *new = old;
                continue;
            }
            must_search |=
                is_importable(&key.1) && declared(&new.contents) != declared(&old.contents);
            let name = old
                .text
                .filter(|_| matches!(new.contents, Ok(Some(_))))
                .map(|file| file.name.clone());
            self.mark.edited = self.mark.edited.take().zip(name).map(|(mut edited, name)| {
                edited.insert(name);
                edited
            });
            differs = true;
            self.forget_decoded(&key);
        }
        let is_known =
            |path: &PathBuf| self.entries.values().any(|entry| entry.paths.contains(path));
        let is_indexed = |path: &PathBuf| {
            self.indexes.iter().flatten().any(|(index, _)| index.folders.contains(path))
        };
        must_search |= changed.iter().any(|path| {
            path.is_dir() || is_indexed(path) || is_importable(path) && !is_known(path)
        });
        if must_search {
            self.indexes.fill_with(|| None);
            self.mark.edited = None;
        }
        differs || must_search
    }

    /// From now on, these are read in place of the files at their real paths.
    pub fn lay_over(&mut self, overlays: BTreeMap<PathBuf, Arc<[u8]>>) {
        if overlays != self.overlays {
            let old = std::mem::replace(&mut self.overlays, overlays);
            self.refresh(&old.into_keys().chain(self.overlays.keys().cloned()).collect());
        }
    }

    /// The shaders and the manifest that are held, each with its real path if it is on disk.
    pub fn texts(&self) -> impl Iterator<Item = (&Arc<SourceFile>, Option<&PathBuf>)> {
        self.entries.values().filter_map(|entry| Some((entry.text.as_ref()?, entry.paths.last())))
    }

    pub fn watch_list(&self) -> WatchList {
        let indexes = self.indexes.iter().flatten().filter(|_| self.has_searched);
        WatchList {
            files: self.entries.values().flat_map(|entry| entry.paths.iter().cloned()).collect(),
            folders: indexes
                .flat_map(|(index, _)| index.folders.iter().take(MAX_WATCHED_FOLDERS).cloned())
                .collect(),
        }
    }

    /// The files that the last build used: root, path within it, and contents.
    fn used(&self) -> impl Iterator<Item = (usize, &str, &Arc<[u8]>)> {
        let used = self.entries.iter().filter(|(_, entry)| entry.is_used);
        used.filter_map(|((root, path), entry)| {
            Some((*root, path.as_str(), entry.contents.as_ref().ok()?.as_ref()?))
        })
    }

    /// All that the last build asked for, to be copied or captured later.
    pub fn record(&self) -> Record {
        let asked = self.entries.iter().filter(|(_, entry)| entry.is_used);
        let file = |((root, path), entry): (&Key, &Entry)| RecordedFile {
            root: *root,
            path: path.clone(),
            real: entry.paths.last().cloned(),
            contents: entry.contents.clone().ok().flatten(),
        };
        let of_model =
            |decoded: &Decoded<Model>| decoded.from.iter().map(|(_, path)| path.clone()).collect();
        Record {
            roots: self.roots.clone(),
            entry: self.entry.clone(),
            host: self.host.clone(),
            files: asked.map(file).collect(),
            models: self.models.values().map(of_model).collect(),
        }
    }

    /// Where a shader is on disk, and its bytes as they were read.
    pub fn on_disk(&self, file: &SourceFile) -> Option<(PathBuf, Arc<[u8]>)> {
        let entry = self.entries.get(self.homes.get(&file.name)?)?;
        Some((entry.paths.last()?.clone(), entry.contents.clone().ok()??))
    }

    /// What messages call each file that the last build used.
    pub fn file_names(&self) -> Vec<String> {
        let mut seen = BTreeSet::new();
        self.used()
            .map(|(root, path, _)| self.name(root, path))
            .filter(|name| seen.insert(name.clone()))
            .collect()
    }

    /// The shader at `path` on disk, which need not be part of the scene.
    pub fn shader_at(&mut self, path: &Path) -> Result<Arc<SourceFile>, Diagnostic> {
        self.required((0, portable(path))).map_err(Diagnostic::error)
    }

    /// How another shader can import a file that has been read.
    pub fn import_of(&self, file: &SourceFile) -> Option<String> {
        self.homes.get(&file.name).map(|(_, path)| format!("\"{path}\""))
    }

    /// Whether `path` is, or leads to, a file that was read.
    pub fn has_read(&self, path: &Path) -> bool {
        let Ok(path) = path.canonicalize() else { return false };
        self.entries
            .values()
            .any(|entry| matches!(entry.contents, Ok(Some(_))) && entry.paths.contains(&path))
    }

    /// By import path, the files that stand in for modules of the embedded library.
    pub fn replaced_modules(&self) -> &BTreeMap<String, String> {
        &self.replaced
    }
}

/// A path, and where it leads if that is elsewhere. It need not exist.
fn through_links(path: PathBuf) -> Vec<PathBuf> {
    let folder = path.with_file_name("");
    let link = path.read_link().ok().map(|to| tidy(&folder.join(to)));
    let in_real_folder =
        folder.canonicalize().ok().zip(path.file_name()).map(|(folder, name)| folder.join(name));
    let real = path.canonicalize().ok();
    let mut paths: Vec<_> =
        [Some(path), in_real_folder, link, real].into_iter().flatten().collect();
    paths.dedup();
    paths
}
