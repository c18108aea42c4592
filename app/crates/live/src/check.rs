//! Compiles scenes, modules and folders of them, with no GPU.

use std::collections::BTreeSet;
use std::path::Path;

use halflight_compiler::{Define, Diagnostic, Import, Sources};
use halflight_plan::Build;
use halflight_project::{BuiltInPresets, Scene};

use crate::{Job, Options};

/// Checks what `argument` names. Gives how many scenes and modules that was, and the diagnostics.
pub fn check(
    argument: &str,
    options: &Options,
    shipped: BuiltInPresets,
) -> (usize, Vec<Diagnostic>) {
    let mut all = Build::default();
    let count = check_into(&mut all, argument, options, shipped).map_err(|error| all.report(error));
    (count.unwrap_or(0), all.diagnostics)
}

fn check_into(
    all: &mut Build,
    argument: &str,
    options: &Options,
    shipped: BuiltInPresets,
) -> Result<usize, Diagnostic> {
    let path = Path::new(argument);
    if argument.contains("::") && !path.exists() {
        let mut job = Job::new(Scene::empty(Path::new("."), &options.libraries)?, options)?;
        let import = Import::Module(argument.to_owned());
        let file = job.workspace.snapshot.shader(&import, None).map_err(Diagnostic::error)?;
        let guess = |job: &mut Job| {
            halflight_compiler::did_you_mean(argument, job.workspace.snapshot.modules())
        };
        let file = file.ok_or_else(|| {
            Diagnostic::error(format!("cannot find the {import}{}", guess(&mut job)))
        })?;
        add(all, job.workspace.check_module(&file, &job.request(None)), None);
        return Ok(1);
    }
    if !path.is_dir() || path.join("scene.toml").is_file() {
        check_scene(all, Scene::open(argument, &options.libraries, shipped)?, options)?;
        return Ok(1);
    }

    let (manifests, shaders) = Scene::search(path);
    let mut of_scenes = BTreeSet::new();
    for manifest in &manifests {
        match Scene::at(manifest, &options.libraries)
            .and_then(|scene| check_scene(all, scene, options))
        {
            Ok(files) => of_scenes.extend(files),
            Err(error) => all.report(error),
        }
    }
    let mut count = manifests.len();
    let libraries = [options.libraries.clone(), vec![path.to_owned()]].concat();
    let mut job: Option<(&Path, Job)> = None;
    // A scene's shaders need its defines, and have been checked with them.
    for shader in
        shaders.iter().filter(|shader| !of_scenes.contains(&halflight_project::display(shader)))
    {
        let folder = shader.parent().unwrap_or(path);
        let (_, job) = match job.take().filter(|(last, _)| *last == folder) {
            Some(kept) => job.insert(kept),
            None => job.insert((folder, Job::new(Scene::empty(folder, &libraries)?, options)?)),
        };
        let build = job
            .workspace
            .snapshot
            .shader_at(shader)
            .map(|file| job.workspace.check_module(&file, &job.request(None)));
        add(all, build.unwrap_or_else(Build::failed), None);
        count += 1;
    }
    match count {
        0 => Err(Diagnostic::error(format!("there is no scene or shader to check in {argument}"))),
        count => Ok(count),
    }
}

/// Checks the scene as it is, with each declared flag turned over, and under each preset.
/// Gives the names of the files that it used.
fn check_scene(
    all: &mut Build,
    scene: Scene,
    options: &Options,
) -> Result<Vec<String>, Diagnostic> {
    let mut job = Job::new(scene, options)?;
    let build = job.inspect();
    let mut files = job.workspace.snapshot.file_names();
    let mut variants = Vec::new();
    for switch in build
        .switches
        .iter()
        .filter(|switch| switch.is_declared && !options.defines.contains_key(&switch.name))
    {
        if let Define::Flag(flag) = switch.value {
            let mut preset = job.preset.clone();
            preset.defines.insert(switch.name.clone(), Define::Flag(!flag));
            variants.push((format!("with the defines {}={}", switch.name, !flag), preset));
        }
    }
    let scene = &job.workspace.scene;
    for name in scene.presets.names() {
        let note = format!("under the preset `{name}`");
        match (Options { preset: Some(name), ..options.clone() }).merged_preset(scene) {
            Ok(preset) => variants.push((note, preset)),
            Err(error) => all.report(error),
        }
    }
    let is_sound = !build.has_errors();
    add(all, build, None);
    for (note, preset) in variants.into_iter().filter(|_| is_sound) {
        job.preset = preset;
        add(all, job.inspect(), Some(&note));
        files.extend(job.workspace.snapshot.file_names());
    }
    Ok(files)
}

fn add(all: &mut Build, build: Build, note: Option<&str>) {
    for mut diagnostic in build.diagnostics {
        diagnostic.notes.extend(note.map(str::to_owned));
        all.report(diagnostic);
    }
}
