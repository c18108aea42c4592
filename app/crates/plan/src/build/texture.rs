//! Works out a manifest's texture: its size, its format and its first contents.

use std::sync::Arc;

use halflight_compiler::Diagnostic;
use wgpu_types::{self as wgt, TextureFormat as Format, TextureUsages as Usages};

use super::numbers::Numbers;
use crate::asset::{Image, Pixels};
use crate::manifest::{self, Dimension, Number};
use crate::{Layout, Texture};

pub fn texture(
    numbers: &Numbers,
    written: &manifest::Texture,
    image: Option<(Arc<Image>, bool)>,
) -> Result<Texture, Diagnostic> {
    let (place, abilities) = (&numbers.place, &numbers.context.request.abilities);
    let filters = |format| {
        (abilities.format)(format)
            .is_some_and(|f| f.flags.contains(wgt::TextureFormatFeatureFlags::FILTERABLE))
    };
    let natural = image.as_ref().map(|(image, srgb)| match image.pixels {
        Pixels::Bytes(_) if *srgb => Format::Rgba8UnormSrgb,
        Pixels::Bytes(_) => Format::Rgba8Unorm,
        Pixels::Floats(_) if filters(Format::Rgba32Float) => Format::Rgba32Float,
        Pixels::Floats(_) => Format::Rgba16Float,
    });
    let format = written
        .format
        .or(natural)
        .ok_or_else(|| place.error("a texture needs a `format` or a `file`"))?;
    let mut layout = Layout {
        format,
        dimension: written.dimension,
        size: size(numbers, written, image.as_ref().map(|(image, _)| &**image))?,
        mips: 1,
        samples: 1,
    };
    let name = layout.format_name();
    let features = (abilities.format)(format).filter(|_| !format.is_multi_planar_format());
    let features = features
        .ok_or_else(|| place.at("format").error(format!("this adapter has no format `{name}`")))?;

    let is_plain_file = image.is_some() && written.format.is_none();
    layout.mips = match &written.mips {
        Some(Number::Expression(text)) if text == "all" => layout.most_mips(),
        mips => numbers
            .whole_or("mips", mips, 1..=32, if is_plain_file { 32 } else { 1 })?
            .min(layout.most_mips()),
    };
    layout.samples = numbers.whole_or("samples", &written.samples, 1..=16, 1)?;
    let samples = place.at("samples");
    samples.require(features.flags.sample_count_supported(layout.samples), || {
        format!(
            "this adapter takes `{name}` with {:?} samples, not {}",
            features.flags.supported_sample_counts(),
            layout.samples
        )
    })?;
    samples.require(
        layout.samples == 1
            || (layout.mips, layout.size[2], layout.dimension) == (1, 1, Dimension::Flat),
        || "a multisampled texture is 2D, with one layer and one mip".to_owned(),
    )?;
    place
        .at("format")
        .require(layout.dimension != Dimension::Volume || format.has_color_aspect(), || {
            format!("a 3D texture cannot be `{name}`")
        })?;
    let (block_width, block_height) = format.block_dimensions();
    place.at("size").require(
        layout.size[0].is_multiple_of(block_width) && layout.size[1].is_multiple_of(block_height),
        || format!("the size of a `{name}` texture is a multiple of {block_width}×{block_height}"),
    )?;

    let far = f64::from(!numbers.context.manifest.camera.reversed_z);
    let initial = numbers.vector(
        "initial",
        &written.initial,
        if format.has_depth_aspect() { [far; 4] } else { [0.0; 4] },
    )?;
    place
        .at("initial")
        .require(!format.has_depth_aspect() || (0.0..=1.0).contains(&initial[0]), || {
            "a depth lies between 0 and 1".to_owned()
        })?;
    let usage = features.allowed_usages
        & (Usages::TEXTURE_BINDING
            | Usages::COPY_SRC
            | Usages::COPY_DST
            | Usages::RENDER_ATTACHMENT);
    place.require(usage.contains(Usages::RENDER_ATTACHMENT) || (image.is_none() && initial == [0.0; 4]), || {
        format!("this adapter cannot draw to `{name}`, so it can take neither a file nor an `initial` value")
    })?;
    let is_encoded = image.is_none()
        && !format.is_srgb()
        && written.color_space == Some(manifest::ColorSpace::Srgb);
    Ok(Texture { layout, usage, initial, image, is_encoded })
}

fn size(
    numbers: &Numbers,
    written: &manifest::Texture,
    image: Option<&Image>,
) -> Result<[u32; 3], Diagnostic> {
    let (place, request) = (&numbers.place, numbers.context.request);
    let limits = &request.abilities.limits;
    let is_volume = written.dimension == Dimension::Volume;
    let longest =
        if is_volume { limits.max_texture_dimension_3d } else { limits.max_texture_dimension_2d };
    let faces = if written.dimension == Dimension::Cube { 6 } else { 1 };
    let layers = faces
        * numbers.whole_or(
            "layers",
            &written.layers,
            1..=limits.max_texture_array_layers / faces,
            1,
        )?;
    place.at("scale").require(written.size.is_none() || written.scale.is_none(), || {
        "give `size` or `scale`, not both".to_owned()
    })?;
    let declared = match &written.size {
        Some(size) => {
            let sides = numbers.at("size").wholes(
                size,
                if is_volume { &[1, 3] } else { &[1, 2] },
                1..=longest,
            )?;
            let side = |axis: usize| sides[axis.min(sides.len() - 1)];
            [side(0), side(1), if is_volume { side(2) } else { layers }]
        }
        None => {
            place.require(
                image.is_some() || written.dimension == Dimension::Flat || written.file.is_some(),
                || "a cube or 3D texture needs a `size`".to_owned(),
            )?;
            let scale = numbers.real_or("scale", &written.scale, 1.0)?;
            place
                .at("scale")
                .require(scale > 0.0, || format!("`scale` must be above 0, not {scale}"))?;
            let [width, height] =
                request.size.map(|side| ((f64::from(side) * scale).ceil() as u32).max(1));
            if written.dimension == Dimension::Flat {
                [width, height, layers]
            } else {
                [1, 1, layers]
            }
        }
    };
    let size = match image.map(|image| image.size) {
        Some([width, height]) => {
            let depth = if is_volume && written.size.is_none() {
                (height / width).max(1)
            } else {
                declared[2]
            };
            place.at("file").require(height.is_multiple_of(depth) && height <= limits.max_texture_dimension_2d, || {
                format!("an image of {width}×{height} does not divide into {depth} layers from top to bottom within the adapter's limit of {}", limits.max_texture_dimension_2d)
            })?;
            [width, height / depth, depth]
        }
        None => declared,
    };
    let [width, height, _] = size;
    place.require(width.max(height) <= longest, || {
        format!("{width}×{height} is over the adapter's limit of {longest} a side")
    })?;
    place.require(faces == 1 || width == height, || {
        format!("a cube's faces are square, not {width}×{height}")
    })?;
    Ok(size)
}
