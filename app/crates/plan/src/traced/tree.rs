//! A mesh's BVH. Its shape is built once for each model, and its boxes are fitted to each pose.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;

use super::Posed;
use crate::asset::Model;

/// The low bits of [`Node::extent`], which hold the kinds of surface.
const KIND_BITS: u32 = 6;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Node {
    low: [f32; 3],
    /// The number of nodes in its subtree, above the kinds of surface in there.
    extent: u32,
    high: [f32; 3],
    triangle: u32,
}

/// For each node in depth-first order, the triangle of a leaf.
pub struct Tree(Vec<Option<u32>>);

impl Tree {
    /// Stands for no mesh at all: a leaf of no kind.
    pub const EMPTY: Node =
        Node { low: [0.0; 3], extent: 1 << KIND_BITS, high: [0.0; 3], triangle: 0 };

    pub fn new(model: &Model) -> Self {
        let (vertices, mut first) = (model.at_rest(), 0);
        let mut boxes = Vec::new();
        for primitive in &model.primitives {
            let point = |index: u32| vertices[first + index as usize].position.into();
            let triangles = primitive.geometry.indices.as_chunks::<3>().0.iter();
            boxes.extend(triangles.map(|three| Aabb::from_points(&three.map(point))));
            first += primitive.geometry.vertices.len();
        }
        let parameters = BvhBuildParams { max_prims_per_leaf: 1, ..BvhBuildParams::fast_build() };
        let built = obvhs::bvh2::builder::build_bvh2(&boxes, parameters, &mut Default::default());
        let mut order = Vec::with_capacity(built.nodes.len());
        let mut pending = Vec::from_iter(built.nodes.first());
        while let Some(node) = pending.pop() {
            let first = node.first_index as usize;
            order.push(node.is_leaf().then(|| built.primitive_indices[first]));
            if !node.is_leaf() {
                pending.extend(&built.nodes[first..first + 2]);
            }
        }
        Self(order)
    }

    pub fn fitted(&self, posed: &Posed) -> Vec<Node> {
        let mut nodes = vec![Node::zeroed(); self.0.len()];
        for (at, leaf) in self.0.iter().enumerate().rev() {
            nodes[at] = match *leaf {
                Some(index) => Node::leaf(posed, index),
                None => {
                    let first = nodes[at + 1];
                    first.joined(nodes[at + 1 + (first.extent >> KIND_BITS) as usize])
                }
            };
        }
        nodes
    }
}

impl Node {
    fn leaf(posed: &Posed, index: u32) -> Self {
        let triangle = &posed.triangles[index as usize];
        let [a, b, c] = triangle.0.map(|point| Vec3::from(point.position));
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        // A ray in the very plane of a box's side must still enter it.
        let margin = 1e-6 * low.abs().max(high.abs()).max_element();
        Self {
            low: (low - margin).into(),
            extent: 1 << KIND_BITS | posed.kind_of(triangle),
            high: (high + margin).into(),
            triangle: posed.start.triangle + index,
        }
    }

    fn joined(self, other: Self) -> Self {
        let count = (self.extent >> KIND_BITS) + (other.extent >> KIND_BITS) + 1;
        Self {
            low: Vec3::from(self.low).min(other.low.into()).into(),
            extent: (count << KIND_BITS) | ((self.extent | other.extent) % (1 << KIND_BITS)),
            high: Vec3::from(self.high).max(other.high.into()).into(),
            triangle: 0,
        }
    }
}
