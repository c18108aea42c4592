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
mod resources;
mod shaders;
mod texture;
mod uniforms;

use std::collections::BTreeMap;
use std::sync::Arc;

use halflight_compiler::{
    Catalogue, Compiler, DEFAULT_LOOP_BUDGET, Define, Defines, Diagnostic, Given, Layer, Location,
    Mode, Setting, Severity, SourceFile, Sources,
};
use wgpu_types as wgt;

use crate::asset::{Image, Model};
use crate::manifest::{self, BuiltInShape, Manifest};
use crate::traced::HARDWARE_RAYS;
use crate::{Camera, Plan, Work, toml_file};
pub use exporting::{Exported, table};
pub(crate) use raster::bytes_per_sample;
use resources::Resources;
use uniforms::Mappings;

/// The most passes that a frame may run, repeats counted.
const MAX_STEPS: usize = 4096;

/// Where a build gets its shaders and assets. Paths are as the manifest or the user wrote them.
pub trait Files: Sources {
    fn image(&mut self, path: &str) -> Result<Arc<Image>, String>;
    fn model(&mut self, path: &str) -> Result<Arc<Model>, String>;
    /// [`BuiltInShape::model`], which the implementation may keep between builds.
    fn shape(&mut self, shape: BuiltInShape, segments: u32) -> Arc<Model>;
}

/// What the adapter can do.
#[derive(Clone)]
pub struct Abilities {
    pub limits: wgt::Limits,
    /// `None` for a format that the adapter lacks.
    pub format: Arc<dyn Fn(wgt::TextureFormat) -> Option<wgt::TextureFormatFeatures> + Send + Sync>,
    pub has_ray_queries: bool,
    pub has_wireframe: bool,
}

impl Abilities {
    /// What a good desktop GPU has, for checking a scene with no adapter at hand.
    pub fn generous() -> Self {
        let limits = wgt::Limits {
            max_texture_dimension_2d: 32768,
            max_texture_dimension_3d: 16384,
            max_texture_array_layers: 2048,
            max_buffer_size: 1 << 32,
            max_storage_buffer_binding_size: 1 << 32,
            max_color_attachment_bytes_per_sample: 128,
            ..Default::default()
        };
        let format = |format: wgt::TextureFormat| {
            use wgt::TextureFormatFeatureFlags as Flags;
            let mut features = format.guaranteed_format_features(wgt::Features::all());
            features.flags |= Flags::MULTISAMPLE_X2 | Flags::MULTISAMPLE_X4 | Flags::MULTISAMPLE_X8;
            if format.has_color_aspect() && !format.is_compressed() {
                features.allowed_usages |= wgt::TextureUsages::RENDER_ATTACHMENT;
                features.allowed_usages.set(wgt::TextureUsages::STORAGE_BINDING, !format.is_srgb());
                features.flags |= Flags::STORAGE_READ_ONLY | Flags::STORAGE_WRITE_ONLY;
                features.flags |= Flags::STORAGE_READ_WRITE | Flags::STORAGE_ATOMIC;
            }
            if matches!(format.sample_type(None, None), Some(wgt::TextureSampleType::Float { .. }))
            {
                features.flags |= Flags::FILTERABLE | Flags::BLENDABLE | Flags::MULTISAMPLE_RESOLVE;
            }
            Some(features)
        };
        Self { limits, format: Arc::new(format), has_ray_queries: true, has_wireframe: true }
    }
}

/// A manifest, and the shader that it is the host for if the user gave only that.
pub struct SceneSource {
    pub manifest: Arc<SourceFile>,
    /// What `shader = "*"` stands for. Whatever this shader needs and nothing supplies gets a
    /// stand-in, and errors point at the shader rather than at a manifest that the user never saw.
    pub guest: Option<Arc<SourceFile>>,
    /// A compute shader that runs once after the passes, and writes the buffer [`EPILOGUE`].
    pub epilogue: Option<Arc<SourceFile>>,
}

/// How the warning of a define that changes nothing begins.
pub const UNTESTED: &str = "no shader tests the define";

/// The name of an epilogue's pass, and of its buffer.
pub const EPILOGUE: &str = "halflight_result";

/// All that a plan depends on, other than files.
#[derive(Clone)]
pub struct Request {
    pub size: [u32; 2],
    pub mode: Mode,
    /// Whether to compile every shader whole with its values in, to see that they are valid. A
    /// live build without this costs far less, but lets `1.0 / A` through at 0.
    pub verify: bool,
    /// After the manifest's, in order.
    pub settings: Vec<Setting>,
    /// Before the manifest's.
    pub project_defines: Defines,
    /// After the manifest's.
    pub defines: Defines,
    /// Files that replace textures and meshes, by name.
    pub assets: BTreeMap<String, String>,
    pub loop_budget: Option<u32>,
    pub pass_modes: crate::PassModes,
    pub probe: Option<crate::Probe>,
    pub abilities: Abilities,
}

