//! A scene as a command sees it: baked, and independent of any window.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use halflight_compiler::{Diagnostic, Layer, Mode};
use halflight_plan::{Abilities, Build, FrameState, Request};
use halflight_project::scaffold::Contents;
use halflight_project::{Preset, Scene};
use halflight_renderer::{Gpu, Pipelines, Prepared, Renderer};

use crate::{Changes, DEFAULT_SIZE, Options, Workspace};

/// Why something could not be done: at least one error, and any warnings.
#[derive(Debug)]
pub struct Failure(pub Vec<Diagnostic>);

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl From<halflight_renderer::Error> for Failure {
    fn from(error: halflight_renderer::Error) -> Self {
        Diagnostic::from(error).into()
    }
}

pub struct Job {
    pub workspace: Workspace,
    pub options: Options,
    /// With the flags put over it.
    pub preset: Preset,
    pub state: FrameState,
}

/// A scene that is ready to be drawn.
pub struct Rendering {
    pub prepared: Arc<Prepared>,
    pub renderer: Renderer,
    pub warnings: Vec<Diagnostic>,
}

impl Job {
    pub fn new(scene: Scene, options: &Options) -> Result<Self, Diagnostic> {
        let options = options.for_scene(&scene);
        let preset = options.merged_preset(&scene)?;
        Ok(Self {
            state: options.frame_state(&scene, &preset),
            workspace: Workspace::new(scene),
            options,
            preset,
        })
    }

    /// With no `gpu`, the scene is checked against a generous one.
    pub fn request(&self, gpu: Option<&Gpu>) -> Request {
        Request {
            size: self.options.size.unwrap_or(DEFAULT_SIZE),
            mode: Mode::Baked,
            verify: true,
            settings: self.options.settings(&self.preset, Layer::Command),
            project_defines: self.workspace.scene.project.settings.defines.clone(),
            defines: self.preset.defines.clone(),
            assets: self.preset.assets.clone(),
            loop_budget: self.options.loop_budget,
            pass_modes: self.preset.passes.clone(),
            probe: None,
            abilities: gpu.map_or_else(Abilities::generous, |gpu| gpu.abilities.clone()),
        }
    }

    pub fn build(&mut self, gpu: Option<&Gpu>) -> Build {
        self.workspace.build(&self.request(gpu))
    }

    /// Like [`Self::build`] with no GPU, but a lone file that cannot be drawn is taken as a module.
    pub fn inspect(&mut self) -> Build {
        let request = self.request(None);
        let guest =
            self.workspace.snapshot.begin(&request.assets).ok().and_then(|source| source.guest);
        let module = guest.map(|file| self.workspace.check_module(&file, &request));
        let scene = self.workspace.build(&request);
        match module {
            Some(module)
                if scene.has_errors() && (module.has_errors() || request.assets.is_empty()) =>
            {
                module
            }
            _ => scene,
        }
    }

    pub fn prepare(&mut self, gpu: &Gpu, pipelines: &mut Pipelines) -> Result<Rendering, Failure> {
        let build = self.build(Some(gpu));
        self.start(build, gpu, pipelines)
    }

    /// Gets one of the job's builds ready to draw. A capture's history is put back.
    pub fn start(
        &self,
        build: Build,
        gpu: &Gpu,
        pipelines: &mut Pipelines,
    ) -> Result<Rendering, Failure> {
        let Some(plan) = build.plan else { return Err(Failure(build.diagnostics)) };
        let (prepared, mut renderer) = (pipelines.prepare(plan)?, Renderer::new(gpu));
        if let Some(capture) = &self.workspace.scene.capture {
            renderer.restore_history(&prepared, capture.state.index(), &capture.history)?;
        }
        Ok(Rendering { prepared, renderer, warnings: build.diagnostics })
    }

    /// What differs from the scene's own files, with each constant under its key.
    pub fn to_preset(&mut self) -> Result<Preset, Failure> {
        let build = self.build(None);
        let Some(catalogue) = build.catalogue.as_ref().filter(|_| !build.has_errors()) else {
            return Err(Failure(build.diagnostics));
        };
        let changed = catalogue.constants.iter().filter(|constant| constant.is_changed());
        let changed =
            changed.map(|constant| (constant.key.clone(), constant.shape.to_json(&constant.value)));
        let inactive = self
            .request(None)
            .settings
            .into_iter()
            .filter(|setting| catalogue.find(&setting.name).is_err());
        let constants = inactive
            .map(|setting| (setting.name, setting.value.to_json()))
            .chain(changed)
            .collect();
        Ok(Preset { constants, ..self.preset.clone() })
    }

    fn own_files(&self) -> Vec<PathBuf> {
        let scene = &self.workspace.scene;
        let preset = self.options.preset.as_ref().and_then(|name| scene.presets.locate(name).ok());
        let capture = scene.capture.as_ref().map(|_| PathBuf::from(&scene.argument));
        preset.into_iter().chain(scene.project.marker.clone()).chain(capture).collect()
    }

    /// Refuses an output that would replace one of the scene's inputs.
    pub fn check_output(&self, path: &Path) -> Result<(), Diagnostic> {
        let is_same = |input: PathBuf| halflight_project::is_same_file(&input, path);
        match self.workspace.snapshot.has_read(path) || self.own_files().into_iter().any(is_same) {
            true => Err(Diagnostic::error(format!(
                "{} is one of the scene's own files; choose another output",
                path.display()
            ))),
            false => Ok(()),
        }
    }

    /// Waits until a file that the job depends on has changed. `reopen` gives the scene afresh, for
    /// when that is the project's file or the preset.
    pub fn wait_for_change(
        &mut self,
        changes: &mut Changes,
        reopen: impl Fn() -> Result<Scene, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let own = self.own_files();
        let contents = || own.iter().map(|path| std::fs::read(path).ok()).collect::<Vec<_>>();
        let before = contents();
        loop {
            let mut list = self.workspace.watch_list();
            list.files.extend(own.clone());
            let changed = changes.wait(list);
            let differs = self.workspace.snapshot.refresh(&changed);
            if own.iter().any(|path| changed.contains(path)) && contents() != before {
                return Self::new(reopen()?, &self.options).map(|job| *self = job);
            }
            if differs {
                return Ok(());
            }
        }
    }
}

impl Rendering {
    /// The resource of this name, or else the scene's output.
    pub fn target(&self, name: Option<&str>) -> Result<usize, Diagnostic> {
        name.map_or(Ok(self.prepared.plan.output), |name| self.prepared.plan.resource(name))
    }

    pub fn render(&mut self, state: &FrameState, target: usize) -> Result<(), Failure> {
        Ok(self.renderer.render(&self.prepared, state, &[target])?)
    }
}

/// A project to edit, with the files that a scene uses and its presets. A capture is unpacked.
pub fn project_from(scene: Scene) -> Result<Contents, Failure> {
    let mut job = Job::new(scene, &Options::default())?;
    let build = job.build(None);
    if build.has_errors() && job.workspace.scene.capture.is_none() {
        return Err(Failure(build.diagnostics));
    }
    Ok(Contents::of_scene(&job.workspace.scene, &job.workspace.snapshot.record())?)
}
