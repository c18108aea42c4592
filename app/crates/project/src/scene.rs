//! Works out what a `SCENE` argument means: where its files and its presets are.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use halflight_compiler::{Diagnostic, Language, did_you_mean};

use crate::capture::{Capture, Sources};
use crate::paths::{absolute, data_folder, display, has_extension, portable};
use crate::project::PROJECT_FILE;
use crate::root::Root;
use crate::{Presets, Project, ProjectFile};

pub const DEFAULT_SCENE: &str = "outpost";
pub(crate) const MANIFEST: &str = "scene.toml";
const BUILT_IN: &str = "builtin:";

/// The presets that ship with the built-in scenes: `<scene>/<name>.json`.
pub type BuiltInPresets = &'static include_dir::Dir<'static>;

#[derive(Clone, Debug)]
pub struct Scene {
    /// What it is called, which is also the name of its folder of presets.
    pub name: String,
    /// Opens it again from any folder.
    pub argument: String,
    pub project: Project,
    pub presets: Presets,
    /// The preset that it has unless another is asked for.
    pub default_preset: Option<String>,
    /// What it was opened from, if that is a capture.
    pub capture: Option<Arc<Capture>>,
    /// The scene's own folder first, and the embedded library last.
    pub(crate) roots: Vec<Root>,
    /// The manifest, or the one shader, within the first root.
    pub(crate) entry: String,
    /// The project's manifest for one shader: its root, and its path within that.
    pub(crate) host: Option<(usize, String)>,
}

/// The built-in scenes, or the templates.
pub(crate) fn embedded_names(folder: &str) -> Vec<String> {
    let paths = halflight_shader_lib::files_in(folder);
    paths
        .iter()
        .filter_map(|path| Some(path.strip_suffix(MANIFEST)?.strip_suffix('/')?.to_owned()))
        .collect()
}

fn here() -> Result<Project, Diagnostic> {
    Project::find(&absolute(Path::new(".")), &data_folder())
}

impl Scene {
    /// The scenes of the project that the current folder is in: those that it lists, or else all
    /// that lie in it.
    pub fn of_project(libraries: &[PathBuf]) -> Result<Vec<Self>, Diagnostic> {
        let here = absolute(Path::new("."));
        let project = Project::find(&here, &here)?;
        let listed: Vec<_> = project.scenes().into_values().collect();
        let files = if project.settings.scenes.0.is_empty() && project.settings.scene.is_none() {
            Self::search(&project.folder).0
        } else {
            listed
        };
        files.iter().map(|file| Self::at(file, libraries)).collect()
    }

    /// The scenes that can be opened by name from the current folder.
    pub fn names() -> Result<BTreeSet<String>, Diagnostic> {
        Ok(here()?.scenes().into_keys().chain(embedded_names("scenes")).collect())
    }

    /// The scene that [`Self::names`] means by `name`, even if a folder here is called that too.
    pub fn by_name(
        name: &str,
        libraries: &[PathBuf],
        shipped: BuiltInPresets,
    ) -> Result<Self, Diagnostic> {
        match here()?.scenes().get(name) {
            Some(folder) => Self::at(folder, libraries),
            None => Self::open(&format!("{BUILT_IN}{name}"), libraries, shipped),
        }
    }

