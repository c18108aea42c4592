//! Decides which steps a frame must run.
//!
//! Every state that a resource passes through in a frame has a signature: a digest of all that
//! leads to it. A resource that already holds its final signature needs no work. One that does not
//! is made again from its start, by all of its writers.

use std::hash::{DefaultHasher, Hash, Hasher};

use halflight_compiler::digest;

use crate::{Attachment, Bound, FrameState, Plan, Step, View, Work};

#[derive(Debug)]
pub struct Schedule {
    /// For each step, whether it runs.
    pub runs: Vec<bool>,
    /// For each resource that is made again, the signature that it ends with.
    pub remade: Vec<Option<u64>>,
}

impl Schedule {
    /// All that `wanted` needs. `past` stands for whatever the history held.
    pub fn from_nothing(plan: &Plan, state: &FrameState, wanted: &[usize], past: u64) -> Self {
        let before =
            |it: &crate::Resource| digest(&(it.initial_digest(), it.is_history.then_some(past)));
        let before: Vec<_> = plan.resources.iter().map(before).collect();
        Self::new(plan, state, &vec![None; before.len()], &before, wanted, plan.steps.len())
    }

    /// `held` is the signature of what each resource holds now, and `before` of what each history
    /// resource held before this frame. Only `wanted` resources are brought up to date, as they
    /// stand before the step `end`.
    pub fn new(
        plan: &Plan,
        state: &FrameState,
        held: &[Option<u64>],
        before: &[u64],
        wanted: &[usize],
        end: usize,
    ) -> Self {
        let start = |(index, resource): (usize, &crate::Resource)| match resource.is_history {
            true => before[index],
            false => resource.initial_digest(),
        };
        let mut current: Vec<_> = plan.resources.iter().enumerate().map(start).collect();
        let mut inputs = Vec::new();
        let mut writers = vec![Vec::new(); plan.resources.len()];
        for (index, step) in plan.steps[..end].iter().enumerate() {
            let of = |view: &View| {
                if view.previous { before[view.resource] } else { current[view.resource] }
            };
            let read: Vec<_> = step.reads.iter().map(of).collect();
            // A pass may leave texels alone, so what was there counts too, unless it is all cleared.
            let under = step.writes.iter().filter(|view| {
                !plan.resources[view.resource].is_cleared || !writers[view.resource].is_empty()
            });
            let signature = digest(&(
                step_digest(plan, index, state),
                &read,
                under.map(of).collect::<Vec<_>>(),
            ));
            for (slot, view) in step.writes.iter().enumerate() {
                current[view.resource] =
                    digest(&(signature, slot, plan.resources[view.resource].initial_digest()));
                writers[view.resource].push(index);
            }
            inputs.push(read);
        }

        let mut schedule =
            Self { runs: vec![false; plan.steps.len()], remade: vec![None; current.len()] };
        let mut pending: Vec<_> =
            wanted.iter().copied().filter(|&r| held[r] != Some(current[r])).collect();
        while let Some(resource) = pending.pop() {
            if schedule.remade[resource].replace(current[resource]).is_some() {
                continue;
            }
            for &index in &writers[resource] {
                if std::mem::replace(&mut schedule.runs[index], true) {
                    continue;
                }
                let step = &plan.steps[index];
                let is_missing = |&(view, &signature): &(&View, &u64)| {
                    let is_held = current[view.resource] == signature
                        && held[view.resource] == Some(signature);
                    !view.previous && !is_held
                };
                let missing =
                    step.reads.iter().zip(&inputs[index]).filter(is_missing).map(|(view, _)| view);
                pending.extend(missing.chain(&step.writes).map(|view| view.resource));
            }
        }
        schedule
    }
}

/// Of all that a step does, other than the contents of the resources that it uses.
fn step_digest(plan: &Plan, index: usize, state: &FrameState) -> u64 {
    let step: &Step = &plan.steps[index];
    let mut hasher = DefaultHasher::new();
    let hasher = &mut hasher;
    plan.pipelines[step.pipeline].key.hash(hasher);
    for (number, stage) in step.stages.iter().enumerate() {
        for bound in &stage.bound {
            plan.bytes(index, number, bound, state).hash(hasher);
            match bound {
                Bound::Buffer(view) | Bound::Texture(view, _) => view.hash(hasher),
                Bound::Sampler(sampler) => sampler.hash(hasher),
                Bound::MaterialTexture(slot) | Bound::MaterialSampler(slot) => slot.hash(hasher),
                Bound::Traced(_) => {
                    plan.traced().iter().for_each(|mesh| mesh.digest(state.time).hash(hasher))
                }
                _ => {}
            }
        }
    }
    let attachment =
        |a: &Attachment| digest(&(&a.view, a.clear.map(|c| c.map(f64::to_bits)), &a.resolve));
    match &step.work {
        Work::Dispatch(count) => count.hash(hasher),
        Work::Draw(draw) => {
            draw.colors.iter().for_each(|color| attachment(color).hash(hasher));
            if let Some(depth) = &draw.depth {
                (attachment(&depth.attachment), depth.stencil_clear, depth.stencil_reference)
                    .hash(hasher);
            }
            for (mesh, parts) in &draw.meshes {
                (plan.meshes[*mesh].digest(state.time), parts).hash(hasher);
            }
            (draw.viewport, draw.blend_constant.map(f64::to_bits), &draw.count).hash(hasher);
        }
    }
    hasher.finish()
}
