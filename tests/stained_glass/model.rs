//! Writes small glTF models of level squares.

use serde_json::{Value as Json, json};

use crate::support::Sandbox;

pub type Point = [f64; 3];

pub const RED: [f64; 4] = [1.0, 0.0, 0.0, 0.5];
pub const BLUE: [f64; 4] = [0.0, 0.0, 1.0, 0.5];
/// The one texel of a `textured` square, in sRGB. Linear, it is (1, 0.5029, 0.2159, 0.6).
const TEXEL: [u8; 4] = [255, 188, 128, 153];

#[derive(Clone)]
pub struct Square {
    center: Point,
    side: f64,
    material: Json,
    tint: [f64; 4],
    is_skinned: bool,
}

impl Square {
    fn new(mode: &str, color: [f64; 4]) -> Self {
        let surface = json!({ "baseColorFactor": color, "metallicFactor": 0 });
        let material = json!({ "alphaMode": mode, "pbrMetallicRoughness": surface });
        Self { center: [0.0; 3], side: 0.9, material, tint: [1.0; 4], is_skinned: false }
    }

    pub fn wall() -> Self {
        Self::new("OPAQUE", [1.0; 4])
    }

    pub fn pane(color: [f64; 4]) -> Self {
        Self::new("BLEND", color)
    }

    /// It is red, and has glTF's default cutoff of 0.5.
    pub fn mask(alpha: f64) -> Self {
        Self::new("MASK", [1.0, 0.0, 0.0, alpha])
    }

    pub fn at(self, center: Point) -> Self {
        Self { center, ..self }
    }

    pub fn side(self, side: f64) -> Self {
        Self { side, ..self }
    }

    pub fn tinted(self, tint: [f64; 4]) -> Self {
        Self { tint, ..self }
    }

    pub fn textured(mut self) -> Self {
        self.material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
        self
    }

    /// Emissive and full-bright.
    pub fn glowing(mut self) -> Self {
        self.material["emissiveFactor"] = json!([1, 1, 1]);
        self.material["extensions"] = json!({ "KHR_materials_unlit": {} });
        self
    }

    /// On a joint that slides along +x by a unit each second, for two seconds.
    pub fn skinned(self) -> Self {
        Self { is_skinned: true, ..self }
    }
}

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Json>,
    accessors: Vec<Json>,
}

impl Buffer {
    fn add(&mut self, bytes: &[u8], mut accessor: Json) -> usize {
        accessor["bufferView"] = self.views.len().into();
        self.views.push(
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() }),
        );
        self.bytes.extend(bytes);
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    fn floats<const N: usize>(&mut self, rows: &[[f64; N]]) -> usize {
        let bytes: Vec<_> =
            rows.as_flattened().iter().flat_map(|&x| (x as f32).to_le_bytes()).collect();
        let bound = |pick: fn(f64, f64) -> f64| -> Vec<_> {
            (0..N).map(|axis| rows.iter().map(|row| row[axis]).reduce(pick)).collect()
        };
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1];
        let accessor = json!({
            "componentType": 5126, "type": kind, "count": rows.len(),
            "min": bound(f64::min), "max": bound(f64::max),
        });
        self.add(&bytes, accessor)
    }

    fn attributes(&mut self, square: &Square) -> Json {
        let ([x, y, z], half) = (square.center, square.side / 2.0);
        let corners = [[-1., -1.], [-1., 1.], [1., 1.], [-1., -1.], [1., 1.], [1., -1.]];
        let mut attributes = json!({
            "POSITION": self.floats(&corners.map(|[u, v]| [x + u * half, y, z + v * half])),
            "TEXCOORD_0": self.floats(&corners),
            "COLOR_0": self.floats(&[square.tint; 6]),
        });
        if square.is_skinned {
            let joints = json!({ "componentType": 5121, "type": "VEC4", "count": 6 });
            attributes["JOINTS_0"] = self.add(&[0; 24], joints).into();
            attributes["WEIGHTS_0"] = self.floats(&[[1.0, 0.0, 0.0, 0.0]; 6]).into();
        }
        attributes
    }
}

/// Writes `NAME.gltf` and the files that it names.
pub fn write(sandbox: &Sandbox, name: &str, squares: &[Square]) {
    let mut buffer = Buffer::default();
    let (mut nodes, mut meshes) = (vec![json!({})], Vec::new());
    for (index, square) in squares.iter().enumerate() {
        let primitive = json!({ "attributes": buffer.attributes(square), "material": index });
        meshes.push(json!({ "primitives": [primitive] }));
        nodes.push(json!({ "mesh": index }));
        if square.is_skinned {
            nodes[index + 1]["skin"] = 0.into();
        }
    }
    let slide = json!({
        "input": buffer.floats(&[[0.0], [2.0]]),
        "output": buffer.floats(&[[0.0; 3], [2.0, 0.0, 0.0]]),
    });
    let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "translation" } });
    let document = json!({
        "asset": { "version": "2.0" },
        "extensionsUsed": ["KHR_materials_unlit"],
        "scenes": [{ "nodes": Vec::from_iter(0..nodes.len()) }],
        "nodes": nodes,
        "meshes": meshes,
        "materials": Vec::from_iter(squares.iter().map(|square| &square.material)),
        "skins": [{ "joints": [0] }],
        "animations": [{ "samplers": [slide], "channels": [channel] }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "texel.png" }],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{ "uri": format!("{name}.bin"), "byteLength": buffer.bytes.len() }],
    });
    sandbox.write(&format!("{name}.gltf"), document.to_string());
    sandbox.write(&format!("{name}.bin"), buffer.bytes);
    image::RgbaImage::from_pixel(1, 1, TEXEL.into()).save(sandbox.path("texel.png")).unwrap();
}
