//! The thread that turns saves and changes of value into prepared plans.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use halflight_compiler::{Diagnostic, Layer, Mode};
use halflight_plan::{Build, Probe, Request};
use halflight_project::{BuiltInPresets, Preset, Scene};
use halflight_renderer::{Gpu, Pipelines, Prepared};

use super::comparing::Rival;
use super::drafts::Drafts;
use super::exports::Order;
use super::recovery::OpenMark;
use super::status::Shared;
use super::tuning::{History, Tuning, Unsaved};
use super::{Command, Export, Notice, Outline, player};
use crate::capture::Material;
use crate::watch::{FileEvent, Watcher, receive};
use crate::{DEFAULT_SIZE, Options, Workspace};

/// How long files and values must rest before they are compiled in whole, to see that they are valid,
/// and before the values are written to disk.
pub(super) const REST: Duration = Duration::from_millis(120);

pub enum Message {
    /// With its number, and when it was sent.
    Command(Command, u64, Instant),
    File(FileEvent, Instant),
    /// The render scale that the player would like a plan for.
    Scale(f32),
    /// The player has found the device lost.
    DeviceLost,
    Settle(mpsc::Sender<()>),
    Stop,
}

pub struct Builder {
    pub(super) gpu: Gpu,
    pub(super) workspace: Workspace,
    /// As the user gave them, without what the scene adds.
    pub(super) options: Options,
    /// Whether the user gave the viewport's size.
    pub(super) has_fixed_size: bool,
    pub(super) scale: f32,
    pub(super) probe: Option<Probe>,
    /// The pass whose composed text is wanted.
    pub(super) composing: Option<String>,
    pub(super) drafts: Drafts,
    pub(super) shipped: BuiltInPresets,
    pub(super) pipelines: Pipelines,
    pub(super) watcher: Watcher,
    pub(super) history: History,
    /// What the values are unsaved against, as it was read.
    pub(super) baseline: Preset,
    pub(super) outline: Outline,
    /// The project's file as it was when the scene was opened.
    project_text: Option<Vec<u8>>,
    /// Why the project's file cannot be read just now.
    project_error: Option<Diagnostic>,
    /// The last plan whose values were compiled in whole.
    pub(super) verified: Option<(Arc<Prepared>, Arc<Material>)>,
    /// The last build's plan, if it gave one.
    pub(super) latest: Option<Arc<Prepared>>,
    /// Of the last build, good or bad.
    pub(super) material: Option<Arc<Material>>,
    pub(super) rival: Option<Rival>,
    /// A digest of what the thumbnails were drawn from.
    pub(super) thumbnails_of: Option<u64>,
    /// Exports that wait for the build that is called for.
    pub(super) exports: Vec<Export>,
    /// Since when a build has been called for.
    pending: Option<Instant>,
    /// Whether files are among the reasons.
    has_new_files: bool,
    /// When the values will have rested.
    pub(super) rest: Option<Instant>,
    /// Whether the user has changed anything that is not on disk yet.
    pub(super) must_store: bool,
    pub(super) mark: Option<OpenMark>,
    pub(super) player: mpsc::Sender<player::Message>,
    pub(super) shared: Arc<Shared>,
}

impl Builder {
    pub fn new(
        gpu: &Gpu,
        scene: Scene,
        options: &Options,
        shipped: BuiltInPresets,
        inbox: mpsc::Sender<Message>,
        player: mpsc::Sender<player::Message>,
        shared: Arc<Shared>,
    ) -> Self {
        let mut builder = Self {
            gpu: gpu.clone(),
            workspace: Workspace::new(scene),
            options: options.clone(),
            has_fixed_size: options.size.is_some(),
            scale: 1.0,
            probe: None,
            composing: None,
            drafts: Drafts::new(),
            shipped,
            pipelines: super::recovery::pipelines(gpu, options.state_folder.as_ref()),
            watcher: Watcher::new(move |event| {
                drop(inbox.send(Message::File(event, Instant::now())))
            }),
            history: History::default(),
            baseline: Preset::default(),
            outline: Outline::default(),
            project_text: None,
            project_error: None,
            verified: None,
            latest: None,
            material: None,
            rival: None,
            thumbnails_of: None,
            exports: Vec::new(),
            pending: None,
            has_new_files: false,
            rest: None,
            must_store: false,
            mark: None,
            player,
            shared,
        };
        builder.begin_scene();
        builder
    }

