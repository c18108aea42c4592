//! Works out what a `SCENE` argument means: where its files and its presets are.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use halflight_compiler::{Diagnostic, did_you_mean};

use crate::paths::{absolute, data_folder, display, has_extension, portable};
use crate::project::PROJECT_FILE;
use crate::root::Root;
use crate::{Presets, Project};

pub const DEFAULT_SCENE: &str = "cables";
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
    /// The scene's own folder first, and the embedded library last.
    pub(crate) roots: Vec<Root>,
    /// The manifest, or the one shader, within the first root.
    pub(crate) entry: String,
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

    /// A folder with a manifest, a manifest, or one shader.
    pub fn at(path: &Path, libraries: &[PathBuf]) -> Result<Self, Diagnostic> {
        let path = absolute(path);
        let file = match path.is_dir() {
            true => path.join(MANIFEST),
            false if path.ends_with(PROJECT_FILE) => path.with_file_name(MANIFEST),
            false => path.clone(),
        };
        if !file.is_file() {
            return Err(Diagnostic::error(format!(
                "{} holds no {MANIFEST}",
                display(&file.with_file_name(""))
            )));
        }
        if !has_extension(&file, &["toml", "wgsl"]) {
            let advice = if crate::is_model(&file) {
                "; to draw a model with a shader, give `--asset model=FILE`"
            } else {
                ""
            };
            return Err(Diagnostic::error(format!(
                "{} is neither a `.wgsl` shader nor a `.toml` manifest{advice}",
                display(&file)
            )));
        }
        let folder = file.parent().unwrap_or(&file).to_owned();
        let project = Project::find(&folder, &folder)?;
        let entry = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let name = preset_folder_name(&project, &file);
        Self::new(
            name,
            path.to_string_lossy().into_owned(),
            Root::Disk(folder),
            &entry,
            project,
            libraries,
        )
    }

    /// A scene with no passes, in which imports resolve as they would for a shader in `folder`.
    pub fn empty(folder: &Path, libraries: &[PathBuf]) -> Result<Self, Diagnostic> {
        let folder = absolute(folder);
        let project = Project::find(&folder, &folder)?;
        Self::new(String::new(), String::new(), Root::Disk(folder), "", project, libraries)
    }

    /// The manifests and the shaders at or below `folder`.
    pub fn search(folder: &Path) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let folder = absolute(folder);
        let index = Root::Disk(folder.clone()).index(usize::MAX);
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
        let roots = [own]
            .into_iter()
            .chain(folders.map(Root::Disk))
            .chain([Root::Embedded(String::new())])
            .collect();
        let folder =
            project.path(project.settings.presets.as_deref().unwrap_or("presets")).join(&name);
        let presets = Presets { folder, project: project.folder.clone(), shipped: None };
        Ok(Self { name, argument, project, presets, roots, entry: entry.to_owned() })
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
    if let Some((name, _)) = listed.iter().find(|(_, listed)| is_folder_scene && *listed == folder)
    {
        return name.clone();
    }
    let has_own_scene = project.folder.join(MANIFEST).is_file();
    let relative = |path: &Path| portable(path.strip_prefix(&project.folder).unwrap_or(path));
    let is_taken = |name: &String| {
        listed.contains_key(name) || has_own_scene && *name == project.own_scene_name()
    };
    let stem = relative(&file.with_extension(""));
    match relative(folder) {
        name if is_folder_scene && name.is_empty() => project.own_scene_name(),
        name if is_folder_scene && !is_taken(&name) => name,
        _ if has_extension(file, &["wgsl"])
            && !is_taken(&stem)
            && !project.path(&stem).join(MANIFEST).is_file()
            && !(project.marker.is_some() && embedded_names("scenes").contains(&stem)) =>
        {
            stem
        }
        _ => relative(file),
    }
}
