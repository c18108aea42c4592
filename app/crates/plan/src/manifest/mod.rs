//! `scene.toml` as it is written. The doc comments here become the published JSON Schema.

mod forms;
mod pass;

use std::collections::BTreeMap;

use halflight_compiler::Defines;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use wgpu_types::{CompareFunction, TextureFormat};

pub use forms::{Many, Number, Short};
pub use pass::*;

use crate::CameraKind;

pub const VERSION: i64 = 1;

/// The form of a table of defines, for schemas.
#[derive(JsonSchema)]
#[serde(untagged)]
pub enum DefineSchema {
    Flag(bool),
    Number(i32),
}

/// A Halflight scene.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    /// The format's version: 1.
    pub version: u32,
    /// The texture that the viewport shows. By default, the first colour target of the last pass.
    pub output: Option<String>,
    /// The length of the time slider, in seconds.
    pub duration: Option<f64>,
    /// How many loop iterations one invocation may run.
    pub loop_budget: Option<u32>,
    /// Shader defines for every pass.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, DefineSchema>")]
    pub defines: Defines,
    /// Values that replace the ones in the source.
    #[serde(default)]
    pub constants: IndexMap<String, serde_json::Value>,
    /// Which frame value each field of your own uniforms takes: `view.time = "time"`.
    #[serde(default)]
    pub uniforms: IndexMap<String, serde_json::Value>,
    #[serde(default)]
    pub camera: Camera,
    #[serde(default)]
    pub textures: IndexMap<String, Texture>,
    #[serde(default)]
    pub samplers: IndexMap<String, Sampler>,
    #[serde(default)]
    pub buffers: IndexMap<String, Buffer>,
    #[serde(default)]
    pub meshes: IndexMap<String, Mesh>,
    /// They run in this order.
    pub passes: Vec<Pass>,
}

/// The camera that the scene starts with.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Camera {
    #[serde(default)]
    pub kind: CameraKind,
    pub position: Option<[f32; 3]>,
    pub target: Option<[f32; 3]>,
    /// The vertical field of view, in degrees.
    pub fov: Option<f32>,
    /// How many world units a 2D camera sees from top to bottom.
    pub height: Option<f32>,
    pub near: Option<f32>,
    pub far: Option<f32>,
    /// Depth 1 at the near plane and 0 at the far one.
    #[serde(default)]
    pub reversed_z: bool,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, serde::Serialize, JsonSchema,
)]
pub enum Dimension {
    #[default]
    #[serde(rename = "2d")]
    Flat,
    #[serde(rename = "cube")]
    Cube,
    #[serde(rename = "3d")]
    Volume,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ColorSpace {
    Srgb,
    Linear,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Texture {
    /// WebGPU's name for it: `rgba16float`, `depth32float`. A file brings its own.
    #[serde(default, deserialize_with = "forms::texture_format")]
    #[schemars(with = "Option<String>")]
    pub format: Option<TextureFormat>,
    /// Width and height, and depth for `3d`. By default, the viewport's size.
    pub size: Option<Many<Number>>,
    /// A size relative to the viewport's.
    pub scale: Option<Number>,
    #[serde(default)]
    pub dimension: Dimension,
    /// The length of an array of 2D textures or of cubes.
    pub layers: Option<Number>,
    /// A count, or "all".
    pub mips: Option<Number>,
    /// Samples per texel, for MSAA.
    pub samples: Option<Number>,
    /// What it holds before anything writes it.
    pub initial: Option<Many<Number>>,
    /// A PNG, JPEG, HDR or EXR file. Layers, faces and slices are stacked top to bottom.
    pub file: Option<String>,
    /// How the file's numbers are read. With no file, `srgb` shows the numbers as they are.
    pub color_space: Option<ColorSpace>,
    /// `false` starts every frame from the initial value, even if it is read before it is written.
    pub history: Option<bool>,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, serde::Serialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Filter {
    #[default]
    Linear,
    Nearest,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, serde::Serialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Address {
    #[default]
    Clamp,
    Repeat,
    Mirror,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sampler {
    #[serde(default)]
    pub filter: Filter,
    /// Between mips. By default, the same as `filter`.
    pub mip_filter: Option<Filter>,
    /// One for all axes, or one for each.
    #[serde(default)]
    pub address: Many<Address>,
    /// Makes it a comparison sampler: `less-equal`, `greater` and so on.
    #[schemars(with = "Option<String>")]
    pub compare: Option<CompareFunction>,
    /// From 1 to 16.
    pub anisotropy: Option<u16>,
}

/// A buffer takes its size from the WGSL type of the variables that bind it, and starts as zeros.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Buffer {
    /// The length of the `array<T>` that the type ends in.
    pub count: Option<Number>,
    /// `false` starts every frame from zeros, even if it is read before it is written.
    pub history: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum BuiltInShape {
    Quad,
    Plane,
    Cube,
    Sphere,
    Cylinder,
    Cone,
    Torus,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mesh {
    /// An OBJ, glTF, GLB, MDL or MD2 file.
    pub file: Option<String>,
    pub shape: Option<BuiltInShape>,
    /// How finely a shape is divided.
    pub segments: Option<Number>,
    /// The animation's name, or "none". By default, the file's first.
    pub animation: Option<String>,
    /// How fast the animation plays.
    pub speed: Option<Number>,
    /// Centres the model, stands it on y = 0, and scales its longest side to this.
    pub fit: Option<Number>,
    /// One factor, or one for each axis.
    pub scale: Option<Many<Number>>,
    /// Degrees about X, then Y, then Z.
    pub rotate: Option<Many<Number>>,
    pub translate: Option<Many<Number>>,
    /// Which of an MDL or MD2 model's skins, from 0.
    pub skin: Option<Number>,
    /// Goes over each of the mesh's own materials.
    #[serde(default)]
    pub material: Material,
    /// Whether the rays of `halflight::ray` meet it.
    pub traced: Option<Number>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Material {
    /// Linear red, green and blue, and perhaps alpha.
    pub base_color: Option<Many<Number>>,
    /// An image for the base colour.
    pub texture: Option<String>,
    pub alpha: Option<crate::asset::AlphaMode>,
    pub alpha_cutoff: Option<Number>,
    pub emissive: Option<Many<Number>>,
    pub metallic: Option<Number>,
    pub roughness: Option<Number>,
}
