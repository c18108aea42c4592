//! Finds each pass's shaders and entry points.

use std::collections::BTreeMap;
use std::sync::Arc;

use halflight_compiler::{
    Compiler, Define, Defines, Diagnostic, Entry, Import, Inputs, Language, Location, Setup,
    Shader, SourceFile, did_you_mean,
};
use naga::ShaderStage;

use super::{Files, Place, SceneSwitch};
use crate::manifest::{self, Pass, Short};

/// The vertex stage of a pass that draws nothing of its own.
const FULLSCREEN: &str = "halflight::fullscreen";

pub struct Loaded {
    pub stages: Vec<(Shader, Entry)>,
    own_defines: Defines,
}

fn find_file(
    files: &mut dyn Files,
    name: &str,
    place: &Place,
) -> Result<Arc<SourceFile>, Diagnostic> {
    let import = if name.contains(['.', '/', '\\']) {
        Import::File(name.to_owned())
    } else {
        Import::Module(name.to_owned())
    };
    let file = match name {
        "*" => place.source.guest.clone(),
        super::EPILOGUE => place.source.epilogue.clone(),
        _ => files.shader(&import, None).map_err(|why| place.error(why))?,
    };
    file.ok_or_else(|| {
        let extension = name.rsplit('.').next().unwrap_or_default();
        let as_written = |module: String| match import {
            Import::File(_) => format!("{}.{extension}", module.replace("::", "/")),
            Import::Module(_) => module,
        };
        let guess = did_you_mean(
            name,
            files.modules().into_iter().map(as_written).filter(|other| other != name),
        );
        place.error(format!("cannot find the {import}{guess}"))
    })
}

/// Loads the stages of one pass.
struct Stages<'a> {
    compiler: &'a mut Compiler,
    files: &'a mut dyn Files,
    pass: &'a Pass,
    place: &'a Place<'a>,
    defines: Defines,
    file: Arc<SourceFile>,
    /// The pass's own shader, unless that is GLSL, which is read anew for each stage.
    main: Option<Shader>,
    found: Vec<(Shader, Entry)>,
}

pub fn load(
    compiler: &mut Compiler,
    files: &mut dyn Files,
    pass: &Pass,
    place: &Place,
    scene_defines: &Defines,
) -> Result<Loaded, Diagnostic> {
    let parse = |(i, text): (usize, &String)| {
        Define::parse_named(text).map_err(|why| place.at("defines").at(i).error(why))
    };
    let own_defines: Defines =
        pass.defines.0.iter().enumerate().map(parse).collect::<Result<_, _>>()?;
    let mut defines = scene_defines.clone();
    defines.extend(own_defines.clone());

    let file = find_file(files, &pass.shader, &place.at("shader"))?;
    let main = (!file.is_glsl())
        .then(|| compiler.load(files, &file, &defines, &Setup::default()))
        .transpose()?;
    let has = |stage| match &main {
        Some(main) => main.entries().iter().any(|entry| entry.stage == stage),
        None => {
            stage == ShaderStage::Fragment
                && file.language() != Language::Glsl(Some(ShaderStage::Vertex))
        }
    };
    let (has_fragment, is_compute) =
        (has(ShaderStage::Fragment), has(ShaderStage::Compute) && !has(ShaderStage::Vertex));
    let mut stages =
        Stages { compiler, files, pass, place, defines, file, main, found: Vec::new() };
    if pass.dispatch.is_some() || pass.compute.is_some() {
        place.at("shader").require(!stages.file.is_glsl(), || {
            "GLSL compute shaders are not supported".to_owned()
        })?;
        stages.add("compute", ShaderStage::Compute, &pass.compute)?;
    } else {
        let named = pass.fragment.as_ref().map(|Short(fragment)| fragment.entry.as_deref());
        place.require(!is_compute || has_fragment || named.is_some() || place.source.guest.is_some(), || {
            "a compute pass needs `dispatch`: `{ workgroups = … }`, `{ threads = … }` or `{ cover = … }`".to_owned()
        })?;
        stages.add("vertex", ShaderStage::Vertex, &pass.vertex)?;
        if named.map_or(has_fragment || !pass.color.0.is_empty(), |name| name != Some("none")) {
            stages.add("fragment", ShaderStage::Fragment, &pass.fragment)?;
        }
    }
    Ok(Loaded { stages: stages.found, own_defines })
}

