//! Turns one pass of the manifest into its steps.

use std::sync::Arc;

use halflight_compiler::{BindingKind, Diagnostic, Program, did_you_mean, digest};
use wgpu_types as wgt;

use super::numbers::Numbers;
use super::resources::{PREVIOUS, Resources};
use super::{Context, MAX_STEPS, bindings, raster};
use crate::manifest::{self, Dimension, Number};
use crate::{
    Bound, Count, Layout, Pass, PassMode, Pipeline, ResourceKind, Stage, Step, View, Work,
};

pub struct Planned {
    pub pass: Pass,
    pub pipelines: Vec<Pipeline>,
    /// Each with whether it is switched on. Their pipeline indices count from this pass's first.
    pub steps: Vec<(Step, bool)>,
    pub warnings: Vec<Diagnostic>,
}

/// One run of a pass, as it is being planned.
pub struct Run<'a> {
    pub pass: &'a manifest::Pass,
    pub resources: &'a Resources,
    pub numbers: Numbers<'a>,
    pub index: u32,
    pub is_wireframe: bool,
}

/// Each pass's name: its own or else its shader's, with a number where an earlier pass has that.
pub fn names(passes: &[manifest::Pass], guest: Option<&str>) -> Vec<String> {
    let mut taken = std::collections::HashSet::new();
    let name = |pass: &manifest::Pass| {
        let shader = guest.filter(|_| pass.shader == "*").unwrap_or(&pass.shader);
        let stem = shader.rsplit_once('.').map_or(shader, |(stem, _)| stem);
        let name = pass.name.as_deref().unwrap_or(stem);
        let mut tries =
            (1..).map(|nth| if nth == 1 { name.to_owned() } else { format!("{name} {nth}") });
        tries.find(|name| taken.insert(name.clone())).unwrap_or_default()
    };
    passes.iter().map(name).collect()
}

pub fn plan(
    context: &Context,
    resources: &Resources,
    index: usize,
    programs: &[Arc<Program>],
) -> Result<Planned, Diagnostic> {
    let written = &context.manifest.passes[index];
    let numbers = Numbers { context, place: context.root.at("passes").at(index), index: None };
    let name = context.pass_names[index].clone();
    let mode = context.request.pass_modes.get(&name).copied();
    let is_compute = programs[0].code.stage == naga::ShaderStage::Compute;
    let is_wireframe = mode == Some(PassMode::Wireframe) && !is_compute;
    numbers.place.require(!is_wireframe || context.request.abilities.has_wireframe, || {
        "this adapter cannot draw wireframes".to_owned()
    })?;
    let location = programs.last().map(|program| program.location.clone());
    let mut planned = Planned {
        pass: Pass {
            name,
            is_active: false,
            mode,
            is_compute,
            reads: Vec::new(),
            writes: Vec::new(),
            location,
        },
        pipelines: Vec::new(),
        steps: Vec::new(),
        warnings: Vec::new(),
    };

    let variables: Vec<_> =
        programs.iter().flat_map(|program| &program.code.bindings).map(|b| &b.name).collect();
    for name in written.bind.keys().filter(|name| !variables.contains(name)) {
        let message =
            format!("the pass uses no variable `{name}`{}", did_you_mean(name, &variables));
        planned
            .warnings
            .push(Diagnostic::warning(message).at(numbers.place.at("bind").at(name).location()));
    }

    let (indices, count) = repeats(&numbers.at("repeat"), resources, written.repeat.as_ref())?;
    for run in indices {
        let run = Run {
            pass: written,
            resources,
            numbers: Numbers { index: Some(run), ..numbers.clone() },
            index: run,
            is_wireframe,
        };
        let (stages, layouts): (Vec<_>, Vec<_>) = programs
            .iter()
            .map(|p| bindings::bind(&run, p))
            .collect::<Result<Vec<_>, _>>()?
            .into_iter()
            .unzip();
        let (work, raster, target_size) = match programs[0].code.stage {
            naga::ShaderStage::Compute => run
                .dispatch(&programs[0])
                .map(|(count, size)| (Work::Dispatch(count), None, size))?,
            _ => raster::plan(&run, programs)
                .map(|(draw, raster, size)| (Work::Draw(Box::new(draw)), Some(raster), size))?,
        };
        let codes: Vec<_> = programs.iter().map(|program| program.code.key).collect();
        let key = digest(&(codes, &layouts, &raster));
        let pipeline =
            planned.pipelines.iter().position(|pipeline| pipeline.key == key).unwrap_or_else(
                || {
                    let stages =
                        programs.iter().map(|program| program.code.clone()).zip(layouts).collect();
                    let location = planned.pass.location.clone();
                    planned.pipelines.push(Pipeline { key, pass: index, location, stages, raster });
                    planned.pipelines.len() - 1
                },
            );
        let (reads, writes) = run.accesses(&stages, &work)?;
        let is_active = run.numbers.real_or("when", &written.when, 1.0)? != 0.0
            && mode != Some(PassMode::Muted);
        for (views, names) in
            [(&reads, &mut planned.pass.reads), (&writes, &mut planned.pass.writes)]
        {
            for view in views {
                let name = format!(
                    "{}{}",
                    resources.list[view.resource].name,
                    if view.previous { PREVIOUS } else { "" }
                );
                if !names.contains(&name) {
                    names.push(name);
                }
            }
        }
        planned.pass.is_active |= is_active;
        planned.steps.push((
            Step {
                pass: index,
                pipeline,
                index: run.index,
                count,
                target_size,
                stages,
                work,
                reads,
                writes,
            },
            is_active,
        ));
    }
    Ok(planned)
}

