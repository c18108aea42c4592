//! A capture: one frame with all that made it, as a plain zip.

mod archive;
mod report;

use std::collections::BTreeMap;
use std::sync::Arc;

use halflight_compiler::Defines;
use halflight_plan::{FrameState, SavedHistory};
use serde::{Deserialize, Serialize};

use crate::{Bundle, Preset};
pub use archive::Form;

const VERSION: u32 = 1;

/// The fields that are not skipped are `capture.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Capture {
    pub version: u32,
    /// The release that took it.
    pub halflight: String,
    pub scene: String,
    pub note: String,
    /// Its name, back end and driver. `None` if the machine had none.
    pub adapter: Option<String>,
    pub system: String,
    pub size: [u32; 2],
    pub state: FrameState,
    /// What made the picture. `None` if there never was one.
    pub good: Option<Sources>,
    /// What was there instead, where the picture was stale.
    pub broken: Option<Sources>,
    pub diagnostics: Vec<Problem>,
    /// Wall-clock time for the baked frame with every pass run.
    pub frame_milliseconds: Option<f64>,
    pub passes: Vec<PassRecord>,
    /// PNG files by name: `frame.png`, `seen.png` and `previews/…`.
    #[serde(skip)]
    pub pictures: BTreeMap<String, Arc<[u8]>>,
    pub history: SavedHistory,
}

/// A scene's files and the values that go over them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sources {
    #[serde(flatten)]
    pub bundle: Bundle,
    /// Assets count from the scene's folder.
    pub values: Preset,
    pub project_defines: Defines,
    pub loop_budget: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Problem {
    /// As `check --json` has it.
    #[serde(flatten)]
    pub fields: serde_json::Map<String, serde_json::Value>,
    /// As it is printed.
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PassRecord {
    pub name: String,
    /// Wall-clock time, with the wait for the adapter.
    pub milliseconds: f64,
    pub outputs: Vec<Output>,
}

/// A resource as it stood after a pass.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Output {
    pub resource: String,
    pub is_buffer: bool,
    /// Of all its values.
    pub digest: String,
    /// A texture's means over a coarse grid, or a sample of a buffer's words.
    #[serde(skip)]
    pub samples: Vec<f32>,
}

impl Capture {
    pub const FRAME: &str = "frame.png";
    pub const SEEN: &str = "seen.png";

    /// With nothing in it yet.
    pub fn new(scene: &str, size: [u32; 2], state: FrameState) -> Self {
        // A scene that lies in the home folder itself would be called after the user.
        let is_user = dirs::home_dir().is_some_and(|home| home.ends_with(scene));
        Self {
            version: VERSION,
            halflight: env!("CARGO_PKG_VERSION").to_owned(),
            scene: if is_user { "scene" } else { scene }.to_owned(),
            note: String::new(),
            adapter: None,
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            size,
            state,
            good: None,
            broken: None,
            diagnostics: Vec::new(),
            frame_milliseconds: None,
            passes: Vec::new(),
            pictures: BTreeMap::new(),
            history: BTreeMap::new(),
        }
    }

    /// The values of what it opens as, which the smaller form has too.
    pub fn values(&self) -> Option<&Sources> {
        self.good.as_ref().or(self.broken.as_ref())
    }

    /// What it opens as. The smaller form has none.
    pub fn sources(&self) -> Option<&Sources> {
        self.values().filter(|sources| !sources.bundle.files.is_empty())
    }
}
