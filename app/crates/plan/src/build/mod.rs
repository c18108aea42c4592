//! Builds a [`Plan`]: loads the shaders, applies the values, and checks each pass.

mod attributes;
mod bindings;
mod exporting;
mod history;
mod mesh;
mod numbers;
mod pass;
mod probing;
mod raster;
mod rays;
mod reading;
mod request;
mod resources;
mod shaders;
mod texture;
mod uniforms;

use std::sync::Arc;

use halflight_compiler::{
    Catalogue, Compiler, DEFAULT_LOOP_BUDGET, Define, Diagnostic, Location, Mode, Severity,
    SourceFile,
};

use crate::manifest::Manifest;
use crate::{Camera, Plan, Work, toml_file};
pub use exporting::{Exported, table};
pub(crate) use raster::bytes_per_sample;
use reading::Reading;
pub use request::{Abilities, EPILOGUE, Files, Request, SceneSource, UNTESTED};
use resources::Resources;
use uniforms::Mappings;

/// The most passes that a frame may run, repeats counted.
const MAX_STEPS: usize = 4096;

/// A define that the scene tests and that no pass sets for itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneSwitch {
    pub name: String,
    /// Whether the manifest or the project names it.
    pub is_declared: bool,
    pub default: Define,
    pub value: Define,
}

#[derive(Debug, Default)]
pub struct Build {
    /// `None` if there is an error.
    pub plan: Option<Plan>,
    /// `None` if the shaders could not be read as far as their constants.
    pub catalogue: Option<Catalogue>,
    pub switches: Vec<SceneSwitch>,
    /// The shader of each stage of each pass.
    pub shaders: Vec<halflight_compiler::Shader>,
    /// For each of those: its pass, and its entry point.
    pub entries: Vec<(usize, halflight_compiler::Entry)>,
    /// The textures that show a checker for want of a file.
    pub stand_ins: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Build {
    pub fn failed(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic], ..Self::default() }
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Adds a diagnostic, unless it is there already.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        let same = |other: &Diagnostic| {
            other.message == diagnostic.message && other.location() == diagnostic.location()
        };
        if !self.diagnostics.iter().any(same) {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Keeps the successes. `None` if anything so far has failed.
    fn all<T>(
        &mut self,
        results: impl IntoIterator<Item = Result<T, Diagnostic>>,
    ) -> Option<Vec<T>> {
        let values = results
            .into_iter()
            .filter_map(|result| result.map_err(|e| self.report(e)).ok())
            .collect();
        (!self.has_errors()).then_some(values)
    }

    fn one<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        self.all([result])?.pop()
    }
}

/// A key of the manifest, to place errors at.
#[derive(Clone)]
struct Place<'a> {
    source: &'a SceneSource,
    path: Vec<String>,
}

impl Place<'_> {
    fn at(&self, key: impl ToString) -> Self {
        Self {
            source: self.source,
            path: self.path.iter().cloned().chain([key.to_string()]).collect(),
        }
    }

    fn location(&self) -> Option<Location> {
        self.source.guest.is_none().then(|| toml_file::locate(&self.source.manifest, &self.path))?
    }

    fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.location())
    }

    fn require(&self, holds: bool, message: impl FnOnce() -> String) -> Result<(), Diagnostic> {
        if holds { Ok(()) } else { Err(self.error(message())) }
    }
}

/// What every part of a build consults.
struct Context<'a> {
    manifest: &'a Manifest,
    root: Place<'a>,
    request: &'a Request,
    catalogue: &'a Catalogue,
    mappings: &'a Mappings,
    pass_names: &'a [String],
}

/// What is kept from one build of a scene to the next.
#[derive(Default)]
pub struct Memory {
    compiler: Compiler,
    reading: Option<Reading>,
}

pub fn build(
    Memory { compiler, reading }: &mut Memory,
    files: &mut dyn Files,
    source: &SceneSource,
    request: &Request,
) -> Build {
    let mut build = Build::default();
    *reading = Reading::new(reading.take(), compiler, files, (source, request), &mut build);
    build.plan = reading
        .as_ref()
        .and_then(|it| try_build(compiler, files, (source, request), it, &mut build));
    if build.plan.is_some() {
        compiler.sweep();
    }
    build.diagnostics.sort_by_key(|diagnostic| !diagnostic.is_error());
    build
}

/// Compiles one file and its imports by themselves, whatever entry points it has. Gives no plan.
pub fn check_module(
    Memory { compiler, .. }: &mut Memory,
    files: &mut dyn Files,
    file: &Arc<SourceFile>,
    request: &Request,
) -> Build {
    let mut build = Build::default();
    let mut defines = request.base_defines();
    defines.extend(request.defines.clone());
    let catalogue = compiler.load(files, file, &defines, &Default::default()).and_then(|shader| {
        let supplied = uniforms::SUPPLIED.map(str::to_owned).into();
        let catalogue = compiler.catalogue(
            files,
            std::slice::from_ref(&shader),
            &[],
            &supplied,
            &request.settings,
        )?;
        build.diagnostics.extend(
            compiler
                .check(&shader, &catalogue)
                .err()
                .into_iter()
                .chain(catalogue.diagnostics.clone()),
        );
        build.shaders.push(shader);
        Ok(catalogue)
    });
    build.catalogue = catalogue.map_err(|error| build.report(error)).ok();
    build
}

