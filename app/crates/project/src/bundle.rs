//! The files that a scene used, laid out so that they work anywhere and tell nothing of here.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Project;
use crate::paths::{common_folder, display, has_extension, portable, tidy, way};
use crate::root::{Files, Root};

#[derive(Clone, Debug)]
pub(crate) struct RecordedFile {
    pub root: usize,
    pub path: String,
    /// On disk, with links followed.
    pub real: Option<PathBuf>,
    /// `None` if it was looked for in vain.
    pub contents: Option<Arc<[u8]>>,
}

/// What one build asked for.
#[derive(Clone, Debug)]
pub struct Record {
    pub(crate) roots: Vec<Root>,
    pub(crate) entry: String,
    pub(crate) host: Option<(usize, String)>,
    pub(crate) files: Vec<RecordedFile>,
    /// Each model's path, then those of the files that it refers to.
    pub(crate) models: Vec<Vec<String>>,
}

/// Files under `project/`, `builtin/` and `outside/`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bundle {
    /// The scene's own folder, then those that imports are looked for in.
    pub roots: Vec<String>,
    /// The manifest, or the one shader, within the first root.
    pub entry: String,
    /// The project's manifest for one shader: its root, and its path within that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<(usize, String)>,
    #[serde(skip)]
    pub files: Files,
}

impl Record {
    pub fn digest(&self) -> u64 {
        halflight_compiler::digest(&Vec::from_iter(
            self.files.iter().map(|file| (&file.path, &file.contents)),
        ))
    }

    pub fn has_asked_for(&self, asset: &str) -> bool {
        self.files.iter().any(|file| file.path == crate::split_asset(asset).1)
    }

    /// The files that were read from outside the project.
    pub fn outside(&self, project: &Project) -> Vec<String> {
        let read = self
            .files
            .iter()
            .filter(|file| file.contents.is_some())
            .filter_map(|file| file.real.as_ref());
        let outside: std::collections::BTreeSet<_> =
            read.filter(|real| !project.holds(real)).map(|real| display(real)).collect();
        outside.into_iter().collect()
    }

    /// Also changes the absolute paths among `assets` into ones from the scene's folder.
    pub fn bundle(&self, project: &Project, assets: &mut BTreeMap<String, String>) -> Bundle {
        let in_project = |path: &Path| {
            path.strip_prefix(&project.folder).ok().map(|rest| Path::new("project").join(rest))
        };
        let mount = |(index, root): (usize, &Root)| match root {
            Root::Disk(folder) => {
                // A crate's name is part of its WESL modules' paths.
                let neutral = PathBuf::from(format!("outside/folder{index}"));
                let in_crate = crate::root::package(folder)
                    .map(|(_, sources, rest)| neutral.join(sources).join(rest));
                in_project(folder).or(in_crate).unwrap_or(neutral)
            }
            Root::Embedded(folder) => Path::new("builtin").join(folder),
            Root::Captured(_, folder) => folder.into(),
        };
        let mounts: Vec<_> = self.roots.iter().enumerate().map(mount).collect();

        // A file that was named by its absolute path keeps only its place among a model's files.
        let mut moved = BTreeMap::new();
        let lone = self
            .files
            .iter()
            .map(|file| &file.path)
            .chain(assets.values())
            .map(|path| vec![crate::split_asset(path).1.to_owned()]);
        for group in self
            .models
            .iter()
            .cloned()
            .chain(lone)
            .filter(|group| Path::new(&group[0]).is_absolute())
        {
            let top = common_folder(group.iter().map(String::as_str)).unwrap_or(Path::new(""));
            let folder = PathBuf::from(format!("outside/asset{}", moved.len()));
            for (index, path) in group.iter().enumerate() {
                let neutral =
                    folder.join(Path::new(path).strip_prefix(top).unwrap_or(Path::new("")));
                let name = Path::new("asset")
                    .with_extension(Path::new(path).extension().unwrap_or_default());
                let neutral = if index == 0 { neutral.with_file_name(name) } else { neutral };
                moved.entry(path.clone()).or_insert(in_project(Path::new(path)).unwrap_or(neutral));
            }
        }
        let place = |file: &RecordedFile| {
            moved
                .get(&file.path)
                .cloned()
                .unwrap_or_else(|| tidy(&mounts[file.root].join(&file.path)))
        };

        // Everything goes as many folders down as an import climbs out of the top.
        let read = || self.files.iter().filter_map(|file| Some((file, file.contents.as_ref()?)));
        let climbs = read()
            .map(|(file, _)| place(file).ancestors().filter(|path| path.ends_with("..")).count())
            .max();
        let settle = |path: &Path| {
            portable(&tidy(&Path::new(&"up/".repeat(climbs.unwrap_or_default())).join(path)))
        };
        let roots: Vec<_> = mounts.iter().map(|mount| settle(mount)).collect();
        // Longer paths first, since one may begin with another.
        let relative = |text: &str| {
            moved.iter().rev().fold(text.to_owned(), |text, (path, to)| {
                text.replace(path, &way(&roots[0], &settle(to)))
            })
        };
        assets.values_mut().for_each(|asset| *asset = relative(asset));
        let files = read().map(|(file, bytes)| {
            let text = std::str::from_utf8(bytes).ok().filter(|_| {
                (has_extension(&file.path, &["toml", "mtl", "obj", "gltf"])
                    || halflight_compiler::Language::of(&file.path).is_some())
                    && !moved.is_empty()
            });
            (
                settle(&place(file)),
                text.map_or_else(|| bytes.clone(), |text| relative(text).into_bytes().into()),
            )
        });
        Bundle {
            files: Arc::new(files.collect()),
            entry: self.entry.clone(),
            host: self.host.clone(),
            roots: roots.clone(),
        }
    }
}
