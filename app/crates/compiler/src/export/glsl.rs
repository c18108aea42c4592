//! GLSL for OpenGL, whose textures come with their samplers and whose bindings have no groups.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use naga::back::glsl;
use naga::{Module, ShaderStage};
use serde_json::json;

use super::backends::{Output, validate};
use super::layout;

pub fn write(
    module: &mut Module,
    version: u16,
    is_embedded: bool,
    header: &str,
) -> Result<Output, String> {
    let is_library = module.entry_points.is_empty();
    let mut writer_flags = glsl::WriterFlags::ADJUST_COORDINATE_SPACE;
    if is_library {
        writer_flags |= glsl::WriterFlags::INCLUDE_UNUSED_ITEMS;
        // The writer needs one, which is cut off again.
        module.entry_points.push(crate::ir::empty_entry());
    }
    let info = validate(module)?;

    // Each kind has binding points of its own. A stage's differ from the other's by the group's place.
    let (mut counts, mut binding_map) = (BTreeMap::new(), glsl::BindingMap::new());
    for (_, variable) in module.global_variables.iter() {
        let (kind, _) = layout::kind(module, variable);
        let Some(place) = variable.binding.filter(|_| kind != "sampler") else { continue };
        let count: &mut u8 = counts.entry(kind).or_default();
        binding_map.insert(place, *count);
        *count = count.checked_add(1).ok_or("it has too many resources")?;
    }
    let version = if is_embedded {
        glsl::Version::new_gles(version)
    } else {
        glsl::Version::Desktop(version)
    };
    let options = glsl::Options { version, writer_flags, binding_map, ..Default::default() };
    let entry = &module.entry_points[0];
    let pipeline = glsl::PipelineOptions {
        shader_stage: entry.stage,
        entry_point: entry.name.clone(),
        multiview: None,
    };
    let mut text = String::new();
    let reflection =
        glsl::Writer::new(&mut text, module, &info, &options, &pipeline, Default::default())
            .and_then(|mut writer| writer.write())
            .map_err(explain)?;
    // Only an output can be that.
    text = text.replace("invariant gl_FragCoord;\n", "");
    if is_library {
        text.truncate(text.rfind("void main()").unwrap_or(text.len()));
    }

    let stage = match entry.stage {
        ShaderStage::Vertex => "vs",
        ShaderStage::Fragment => "fs",
        _ => "cs",
    };
    let words: BTreeSet<_> =
        text.split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_owned).collect();
    let mut more = HashMap::new();
    for (handle, variable) in module.global_variables.iter() {
        let (Some(place), Some(name)) = (variable.binding, &variable.name) else { continue };
        let written = format!("_group_{}_binding_{}_{stage}", place.group, place.binding);
        let is_free = |it: &String| !words.contains(it) && is_allowed(it);
        let own = [name.clone(), format!("{name}_{stage}")]
            .into_iter()
            .find(is_free)
            .unwrap_or(written.clone());
        text = text.replace(&written, &own);
        let sampler = reflection
            .texture_mapping
            .get(&written)
            .and_then(|it| module.global_variables[it.sampler?].name.as_ref());
        let uniform = reflection.uniforms.get(&handle).unwrap_or(&own);
        more.extend(
            options.binding_map.get(&place).map(|unit| {
                (place, json!({ "uniform": uniform, "unit": unit, "sampler": sampler }))
            }),
        );
    }
    let (first, rest) = text.split_once('\n').unwrap_or_default();
    let entries = Vec::from_iter((!is_library).then(|| "main".to_owned()));
    Ok((format!("{first}\n{header}\n{rest}").into_bytes(), entries, more))
}

/// Whether GLSL leaves a name to the author. Only naga's writer knows, and changes any other.
fn is_allowed(name: &str) -> bool {
    let written = || {
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let module =
            naga::front::wgsl::parse_str(&format!("@fragment fn entry() {{ var {name} = 0; }}"))
                .ok()?;
        let pipeline = glsl::PipelineOptions {
            shader_stage: ShaderStage::Fragment,
            entry_point: "entry".to_owned(),
            multiview: None,
        };
        let mut text = String::new();
        glsl::Writer::new(
            &mut text,
            &module,
            &validate(&module).ok()?,
            &Default::default(),
            &pipeline,
            Default::default(),
        )
        .ok()?
        .write()
        .ok()?;
        Some(text.contains(&format!("int {name} =")))
    };
    written().unwrap_or_default()
}

fn explain(error: glsl::Error) -> String {
    match error {
        glsl::Error::MissingFeatures(features) => {
            let names =
                features.iter_names().map(|(name, _)| name.to_lowercase().replace('_', " "));
            format!("that version has no {}", Vec::from_iter(names).join(", no "))
        }
        other => other.to_string(),
    }
}
