//! The traced meshes on the GPU: their buffers, their atlas, and the adapter's own structure.

use std::collections::HashMap;

use halflight_compiler::digest;
use halflight_plan::asset::Mesh;
use halflight_plan::traced::{Atlas, Part, Point, Posed, Start, Tree};
use wgpu::BufferUsages;

use crate::storage::{Surface, Tools, flat};

const BUFFERS: [Part; 4] = Part::BUFFERS;

#[derive(Default)]
pub(crate) struct Rays {
    /// By the model's digest.
    trees: HashMap<u64, Tree>,
    held: Option<Held>,
}

/// Serves for as long as [`identity`] stays the same.
pub(crate) struct Held {
    identity: u64,
    atlas: Atlas,
    pub atlas_view: wgpu::TextureView,
    buffers: [wgpu::Buffer; 4],
    /// Made once a shader asks for it.
    pub structure: Option<wgpu::Tlas>,
    /// For each mesh, a digest of the pose that the buffers hold, and which of the parts that only
    /// one back end needs are made from it.
    poses: Vec<Option<(u64, Option<Part>)>>,
}

/// Equal where the traced meshes are in the same buffers and textures.
pub(crate) fn identity(meshes: &[&Mesh]) -> u64 {
    let models: Vec<_> = meshes.iter().map(|mesh| mesh.model.digest).collect();
    digest(&(models, Atlas::digest(meshes)))
}

impl Rays {
    /// Lets go of all that is not of `meshes`.
    pub fn retain(&mut self, meshes: &[&Mesh]) {
        self.trees.retain(|&model, _| meshes.iter().any(|mesh| mesh.model.digest == model));
        self.held.take_if(|held| held.identity != identity(meshes));
    }

    /// Brings `part` to how the meshes are at `time`.
    pub fn posed(&mut self, tools: &mut Tools, meshes: &[&Mesh], part: Part, time: f64) -> &Held {
        let held = self.held.get_or_insert_with(|| Held::new(tools, meshes));
        let wanted = matches!(part, Part::Nodes | Part::Structure).then_some(part);
        let mut is_built = part != Part::Structure || held.structure.is_some();
        if !is_built {
            held.structure = Some(structure(tools, meshes.len()));
        }
        let mut offsets = [0; 4];
        for (index, mesh) in meshes.iter().enumerate() {
            let pose = mesh.digest(time);
            let is_held = |(held, made)| held == pose && (wanted.is_none() || made == wanted);
            if !held.poses[index].is_some_and(is_held) {
                held.poses[index] = Some((pose, wanted));
                let [_, triangle, vertex, surface] = std::array::from_fn(|at| {
                    (offsets[at] / BUFFERS[at].stride().unwrap_or(1)) as u32
                });
                let posed =
                    Posed::new(mesh, time, Start { triangle, vertex, surface }, &held.atlas);
                let nodes = (part == Part::Nodes).then(|| {
                    let tree = self.trees.entry(mesh.model.digest);
                    tree.or_insert_with(|| Tree::new(&mesh.model)).fitted(&posed)
                });
                held.write(tools, offsets, &nodes.unwrap_or_default(), &posed);
                if part == Part::Structure {
                    held.build_instance(tools, index, triangle, &posed);
                    is_built = false;
                }
            }
            offsets = std::array::from_fn(|at| offsets[at] + BUFFERS[at].bytes(mesh));
        }
        if !is_built {
            tools.encoder.build_acceleration_structures([], &held.structure);
        }
        held
    }
}

fn structure(tools: &Tools, meshes: usize) -> wgpu::Tlas {
    tools.gpu.device.create_tlas(&wgpu::CreateTlasDescriptor {
        label: Some("traced meshes"),
        max_instances: meshes.max(1) as u32,
        flags: wgpu::AccelerationStructureFlags::PREFER_FAST_TRACE,
        update_mode: wgpu::AccelerationStructureUpdateMode::Build,
    })
}

impl Held {
    fn new(tools: &mut Tools, meshes: &[&Mesh]) -> Self {
        let (gpu, atlas) = (tools.gpu, Atlas::new(meshes));
        let layout = flat(wgpu::TextureFormat::Rgba8UnormSrgb, atlas.size);
        let surface = Surface::new(gpu, "traced atlas", layout, Surface::USAGE);
        surface.write(gpu, 0, atlas.texels.as_flattened());
        let mut usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
        usage.set(BufferUsages::BLAS_INPUT, gpu.abilities.has_ray_queries);
        let buffers = BUFFERS.map(|part| {
            let bytes = meshes.iter().map(|mesh| part.bytes(mesh)).sum::<u64>();
            gpu.buffer("traced meshes", bytes.max(part.stride().unwrap_or_default()), usage)
        });
        if meshes.is_empty() {
            // A walk steps over this one leaf, which is of no kind.
            gpu.queue.write_buffer(&buffers[0], 0, bytemuck::bytes_of(&Tree::EMPTY));
        }
        Self {
            identity: identity(meshes),
            atlas,
            atlas_view: surface.texture.create_view(&Default::default()),
            buffers,
            structure: None,
            poses: vec![None; meshes.len()],
        }
    }

    pub fn buffer(&self, part: Part) -> Option<&wgpu::Buffer> {
        BUFFERS.iter().position(|&known| known == part).map(|at| &self.buffers[at])
    }

    fn write(
        &self,
        tools: &Tools,
        offsets: [u64; 4],
        nodes: &[halflight_plan::traced::Node],
        posed: &Posed,
    ) {
        use bytemuck::cast_slice as bytes;
        let contents =
            [bytes(nodes), bytes(&posed.triangles), bytes(&posed.vertices), bytes(&posed.surfaces)];
        for ((buffer, offset), contents) in self.buffers.iter().zip(offsets).zip(contents) {
            tools.gpu.queue.write_buffer(buffer, offset, contents);
        }
    }

    /// Builds a mesh's own structure from the buffer of triangles, from the `first` on.
    fn build_instance(&mut self, tools: &mut Tools, index: usize, first: u32, posed: &Posed) {
        let size = wgpu::BlasTriangleGeometrySizeDescriptor {
            vertex_format: wgpu::VertexFormat::Float32x3,
            vertex_count: 3 * posed.triangles.len() as u32,
            index_format: None,
            index_count: None,
            flags: wgpu::AccelerationStructureGeometryFlags::NO_DUPLICATE_ANY_HIT_INVOCATION,
        };
        let blas = tools.gpu.device.create_blas(
            &wgpu::CreateBlasDescriptor {
                label: Some("traced mesh"),
                flags: wgpu::AccelerationStructureFlags::PREFER_FAST_TRACE,
                update_mode: wgpu::AccelerationStructureUpdateMode::Build,
            },
            wgpu::BlasGeometrySizeDescriptors::Triangles { descriptors: vec![size.clone()] },
        );
        let geometry = wgpu::BlasGeometries::TriangleGeometries(vec![wgpu::BlasTriangleGeometry {
            size: &size,
            vertex_buffer: &self.buffers[1],
            first_vertex: 3 * first,
            vertex_stride: size_of::<Point>() as u64,
            index_buffer: None,
            first_index: None,
            transform_buffer: None,
            transform_buffer_offset: None,
        }]);
        tools
            .encoder
            .build_acceleration_structures([&wgpu::BlasBuildEntry { blas: &blas, geometry }], []);
        let kinds = posed.surfaces.iter().fold(0, |kinds, surface| kinds | surface.kind as u8);
        let identity = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0];
        if let Some(structure) = &mut self.structure {
            structure[index] = Some(wgpu::TlasInstance::new(&blas, identity, first, kinds));
        }
    }
}
