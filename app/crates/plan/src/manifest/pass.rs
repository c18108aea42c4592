//! One `[[passes]]` table.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use wgpu_types::{
    BlendComponent, BlendFactor, BlendOperation, CompareFunction, FrontFace, PrimitiveTopology,
    StencilOperation,
};

use super::{Many, Number, Short};
use crate::asset::AlphaMode;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pass {
    /// By default, the shader's.
    pub name: Option<String>,
    /// A file, or a module's import path.
    pub shader: String,
    /// Each `NAME` or `NAME=VALUE`.
    #[serde(default)]
    pub defines: Many<String>,
    /// Files that a GLSL shader is read after.
    #[serde(default)]
    pub prelude: Many<String>,
    /// A file; or an entry point, where the shader has several of the stage.
    pub vertex: Option<Short<Entry>>,
    /// "none" draws depth only, even if the shader has a fragment entry.
    pub fragment: Option<Short<Entry>>,
    pub compute: Option<Short<Entry>>,
    /// The pass runs only while this is true.
    pub when: Option<Number>,
    pub repeat: Option<Repeat>,
    /// The resource for a variable that does not have the resource's own name, or for part of one.
    #[serde(default)]
    pub bind: IndexMap<String, Short<View>>,
    /// What to draw. With neither this nor `dispatch`, the pass covers its targets.
    pub draw: Option<Draw>,
    pub dispatch: Option<Dispatch>,
    /// Up to 8 targets, in the order of the fragment entry's locations.
    #[serde(default)]
    pub color: Many<Short<Color>>,
    pub depth: Option<Short<Depth>>,
    pub stencil: Option<Stencil>,
    #[serde(default)]
    pub cull: Cull,
    /// `ccw` or `cw`.
    #[serde(default)]
    #[schemars(with = "Option<String>")]
    pub front_face: FrontFace,
    /// `triangle-list`, `triangle-strip`, `line-list`, `line-strip` or `point-list`.
    #[serde(default)]
    #[schemars(with = "Option<String>")]
    pub topology: PrimitiveTopology,
    /// Left, top, width and height, in texels.
    pub viewport: Option<Many<Number>>,
    #[serde(default)]
    pub alpha_to_coverage: bool,
    /// The colour of the `constant` blend factors.
    pub blend_constant: Option<Many<Number>>,
}

/// Lets a table be written as just one of its strings.
macro_rules! shorthand {
    ($table:ident, $field:ident) => {
        impl From<String> for $table {
            fn from(name: String) -> Self {
                Self { $field: name.into(), ..Default::default() }
            }
        }
    };
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub entry: Option<String>,
    /// Where the entry point is not in the pass's shader.
    pub shader: Option<String>,
    /// Use that one only if the pass's shader has no entry point of the stage.
    #[serde(default)]
    pub unless_own: bool,
}

impl From<String> for Entry {
    fn from(name: String) -> Self {
        let is_file = halflight_compiler::Language::of(&name).is_some();
        Self {
            entry: (!is_file).then(|| name.clone()),
            shader: is_file.then_some(name),
            unless_own: false,
        }
    }
}

/// Runs a pass several times. Shaders read `frame.pass_index`, and expressions `index`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Repeat {
    pub count: Option<Number>,
    /// Once for each layer, face or slice of this texture.
    pub layers: Option<String>,
    /// Once for each mip of this texture.
    pub mips: Option<String>,
    /// Once for each tile of a grid of so many columns and rows over the target.
    pub tiles: Option<Many<Number>>,
    /// The first index.
    pub from: Option<Number>,
    /// From the last index down.
    #[serde(default)]
    pub reverse: bool,
}

/// A resource, or one layer or mip of a texture.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct View {
    pub texture: String,
    pub layer: Option<Number>,
    pub mip: Option<Number>,
}
shorthand!(View, texture);

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Draw {
    /// For a draw with no vertex buffer.
    pub vertices: Option<Number>,
    pub instances: Option<Number>,
    /// One mesh, or several to draw in turn.
    #[serde(default)]
    pub mesh: Many<String>,
    /// Only the mesh's primitives with these alpha modes.
    #[serde(default)]
    pub alpha: Many<AlphaMode>,
    /// Only the skinned primitives, or only the others.
    pub skinned: Option<bool>,
    /// The attribute for a vertex input that does not have the attribute's own name.
    #[serde(default)]
    pub attributes: IndexMap<String, String>,
    /// A buffer that holds the draw's arguments.
    pub indirect: Option<String>,
    /// Where they are in it, in bytes.
    pub offset: Option<Number>,
}

