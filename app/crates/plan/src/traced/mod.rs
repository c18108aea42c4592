//! The meshes that rays can meet, in the layout that `halflight::ray::scene` declares.

mod atlas;
mod tree;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::asset::{Material, Mesh, TextureSlot, Vertex};
use crate::manifest::Filter;
pub use atlas::Atlas;
pub use tree::{Node, Tree};

/// The define under which the library uses the adapter's ray queries. By default it is set where
/// the adapter has them.
pub const HARDWARE_RAYS: &str = "HARDWARE_RAYS";

/// What a shader can bind of the traced meshes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Nodes,
    Triangles,
    Vertices,
    Surfaces,
    Atlas,
    Structure,
}

impl Part {
    pub const BUFFERS: [Self; 4] = [Self::Nodes, Self::Triangles, Self::Vertices, Self::Surfaces];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name.strip_prefix("traced_")? {
            "nodes" => Self::Nodes,
            "triangles" => Self::Triangles,
            "vertices" => Self::Vertices,
            "surfaces" => Self::Surfaces,
            "atlas" => Self::Atlas,
            "structure" => Self::Structure,
            _ => return None,
        })
    }

    /// The bytes of one element of a buffer.
    pub fn stride(self) -> Option<u64> {
        match self {
            Self::Nodes => Some(size_of::<Node>()),
            Self::Triangles => Some(size_of::<Triangle>()),
            Self::Vertices => Some(size_of::<Corner>()),
            Self::Surfaces => Some(size_of::<Surface>()),
            Self::Atlas | Self::Structure => None,
        }
        .map(|bytes| bytes as u64)
    }

    /// The bytes that one mesh takes of a buffer.
    pub fn bytes(self, mesh: &Mesh) -> u64 {
        let geometries = mesh.model.primitives.iter().map(|primitive| &primitive.geometry);
        let triangles = || geometries.clone().map(|g| g.indices.len() / 3).sum::<usize>();
        let count = match self {
            Self::Nodes => (2 * triangles()).saturating_sub(1),
            Self::Triangles => triangles(),
            Self::Vertices => geometries.map(|geometry| geometry.vertices.len()).sum(),
            _ => mesh.model.primitives.len(),
        };
        count as u64 * self.stride().unwrap_or_default()
    }
}

/// The memory of the meshes' buffers and their atlas. An adapter's own structure comes on top.
pub fn bytes(meshes: &[&Mesh]) -> u64 {
    let buffers = meshes.iter().flat_map(|mesh| Part::BUFFERS.map(|part| part.bytes(mesh)));
    buffers.sum::<u64>() + size_of_val(&*Atlas::new(meshes).texels) as u64
}

/// Each corner's position, and its index among all traced vertices.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Triangle(pub [Point; 3]);

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Point {
    position: [f32; 3],
    index: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Corner {
    color: [f32; 4],
    normal: [f32; 3],
    surface: u32,
    uv: [f32; 2],
    padding: [u32; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Surface {
    base_color: [f32; 4],
    tile: [f32; 4],
    emissive: [f32; 3],
    pub kind: u32,
    address: [u32; 2],
    is_pixelated: u32,
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    padding: [u32; 2],
}

/// Where a mesh's elements begin, among those of all traced meshes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Start {
    pub triangle: u32,
    pub vertex: u32,
    pub surface: u32,
}

/// One mesh at one moment.
pub struct Posed {
    pub triangles: Vec<Triangle>,
    pub vertices: Vec<Corner>,
    pub surfaces: Vec<Surface>,
    start: Start,
}

impl Posed {
    pub fn new(mesh: &Mesh, time: f64, start: Start, atlas: &Atlas) -> Self {
        let posed = mesh.vertices(time);
        let (mut vertices, mut surfaces) = (Vec::with_capacity(posed.len()), Vec::new());
        for (primitive, surface) in mesh.model.primitives.iter().zip(start.surface..) {
            let material = &mesh.materials[primitive.material];
            let own = &posed[vertices.len()..][..primitive.geometry.vertices.len()];
            vertices.extend(own.iter().map(|vertex| corner(vertex, material, surface)));
            surfaces.push(self::surface(material, primitive.skin.is_some(), atlas));
        }
        let point = |index: u32| Point {
            position: posed[index as usize].position,
            index: start.vertex + index,
        };
        let (indices, _) = mesh.indices();
        let triangles = indices.as_chunks().0.iter().map(|three| Triangle(three.map(point)));
        Self { triangles: triangles.collect(), vertices, surfaces, start }
    }

    fn kind_of(&self, triangle: &Triangle) -> u32 {
        let corner = &self.vertices[(triangle.0[0].index - self.start.vertex) as usize];
        self.surfaces[(corner.surface - self.start.surface) as usize].kind
    }
}

fn corner(vertex: &Vertex, material: &Material, surface: u32) -> Corner {
    let uv = material.textures[TextureSlot::BaseColor as usize].as_ref().map(|texture| {
        let uv = if texture.uv_set == 0 { vertex.uv } else { vertex.uv_second };
        texture.transform.transform_point2(Vec2::from(uv)).into()
    });
    let uv = uv.unwrap_or_default();
    Corner { color: vertex.color, normal: vertex.normal, surface, uv, padding: [0; 2] }
}

fn surface(material: &Material, is_skinned: bool, atlas: &Atlas) -> Surface {
    let texture = material.textures[TextureSlot::BaseColor as usize].as_ref();
    let sampler = texture.map(|texture| texture.sampler).unwrap_or_default();
    Surface {
        base_color: material.base_color,
        tile: atlas.tile(texture).map(|texels| texels as f32),
        emissive: material.emissive,
        kind: 1 << (material.alpha_mode as u32 + 3 * u32::from(is_skinned)),
        address: [sampler.address[0] as u32, sampler.address[1] as u32],
        is_pixelated: u32::from(texture.is_none() || sampler.filter == Filter::Nearest),
        alpha_cutoff: material.alpha_cutoff,
        metallic: material.metallic,
        roughness: material.roughness,
        padding: [0; 2],
    }
}
