//! Runs one WGSL expression on the GPU, after a scene's passes.

use std::collections::BTreeSet;
use std::sync::Arc;

use halflight_compiler::{Diagnostic, Location, Scalar, Shape, SourceFile, names_in};
use halflight_plan::{Build, EPILOGUE};
use halflight_renderer::{Gpu, Pipelines};

use crate::{Failure, Job};

const FILE: &str = "<expression>";
const VALUE: &str = "halflight_value";

/// The expression's value as JSON. It may use any module by its full path, and anything that the
/// job's scene declares or imports by its bare name.
pub fn evaluate(job: &mut Job, gpu: &Gpu, expression: &str) -> Result<serde_json::Value, Failure> {
    let mut request = job.request(Some(gpu));
    // Values may be for constants that only the expression reaches.
    let scene =
        job.workspace.build(&halflight_plan::Request { settings: Vec::new(), ..request.clone() });
    let imports = imports(job, &scene, expression)?;
    let own_defines = scene.shaders.iter().flat_map(|shader| shader.switches());
    for (name, define) in own_defines.filter_map(|(name, switch)| Some((name, switch.in_source?))) {
        request.project_defines.entry(name).or_insert(define);
    }
    let head = format!("{imports}@compute @workgroup_size(1) fn evaluate() {{ let {VALUE} = (\n");
    let mut build = |stores: &[String]| {
        let text = format!(
            "{head}{expression}\n); {} }}
            @group(0) @binding(0) var<storage, read_write> {EPILOGUE}: array<u32, {}>;",
            stores.concat(),
            stores.len().max(1),
        );
        job.workspace.build_with(&request, Some(SourceFile::new(FILE, "expression", true, &text)))
    };

    let mut probe = build(&[]);
    let Some(step) = probe.plan.as_ref().and_then(|plan| plan.steps.last()) else {
        let typed = SourceFile::new(FILE, "", true, expression);
        let labels = probe.diagnostics.iter_mut().flat_map(|diagnostic| &mut diagnostic.labels);
        for (at, _) in labels.filter(|(at, _)| at.file.name == FILE) {
            let [start, end] = [at.span.start, at.span.end].map(|at| at.saturating_sub(head.len()));
            *at = Location::new(&typed, start..end);
        }
        return Err(Failure(probe.diagnostics));
    };
    let shape = step.stages[0].program.code.type_of(VALUE);
    let shape = shape.ok_or_else(|| {
        Diagnostic::error("the expression's value is not made of 32-bit numbers and booleans")
    })?;
    let mut stores = Vec::new();
    store(&shape, VALUE, &mut stores);

    let build = build(&stores);
    let mut rendering = job.start(build, gpu, &mut Pipelines::new(gpu))?;
    let target = rendering.target(Some(EPILOGUE))?;
    rendering.render(&job.state, target)?;
    let bytes = rendering.renderer.bytes(target.into())?;
    let words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
    let numbers: Vec<_> = shape
        .scalars()
        .into_iter()
        .zip(words)
        .map(|((scalar, _), word)| scalar.from_word(word))
        .collect();
    Ok(shape.to_json(&numbers))
}

/// An `#import` for each bare name of the expression that the scene has.
fn imports(job: &Job, scene: &Build, expression: &str) -> Result<String, Diagnostic> {
    let names: BTreeSet<_> = names_in(expression).map(|span| &expression[span]).collect();
    let mut lines = String::new();
    for name in names {
        let files = scene.shaders.iter().flat_map(|shader| shader.files_declaring(name));
        let files: Vec<_> =
            declaration_of_resource(scene, name).map_or_else(|| files.collect(), |file| vec![file]);
        let homes: std::collections::BTreeMap<_, _> =
            files.into_iter().map(|file| (&file.module, file)).collect();
        if homes.len() > 1 {
            let paths: Vec<_> = homes.keys().map(|module| format!("{module}::{name}")).collect();
            return Err(Diagnostic::error(format!(
                "`{name}` is ambiguous; write one of: {}",
                paths.join(", ")
            )));
        }
        let import = homes.into_values().find_map(|file| job.workspace.snapshot.import_of(file));
        lines.extend(
            import
                .or_else(|| (name == "frame").then(|| "halflight::frame".to_owned()))
                .map(|from| format!("#import {from}::{name}\n")),
        );
    }
    Ok(lines)
}

/// Every variable with a resource's name is that resource, so any will do: best, one that only reads.
fn declaration_of_resource<'a>(scene: &'a Build, name: &str) -> Option<&'a Arc<SourceFile>> {
    let plan = scene.plan.as_ref().filter(|plan| plan.resource(name).is_ok())?;
    let programs = plan.steps.iter().flat_map(|step| &step.stages).map(|stage| &stage.program);
    let variables =
        programs.flat_map(|program| program.code.bindings.iter().zip(&program.variables));
    let (_, variable) = variables
        .filter(|(binding, _)| binding.name == name)
        .min_by_key(|(binding, _)| binding.writes)?;
    variable.as_ref().map(|(_, location)| &location.file)
}

/// Adds a statement that stores each number of the value at `path`.
fn store(shape: &Shape, path: &str, stores: &mut Vec<String>) {
    let word = match shape {
        Shape::Scalar(Scalar::Bool | Scalar::U32) => format!("u32({path})"),
        Shape::Scalar(Scalar::F16) => format!("bitcast<u32>(f32({path}))"),
        Shape::Scalar(_) => format!("bitcast<u32>({path})"),
        Shape::Struct { fields, .. } => {
            return fields
                .iter()
                .for_each(|field| store(&field.shape, &format!("{path}.{}", field.name), stores));
        }
        _ => {
            return shape
                .parts()
                .iter()
                .for_each(|part| store(&part.shape, &format!("{path}[{}]", part.name), stores));
        }
    };
    stores.push(format!("{EPILOGUE}[{}] = {word};", stores.len()));
}