/// One of `workgroups`, `threads`, `cover` and `indirect`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Dispatch {
    pub workgroups: Option<Many<Number>>,
    /// Invocations, rounded up to whole workgroups.
    pub threads: Option<Many<Number>>,
    /// An invocation for each texel of this texture.
    pub cover: Option<String>,
    /// A buffer that holds the three workgroup counts.
    pub indirect: Option<String>,
    /// Where they are in it, in bytes.
    pub offset: Option<Number>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Color {
    pub texture: String,
    pub layer: Option<Number>,
    pub mip: Option<Number>,
    /// Clears to this. By default a frame's first writer clears to the initial value.
    pub clear: Option<Many<Number>>,
    /// Keeps what is there, from the last frame if nothing has written it in this one.
    #[serde(default)]
    pub keep: bool,
    /// `replace`, `alpha`, `premultiplied`, `add`, `multiply`, `min`, `max`, or a table.
    pub blend: Option<Short<Blend>>,
    /// The channels that are written: "rgba".
    pub write: Option<String>,
    /// The texture that a multisampled target is resolved into.
    pub resolve: Option<Short<View>>,
}
shorthand!(Color, texture);

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Blend {
    pub color: Equation,
    /// By default, the same as `color`.
    pub alpha: Option<Equation>,
}

/// WebGPU's names: `{ src = "src-alpha", dst = "one-minus-src-alpha", op = "add" }`.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Equation {
    #[schemars(with = "String")]
    pub src: BlendFactor,
    #[schemars(with = "String")]
    pub dst: BlendFactor,
    #[serde(default)]
    #[schemars(with = "Option<String>")]
    pub op: BlendOperation,
}

impl From<Equation> for BlendComponent {
    fn from(Equation { src, dst, op }: Equation) -> Self {
        Self { src_factor: src, dst_factor: dst, operation: op }
    }
}

impl TryFrom<String> for Blend {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        use BlendFactor::{Dst, One, OneMinusSrcAlpha, SrcAlpha, Zero};
        use BlendOperation::{Add, Max, Min};
        let over = Equation { src: One, dst: OneMinusSrcAlpha, op: Add };
        let (src, dst, op) = match name.as_str() {
            "alpha" => {
                return Ok(Self { color: Equation { src: SrcAlpha, ..over }, alpha: Some(over) });
            }
            "replace" => (One, Zero, Add),
            "premultiplied" => (One, OneMinusSrcAlpha, Add),
            "add" => (One, One, Add),
            "multiply" => (Dst, Zero, Add),
            "min" => (One, One, Min),
            "max" => (One, One, Max),
            _ => {
                let known = "`replace`, `alpha`, `premultiplied`, `add`, `multiply`, `min`, `max`";
                return Err(format!("unknown value `{name}`, expected one of {known}"));
            }
        };
        Ok(Self { color: Equation { src, dst, op }, alpha: None })
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Depth {
    pub texture: String,
    pub layer: Option<Number>,
    pub mip: Option<Number>,
    /// By default `less-equal`, or `greater-equal` where the depth is cleared to 0.
    #[schemars(with = "Option<String>")]
    pub compare: Option<CompareFunction>,
    /// `false` only tests, and lets the pass read the texture as well.
    pub write: Option<bool>,
    pub clear: Option<Number>,
    #[serde(default)]
    pub keep: bool,
    pub bias: Option<Bias>,
}
shorthand!(Depth, texture);

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bias {
    /// In units of the depth format's precision.
    pub constant: Option<Number>,
    pub slope: Option<Number>,
    pub clamp: Option<Number>,
}

/// Uses the stencil of the pass's depth texture. Operations have WebGPU's names.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stencil {
    #[schemars(with = "Option<String>")]
    pub compare: Option<CompareFunction>,
    #[schemars(with = "Option<String>")]
    pub pass: Option<StencilOperation>,
    #[schemars(with = "Option<String>")]
    pub fail: Option<StencilOperation>,
    #[schemars(with = "Option<String>")]
    pub depth_fail: Option<StencilOperation>,
    /// What differs for back faces.
    pub back: Option<StencilFace>,
    pub reference: Option<Number>,
    pub read_mask: Option<u8>,
    pub write_mask: Option<u8>,
    pub clear: Option<Number>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StencilFace {
    #[schemars(with = "Option<String>")]
    pub compare: Option<CompareFunction>,
    #[schemars(with = "Option<String>")]
    pub pass: Option<StencilOperation>,
    #[schemars(with = "Option<String>")]
    pub fail: Option<StencilOperation>,
    #[schemars(with = "Option<String>")]
    pub depth_fail: Option<StencilOperation>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Cull {
    #[default]
    None,
    Back,
    Front,
}
