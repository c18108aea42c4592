//! The builder's work on presets.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use halflight_compiler::{Diagnostic, Given, Setting};
use halflight_project::{Preset, WatchList};

use super::builder::Builder;
use super::tuning::Tuning;
use super::{Cue, Notice, player};
use crate::Application;

impl Builder {
    /// Reads the list of presets, and the one that the values began as.
    pub(super) fn read_baseline(&mut self) {
        let presets = &self.workspace.scene.presets;
        self.outline.presets = presets.names().into_iter().collect();
        let preset = self.history.current.preset.as_ref().and_then(|name| presets.load(name).ok());
        self.baseline = preset.unwrap_or_else(|| self.workspace.scene.own_values());
    }

    pub(super) fn add_preset_files(&self, list: &mut WatchList) {
        let presets = &self.workspace.scene.presets;
        list.folders.insert(presets.folder.clone());
        list.files.extend(
            self.history.current.preset.as_ref().and_then(|name| presets.locate(name).ok()),
        );
    }

    /// Loads the current preset again if its file has been edited. Gives whether anything changed.
    pub(super) fn presets_changed(&mut self, changed: &BTreeSet<PathBuf>) -> bool {
        let (presets, name) = (&self.workspace.scene.presets, self.history.current.preset.clone());
        let file = name.as_ref().and_then(|name| presets.locate(name).ok());
        if !changed.iter().any(|path| {
            path.starts_with(&presets.folder)
                || presets.folder.starts_with(path)
                || Some(path) == file.as_ref()
        }) {
            return false;
        }
        self.outline.presets = presets.names().into_iter().collect();
        let is_edited = file.is_some_and(|file| changed.contains(&file) && file.exists());
        let edited =
            name.as_ref().filter(|_| is_edited).and_then(|name| self.or_notice(presets.load(name)));
        if let Some(preset) = edited.filter(|preset| preset.file != self.baseline.file) {
            let (mine, old) = (self.values().constants, self.saved_constants());
            let before = self.history.current.settings.clone();
            self.load_preset(
                name,
                preset.camera == self.baseline.camera && preset.time == self.baseline.time,
            );
            // A slider that was moved stays, unless the edit is to its own value.
            let (new, settings) = (self.saved_constants(), &mut self.history.current.settings);
            for key in BTreeSet::from_iter(mine.keys().chain(old.keys())) {
                if mine.get(key) != old.get(key) && new.get(key) == old.get(key) {
                    settings.retain(|it| !format!("::{key}").ends_with(&format!("::{}", it.name)));
                    settings.extend(before.iter().find(|it| it.name == *key).cloned());
                }
            }
        }
        true
    }

    /// The values that differ from the scene's own, by key, in the form that presets have.
    fn differences(
        &self,
        constants: impl Iterator<Item = (String, Given)>,
    ) -> BTreeMap<String, serde_json::Value> {
        let by_key: BTreeMap<_, _> = self
            .outline
            .constants
            .iter()
            .map(|constant| (constant.key.as_str(), constant))
            .collect();
        let difference = |(name, given): (String, Given)| {
            let constant = by_key
                .get(name.as_str())
                .or_else(|| by_key.values().find(|constant| constant.name == name));
            match constant.and_then(|constant| Some((constant, constant.read(&given).ok()?))) {
                Some((constant, value)) => (value != constant.default)
                    .then(|| (constant.key.clone(), constant.shape.to_json(&value))),
                None => Some((name, given.to_json())),
            }
        };
        constants.filter_map(difference).collect()
    }

    /// The values as a preset, with no camera or time.
    pub(super) fn values(&self) -> Preset {
        let tuning = &self.history.current;
        let entry = |setting: &Setting| (setting.name.clone(), setting.value.clone());
        Preset {
            constants: self.differences(tuning.settings.iter().map(entry)),
            ..tuning.to_preset()
        }
    }

    fn saved_constants(&self) -> BTreeMap<String, serde_json::Value> {
        let saved = self.baseline.constants.iter();
        self.differences(saved.map(|(name, json)| (name.clone(), Given::Json(json.clone()))))
    }

    pub(super) fn has_unsaved(&self) -> bool {
        let (values, saved, constants) = (self.values(), &self.baseline, self.saved_constants());
        (values.constants, &values.defines, &values.assets, &values.passes)
            != (constants, &saved.defines, &saved.assets, &saved.passes)
    }

    pub(super) fn load_preset(&mut self, name: Option<String>, keep_camera: bool) {
        let presets = &self.workspace.scene.presets;
        let Some(preset) = name.as_ref().map_or(Some(self.workspace.scene.own_values()), |name| {
            self.or_notice(presets.load(name))
        }) else {
            return;
        };
        self.change(None, |tuning| *tuning = Tuning::new(name, &preset));
        let cues = [preset.camera.map(|pose| Cue::Pose(Some(pose))), preset.time.map(Cue::Seek)];
        cues.into_iter()
            .flatten()
            .filter(|_| !keep_camera)
            .for_each(|cue| self.tell(player::Message::Cue(cue)));
        self.baseline = preset;
    }

