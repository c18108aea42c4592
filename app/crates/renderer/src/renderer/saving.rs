//! What a capture needs of the renderer: history in and out, and a frame one pass at a time.

use std::sync::Arc;

use halflight_compiler::digest;
use halflight_plan::asset::{Image, Pixels};
use halflight_plan::{FrameState, Layout, Saved, SavedHistory, Step};

use super::Renderer;
use crate::storage::{Storage, Surface, Tools};
use crate::{Error, Prepared, Region};

/// Whether the texture's own bytes can be copied out and in.
fn has_plain_bytes(surface: &Surface) -> bool {
    surface.layout.samples == 1 && surface.layout.format.has_color_aspect()
}

impl Renderer {
    /// The frame that was rendered last, and the history from before it.
    pub fn save_history(&mut self) -> Result<(u64, SavedHistory), Error> {
        let mut saved = SavedHistory::new();
        let mut encoder = self.gpu.encoder("save history");
        let mut tools = Tools { gpu: &self.gpu, blitter: &mut self.blitter, encoder: &mut encoder };
        for held in &self.held {
            let Some((before, _)) = &held.before else { continue };
            let bytes = match before {
                Storage::Texture(surface) if !has_plain_bytes(surface) => {
                    let texels = self.reader.texels(&mut tools, before, Region::default())?;
                    texels
                        .values
                        .as_flattened()
                        .iter()
                        .flat_map(|&value| (value as f32).to_le_bytes())
                        .collect()
                }
                _ => {
                    let mips = if let Storage::Texture(surface) = before {
                        surface.layout.mips
                    } else {
                        1
                    };
                    let read = |mip| {
                        self.reader.bytes(&mut tools, before, Region { mip, ..Region::default() })
                    };
                    (0..mips).map(read).collect::<Result<Vec<_>, _>>()?.concat()
                }
            };
            let size = if let Storage::Texture(surface) = before {
                Some(surface.layout.size)
            } else {
                None
            };
            saved.insert(held.name.0.clone(), Saved { size, bytes: bytes.into() });
        }
        Ok((self.frame.unwrap_or_default(), saved))
    }

    /// Makes `saved` the history from before `frame`. It is stretched where the sizes differ.
    pub fn restore_history(
        &mut self,
        prepared: &Arc<Prepared>,
        frame: u64,
        saved: &SavedHistory,
    ) -> Result<(), Error> {
        self.clear_history(prepared)?;
        self.frame = Some(frame);
        self.guarded(prepared, |this| {
            this.with_history(&prepared.plan, |tools, resource, before, _| {
                let saved = saved.get(&resource.name);
                saved.into_iter().for_each(|saved| restore(tools, before, saved));
                digest(&(resource.initial_digest(), saved.map(|saved| &saved.bytes)))
            });
            Ok(())
        })
    }

    /// Runs all of the frame that was rendered last again, and calls `after` with each pass's last
    /// step once that is done. The resources can then be read as they stand.
    pub fn render_by_pass(
        &mut self,
        prepared: &Arc<Prepared>,
        state: &FrameState,
        mut after: impl FnMut(&mut Self, &Step),
    ) -> Result<(), Error> {
        let plan = &prepared.plan;
        let state = &plan.in_whole_frames(state);
        self.guarded(prepared, |this| {
            this.forget_contents();
            let schedule = this.schedule(
                plan,
                state,
                &Vec::from_iter(0..plan.resources.len()),
                plan.steps.len(),
            );
            let mut start = 0;
            for steps in plan.steps.chunk_by(|a, b| a.pass == b.pass) {
                this.submit(prepared, state, &schedule, start..start + steps.len(), true, None)?;
                after(this, &steps[steps.len() - 1]);
                start += steps.len();
            }
            Ok(())
        })
    }
}

fn restore(tools: &mut Tools, storage: &Storage, saved: &Saved) {
    let earlier = match (storage, saved.size) {
        (Storage::Texture(surface), Some(size)) => {
            earlier_texture(tools, surface, size, &saved.bytes).map(Storage::Texture)
        }
        (Storage::Buffer(buffer), _) => {
            let length = saved.bytes.len().min(buffer.size() as usize) / 4 * 4;
            return tools.gpu.queue.write_buffer(buffer, 0, &saved.bytes[..length]);
        }
        _ => None,
    };
    earlier.iter().for_each(|earlier| earlier.copy_to(tools, storage));
}

/// A texture like `surface` but of `size`, if `bytes` are enough to fill one.
fn earlier_texture(
    tools: &mut Tools,
    surface: &Surface,
    size: [u32; 3],
    mut bytes: &[u8],
) -> Option<Surface> {
    let texels = size
        .iter()
        .try_fold(1usize, |product, &side| product.checked_mul(side as usize))
        .filter(|&texels| texels > 0 && texels <= 8 * bytes.len())?;
    let layout = Layout { size, ..surface.layout };
    let earlier = Surface::new(
        tools.gpu,
        "saved history",
        Layout { mips: layout.mips.min(layout.most_mips()), ..layout },
        surface.texture.usage(),
    );
    if has_plain_bytes(surface) {
        for mip in 0..earlier.layout.mips {
            let (row, rows) = earlier.rows(mip)?;
            let length = row as usize * rows as usize * earlier.layout.size_at(mip)[2] as usize;
            bytes
                .split_off(..length)
                .into_iter()
                .for_each(|level| earlier.write(tools.gpu, mip, level));
        }
    } else if bytes.len() == 16 * texels {
        earlier.upload(
            tools,
            &Image::new(
                [size[0], size[1] * size[2]],
                Pixels::Floats(bytemuck::pod_collect_to_vec(bytes)),
                false,
            ),
            false,
        );
    }
    Some(earlier)
}