    pub fn open(
        argument: &str,
        libraries: &[PathBuf],
        shipped: BuiltInPresets,
    ) -> Result<Self, Diagnostic> {
        let built_in = embedded_names("scenes");
        let path = absolute(Path::new(argument));
        if let Some(name) = argument.strip_prefix(BUILT_IN) {
            if !built_in.iter().any(|known| known == name) {
                return Err(Diagnostic::error(format!(
                    "there is no built-in scene `{name}`{}",
                    did_you_mean(name, &built_in)
                )));
            }
            let project = here()?;
            let is_taken = project.scenes().contains_key(name)
                || project.marker.is_some() && project.path(name).join(MANIFEST).is_file();
            let folder_name = if is_taken { format!("builtin-{name}") } else { name.to_owned() };
            let mut scene = Self::new(
                folder_name,
                argument.to_owned(),
                Root::Embedded(format!("scenes/{name}")),
                MANIFEST,
                project,
                libraries,
            )?;
            scene.presets.shipped = shipped.get_dir(name);
            return Ok(scene);
        }
        if built_in.iter().any(|name| name == argument) && path.is_dir() {
            let message = format!(
                "`{argument}` is both a built-in scene and a folder here; write `./{argument}` or `{BUILT_IN}{argument}`"
            );
            return Err(Diagnostic::error(message));
        }
        if path.exists() {
            return Self::at(&path, libraries);
        }
        let names = Self::names()?;
        if names.contains(argument) {
            return Self::by_name(argument, libraries, shipped);
        }
        let nearby = path.with_file_name("").read_dir().into_iter().flatten().flatten().take(1000);
        let nearby =
            nearby.map(|entry| portable(&Path::new(argument).with_file_name(entry.file_name())));
        let guess = did_you_mean(argument, names.iter().cloned().chain(nearby));
        Err(Diagnostic::error(format!("there is no scene or file `{argument}`{guess}")))
    }

    /// A folder with a manifest, a manifest, one shader, or a capture.
    pub fn at(path: &Path, libraries: &[PathBuf]) -> Result<Self, Diagnostic> {
        let path = absolute(path);
        if has_extension(&path, &["zip"]) && !path.is_dir() {
            let capture = Arc::new(Capture::read(&path)?);
            let sources = capture.sources().ok_or_else(|| {
                Diagnostic::error(format!(
                    "{} is the smaller form of a capture, which holds no sources",
                    display(&path)
                ))
            })?;
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let scene = Self::of_sources(&name, sources);
            return Ok(Self {
                argument: path.to_string_lossy().into_owned(),
                capture: Some(capture),
                ..scene
            });
        }
        let folder =
            if path.ends_with(PROJECT_FILE) { path.parent().unwrap_or(&path) } else { &path };
        let file = match folder.is_dir() {
            true if folder.join(PROJECT_FILE).is_file() => {
                Project::find(folder, folder)?.own_scene()
            }
            true => folder.join(MANIFEST),
            false => path.clone(),
        };
        if !file.is_file() {
            return Err(Diagnostic::error(format!(
                "{} holds no {MANIFEST}",
                display(&file.with_file_name(""))
            )));
        }
        if !has_extension(&file, &["toml"]) && Language::of(&file).is_none() {
            let advice = if crate::is_model(&file) {
                "; to draw a model with a shader, give `--asset model=FILE`"
            } else {
                ""
            };
            return Err(Diagnostic::error(format!(
                "{} is neither a shader (`.wgsl`, `.wesl`, `.glsl` or `.frag`), a `.toml` manifest nor a `.zip` capture{advice}",
                display(&file)
            )));
        }
        let folder = file.parent().unwrap_or(&file).to_owned();
        let project = Project::of_files(&folder)?;
        let entry = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let name = preset_folder_name(&project, &file);
        let default_preset =
            project.settings.preset.clone().filter(|_| file == project.own_scene());
        let scene = Self::new(
            name,
            path.to_string_lossy().into_owned(),
            Root::Disk(folder),
            &entry,
            project,
            libraries,
        )?;
        Ok(Self { default_preset, ..scene })
    }

    /// The scene within a capture. It sees no file but those, not even the embedded library.
    pub fn of_sources(name: &str, sources: &Sources) -> Self {
        let settings =
            ProjectFile { defines: sources.project_defines.clone(), ..ProjectFile::default() };
        let project = Project { folder: data_folder(), marker: None, settings };
        let bundle = &sources.bundle;
        Self {
            name: name.to_owned(),
            argument: String::new(),
            presets: Presets {
                folder: project.path("presets").join(name),
                project: project.folder.clone(),
                shipped: None,
            },
            project,
            default_preset: None,
            capture: None,
            roots: bundle
                .roots
                .iter()
                .map(|folder| Root::Captured(bundle.files.clone(), folder.clone()))
                .collect(),
            entry: bundle.entry.clone(),
            host: bundle.host.clone(),
        }
    }