impl Request {
    /// The defines that come before the manifest's: the adapter's, and then the project's.
    fn base_defines(&self) -> Defines {
        let rays = (HARDWARE_RAYS.to_owned(), Define::Flag(self.abilities.has_ray_queries));
        [rays].into_iter().chain(self.project_defines.clone()).collect()
    }
}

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
    pass_names: Vec<String>,
}

pub fn build(
    compiler: &mut Compiler,
    files: &mut dyn Files,
    source: &SceneSource,
    request: &Request,
) -> Build {
    let mut build = Build::default();
    build.plan = try_build(compiler, files, source, request, &mut build);
    compiler.sweep(build.plan.is_some());
    build.diagnostics.sort_by_key(|diagnostic| !diagnostic.is_error());
    build
}

/// Compiles one file and its imports by themselves, whatever entry points it has. Gives no plan.
pub fn check_module(
    compiler: &mut Compiler,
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
    source: &SceneSource,
    request: &Request,
    build: &mut Build,
) -> Option<Plan> {
    let mut manifest: Manifest =
        build.one(toml_file::parse(&source.manifest, manifest::VERSION))?;
    if source.epilogue.is_some() {
        let pass = format!("shader = '{EPILOGUE}'\ndispatch = {{ workgroups = 1 }}");
        manifest.passes.push(toml::from_str(&pass).expect("this is a valid pass"));
        manifest
            .buffers
            .insert(EPILOGUE.to_owned(), manifest::Buffer { count: None, history: Some(false) });
    }
    let root = Place { source, path: Vec::new() };
    let mappings = build.one(Mappings::new(&manifest, &root))?;
    build.one(
        root.at("passes").require((1..=MAX_STEPS).contains(&manifest.passes.len()), || {
            format!("a scene has from 1 to {MAX_STEPS} passes")
        }),
    )?;

    let mut base = request.base_defines();
    base.extend(manifest.defines.clone());
    let mut defines = base.clone();
    defines.extend(request.defines.clone());
    let load = |(index, pass)| {
        shaders::load(compiler, files, pass, &root.at("passes").at(index), &defines)
    };
    let loaded: Vec<_> = manifest.passes.iter().enumerate().map(load).collect();
    let loaded = build.all(loaded)?;
    build.switches = shaders::switches(&loaded, &base, &request.defines);

    let tested: std::collections::BTreeSet<_> = loaded
        .iter()
        .flat_map(|pass| &pass.stages)
        .flat_map(|(shader, _)| shader.switches().into_keys())
        .collect();
    for name in request.defines.keys().filter(|name| !tested.contains(*name)) {
        build.report(Diagnostic::warning(format!(
            "{UNTESTED} `{name}`{}",
            halflight_compiler::did_you_mean(name, &tested)
        )));
    }

    let written = manifest.constants.iter().map(|(name, value)| Setting {
        location: root.at("constants").at(name).location(),
        ..Setting::new(
            name,
            Given::Json(value.clone()),
            if source.guest.is_some() { Layer::Host } else { Layer::Manifest },
        )
    });
    let settings: Vec<_> = written.chain(request.settings.iter().cloned()).collect();
    build.shaders =
        loaded.iter().flat_map(|pass| &pass.stages).map(|(shader, _)| shader.clone()).collect();
    let entries = |(index, pass): (usize, &shaders::Loaded)| {
        pass.stages.iter().map(|(_, entry)| (index, entry.clone())).collect::<Vec<_>>()
    };
    build.entries = loaded.iter().enumerate().flat_map(entries).collect();
    let named = numbers::names(&source.manifest.text);
    let catalogue =
        compiler.catalogue(files, &build.shaders, &named, &mappings.supplied(&manifest), &settings);
    let catalogue = build.one(catalogue)?;
    catalogue.diagnostics.iter().cloned().for_each(|diagnostic| build.report(diagnostic));

    let pass_names =
        pass::names(&manifest.passes, source.guest.as_ref().map(|guest| guest.module.as_str()));
    let context = Context {
        manifest: &manifest,
        root,
        request,
        catalogue: &catalogue,
        mappings: &mappings,
        pass_names,
    };
    let plan = assemble(compiler, files, &context, &loaded, build);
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
