//! Writes a scene's shaders, a module or a function into a folder, for an engine.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use halflight_compiler::export::{Exporter, File, Part, Target};
use halflight_compiler::{Define, Diagnostic, Import, Sources};
use halflight_plan::asset::Pixels;
use halflight_plan::traced::HARDWARE_RAYS;
use halflight_plan::{Build, Exported, table};
use halflight_project::{
    BuiltInPresets, Rewrite, Scene, display, images, portable, rewrite_all, split_asset,
};
use serde_json::{Value as Json, json};

use crate::{Failure, Job, Options};

/// Lists the files, their entry points and their bindings.
const INDEX: &str = "bindings.json";

/// Files by their paths within the folder.
pub struct Export {
    files: BTreeMap<String, Vec<u8>>,
    pub warnings: Vec<Diagnostic>,
}

impl Export {
    /// `argument` is a scene, or the path of a module or of one of its items. Also gives the job.
    pub fn of(
        argument: &str,
        options: &Options,
        shipped: BuiltInPresets,
        target: Target,
    ) -> Result<(Self, Job), Failure> {
        if !argument.contains("::") || Path::new(argument).exists() {
            let mut job = Job::new(Scene::open(argument, &options.libraries, shipped)?, options)?;
            return Self::of_scene(&mut job, target).map(|export| (export, job));
        }
        let mut job = Job::new(Scene::empty(Path::new("."), &options.libraries)?, options)?;
        job.preset.defines.insert(HARDWARE_RAYS.to_owned(), Define::Flag(false));
        let (parent, last) = argument.rsplit_once("::").unwrap_or_default();
        let find = |job: &mut Job, path: &str| {
            job.workspace
                .snapshot
                .shader(&Import::Module(path.to_owned()), None)
                .map_err(Diagnostic::error)
        };
        let (file, part) = match find(&mut job, argument)? {
            None if Path::new(parent).is_file() => {
                (Some(job.workspace.snapshot.shader_at(Path::new(parent))?), Part::Item(last))
            }
            Some(file) => (Some(file), Part::Whole),
            None => (find(&mut job, parent)?, Part::Item(last)),
        };
        let file = file.map_or_else(|| crate::check::find_module(&mut job, argument), Ok)?;
        let build = job.workspace.check_module(&file, &job.request(None));
        Self::of_module(build, part, last, target).map(|export| (export, job))
    }

    pub fn of_scene(job: &mut Job, target: Target) -> Result<Self, Failure> {
        let had_rays = job.preset.defines.contains_key(HARDWARE_RAYS);
        job.workspace
            .scene
            .project
            .settings
            .defines
            .insert(HARDWARE_RAYS.to_owned(), Define::Flag(false));
        job.preset
            .defines
            .extend(had_rays.then(|| (HARDWARE_RAYS.to_owned(), Define::Flag(false))));
        let source = job.workspace.snapshot.begin(&job.preset.assets)?;
        let build = job.inspect();
        if build.plan.is_none() {
            let title = source.guest.as_ref().map_or("", |guest| &guest.module);
            return Self::of_module(build, Part::Whole, title, target);
        }
        let mut exported = build.export(&source.manifest.text, target)?;
        let beside =
            if target == Target::Wgsl { scene_files(job, &mut exported)? } else { BTreeMap::new() };
        Ok(Self::new(exported.files, exported.passes, beside, target, build.diagnostics))
    }

    fn of_module(build: Build, part: Part, title: &str, target: Target) -> Result<Self, Failure> {
        let Some((shader, catalogue)) =
            build.shaders.first().zip(build.catalogue.as_ref()).filter(|_| !build.has_errors())
        else {
            return Err(Failure(build.diagnostics));
        };
        let files = Exporter::new(target, catalogue).write(shader, part, title)?;
        Ok(Self::new(files, Vec::new(), BTreeMap::new(), target, build.diagnostics))
    }