    /// Starts on the workspace's scene: with the options' values if there are any, else with those
    /// that were left unsaved.
    pub(super) fn begin_scene(&mut self) {
        let scene = &self.workspace.scene;
        let mut unsaved = Unsaved::default();
        self.mark = None;
        if let Some(folder) = &self.options.state_folder {
            self.mark = OpenMark::set(folder, scene);
            // A capture always opens as the moment that it holds.
            if let Some(mark) = self.mark.as_ref().filter(|_| scene.capture.is_none()) {
                unsaved = Unsaved::load(folder, mark);
            }
            self.or_notice(halflight_project::recent::remember(folder, &scene.argument));
        }
        let options = &self.options;
        let has_values = options.preset.is_some() && options.preset != unsaved.preset
            || !options.values.is_empty()
            || !options.defines.is_empty()
            || !options.assets.is_empty()
            || !options.pass_modes.is_empty();
        let options = options.for_scene(scene);
        let preset = self.or_notice(options.merged_preset(scene)).unwrap_or_default();
        let given = Tuning {
            settings: options.settings(&preset, Layer::Window),
            ..Tuning::new(options.preset.clone(), &preset)
        };
        self.history = History::new(given);
        if let Some(restored) = unsaved.tuning() {
            // Either way the other set of values is one undo away.
            let given = std::mem::take(&mut self.history.current);
            let (first, second) = if has_values { (restored, given) } else { (given, restored) };
            self.history = History::new(first);
            self.history.change(None, |tuning| *tuning = second);
            let text = match has_values {
                true => "Undo brings back the values that were left unsaved",
                false => "Restored the values that were left unsaved",
            };
            self.shared.notify(Notice::Undoable(text.to_owned()));
        }
        self.tell(player::Message::Begin(
            options.frame_state(scene, &preset),
            scene.capture.clone(),
        ));
        (self.drafts, self.probe, self.composing) = (unsaved.drafts, None, None);
        for path in self.drafts.keys() {
            let name = halflight_project::display(path);
            self.shared.notify(Notice::Done(format!("Restored your unsaved edit of {name}")));
        }
        self.outline = Outline {
            name: scene.name.clone(),
            is_lone: scene.is_lone(),
            opened: self.outline.opened + 1,
            applied: self.outline.applied,
            pins: unsaved.pins,
            preset_folder: scene.presets.folder.clone(),
            fixed_size: scene.capture.as_ref().and(options.size),
            ..Outline::default()
        };
        self.pause_after_a_crash();
        self.project_text = self.read_project();
        (self.verified, self.project_error, self.rival, self.must_store) =
            (None, None, None, false);
        self.read_baseline();
        self.call_for_build(Instant::now(), true);
    }

    pub fn run(mut self, inbox: &mpsc::Receiver<Message>) {
        loop {
            let deadline =
                [self.pending, self.watcher.deadline(), self.rest].into_iter().flatten().min();
            let mut waiting = Vec::new();
            let (mut saved_at, mut is_rescaled) = (None, false);
            for message in receive(inbox, deadline) {
                match message {
                    Message::Command(command, number, sent) => {
                        self.obey(command);
                        self.outline.applied = number;
                        self.call_for_build(sent, false);
                    }
                    Message::File(event, at) => {
                        self.watcher.note(event);
                        saved_at = Some(at);
                    }
                    Message::Scale(scale) => (self.scale, is_rescaled) = (scale, true),
                    Message::DeviceLost => self.call_for_build(Instant::now(), false),
                    Message::Settle(done) => waiting.push(done),
                    Message::Stop => {
                        self.store_unsaved();
                        self.store_pipelines();
                        return self.tell(player::Message::Stop);
                    }
                }
            }
            let changed = self.watcher.take_due();
            if !changed.is_empty() && self.files_changed(&changed) {
                self.call_for_build(saved_at.unwrap_or_else(Instant::now), true);
            }
            if let Some(since) = self.pending.take() {
                // After an error, nothing is let through unchecked.
                let verify = self.outline.diagnostics.iter().any(Diagnostic::is_error);
                self.rest = None;
                self.build(verify, Some(since));
                if !verify || self.must_store {
                    self.rest = Some(Instant::now() + REST);
                }
            }
            if self
                .rest
                .take_if(|rest| {
                    *rest <= Instant::now() || !waiting.is_empty() || !self.exports.is_empty()
                })
                .is_some()
            {
                self.build(true, None);
                self.store_unsaved();
            }
            let sound = self.latest.clone().filter(|_| is_rescaled);
            if let Some(full) = sound {
                let reduced = self.reduced(&full.plan);
                self.tell(player::Message::Reduced(reduced));
            }
            self.send_exports();
            waiting.into_iter().for_each(|done| self.tell(player::Message::Settle(done)));
        }
    }

    /// The player adds the frame that it shows.
    fn send_exports(&mut self) {
        let is_broken = self.outline.diagnostics.iter().any(Diagnostic::is_error);
        for export in std::mem::take(&mut self.exports) {
            let scene = &self.workspace.scene;
            let order = Order {
                export,
                folder: scene.project.captures(),
                adapter: halflight_renderer::describe(&self.gpu.info),
            };
            self.tell(player::Message::Export(
                order,
                scene.name.clone(),
                self.material.clone().filter(|_| is_broken),
            ));
        }
    }

    pub(super) fn call_for_build(&mut self, since: Instant, has_files: bool) {
        self.rival.iter_mut().for_each(|rival| rival.is_outdated |= has_files);
        self.pending.get_or_insert(since);
        self.has_new_files |= has_files;
    }

    pub(super) fn tell(&self, message: player::Message) {
        // The player ends only when this thread tells it to.
        let _ = self.player.send(message);
    }

