//! Loads or generates a manifest's mesh, and places it.

use glam::{DVec3, EulerRot, Mat4, Quat, Vec3};
use halflight_compiler::{Diagnostic, did_you_mean, digest};

use super::Files;
use super::numbers::Numbers;
use crate::Sampler;
use crate::asset::{Material, MaterialTexture, Mesh, Model, TextureSlot};
use crate::manifest::{self, Address};

const MAX_SEGMENTS: u32 = 2048;

pub fn mesh(
    numbers: &Numbers,
    files: &mut dyn Files,
    name: &str,
    written: &manifest::Mesh,
) -> Result<Mesh, Diagnostic> {
    let place = &numbers.place;
    let replacement = numbers.context.request.assets.get(name);
    let model = match (replacement.or(written.file.as_ref()), written.shape) {
        (Some(path), _) => files.model(path).map_err(|why| place.at("file").error(why))?,
        (None, Some(shape)) => files.shape(
            shape,
            numbers.whole_or(
                "segments",
                &written.segments,
                1..=MAX_SEGMENTS,
                shape.default_segments(),
            )?,
        ),
        (None, None) => return Err(place.error("a mesh needs a `file` or a `shape`")),
    };
    let names: Vec<_> = model.animations.iter().map(|animation| animation.name.as_str()).collect();
    let first = (!names.is_empty()).then_some(0);
    let animation = match written.animation.as_deref() {
        Some("none") => None,
        None => first,
        Some(wanted) => match names.iter().position(|name| *name == wanted) {
            None if replacement.is_none() => {
                let message = format!(
                    "the model has no animation `{wanted}`{}",
                    did_you_mean(wanted, &names)
                );
                return Err(place
                    .at("animation")
                    .error(message)
                    .note(format!("it has: {}", names.join(", "))));
            }
            found => found.or(first),
        },
    };
    let vector = |key, list, default| {
        numbers.vector(key, list, [default; 3]).map(|v| DVec3::from(v).as_vec3())
    };
    let angles = vector("rotate", &written.rotate, 0.0)?.map(f32::to_radians);
    let rotation = Quat::from_euler(EulerRot::ZYX, angles.z, angles.y, angles.x);
    let mut transform = Mat4::from_scale_rotation_translation(
        vector("scale", &written.scale, 1.0)?,
        rotation,
        vector("translate", &written.translate, 0.0)?,
    );
    if let Some(fit) = &written.fit {
        let [least, most] = model.bounds;
        let factor = numbers.at("fit").real(fit)? as f32
            / (most - least).max_element().max(f32::MIN_POSITIVE);
        transform *= Mat4::from_scale(Vec3::splat(factor))
            * Mat4::from_translation(-least.midpoint(most).with_y(least.y));
    }
    let speed = numbers.real_or("speed", &written.speed, 1.0)?;
    let mut materials = skinned(numbers, &model, written, replacement.is_some())?;
    let chosen = materials.first().and_then(|first| Some(first.textures[0].as_ref()?.image.digest));
    let changes = restyle(&numbers.at("material"), files, &written.material, &mut materials)?;
    Ok(Mesh {
        materials,
        materials_digest: digest(&(model.digest, chosen, changes)),
        is_traced: numbers.real_or("traced", &written.traced, 0.0)? != 0.0,
        name: name.to_owned(),
        animation: animation.map(|index| (index, speed)),
        transform,
        model,
    })
}

/// The model's materials, or the one that is the chosen skin of a keyframe model.
fn skinned(
    numbers: &Numbers,
    model: &Model,
    written: &manifest::Mesh,
    is_replaced: bool,
) -> Result<Vec<Material>, Diagnostic> {
    let has_skins = model.primitives.iter().any(|it| it.geometry.keyframes.is_some());
    let skin = numbers.whole_or("skin", &written.skin, 0..=u32::MAX, 0)? as usize;
    let count = if has_skins { model.materials.len() } else { 1 };
    // The manifest's choice was for its own file, and need not fit the one that a user has put in.
    numbers.place.at("skin").require(skin < count || is_replaced, || {
        format!("the model has no skin {skin}; its last is {}", count - 1)
    })?;
    Ok(match has_skins {
        true => vec![model.materials.get(skin).unwrap_or(&model.materials[0]).clone()],
        false => model.materials.clone(),
    })
}

/// Puts what the manifest says over each material, and gives a digest of that.
fn restyle(
    numbers: &Numbers,
    files: &mut dyn Files,
    written: &manifest::Material,
    materials: &mut [Material],
) -> Result<u64, Diagnostic> {
    let color = |key, list: &Option<_>| {
        let color = numbers.vector(key, list, [1.0; 4])?.map(|channel| channel as f32);
        // One number is a grey, and says nothing of alpha.
        let alpha = |list: &manifest::Many<_>| if list.0.len() == 4 { color[3] } else { 1.0 };
        Ok::<_, Diagnostic>(list.as_ref().map(|list| [color[0], color[1], color[2], alpha(list)]))
    };
    let real = |key, number: &Option<_>| {
        number.as_ref().map(|number| numbers.at(key).real(number).map(|it| it as f32)).transpose()
    };
    let (base_color, emissive) =
        (color("base_color", &written.base_color)?, color("emissive", &written.emissive)?);
    let scalars @ [alpha_cutoff, metallic, roughness] = [
        real("alpha_cutoff", &written.alpha_cutoff)?,
        real("metallic", &written.metallic)?,
        real("roughness", &written.roughness)?,
    ];
    let image = written.texture.as_ref().map(|path| files.image(path)).transpose();
    let image = image.map_err(|why| numbers.place.at("texture").error(why))?;
    for material in materials {
        material.base_color = base_color.unwrap_or(material.base_color);
        material.emissive = emissive.map_or(material.emissive, |[r, g, b, _]| [r, g, b]);
        material.alpha_mode = written.alpha.unwrap_or(material.alpha_mode);
        material.alpha_cutoff = alpha_cutoff.unwrap_or(material.alpha_cutoff);
        material.metallic = metallic.unwrap_or(material.metallic);
        material.roughness = roughness.unwrap_or(material.roughness);
        if let Some(image) = &image {
            let sampler = Sampler { address: [Address::Repeat; 3], ..Sampler::default() };
            material.textures[TextureSlot::BaseColor as usize] =
                Some(MaterialTexture::plain(image.clone(), sampler));
        }
    }
    Ok(digest(&(
        [base_color, emissive].map(|color| color.map(|color| color.map(f32::to_bits))),
        scalars.map(|scalar| scalar.map(f32::to_bits)),
        written.alpha,
        image.map(|image| image.digest),
    )))
}