fn try_build(
    compiler: &mut Compiler,
    files: &mut dyn Files,
    (source, request): (&SceneSource, &Request),
    reading: &Reading,
    build: &mut Build,
) -> Option<Plan> {
    let Reading { written, loaded, .. } = reading;
    (build.switches, build.diagnostics) = (reading.switches.clone(), reading.warnings.clone());
    let stages = loaded
        .iter()
        .enumerate()
        .flat_map(|(index, pass)| pass.stages.iter().map(move |stage| (index, stage)));
    (build.shaders, build.entries) =
        stages.map(|(index, (shader, entry))| (shader.clone(), (index, entry.clone()))).unzip();
    let settings = [&written.settings[..], &request.settings].concat();
    let catalogue =
        compiler.catalogue(files, &build.shaders, &written.named, &written.supplied, &settings);
    let catalogue = build.one(catalogue)?;
    catalogue.diagnostics.iter().cloned().for_each(|diagnostic| build.report(diagnostic));
    let context = Context {
        manifest: &written.manifest,
        root: Place { source, path: Vec::new() },
        request,
        catalogue: &catalogue,
        mappings: &written.mappings,
        pass_names: &written.pass_names,
    };
    let plan = assemble(compiler, files, &context, loaded, build);
    build.catalogue = Some(catalogue);
    plan
}

fn assemble(
    compiler: &mut Compiler,
    files: &mut dyn Files,
    context: &Context,
    loaded: &[shaders::Loaded],
    build: &mut Build,
) -> Option<Plan> {
    let Context { manifest, root, request, catalogue, .. } = context;
    let entries =
        loaded.iter().flat_map(|pass| &pass.stages).map(|(shader, entry)| (shader, entry));
    compiler.prepare(entries, catalogue, request.mode, request.verify);
    let shaders = loaded.iter().flat_map(|pass| &pass.stages).filter(|_| request.verify);
    build.all(shaders.map(|(shader, _)| compiler.check(shader, catalogue)))?;
    let mut compile = |pass: &shaders::Loaded| -> Result<Vec<_>, _> {
        pass.stages
            .iter()
            .map(|(shader, entry)| compiler.program(shader, entry, catalogue, request.mode, None))
            .collect()
    };
    let programs = build.all(loaded.iter().map(&mut compile))?;

    let camera =
        build.one(Camera::new(&manifest.camera).map_err(|why| root.at("camera").error(why)))?;
    let resources = Resources::new(context, files, &programs, build);
    let mut resources = build.one(resources)?;
    let plan_pass =
        |(index, programs): (usize, &Vec<_>)| pass::plan(context, &resources, index, programs);
    let mut planned = build.all(programs.iter().enumerate().map(plan_pass))?;
    for name in request.pass_modes.keys() {
        if let Err(error) = crate::find_pass(planned.iter().map(|it| &it.pass), name) {
            // In the window, a pass may be renamed while it is muted.
            let severity =
                if request.mode == Mode::Live { Severity::Warning } else { Severity::Error };
            build.report(Diagnostic { severity, ..error });
        }
    }
    let probed = request.probe.as_ref().map(|probe| {
        probing::apply(compiler, context, probe, (loaded, &programs), &mut resources, &mut planned)
    });
    context
        .mappings
        .check(context, &programs)
        .into_iter()
        .for_each(|diagnostic| build.report(diagnostic));

    let (mut passes, mut pipelines, mut steps) = (Vec::new(), Vec::new(), Vec::new());
    let mut shown = None;
    for mut planned in planned {
        planned.warnings.drain(..).for_each(|warning| build.report(warning));
        let first_color = planned.steps.first().and_then(|(step, _)| match &step.work {
            Work::Draw(draw) => draw
                .colors
                .first()
                .map(|color| color.resolve.as_ref().unwrap_or(&color.view).resource)
                .filter(|&r| !resources.list[r].is_for_tracing()),
            Work::Dispatch(_) => step.writes.iter().map(|view| view.resource).find(|&r| {
                resources.list[r].texture().is_some() && !resources.list[r].is_for_tracing()
            }),
        });
        shown = first_color.map(|resource| resources.list[resource].name.clone()).or(shown);
        for (step, _) in &mut planned.steps {
            step.pipeline += pipelines.len();
            resources.note_usage(step);
            resources.note_encoding(step, manifest);
        }
        pipelines.append(&mut planned.pipelines);
        steps.extend(
            planned.steps.into_iter().filter_map(|(step, is_active)| is_active.then_some(step)),
        );
        passes.push(planned.pass);
        build.one(root.at("passes").require(steps.len() <= MAX_STEPS, || {
            format!("with its repeats, the frame runs more than {MAX_STEPS} passes")
        }))?;
    }
    let place = root.at("output");
    let shown = manifest.output.clone().or(shown).map_or_else(|| resources.add_blank(&place), Ok);
    let output = build
        .one(shown.and_then(|name| resources.texture(&name, &place).map(|(index, _)| index)))?;
    build.one(history::infer(context, &mut resources.list, &mut steps))?;

    Some(Plan {
        size: request.size,
        resources: resources.list,
        meshes: resources.meshes,
        pipelines,
        passes,
        steps,
        output,
        probed,
        camera,
        duration: manifest
            .duration
            .filter(|seconds| *seconds > 0.0 && seconds.is_finite())
            .unwrap_or(30.0),
        loop_budget: request.loop_budget.or(manifest.loop_budget).unwrap_or(DEFAULT_LOOP_BUDGET),
    })
}
