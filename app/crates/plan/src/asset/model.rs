//! A model's nodes and primitives, and posing them at a time.

use std::sync::Arc;

use glam::{Mat3, Mat4, Quat, Vec3, Vec4, Vec4Swizzles};

use super::{Animation, Between, Geometry, Material, Vertex};

#[derive(Clone, Debug)]
pub struct Node {
    /// Comes earlier in the list.
    pub parent: Option<usize>,
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// Of the morph targets.
    pub weights: Vec<f32>,
    pub keyframes: Between,
}

impl Default for Node {
    fn default() -> Self {
        Self {
            parent: None,
            translation: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            weights: Vec::new(),
            keyframes: Between::default(),
        }
    }
}

/// Each joint's node and inverse bind matrix.
#[derive(Debug)]
pub struct Skin(pub Vec<(usize, Mat4)>);

#[derive(Debug)]
pub struct Primitive {
    pub geometry: Arc<Geometry>,
    pub material: usize,
    pub node: usize,
    pub skin: Option<usize>,
}

/// Every index in it is in range.
#[derive(Debug, Default)]
pub struct Model {
    pub primitives: Vec<Primitive>,
    pub materials: Vec<Material>,
    pub nodes: Vec<Node>,
    pub skins: Vec<Skin>,
    pub animations: Vec<Animation>,
    /// What the file holds that is left out of the picture.
    pub warnings: Vec<String>,
    /// The least and greatest corner of the rest pose.
    pub bounds: [Vec3; 2],
    /// Of the files that it came from.
    pub digest: u64,
}

/// A model as a scene places it.
#[derive(Debug)]
pub struct Mesh {
    pub name: String,
    pub model: Arc<Model>,
    /// An index into the model's animations, and its speed.
    pub animation: Option<(usize, f64)>,
    pub transform: Mat4,
    /// The model's, with what the manifest says over them.
    pub materials: Vec<Material>,
    /// Equal where [`Self::materials`] are.
    pub materials_digest: u64,
    /// Whether rays meet it.
    pub is_traced: bool,
}

impl Model {
    /// Works out the bounds, once everything else is in place.
    pub fn measured(mut self) -> Self {
        let vertices = self.at_rest();
        let positions = vertices.iter().map(|vertex| Vec3::from(vertex.position));
        self.bounds =
            positions.fold([Vec3::MAX, Vec3::MIN], |[least, most], p| [least.min(p), most.max(p)]);
        self
    }

    /// The vertices of all primitives in turn, with no animation.
    pub fn at_rest(&self) -> Vec<Vertex> {
        self.pose(&self.nodes, Mat4::IDENTITY)
    }

    fn world_from_nodes(nodes: &[Node], root: Mat4) -> Vec<Mat4> {
        let mut matrices: Vec<Mat4> = Vec::with_capacity(nodes.len());
        for node in nodes {
            let local =
                Mat4::from_scale_rotation_translation(node.scale, node.rotation, node.translation);
            matrices.push(node.parent.map_or(root, |parent| matrices[parent]) * local);
        }
        matrices
    }

    fn pose(&self, nodes: &[Node], root: Mat4) -> Vec<Vertex> {
        let matrices = Self::world_from_nodes(nodes, root);
        let joints = |Skin(joints): &Skin| {
            joints.iter().map(|&(node, bind)| matrices[node] * bind).collect()
        };
        let skins: Vec<Vec<Mat4>> = self.skins.iter().map(joints).collect();
        let mut posed = Vec::new();
        for Primitive { geometry, node, skin, .. } in &self.primitives {
            let rigid = Placement::new(matrices[*node]);
            for (index, mut vertex) in geometry.vertices.iter().copied().enumerate() {
                if let Some(keyframes) = &geometry.keyframes {
                    vertex = keyframes.pose(index, vertex, nodes[*node].keyframes);
                }
                for (target, &weight) in geometry.morph_targets.iter().zip(&nodes[*node].weights) {
                    let add = |to: &mut [f32], offsets: &[[f32; 3]]| {
                        let offset = offsets.get(index).copied().unwrap_or_default();
                        to.iter_mut().zip(offset).for_each(|(to, offset)| *to += weight * offset);
                    };
                    add(&mut vertex.position, &target.positions);
                    add(&mut vertex.normal, &target.normals);
                    add(&mut vertex.tangent, &target.tangents);
                }
                let skinned = skin.and_then(|skin| {
                    let pairs = geometry
                        .influences
                        .iter()
                        .flat_map(|set| set[index].0.into_iter().zip(set[index].1));
                    let weigh =
                        |(sum, total): (Mat4, f32), (joint, weight): (u16, f32)| match weight > 0.0
                        {
                            true => {
                                (sum + skins[skin][usize::from(joint)] * weight, total + weight)
                            }
                            false => (sum, total),
                        };
                    let (sum, total) = pairs.fold((Mat4::ZERO, 0.0), weigh);
                    (total > 0.0).then(|| Placement::new(sum * total.recip()))
                });
                posed.push(skinned.as_ref().unwrap_or(&rigid).apply(vertex));
            }
        }
        posed
    }
}