/// The index of each run, in order, and how many there would be from 0.
fn repeats(
    numbers: &Numbers,
    resources: &Resources,
    repeat: Option<&manifest::Repeat>,
) -> Result<(Vec<u32>, u32), Diagnostic> {
    let Some(repeat) = repeat else { return Ok((vec![0], 1)) };
    let most = MAX_STEPS as u32;
    let layout = |key, name: &String| {
        resources.texture(name, &numbers.place.at(key)).map(|(_, texture)| texture.layout)
    };
    let count = match (&repeat.count, &repeat.layers, &repeat.mips, &repeat.tiles) {
        (Some(count), None, None, None) => numbers.at("count").whole(count, 0..=most)?,
        (None, Some(name), None, None) => layout("layers", name)?.size[2],
        (None, None, Some(name), None) => layout("mips", name)?.mips,
        (None, None, None, Some(tiles)) => {
            numbers.at("tiles").wholes(tiles, &[2], 1..=most.isqrt())?.iter().product()
        }
        _ => {
            return Err(numbers
                .place
                .error("`repeat` takes one of `count`, `layers`, `mips` and `tiles`"));
        }
    };
    let mut indices: Vec<_> =
        (numbers.whole_or("from", &repeat.from, 0..=most, 0)?..count).collect();
    if repeat.reverse {
        indices.reverse();
    }
    Ok((indices, count))
}

