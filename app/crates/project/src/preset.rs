//! Presets: saved values, as JSON files in the scene's folder of presets.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use halflight_compiler::{
    Defines, Diagnostic, Given, Layer, Location, Setting, SourceFile, did_you_mean,
};
use halflight_plan::manifest::DefineSchema;
use halflight_plan::{PassModes, Pose, toml_file};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::paths::{absolute, display, has_extension, portable, tidy};
use crate::root::{read_file, source_file};
use crate::{Snapshot, create_file, replace_file};

const VERSION: u32 = 1;
/// What an asset's path begins with to say that its numbers are not sRGB.
const LINEAR: &str = "linear:";

/// A Halflight preset. It holds only what differs from the scene's own files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Preset {
    /// The format's version: 1.
    pub version: u32,
    /// By `module::NAME`.
    #[serde(default)]
    pub constants: BTreeMap<String, serde_json::Value>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(with = "BTreeMap<String, DefineSchema>")]
    pub defines: Defines,
    /// Files that replace textures and meshes, by their paths from the project's folder.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub assets: BTreeMap<String, String>,
    /// The passes that are muted, or drawn as wireframes.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub passes: PassModes,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub camera: Option<Pose>,
    /// In seconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
    /// What it was read from.
    #[serde(skip)]
    pub file: Option<Location>,
}

impl Default for Preset {
    fn default() -> Self {
        Self {
            version: VERSION,
            constants: BTreeMap::new(),
            defines: Defines::new(),
            assets: BTreeMap::new(),
            passes: PassModes::new(),
            camera: None,
            time: None,
            file: None,
        }
    }
}

impl Preset {
    pub(crate) fn parse(file: &Arc<SourceFile>) -> Result<Self, Diagnostic> {
        let fail = |error: serde_json::Error| {
            let line: usize = file
                .text
                .split_inclusive('\n')
                .take(error.line().saturating_sub(1))
                .map(str::len)
                .sum();
            let at = line + error.column().saturating_sub(1);
            let message = error.to_string();
            let message =
                message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
            Diagnostic::error(toml_file::explain(message)).at(Location::new(file, at..at + 1))
        };
        let whole = Location::new(file, 0..0);
        let json: serde_json::Value = serde_json::from_str(&file.text).map_err(fail)?;
        if let Some(version) = json.get("version") {
            toml_file::check_version(version.as_i64(), VERSION.into())
                .map_err(|why| Diagnostic::error(why).at(whole.clone()))?;
        }
        let preset: Self = serde_json::from_str(&file.text).map_err(fail)?;
        let time = if preset.time.is_some_and(|time| time < 0.0) {
            Err("`time` cannot be negative")
        } else {
            Ok(())
        };
        time.and(preset.camera.map_or(Ok(()), |camera| camera.check()))
            .map_err(|why| Diagnostic::error(why).at(whole.clone()))?;
        Ok(Self { file: Some(whole), ..preset })
    }

    /// Its constants, each with its line.
    pub fn settings(&self, layer: Layer) -> Vec<Setting> {
        let setting = |(name, value): (&String, &serde_json::Value)| {
            let quoted = serde_json::Value::from(name.as_str()).to_string();
            let locate = |whole: &Location| {
                whole
                    .file
                    .text
                    .find(&quoted)
                    .map(|at| Location::new(&whole.file, at..at + quoted.len()))
            };
            Setting {
                location: self.file.as_ref().and_then(locate),
                ..Setting::new(name, Given::Json(value.clone()), layer)
            }
        };
        self.constants.iter().map(setting).collect()
    }

