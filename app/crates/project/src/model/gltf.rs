//! glTF 2 and GLB: nodes, meshes, skins, morph targets and animations.

use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine;
use glam::{Mat4, Quat};
use gltf::mesh::{Mode, Semantic};
use halflight_plan::asset::{
    Animation, Channel, Geometry, Interpolation, Model, MorphTarget, Node, Primitive, Property,
    Skin, Vertex,
};

use super::accessor::Buffers;
use super::{Reader, gltf_material};

const EXTENSIONS: [&str; 4] = [
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// The bytes that a URI holds or points to.
pub fn resolve(uri: &str, read: &mut Reader) -> Result<Arc<[u8]>, String> {
    match uri.strip_prefix("data:").map(|data| data.split_once(";base64,")) {
        Some(Some((_, data))) => base64::prelude::BASE64_STANDARD
            .decode(data)
            .map(Arc::from)
            .map_err(|error| format!("in a data URI: {error}")),
        Some(None) => Err("data URIs that are not base64 are not supported".to_owned()),
        None if uri.contains("://") => Err(format!("files on a network are not supported: {uri}")),
        None => read(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy()),
    }
}

fn parse(bytes: &[u8]) -> Result<gltf::Gltf, String> {
    let invalid = |error: gltf::Error| match error.to_string() {
        why if why.starts_with("missing field `nodes`") => {
            "scenes with no nodes are not supported".to_owned()
        }
        why => format!("this is not valid glTF 2: {why}"),
    };
    let gltf::Gltf { document, blob } =
        gltf::Gltf::from_slice_without_validation(bytes).map_err(invalid)?;
    let mut root = document.into_json();
    if let Some(lacking) =
        root.extensions_required.iter().find(|name| !EXTENSIONS.contains(&name.as_str()))
    {
        return Err(format!("it requires the glTF extension {lacking}, which is not supported"));
    }
    root.extensions_required.clear();
    // The validator looks some indices up before it has checked them.
    let document =
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| gltf::Document::from_json(root)));
    let document = document
        .map_err(|_| "this is not valid glTF 2: an index is out of range")?
        .map_err(invalid)?;
    Ok(gltf::Gltf { document, blob })
}