impl Run<'_> {
    pub fn draws_mesh(&self) -> bool {
        self.pass.draw.as_ref().is_some_and(|draw| !draw.mesh.0.is_empty())
    }

    pub fn repeats_layers(&self) -> bool {
        self.pass.repeat.as_ref().is_some_and(|repeat| repeat.layers.is_some())
    }

    fn repeats_mips(&self) -> bool {
        self.pass.repeat.as_ref().is_some_and(|repeat| repeat.mips.is_some())
    }

    /// Of a view that is known to be a texture's.
    pub fn layout(&self, view: &View) -> Layout {
        self.resources.list[view.resource]
            .texture()
            .expect("the view was found among the textures")
            .layout
    }

    /// Of a format that a texture was accepted with.
    pub fn features(&self, format: wgt::TextureFormat) -> wgt::TextureFormatFeatures {
        (self.numbers.context.request.abilities.format)(format)
            .expect("the texture's format was checked")
    }

    /// Narrows a texture to the given layer and mip. Where one is not given but only one will do,
    /// it is the run's index if the pass repeats over those, and else the first.
    pub fn part(
        &self,
        numbers: &Numbers,
        whole: View,
        layer: &Option<Number>,
        mip: &Option<Number>,
        [one_layer, one_mip]: [bool; 2],
    ) -> Result<View, Diagnostic> {
        let choose = |key, given: &Option<Number>, count: u32, one: bool, repeats: bool| {
            let implied =
                Number::Literal(if repeats && count > 1 { self.index.into() } else { 0.0 });
            match given.as_ref().or(one.then_some(&implied)) {
                Some(number) => {
                    numbers.at(key).whole(number, 0..=count - 1).map(|first| first..first + 1)
                }
                None => Ok(0..count),
            }
        };
        let layout = self.layout(&whole);
        let mips = choose("mip", mip, layout.mips, one_mip, self.repeats_mips())?;
        let layers = choose(
            "layer",
            layer,
            layout.size_at(mips.start)[2],
            one_layer,
            self.repeats_layers(),
        )?;
        Ok(View { mips, layers, ..whole })
    }

    /// The arguments of an indirect call: `words` numbers in the buffer called `name`.
    pub fn indirect<T>(
        &self,
        numbers: &Numbers,
        name: &str,
        offset: &Option<Number>,
        words: u64,
    ) -> Result<Count<T>, Diagnostic> {
        let place = numbers.place.at("indirect");
        let found = self
            .resources
            .find(name, false)
            .map(|view| (&self.resources.list[view.resource].kind, view));
        let Some((ResourceKind::Buffer { size }, buffer)) = found else {
            return Err(place.error(format!(
                "there is no buffer `{name}`{}",
                did_you_mean(name, self.resources.names(false))
            )));
        };
        let offset = u64::from(numbers.whole_or("offset", offset, 0..=u32::MAX, 0)?);
        place.require(offset.is_multiple_of(4) && offset + 4 * words <= *size, || {
            format!("the call reads {words} `u32`s from byte {offset}, which must be a multiple of 4, but `{name}` has {size} bytes")
        })?;
        Ok(Count::Indirect { buffer, offset })
    }

    fn dispatch(&self, program: &Program) -> Result<(Count<[u32; 3]>, [u32; 2]), Diagnostic> {
        let (pass, numbers) = (self.pass, self.numbers.at("dispatch"));
        let draws = pass.draw.is_some() || !pass.color.0.is_empty() || pass.depth.is_some();
        numbers.place.require(!draws, || "a compute pass has no `draw`, `color` or `depth`; it writes through storage variables".to_owned())?;
        let request = numbers.context.request;
        let triple = |key, list| {
            let sides = numbers.at(key).wholes(list, &[1, 2, 3], 0..=u32::MAX)?;
            Ok::<_, Diagnostic>([0, 1, 2].map(|axis| sides.get(axis).copied().unwrap_or(1)))
        };
        let written = pass
            .dispatch
            .as_ref()
            .map(|d| (&d.workgroups, &d.threads, &d.cover, &d.indirect, &d.offset));
        let (groups, size) = match written {
            Some((Some(workgroups), None, None, None, _)) => {
                (triple("workgroups", workgroups)?, request.size)
            }
            Some((None, None, None, Some(name), offset)) => {
                return Ok((self.indirect(&numbers, name, offset, 3)?, request.size));
            }
            Some((None, threads, cover, None, _)) if threads.is_some() != cover.is_some() => {
                let mut extent =
                    threads.as_ref().map_or(Ok([1; 3]), |threads| triple("threads", threads))?;
                if let Some(name) = cover {
                    let (covered, _) = self.resources.texture(name, &numbers.place.at("cover"))?;
                    let whole = self
                        .resources
                        .find(&self.resources.list[covered].name, true)
                        .expect("it was just found");
                    let view =
                        self.part(&numbers, whole, &None, &None, [self.repeats_layers(), true])?;
                    let [width, height, _] = self.layout(&view).size_at(view.mips.start);
                    extent = [width, height, view.layers.len() as u32];
                }
                (
                    [0, 1, 2].map(|axis| extent[axis].div_ceil(program.code.workgroup_size[axis])),
                    [extent[0], extent[1]],
                )
            }
            _ => {
                return Err(numbers.place.error(
                    "`dispatch` takes one of `workgroups`, `threads`, `cover` and `indirect`",
                ));
            }
        };
        let limit = request.abilities.limits.max_compute_workgroups_per_dimension;
        numbers.place.require(groups.iter().all(|&count| count <= limit), || {
            format!("{groups:?} workgroups is over the adapter's limit of {limit} along an axis")
        })?;
        Ok((Count::Direct(groups), size))
    }

    /// What the run reads and what it writes. Only one variable or target may have what is written.
    fn accesses(
        &self,
        stages: &[Stage],
        work: &Work,
    ) -> Result<(Vec<View>, Vec<View>), Diagnostic> {
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        // Each use: the view, who has it, and whether it is declared as one that may write.
        let mut uses: Vec<(&View, String, bool)> = Vec::new();
        for stage in stages {
            for (binding, bound) in stage.program.code.bindings.iter().zip(&stage.bound) {
                let (Bound::Buffer(view) | Bound::Texture(view, _)) = bound else { continue };
                let writable = match binding.kind {
                    BindingKind::Storage { writable, .. } => writable,
                    BindingKind::Texture {
                        class: naga::ImageClass::Storage { access, .. },
                        ..
                    } => access.contains(naga::StorageAccess::STORE),
                    _ => false,
                };
                reads.extend((binding.reads || !binding.writes).then(|| view.clone()));
                writes.extend(binding.writes.then(|| view.clone()));
                uses.push((view, format!("the variable `{}`", binding.name), writable));
            }
        }
        let indirect = match work {
            Work::Dispatch(Count::Indirect { buffer, .. }) => Some(buffer),
            Work::Dispatch(Count::Direct(_)) => None,
            Work::Draw(draw) => {
                let colors = draw
                    .colors
                    .iter()
                    .flat_map(|color| [Some(&color.view), color.resolve.as_ref()])
                    .flatten();
                let depth =
                    draw.depth.iter().map(|depth| (&depth.attachment.view, !depth.is_read_only));
                for (slot, (view, is_written)) in
                    colors.map(|view| (view, true)).chain(depth).enumerate()
                {
                    if is_written { &mut writes } else { &mut reads }.push(view.clone());
                    uses.push((view, format!("target {slot}"), is_written));
                }
                if let Count::Indirect { buffer, .. } = &draw.count { Some(buffer) } else { None }
            }
        };
        reads.extend(indirect.cloned());
        uses.extend(indirect.map(|buffer| (buffer, "the indirect call".to_owned(), false)));

        for (at, (view, who, writable)) in uses.iter().enumerate() {
            let clash = uses[..at].iter().find(|(other, them, also)| {
                (*writable || *also) && who != them && self.overlap(view, other)
            });
            if let Some((_, them, also)) = clash {
                let name = &self.resources.list[view.resource].name;
                let verb =
                    if *writable && *also { "written twice" } else { "read while it is written" };
                return Err(self.numbers.place.at("shader").error(format!("`{name}` is {verb}: both {them} and {who} use it"))
                    .note(format!("read `{name}{PREVIOUS}` for the last frame's contents, or write to another resource or mip")));
            }
        }
        Ok((reads, writes))
    }

    fn overlap(&self, a: &View, b: &View) -> bool {
        let meet =
            |a: &std::ops::Range<u32>, b: &std::ops::Range<u32>| a.start < b.end && b.start < a.end;
        let is_volume = self.resources.list[a.resource]
            .texture()
            .is_some_and(|t| t.layout.dimension == Dimension::Volume);
        (a.resource, a.previous) == (b.resource, b.previous)
            && meet(&a.mips, &b.mips)
            && (is_volume || meet(&a.layers, &b.layers))
    }
}
