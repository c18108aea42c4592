//! What happened at one pixel: from pass to pass, and within one of them.

use std::sync::Arc;

use halflight_compiler::trace::{Invocation, Record, Site, SiteKind};
use halflight_compiler::{Diagnostic, Scalar};
use halflight_plan::{FrameState, Probed, Schedule, View};
use halflight_renderer::{Prepared, Region, Renderer, Window};

/// A depth format's rounding moves a depth by less than this.
fn depth_slack(format: halflight_plan::TextureFormat) -> f64 {
    if format == halflight_plan::TextureFormat::Depth16Unorm { 2e-5 } else { 2e-7 }
}

#[derive(Debug)]
pub struct Trace {
    pub pass: String,
    pub probed: Probed,
    pub record: Record,
}

/// A texel as one pass left it.
#[derive(Clone, Debug, PartialEq)]
pub struct AtPixel {
    pub pass: String,
    pub target: String,
    pub scalar: Scalar,
    pub value: Vec<f64>,
}

fn texel(
    renderer: &mut Renderer,
    view: &View,
    at: [u32; 2],
) -> Result<(Scalar, Vec<f64>), Diagnostic> {
    let region =
        Region { resource: view.resource, mip: view.mips.start, layer: Some(view.layers.start) };
    let texels = renderer.texels_in(region, Window::Texel(at))?;
    Ok((texels.scalar, texels.at([0, 0]).unwrap_or_default()))
}

impl Trace {
    /// Why a value cannot be shown over the picture.
    pub const NO_OUTLET: &str = "a value can be shown from a fragment or compute shader, in a pass with room for one more target";

    /// What tells one fragment from the others at its pixel. `None` for one alone that is seen.
    pub fn title(&self, index: usize) -> Option<String> {
        let (all, it) = (self.record.invocations.len(), self.record.invocations.get(index)?);
        let fate = match it.discard {
            Some(_) => ", discarded",
            None if it.is_hidden => ", hidden by the depth test",
            None if all == 1 => return None,
            None if self.probed.stage == halflight_plan::ShaderStage::Vertex => {
                return Some(format!("Vertex {} of the {all} with this index", index + 1));
            }
            None => "",
        };
        Some(format!("Fragment {} of {all}: depth {}{fate}", index + 1, it.depth))
    }

    /// Of the frame that was rendered last, from a plan that was asked for a probe.
    pub fn read(
        renderer: &mut Renderer,
        prepared: &Arc<Prepared>,
        state: &FrameState,
    ) -> Result<Self, Diagnostic> {
        let plan = &prepared.plan;
        let probed =
            plan.probed.clone().unwrap_or_else(|| Err(Diagnostic::error("nothing is traced")))?;
        renderer.render_through(prepared, state, probed.record, plan.passes.len())?;
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(&renderer.bytes(probed.record.into())?);
        let mut record = probed.map.read(&words);
        // A vertex that several triangles share may be shaded again for each. Those that differ are
        // of different primitives.
        if probed.stage == halflight_plan::ShaderStage::Vertex {
            let mut seen = std::collections::HashSet::new();
            record.invocations.retain(|it| {
                let numbers = it.visits.iter().flat_map(|visit| &visit.numbers);
                seen.insert(Vec::from_iter(numbers.map(|number| number.to_bits())))
            });
        }
        let test = probed.depth_test.as_ref().filter(|_| !record.invocations.is_empty());
        if let Some((view, is_less)) = test {
            renderer.render_through(prepared, state, view.resource, probed.pass)?;
            let (_, kept) = texel(renderer, view, [probed.at[0], probed.at[1]])?;
            let layout = plan.resources[view.resource].texture().map(|texture| texture.layout);
            // Each sample of a pixel has a depth of its own, and none is the fragment's.
            let slack = layout
                .filter(|it| it.samples == 1)
                .map_or(f64::INFINITY, |it| depth_slack(it.format));
            for invocation in &mut record.invocations {
                let beyond =
                    (f64::from(invocation.depth) - kept[0]) * if *is_less { 1.0 } else { -1.0 };
                invocation.is_hidden = beyond > slack;
            }
        }
        Ok(Self { pass: plan.passes[probed.pass].name.clone(), probed, record })
    }

    /// The key of the traced function.
    pub fn function(&self) -> &str {
        &self.probed.map.functions[self.probed.map.function].key
    }

    /// The places of the traced function that have a value, in the order of its text.
    pub fn sites(&self) -> Vec<(usize, &Site)> {
        let map = &self.probed.map;
        let is_own = |site: &Site| site.function == map.function && site.shape.is_some();
        let mut sites: Vec<_> =
            map.sites.iter().enumerate().filter(|(_, site)| is_own(site)).collect();
        sites.sort_by_key(|(_, site)| (site.kind != SiteKind::Argument, site.location.span.start));
        sites
    }

    /// The invocation that the picture shows: the last that was neither discarded nor hidden.
    pub fn foremost(&self) -> usize {
        let is_seen = |it: &Invocation| it.discard.is_none() && !it.is_hidden;
        self.record.invocations.iter().rposition(is_seen).unwrap_or_default()
    }

    /// The first value that held a NaN, in the foremost invocation or else in any.
    pub fn first_nan(&self) -> Option<&Site> {
        let invocations = &self.record.invocations;
        let site = invocations
            .get(self.foremost())
            .into_iter()
            .chain(invocations)
            .find_map(|it| it.first_nan)?;
        Some(&self.probed.map.sites[site])
    }
}

/// What each pass that `target` needs left at `uv`, in the textures that have the target's shape.
pub fn passes_at(
    renderer: &mut Renderer,
    prepared: &Arc<Prepared>,
    state: &FrameState,
    target: usize,
    uv: [f64; 2],
) -> Result<Vec<AtPixel>, Diagnostic> {
    let plan = &prepared.plan;
    let size = |resource: usize, mip| {
        Some(plan.resources[resource].texture()?.layout.size_at(mip).map(f64::from))
    };
    let [width, height, _] = size(target, 0).unwrap_or([1.0; 3]);
    // A scaled target's sides are rounded up.
    let is_alike = |[w, h, _]: [f64; 3]| (w * height - h * width).abs() <= width.max(height);
    let made = Schedule::from_nothing(plan, state, &[target], 0).remade;
    let needed: Vec<_> = (0..made.len()).filter(|&resource| made[resource].is_some()).collect();
    let mut found = Vec::new();
    renderer.render_by_pass(prepared, state, &needed, |renderer, steps| {
        let mut views: Vec<_> = steps.iter().flat_map(|step| &step.writes).collect();
        views.retain(|view| {
            needed.contains(&view.resource) && plan.resources[view.resource].is_listed()
        });
        views.sort_by_key(|view| (view.resource, view.mips.start, view.layers.start));
        views.dedup_by_key(|view| view.resource);
        for view in views.into_iter().filter(|view| size(view.resource, 0).is_some_and(is_alike)) {
            let sides = size(view.resource, view.mips.start).unwrap_or_default();
            let at = [0, 1].map(|axis| (uv[axis] * sides[axis]).min(sides[axis] - 1.0) as u32);
            let (pass, target) = (
                plan.passes[steps[0].pass].name.clone(),
                plan.resources[view.resource].name.clone(),
            );
            found.push(texel(renderer, view, at).map(|(scalar, value)| AtPixel {
                pass,
                target,
                scalar,
                value,
            }));
        }
    })?;
    found.into_iter().collect()
}
