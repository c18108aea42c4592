//! Meshes' vertices and their materials' textures, on the GPU.

use std::collections::HashMap;
use std::ops::Range;

use halflight_plan::asset::{Material, Mesh, Pixels, TextureSlot};
use halflight_plan::{Layout, Plan};
use wgpu::{BufferUsages, TextureFormat};

use crate::Gpu;
use crate::storage::{Surface, Tools, flat};

pub(crate) struct Buffers {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    /// Each primitive's indices.
    pub runs: Vec<Range<u32>>,
    placement: u64,
    pose: u64,
}

#[derive(Default)]
pub(crate) struct Meshes {
    buffers: HashMap<String, Buffers>,
    /// By the image's digest, if there is an image.
    textures: HashMap<(Option<u64>, TextureSlot), wgpu::TextureView>,
    pub rays: crate::rays::Rays,
}

impl Meshes {
    /// Lets go of all that `plan` has no use for.
    pub fn retain(&mut self, plan: &Plan) {
        self.buffers.retain(|name, _| plan.meshes.iter().any(|mesh| mesh.name == *name));
        self.rays.retain(&plan.traced());
        let materials = plan.meshes.iter().flat_map(|mesh| &mesh.materials);
        let images: Vec<_> = materials
            .flat_map(|material| material.textures.iter().flatten())
            .map(|t| t.image.digest)
            .collect();
        self.textures.retain(|(image, _), _| image.is_none_or(|image| images.contains(&image)));
    }

    /// The mesh as it is at `time`.
    pub fn posed(&mut self, gpu: &Gpu, mesh: &Mesh, time: f64) -> &Buffers {
        let (placement, pose) = (mesh.placement_digest(), mesh.digest(time));
        let kept = self.buffers.remove(&mesh.name).filter(|buffers| buffers.placement == placement);
        let mut buffers = kept.unwrap_or_else(|| {
            let (indices, runs) = mesh.indices();
            let usage = BufferUsages::VERTEX | BufferUsages::COPY_DST;
            Buffers {
                vertices: gpu.buffer_with(
                    &mesh.name,
                    bytemuck::cast_slice(&mesh.vertices(time)),
                    usage,
                ),
                indices: gpu.buffer_with(
                    &mesh.name,
                    bytemuck::cast_slice(&indices),
                    BufferUsages::INDEX,
                ),
                runs,
                placement,
                pose,
            }
        });
        if std::mem::replace(&mut buffers.pose, pose) != pose {
            gpu.queue.write_buffer(
                &buffers.vertices,
                0,
                bytemuck::cast_slice(&mesh.vertices(time)),
            );
        }
        self.buffers.entry(mesh.name.clone()).or_insert(buffers)
    }

    pub fn texture(
        &mut self,
        tools: &mut Tools,
        material: &Material,
        slot: TextureSlot,
    ) -> wgpu::TextureView {
        let image = material.textures[slot as usize].as_ref().map(|texture| &texture.image);
        let create = || {
            let format = match image.map(|image| &image.pixels) {
                Some(Pixels::Bytes(_)) if slot.is_color() => TextureFormat::Rgba8UnormSrgb,
                Some(Pixels::Bytes(_)) => TextureFormat::Rgba8Unorm,
                _ => TextureFormat::Rgba16Float,
            };
            let layout = flat(format, image.map_or([1, 1], |image| image.size));
            let surface = Surface::new(
                tools.gpu,
                "material",
                Layout { mips: layout.most_mips(), ..layout },
                Surface::USAGE,
            );
            match image {
                Some(image) => surface.upload(tools, image, slot.is_color() && image.is_integer),
                None => surface.clear(tools, slot.neutral()),
            }
            surface.texture.create_view(&Default::default())
        };
        self.textures.entry((image.map(|image| image.digest), slot)).or_insert_with(create).clone()
    }
}