struct Placement {
    matrix: Mat4,
    /// The inverse transpose up to a positive factor, which a flat transform has too.
    for_normals: Mat3,
    handedness: f32,
}

impl Placement {
    fn new(matrix: Mat4) -> Self {
        let [x, y, z] = [matrix.x_axis.xyz(), matrix.y_axis.xyz(), matrix.z_axis.xyz()];
        let handedness = x.dot(y.cross(z)).signum();
        Self {
            matrix,
            for_normals: Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * handedness,
            handedness,
        }
    }

    fn apply(&self, vertex: Vertex) -> Vertex {
        let tangent = Vec4::from(vertex.tangent);
        let along = self.matrix.transform_vector3(tangent.xyz()).normalize_or(Vec3::X);
        Vertex {
            position: self.matrix.transform_point3(vertex.position.into()).into(),
            normal: (self.for_normals * Vec3::from(vertex.normal)).normalize_or(Vec3::Y).into(),
            tangent: along.extend(tangent.w * self.handedness).into(),
            ..vertex
        }
    }
}

impl Mesh {
    /// The animation and how far into it `time` is. Animations loop.
    fn moment(&self, time: f64) -> Option<(usize, f32)> {
        let (index, speed) = self.animation?;
        let duration = f64::from(self.model.animations[index].duration());
        Some((index, if duration > 0.0 { (time * speed).rem_euclid(duration) as f32 } else { 0.0 }))
    }

    /// Equal where [`Self::vertices`] and the materials are.
    pub fn digest(&self, time: f64) -> u64 {
        let moment = self.moment(time).map(|(index, time)| (index, time.to_bits()));
        halflight_compiler::digest(&(self.placement_digest(), self.materials_digest, moment))
    }

    /// What its vertices and indices take on the GPU.
    pub fn bytes(&self) -> u64 {
        let of = |it: &Geometry| size_of_val(&it.vertices[..]) + size_of_val(&it.indices[..]);
        self.model.primitives.iter().map(|primitive| of(&primitive.geometry) as u64).sum()
    }

    /// Equal where [`Self::indices`] are.
    pub fn placement_digest(&self) -> u64 {
        halflight_compiler::digest(&(
            self.model.digest,
            self.transform.to_cols_array().map(f32::to_bits),
        ))
    }

    /// Of all primitives in turn, morphed, skinned and placed in the world.
    pub fn vertices(&self, time: f64) -> Vec<Vertex> {
        let mut nodes = self.model.nodes.clone();
        if let Some((index, time)) = self.moment(time) {
            self.model.animations[index].apply(time, &mut nodes);
        }
        self.model.pose(&nodes, self.transform)
    }

    /// Into [`Self::vertices`], and each primitive's run of them. A mirrored primitive's triangles
    /// are turned round, so that they still face outward.
    pub fn indices(&self) -> (Vec<u32>, Vec<std::ops::Range<u32>>) {
        let matrices = Model::world_from_nodes(&self.model.nodes, self.transform);
        let (mut indices, mut runs, mut base) = (Vec::new(), Vec::new(), 0);
        for Primitive { geometry, node, skin, .. } in &self.model.primitives {
            let matrix = if skin.is_some() { self.transform } else { matrices[*node] };
            let corners = if matrix.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
            let start = indices.len() as u32;
            indices.extend(
                geometry
                    .indices
                    .chunks_exact(3)
                    .flat_map(|t| corners.map(|corner| base + t[corner])),
            );
            runs.push(start..indices.len() as u32);
            base += geometry.vertices.len() as u32;
        }
        (indices, runs)
    }
}
