//! Compiles scenes, modules and folders of them under each set of defines, with no GPU.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use halflight_compiler::{Define, Diagnostic, Import, Location, SourceFile, Sources, did_you_mean};
use halflight_plan::Build;
use halflight_project::{BuiltInPresets, Preset, Scene, display};

use crate::{Job, Options};

struct Check<'a> {
    options: &'a Options,
    all: Build,
    count: usize,
    /// By file and offset, each conditional branch of the projects' own files, and whether it was compiled.
    branches: BTreeMap<(String, usize), (Location, bool)>,
}

/// Checks what `arguments` name. Gives how many scenes and modules that was, and the diagnostics.
pub fn check(
    arguments: &[String],
    options: &Options,
    shipped: BuiltInPresets,
) -> (usize, Vec<Diagnostic>) {
    let mut check = Check { options, all: Build::default(), count: 0, branches: BTreeMap::new() };
    for argument in arguments {
        let checked = check.argument(argument, shipped);
        checked.err().into_iter().for_each(|error| check.all.report(error));
    }
    // A build that failed may have stopped short of a branch.
    let is_sound = !check.all.has_errors();
    for (location, _) in check.branches.into_values().filter(|(_, is_taken)| is_sound && !is_taken)
    {
        let advice = "to have it checked, declare its defines under `[variants]` in halflight.toml";
        check.all.report(
            Diagnostic::warning("no set of defines compiled this branch").at(location).note(advice),
        );
    }
    (check.count, check.all.diagnostics)
}

pub(crate) fn find_module(job: &mut Job, path: &str) -> Result<Arc<SourceFile>, Diagnostic> {
    let (import, snapshot) = (Import::Module(path.to_owned()), &mut job.workspace.snapshot);
    let file = snapshot.shader(&import, None).map_err(Diagnostic::error)?;
    file.ok_or_else(|| {
        Diagnostic::error(format!(
            "cannot find the {import}{}",
            did_you_mean(path, snapshot.modules())
        ))
    })
}

/// The job's values under each of its project's variants, with what to say of an error there.
fn declared(job: &Job) -> Vec<(String, Preset)> {
    let variant = |(name, defines): (&String, &halflight_compiler::Defines)| {
        let mut preset = job.preset.clone();
        preset.defines.extend(defines.clone().into_iter().chain(job.options.defines.clone()));
        (format!("in the variant `{name}`"), preset)
    };
    job.workspace.scene.project.settings.variants.iter().map(variant).collect()
}

