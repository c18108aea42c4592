//! Quake II's MD2.

use halflight_plan::asset::{Image, Model};

use super::Reader;
use super::keyframed::{Fields, Frames, check_format, checked_index};

/// The most that the format allows. Each may be a file to decode.
const MAX_SKINS: usize = 32;

pub fn decode(bytes: &[u8], read: &mut Reader) -> Result<Model, String> {
    let header = &mut Fields(bytes);
    check_format(header, "Quake II's MD2", b"IDP2", 8)?;
    // A model with no skin may give it no size.
    let width = header.count(0, "the skin's width")?.max(1) as f32;
    let height = header.count(0, "the skin's height")?.max(1) as f32;
    let frame_size = header.count(0, "the size of a frame")?;
    let skins = header.count(0, "the number of skins")?;
    let vertices = header.count(1, "the number of vertices")?;
    let coordinates = header.count(0, "the number of texture coordinates")?;
    let triangles = header.count(1, "the number of triangles")?;
    header.integer("the header")?;
    let frames = header.count(1, "the number of frames")?;
    if skins > MAX_SKINS {
        return Err(format!("{skins} skins is over the format's limit of {MAX_SKINS}"));
    }
    if (frame_size as u64) < 40 + 4 * vertices as u64 {
        return Err(format!("a frame of {frame_size} bytes cannot hold its {vertices} vertices"));
    }
    let mut section = |count: usize, each: usize, what: &str| {
        let offset = header.integer("the header")?;
        match usize::try_from(offset).ok().and_then(|offset| bytes.get(offset..)) {
            _ if count == 0 => Ok(&bytes[..0]),
            Some(rest) => Fields(rest).take(count, each, what),
            None => Err(format!("{what} begin at byte {offset}, and it has {}", bytes.len())),
        }
    };
    let names = section(skins, 64, "the skins")?;
    let coordinates = section(coordinates, 4, "the texture coordinates")?.as_chunks::<4>().0;
    let triangles = section(triangles, 12, "the triangles")?.as_chunks::<12>().0;
    let frames = section(frames, frame_size, "the frames")?;

    let triangle = |record: &[u8; 12]| {
        let index = |at: usize| i32::from(u16::from_le_bytes(record.as_chunks().0[at]));
        let corner = |at: usize| {
            let mut uv = [0.0; 2];
            if !coordinates.is_empty() {
                let which = checked_index(index(3 + at), coordinates.len(), "texture coordinates")?;
                let [s, t] =
                    [0, 1].map(|at| i16::from_le_bytes(coordinates[which].as_chunks().0[at]));
                uv = [(f32::from(s) + 0.5) / width, (f32::from(t) + 0.5) / height];
            }
            Ok::<_, String>((checked_index(index(at), vertices, "vertices")?, uv))
        };
        Ok([corner(0)?, corner(1)?, corner(2)?])
    };
    let triangles: Vec<_> = triangles.iter().map(triangle).collect::<Result<_, String>>()?;
    let mut poses = Frames::default();
    for frame in frames.chunks(frame_size) {
        let fields = &mut Fields(frame);
        let placement = fields.floats(6, "a frame's scale and translation")?;
        poses.add(fields.pose(&placement, vertices)?);
    }

    let (mut images, mut warnings) = (Vec::new(), Vec::new());
    for name in names.chunks(64) {
        let name = Fields(name).name(64, "the skins")?;
        images.push(skin(&name, read).map_err(|why| warnings.push(why)).ok());
    }
    Ok(Model { warnings, ..poses.into_model(&triangles, images)? })
}

/// A skin is named by its path in the game. It is looked for beside the model, as it is named or
/// as the PNG or JPEG that source ports take in its place.
fn skin(name: &str, read: &mut Reader) -> Result<Image, String> {
    let file = name.rsplit(['/', '\\', ':']).next().unwrap_or(name);
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let mut paths = [file.to_owned(), format!("{stem}.png"), format!("{stem}.jpg")].into_iter();
    let image = match paths.find_map(|path| Some((read(&path).ok()?, path))) {
        Some((bytes, path)) => {
            crate::images::decode(&bytes).map_err(|why| format!("{path}: {why}"))
        }
        None => Err(format!("there is no {file} beside it")),
    };
    image.map_err(|why| format!("the model is drawn without the skin `{name}`: {why}"))
}
