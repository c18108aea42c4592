//! Takes captures, replays them, and compares them.
//!
//! A capture's picture is rendered from the capture's own files, so what it holds is known to be
//! enough, and its messages name those files rather than this machine's.

mod compare;
mod outputs;

use std::sync::Arc;
use std::time::Instant;

use halflight_compiler::{Catalogue, Define, Defines, Diagnostic};
use halflight_plan::traced::HARDWARE_RAYS;
use halflight_plan::{FrameState, Request, SavedHistory};
use halflight_project::capture::{Capture, Problem, Sources};
use halflight_project::{Preset, Project, Record, Scene, images};
use halflight_renderer::{Gpu, Picture, Pipelines, describe};

use crate::{Failure, Job, Options, Rendering, Workspace};
pub(crate) use compare::text_diff;
pub use compare::{Comparison, diff, replay};

/// The longest side of a target's preview.
const PREVIEW_SIDE: u32 = 256;

/// The files and values of one build.
#[derive(Debug)]
pub struct Material {
    record: Record,
    project: Project,
    values: Preset,
    size: [u32; 2],
    loop_budget: Option<u32>,
    project_defines: Defines,
}

/// All that a capture is made from.
#[derive(Default)]
pub struct Moment {
    pub scene: String,
    /// What made the picture.
    pub good: Option<Arc<Material>>,
    /// What is there now, if that gives no picture.
    pub broken: Option<Arc<Material>>,
    pub state: FrameState,
    pub history: SavedHistory,
    pub seen: Option<Arc<Picture>>,
}

impl Material {
    /// Of the workspace's last build. The values are the `catalogue`'s, or with none the request's.
    pub fn new(
        workspace: &Workspace,
        request: &Request,
        build: &halflight_plan::Build,
        catalogue: Option<&Catalogue>,
    ) -> Arc<Self> {
        let constants = match catalogue {
            Some(catalogue) => {
                let changed = catalogue.constants.iter().filter(|constant| constant.is_changed());
                changed
                    .map(|constant| (constant.key.clone(), constant.shape.to_json(&constant.value)))
                    .collect()
            }
            None => request
                .settings
                .iter()
                .map(|setting| (setting.name.clone(), setting.value.to_json()))
                .collect(),
        };
        let (record, mut assets) = (workspace.snapshot.record(), request.assets.clone());
        // The window keeps an asset that nothing uses just now.
        assets.retain(|_, asset| catalogue.is_none() || record.has_asked_for(asset));
        let mut passes = request.pass_modes.clone();
        passes.retain(|name, _| build.plan.as_ref().is_none_or(|plan| plan.pass(name).is_ok()));
        let values = Preset {
            constants,
            defines: request.defines.clone(),
            assets,
            passes,
            ..Preset::default()
        };
        // A frame that was traced on the BVH has not read the module that ray queries need.
        let mut project_defines = request.project_defines.clone();
        let rays = build
            .switches
            .iter()
            .find(|it| it.name == HARDWARE_RAYS && it.value == Define::Flag(false));
        project_defines.extend(rays.map(|it| (it.name.clone(), it.value)));
        Arc::new(Self {
            project_defines,
            record,
            project: workspace.scene.project.clone(),
            values,
            size: request.size,
            loop_budget: request.loop_budget,
        })
    }

    /// Whether both give the same frames.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        (self.files_digest(), &self.values, self.size)
            == (other.files_digest(), &other.values, other.size)
    }

    pub(crate) fn files_digest(&self) -> u64 {
        self.record.digest()
    }

    fn sources(&self) -> Sources {
        let mut values = self.values.clone();
        let bundle = self.record.bundle(&self.project, &mut values.assets);
        Sources {
            bundle,
            values,
            project_defines: self.project_defines.clone(),
            loop_budget: self.loop_budget,
        }
    }
}

impl Moment {
    /// The frame that a command's options describe. A scene that does not compile is no failure.
    pub fn of_job(job: &mut Job, gpu: Option<&Gpu>) -> Result<Self, Failure> {
        let request = job.request(gpu);
        let build = job.workspace.build(&request);
        if let Some(catalogue) = build
            .catalogue
            .as_ref()
            .filter(|c| c.diagnostics.iter().any(|d| d.is_error() && d.location().is_none()))
        {
            return Err(Failure(catalogue.diagnostics.clone()));
        }
        let fits = build
            .catalogue
            .as_ref()
            .filter(|catalogue| !catalogue.diagnostics.iter().any(Diagnostic::is_error));
        let mut moment = Self {
            scene: job.workspace.scene.name.clone(),
            good: Some(Material::new(&job.workspace, &request, &build, fits)),
            state: job.state,
            ..Self::default()
        };
        if let Some(mut rendering) =
            gpu.and_then(|gpu| job.start(build, gpu, &mut Pipelines::new(gpu)).ok())
        {
            // A frame that fails here fails again as the capture is taken, which records it.
            let _ = rendering.renderer.render(&rendering.prepared, &job.state, &[]);
            let (frame, history) = rendering.renderer.save_history()?;
            moment.state = if history.is_empty() { job.state } else { job.state.at_index(frame) };
            moment.history = history;
        }
        Ok(moment)
    }