    pub(super) fn or_notice<T>(&self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.shared.notify(Notice::failed(&[error]))).ok()
    }

    pub(super) fn change(&mut self, gesture: Option<u64>, change: impl FnOnce(&mut Tuning)) {
        let preset = self.history.current.preset.clone();
        self.history.change(gesture, change);
        self.must_store = true;
        if self.history.current.preset != preset {
            self.read_baseline();
        }
    }

    pub(super) fn store_unsaved(&mut self) {
        if let (true, Some(folder), Some(mark)) =
            (std::mem::take(&mut self.must_store), &self.options.state_folder, &self.mark)
        {
            let unsaved = Some(&self.history.current).filter(|_| self.has_unsaved());
            self.or_notice(Unsaved::store(folder, mark, unsaved, &self.outline.pins, &self.drafts));
        }
    }

    fn read_project(&self) -> Option<Vec<u8>> {
        std::fs::read(self.workspace.scene.project.marker.as_ref()?).ok()
    }

    /// Gives whether a build could now differ.
    fn files_changed(&mut self, changed: &BTreeSet<PathBuf>) -> bool {
        let differs = self.workspace.snapshot.refresh(changed)
            | self.presets_changed(changed)
            | self.drafts.keys().any(|path| changed.contains(path));
        let is_touched = self
            .workspace
            .scene
            .project
            .marker
            .as_ref()
            .is_some_and(|marker| changed.contains(marker));
        let Some(text) =
            is_touched.then(|| self.read_project()).filter(|text| *text != self.project_text)
        else {
            return differs;
        };
        self.project_text = text;
        let scene =
            Scene::open(&self.workspace.scene.argument, &self.options.libraries, self.shipped);
        self.project_error = scene.map(|scene| self.workspace = Workspace::new(scene)).err();
        true
    }

    pub(super) fn request(&self, mode: Mode, verify: bool) -> Request {
        let (tuning, options) =
            (&self.history.current, self.options.for_scene(&self.workspace.scene));
        Request {
            size: options.size.unwrap_or(DEFAULT_SIZE),
            mode,
            verify,
            settings: tuning.settings.clone(),
            project_defines: self.workspace.scene.project.settings.defines.clone(),
            defines: tuning.defines.clone(),
            assets: tuning.assets.clone(),
            loop_budget: options.loop_budget,
            pass_modes: tuning.passes.clone(),
            probe: self.probe.clone(),
            abilities: self.gpu.abilities.clone(),
        }
    }

    /// `since` is when the build was called for; `None` if it only verifies the last one.
    fn build(&mut self, verify: bool, since: Option<Instant>) {
        self.renew_device();
        let conflicts = self.lay_drafts();
        self.build_rival();
        let request = self.request(Mode::Live, verify);
        let mut build = self
            .project_error
            .clone()
            .map_or_else(|| self.workspace.build(&request), Build::failed);
        let material = self
            .material
            .insert(Material::new(&self.workspace, &request, &build, build.catalogue.as_ref()))
            .clone();
        let has_read = verify
            || build.has_errors()
            || !self.drafts.is_empty()
            || self.outline.files.is_empty();
        let created = self.pipelines.created();
        let prepared = build.plan.take().and_then(|plan| {
            self.pipelines
                .prepare(plan)
                .map_err(|error| build.diagnostics.insert(0, error.into()))
                .ok()
        });
        let is_new_code = self.pipelines.created() != created;

        let before = self.shared.status().outline;
        self.describe(
            build,
            prepared.as_ref().map(|prepared| &prepared.plan),
            &conflicts,
            has_read,
            verify,
        );
        self.latest.clone_from(&prepared);

        self.outline.contrast = self.contrast();

        let prepared = prepared.zip(Some(material));
        if verify && prepared.is_some() {
            self.verified.clone_from(&prepared);
        }
        // Values that fail once they are compiled in have been drawn already: go back.
        let shown = if since.is_some() {
            prepared
        } else {
            self.verified.clone().filter(|_| prepared.is_none())
        };
        let shown = shown.filter(|_| self.options.size.or(self.outline.fixed_size).is_some());
        let full = self.latest.clone().filter(|_| shown.is_some());
        let reduced = full.and_then(|full| self.reduced(&full.plan));
        let (outline, pipelines) = (Arc::new(self.outline.clone()), self.pipelines.created());
        let publish = |status: &mut super::Status| {
            status.outline = outline;
            status.is_compiling |= is_new_code && shown.is_some();
            status.counts.pipelines = pipelines;
            status.counts.builds += u64::from(since.is_some());
        };
        match shown.is_some() && !is_new_code || since.is_none() && *before == self.outline {
            true => self.shared.update_quietly(publish),
            false => self.shared.update(publish),
        }
        if let Some((prepared, material)) = shown {
            self.tell(player::Message::Plan { prepared, reduced, material, since, pipelines });
        }
        if has_read || std::mem::take(&mut self.has_new_files) {
            let mut list = self.workspace.watch_list();
            self.add_preset_files(&mut list);
            self.watcher.follow(list);
        }
    }
}
