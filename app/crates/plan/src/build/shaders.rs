//! Finds each pass's shaders and entry points.

use std::collections::BTreeMap;

use halflight_compiler::{
    Compiler, Define, Defines, Diagnostic, Entry, Import, Location, Shader, did_you_mean,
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

    let mut open = |name: &str, place: Place| {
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
        let file = file.ok_or_else(|| {
            let as_written = |module: String| match import {
                Import::File(_) => format!("{}.wgsl", module.replace("::", "/")),
                Import::Module(_) => module,
            };
            let guess = did_you_mean(name, files.modules().into_iter().map(as_written));
            place.error(format!("cannot find the {import}{guess}"))
        })?;
        compiler.load(files, &file, &defines)
    };
    let main = open(&pass.shader, place.at("shader"))?;
    let mut stage = |key: &str, stage, written: &Option<Short<manifest::Entry>>| {
        let (place, written) = (place.at(key), written.as_ref().map(|Short(entry)| entry));
        let shader = match written.and_then(|written| written.shader.as_ref()) {
            Some(name) => open(name, place.at("shader"))?,
            None if key == "vertex" && written.is_none() && pass.draw.is_none() => {
                open(FULLSCREEN, place.clone())?
            }
            None => main.clone(),
        };
        let entry =
            find_entry(&shader, stage, key, written.and_then(|w| w.entry.as_deref()), &place)?;
        Ok::<_, Diagnostic>((shader, entry))
    };

    let mut stages = Vec::new();
    if pass.dispatch.is_some() || pass.compute.is_some() {
        stages.push(stage("compute", ShaderStage::Compute, &pass.compute)?);
    } else {
        let named = pass.fragment.as_ref().map(|Short(fragment)| fragment.entry.as_deref());
        let has = |stage| main.entries().iter().any(|entry| entry.stage == stage);
        let is_compute =
            has(ShaderStage::Compute) && !has(ShaderStage::Fragment) && !has(ShaderStage::Vertex);
        place.require(!is_compute || named.is_some() || place.source.guest.is_some(), || {
            "a compute pass needs `dispatch`: `{ workgroups = … }`, `{ threads = … }` or `{ cover = … }`".to_owned()
        })?;
        stages.push(stage("vertex", ShaderStage::Vertex, &pass.vertex)?);
        if named.map_or(has(ShaderStage::Fragment) || !pass.color.0.is_empty(), |name| {
            name != Some("none")
        }) {
            stages.push(stage("fragment", ShaderStage::Fragment, &pass.fragment)?);
        }
    }
    Ok(Loaded { stages, own_defines })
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
