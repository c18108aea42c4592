//! What the user asks for on top of a scene's files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use halflight_compiler::{Defines, Diagnostic, Given, Layer, Setting};
use halflight_plan::FrameState;
use halflight_project::{HOST_MODEL, Preset, Scene, absolute, is_model, portable, split_asset};

pub const DEFAULT_SIZE: [u32; 2] = [1280, 720];

/// A preset, and the flags that go over it.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// A name or a file.
    pub preset: Option<String>,
    /// Each a constant's name and a value as it was typed.
    pub values: Vec<(String, String)>,
    pub defines: Defines,
    /// By name, paths from the current folder.
    pub assets: BTreeMap<String, String>,
    pub pass_modes: halflight_plan::PassModes,
    pub time: Option<f64>,
    pub fps: Option<f64>,
    pub size: Option<[u32; 2]>,
    pub loop_budget: Option<u32>,
    pub libraries: Vec<PathBuf>,
    pub adapter: Option<String>,
    /// Where a session keeps unsaved values and the list of recent scenes; `None` keeps nothing.
    pub state_folder: Option<PathBuf>,
}

/// An asset as a build takes it: by its absolute path.
pub(crate) fn absolute_asset(asset: &str) -> String {
    let (prefix, path) = split_asset(asset);
    format!("{prefix}{}", portable(&absolute(Path::new(path))))
}

impl Options {
    /// With what the scene itself says where these say nothing.
    pub(crate) fn for_scene(&self, scene: &Scene) -> Self {
        let (capture, project) = (scene.capture.as_deref(), &scene.project.settings);
        Self {
            preset: self.preset.clone().or(scene.default_preset.clone()),
            size: self.size.or(capture.map(|capture| capture.size)),
            fps: self.fps.or(capture.map(|capture| capture.state.fps)).or(project.fps),
            loop_budget: self
                .loop_budget
                .or(capture.and_then(|capture| capture.values()?.loop_budget))
                .or(project.loop_budget),
            ..self.clone()
        }
    }

    /// The preset, or else a capture's own values, with the flags' defines, assets and time over it.
    pub(crate) fn merged_preset(&self, scene: &Scene) -> Result<Preset, Diagnostic> {
        let mut preset = self
            .preset
            .as_ref()
            .map_or_else(|| Ok(scene.own_values()), |name| scene.presets.load(name))?;
        preset.defines.extend(self.defines.clone());
        preset.passes.extend(self.pass_modes.clone());
        for (name, asset) in &self.assets {
            // A lone shader has one model, whatever the user calls it.
            let name = if scene.is_lone() && is_model(asset) { HOST_MODEL } else { name };
            preset.assets.insert(name.to_owned(), absolute_asset(asset));
        }
        preset.time = self.time.or(preset.time);
        Ok(preset)
    }

    /// The preset's values, then the flags'.
    pub(crate) fn settings(&self, preset: &Preset, layer: Layer) -> Vec<Setting> {
        let typed = self
            .values
            .iter()
            .map(|(name, text)| Setting::new(name, Given::Text(text.clone()), layer));
        preset.settings(layer).into_iter().chain(typed).collect()
    }

    pub(crate) fn frame_state(&self, scene: &Scene, preset: &Preset) -> FrameState {
        let plain =
            scene.capture.as_ref().map_or_else(FrameState::default, |capture| capture.state);
        FrameState {
            time: preset.time.unwrap_or(plain.time),
            fps: self.fps.unwrap_or(plain.fps),
            pose: preset.camera.or(plain.pose),
            ..plain
        }
    }
}
