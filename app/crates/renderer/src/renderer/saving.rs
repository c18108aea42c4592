//! What a capture needs of the renderer: history in and out, and a frame one pass at a time.

use std::collections::BTreeMap;
use std::sync::Arc;

use halflight_compiler::digest;
use halflight_plan::asset::{Image, Pixels};
use halflight_plan::{FrameState, Step};

use super::Renderer;
use crate::storage::{Storage, Surface, Tools};
use crate::{Error, Prepared, Region};

/// By name, what each history resource held before a frame. A buffer's bytes; a texture's mips one
/// after another; or for depth and multisampled textures, the first mip as 32-bit float RGBA.
pub type SavedHistory = BTreeMap<String, Arc<[u8]>>;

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
            saved.insert(held.name.0.clone(), bytes.into());
        }
        Ok((self.frame.unwrap_or_default(), saved))
    }

    /// Makes `saved` the history from before `frame`. A resource that it has nothing of the right
    /// size for takes its initial value.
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
                let bytes = saved.get(&resource.name);
                bytes.into_iter().for_each(|bytes| restore(tools, before, bytes));
                digest(&(resource.initial_digest(), bytes))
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
        let state =
            &if plan.history().next().is_some() { state.at_index(state.index()) } else { *state };
        self.guarded(prepared, |this| {
            this.forget_contents();
            let schedule = this.schedule(plan, state, &Vec::from_iter(0..plan.resources.len()));
            let mut start = 0;
            for steps in plan.steps.chunk_by(|a, b| a.pass == b.pass) {
                this.submit(prepared, state, &schedule, start..start + steps.len(), true)?;
                after(this, &steps[steps.len() - 1]);
                start += steps.len();
            }
            Ok(())
        })
    }
}

fn restore(tools: &mut Tools, storage: &Storage, mut bytes: &[u8]) {
    match storage {
        Storage::Buffer(buffer) if buffer.size() == bytes.len() as u64 => {
            tools.gpu.queue.write_buffer(buffer, 0, bytes)
        }
        Storage::Buffer(_) => {}
        Storage::Texture(surface) if has_plain_bytes(surface) => {
            let length = |mip| {
                surface.rows(mip).map_or(0, |(row, rows)| {
                    row as usize * rows as usize * surface.layout.size_at(mip)[2] as usize
                })
            };
            if (0..surface.layout.mips).map(length).sum::<usize>() == bytes.len() {
                for mip in 0..surface.layout.mips {
                    surface.write(
                        tools.gpu,
                        mip,
                        bytes.split_off(..length(mip)).unwrap_or_default(),
                    );
                }
            }
        }
        Storage::Texture(surface) => {
            let [width, height, layers] = surface.layout.size;
            if 16 * width as usize * height as usize * layers as usize == bytes.len() {
                surface.upload(
                    tools,
                    &Image::new(
                        [width, height * layers],
                        Pixels::Floats(bytemuck::pod_collect_to_vec(bytes)),
                        false,
                    ),
                    false,
                );
            }
        }
    }
}