    /// A scene with no passes, in which imports resolve as they would for a shader in `folder`.
    pub fn empty(folder: &Path, libraries: &[PathBuf]) -> Result<Self, Diagnostic> {
        let folder = absolute(folder);
        let project = Project::of_files(&folder)?;
        Self::new(String::new(), String::new(), Root::Disk(folder), "", project, libraries)
    }

    /// The manifests and the shaders at or below `folder`.
    pub fn search(folder: &Path) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let folder = absolute(folder);
        let index = Root::Disk(folder.clone()).shaders(usize::MAX);
        let manifests =
            index.folders.iter().map(|folder| folder.join(MANIFEST)).filter(|path| path.is_file());
        (manifests.collect(), index.paths.iter().map(|path| folder.join(path)).collect())
    }

    pub(crate) fn new(
        name: String,
        argument: String,
        own: Root,
        entry: &str,
        project: Project,
        libraries: &[PathBuf],
    ) -> Result<Self, Diagnostic> {
        if let Some(missing) = libraries.iter().find(|folder| !folder.is_dir()) {
            return Err(Diagnostic::error(format!(
                "the library folder {} does not exist",
                missing.display()
            )));
        }
        let folders = libraries
            .iter()
            .map(|folder| absolute(folder))
            .chain(project.settings.lib.0.iter().map(|folder| project.path(folder)));
        let mut roots: Vec<_> = [own].into_iter().chain(folders.map(Root::Disk)).collect();
        let host = project.settings.host.as_ref().map(|host| project.host(host)).transpose()?.map(
            |(root, manifest)| {
                roots.push(root);
                (roots.len() - 1, manifest)
            },
        );
        roots.push(Root::Embedded(String::new()));
        let folder =
            project.path(project.settings.presets.as_deref().unwrap_or("presets")).join(&name);
        let presets = Presets { folder, project: project.folder.clone(), shipped: None };
        Ok(Self {
            name,
            argument,
            project,
            presets,
            default_preset: None,
            capture: None,
            roots,
            entry: entry.to_owned(),
            host,
        })
    }

    /// The values that it has with no preset: a capture's, or else none.
    pub fn own_values(&self) -> crate::Preset {
        self.capture
            .as_ref()
            .and_then(|capture| capture.values())
            .map(|sources| sources.values.clone())
            .unwrap_or_default()
    }

    /// Whether it is one shader with no manifest.
    pub fn is_lone(&self) -> bool {
        !has_extension(&self.entry, &["toml"])
    }
}

/// The shortest name that no other scene of the project can have: a listed scene's own, else the
/// path from the project. Where a folder and a shader have the same one, the folder keeps it.
fn preset_folder_name(project: &Project, file: &Path) -> String {
    let folder = file.parent().unwrap_or(file);
    let is_folder_scene = file.ends_with(MANIFEST);
    let listed = project.scenes();
    if let Some((name, _)) = listed.iter().find(|(_, listed)| *listed == file) {
        return name.clone();
    }
    let has_own_scene = project.folder.join(MANIFEST).is_file();
    let relative = |path: &Path| match path.strip_prefix(&project.folder) {
        Ok(within) => portable(within),
        Err(_) => format!("outside/{:08x}", halflight_compiler::digest(path) >> 32),
    };
    let is_taken = |name: &String| {
        listed.contains_key(name) || has_own_scene && *name == project.own_scene_name()
    };
    let is_built_in =
        |name: &String| project.marker.is_some() && embedded_names("scenes").contains(name);
    let stem = relative(&file.with_extension(""));
    match relative(folder) {
        name if is_folder_scene && name.is_empty() => project.own_scene_name(),
        name if is_folder_scene && !is_taken(&name) => name,
        _ if has_extension(file, &["wgsl"])
            && !is_taken(&stem)
            && !project.path(&stem).join(MANIFEST).is_file()
            && !is_built_in(&stem) =>
        {
            stem
        }
        _ => relative(file),
    }
}
