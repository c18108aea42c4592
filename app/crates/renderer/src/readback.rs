//! Brings textures and buffers back from the GPU.

use std::ops::Range;

use halflight_compiler::Scalar;
use wgpu::{BufferUsages, TextureFormat, TextureSampleType as Sample};

use crate::Error;
use crate::blit::{Conversion, Rows, Side, sample_type};
use crate::storage::{Storage, Surface, Tools, extent, flat};

/// What to read of a resource. With no `layer`, all of them, from top to bottom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Region {
    pub resource: usize,
    pub mip: u32,
    pub layer: Option<u32>,
}

impl From<usize> for Region {
    fn from(resource: usize) -> Self {
        Self { resource, ..Self::default() }
    }
}

/// sRGB-encoded RGBA, top row first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub size: [u32; 2],
    pub bytes: Vec<u8>,
}

/// Which texels of a layer to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Window {
    Whole,
    Texel([u32; 2]),
    /// Evenly spread ones, no more than so many to a side.
    Sparse(u32),
}

/// RGBA as a shader would read it, top row first.
#[derive(Clone, Debug, PartialEq)]
pub struct Texels {
    pub size: [u32; 2],
    /// The bits of each value.
    pub words: Vec<[u32; 4]>,
    pub scalar: Scalar,
    /// How many of the four the format has.
    pub channels: usize,
}

impl Texels {
    /// An `f64` holds any format's values exactly.
    pub fn values(&self) -> impl Iterator<Item = [f64; 4]> {
        self.words.iter().map(|words| words.map(|word| self.scalar.from_word(word)))
    }

    /// The channels that the format has, of one texel.
    pub fn at(&self, [x, y]: [u32; 2]) -> Option<Vec<f64>> {
        let words = self
            .words
            .get(y as usize * self.size[0] as usize + x as usize)
            .filter(|_| x < self.size[0])?;
        Some(words[..self.channels].iter().map(|&word| self.scalar.from_word(word)).collect())
    }
}

/// Keeps its staging texture and buffer, since the viewport is read at one size again and again.
#[derive(Default)]
pub(crate) struct Reader {
    surface: Option<Surface>,
    buffer: Option<wgpu::Buffer>,
}

fn layers(surface: &Surface, region: Region) -> Result<Range<u32>, Error> {
    let layout = surface.layout;
    if region.mip >= layout.mips {
        return Err(Error::Request(format!(
            "the texture has {} mips, so none is number {}",
            layout.mips, region.mip
        )));
    }
    match (region.layer, layout.size_at(region.mip)[2]) {
        (None, count) => Ok(0..count),
        (Some(layer), count) if layer < count => Ok(layer..layer + 1),
        (Some(layer), count) => Err(Error::Request(format!(
            "the texture has {count} layers, so none is number {layer}"
        ))),
    }
}

impl Reader {
    pub fn picture(
        &mut self,
        tools: &mut Tools,
        storage: &Storage,
        region: Region,
        display: Conversion,
    ) -> Result<Picture, Error> {
        let (size, bytes) =
            self.convert(tools, storage, (region, Window::Whole), display, |_| {
                TextureFormat::Rgba8Unorm
            })?;
        Ok(Picture { size, bytes })
    }

    pub fn texels(
        &mut self,
        tools: &mut Tools,
        storage: &Storage,
        region: Region,
        window: Window,
    ) -> Result<Texels, Error> {
        let wide = |format| match sample_type(format) {
            Sample::Sint => TextureFormat::Rgba32Sint,
            Sample::Uint => TextureFormat::Rgba32Uint,
            _ => TextureFormat::Rgba32Float,
        };
        let (size, bytes) =
            self.convert(tools, storage, (region, window), Conversion::Copy, wide)?;
        let format = storage.surface().layout.format;
        let scalar = match sample_type(format) {
            Sample::Sint => Scalar::I32,
            Sample::Uint => Scalar::U32,
            _ => Scalar::F32,
        };
        Ok(Texels {
            size,
            words: bytemuck::pod_collect_to_vec(&bytes),
            scalar,
            channels: if format.has_color_aspect() { format.components().into() } else { 1 },
        })
    }