    /// One key to a line, and each value on its key's line.
    pub fn to_text(&self) -> String {
        let line = |depth: usize, key: &str, value: String| {
            format!("{}{}: {value}", "  ".repeat(depth), serde_json::Value::from(key))
        };
        let flat = |value: &serde_json::Value| {
            serde_json::to_string_pretty(value)
                .unwrap_or_default()
                .lines()
                .map(str::trim)
                .collect::<Vec<_>>()
                .join(" ")
                .replace("[ ", "[")
                .replace(" ]", "]")
        };
        let section = |(key, value): (&String, &serde_json::Value)| match value
            .as_object()
            .filter(|table| !table.is_empty())
        {
            Some(table) => {
                let lines: Vec<_> = table
                    .iter()
                    .map(|(key, value)| {
                        line(
                            2,
                            key,
                            if value.is_string() { value.to_string() } else { flat(value) },
                        )
                    })
                    .collect();
                line(1, key, format!("{{\n{}\n  }}", lines.join(",\n")))
            }
            None => line(1, key, value.to_string()),
        };
        // Through text, so that an `f32` keeps its own shortest digits.
        let json: serde_json::Value = serde_json::to_string(self)
            .and_then(|text| serde_json::from_str(&text))
            .unwrap_or_default();
        format!(
            "{{\n{}\n}}\n",
            json.as_object().into_iter().flatten().map(section).collect::<Vec<_>>().join(",\n")
        )
    }
}

/// One scene's presets.
#[derive(Clone, Debug)]
pub struct Presets {
    pub folder: PathBuf,
    pub(crate) project: PathBuf,
    /// The ones that come with a built-in scene. A file of the same name stands in for one.
    pub(crate) shipped: Option<&'static include_dir::Dir<'static>>,
}

/// Splits [`LINEAR`] off an asset's path.
pub fn split_asset(asset: &str) -> (&str, &str) {
    asset.split_at(if asset.starts_with(LINEAR) { LINEAR.len() } else { 0 })
}

