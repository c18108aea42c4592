//! `halflight.toml`: what users would otherwise type each time.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use halflight_compiler::{Defines, Diagnostic};
use halflight_plan::FrameState;
use halflight_plan::manifest::{DefineSchema, Many};
use halflight_plan::toml_file;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::paths::tidy;
use crate::root::{Root, read_file, source_file};
use crate::scene::MANIFEST;

pub const PROJECT_FILE: &str = "halflight.toml";
const VERSION: i64 = 1;
const HOST: &str = "host.toml";

/// A Halflight project. Paths count from this file's folder.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProjectFile {
    /// The format's version: 1.
    pub version: Option<u32>,
    /// The name of the scene that lies beside this file. By default, the folder's.
    pub name: Option<String>,
    /// Where that scene is, if it is not `scene.toml`: a manifest or a shader.
    pub scene: Option<String>,
    /// The preset that it has unless another is asked for.
    pub preset: Option<String>,
    /// Folders in which imports are looked for.
    #[serde(default)]
    pub lib: Many<String>,
    /// Folders that hold a folder for each scene. Those scenes can be opened by name.
    #[serde(default)]
    pub scenes: Many<String>,
    /// Shader defines for every scene.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, DefineSchema>")]
    pub defines: Defines,
    /// Sets of defines, by name, that `halflight check` compiles every scene and module under.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, BTreeMap<String, DefineSchema>>")]
    pub variants: BTreeMap<String, Defines>,
    /// What draws a shader that has no manifest: `bevy`, or a manifest in which `shader = "*"` is that shader.
    pub host: Option<String>,
    /// Frames to a second. By default, 60.
    pub fps: Option<f64>,
    /// How many loop iterations one invocation may run, whatever a manifest says.
    pub loop_budget: Option<u32>,
    /// By default, `presets`.
    pub presets: Option<String>,
    /// By default, `captures`.
    pub captures: Option<String>,
    /// By default, `tests/references`.
    pub references: Option<String>,
    #[serde(default)]
    pub test: TestSettings,
}

/// How `halflight test` renders and compares.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TestSettings {
    /// By default, 1280 by 720.
    pub size: Option<[std::num::NonZeroU32; 2]>,
    /// How far a channel may be off, out of 255. By default, 2.
    pub tolerance: Option<f64>,
    /// The percentage of pixels that may be further off than that. By default, 0.1.
    pub outliers: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Project {
    pub folder: PathBuf,
    /// `None` where no file marks the folder as a project.
    pub marker: Option<PathBuf>,
    pub settings: ProjectFile,
}

impl Project {
    /// The nearest project at or above `start`, within the repository; or else `fallback`, bare.
    pub fn find(start: &Path, fallback: &Path) -> Result<Self, Diagnostic> {
        for folder in start.ancestors() {
            let path = folder.join(PROJECT_FILE);
            if let Some(bytes) = read_file(&path).map_err(Diagnostic::error)? {
                let file = source_file(&crate::display(&path), "", true, &bytes)
                    .map_err(Diagnostic::error)?;
                let settings: ProjectFile = toml_file::parse(&file, VERSION)?;
                if settings.fps.is_some_and(|fps| !FrameState::FPS.contains(&fps)) {
                    let (least, most) = FrameState::FPS.into_inner();
                    return Err(Diagnostic::error(format!(
                        "in {}, `fps` must be from {least} to {most}",
                        file.name
                    )));
                }
                return Ok(Self { folder: folder.to_owned(), marker: Some(path), settings });
            }
            if folder.join(".git").exists() {
                break;
            }
        }
        Ok(Self { folder: fallback.to_owned(), marker: None, settings: ProjectFile::default() })
    }

    /// The project of the files in `folder`: the one that holds them, or else the current folder's if
    /// they lie among its import folders.
    pub fn of_files(folder: &Path) -> Result<Self, Diagnostic> {
        let own = Self::find(folder, folder)?;
        let imports_them =
            |it: &Self| it.settings.lib.0.iter().any(|root| folder.starts_with(it.path(root)));
        let here =
            || Self::find(&crate::absolute(Path::new(".")), folder).ok().filter(imports_them);
        Ok(if own.marker.is_some() { own } else { here().unwrap_or(own) })
    }

    /// `~/` is the user's home.
    pub fn path(&self, relative: &str) -> PathBuf {
        let in_home = relative.strip_prefix("~/").zip(dirs::home_dir());
        tidy(&in_home.map_or_else(|| self.folder.join(relative), |(rest, home)| home.join(rest)))
    }

    /// Whether the file at `path` really lies in the project, and is not just linked into it.
    pub fn holds(&self, path: &Path) -> bool {
        path.starts_with(self.folder.canonicalize().as_ref().unwrap_or(&self.folder))
    }

    /// The folder and the manifest of a host: a built-in one by its name, or a file.
    pub(crate) fn host(&self, host: &str) -> Result<(Root, String), Diagnostic> {
        let path = self.path(host);
        if halflight_shader_lib::file(&format!("hosts/{host}/{HOST}")).is_some() {
            return Ok((Root::Embedded(format!("hosts/{host}")), HOST.to_owned()));
        }
        let name = path.file_name().filter(|_| path.is_file()).ok_or_else(|| {
            Diagnostic::error(format!(
                "in {PROJECT_FILE}, `host` is `{host}`, which is neither a file nor a built-in host"
            ))
        })?;
        Ok((Root::Disk(path.with_file_name("")), name.to_string_lossy().into_owned()))
    }

    pub fn captures(&self) -> PathBuf {
        self.path(self.settings.captures.as_deref().unwrap_or("captures"))
    }

    pub fn references(&self) -> PathBuf {
        self.path(self.settings.references.as_deref().unwrap_or("tests/references"))
    }

    /// The manifest or shader of the scene that the project's folder stands for.
    pub(crate) fn own_scene(&self) -> PathBuf {
        self.path(self.settings.scene.as_deref().unwrap_or(MANIFEST))
    }

    /// The scenes that can be opened by name, with their manifests. The first of a name wins.
    pub fn scenes(&self) -> BTreeMap<String, PathBuf> {
        let homes =
            self.settings.scenes.0.iter().rev().filter_map(|home| self.path(home).read_dir().ok());
        let folders = homes.flatten().flatten().map(|entry| {
            (entry.file_name().to_string_lossy().into_owned(), entry.path().join(MANIFEST))
        });
        let own = self.marker.as_ref().map(|_| (self.own_scene_name(), self.own_scene()));
        folders.chain(own).filter(|(_, file)| file.is_file()).collect()
    }

    pub(crate) fn own_scene_name(&self) -> String {
        let of_folder = || {
            self.folder
                .file_name()
                .map_or("scene".into(), |name| name.to_string_lossy().into_owned())
        };
        self.settings.name.clone().unwrap_or_else(of_folder)
    }
}
