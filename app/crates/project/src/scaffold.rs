//! Starts a project in an empty folder, from a template or from a scene.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use halflight_compiler::{Diagnostic, did_you_mean};

use crate::paths::{absolute, display};
use crate::project::PROJECT_FILE;
use crate::scene::{MANIFEST, embedded_names};
use crate::{Scene, Snapshot, create_file};

/// Where a copied scene's imports from other roots go.
const LIBRARY: &str = "lib";

/// A project's files by their paths within it.
pub struct Contents {
    files: BTreeMap<String, Vec<u8>>,
    /// By name.
    presets: BTreeMap<String, Vec<u8>>,
    defines: halflight_compiler::Defines,
}

pub fn templates() -> Vec<String> {
    embedded_names("templates")
}

impl Contents {
    pub fn of_template(name: &str) -> Result<Self, Diagnostic> {
        if !templates().iter().any(|known| known == name) {
            let message =
                format!("there is no template `{name}`{}", did_you_mean(name, templates()));
            return Err(Diagnostic::error(message)
                .note(format!("the templates are: {}", templates().join(", "))));
        }
        let folder = format!("templates/{name}");
        let read = |path: String| {
            Some((path.clone(), halflight_shader_lib::file(&format!("{folder}/{path}"))?.to_vec()))
        };
        let files = halflight_shader_lib::files_in(&folder).into_iter().filter_map(read).collect();
        Ok(Self { files, presets: BTreeMap::new(), defines: Default::default() })
    }

    /// The files that `snapshot` saw the scene use, and its presets.
    pub fn of_scene(scene: &Scene, snapshot: &Snapshot) -> Result<Self, Diagnostic> {
        let mut files = BTreeMap::new();
        for (root, path, bytes) in snapshot.used() {
            let place = match root {
                _ if path.starts_with("../") || Path::new(path).is_absolute() => {
                    return Err(Diagnostic::error(format!(
                        "the scene reaches outside its folders for `{path}`, so it cannot be copied"
                    )));
                }
                0 if path == scene.entry && !scene.is_lone() => MANIFEST.to_owned(),
                0 => path.to_owned(),
                _ if path.starts_with("hosts/") => {
                    let manifest = String::from_utf8_lossy(bytes)
                        .replace("\"*\"", &toml::Value::from(&*scene.entry).to_string());
                    files.insert(MANIFEST.to_owned(), manifest.into_bytes());
                    continue;
                }
                _ => format!("{LIBRARY}/{path}"),
            };
            files.entry(place).or_insert_with(|| bytes.to_vec());
        }
        let mut presets = BTreeMap::new();
        for name in scene.presets.names() {
            let preset = scene.presets.load(&name)?;
            presets.extend(
                preset
                    .file
                    .filter(|_| preset.assets.is_empty())
                    .map(|whole| (name, whole.file.text.clone().into_bytes())),
            );
        }
        Ok(Self { files, presets, defines: scene.project.settings.defines.clone() })
    }

    /// Writes the project into `folder`, which is empty or new. Gives the files' paths.
    pub fn write(mut self, folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
        let folder = absolute(folder);
        let is_empty = folder.read_dir().map_or(!folder.exists(), |entries| {
            entries.flatten().all(|entry| entry.file_name() == ".git")
        });
        if !is_empty {
            return Err(Diagnostic::error(format!("{} is not an empty folder", display(&folder))));
        }
        let name = folder.file_name().map_or("scene".into(), |name| name.to_string_lossy());
        let mut project = toml::Table::from_iter([
            ("version".to_owned(), 1.into()),
            ("name".to_owned(), (*name).into()),
        ]);
        if self.files.keys().any(|path| path.starts_with(&format!("{LIBRARY}/"))) {
            project.insert("lib".to_owned(), vec![LIBRARY].into());
        }
        if let Some(defines) =
            toml::Value::try_from(&self.defines).ok().filter(|_| !self.defines.is_empty())
        {
            project.insert("defines".to_owned(), defines);
        }
        self.files.insert(PROJECT_FILE.to_owned(), project.to_string().into_bytes());
        self.files.extend(
            self.presets
                .into_iter()
                .map(|(preset, bytes)| (format!("presets/{name}/{preset}.json"), bytes)),
        );
        self.files
            .iter()
            .map(|(path, bytes)| create_file(&folder.join(path), bytes).map(|()| folder.join(path)))
            .collect()
    }
}