    fn new(
        shaders: Vec<File>,
        passes: Vec<Json>,
        mut files: BTreeMap<String, Vec<u8>>,
        target: Target,
        warnings: Vec<Diagnostic>,
    ) -> Self {
        let described: Vec<_> = shaders.iter().map(|file| file.description.clone()).collect();
        files.extend(shaders.into_iter().map(|file| (file.name, file.bytes)));
        let index = json!({
            "version": 1, "language": target.to_string(), "conventions": target.conventions(),
            "passes": passes, "shaders": described, "files": Vec::from_iter(files.keys()),
        });
        files.insert(INDEX.to_owned(), format!("{index:#}\n").into_bytes());
        Self { files, warnings }
    }

    /// Writes all the files or none. Only those of an earlier export are replaced, and none that `job` read.
    pub fn write(&self, folder: &Path, job: &Job) -> Result<Vec<PathBuf>, Diagnostic> {
        let earlier = std::fs::read(folder.join(INDEX))
            .ok()
            .and_then(|bytes| serde_json::from_slice::<Json>(&bytes).ok());
        let earlier = earlier
            .as_ref()
            .filter(|index| index["conventions"].is_array())
            .and_then(|index| index["files"].as_array());
        let rewrite = |(name, new): (&String, &Vec<u8>)| {
            let path = folder.join(name);
            job.check_output(&path)?;
            let old = std::fs::read(&path).ok();
            let is_ours =
                earlier.is_some_and(|files| name == INDEX || files.iter().any(|file| file == name));
            if old.as_ref().is_some_and(|old| old != new && !is_ours) {
                return Err(Diagnostic::error(format!(
                    "{} is not from an earlier export; nothing was written",
                    display(&path)
                )));
            }
            Ok(Rewrite { path, old, new: new.clone() })
        };
        let rewrites: Vec<_> = self.files.iter().map(rewrite).collect::<Result<_, _>>()?;
        rewrite_all(&rewrites).map(|()| rewrites.into_iter().map(|it| it.path).collect())
    }
}

/// The manifest, and the images and models that it names.
fn scene_files(
    job: &mut Job,
    exported: &mut Exported,
) -> Result<BTreeMap<String, Vec<u8>>, Diagnostic> {
    let (manifest, mut files) = (&mut exported.manifest, BTreeMap::new());
    for (name, asset) in &job.preset.assets {
        let section = if halflight_project::is_model(asset) { "meshes" } else { "textures" };
        table(table(manifest, section), name)
            .insert("file".to_owned(), split_asset(asset).1.into());
    }
    let sections =
        manifest.iter_mut().filter(|(key, _)| ["textures", "meshes"].contains(&key.as_str()));
    let entries = sections.filter_map(|(_, section)| section.as_table_mut()).flatten();
    for (key, value) in entries.filter_map(|(_, entry)| entry.as_table_mut()).flatten() {
        let value = if key == "material" {
            value.get_mut("texture")
        } else {
            Some(value).filter(|_| key == "file")
        };
        if let Some(toml::Value::String(path)) = value {
            let (copy, copies) = job.workspace.snapshot.copy_of_asset(path)?;
            files.extend(copies.into_iter().map(|(path, bytes)| (portable(&path), bytes.to_vec())));
            *path = portable(&copy);
        }
    }
    for (name, image) in
        exported.images.iter().filter(|(name, _)| !job.preset.assets.contains_key(name))
    {
        let (path, Pixels::Bytes(bytes)) = (format!("assets/{name}.png"), &image.pixels) else {
            continue;
        };
        files.insert(
            path.clone(),
            images::encode_png(image.size, bytes).map_err(Diagnostic::error)?,
        );
        table(table(manifest, "textures"), name).insert("file".to_owned(), path.into());
    }
    if let Some(pose) = job.state.pose {
        let vector = |numbers: [f32; 3]| numbers.to_vec().into();
        table(manifest, "camera").extend([
            ("position".to_owned(), vector(pose.position)),
            ("target".to_owned(), vector(pose.target)),
        ]);
    }
    manifest
        .extend(job.options.loop_budget.map(|budget| ("loop_budget".to_owned(), budget.into())));
    files.insert("scene.toml".to_owned(), manifest.to_string().into_bytes());
    Ok(files)
}
