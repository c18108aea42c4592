//! The base colour textures of the traced meshes, side by side in one image.

use std::collections::{BTreeMap, HashMap};

use halflight_compiler::digest;

use crate::asset::{Image, MaterialTexture, Mesh, Pixels, TextureSlot};
use crate::manifest::Address;

/// Textures are halved, the largest first, until they fit in a square of this side.
const SIDE: u32 = 4096;
/// Left, top, width and height, in texels.
type Tile = [u32; 4];
/// What a material with no texture reads.
const WHITE: Tile = [1, 1, 1, 1];

pub struct Atlas {
    pub size: [u32; 2],
    /// sRGB-encoded RGBA.
    pub texels: Vec<[u8; 4]>,
    tiles: HashMap<u64, Tile>,
}

fn key(texture: &MaterialTexture) -> u64 {
    digest(&(texture.image.digest, texture.sampler.address))
}

fn textures<'a>(meshes: &[&'a Mesh]) -> BTreeMap<u64, &'a MaterialTexture> {
    let materials = meshes.iter().flat_map(|mesh| &mesh.materials);
    let own = materials.flat_map(|material| &material.textures[TextureSlot::BaseColor as usize]);
    own.map(|texture| (key(texture), texture)).collect()
}

impl Atlas {
    /// Equal where the atlases are.
    pub fn digest(meshes: &[&Mesh]) -> u64 {
        digest(&Vec::from_iter(textures(meshes).into_keys()))
    }

    pub fn new(meshes: &[&Mesh]) -> Self {
        let mut textures = Vec::from_iter(textures(meshes).into_values());
        textures.sort_by_key(|texture| std::cmp::Reverse(texture.image.size[1]));
        let limits = std::iter::successors(Some(SIDE / 2), |&side| (side > 1).then_some(side / 2));
        let tiles = limits.map(|longest| shelve(&textures, longest));
        let bottom = |tile: &Tile| tile[1] + tile[3] + 1;
        let fits = |tiles: &Vec<Tile>| tiles.iter().all(|tile| bottom(tile) <= SIDE);
        let tiles = tiles.into_iter().find(fits).unwrap_or_default();
        let all = || tiles.iter().chain([&WHITE]);
        let size = [all().map(|tile| tile[0] + tile[2] + 1).max(), all().map(bottom).max()]
            .map(Option::unwrap_or_default);
        let mut atlas = Self {
            size,
            texels: vec![[255; 4]; size[0] as usize * size[1] as usize],
            tiles: HashMap::new(),
        };
        textures.iter().zip(tiles).for_each(|(texture, tile)| atlas.paint(texture, tile));
        atlas
    }

    pub(super) fn tile(&self, texture: Option<&MaterialTexture>) -> Tile {
        texture.and_then(|texture| self.tiles.get(&key(texture))).copied().unwrap_or(WHITE)
    }

    /// Fills the tile and its rim.
    fn paint(&mut self, texture: &MaterialTexture, tile @ [left, top, width, height]: Tile) {
        let inside = |axis: usize, with_rim: u32| match texture.sampler.address[axis] {
            Address::Repeat => (with_rim + tile[2 + axis] - 1) % tile[2 + axis],
            _ => with_rim.clamp(1, tile[2 + axis]) - 1,
        };
        for y in 0..height + 2 {
            let row = (top - 1 + y) as usize * self.size[0] as usize + left as usize - 1;
            for x in 0..width + 2 {
                self.texels[row + x as usize] =
                    mean(&texture.image, [inside(0, x), inside(1, y)], [width, height]);
            }
        }
        self.tiles.insert(key(texture), tile);
    }
}

/// Lays the textures out in rows, each with a rim of one texel and no side over `longest`.
fn shelve(textures: &[&MaterialTexture], longest: u32) -> Vec<Tile> {
    let (mut left, mut top, mut bottom) = (WHITE[2] + 2, 0, WHITE[3] + 2);
    let place = |texture: &&MaterialTexture| {
        let size = texture.image.size;
        let [width, height] =
            size.map(|side| side.div_ceil(size[0].max(size[1]).div_ceil(longest)));
        if left + width + 2 > SIDE {
            (left, top) = (0, bottom);
        }
        let tile = [left + 1, top + 1, width, height];
        (left, bottom) = (left + width + 2, bottom.max(top + height + 2));
        tile
    };
    textures.iter().map(place).collect()
}

/// One texel of the image, were it of `size`.
fn mean(image: &Image, at: [u32; 2], size: [u32; 2]) -> [u8; 4] {
    let [columns, rows] = [0, 1].map(|axis| {
        let edge = |at: u32| at as usize * image.size[axis] as usize / size[axis] as usize;
        edge(at[axis])..edge(at[axis] + 1)
    });
    let (mut sums, count) = ([0.0; 4], (columns.len() * rows.len()) as f32);
    for texel in rows.flat_map(|y| columns.clone().map(move |x| y * image.size[0] as usize + x)) {
        for (channel, sum) in sums.iter_mut().enumerate() {
            *sum += match &image.pixels {
                Pixels::Bytes(bytes) => f32::from(bytes[4 * texel + channel]),
                Pixels::Floats(floats) => {
                    let value = floats[4 * texel + channel];
                    255.0
                        * if image.is_integer || channel == 3 { value } else { encode_srgb(value) }
                }
            };
        }
    }
    sums.map(|sum| (sum / count).round() as u8)
}

fn encode_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
