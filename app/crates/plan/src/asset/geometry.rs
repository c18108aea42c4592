//! Triangles, and the attributes that can be worked out from them.

use glam::{Vec2, Vec3};
use wgpu_types::VertexFormat;

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    /// `w` is the sign of the bitangent.
    pub tangent: [f32; 4],
    pub uv: [f32; 2],
    pub uv_second: [f32; 2],
    /// Linear.
    pub color: [f32; 4],
    /// Of a keyframe model: its direction index in the frames before and after, and how far it is
    /// from the one to the other. Any other has -1, -1 and 0.
    pub directions: [f32; 3],
}

impl Vertex {
    /// The names that a vertex entry's inputs may have, in the order of the fields.
    pub const ATTRIBUTES: [(&str, VertexFormat); 7] = [
        ("position", VertexFormat::Float32x3),
        ("normal", VertexFormat::Float32x3),
        ("tangent", VertexFormat::Float32x4),
        ("uv", VertexFormat::Float32x2),
        ("uv_second", VertexFormat::Float32x2),
        ("color", VertexFormat::Float32x4),
        ("directions", VertexFormat::Float32x3),
    ];

    pub fn at(position: [f32; 3]) -> Self {
        Self {
            position,
            color: [1.0; 4],
            directions: [-1.0, -1.0, 0.0],
            ..bytemuck::Zeroable::zeroed()
        }
    }
}

/// What one morph target adds to each vertex. A list that the file lacks is empty.
#[derive(Clone, Debug, Default)]
pub struct MorphTarget {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub tangents: Vec<[f32; 3]>,
}

#[derive(Clone, Debug, Default)]
pub struct Geometry {
    pub vertices: Vec<Vertex>,
    /// Three for each triangle, counter-clockwise from the front.
    pub indices: Vec<u32>,
    /// For each set of four influences, each vertex's joints and weights.
    pub influences: Vec<Vec<([u16; 4], [f32; 4])>>,
    pub morph_targets: Vec<MorphTarget>,
    pub keyframes: Option<super::Keyframes>,
}

impl Geometry {
    /// Gives each triangle vertices of its own, with the triangle's normal.
    pub fn add_flat_normals(&mut self) {
        fn spread<T: Copy>(list: &mut Vec<T>, indices: &[u32]) {
            if !list.is_empty() {
                *list = indices.iter().map(|&index| list[index as usize]).collect();
            }
        }
        let indices = std::mem::take(&mut self.indices);
        spread(&mut self.vertices, &indices);
        self.influences.iter_mut().for_each(|set| spread(set, &indices));
        for MorphTarget { positions, normals, tangents } in &mut self.morph_targets {
            [positions, normals, tangents].into_iter().for_each(|list| spread(list, &indices));
        }
        self.indices = (0..indices.len() as u32).collect();
        for triangle in self.vertices.chunks_exact_mut(3) {
            let [a, b, c] = [0, 1, 2].map(|corner| Vec3::from(triangle[corner].position));
            let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
            triangle.iter_mut().for_each(|vertex| vertex.normal = normal.into());
        }
    }

    /// Tangents along increasing u, with the bitangent toward decreasing v as glTF has it.
    pub fn add_tangents(&mut self) {
        let mut sums = vec![(Vec3::ZERO, Vec3::ZERO); self.vertices.len()];
        for triangle in self.indices.chunks_exact(3) {
            let [a, b, c] = [0, 1, 2].map(|corner| self.vertices[triangle[corner] as usize]);
            let edge = |to: Vertex| {
                (
                    Vec3::from(to.position) - Vec3::from(a.position),
                    Vec2::from(to.uv) - Vec2::from(a.uv),
                )
            };
            let ((first, first_uv), (second, second_uv)) = (edge(b), edge(c));
            let sign = first_uv.perp_dot(second_uv).signum();
            for &index in triangle {
                sums[index as usize].0 += (first * second_uv.y - second * first_uv.y) * sign;
                sums[index as usize].1 += (first * second_uv.x - second * first_uv.x) * sign;
            }
        }
        for (vertex, (along, up)) in self.vertices.iter_mut().zip(sums) {
            let normal = Vec3::from(vertex.normal).normalize_or(Vec3::Y);
            let tangent =
                along.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
            let sign = if normal.cross(tangent).dot(up) < 0.0 { -1.0 } else { 1.0 };
            vertex.tangent = tangent.extend(sign).into();
        }
    }
}
