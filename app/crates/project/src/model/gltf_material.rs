//! glTF's materials, textures and samplers.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, Vec2};
use gltf::texture::{MagFilter, MinFilter, WrappingMode};
use halflight_plan::Sampler;
use halflight_plan::asset::{AlphaMode, Image, Material, MaterialTexture};
use halflight_plan::manifest::{Address, Filter};
use serde_json::Value as Json;

use super::Reader;
use super::accessor::Buffers;

const TRANSFORM: &str = "KHR_texture_transform";

/// The file's materials, then glTF's default one.
pub fn read_all(
    document: &gltf::Document,
    buffers: &Buffers,
    read: &mut Reader,
) -> Result<Vec<Material>, String> {
    let mut images: HashMap<usize, Arc<Image>> = HashMap::new();
    // `info` is the JSON of the material's reference to the texture.
    let mut texture = |info: &Json| -> Result<Option<MaterialTexture>, String> {
        let Some(texture) =
            info["index"].as_u64().and_then(|index| document.textures().nth(index as usize))
        else {
            return Ok(None);
        };
        let source = texture.source();
        let image = match images.get(&source.index()) {
            Some(image) => image.clone(),
            None => {
                let written = &document.as_json().images[source.index()];
                let bytes = match (
                    &written.uri,
                    written.buffer_view.and_then(|view| document.views().nth(view.value())),
                ) {
                    (_, Some(view)) => buffers.view(&view)?.into(),
                    (Some(uri), None) => super::gltf::resolve(uri, read)?,
                    (None, None) => {
                        return Err(format!("image {} has no contents", source.index()));
                    }
                };
                Arc::new(
                    crate::images::decode(&bytes)
                        .map_err(|why| format!("image {}: {why}", source.index()))?,
                )
            }
        };
        images.insert(source.index(), image.clone());
        let transform = &info["extensions"][TRANSFORM];
        let uv_set =
            transform["texCoord"].as_u64().or(info["texCoord"].as_u64()).unwrap_or(0) as u32;
        if uv_set > 1 {
            return Err(format!(
                "TEXCOORD_{uv_set} is not supported; a vertex has two sets of coordinates"
            ));
        }
        let number = |json: &Json, default| json.as_f64().unwrap_or(default) as f32;
        let pair = |key: &str, default| {
            Vec2::new(number(&transform[key][0], default), number(&transform[key][1], default))
        };
        // The angle is counter-clockwise with v pointing down.
        let transform = Affine2::from_scale_angle_translation(
            pair("scale", 1.0),
            -number(&transform["rotation"], 0.0),
            pair("offset", 0.0),
        );
        Ok(Some(MaterialTexture { image, sampler: sampler(&texture.sampler()), uv_set, transform }))
    };

    let mut materials = Vec::new();
    for (source, written) in document.materials().zip(&document.as_json().materials) {
        let json = serde_json::to_value(written).map_err(|error| error.to_string())?;
        let (pbr, pbr_json) = (source.pbr_metallic_roughness(), &json["pbrMetallicRoughness"]);
        let infos = [
            &pbr_json["baseColorTexture"],
            &pbr_json["metallicRoughnessTexture"],
            &json["normalTexture"],
            &json["occlusionTexture"],
            &json["emissiveTexture"],
        ];
        let mut textures: [_; 5] = Default::default();
        for (slot, info) in textures.iter_mut().zip(infos) {
            *slot = texture(info)?;
        }
        materials.push(Material {
            base_color: pbr.base_color_factor(),
            emissive: source
                .emissive_factor()
                .map(|channel| channel * source.emissive_strength().unwrap_or(1.0)),
            metallic: pbr.metallic_factor(),
            roughness: pbr.roughness_factor(),
            normal_scale: source.normal_texture().map_or(1.0, |normal| normal.scale()),
            occlusion_strength: source
                .occlusion_texture()
                .map_or(1.0, |occlusion| occlusion.strength()),
            alpha_mode: match source.alpha_mode() {
                gltf::material::AlphaMode::Opaque => AlphaMode::Opaque,
                gltf::material::AlphaMode::Mask => AlphaMode::Mask,
                gltf::material::AlphaMode::Blend => AlphaMode::Blend,
            },
            alpha_cutoff: source.alpha_cutoff().unwrap_or(0.5),
            double_sided: source.double_sided(),
            unlit: source.unlit(),
            textures,
        });
    }
    materials.push(Material { metallic: 1.0, roughness: 1.0, ..Material::default() });
    Ok(materials)
}

fn sampler(source: &gltf::texture::Sampler) -> Sampler {
    let address = |mode| match mode {
        WrappingMode::ClampToEdge => Address::Clamp,
        WrappingMode::MirroredRepeat => Address::Mirror,
        WrappingMode::Repeat => Address::Repeat,
    };
    let filter = |is_nearest| if is_nearest { Filter::Nearest } else { Filter::Linear };
    Sampler {
        filter: filter(source.mag_filter() == Some(MagFilter::Nearest)),
        mip_filter: filter(matches!(
            source.min_filter(),
            Some(MinFilter::NearestMipmapNearest | MinFilter::LinearMipmapNearest)
        )),
        address: [source.wrap_s(), source.wrap_t(), source.wrap_t()].map(address),
        ..Sampler::default()
    }
}
