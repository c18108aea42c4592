//! Loads or generates a manifest's mesh, and places it.

use glam::{DVec3, EulerRot, Mat4, Quat, Vec3};
use halflight_compiler::{Diagnostic, did_you_mean};

use super::Files;
use super::numbers::Numbers;
use crate::asset::Mesh;
use crate::manifest::{self};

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
    Ok(Mesh {
        name: name.to_owned(),
        animation: animation.map(|index| (index, speed)),
        transform,
        model,
    })
}
