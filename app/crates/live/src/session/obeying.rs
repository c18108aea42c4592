//! What the builder does for each command.

use std::path::Path;

use halflight_compiler::{Given, Layer, Setting};
use halflight_project::{Scene, display, portable};

use super::builder::Builder;
use super::exports::in_background;
use super::tuning::Tuning;
use super::{Command, Cue, Notice, player};
use crate::options::absolute_asset;
use crate::{Options, Workspace, project_from};

impl Builder {
    pub(super) fn obey(&mut self, command: Command) {
        match command {
            Command::Open(argument) => self.open(&argument),
            Command::MakeProject(folder) => self.make_project(&folder),
            Command::PassMode(name, Some(mode)) => {
                self.change(None, |tuning| _ = tuning.passes.insert(name, mode))
            }
            Command::PassMode(name, None) => {
                self.change(None, |tuning| _ = tuning.passes.remove(&name))
            }
            Command::Probe(probe) => self.probe = probe,
            Command::Compose(pass) => self.composing = pass,
            Command::Edit(path, draft) => self.edit(path, draft),
            Command::SaveEdit(path) => self.save_draft(&path),
            Command::DropEdit(path) => self.drop_draft(&path),
            Command::Resize(size) => {
                let longest = self.gpu.abilities.limits.max_texture_dimension_2d;
                self.options.size =
                    self.outline.fixed_size.or(Some(size.map(|side| side.clamp(1, longest))));
                self.rival.iter_mut().for_each(|rival| rival.is_outdated = true);
            }
            Command::Set { key, value, gesture } => {
                let Some(constant) =
                    self.outline.constants.iter_mut().find(|constant| constant.key == key)
                else {
                    return;
                };
                let json = Given::Json(constant.shape.to_json(&value));
                let setting = (value != constant.default).then(|| Setting {
                    over: Some(constant.source.clone()),
                    ..Setting::new(&key, json, Layer::Window)
                });
                // The widget follows even while the shaders do not compile.
                std::sync::Arc::make_mut(constant).value = value;
                self.change(Some(gesture), |tuning| {
                    tuning.reset(&key);
                    tuning.settings.extend(setting);
                });
            }
            Command::Reset(name) => self.change(None, |tuning| tuning.reset(&name)),
            Command::ResetAll => self.change(None, |tuning| {
                *tuning = Tuning { preset: tuning.preset.take(), ..Tuning::default() }
            }),
            Command::Define(name, value) => {
                let is_default = self
                    .outline
                    .switches
                    .iter()
                    .any(|switch| switch.name == name && switch.default == value);
                self.change(None, |tuning| {
                    _ = if is_default {
                        tuning.defines.remove(&name)
                    } else {
                        tuning.defines.insert(name, value)
                    }
                });
            }
            Command::Asset(name, Some(path)) => {
                self.change(None, |tuning| _ = tuning.assets.insert(name, absolute_asset(&path)))
            }
            Command::Asset(name, None) => {
                self.change(None, |tuning| _ = tuning.assets.remove(&name))
            }
            Command::LoopBudget(budget) => self.options.loop_budget = Some(budget),
            Command::Undo | Command::Redo => {
                self.history.go(matches!(command, Command::Undo));
                self.must_store = true;
                self.read_baseline();
            }
            Command::Pin(key) => {
                if !self.outline.pins.remove(&key) {
                    self.outline.pins.insert(key);
                }
                self.must_store = true;
            }
            Command::RenamePreset { name, to } => self.move_preset(&name, Some(to)),
            Command::DeletePreset(name) => self.move_preset(&name, None),
            Command::DuplicatePreset(name) => {
                self.or_notice(self.workspace.scene.presets.duplicate(&name));
                self.read_baseline();
            }
            Command::DrawThumbnails => self.draw_thumbnails(),
            Command::Compare(reference) => self.compare_with(reference),
            Command::WriteToSource(key) => self.write_to_source(key.as_deref()),
            Command::Export(export) => self.exports.push(export),
            Command::WriteCapture { note, form } => {
                let Some(taken) = self.shared.status().taken else { return };
                in_background(&self.shared, move |shared| taken.write(&note, form, shared));
            }
            Command::LoadPreset { name, keep_camera } => self.load_preset(name, keep_camera),
            Command::SavePreset { name, with_view, replace } => {
                self.save_preset(&name, with_view, replace)
            }
        }
    }

    fn open(&mut self, argument: &str) {
        let Some(scene) =
            self.or_notice(Scene::open(argument, &self.options.libraries, self.shipped))
        else {
            return;
        };
        self.store_unsaved();
        self.workspace = Workspace::new(scene);
        let Options { size, fps, libraries, state_folder, .. } = std::mem::take(&mut self.options);
        self.options = Options {
            size: size.filter(|_| self.workspace.scene.capture.is_none()),
            fps,
            libraries,
            state_folder,
            ..Options::default()
        };
        self.begin_scene();
    }

    fn make_project(&mut self, folder: &Path) {
        let written = project_from(self.workspace.scene.clone())
            .and_then(|contents| Ok(contents.write(folder)?));
        if let Err(failure) = written {
            return self.shared.notify(Notice::failed(&failure.0));
        }
        let (tuning, state) = (self.history.current.clone(), self.shared.status().playback.state);
        self.open(&portable(folder));
        self.change(None, |fresh| *fresh = tuning);
        [Cue::Pose(state.pose), Cue::Seek(state.time)]
            .into_iter()
            .for_each(|cue| self.tell(player::Message::Cue(cue)));
        self.shared.notify(Notice::Done(format!("Made a project in {}", display(folder))));
    }
}
