//! Puts a traced program in the place of one stage of one pass.

use std::sync::Arc;

use halflight_compiler::trace::{self, Outlet, Tracing};
use halflight_compiler::{Compiler, Diagnostic, Program, did_you_mean, digest};
use naga::ShaderStage;
use wgpu_types::{self as wgt, TextureFormat, TextureUsages};

use super::Context;
use super::pass::{self, Planned};
use super::resources::Resources;
use super::shaders::Loaded;
use crate::manifest::Dimension;
use crate::{
    Attachment, Bound, Count, Layout, Probe, Probed, ResourceKind, Step, Subject, Texture, View,
    Work,
};

const SHOWN_FORMAT: TextureFormat = TextureFormat::Rgba32Uint;

/// A stage of a pass that has the function, and the function's key there.
struct Candidate {
    pass: usize,
    stage: usize,
    function: String,
}

/// On failure, `planned` is as it was.
pub fn apply(
    compiler: &mut Compiler,
    context: &Context,
    probe: &Probe,
    (loaded, programs): (&[Loaded], &[Vec<Arc<Program>>]),
    resources: &mut Resources,
    planned: &mut [Planned],
) -> Result<Probed, Diagnostic> {
    let (candidates, chosen) = choose(probe, loaded, planned)?;
    let Candidate { pass, stage, function } = &candidates[chosen];
    let (shader, entry) = &loaded[*pass].stages[*stage];
    let plain = &mut planned[*pass];
    let active = || plain.steps.iter().filter(|(_, is_active)| *is_active).map(|(step, _)| step);
    let area = |step: &&Step| extent(resources, step).iter().product::<u32>();
    let step = match probe.run {
        Some(run) => active().find(|step| step.index == run),
        None => active().rev().max_by_key(area),
    };
    let step = step.ok_or_else(|| {
        Diagnostic::error(format!("the pass `{}` has no such run", plain.pass.name))
    })?;
    // The tiles of an atlas are runs with one target, and the pixel may be in any of them.
    let is_traced = |other: &Step| {
        other.index == step.index
            || entry.stage == ShaderStage::Fragment
                && probe.run.is_none()
                && other.writes == step.writes
    };
    let runs: Vec<_> = active().map(|other| (other.index, is_traced(other))).collect();
    let [width, height, _] = extent(resources, step);
    let at = match probe.subject {
        Subject::Pixel([u, v]) => [
            ((u * f64::from(width)) as u32).min(width - 1),
            ((v * f64::from(height)) as u32).min(height - 1),
            0,
        ],
        Subject::Vertex { index, instance } => [index, instance, 0],
        Subject::Invocation(id) => id,
    };
    let raster = plain.pipelines[step.pipeline].raster.as_ref();
    let layout = Layout {
        format: SHOWN_FORMAT,
        dimension: Dimension::Flat,
        size: [width, height, 1],
        mips: 1,
        samples: raster.map_or(1, |raster| raster.multisample.count),
    };
    let outlet = outlet(context, entry.stage, raster, layout);
    let depth_test = depth_test(step, raster, &programs[*pass][*stage]);

    let tracing = Tracing { function: function.clone(), outlet };
    let mut programs = programs[*pass].clone();
    programs[*stage] =
        compiler.program(shader, entry, context.catalogue, context.request.mode, Some(&tracing))?;
    let map = programs[*stage]
        .trace
        .clone()
        .ok_or_else(|| Diagnostic::error(format!("`{function}` cannot be traced")))?;
    let record =
        resources.add_own(trace::RECORD, ResourceKind::Buffer { size: trace::RECORD_BYTES })?;
    let mut usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT;
    usage.set(TextureUsages::STORAGE_BINDING, outlet == Outlet::Storage);
    let texture = Texture {
        layout,
        usage,
        initial: [trace::UNREACHED.into(); 4],
        image: None,
        is_encoded: false,
    };
    let shown_in = (outlet != Outlet::None)
        .then(|| resources.add_own(trace::SHOWN, ResourceKind::Texture(texture)));
    let shown_in = shown_in.transpose()?;
    let shown = probe.shown.as_ref().and_then(|shown| Some((shown.find(&map)?, shown.visit)));

    let mut traced = pass::plan(context, resources, *pass, &programs)?;
    let attached = shown_in.filter(|_| outlet != Outlet::Storage).map(|resource| View {
        resource,
        previous: false,
        mips: 0..1,
        layers: 0..1,
    });
    for pipeline in &mut traced.pipelines {
        if let Some(raster) = pipeline.raster.as_mut().filter(|_| attached.is_some()) {
            raster.targets.push(Some(SHOWN_FORMAT.into()));
            pipeline.key = digest(&(pipeline.key, SHOWN_FORMAT));
        }
    }
    for ((own, _), (mut step, _)) in plain.steps.iter_mut().zip(traced.steps) {
        if runs.contains(&(step.index, true)) {
            let words = trace::probe_words(
                at,
                step.index,
                shown.map(|((site, leaf), visit)| (site, leaf, visit)),
            );
            aim(&mut step, *stage, &words, attached.as_ref());
            *own = Step { pipeline: step.pipeline + plain.pipelines.len(), ..step };
        }
    }
    plain.pipelines.append(&mut traced.pipelines);
    Ok(Probed {
        pass: *pass,
        candidates: candidates.iter().map(|candidate| candidate.pass).collect(),
        runs,
        at,
        stage: entry.stage,
        map,
        record,
        outlet: shown_in,
        shown: shown.map(|(place, _)| place),
        depth_test,
    })
}