    /// With no new name, deletes it. The values stay as they are.
    pub(super) fn move_preset(&mut self, name: &str, to: Option<String>) {
        let presets = &self.workspace.scene.presets;
        let moved = match &to {
            Some(to) => presets.rename(name, to).map(|()| format!("Renamed to {to}")),
            None => presets
                .delete(name)
                .map(|place| format!("Moved to {}", halflight_project::display(&place))),
        };
        let Some(text) = self.or_notice(moved) else { return };
        if self.history.current.preset.as_deref() == Some(name) {
            (self.history.current.preset, self.must_store) = (to, true);
        }
        self.read_baseline();
        self.shared.notify(Notice::Done(text));
    }

    pub(super) fn draw_thumbnails(&mut self) {
        let scene = self.workspace.scene.clone();
        let presets: Vec<_> = self
            .outline
            .presets
            .iter()
            .map(|name| (name, scene.presets.read(name).ok().map(|preset| preset.to_text())))
            .collect();
        let digest = halflight_compiler::digest(&(
            presets,
            self.material.as_ref().map(|material| material.files_digest()),
        ));
        if self.thumbnails_of.replace(digest) != Some(digest) {
            let (adapter, shared) =
                (halflight_renderer::describe(&self.gpu.info), self.shared.clone());
            super::spawn("thumbnails", move || {
                drop(super::exports::thumbnails(scene, &adapter, &shared))
            });
        }
    }

    pub(super) fn write_to_source(&mut self, key: Option<&str>) {
        let is_chosen = |constant: &&halflight_compiler::Constant| {
            constant.is_changed() && key.is_none_or(|key| key == constant.key)
        };
        let constants: Vec<_> =
            self.outline.constants.iter().map(|it| &**it).filter(is_chosen).collect();
        let keys: Vec<_> = constants.iter().map(|constant| constant.key.clone()).collect();
        let application = match self.outline.diagnostics.iter().any(Diagnostic::is_error) {
            true => {
                Err(Diagnostic::error("mend the errors before you write values to the source")
                    .into())
            }
            false if !self.drafts.is_empty() => {
                Err(Diagnostic::error("save your edits before you write values to the source")
                    .into())
            }
            false => Application::new(
                &self.workspace,
                &constants,
                self.history.current.preset.as_deref(),
            ),
        };
        match application.and_then(|application| {
            Ok(halflight_project::rewrite_all(&application.rewrites).map(|()| application)?)
        }) {
            Err(failure) => self.shared.notify(Notice::failed(&failure.0)),
            Ok(Application { rewrites, warnings }) => {
                self.change(None, |tuning| keys.iter().for_each(|key| tuning.reset(key)));
                self.workspace
                    .snapshot
                    .refresh(&rewrites.iter().map(|rewrite| rewrite.path.clone()).collect());
                self.call_for_build(std::time::Instant::now(), true);
                self.shared.notify(Notice::Done(format!(
                    "Values written: {}. Files changed: {}.",
                    keys.len(),
                    rewrites.len()
                )));
                let unread = warnings.iter().filter_map(|warning| warning.location());
                unread.for_each(|at| {
                    self.shared.notify(Notice::Failed(format!(
                        "{} cannot be read, and was left as it is",
                        at.file.name
                    )))
                });
            }
        }
    }

    pub(super) fn save_preset(&mut self, name: &str, with_view: bool, replace: bool) {
        let mut preset = self.values();
        if with_view {
            let state = self.shared.status().playback.state;
            preset.camera = state.pose.or(self.outline.camera.map(|camera| camera.pose));
            preset.time = Some(state.time).filter(|_| self.outline.is_animated);
        } else if self.history.current.preset.as_deref() == Some(name) {
            (preset.camera, preset.time) = (self.baseline.camera, self.baseline.time);
        }
        let presets = &self.workspace.scene.presets;
        if replace
            && presets.load(name).is_err()
            && let Ok(place) = presets.delete(name)
        {
            let place = halflight_project::display(&place);
            self.shared
                .notify(Notice::Done(format!("The file that could not be read is now {place}")));
        }
        let saved =
            self.workspace.scene.presets.save(name, &preset, &mut self.workspace.snapshot, replace);
        let Some(path) = self.or_notice(saved) else { return };
        self.history.current.preset = Some(name.to_owned());
        self.read_baseline();
        // An asset from outside the project is now the preset's own copy.
        self.history.current.assets.clone_from(&self.baseline.assets);
        self.must_store = true;
        self.shared.notify(Notice::Done(format!("Saved {}", halflight_project::display(&path))));
    }
}