pub fn decode(bytes: &[u8], read: &mut Reader) -> Result<Model, String> {
    let gltf::Gltf { document, mut blob } = parse(bytes)?;
    let buffer = |buffer: gltf::Buffer| match buffer.source() {
        gltf::buffer::Source::Bin => {
            blob.take().map(Arc::from).ok_or_else(|| "its binary chunk is missing".to_owned())
        }
        gltf::buffer::Source::Uri(uri) => resolve(uri, read),
    };
    let buffers = Buffers(document.buffers().map(buffer).collect::<Result<_, _>>()?);
    let mut model = Model {
        materials: gltf_material::read_all(&document, &buffers, read)?,
        ..Model::default()
    };
    let lacking = document.extensions_used().filter(|name| !EXTENSIONS.contains(name));
    model.warnings.extend(lacking.map(|name| {
        format!("the glTF extension {name} is not supported; the file's fallback is drawn")
    }));

    let (order, places) = order_nodes(&document)?;
    for (node, parent) in &order {
        let (translation, rotation, scale) = node.transform().decomposed();
        let weights = node
            .weights()
            .or(node.mesh().and_then(|mesh| mesh.weights()))
            .unwrap_or_default()
            .to_vec();
        model.nodes.push(Node {
            parent: *parent,
            translation: translation.into(),
            rotation: Quat::from_array(rotation).normalize(),
            scale: scale.into(),
            weights,
            ..Node::default()
        });
    }
    for skin in document.skins() {
        let binds = skin
            .inverse_bind_matrices()
            .map(|accessor| buffers.floats::<16>(&accessor))
            .transpose()?
            .unwrap_or_default();
        let bind = |index: usize| binds.get(index).map_or(Mat4::IDENTITY, Mat4::from_cols_array);
        model.skins.push(Skin(
            skin.joints()
                .enumerate()
                .map(|(index, joint)| (places[joint.index()], bind(index)))
                .collect(),
        ));
    }

    let scene = document.default_scene().or(document.scenes().next());
    let mut is_shown: Vec<_> = order.iter().map(|_| scene.is_none()).collect();
    scene
        .iter()
        .flat_map(gltf::Scene::nodes)
        .for_each(|node| is_shown[places[node.index()]] = true);
    let mut geometries = HashMap::new();
    let mut vertices = 0;
    for (place, (node, parent)) in order.iter().enumerate() {
        is_shown[place] |= parent.is_some_and(|parent| is_shown[parent]);
        let Some(mesh) = node.mesh().filter(|_| is_shown[place]) else { continue };
        for primitive in mesh.primitives() {
            let geometry: Arc<Geometry> = match geometries.get(&(mesh.index(), primitive.index())) {
                Some(geometry) => Arc::clone(geometry),
                None => Arc::new(
                    geometry(&primitive, &buffers)
                        .map_err(|why| format!("in mesh {}: {why}", mesh.index()))?,
                ),
            };
            geometries.insert((mesh.index(), primitive.index()), geometry.clone());
            vertices += geometry.vertices.len();
            super::check_size(vertices)?;
            let skin =
                node.skin().map(|skin| skin.index()).filter(|_| !geometry.influences.is_empty());
            let mut used = geometry
                .influences
                .iter()
                .flatten()
                .flat_map(|(joints, weights)| joints.iter().zip(weights));
            if skin.is_some_and(|skin| {
                used.any(|(&joint, &weight)| {
                    weight > 0.0 && usize::from(joint) >= model.skins[skin].0.len()
                })
            }) {
                return Err(format!(
                    "a vertex of mesh {} names a joint that its skin lacks",
                    mesh.index()
                ));
            }
            let material = primitive.material().index().unwrap_or(model.materials.len() - 1);
            model.primitives.extend((!geometry.indices.is_empty()).then_some(Primitive {
                geometry,
                material,
                node: place,
                skin,
            }));
        }
    }
    model.animations = document
        .animations()
        .map(|source| animation(&source, &buffers, &places))
        .collect::<Result<_, _>>()?;
    Ok(model)
}

type Ordered<'a> = Vec<(gltf::Node<'a>, Option<usize>)>;

/// The nodes with each after its parent, and for each node of the file its place among them.
fn order_nodes(document: &gltf::Document) -> Result<(Ordered<'_>, Vec<usize>), String> {
    let mut parents = vec![0; document.nodes().len()];
    document.nodes().flat_map(|node| node.children()).for_each(|child| parents[child.index()] += 1);
    let mut order: Ordered = document
        .nodes()
        .filter(|node| parents[node.index()] == 0)
        .map(|node| (node, None))
        .collect();
    let mut places = vec![0; parents.len()];
    let is_tree = parents.iter().all(|&count| count <= 1);
    let mut place = 0;
    while let Some((node, _)) = order.get(place).cloned().filter(|_| is_tree) {
        places[node.index()] = place;
        order.extend(node.children().map(|child| (child, Some(place))));
        place += 1;
    }
    (place == places.len())
        .then_some((order, places))
        .ok_or_else(|| "its nodes do not form a tree".to_owned())
}