/// The stages that can reach the function, and which of them is asked for.
fn choose(
    probe: &Probe,
    loaded: &[Loaded],
    planned: &[Planned],
) -> Result<(Vec<Candidate>, usize), Diagnostic> {
    let (stages, what): (&[_], _) = match probe.subject {
        Subject::Pixel(_) => {
            (&[ShaderStage::Fragment, ShaderStage::Compute], "fragment or compute")
        }
        Subject::Vertex { .. } => (&[ShaderStage::Vertex], "vertex"),
        Subject::Invocation(_) => (&[ShaderStage::Compute], "compute"),
    };
    let wanted =
        probe.pass.as_ref().map(|name| crate::find_pass(planned.iter().map(|it| &it.pass), name));
    let wanted = wanted.transpose()?;
    let (mut candidates, mut known) = (Vec::new(), Vec::new());
    for (pass, loaded) in
        loaded.iter().enumerate().filter(|(pass, _)| planned[*pass].pass.is_active)
    {
        let Some(stage) = loaded.stages.iter().position(|(_, entry)| stages.contains(&entry.stage))
        else {
            continue;
        };
        let (shader, entry) = &loaded.stages[stage];
        let mut functions = shader.functions(entry);
        if wanted.is_none_or(|wanted| wanted == pass) {
            known.extend(
                functions.iter().filter_map(|key| key.rsplit("::").next().map(str::to_owned)),
            );
        }
        let is_named =
            |key: &String, name: &String| key == name || key.ends_with(&format!("::{name}"));
        functions.retain(|key| probe.function.as_ref().is_none_or(|name| is_named(key, name)));
        if let Some(name) = probe
            .function
            .as_ref()
            .filter(|_| functions.len() > 1 && wanted.is_none_or(|it| it == pass))
        {
            return Err(Diagnostic::error(format!(
                "`{name}` is ambiguous; write one of: {}",
                functions.join(", ")
            )));
        }
        candidates.extend(functions.pop().map(|function| Candidate { pass, stage, function }));
    }
    let chosen = candidates.iter().rposition(|it| wanted.is_none_or(|wanted| wanted == it.pass));
    let place =
        probe.pass.as_ref().map_or("the scene".to_owned(), |name| format!("the pass `{name}`"));
    let message = match (&probe.function, wanted) {
        (_, Some(pass)) if !planned[pass].pass.is_active => format!("{place} is switched off"),
        (Some(name), _) if !known.is_empty() => format!(
            "no {what} shader of {place} reaches a function `{name}`{}",
            did_you_mean(name, known)
        ),
        _ => format!("{place} has no {what} shader"),
    };
    chosen.map(|chosen| (candidates, chosen)).ok_or_else(|| Diagnostic::error(message))
}