impl Presets {
    pub fn names(&self) -> BTreeSet<String> {
        let saved =
            self.folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let shipped = self
            .shipped
            .iter()
            .flat_map(|folder| folder.files())
            .map(|file| file.path().to_owned());
        let files = saved.chain(shipped).filter(|path| has_extension(path, &["json"]));
        files
            .filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned()))
            .filter(|name| !name.starts_with('.'))
            .collect()
    }

    /// The file that the preset of this name is, or would be, saved in.
    pub fn path(&self, name: &str) -> Result<PathBuf, Diagnostic> {
        let is_unsafe = |c: char| c.is_control() || "/\\:*?\"<>|".contains(c);
        if name.trim().is_empty() || name.starts_with('.') || name.contains(is_unsafe) {
            return Err(Diagnostic::error(format!(
                "`{name}` cannot name a preset: leave out a leading dot and any of / \\ : * ? \" < > |"
            )));
        }
        let mut existing =
            self.folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let found = existing.find(|path| {
            path.file_stem().is_some_and(|stem| stem == name) && has_extension(path, &["json"])
        });
        Ok(found.unwrap_or_else(|| self.folder.join(format!("{name}.json"))))
    }

    /// The file that `--preset` means, which need not exist.
    pub fn locate(&self, name_or_file: &str) -> Result<PathBuf, Diagnostic> {
        let is_file = has_extension(name_or_file, &["json"])
            || name_or_file.contains(std::path::is_separator);
        if is_file && !self.names().contains(name_or_file) {
            Ok(absolute(Path::new(name_or_file)))
        } else {
            self.path(name_or_file)
        }
    }

    /// With its assets' paths as they are written.
    pub fn read(&self, name_or_file: &str) -> Result<Preset, Diagnostic> {
        let path = self.locate(name_or_file)?;
        let shipped = self
            .shipped
            .and_then(|folder| folder.get_file(folder.path().join(format!("{name_or_file}.json"))));
        let (name, bytes) = match (read_file(&path).map_err(Diagnostic::error)?, shipped) {
            (Some(bytes), _) => (display(&path), bytes),
            (None, Some(file)) => {
                (format!("builtin:presets/{}", portable(file.path())), file.contents().to_vec())
            }
            (None, None) => {
                let names = self.names();
                let known = if names.is_empty() {
                    format!("there are none in {}", display(&self.folder))
                } else {
                    format!("the scene has: {}", Vec::from_iter(names.clone()).join(", "))
                };
                return Err(Diagnostic::error(format!(
                    "there is no preset `{name_or_file}`{}",
                    did_you_mean(name_or_file, names)
                ))
                .note(known));
            }
        };
        Preset::parse(&source_file(&name, "", true, &bytes).map_err(Diagnostic::error)?)
    }

    /// Its assets come back with absolute paths.
    pub fn load(&self, name_or_file: &str) -> Result<Preset, Diagnostic> {
        let mut preset = self.read(name_or_file)?;
        for asset in preset.assets.values_mut() {
            let (prefix, path) = split_asset(asset);
            *asset = format!("{prefix}{}", portable(&tidy(&self.project.join(path))));
        }
        Ok(preset)
    }

    /// Takes assets by their absolute paths, and copies in those that lie outside the project.
    /// A preset of the same name is an error, unless it is to be `replaced`.
    pub fn save(
        &self,
        name: &str,
        preset: &Preset,
        snapshot: &mut Snapshot,
        replace: bool,
    ) -> Result<PathBuf, Diagnostic> {
        let path = if replace { self.path(name)? } else { self.new_path(name)? };
        let mut preset = preset.clone();
        for asset in preset.assets.values_mut() {
            let (prefix, path) = split_asset(asset);
            let inside = if Path::new(path).starts_with(&self.project) {
                path.into()
            } else {
                self.copy_in(path, snapshot)?
            };
            *asset = format!(
                "{prefix}{}",
                portable(inside.strip_prefix(&self.project).unwrap_or(&inside))
            );
        }
        let write = if replace { replace_file } else { create_file };
        write(&path, preset.to_text().as_bytes())?;
        Ok(path)
    }

    fn new_path(&self, name: &str) -> Result<PathBuf, Diagnostic> {
        match self.names().contains(name) {
            true => Err(Diagnostic::error(format!("the preset `{name}` exists already"))),
            false => self.path(name),
        }
    }

    /// Copies a preset under the first free name, and gives that.
    pub fn duplicate(&self, name: &str) -> Result<String, Diagnostic> {
        let text = self.read(name)?.file.map(|whole| whole.file.text.clone()).unwrap_or_default();
        let names = self.names();
        let copy = (2..)
            .map(|number| format!("{name} {number}"))
            .find(|copy| !names.contains(copy))
            .unwrap_or_default();
        create_file(&self.path(&copy)?, text.as_bytes()).map(|()| copy)
    }

    pub fn rename(&self, name: &str, to: &str) -> Result<(), Diagnostic> {
        self.move_file(name, &self.new_path(to)?)
    }

    /// Moves a preset into a hidden folder beside the others, and gives its place there.
    pub fn delete(&self, name: &str) -> Result<PathBuf, Diagnostic> {
        let place = crate::free_path(&self.folder.join(".deleted"), name, "json");
        self.move_file(name, &place).map(|()| place)
    }

    fn move_file(&self, name: &str, to: &Path) -> Result<(), Diagnostic> {
        let from = self.path(name)?;
        let bytes = read_file(&from).map_err(Diagnostic::error)?;
        create_file(
            to,
            &bytes.ok_or_else(|| {
                Diagnostic::error(format!("the preset `{name}` is built in, or is gone"))
            })?,
        )?;
        std::fs::remove_file(&from).map_err(|error| crate::io_error("remove", &from, &error))
    }

    /// Copies an asset in beside the presets, and gives the copy's path.
    fn copy_in(&self, asset: &str, snapshot: &mut Snapshot) -> Result<PathBuf, Diagnostic> {
        let (copy, files) = snapshot.copy_of_asset(asset)?;
        for (path, bytes) in files.iter().filter(|(path, _)| !self.folder.join(path).exists()) {
            create_file(&self.folder.join(path), bytes)?;
        }
        Ok(self.folder.join(copy))
    }
}
