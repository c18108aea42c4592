//! Image files, in and out.

use std::io::Cursor;

use halflight_plan::asset::{Image, Pixels};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ColorType, ExtendedColorType, ImageDecoder, ImageEncoder, ImageFormat, ImageReader};

pub const EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "hdr", "exr", "pcx"];
/// The longest side of an image that is read.
const MAX_SIDE: u32 = 16384;

pub fn decode(bytes: &[u8]) -> Result<Image, String> {
    let format = match image::guess_format(bytes) {
        Ok(ImageFormat::OpenExr) => return decode_exr(bytes),
        Ok(format) if format.reading_enabled() => format,
        _ if matches!(bytes, [0x0a, 0..=5, 0 | 1, ..]) => return decode_pcx(bytes),
        _ => return Err("this is not a PNG, JPEG, HDR, EXR or PCX image".to_owned()),
    };
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let decoder = reader.into_decoder().map_err(|error| error.to_string())?;
    let size = checked_size(decoder.dimensions().0 as usize, decoder.dimensions().1 as usize)?;
    let decoded = image::DynamicImage::from_decoder(decoder).map_err(|error| error.to_string())?;
    let color = decoded.color();
    let pixels = match color.bytes_per_pixel() / color.channel_count() {
        1 => Pixels::Bytes(decoded.into_rgba8().into_raw()),
        _ => Pixels::Floats(decoded.into_rgba32f().into_raw()),
    };
    Ok(Image::new(size, pixels, !matches!(color, ColorType::Rgb32F | ColorType::Rgba32F)))
}

fn decode_pcx(bytes: &[u8]) -> Result<Image, String> {
    let fail = |error: std::io::Error| format!("this is not a valid PCX image: {error}");
    let mut reader = pcx::Reader::from_mem(bytes).map_err(fail)?;
    let size = checked_size(reader.width().into(), reader.height().into())?;
    let texels = size[0] as usize * size[1] as usize;
    // Two bytes hold a run of at most 63, each of at most 8 texels.
    if texels > 256 * bytes.len() {
        return Err(fail(std::io::ErrorKind::UnexpectedEof.into()));
    }
    let mut colors = vec![0; 3 * texels];
    reader.read_rgb_pixels(&mut colors).map_err(fail)?;
    let bytes = colors.as_chunks().0.iter().flat_map(|&[r, g, b]| [r, g, b, 255]).collect();
    Ok(Image::new(size, Pixels::Bytes(bytes), true))
}

pub(crate) fn checked_size(width: usize, height: usize) -> Result<[u32; 2], String> {
    match width.max(height) <= MAX_SIDE as usize && width.min(height) > 0 {
        true => Ok([width as u32, height as u32]),
        false => Err(format!("{width}×{height} is outside the limit of 1 to {MAX_SIDE} a side")),
    }
}

/// Takes R, G, B and A, or the one channel of a depth or luminance dump, whatever it is called.
fn decode_exr(bytes: &[u8]) -> Result<Image, String> {
    use exr::prelude::{ReadChannels, ReadLayers};
    let fail = |error: exr::error::Error| error.to_string();
    for header in
        exr::meta::MetaData::read_from_buffered(Cursor::new(bytes), false).map_err(fail)?.headers
    {
        checked_size(header.layer_size.0, header.layer_size.1)?;
    }
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let layer = reader
        .first_valid_layer()
        .all_attributes()
        .from_buffered(Cursor::new(bytes))
        .map_err(fail)?
        .layer_data;
    let size = checked_size(layer.size.0, layer.size.1)?;
    let channels = &layer.channel_data.list;
    let mut floats = [0.0, 0.0, 0.0, 1.0].repeat(layer.size.area());
    let mut found = false;
    for (index, letter) in ["R", "G", "B", "A"].into_iter().enumerate() {
        let named = channels
            .iter()
            .find(|channel| channel.name.to_string().rsplit('.').next() == Some(letter));
        if let Some(channel) =
            named.or(channels.first().filter(|_| channels.len() == 1 && index < 3))
        {
            floats
                .iter_mut()
                .skip(index)
                .step_by(4)
                .zip(channel.sample_data.values_as_f32())
                .for_each(|(to, value)| *to = value);
            found = true;
        }
    }
    found
        .then(|| Image::new(size, Pixels::Floats(floats), false))
        .ok_or_else(|| "it has several channels, and none is R, G, B or A".to_owned())
}

/// From sRGB-encoded RGBA.
pub fn encode_png([width, height]: [u32; 2], bytes: &[u8]) -> Result<Vec<u8>, String> {
    let mut file = Vec::new();
    let encoder =
        PngEncoder::new_with_quality(&mut file, CompressionType::Fast, FilterType::Adaptive);
    encoder
        .write_image(bytes, width, height, ExtendedColorType::Rgba8)
        .map_err(|error| error.to_string())?;
    Ok(file)
}

/// From linear RGBA, as 32-bit floats.
pub fn encode_exr([width, height]: [u32; 2], values: &[[f64; 4]]) -> Result<Vec<u8>, String> {
    use exr::prelude::{Encoding, SpecificChannels, Vec2, WritableImage};
    let texel =
        |Vec2(x, y): Vec2<usize>| values[y * width as usize + x].map(|value| value as f32).into();
    let channels = SpecificChannels::rgba::<f32, f32, f32, f32>(texel);
    // Lines in order, so that the same picture gives the same bytes.
    let image = exr::prelude::Image::from_encoded_channels(
        (width as usize, height as usize),
        Encoding::SMALL_LOSSLESS,
        channels,
    );
    let mut file = Cursor::new(Vec::new());
    image.write().to_buffered(&mut file).map_err(|error| error.to_string())?;
    Ok(file.into_inner())
}

/// sRGB-encoded RGBA, made small enough that neither side is over `longest`.
pub fn shrink([width, height]: [u32; 2], bytes: &[u8], longest: u32) -> ([u32; 2], Vec<u8>) {
    let size = [width, height].map(|side| (side / width.max(height).div_ceil(longest)).max(1));
    let image = image::ImageBuffer::<image::Rgba<u8>, _>::from_raw(width, height, bytes);
    (
        size,
        image
            .map(|image| image::imageops::thumbnail(&image, size[0], size[1]).into_raw())
            .unwrap_or_default(),
    )
}

pub fn read(path: &std::path::Path) -> Result<Image, String> {
    let bytes = crate::root::read_file(path)?
        .ok_or_else(|| format!("{} does not exist", crate::display(path)))?;
    decode(&bytes).map_err(|why| format!("{}: {why}", crate::display(path)))
}