impl Stages<'_> {
    fn add(
        &mut self,
        key: &str,
        stage: ShaderStage,
        written: &Option<Short<manifest::Entry>>,
    ) -> Result<(), Diagnostic> {
        let (place, written) = (self.place.at(key), written.as_ref().map(|Short(entry)| entry));
        let has_own =
            || self.main.iter().flat_map(Shader::entries).any(|entry| entry.stage == stage);
        let written = written.filter(|it| !(it.unless_own && has_own()));
        let covers = stage == ShaderStage::Vertex && written.is_none() && self.pass.draw.is_none();
        let other =
            written.and_then(|written| written.shader.as_deref()).or(covers.then_some(FULLSCREEN));
        let shader = match (other, &self.main) {
            (None, Some(main)) => main.clone(),
            _ => {
                let file = other.map_or(Ok(self.file.clone()), |name| {
                    find_file(self.files, name, &place.at("shader"))
                })?;
                let setup = if file.is_glsl() { self.setup(stage)? } else { Setup::default() };
                self.compiler.load(self.files, &file, &self.defines, &setup)?
            }
        };
        let name = written.and_then(|it| it.entry.as_deref()).filter(|_| !shader.file().is_glsl());
        let entry = find_entry(&shader, stage, key, name, &place)?;
        self.found.push((shader, entry));
        Ok(())
    }

    fn setup(&mut self, stage: ShaderStage) -> Result<Setup, Diagnostic> {
        let prelude = |(index, name): (usize, &String)| {
            find_file(self.files, name, &self.place.at("prelude").at(index))
        };
        let preludes =
            self.pass.prelude.0.iter().enumerate().map(prelude).collect::<Result<_, _>>()?;
        let inputs =
            match self.found.last().map(|(before, _)| (before.outputs(), &before.file().module)) {
                Some((Some(outputs), _)) => Inputs::Glsl(outputs.clone()),
                Some((None, module)) if module.starts_with("halflight::") => Inputs::Library,
                Some(_) => Inputs::InOrder,
                None => Inputs::Mesh(super::attributes::coordinates(self.pass)),
            };
        Ok(Setup { stage: Some(stage), preludes, inputs })
    }
}

fn find_entry(
    shader: &Shader,
    stage: ShaderStage,
    key: &str,
    name: Option<&str>,
    place: &Place,
) -> Result<Entry, Diagnostic> {
    let mut entries = shader.entries();
    entries.retain(|entry| entry.stage == stage);
    let names: Vec<_> = entries.iter().map(|entry| entry.name.clone()).collect();
    let file = &shader.file().name;
    let message = match (name, names.len()) {
        (None, 1) => return Ok(entries.remove(0)),
        (Some(name), _) => match names.iter().position(|known| known == name) {
            Some(index) => return Ok(entries.remove(index)),
            None => {
                format!("{file} has no `@{key}` entry point `{name}`{}", did_you_mean(name, &names))
            }
        },
        (None, 0) if shader.file().is_glsl() => {
            format!("{file} has no `main` or `mainImage` for the {key} stage")
        }
        (None, 0) => format!("{file} has no `@{key}` entry point"),
        (None, _) => format!(
            "{file} has several `@{key}` entry points ({}); a manifest chooses one with `{key} = \"…\"`",
            names.join(", ")
        ),
    };
    let in_shader = entries
        .get(1)
        .map_or_else(|| Location::new(shader.file(), 0..0), |entry| entry.location.clone());
    Err(Diagnostic::error(message).at(place.location().unwrap_or(in_shader)))
}

/// The defines that the user can switch. `base` is what the project and the manifest say.
pub fn switches(loaded: &[Loaded], base: &Defines, chosen: &Defines) -> Vec<SceneSwitch> {
    let mut switches = BTreeMap::new();
    for (name, switch) in
        loaded.iter().flat_map(|pass| &pass.stages).flat_map(|(shader, _)| shader.switches())
    {
        if base.contains_key(&name)
            || !loaded.iter().any(|pass| pass.own_defines.contains_key(&name))
        {
            let unset = if switch.has_value { Define::Number(0) } else { Define::Flag(false) };
            let default = base.get(&name).copied().or(switch.in_source).unwrap_or(unset);
            let value = chosen.get(&name).copied().unwrap_or(default);
            switches.entry(name.clone()).or_insert(SceneSwitch {
                is_declared: base.contains_key(&name),
                name,
                default,
                value,
            });
        }
    }
    switches.into_values().collect()
}
