//! Starts a project in an empty folder, from a template, a scene or a capture.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use halflight_compiler::{Diagnostic, did_you_mean};
use halflight_plan::FrameState;

use crate::paths::{absolute, display, portable, sibling};
use crate::project::PROJECT_FILE;
use crate::scene::{MANIFEST, embedded_names};
use crate::{Bundle, Preset, Record, Scene, create_file, split_asset};

/// Where a copied scene's imports from other roots go.
const LIBRARY: &str = "lib";
/// The preset that holds a capture's values.
const CAPTURED: &str = "capture";

#[derive(Default)]
pub struct Contents {
    /// By their paths within the project.
    files: BTreeMap<String, Vec<u8>>,
    /// By name.
    presets: BTreeMap<String, Preset>,
    /// Of the project's file.
    settings: toml::Table,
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
        Ok(Self {
            files: halflight_shader_lib::files_in(&folder).into_iter().filter_map(read).collect(),
            ..Self::default()
        })
    }

    /// The files that `record` saw the scene use, and its presets or a capture's values.
    pub fn of_scene(scene: &Scene, record: &Record) -> Result<Self, Diagnostic> {
        let sources = scene.capture.as_ref().and_then(|capture| capture.sources());
        let bundle = sources.map_or_else(
            || record.bundle(&scene.project, &mut BTreeMap::new()),
            |sources| sources.bundle.clone(),
        );
        // The scene's files go at the top and all others under `lib/`, unless paths lead between them.
        let is_from_above = |file: &crate::bundle::RecordedFile| {
            let (own, root) = (record.roots[0].place(""), &record.roots[file.root]);
            own != root.place("")
                && own.starts_with(root.place(""))
                && root.place(&file.path).starts_with(&own)
        };
        let is_flat = !record.files.iter().any(|file| {
            file.contents.is_some()
                && (file.path.starts_with("../")
                    || Path::new(&file.path).is_absolute()
                    || is_from_above(file)
                    || crate::root::package_path(&record.roots[file.root].place(&file.path))
                        .is_some())
        });
        let place = |path: &str| {
            let within = |root: &String| Path::new(path).strip_prefix(root).ok().map(portable);
            match (
                within(&bundle.roots[0]),
                bundle.roots[1..].iter().filter_map(within).min_by_key(String::len),
            ) {
                _ if !is_flat => path.to_owned(),
                (Some(own), library)
                    if library.as_ref().is_none_or(|library| library.len() >= own.len()) =>
                {
                    own
                }
                (_, library) => format!("{LIBRARY}/{}", library.unwrap_or(path.to_owned())),
            }
        };
        let mut contents = Self::default();
        let is_host = |path: &&String| path.contains("builtin/hosts/");
        contents.files.extend(
            bundle
                .files
                .iter()
                .filter(|(path, _)| !is_host(path))
                .map(|(path, bytes)| (place(path), bytes.to_vec())),
        );
        contents.describe(scene, &bundle, place, is_flat);

        if let Some((capture, sources)) = scene.capture.as_ref().zip(sources) {
            let mut values = sources.values.clone();
            for asset in values.assets.values_mut() {
                let (prefix, path) = split_asset(asset);
                *asset = format!(
                    "{prefix}{}",
                    place(&sibling(&format!("{}/file", bundle.roots[0]), path))
                );
            }
            contents.presets.insert(
                CAPTURED.to_owned(),
                Preset { camera: capture.state.pose, time: Some(capture.state.time), ..values },
            );
            contents.settings.insert("preset".to_owned(), CAPTURED.into());
            let broken = capture.broken.iter().flat_map(|broken| broken.bundle.files.iter());
            let differing = broken.filter(|(path, bytes)| bundle.files.get(*path) != Some(bytes));
            contents.files.extend(
                differing.map(|(path, bytes)| (format!("{}.broken", place(path)), bytes.to_vec())),
            );
            return Ok(contents);
        }
        for name in scene.presets.names() {
            let mut preset = scene.presets.load(&name)?;
            let mut snapshot = crate::Snapshot::new(scene);
            snapshot.begin(&preset.assets)?;
            for asset in preset.assets.values_mut() {
                let (prefix, path) = split_asset(asset);
                let (copy, files) = snapshot.copy_of_asset(path)?;
                contents.files.extend(
                    files.into_iter().map(|(path, bytes)| (portable(&path), bytes.to_vec())),
                );
                *asset = format!("{prefix}{}", portable(&copy));
            }
            contents.presets.insert(name, preset);
        }
        Ok(contents)
    }

    fn describe(
        &mut self,
        scene: &Scene,
        bundle: &Bundle,
        place: impl Fn(&str) -> String,
        is_flat: bool,
    ) {
        let libraries = if is_flat { vec![LIBRARY.to_owned()] } else { bundle.roots[1..].to_vec() };
        let is_used =
            |root: &String| self.files.keys().any(|path| Path::new(path).starts_with(root));
        let libraries: Vec<_> = libraries.into_iter().filter(is_used).collect();
        let (project, capture) = (&scene.project.settings, scene.capture.as_deref());
        let fps = capture
            .map(|capture| capture.state.fps)
            .or(project.fps)
            .filter(|&fps| fps != FrameState::default().fps);
        let loop_budget =
            capture.and_then(|capture| capture.values()?.loop_budget).or(project.loop_budget);
        let defines = &project.defines;
        let host = bundle.host.as_ref().map(|(root, manifest)| {
            match bundle.roots[*root].split_once("builtin/hosts/") {
                Some((_, name)) => name.to_owned(),
                None => place(&format!("{}/{manifest}", bundle.roots[*root])),
            }
        });
        let entry = place(&format!("{}/{}", bundle.roots[0], bundle.entry));
        let entries = [
            ("host", host.map(Into::into)),
            ("scene", (entry != MANIFEST).then(|| entry.into())),
            ("lib", (!libraries.is_empty()).then(|| libraries.into())),
            ("fps", fps.map(Into::into)),
            ("loop_budget", loop_budget.map(Into::into)),
            ("defines", toml::Value::try_from(defines).ok().filter(|_| !defines.is_empty())),
        ];
        self.settings
            .extend(entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))));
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
        project.extend(self.settings);
        self.files.insert(PROJECT_FILE.to_owned(), project.to_string().into_bytes());
        self.files.extend(self.presets.into_iter().map(|(preset, values)| {
            (format!("presets/{name}/{preset}.json"), values.to_text().into_bytes())
        }));
        self.files
            .iter()
            .map(|(path, bytes)| create_file(&folder.join(path), bytes).map(|()| folder.join(path)))
            .collect()
    }
}
