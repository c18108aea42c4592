//! What MDL and MD2 have in common: little-endian fields, packed poses, and runs of frames.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;
use halflight_plan::Sampler;
use halflight_plan::asset::{
    Animation, Between, Channel, DIRECTIONS, Geometry, Image, Interpolation, Keyframe, Keyframes,
    Material, MaterialTexture, Model, Node, Primitive, Property, Vertex,
};
use halflight_plan::manifest::Address;

/// How long a frame lasts where the file does not say.
const FRAME_SECONDS: f32 = 0.1;

/// The bytes that are yet to be read. Every list is a part of them, so no count in a file can make
/// an allocation larger than the file.
pub struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    /// `what` names the list in an error.
    pub fn take(&mut self, count: usize, each: usize, what: &str) -> Result<&'a [u8], String> {
        let (length, left) = (count.saturating_mul(each), self.0.len());
        self.0.split_off(..length).ok_or_else(|| {
            format!(
                "it ends in the middle of {what}: {length} bytes are needed, and {left} are left"
            )
        })
    }

    pub fn records<const N: usize>(
        &mut self,
        count: usize,
        what: &str,
    ) -> Result<&'a [[u8; N]], String> {
        Ok(self.take(count, N, what)?.as_chunks().0)
    }

    pub fn integer(&mut self, what: &str) -> Result<i32, String> {
        Ok(i32::from_le_bytes(self.records(1, what)?[0]))
    }

    /// An integer that is at least `least`.
    pub fn count(&mut self, least: usize, what: &str) -> Result<usize, String> {
        let number = self.integer(what)?;
        let count = usize::try_from(number).ok().filter(|&count| count >= least);
        count.ok_or_else(|| format!("{what} is {number}, and must be at least {least}"))
    }

    pub fn floats(&mut self, count: usize, what: &str) -> Result<Vec<f32>, String> {
        let floats: Vec<_> =
            self.records(count, what)?.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        let is_finite = floats.iter().all(|number| number.is_finite());
        is_finite.then_some(floats).ok_or_else(|| format!("a number in {what} is not finite"))
    }

    /// Text that ends at its first zero.
    pub fn name(&mut self, length: usize, what: &str) -> Result<String, String> {
        let text = self.take(length, 1, what)?.split(|&byte| byte == 0).next();
        Ok(String::from_utf8_lossy(text.unwrap_or_default()).into_owned())
    }

    /// A pose's name and its `count` vertices. `placement` is a scale and a translation.
    pub fn pose(&mut self, placement: &[f32], count: usize) -> Result<(String, Keyframe), String> {
        let name = self.name(16, "a frame")?;
        let packed = self.records::<4>(count, &format!("the frame `{name}`"))?.to_vec();
        if let Some([.., index]) = packed.iter().find(|it| usize::from(it[3]) >= DIRECTIONS.len()) {
            return Err(format!(
                "the frame `{name}` has the direction {index}, and there are only {}",
                DIRECTIONS.len()
            ));
        }
        let [scale, translation] = [0, 3].map(|at| Vec3::from_slice(&placement[at..]));
        Ok((name, Keyframe { scale, translation, packed }))
    }
}

/// An index into a list of `count` `things`, which a triangle holds.
pub fn checked_index(index: i32, count: usize, things: &str) -> Result<usize, String> {
    let checked = usize::try_from(index).ok().filter(|&index| index < count);
    checked.ok_or_else(|| format!("a triangle refers to number {index} of {count} {things}"))
}

/// A packed vertex, and its texture coordinates.
pub type Corner = (usize, [f32; 2]);

/// Gathers a file's frames into animations.
#[derive(Default)]
pub struct Frames {
    poses: Vec<Keyframe>,
    /// Each with its name, its first pose, and the time at which each of its poses ends.
    runs: Vec<(String, usize, Vec<f32>)>,
    /// In the name of the last frame, if its run may go on.
    number: Option<u32>,
}

/// `run12` is `run` and 12.
fn split_name(name: &str) -> (&str, u32) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem.trim_end_matches(['_', '-', '.', ' ']), name[stem.len()..].parse().unwrap_or_default())
}

impl Frames {
    /// A frame goes on from the last if only its number is greater. `pain104` to `pain201` is a
    /// jump to another animation.
    pub fn add(&mut self, (name, pose): (String, Keyframe)) {
        let (stem, number) = split_name(&name);
        let follows = self.number.replace(number).is_some_and(|last| {
            number.wrapping_sub(last) == 1 || number >= last && number / 100 == last / 100
        });
        match self.runs.last_mut().filter(|(name, ..)| follows && name == stem) {
            Some((.., ends)) => ends.push((ends.len() + 1) as f32 * FRAME_SECONDS),
            None => self.runs.push((stem.to_owned(), self.poses.len(), vec![FRAME_SECONDS])),
        }
        self.poses.push(pose);
    }

