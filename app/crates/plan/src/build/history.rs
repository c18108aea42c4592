//! Follows the frame's reads and writes, to decide what is cleared and what is history.

use std::collections::HashSet;

use halflight_compiler::Diagnostic;

use super::Context;
use crate::{Attachment, Resource, Step, View, Work};

/// One layer of one mip of one resource.
type Part = (usize, u32, u32);

fn parts(view: &View) -> impl Iterator<Item = Part> + '_ {
    view.mips
        .clone()
        .flat_map(move |mip| view.layers.clone().map(move |layer| (view.resource, mip, layer)))
}

/// A frame's first draw to a part clears it. A resource is history where a part that the frame
/// writes is read, or kept, before that.
pub fn infer(
    context: &Context,
    resources: &mut [Resource],
    steps: &mut [Step],
) -> Result<(), Diagnostic> {
    let ever_written: HashSet<Part> =
        steps.iter().flat_map(|step| &step.writes).flat_map(parts).collect();
    let has_writer: HashSet<usize> = ever_written.iter().map(|part| part.0).collect();
    let refuses: Vec<_> = resources
        .iter()
        .map(|resource| resource.is_for_tracing() || refuses_history(context, &resource.name))
        .collect();
    let mut written = HashSet::new();
    let mut cleared = vec![0; resources.len()];
    let mut read_early = vec![false; resources.len()];
    let mut in_this_pass = (usize::MAX, HashSet::new());
    for step in steps {
        if in_this_pass.0 != step.pass {
            in_this_pass = (step.pass, HashSet::new());
        }
        for view in &step.reads {
            let is_early = !view.previous
                && parts(view).any(|part| ever_written.contains(&part) && !written.contains(&part));
            let resource = &mut resources[view.resource];
            context.root.at("passes").at(step.pass).require(
                !(view.previous && refuses[view.resource]),
                || {
                    format!(
                        "the pass reads the last frame's `{}`, which has `history = false`",
                        resource.name
                    )
                },
            )?;
            resource.is_history |= view.previous || (is_early && !refuses[view.resource]);
            read_early[view.resource] |= is_early;
        }
        if let Work::Draw(draw) = &mut step.work {
            // Gives whether this is the frame's first draw to the part, and clears it.
            let mut begin = |attachment: &mut Attachment| {
                let view = &attachment.view;
                let part = (view.resource, view.mips.start, view.layers.start);
                let resource = &mut resources[view.resource];
                // A pass that repeats over tiles clears once.
                let is_again = !in_this_pass.1.insert(part);
                attachment.clear.take_if(|_| is_again);
                let is_first = !written.contains(&part);
                if is_first && attachment.keep {
                    resource.is_history |= !refuses[view.resource];
                } else if is_first
                    && let Some(texture) = resource.texture().filter(|t| t.image.is_none())
                {
                    attachment.clear.get_or_insert(texture.initial);
                    cleared[view.resource] += 1;
                }
                for part in
                    attachment.resolve.iter().flat_map(parts).filter(|part| !written.contains(part))
                {
                    cleared[part.0] += 1;
                }
                (is_first && attachment.clear.is_some(), is_again)
            };
            draw.colors.iter_mut().for_each(|color| _ = begin(color));
            if let Some(depth) = draw.depth.as_mut().filter(|depth| !depth.is_read_only) {
                let (is_first, is_again) = begin(&mut depth.attachment);
                depth.stencil_clear =
                    depth.stencil_clear.filter(|_| !is_again).or(is_first.then_some(0));
            }
        }
        written.extend(step.writes.iter().flat_map(parts));
    }
    for (index, resource) in resources.iter_mut().enumerate() {
        let all = resource
            .texture()
            .map(|t| (0..t.layout.mips).map(|mip| t.layout.size_at(mip)[2]).sum::<u32>());
        resource.is_cleared = all == Some(cleared[index]) && !read_early[index];
        resource.is_history &= has_writer.contains(&index);
    }
    Ok(())
}

fn refuses_history(context: &Context, name: &str) -> bool {
    let manifest = context.manifest;
    let of_texture = manifest.textures.get(name).and_then(|texture| texture.history);
    of_texture.or(manifest.buffers.get(name).and_then(|buffer| buffer.history)) == Some(false)
}
