//! The part of a build that no value changes: the manifest, and each pass's shaders. It is kept, so
//! that a drag reads nothing and a save reads only the passes that have the file.

use std::collections::BTreeSet;
use std::sync::Arc;

use halflight_compiler::{
    Compiler, Defines, Diagnostic, Given, Layer, Setting, Shader, Supplied, did_you_mean, digest,
};

use super::shaders::{self, Loaded};
use super::uniforms::Mappings;
use super::{
    Build, EPILOGUE, Files, MAX_STEPS, Place, Request, SceneSource, SceneSwitch, UNTESTED, numbers,
    pass,
};
use crate::manifest::{self, Manifest};
use crate::toml_file;

/// What follows from the manifest alone.
pub struct Written {
    digest: u64,
    pub manifest: Manifest,
    pub mappings: Mappings,
    pub settings: Vec<Setting>,
    /// The names in it that may be constants.
    pub named: Vec<String>,
    pub supplied: Supplied,
    pub pass_names: Vec<String>,
}

pub struct Reading {
    pub written: Arc<Written>,
    pub loaded: Vec<Loaded>,
    pub switches: Vec<SceneSwitch>,
    pub warnings: Vec<Diagnostic>,
    /// Of the request's defines.
    defines: u64,
    /// From [`Files::mark`].
    mark: u64,
}

impl Written {
    fn digest_of(source: &SceneSource) -> u64 {
        let guest = source.guest.as_ref().map(|guest| &guest.module);
        digest(&(&source.manifest.name, &source.manifest.text, guest, source.epilogue.is_some()))
    }

    fn new(source: &SceneSource) -> Result<Self, Diagnostic> {
        let mut manifest: Manifest = toml_file::parse(&source.manifest, manifest::VERSION)?;
        if source.epilogue.is_some() {
            let pass = format!("shader = '{EPILOGUE}'\ndispatch = {{ workgroups = 1 }}");
            manifest.passes.push(toml::from_str(&pass).expect("this is a valid pass"));
            manifest.buffers.insert(
                EPILOGUE.to_owned(),
                manifest::Buffer { count: None, history: Some(false) },
            );
        }
        let root = Place { source, path: Vec::new() };
        let mappings = Mappings::new(&manifest, &root)?;
        root.at("passes").require((1..=MAX_STEPS).contains(&manifest.passes.len()), || {
            format!("a scene has from 1 to {MAX_STEPS} passes")
        })?;
        let guest = source.guest.as_ref().map(|guest| guest.module.as_str());
        let (locate, layer) = (
            toml_file::locator(&source.manifest),
            if guest.is_some() { Layer::Host } else { Layer::Manifest },
        );
        let setting = |(name, value): (&String, &serde_json::Value)| Setting {
            location: locate(&["constants", name]).filter(|_| guest.is_none()),
            ..Setting::new(name, Given::Json(value.clone()), layer)
        };
        Ok(Self {
            digest: Self::digest_of(source),
            settings: manifest.constants.iter().map(setting).collect(),
            named: numbers::names(&source.manifest.text),
            supplied: mappings.supplied(&manifest),
            pass_names: pass::names(&manifest.passes, guest),
            manifest,
            mappings,
        })
    }
}

impl Loaded {
    fn shaders(&self) -> impl Iterator<Item = &Shader> {
        self.stages.iter().map(|(shader, _)| shader)
    }

    fn file_names(&self) -> impl Iterator<Item = &String> {
        self.shaders().flat_map(Shader::files).map(|file| &file.name)
    }
}

impl Reading {
    /// Errors go into `build`.
    pub fn new(
        last: Option<Self>,
        compiler: &mut Compiler,
        files: &mut dyn Files,
        (source, request): (&SceneSource, &Request),
        build: &mut Build,
    ) -> Option<Self> {
        let last = last.filter(|last| last.written.digest == Written::digest_of(source));
        let written = last
            .as_ref()
            .map_or_else(|| Written::new(source).map(Arc::new), |last| Ok(last.written.clone()));
        let written = build.one(written)?;
        let mut base = request.base_defines();
        base.extend(written.manifest.defines.clone());
        let all: Defines = base
            .iter()
            .chain(&request.defines)
            .map(|(name, value)| (name.clone(), *value))
            .collect();
        let (root, defines) =
            (Place { source, path: Vec::new() }, digest(&(&base, &request.defines)));
        let load = |compiler: &mut Compiler, files: &mut dyn Files, index: usize| {
            shaders::load(
                compiler,
                files,
                &written.manifest.passes[index],
                &root.at("passes").at(index),
                &all,
            )
        };

        let last = last
            .filter(|last| last.defines == defines && source.epilogue.is_none() && !request.verify);
        let (last, edited) = last
            .and_then(|last| files.edited_since(last.mark).map(|edited| (last, edited)))
            .unzip();
        let kept = match last.zip(edited) {
            Some((last, edited)) if edited.is_empty() => {
                files.ask_again();
                return Some(last);
            }
            Some((last, edited)) => {
                reload(last.loaded, &edited, |index| load(compiler, files, index).ok())
            }
            None => None,
        };
        let loaded = match kept {
            Some(loaded) => {
                files.ask_again();
                loaded
            }
            None => {
                let loaded = Vec::from_iter(
                    (0..written.manifest.passes.len()).map(|index| load(compiler, files, index)),
                );
                compiler.forget_other_files();
                build.all(loaded)?
            }
        };
        let tested: BTreeSet<_> = loaded
            .iter()
            .flat_map(Loaded::shaders)
            .flat_map(|shader| shader.switches().into_keys())
            .collect();
        let untested = request.defines.keys().filter(|name| !tested.contains(*name));
        Some(Self {
            warnings: untested
                .map(|name| {
                    Diagnostic::warning(format!(
                        "{UNTESTED} `{name}`{}",
                        did_you_mean(name, &tested)
                    ))
                })
                .collect(),
            switches: shaders::switches(&loaded, &base, &request.defines),
            written: written.clone(),
            loaded,
            defines,
            mark: files.mark(),
        })
    }
}

/// Loads the passes that have one of the `edited` files. `None` unless each has the same files as before.
fn reload(
    mut passes: Vec<Loaded>,
    edited: &BTreeSet<String>,
    mut load: impl FnMut(usize) -> Option<Loaded>,
) -> Option<Vec<Loaded>> {
    let mut unplaced: BTreeSet<_> = edited.iter().collect();
    for (index, pass) in passes.iter_mut().enumerate() {
        // What GLSL includes is not all among its files.
        pass.shaders().all(|shader| !shader.file().is_glsl()).then_some(())?;
        if pass.file_names().any(|name| edited.contains(name)) {
            let fresh = load(index).filter(|fresh| fresh.file_names().eq(pass.file_names()))?;
            unplaced.retain(|name| !fresh.file_names().any(|own| own == *name));
            *pass = fresh;
        }
    }
    unplaced.is_empty().then_some(passes)
}
