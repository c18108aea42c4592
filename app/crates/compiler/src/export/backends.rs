//! naga's writers, set up for an engine rather than for wgpu.

use std::collections::{BTreeMap, HashMap};

use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, ResourceBinding};
use serde_json::{Value as Json, json};

use super::text::Text;
use super::{Target, layout};
use crate::Diagnostic;

pub struct Written {
    pub bytes: Vec<u8>,
    pub module: Module,
    /// The names of the module's entry points in the file.
    pub entries: Vec<String>,
    pub bindings: Vec<Json>,
}

/// A file, its entry point's name, and what the language adds to the description of each binding.
pub type Output = (Vec<u8>, Vec<String>, HashMap<ResourceBinding, Json>);

pub fn validate(module: &Module) -> Result<ModuleInfo, String> {
    let validated = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module);
    validated.map_err(|error| crate::ir::explain::explain(module, &error).message)
}

fn comment(header: &str) -> String {
    header.lines().map(|line| crate::wgsl::composed::wrapped("//", line)).collect()
}

fn describe(module: Module, (bytes, entries, more): Output) -> Written {
    let binding = |(_, variable): (_, &naga::GlobalVariable)| {
        let mut json = layout::binding(&module, variable)?;
        let added = more.get(&variable.binding?).and_then(Json::as_object).cloned();
        json.as_object_mut()?.extend(added.unwrap_or_default());
        Some(json)
    };
    Written {
        bindings: module.global_variables.iter().filter_map(binding).collect(),
        bytes,
        module,
        entries,
    }
}

pub fn wgsl(text: &Text, header: &str) -> Result<Written, Diagnostic> {
    let (module, bytes) =
        (text.module()?, format!("{}\n{}", comment(header), text.wgsl()).into_bytes());
    let entries = text.entries();
    Ok(describe(module, (bytes, entries, HashMap::new())))
}

/// One entry point of the module; or with none, all its functions.
pub fn write(
    mut module: Module,
    entry: Option<&str>,
    target: Target,
    header: &str,
) -> Result<Written, String> {
    if module.types.iter().any(|(_, ty)| matches!(ty.inner, naga::TypeInner::RayQuery { .. }))
        && matches!(target, Target::Glsl { .. })
    {
        return Err("it has no ray queries".to_owned());
    }
    module.entry_points.retain(|it| Some(it.name.as_str()) == entry);
    if target == Target::SpirV {
        crate::ir::repair::repair(&mut module);
    }
    let work = || {
        crate::ir::keep_what_is_used(&mut module);
        match target {
            Target::Glsl { version, is_embedded } => {
                super::glsl::write(&mut module, version, is_embedded, &comment(header))
            }
            Target::Hlsl => to_hlsl(&module, header),
            Target::Msl => to_msl(&module, header),
            Target::SpirV | Target::Wgsl => to_spirv(&module, header),
        }
    };
    let output = crate::survive(work).map_err(|error| error.message)??;
    Ok(describe(module, output))
}

fn resources(module: &Module) -> impl Iterator<Item = (ResourceBinding, (&'static str, bool))> {
    module
        .global_variables
        .iter()
        .filter_map(|(_, it)| Some((it.binding?, layout::kind(module, it))))
}

fn to_hlsl(module: &Module, header: &str) -> Result<Output, String> {
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V6_0,
        force_loop_bounding: false,
        restrict_indexing: false,
        ..Default::default()
    };
    let (mut text, pipeline) = (String::new(), hlsl::PipelineOptions::default());
    let written =
        hlsl::Writer::new(&mut text, &options, &pipeline).write(module, &validate(module)?, None);
    let entries = written.map_err(|error| error.to_string())?.entry_point_names;
    let entries =
        entries.into_iter().collect::<Result<_, _>>().map_err(|error| error.to_string())?;

    // naga takes samplers from a heap, as wgpu needs. An engine expects registers.
    let line = |line: &str| match line
        .strip_prefix("static const ")
        .and_then(|rest| rest.split_once(" = naga"))
    {
        Some((declaration, from)) => {
            let (group, index) =
                from.split_once("[nagaGroup")?.1.split_once("SamplerIndexArray[")?;
            Some(format!(
                "{declaration} : register(s{}, space{group});\n",
                index.trim_end_matches([']', ';'])
            ))
        }
        // Not every compiler takes a call as a constant's value.
        None if line.starts_with("static const ") => {
            let line = with_initializer_lists(line) + "\n";
            let has_call = line.contains("Construct") || line.contains("ZeroValue");
            Some(if has_call { line.replacen("const ", "", 1) } else { line })
        }
        None => (!line.contains("SamplerHeap[") && !line.contains("SamplerIndexArray"))
            .then(|| format!("{line}\n")),
    };
    let register = |(place, kind): (ResourceBinding, _)| {
        let letter = match kind {
            ("uniform", _) => 'b',
            ("sampler", _) => 's',
            ("storage_texture", _) | (_, true) => 'u',
            _ => 't',
        };
        (place, json!({ "register": format!("{letter}{}", place.binding), "space": place.group }))
    };
    let text = format!("{}\n{}", comment(header), String::from_iter(text.lines().filter_map(line)));
    Ok((text.into_bytes(), entries, resources(module).map(register).collect()))
}