impl Check<'_> {
    fn argument(&mut self, argument: &str, shipped: BuiltInPresets) -> Result<(), Diagnostic> {
        let (path, options) = (Path::new(argument), self.options);
        if argument.contains("::") && !path.exists() {
            let mut job = Job::new(Scene::empty(Path::new("."), &options.libraries)?, options)?;
            let file = find_module(&mut job, argument)?;
            self.module(&mut job, &file);
            return Ok(());
        }
        if !path.is_dir() || path.join("scene.toml").is_file() {
            return self.scene(Scene::open(argument, &options.libraries, shipped)?).map(drop);
        }

        let (manifests, mut shaders) = Scene::search(path);
        if manifests.is_empty() && shaders.is_empty() {
            return Err(Diagnostic::error(format!(
                "there is no scene or shader to check in {argument}"
            )));
        }
        let mut covered = BTreeSet::new();
        for manifest in &manifests {
            match Scene::at(manifest, &options.libraries).and_then(|scene| self.scene(scene)) {
                Ok(files) => covered.extend(files),
                Err(error) => self.all.report(error),
            }
        }
        // A GLSL file with no `main` may mean something only where it is included, so those come last.
        let has_main = |path: &Path| {
            std::fs::read_to_string(path).is_ok_and(|text| text.contains("void main"))
        };
        shaders.sort_by_cached_key(|path| {
            halflight_project::has_extension(path, &["glsl"]) && !has_main(path)
        });
        let libraries = [options.libraries.clone(), vec![path.to_owned()]].concat();
        let mut job: Option<(&Path, Job)> = None;
        for shader in &shaders {
            // A scene's shaders need its defines, and have been checked with them.
            if covered.contains(&display(shader)) {
                continue;
            }
            let folder = shader.parent().unwrap_or(path);
            let (_, job) = match job.take().filter(|(last, _)| *last == folder) {
                Some(kept) => job.insert(kept),
                None => job.insert((folder, Job::new(Scene::empty(folder, &libraries)?, options)?)),
            };
            match job.workspace.snapshot.shader_at(shader) {
                Ok(file) => self.module(job, &file),
                Err(error) => self.all.report(error),
            }
            let read = job.workspace.snapshot.texts().map(|(file, _)| file);
            covered.extend(read.filter(|file| file.is_glsl()).map(|file| file.name.clone()));
        }
        Ok(())
    }

    fn module(&mut self, job: &mut Job, file: &Arc<SourceFile>) {
        let build = |job: &mut Job| job.workspace.check_module(file, &job.request(None));
        let first = build(job);
        self.each_variant(job, first, Vec::new(), build);
    }

    /// Checks the scene as it is, and under each preset too. Gives the names of the files that it used.
    fn scene(&mut self, scene: Scene) -> Result<Vec<String>, Diagnostic> {
        let mut job = Job::new(scene, self.options)?;
        let (scene, mut variants) = (&job.workspace.scene, Vec::new());
        for name in scene.presets.names() {
            let note = format!("under the preset `{name}`");
            match (Options { preset: Some(name), ..self.options.clone() }).merged_preset(scene) {
                Ok(preset) => variants.push((note, preset)),
                Err(error) => self.all.report(error),
            }
        }
        let first = job.inspect();
        Ok(self.each_variant(&mut job, first, variants, Job::inspect))
    }

    /// If `first` is sound: builds again with each declared flag turned over, in each of the
    /// project's variants, and under `more`.
    fn each_variant(
        &mut self,
        job: &mut Job,
        first: Build,
        more: Vec<(String, Preset)>,
        build: impl Fn(&mut Job) -> Build,
    ) -> Vec<String> {
        let mut variants = Vec::new();
        for switch in first
            .switches
            .iter()
            .filter(|it| it.is_declared && !self.options.defines.contains_key(&it.name))
        {
            if let Define::Flag(flag) = switch.value {
                let mut preset = job.preset.clone();
                preset.defines.insert(switch.name.clone(), Define::Flag(!flag));
                variants.push((format!("with the defines {}={}", switch.name, !flag), preset));
            }
        }
        variants.extend(declared(job).into_iter().chain(more));
        variants.retain(|_| !first.has_errors());
        let (mut files, own) = (job.workspace.snapshot.file_names(), job.preset.clone());
        self.count += 1;
        self.add(job, first, None);
        for (note, preset) in variants {
            job.preset = preset;
            let mut build = build(job);
            // A variant is for the whole project, so one shader need not test all its defines.
            build.diagnostics.retain(|it| {
                !note.starts_with("in the variant")
                    || !it.message.starts_with(halflight_plan::UNTESTED)
            });
            self.add(job, build, Some(&note));
            files.extend(job.workspace.snapshot.file_names());
        }
        job.preset = own;
        files
    }

    fn add(&mut self, job: &Job, build: Build, note: Option<&str>) {
        let needs = build.plan.as_ref().map(|plan| plan.beyond_webgpu()).unwrap_or_default();
        for mut diagnostic in build.diagnostics.into_iter().chain(needs) {
            diagnostic.notes.extend(note.map(str::to_owned));
            self.all.report(diagnostic);
        }
        let (snapshot, project) = (&job.workspace.snapshot, &job.workspace.scene.project);
        let is_own = |file: &SourceFile| {
            snapshot.on_disk(file).is_some_and(|(path, _)| file.own || project.holds(&path))
        };
        for (location, is_taken) in build
            .shaders
            .iter()
            .flat_map(|shader| shader.branches())
            .filter(|(it, _)| is_own(&it.file))
        {
            let key = (location.file.name.clone(), location.span.start);
            self.branches.entry(key).or_insert((location, false)).1 |= is_taken;
        }
    }
}
