//! Images and models in memory, whatever file they came from.

mod animation;
mod geometry;
mod keyframes;
mod material;
mod model;
mod shapes;

pub use animation::{Animation, Channel, Interpolation, Property};
pub use geometry::{Geometry, MorphTarget, Vertex};
pub use keyframes::{Between, DIRECTIONS, Keyframe, Keyframes};
pub use material::{AlphaMode, Material, MaterialTexture, TextureSlot};
pub use model::{Mesh, Model, Node, Primitive, Skin};

/// RGBA, top row first.
#[derive(Clone, Debug, PartialEq)]
pub enum Pixels {
    Bytes(Vec<u8>),
    Floats(Vec<f32>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub size: [u32; 2],
    pub pixels: Pixels,
    /// Whether the file stored whole numbers, which are sRGB unless they are known to be data.
    pub is_integer: bool,
    pub digest: u64,
}

impl Image {
    pub fn new(size: [u32; 2], pixels: Pixels, is_integer: bool) -> Self {
        Self {
            digest: halflight_compiler::digest(&(size, pixels.as_bytes())),
            size,
            pixels,
            is_integer,
        }
    }

    /// Stands in for a texture that nothing supplies: `layers` squares, one above the other.
    pub fn checker(layers: u32) -> Self {
        const SIDE: u32 = 256;
        let texel = |at: u32| {
            let grey = if (at % SIDE / 32 + at / SIDE / 32).is_multiple_of(2) { 200 } else { 90 };
            [grey, grey, grey, 255]
        };
        Self::new(
            [SIDE, SIDE * layers],
            Pixels::Bytes((0..SIDE * SIDE * layers).flat_map(texel).collect()),
            true,
        )
    }
}

impl Pixels {
    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Floats(floats) => bytemuck::cast_slice(floats),
        }
    }
}
