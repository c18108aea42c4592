//! Quake's MDL.

use halflight_plan::asset::{Image, Model, Pixels};

use super::Reader;
use super::keyframed::{Fields, Frames, check_format, checked_index};

/// Where the palette is looked for: beside the model, and where the game keeps it.
const PALETTES: [&str; 2] = ["palette.lmp", "../gfx/palette.lmp"];

pub fn decode(bytes: &[u8], read: &mut Reader) -> Result<Model, String> {
    let fields = &mut Fields(bytes);
    check_format(fields, "Quake's MDL", b"IDPO", 6)?;
    let placement = fields.floats(6, "the header")?;
    // The radius and the eye.
    fields.take(4, 4, "the header")?;
    let skins = fields.count(0, "the number of skins")?;
    let width = fields.count(1, "the skin's width")?;
    let height = fields.count(1, "the skin's height")?;
    let vertices = fields.count(1, "the number of vertices")?;
    let triangles = fields.count(1, "the number of triangles")?;
    let frames = fields.count(1, "the number of frames")?;
    // The sync type, the flags and the size.
    fields.take(3, 4, "the header")?;

    let size =
        crate::images::checked_size(width, height).map_err(|why| format!("its skin: {why}"))?;
    let skins: Vec<_> =
        (0..skins).map(|_| skin(fields, width * height)).collect::<Result<_, _>>()?;
    let coordinates = fields.records::<12>(vertices, "the texture coordinates")?;
    let triangle = |record: &[u8; 16]| {
        let [faces_front, corners @ ..] = integers::<4>(record);
        let corner = |index| {
            let index = checked_index(index, vertices, "vertices")?;
            let [on_seam, s, t] = integers(&coordinates[index]);
            let shift = if on_seam != 0 && faces_front == 0 { width / 2 } else { 0 };
            let uv =
                [(s as f32 + shift as f32 + 0.5) / width as f32, (t as f32 + 0.5) / height as f32];
            Ok::<_, String>((index, uv))
        };
        Ok([corner(corners[0])?, corner(corners[1])?, corner(corners[2])?])
    };
    let triangles = fields.records(triangles, "the triangles")?.iter().map(triangle);
    let triangles: Vec<_> = triangles.collect::<Result<_, String>>()?;
    let mut poses = Frames::default();
    (0..frames).try_for_each(|_| frame(fields, &placement, vertices, &mut poses))?;

    let mut warnings = Vec::new();
    let palette = (!skins.is_empty()).then(|| palette(read).map_err(|why| warnings.push(why)).ok());
    let paint = |indices: &[u8]| {
        let colors = palette.as_ref()?.as_ref()?.as_chunks::<3>().0;
        let texels = indices.iter().map(|&index| colors[usize::from(index)]);
        let bytes = texels.flat_map(|[r, g, b]| [r, g, b, 255]).collect();
        Some(Image::new(size, Pixels::Bytes(bytes), true))
    };
    Ok(Model { warnings, ..poses.into_model(&triangles, skins.into_iter().map(paint).collect())? })
}

fn integers<const N: usize>(record: &[u8]) -> [i32; N] {
    std::array::from_fn(|at| i32::from_le_bytes(record.as_chunks().0[at]))
}

/// Its palette indices. Of a group of images, the first one's.
fn skin<'a>(fields: &mut Fields<'a>, texels: usize) -> Result<&'a [u8], String> {
    let mut images = 1;
    if fields.integer("a skin")? != 0 {
        images = fields.count(1, "the number of a skin's images")?;
        fields.take(images, 4, "a skin")?;
    }
    Ok(&fields.take(images, texels, "a skin")?[..texels])
}

fn frame(
    fields: &mut Fields,
    placement: &[f32],
    vertices: usize,
    frames: &mut Frames,
) -> Result<(), String> {
    let skip_bounds = |fields: &mut Fields| fields.take(2, 4, "a frame").map(drop);
    let pose =
        |fields: &mut Fields| skip_bounds(fields).and_then(|()| fields.pose(placement, vertices));
    if fields.integer("a frame")? == 0 {
        return pose(fields).map(|pose| frames.add(pose));
    }
    let count = fields.count(1, "the number of a group's frames")?;
    skip_bounds(fields)?;
    let ends = fields.floats(count, "the times of a group of frames")?;
    let poses = (0..count).map(|_| pose(fields)).collect::<Result<_, _>>()?;
    frames.add_group(poses, ends);
    Ok(())
}

fn palette(read: &mut Reader) -> Result<std::sync::Arc<[u8]>, String> {
    let why = match PALETTES.into_iter().find_map(|path| Some((path, read(path).ok()?))) {
        Some((_, bytes)) if bytes.len() >= 768 => return Ok(bytes),
        Some((path, bytes)) => format!("{path} has {} bytes, and a palette has 768", bytes.len()),
        None => format!("there is no {} beside it", PALETTES[0]),
    };
    Err(format!("the model is drawn without its skin: {why}"))
}