    /// An animation of its own, with the time at which each pose ends.
    pub fn add_group(&mut self, poses: Vec<(String, Keyframe)>, ends: Vec<f32>) {
        // Some exporters write each pose's length in place of its end.
        let ends = match ends[0] > 0.0 && ends.is_sorted_by(|a, b| a < b) {
            true => ends,
            false => {
                let length = if ends[0] > 0.0 { ends[0] } else { FRAME_SECONDS };
                (1..=ends.len()).map(|count| count as f32 * length).collect()
            }
        };
        self.runs.push((split_name(&poses[0].0).0.to_owned(), self.poses.len(), ends));
        self.poses.extend(poses.into_iter().map(|(_, pose)| pose));
        self.number = None;
    }

    fn animations(&self) -> Vec<Animation> {
        let mut uses = HashMap::new();
        let animation = |(stem, first, ends): &(String, usize, Vec<f32>)| {
            let stem = if stem.is_empty() { "frames" } else { stem };
            let nth = *uses.entry(stem.to_owned()).and_modify(|count| *count += 1).or_insert(1);
            let key = |at: usize| [at as f32, *first as f32, ends.len() as f32];
            Animation {
                name: if nth == 1 { stem.to_owned() } else { format!("{stem} {nth}") },
                channels: vec![Channel {
                    node: 0,
                    property: Property::Keyframes,
                    interpolation: Interpolation::Linear,
                    times: [0.0].into_iter().chain(ends.iter().copied()).collect(),
                    values: (0..=ends.len()).flat_map(key).collect(),
                }],
            }
        };
        self.runs.iter().map(animation).collect()
    }

    /// `triangles` wind clockwise. There is a material for each of `skins`, and at least one.
    pub fn into_model(
        self,
        triangles: &[[Corner; 3]],
        skins: Vec<Option<Image>>,
    ) -> Result<Model, String> {
        super::check_size(triangles.len() * 3)?;
        let animations = self.animations();
        let mut keyframes = Keyframes { frames: self.poses, sources: Vec::new() };
        let (mut geometry, mut known) = (Geometry::default(), HashMap::new());
        for (source, uv) in triangles.iter().flat_map(|&[a, b, c]| [a, c, b]) {
            let index = *known.entry((source, uv.map(f32::to_bits))).or_insert_with(|| {
                let index = geometry.vertices.len();
                keyframes.sources.push(source as u32);
                let vertex = Vertex { uv, uv_second: uv, ..Vertex::at([0.0; 3]) };
                geometry.vertices.push(keyframes.pose(index, vertex, Between::default()));
                index as u32
            });
            geometry.indices.push(index);
        }
        geometry.add_tangents();
        geometry.keyframes = Some(keyframes);
        let material = |skin: Option<Image>| {
            let sampler = Sampler { address: [Address::Repeat; 3], ..Sampler::default() };
            let texture = skin.map(|image| MaterialTexture::plain(Arc::new(image), sampler));
            Material { textures: [texture, None, None, None, None], ..Material::default() }
        };
        let mut materials: Vec<_> = skins.into_iter().map(material).collect();
        materials.resize_with(materials.len().max(1), Material::default);
        let geometry = Arc::new(geometry);
        Ok(Model {
            primitives: vec![Primitive { geometry, material: 0, node: 0, skin: None }],
            materials,
            nodes: vec![Node::default()],
            animations,
            ..Model::default()
        })
    }
}

/// Refuses what is not the format that begins with `magic`, by name where it is a known one.
pub fn check_format(
    fields: &mut Fields,
    name: &str,
    magic: &[u8; 4],
    version: i32,
) -> Result<(), String> {
    let other = match &fields.records::<4>(1, "the header")?[0] {
        found if found == magic => {
            return match fields.integer("the header")? {
                found if found == version => Ok(()),
                found => Err(format!("this is {name} version {found}; only {version} is read")),
            };
        }
        b"IDPO" => "a Quake MDL",
        b"IDP2" => "a Quake II MD2",
        b"IDP3" => "a Quake III MD3",
        b"IDST" | b"IDSQ" => "a Half-Life or Source model",
        b"RAPO" => "a Hexen II model",
        [b'M', b'D', b'L', b'2'..=b'7'] => "a 3D GameStudio model",
        _ => "of an unknown format",
    };
    Err(format!("this is {other}, not {name}, which begins with `{}`", magic.escape_ascii()))
}
