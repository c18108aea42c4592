//! Records one step of a plan.

use std::collections::HashMap;

use halflight_compiler::digest;
use halflight_plan::asset::Material;
use halflight_plan::manifest::{Address, Filter};
use halflight_plan::traced::Part;
use halflight_plan::{Bound, Count, Draw, FrameState, Sampler, Step, View, Work};
use wgpu::BufferUsages;

use crate::Prepared;
use crate::meshes::Meshes;
use crate::pipelines::Handle;
use crate::renderer::Held;
use crate::storage::{Storage, Tools, color, operations};

/// What a step binds. It is kept for as long as the step binds the same things.
pub(crate) struct Bindings {
    /// By stage and binding, the buffers that are written before each run.
    uniforms: HashMap<(usize, usize), wgpu::Buffer>,
    /// For each stage: one group, or one for each material of each mesh.
    groups: Vec<Vec<wgpu::BindGroup>>,
}

pub(crate) struct Encoding<'a> {
    pub tools: Tools<'a>,
    pub prepared: &'a Prepared,
    pub held: &'a [Held],
    pub meshes: &'a mut Meshes,
    pub samplers: &'a mut HashMap<Sampler, wgpu::Sampler>,
    pub report: &'a wgpu::Buffer,
    pub state: &'a FrameState,
}

enum Owned {
    Buffer(wgpu::Buffer),
    View(wgpu::TextureView),
    Sampler(wgpu::Sampler),
    Structure(wgpu::Tlas),
}

fn is_per_material(bound: &Bound) -> bool {
    matches!(bound, Bound::Material { .. } | Bound::MaterialTexture(_) | Bound::MaterialSampler(_))
}

/// Equal for steps that can share their [`Bindings`].
pub(crate) fn bindings_key(prepared: &Prepared, held: &[Held], index: usize) -> u64 {
    let (plan, step) = (&prepared.plan, &prepared.plan.steps[index]);
    let identify = |bound: &Bound| match bound {
        Bound::Buffer(view) | Bound::Texture(view, _) => {
            digest(&(view, held[view.resource].identity))
        }
        Bound::Sampler(sampler) => digest(sampler),
        Bound::MaterialTexture(slot) | Bound::MaterialSampler(slot) => digest(slot),
        Bound::Traced(part) => digest(&(part, crate::rays::identity(&plan.traced()))),
        Bound::Words | Bound::Report | Bound::Uniform { .. } | Bound::Material { .. } => 0,
    };
    let bound: Vec<_> = step.stages.iter().flat_map(|stage| &stage.bound).map(identify).collect();
    let materials: Vec<_> =
        step.meshes().iter().map(|(mesh, _)| plan.meshes[*mesh].materials_digest).collect();
    digest(&(step.pass, step.index, plan.pipelines[step.pipeline].key, bound, materials))
}