/// `Constructarray2_float_(a, b)` becomes `{a, b}`. A struct has padding that a list would fill.
fn with_initializer_lists(line: &str) -> String {
    let (mut text, mut closers) = (String::new(), Vec::new());
    for character in line.chars() {
        let name = text.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len();
        match character {
            '(' if text[name..].starts_with("Constructarray") => {
                text.replace_range(name.., "{");
                closers.push('}');
            }
            '(' => {
                text.push('(');
                closers.push(')');
            }
            ')' => text.extend(closers.pop()),
            _ => text.push(character),
        }
    }
    text
}

fn to_msl(module: &Module, header: &str) -> Result<Output, String> {
    let (mut counts, mut targets, mut more) =
        (BTreeMap::new(), msl::BindingMap::new(), HashMap::new());
    for (place, (kind, mutable)) in resources(module) {
        let table = match kind {
            "uniform" | "storage" => "buffer",
            "sampler" => kind,
            _ => "texture",
        };
        let count = counts.entry(table).or_insert(0);
        let slot = |wanted| (table == wanted).then_some(*count);
        let sampler = slot("sampler").map(msl::BindSamplerTarget::Resource);
        targets.insert(
            place,
            msl::BindTarget {
                buffer: slot("buffer"),
                texture: slot("texture"),
                sampler,
                mutable,
                ..Default::default()
            },
        );
        more.insert(place, json!({ "slot": format!("{table}({count})") }));
        *count = count.checked_add(1).ok_or("it has too many resources")?;
    }
    let sizes_buffer = Some(counts.get("buffer").copied().unwrap_or_default());
    let resources =
        msl::EntryPointResources { resources: targets, sizes_buffer, immediates_buffer: None };
    let options = msl::Options {
        lang_version: (2, 4),
        per_entry_point_map: module
            .entry_points
            .iter()
            .map(|it| (it.name.clone(), resources.clone()))
            .collect(),
        force_loop_bounding: false,
        ..Default::default()
    };
    let (text, written) =
        msl::write_string(module, &validate(module)?, &options, &Default::default())
            .map_err(|error| error.to_string())?;
    let entries = written
        .entry_point_names
        .into_iter()
        .collect::<Result<_, _>>()
        .map_err(|error| error.to_string())?;
    Ok((format!("{}{text}", comment(header)).into_bytes(), entries, more))
}

fn to_spirv(module: &Module, header: &str) -> Result<Output, String> {
    let mut options =
        spv::Options { lang_version: (1, 3), force_loop_bounding: false, ..Default::default() };
    options.flags |= spv::WriterFlags::DEBUG;
    let mut words = spv::write_vec(module, &validate(module)?, &options, None)
        .map_err(|error| error.to_string())?;

    // The header is an OpSourceExtension, which follows the capabilities, entry points and their modes.
    let mut at = 5;
    while words.get(at).is_some_and(|word| [10, 11, 14, 15, 16, 17].contains(&(word & 0xffff))) {
        at += (words[at] >> 16) as usize;
    }
    let mut text = header.as_bytes().to_vec();
    text.resize((text.len() + 1).next_multiple_of(4), 0);
    let packed = text.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes));
    words.splice(at..at, [(text.len() as u32 / 4 + 1) << 16 | 4].into_iter().chain(packed));
    let entries = module.entry_points.iter().map(|entry| entry.name.clone()).collect();
    Ok((words.into_iter().flat_map(u32::to_le_bytes).collect(), entries, HashMap::new()))
}
