//! glTF's metallic-roughness material, which OBJ's is mapped onto.

use std::sync::Arc;

use halflight_compiler::Shape;

use super::Image;
use crate::Sampler;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum AlphaMode {
    Opaque,
    #[serde(alias = "masked")]
    Mask,
    #[serde(alias = "blended")]
    Blend,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureSlot {
    BaseColor,
    MetallicRoughness,
    Normal,
    Occlusion,
    Emissive,
}

impl TextureSlot {
    /// With what their variables' names begin with: `normal_texture`, `normal_sampler`.
    pub const ALL: [(Self, &str); 5] = [
        (Self::BaseColor, "base_color"),
        (Self::MetallicRoughness, "metallic_roughness"),
        (Self::Normal, "normal"),
        (Self::Occlusion, "occlusion"),
        (Self::Emissive, "emissive"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn is_color(self) -> bool {
        matches!(self, Self::BaseColor | Self::Emissive)
    }

    /// The value that leaves a material as it is, for one that has no texture here.
    pub fn neutral(self) -> [f64; 4] {
        if self == Self::Normal { [0.5, 0.5, 1.0, 1.0] } else { [1.0; 4] }
    }
}

#[derive(Clone, Debug)]
pub struct MaterialTexture {
    pub image: Arc<Image>,
    pub sampler: Sampler,
    /// 0 for `uv`, 1 for `uv_second`.
    pub uv_set: u32,
    pub transform: glam::Affine2,
}

impl MaterialTexture {
    /// Laid on by `uv` as it is.
    pub fn plain(image: Arc<Image>, sampler: Sampler) -> Self {
        Self { image, sampler, uv_set: 0, transform: glam::Affine2::IDENTITY }
    }
}

#[derive(Clone, Debug)]
pub struct Material {
    pub base_color: [f32; 4],
    pub emissive: [f32; 3],
    pub metallic: f32,
    pub roughness: f32,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub alpha_mode: AlphaMode,
    pub alpha_cutoff: f32,
    pub double_sided: bool,
    pub unlit: bool,
    /// In the order of [`TextureSlot::ALL`].
    pub textures: [Option<MaterialTexture>; 5],
}

/// Plain white plastic.
impl Default for Material {
    fn default() -> Self {
        Self {
            base_color: [1.0; 4],
            emissive: [0.0; 3],
            metallic: 0.0,
            roughness: 0.5,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            alpha_mode: AlphaMode::Opaque,
            alpha_cutoff: 0.5,
            double_sided: false,
            unlit: false,
            textures: Default::default(),
        }
    }
}

impl Material {
    /// Fills the fields of `halflight::mesh::Material` by name.
    pub fn bytes(&self, shape: &Shape, size: u64) -> Vec<u8> {
        let mut bytes = vec![0; size as usize];
        for field in shape.parts() {
            let numbers: Vec<_> = self.field(&field.name).into_iter().map(f64::from).collect();
            field.shape.write_bytes(&numbers, &mut bytes[field.offset..]);
        }
        bytes
    }

    fn field(&self, name: &str) -> Vec<f32> {
        match name {
            "base_color" => self.base_color.into(),
            "emissive" => self.emissive.into(),
            "metallic" => vec![self.metallic],
            "roughness" => vec![self.roughness],
            "normal_scale" => vec![self.normal_scale],
            "occlusion_strength" => vec![self.occlusion_strength],
            "alpha_mode" => vec![f32::from(self.alpha_mode as u8)],
            "alpha_cutoff" => vec![self.alpha_cutoff],
            "double_sided" => vec![self.double_sided.into()],
            "unlit" => vec![self.unlit.into()],
            _ => {
                let slot = TextureSlot::ALL
                    .iter()
                    .position(|(_, slot)| name.strip_suffix("_uv") == Some(slot));
                let texture = slot.and_then(|slot| self.textures[slot].as_ref());
                let (transform, set) =
                    texture.map_or((glam::Affine2::IDENTITY, 0), |t| (t.transform, t.uv_set));
                let [a, b, c, d, x, y] = transform.to_cols_array();
                vec![a, c, x, set as f32, b, d, y, 0.0]
            }
        }
    }
}