impl<'a> Encoding<'a> {
    fn storage(&self, view: &View) -> &'a Storage {
        let held = &self.held[view.resource];
        // A resource that nothing writes was the same in the last frame.
        held.before.as_ref().filter(|_| view.previous).map_or(&held.storage, |(storage, _)| storage)
    }

    pub fn bind(&mut self, index: usize) -> Bindings {
        let (plan, gpu) = (&self.prepared.plan, self.tools.gpu);
        let step = &plan.steps[index];
        let label = &plan.passes[step.pass].name;
        let materials: Vec<_> =
            step.meshes().iter().flat_map(|(mesh, _)| &plan.meshes[*mesh].materials).collect();
        self.pose_traced(step);
        let plain = [&Material::default()];
        let mut bindings = Bindings { uniforms: HashMap::new(), groups: Vec::new() };
        for (number, stage) in step.stages.iter().enumerate() {
            for (position, bound) in stage.bound.iter().enumerate() {
                if let Some(bytes) = plan.bytes(index, number, bound, self.state) {
                    let buffer = gpu.buffer(
                        label,
                        bytes.len().next_multiple_of(4) as u64,
                        BufferUsages::UNIFORM | BufferUsages::COPY_DST,
                    );
                    bindings.uniforms.insert((number, position), buffer);
                }
            }
            let mut groups = Vec::new();
            for material in
                if stage.bound.iter().any(is_per_material) { &materials[..] } else { &plain }
            {
                let own = |(position, bound)| {
                    self.own(bound, bindings.uniforms.get(&(number, position)), material)
                };
                let owned: Vec<_> = stage.bound.iter().enumerate().map(own).collect();
                let entries =
                    stage.program.code.bindings.iter().zip(&owned).map(|(binding, owned)| {
                        wgpu::BindGroupEntry {
                            binding: binding.index,
                            resource: match owned {
                                Owned::Buffer(buffer) => buffer.as_entire_binding(),
                                Owned::View(view) => wgpu::BindingResource::TextureView(view),
                                Owned::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
                                Owned::Structure(structure) => structure.as_binding(),
                            },
                        }
                    });
                let layout = &self.prepared.pipelines[step.pipeline].layouts[number];
                groups.push(gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                    label: Some(label),
                    layout,
                    entries: &entries.collect::<Vec<_>>(),
                }));
            }
            bindings.groups.push(groups);
        }
        bindings
    }

    fn own(&mut self, bound: &Bound, uniform: Option<&wgpu::Buffer>, material: &Material) -> Owned {
        match bound {
            Bound::Words | Bound::Uniform { .. } => {
                Owned::Buffer(uniform.expect("each was given a buffer").clone())
            }
            Bound::Report => Owned::Buffer(self.report.clone()),
            Bound::Buffer(view) => Owned::Buffer(self.storage(view).buffer().clone()),
            Bound::Texture(view, dimension) => {
                Owned::View(self.storage(view).surface().view_to_read(
                    view.mips.clone(),
                    view.layers.clone(),
                    *dimension,
                ))
            }
            Bound::Sampler(sampler) => self.sampler(*sampler),
            Bound::Traced(part) => self.traced(*part),
            Bound::Material { shape, size } => Owned::Buffer(self.tools.gpu.buffer_with(
                "material",
                &material.bytes(shape, *size),
                BufferUsages::UNIFORM,
            )),
            Bound::MaterialTexture(slot) => {
                Owned::View(self.meshes.texture(&mut self.tools, material, *slot))
            }
            Bound::MaterialSampler(slot) => self.sampler(
                material.textures[*slot as usize].as_ref().map(|t| t.sampler).unwrap_or_default(),
            ),
        }
    }

    /// Poses the traced meshes for this frame, if they are not yet.
    fn traced(&mut self, part: Part) -> Owned {
        let meshes = self.prepared.plan.traced();
        let held = self.meshes.rays.posed(&mut self.tools, &meshes, part, self.state.time);
        match (held.buffer(part), &held.structure) {
            (Some(buffer), _) => Owned::Buffer(buffer.clone()),
            (None, Some(structure)) if part == Part::Structure => {
                Owned::Structure(structure.clone())
            }
            _ => Owned::View(held.atlas_view.clone()),
        }
    }

    fn sampler(&mut self, sampler: Sampler) -> Owned {
        let [address_mode_u, address_mode_v, address_mode_w] =
            sampler.address.map(|address| match address {
                Address::Clamp => wgpu::AddressMode::ClampToEdge,
                Address::Repeat => wgpu::AddressMode::Repeat,
                Address::Mirror => wgpu::AddressMode::MirrorRepeat,
            });
        let filter = if sampler.filter == Filter::Linear {
            wgpu::FilterMode::Linear
        } else {
            wgpu::FilterMode::Nearest
        };
        let descriptor = wgpu::SamplerDescriptor {
            label: Some("sampler"),
            address_mode_u,
            address_mode_v,
            address_mode_w,
            mag_filter: filter,
            min_filter: filter,
            mipmap_filter: if sampler.mip_filter == Filter::Linear {
                wgpu::MipmapFilterMode::Linear
            } else {
                wgpu::MipmapFilterMode::Nearest
            },
            compare: sampler.compare,
            anisotropy_clamp: sampler.anisotropy.max(1),
            ..Default::default()
        };
        Owned::Sampler(
            self.samplers
                .entry(sampler)
                .or_insert_with(|| self.tools.gpu.device.create_sampler(&descriptor))
                .clone(),
        )
    }

    /// The back end's own part comes first, since posing that brings the others along.
    fn pose_traced(&mut self, step: &Step) {
        let bound = step.stages.iter().flat_map(|stage| &stage.bound);
        let mut parts: Vec<_> = bound
            .filter_map(|bound| if let Bound::Traced(part) = bound { Some(*part) } else { None })
            .collect();
        parts.sort_by_key(|part| !matches!(part, Part::Nodes | Part::Structure));
        parts.into_iter().for_each(|part| _ = self.traced(part));
    }

    /// `stamps` is where the step's beginning is timed; its end is next to that.
    pub fn run(
        &mut self,
        index: usize,
        bindings: &Bindings,
        stamps: Option<(&wgpu::QuerySet, u32)>,
    ) {
        let plan = &self.prepared.plan;
        let step = &plan.steps[index];
        for (&(stage, position), buffer) in &bindings.uniforms {
            let mut bytes = plan
                .bytes(index, stage, &step.stages[stage].bound[position], self.state)
                .unwrap_or_default();
            bytes.resize(buffer.size() as usize, 0);
            self.tools.gpu.queue.write_buffer(buffer, 0, &bytes);
        }
        self.pose_traced(step);
        let label = Some(plan.passes[step.pass].name.as_str());
        match (&step.work, &self.prepared.pipelines[step.pipeline].handle) {
            (Work::Draw(draw), Handle::Render(pipeline)) => {
                self.draw(label, draw, pipeline, bindings, stamps)
            }
            (Work::Dispatch(count), Handle::Compute(pipeline)) => {
                let indirect = |buffer| self.storage(buffer).buffer();
                let count = match count {
                    Count::Direct(groups) => Ok(*groups),
                    Count::Indirect { buffer, offset } => Err((indirect(buffer), *offset)),
                };
                let mut pass =
                    self.tools.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                        label,
                        timestamp_writes: stamps.map(|(query_set, first)| {
                            wgpu::ComputePassTimestampWrites {
                                query_set,
                                beginning_of_pass_write_index: Some(first),
                                end_of_pass_write_index: Some(first + 1),
                            }
                        }),
                    });
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &bindings.groups[0][0], &[]);
                match count {
                    Ok([x, y, z]) => pass.dispatch_workgroups(x, y, z),
                    Err((buffer, offset)) => pass.dispatch_workgroups_indirect(buffer, offset),
                }
            }
            _ => unreachable!("a step's pipeline is of its own kind"),
        }
    }

    fn draw(
        &mut self,
        label: Option<&str>,
        draw: &Draw,
        pipeline: &wgpu::RenderPipeline,
        bindings: &Bindings,
        stamps: Option<(&wgpu::QuerySet, u32)>,
    ) {
        let target = |view: &View| {
            self.storage(view).surface().view_to_draw(view.mips.start, view.layers.start)
        };
        let views: Vec<_> = draw
            .colors
            .iter()
            .map(|color| (target(&color.view), color.resolve.as_ref().map(target)))
            .collect();
        let colors =
            draw.colors.iter().zip(&views).map(|(attachment, ((view, depth_slice), resolve))| {
                let resolve_target = resolve.as_ref().map(|(view, _)| view);
                Some(wgpu::RenderPassColorAttachment {
                    view,
                    depth_slice: *depth_slice,
                    resolve_target,
                    ops: operations(attachment.clear.map(color)),
                })
            });
        let mut colors: Vec<_> = colors.collect();
        colors.resize(self.tools.gpu.color_slots(colors.len()), None);
        let depth_view = draw.depth.as_ref().map(|depth| (depth, target(&depth.attachment.view).0));
        let depth_stencil_attachment = depth_view.as_ref().map(|(depth, view)| {
            let (format, is_written) = (view.texture().format(), !depth.is_read_only);
            wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: (is_written && format.has_depth_aspect())
                    .then(|| operations(depth.attachment.clear.map(|clear| clear[0] as f32))),
                stencil_ops: (is_written && format.has_stencil_aspect())
                    .then(|| operations(depth.stencil_clear)),
            }
        });
        let arguments = match &draw.count {
            Count::Direct(count) => Ok(*count),
            Count::Indirect { buffer, offset } => Err((self.storage(buffer).buffer(), *offset)),
        };
        let descriptor = wgpu::RenderPassDescriptor {
            label,
            color_attachments: &colors,
            depth_stencil_attachment,
            timestamp_writes: stamps.map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(first),
                end_of_pass_write_index: Some(first + 1),
            }),
            ..Default::default()
        };
        let mut pass = self.tools.encoder.begin_render_pass(&descriptor);
        match draw.viewport {
            Some([.., 0, _] | [.., 0]) => return,
            Some([left, top, width, height]) => {
                pass.set_viewport(left as f32, top as f32, width as f32, height as f32, 0.0, 1.0);
                pass.set_scissor_rect(left, top, width, height);
            }
            None => {}
        }
        pass.set_pipeline(pipeline);
        pass.set_blend_constant(color(draw.blend_constant));
        pass.set_stencil_reference(draw.depth.as_ref().map_or(0, |depth| depth.stencil_reference));
        let set_groups = |pass: &mut wgpu::RenderPass, material: usize| {
            for (groups, index) in bindings.groups.iter().zip(0..) {
                pass.set_bind_group(index, groups.get(material).unwrap_or(&groups[0]), &[]);
            }
        };
        if draw.meshes.is_empty() {
            set_groups(&mut pass, 0);
            return match arguments {
                Ok([vertices, instances]) => pass.draw(0..vertices, 0..instances),
                Err((buffer, offset)) => pass.draw_indirect(buffer, offset),
            };
        }
        let mut first_material = 0;
        for (mesh, primitives) in &draw.meshes {
            let mesh = &self.prepared.plan.meshes[*mesh];
            let buffers = self.meshes.posed(self.tools.gpu, mesh, self.state.time);
            pass.set_vertex_buffer(0, buffers.vertices.slice(..));
            pass.set_index_buffer(buffers.indices.slice(..), wgpu::IndexFormat::Uint32);
            for &primitive in primitives {
                set_groups(&mut pass, first_material + mesh.model.primitives[primitive].material);
                match arguments {
                    Ok([_, instances]) => {
                        pass.draw_indexed(buffers.runs[primitive].clone(), 0, 0..instances)
                    }
                    Err((buffer, offset)) => pass.draw_indexed_indirect(buffer, offset),
                }
            }
            first_material += mesh.materials.len();
        }
    }
}