/// The size of what a step draws to or writes, or else how many invocations it has.
fn extent(resources: &Resources, step: &Step) -> [u32; 3] {
    let size = |view: &View| {
        resources.list[view.resource].texture().map(|it| it.layout.size_at(view.mips.start))
    };
    let size = match &step.work {
        Work::Draw(draw) => draw
            .colors
            .iter()
            .chain(draw.depth.iter().map(|it| &it.attachment))
            .find_map(|it| size(&it.view)),
        Work::Dispatch(count) => step.writes.iter().find_map(size).or(match count {
            Count::Direct(groups) => {
                let sides = step.stages[0].program.code.workgroup_size;
                Some([0, 1, 2].map(|axis| groups[axis].saturating_mul(sides[axis]).max(1)))
            }
            Count::Indirect { .. } => None,
        }),
    };
    size.map_or([step.target_size[0], step.target_size[1], 1], |[width, height, _]| {
        [width, height, 1]
    })
}

fn outlet(
    context: &Context,
    stage: ShaderStage,
    raster: Option<&crate::Raster>,
    layout: Layout,
) -> Outlet {
    let abilities = &context.request.abilities;
    let limits = &abilities.limits;
    let targets = raster.map_or(&[][..], |raster| &raster.targets);
    let formats = targets.iter().flatten().map(|target| target.format).chain([SHOWN_FORMAT]);
    let has_room = layout.size.iter().all(|&side| side <= limits.max_texture_dimension_2d)
        && targets.len() < limits.max_color_attachments.min(8) as usize
        && super::raster::bytes_per_sample(formats) <= limits.max_color_attachment_bytes_per_sample
        && (abilities.format)(SHOWN_FORMAT)
            .is_some_and(|it| it.flags.sample_count_supported(layout.samples));
    match stage {
        ShaderStage::Fragment if has_room => Outlet::Target(targets.len() as u32),
        ShaderStage::Compute if has_room => Outlet::Storage,
        _ => Outlet::None,
    }
}

/// `None` unless nearer fragments hide further ones by the depths that they came in with.
fn depth_test(
    step: &Step,
    raster: Option<&crate::Raster>,
    program: &Program,
) -> Option<(View, bool)> {
    use wgt::CompareFunction::{Greater, GreaterEqual, Less, LessEqual};
    let Work::Draw(draw) = &step.work else { return None };
    let is_less = match raster?.depth_stencil.as_ref()?.depth_compare? {
        _ if program.code.stage != ShaderStage::Fragment || program.code.writes_depth() => {
            return None;
        }
        Less | LessEqual => true,
        Greater | GreaterEqual => false,
        _ => return None,
    };
    Some((draw.depth.as_ref()?.attachment.view.clone(), is_less))
}

/// Tells a traced step what to record, and gives it the target of the shown value.
fn aim(step: &mut Step, stage: usize, words: &[u32], attached: Option<&View>) {
    let stage = &mut step.stages[stage];
    for (binding, bound) in stage.program.code.bindings.iter().zip(&mut stage.bound) {
        if binding.name == trace::PROBE {
            *bound =
                Bound::Uniform { bytes: bytemuck::cast_slice(words).to_vec(), fills: Vec::new() };
        }
    }
    if let (Work::Draw(draw), Some(view)) = (&mut step.work, attached) {
        draw.colors.push(Attachment {
            view: view.clone(),
            clear: None,
            keep: false,
            resolve: None,
        });
        step.writes.push(view.clone());
    }
}