fn geometry(primitive: &gltf::Primitive, buffers: &Buffers) -> Result<Geometry, String> {
    let positions = buffers
        .floats(&primitive.get(&Semantic::Positions).ok_or("a primitive has no positions")?)?;
    let count = positions.len();
    fn attribute<const N: usize>(
        buffers: &Buffers,
        accessor: Option<gltf::Accessor>,
        count: usize,
    ) -> Result<Vec<[f32; N]>, String> {
        match accessor {
            Some(accessor) if accessor.count() != count => Err(format!(
                "accessor {} has {} elements for {count} vertices",
                accessor.index(),
                accessor.count()
            )),
            Some(accessor) => buffers.floats(&accessor),
            None => Ok(Vec::new()),
        }
    }
    let mut vertices: Vec<_> = positions.into_iter().map(Vertex::at).collect();
    macro_rules! fill {
        ($field:ident, $semantic:expr) => {
            vertices
                .iter_mut()
                .zip(attribute(buffers, primitive.get(&$semantic), count)?)
                .for_each(|(vertex, value)| vertex.$field = value)
        };
    }
    fill!(normal, Semantic::Normals);
    fill!(tangent, Semantic::Tangents);
    fill!(uv, Semantic::TexCoords(0));
    fill!(uv_second, Semantic::TexCoords(1));
    fill!(color, Semantic::Colors(0));

    let listed: Vec<u32> = match primitive.indices() {
        Some(accessor) => {
            buffers.numbers(&accessor)?.into_iter().map(|index| index as u32).collect()
        }
        None => (0..count as u32).collect(),
    };
    if let Some(index) = listed.iter().find(|&&index| index as usize >= count) {
        return Err(format!("the index {index} is past its {count} vertices"));
    }
    let triangles = 0..listed.len().saturating_sub(2);
    let indices = match primitive.mode() {
        Mode::Triangles => listed[..listed.len() / 3 * 3].to_vec(),
        Mode::TriangleStrip => triangles
            .flat_map(|i| [listed[i], listed[i + 1 + i % 2], listed[i + 2 - i % 2]])
            .collect(),
        Mode::TriangleFan => {
            triangles.flat_map(|i| [listed[i + 1], listed[i + 2], listed[0]]).collect()
        }
        Mode::Points => return Err("the primitive mode POINTS is not supported".to_owned()),
        Mode::Lines => return Err("the primitive mode LINES is not supported".to_owned()),
        Mode::LineLoop => return Err("the primitive mode LINE_LOOP is not supported".to_owned()),
        Mode::LineStrip => return Err("the primitive mode LINE_STRIP is not supported".to_owned()),
    };
    let mut geometry = Geometry { vertices, indices, ..Geometry::default() };
    for (joints, weights) in (0..).map_while(|set| {
        primitive.get(&Semantic::Joints(set)).zip(primitive.get(&Semantic::Weights(set)))
    }) {
        let joints = attribute::<4>(buffers, Some(joints), count)?
            .into_iter()
            .map(|joints| joints.map(|joint| joint as u16));
        geometry.influences.push(joints.zip(attribute(buffers, Some(weights), count)?).collect());
    }
    for target in primitive.morph_targets() {
        let [positions, normals, tangents] =
            [target.positions(), target.normals(), target.tangents()]
                .map(|a| attribute(buffers, a, count));
        geometry.morph_targets.push(MorphTarget {
            positions: positions?,
            normals: normals?,
            tangents: tangents?,
        });
    }
    let has_normals = primitive.get(&Semantic::Normals).is_some();
    if !has_normals {
        geometry.add_flat_normals();
    }
    if !has_normals || primitive.get(&Semantic::Tangents).is_none() {
        geometry.add_tangents();
    }
    Ok(geometry)
}

fn animation(
    source: &gltf::Animation,
    buffers: &Buffers,
    places: &[usize],
) -> Result<Animation, String> {
    use gltf::animation as from;
    let floats = |accessor: gltf::Accessor| {
        Ok::<_, String>(
            buffers.numbers(&accessor)?.into_iter().map(|number| number as f32).collect(),
        )
    };
    let channel = |source_channel: from::Channel| {
        let (sampler, target) = (source_channel.sampler(), source_channel.target());
        let channel = Channel {
            node: places[target.node().index()],
            property: match target.property() {
                from::Property::Translation => Property::Translation,
                from::Property::Rotation => Property::Rotation,
                from::Property::Scale => Property::Scale,
                from::Property::MorphTargetWeights => Property::Weights,
            },
            interpolation: match sampler.interpolation() {
                from::Interpolation::Step => Interpolation::Step,
                from::Interpolation::Linear => Interpolation::Linear,
                from::Interpolation::CubicSpline => Interpolation::CubicSpline,
            },
            times: floats(sampler.input())?,
            values: floats(sampler.output())?,
        };
        channel.is_consistent().then_some(channel).ok_or_else(|| {
            format!("a channel of animation {} has the wrong number of values", source.index())
        })
    };
    let name = source.name().map_or_else(|| source.index().to_string(), str::to_owned);
    Ok(Animation { name, channels: source.channels().map(channel).collect::<Result<_, _>>()? })
}