    pub fn bytes(
        &mut self,
        tools: &mut Tools,
        storage: &Storage,
        region: Region,
    ) -> Result<Vec<u8>, Error> {
        match storage {
            Storage::Texture(surface) => {
                self.copy_out(tools, surface, region.mip, layers(surface, region)?)
            }
            Storage::Buffer(buffer) => {
                let staging = self.staging(tools, buffer.size());
                tools.encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, None);
                finish(tools, &staging, <[u8]>::to_vec)
            }
        }
    }

    fn convert(
        &mut self,
        tools: &mut Tools,
        storage: &Storage,
        (region, window): (Region, Window),
        conversion: Conversion,
        format: impl Fn(TextureFormat) -> TextureFormat,
    ) -> Result<([u32; 2], Vec<u8>), Error> {
        let Storage::Texture(surface) = storage else {
            return Err(Error::Request(
                "a buffer is not a picture; write it to a `.raw` file".to_owned(),
            ));
        };
        let layers = layers(surface, region)?;
        let [width, height, _] = surface.layout.size_at(region.mip);
        let (size, part) = match window {
            Window::Whole => ([width, height * layers.len() as u32], None),
            Window::Texel([x, y]) if x < width && y < height => {
                ([1, 1], Some(Rows::Part([x, y], [1.0; 2])))
            }
            Window::Texel([x, y]) => {
                return Err(Error::Request(format!(
                    "{x},{y} is outside the texture, which is {width}×{height}"
                )));
            }
            Window::Sparse(longest) => {
                let size = [width, height].map(|side| {
                    (side * longest.min(width.max(height))).div_ceil(width.max(height))
                });
                (
                    size,
                    Some(Rows::Part(
                        [0, 0],
                        [width as f32 / size[0] as f32, height as f32 / size[1] as f32],
                    )),
                )
            }
        };
        // A small read leaves the viewport's staging texture and buffer for the next frame.
        let mut aside = Self::default();
        let this = if part.is_some() { &mut aside } else { self };
        if size[1] > tools.gpu.abilities.limits.max_texture_dimension_2d {
            return Err(Error::Request(format!(
                "all its layers together are {} texels high, which is too many; choose a layer",
                size[1]
            )));
        }
        let layout = flat(format(surface.layout.format), size);
        let kept = this.surface.take().filter(|kept| kept.layout == layout);
        let target =
            kept.unwrap_or_else(|| Surface::new(tools.gpu, "read back", layout, Surface::USAGE));
        for (layer, row) in layers.zip(0..) {
            let sides = [
                Side { surface, mip: region.mip, layer },
                Side { surface: &target, mip: 0, layer: 0 },
            ];
            tools.blitter.draw(
                tools.gpu,
                tools.encoder,
                sides,
                part.unwrap_or(Rows::TargetFrom(row * height)),
                conversion,
            );
        }
        let bytes = this.copy_out(tools, &target, 0, 0..1)?;
        this.surface = Some(target);
        Ok((size, bytes))
    }

    fn copy_out(
        &mut self,
        tools: &mut Tools,
        surface: &Surface,
        mip: u32,
        layers: Range<u32>,
    ) -> Result<Vec<u8>, Error> {
        let (row, rows) =
            surface.rows(mip).filter(|_| surface.layout.samples == 1).ok_or_else(|| {
                let why = if surface.layout.samples > 1 {
                    "a multisampled texture".to_owned()
                } else {
                    format!("`{}`", surface.layout.format_name())
                };
                Error::Request(format!(
                    "the bytes of {why} are the driver's own; write it to an `.exr` file"
                ))
            })?;
        let padded = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let [width, height, _] = surface.layout.size_at(mip);
        let count = layers.len() as u32;
        let staging = self.staging(tools, u64::from(padded) * u64::from(rows) * u64::from(count));
        tools.encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y: 0, z: layers.start },
                aspect: surface.aspect_to_read(),
                ..surface.copy_info(mip)
            },
            wgpu::TexelCopyBufferInfo {
                buffer: &staging,
                layout: wgpu::TexelCopyBufferLayout {
                    offset: 0,
                    bytes_per_row: Some(padded),
                    rows_per_image: Some(rows),
                },
            },
            extent([width, height, count]).physical_size(surface.layout.format),
        );
        finish(tools, &staging, |bytes| {
            bytes
                .chunks(padded as usize)
                .map(|line| &line[..row as usize])
                .collect::<Vec<_>>()
                .concat()
        })
    }

    fn staging(&mut self, tools: &Tools, size: u64) -> wgpu::Buffer {
        let kept = self.buffer.take().filter(|kept| kept.size() == size);
        let create =
            || tools.gpu.buffer("read back", size, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        self.buffer.insert(kept.unwrap_or_else(create)).clone()
    }
}

fn finish(
    tools: &mut Tools,
    staging: &wgpu::Buffer,
    read: impl FnOnce(&[u8]) -> Vec<u8>,
) -> Result<Vec<u8>, Error> {
    let encoder = std::mem::replace(tools.encoder, tools.gpu.encoder("read back"));
    tools.gpu.queue.submit([encoder.finish()]);
    tools.gpu.read(staging, read)
}