    /// The files from outside the project that a capture of it would hold.
    pub fn outside(&self) -> Vec<String> {
        let files = self
            .good
            .iter()
            .chain(&self.broken)
            .flat_map(|material| material.record.outside(&material.project));
        Vec::from_iter(files.collect::<std::collections::BTreeSet<_>>())
    }

    /// The viewport's.
    pub fn size(&self) -> [u32; 2] {
        self.good.as_ref().or(self.broken.as_ref()).map_or([1, 1], |material| material.size)
    }

    fn bare(&self) -> Capture {
        let [good, broken] =
            [&self.good, &self.broken].map(|material| material.as_deref().map(Material::sources));
        Capture {
            good,
            broken,
            history: self.history.clone(),
            ..Capture::new(&self.scene, self.size(), self.state)
        }
    }

    /// A job that has the files and the values of the picture.
    pub fn job(&self) -> Result<Job, Diagnostic> {
        let capture = self.bare();
        job_within(
            &capture,
            capture.good.as_ref().ok_or_else(|| Diagnostic::error("there is no picture yet"))?,
        )
    }

    /// The same frame, baked, at another size. History is stretched to it.
    pub fn render_at(
        &self,
        gpu: &Gpu,
        pipelines: &mut Pipelines,
        size: [u32; 2],
    ) -> Result<Rendering, Failure> {
        let mut job = self.job()?;
        job.options.size = Some(size);
        job.prepare(gpu, pipelines)
    }

    /// With no `gpu`, the capture has no picture.
    pub fn capture(&self, gpu: Option<&Gpu>) -> Result<Capture, Failure> {
        let mut capture = self.bare();
        capture.adapter = gpu.map(|gpu| describe(&gpu.info));
        let mut diagnostics = Vec::new();
        if let Some(good) = capture.good.clone() {
            diagnostics =
                try_sources(&mut capture, &good, gpu, true).unwrap_or_else(|Failure(errors)| {
                    capture.broken = capture.broken.take().or(capture.good.take());
                    capture.good = None;
                    errors
                });
        }
        if let Some(broken) = capture.broken.clone().filter(|_| self.broken.is_some()) {
            diagnostics = try_sources(&mut capture, &broken, gpu, false)
                .unwrap_or_else(|Failure(errors)| errors);
        }
        let problem = |diagnostic: &Diagnostic| Problem {
            fields: diagnostic.to_json().as_object().cloned().unwrap_or_default(),
            text: diagnostic.to_string(),
        };
        capture.diagnostics = diagnostics.iter().map(problem).collect();
        if let Some(seen) = &self.seen {
            capture.pictures.insert(Capture::SEEN.to_owned(), png(seen.size, &seen.bytes)?);
        }
        Ok(capture)
    }
}

fn png(size: [u32; 2], bytes: &[u8]) -> Result<Arc<[u8]>, Diagnostic> {
    images::encode_png(size, bytes).map(Arc::from).map_err(Diagnostic::error)
}

/// A job that sees only these of a capture's sources.
fn job_within(capture: &Capture, sources: &Sources) -> Result<Job, Diagnostic> {
    let mut scene = Scene::of_sources(&capture.scene, sources);
    scene.capture = Some(Arc::new(Capture { good: Some(sources.clone()), ..capture.clone() }));
    Job::new(scene, &Options::default())
}

/// Renders `sources`, and gives their warnings. If it is to `keep` the results, they go into the capture.
fn try_sources(
    capture: &mut Capture,
    sources: &Sources,
    gpu: Option<&Gpu>,
    keep: bool,
) -> Result<Vec<Diagnostic>, Failure> {
    let mut job = job_within(capture, sources)?;
    let Some(gpu) = gpu else {
        let build = job.build(None);
        return if build.has_errors() {
            Err(Failure(build.diagnostics))
        } else {
            Ok(build.diagnostics)
        };
    };
    let mut rendering = job.prepare(gpu, &mut Pipelines::new(gpu))?;
    let (prepared, output) = (rendering.prepared.clone(), rendering.prepared.plan.output);
    rendering.render(&job.state, output)?;
    if !keep {
        return Ok(rendering.warnings);
    }
    let frame = rendering.renderer.picture(output.into(), false)?;
    capture.pictures.insert(Capture::FRAME.to_owned(), png(frame.size, &frame.bytes)?);

    rendering.renderer.forget_contents();
    let began = Instant::now();
    rendering.render(&job.state, output)?;
    capture.frame_milliseconds = Some(began.elapsed().as_secs_f64() * 1e3);
    capture.passes = outputs::record(&mut rendering, &job.state)?;
    for (index, resource) in
        prepared.plan.resources.iter().enumerate().filter(|(_, resource)| !resource.is_replaced)
    {
        // A buffer has no picture, and neither has an array that is too tall for one.
        if let Ok(picture) = rendering.renderer.picture(index.into(), false) {
            let (size, bytes) = images::shrink(picture.size, &picture.bytes, PREVIEW_SIDE);
            capture.pictures.insert(Capture::preview_name(&resource.name), png(size, &bytes)?);
        }
    }
    Ok(rendering.warnings)
}
