//! The textures and buffers that stand for a plan's resources.

use std::ops::Range;

use halflight_plan::asset::{Image, Pixels};
use halflight_plan::manifest::Dimension;
use halflight_plan::{Layout, Resource, ResourceKind};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::Gpu;
use crate::blit::{Blitter, Conversion, Rows, Side};

#[derive(Clone)]
pub(crate) struct Surface {
    pub texture: wgpu::Texture,
    pub layout: Layout,
}

#[derive(Clone)]
pub(crate) enum Storage {
    Texture(Surface),
    Buffer(wgpu::Buffer),
}

/// What making and copying resources needs.
pub(crate) struct Tools<'a> {
    pub gpu: &'a Gpu,
    pub blitter: &'a mut Blitter,
    pub encoder: &'a mut wgpu::CommandEncoder,
}

pub(crate) fn operations<T>(clear: Option<T>) -> wgpu::Operations<T> {
    wgpu::Operations {
        load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
        store: wgpu::StoreOp::Store,
    }
}

pub(crate) fn color([r, g, b, a]: [f64; 4]) -> wgpu::Color {
    wgpu::Color { r, g, b, a }
}

/// A 2D texture with one mip.
pub(crate) fn flat(format: TextureFormat, [width, height]: [u32; 2]) -> Layout {
    Layout { format, dimension: Dimension::Flat, size: [width, height, 1], mips: 1, samples: 1 }
}

pub(crate) fn extent([width, height, depth_or_array_layers]: [u32; 3]) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers }
}

impl Surface {
    pub const USAGE: TextureUsages = TextureUsages::TEXTURE_BINDING
        .union(TextureUsages::RENDER_ATTACHMENT)
        .union(TextureUsages::COPY_SRC)
        .union(TextureUsages::COPY_DST);

    pub fn new(gpu: &Gpu, label: &str, layout: Layout, usage: TextureUsages) -> Self {
        let is_volume = layout.dimension == Dimension::Volume;
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: extent(layout.size),
            mip_level_count: layout.mips,
            sample_count: layout.samples,
            dimension: if is_volume {
                wgpu::TextureDimension::D3
            } else {
                wgpu::TextureDimension::D2
            },
            format: layout.format,
            usage,
            view_formats: &[],
        });
        Self { texture, layout }
    }

    fn view(
        &self,
        mips: Range<u32>,
        layers: Range<u32>,
        dimension: wgpu::TextureViewDimension,
        aspect: wgpu::TextureAspect,
    ) -> wgpu::TextureView {
        let is_volume = self.layout.dimension == Dimension::Volume;
        let layers = if is_volume { 0..1 } else { layers };
        self.texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(if is_volume { wgpu::TextureViewDimension::D3 } else { dimension }),
            aspect,
            base_mip_level: mips.start,
            mip_level_count: Some(mips.len() as u32),
            base_array_layer: layers.start,
            array_layer_count: Some(layers.len() as u32),
            ..Default::default()
        })
    }

    /// Of a texture with depth and stencil, a shader reads the depth.
    pub fn aspect_to_read(&self) -> wgpu::TextureAspect {
        match self.layout.format.is_combined_depth_stencil_format() {
            true => wgpu::TextureAspect::DepthOnly,
            false => wgpu::TextureAspect::All,
        }
    }

    pub fn view_to_read(
        &self,
        mips: Range<u32>,
        layers: Range<u32>,
        dimension: wgpu::TextureViewDimension,
    ) -> wgpu::TextureView {
        self.view(mips, layers, dimension, self.aspect_to_read())
    }

    /// The view to attach, and the slice of it if it is 3D.
    pub fn view_to_draw(&self, mip: u32, layer: u32) -> (wgpu::TextureView, Option<u32>) {
        let view = self.view(
            mip..mip + 1,
            layer..layer + 1,
            wgpu::TextureViewDimension::D2,
            wgpu::TextureAspect::All,
        );
        (view, (self.layout.dimension == Dimension::Volume).then_some(layer))
    }

    /// A pass with this as its only target.
    pub fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        mip: u32,
        layer: u32,
        clear: Option<[f64; 4]>,
    ) -> wgpu::RenderPass<'a> {
        let (format, (view, depth_slice)) = (self.layout.format, self.view_to_draw(mip, layer));
        let ops = operations(clear.map(color));
        let color = format.has_color_aspect().then_some(Some(wgpu::RenderPassColorAttachment {
            view: &view,
            depth_slice,
            resolve_target: None,
            ops,
        }));
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("fill"),
            color_attachments: color.as_slice(),
            depth_stencil_attachment: format.is_depth_stencil_format().then(|| {
                wgpu::RenderPassDepthStencilAttachment {
                    view: &view,
                    depth_ops: format
                        .has_depth_aspect()
                        .then(|| operations(clear.map(|clear| clear[0] as f32))),
                    stencil_ops: format.has_stencil_aspect().then(|| operations(Some(0))),
                }
            }),
            ..Default::default()
        })
    }

    /// Each mip and layer.
    pub fn sides(&self) -> impl Iterator<Item = Side<'_>> {
        (0..self.layout.mips).flat_map(move |mip| {
            (0..self.layout.size_at(mip)[2]).map(move |layer| Side { surface: self, mip, layer })
        })
    }

    pub fn copy_info(&self, mip_level: u32) -> wgpu::TexelCopyTextureInfo<'_> {
        wgpu::TexelCopyTextureInfo { mip_level, ..self.texture.as_image_copy() }
    }

    /// The bytes in a row of blocks, and the rows of blocks in a layer.
    pub fn rows(&self, mip: u32) -> Option<(u32, u32)> {
        let format = self.layout.format;
        let ([width, height, _], (block_width, block_height)) =
            (self.layout.size_at(mip), format.block_dimensions());
        Some((
            width.div_ceil(block_width) * format.block_copy_size(Some(self.aspect_to_read()))?,
            height.div_ceil(block_height),
        ))
    }

    /// Fills one mip from tightly packed bytes, before the work of the next submission.
    pub fn write(&self, gpu: &Gpu, mip: u32, bytes: &[u8]) {
        let (bytes_per_row, rows_per_image) = self.rows(mip).unzip();
        let size = extent(self.layout.size_at(mip)).physical_size(self.layout.format);
        gpu.queue.write_texture(
            self.copy_info(mip),
            bytes,
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image },
            size,
        );
    }

    pub fn clear(&self, tools: &mut Tools, value: [f64; 4]) {
        if self.texture.usage().contains(TextureUsages::RENDER_ATTACHMENT) {
            return self.sides().for_each(|side| {
                drop(self.begin_pass(tools.encoder, side.mip, side.layer, Some(value)))
            });
        }
        // The plan allows only zeros here, which a new texture holds.
        Self::new(tools.gpu, "zeros", self.layout, self.texture.usage()).copy_to(tools, self);
    }

    /// Fills the first mip from an image whose layers are stacked, and the other mips from that.
    pub fn upload(&self, tools: &mut Tools, image: &Image, srgb: bool) {
        let (staged, natural) = match image.pixels {
            Pixels::Bytes(_) if srgb => {
                (TextureFormat::Rgba8Unorm, Some(TextureFormat::Rgba8UnormSrgb))
            }
            Pixels::Bytes(_) => (TextureFormat::Rgba8Unorm, Some(TextureFormat::Rgba8Unorm)),
            Pixels::Floats(_) => {
                (TextureFormat::Rgba32Float, (!srgb).then_some(TextureFormat::Rgba32Float))
            }
        };
        if natural == Some(self.layout.format) && self.layout.samples == 1 {
            self.write(tools.gpu, 0, image.pixels.as_bytes());
        } else {
            let staging = Self::new(
                tools.gpu,
                "image",
                flat(staged, image.size),
                TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
            );
            staging.write(tools.gpu, 0, image.pixels.as_bytes());
            for side in self.sides().filter(|side| side.mip == 0) {
                let (from, rows) = (
                    Side { surface: &staging, mip: 0, layer: 0 },
                    Rows::SourceFrom(side.layer * self.layout.size[1]),
                );
                tools.blitter.draw(
                    tools.gpu,
                    tools.encoder,
                    [from, side],
                    rows,
                    Conversion::Upload { srgb },
                );
            }
        }
        for side in self.sides().filter(|side| side.mip > 0) {
            tools.blitter.draw(
                tools.gpu,
                tools.encoder,
                [Side { mip: side.mip - 1, ..side }, side],
                Rows::All,
                Conversion::Average,
            );
        }
    }

    /// Stretches where the sizes differ. The formats are the same.
    fn copy_to(&self, tools: &mut Tools, target: &Self) {
        if self.layout == target.layout {
            for mip in 0..self.layout.mips {
                let size = extent(self.layout.size_at(mip)).physical_size(self.layout.format);
                tools.encoder.copy_texture_to_texture(
                    self.copy_info(mip),
                    target.copy_info(mip),
                    size,
                );
            }
        } else if target.texture.usage().contains(TextureUsages::RENDER_ATTACHMENT) {
            for side in target.sides() {
                let mip = side.mip.min(self.layout.mips - 1);
                let from = Side {
                    surface: self,
                    mip,
                    layer: side.layer.min(self.layout.size_at(mip)[2] - 1),
                };
                tools.blitter.draw(
                    tools.gpu,
                    tools.encoder,
                    [from, side],
                    Rows::All,
                    Conversion::Copy,
                );
            }
        }
    }
}

impl Storage {
    pub fn new(gpu: &Gpu, resource: &Resource) -> Self {
        let usage = BufferUsages::STORAGE
            | BufferUsages::UNIFORM
            | BufferUsages::INDIRECT
            | BufferUsages::COPY_SRC
            | BufferUsages::COPY_DST;
        match &resource.kind {
            ResourceKind::Texture(texture) => {
                Self::Texture(Surface::new(gpu, &resource.name, texture.layout, texture.usage))
            }
            ResourceKind::Buffer { size } => Self::Buffer(gpu.buffer(&resource.name, *size, usage)),
        }
    }

    /// Whether this can serve as `resource`.
    pub fn is(&self, resource: &Resource) -> bool {
        match (self, &resource.kind) {
            (Self::Texture(surface), ResourceKind::Texture(t)) => {
                (surface.layout, surface.texture.usage()) == (t.layout, t.usage)
            }
            (Self::Buffer(buffer), ResourceKind::Buffer { size }) => buffer.size() == *size,
            _ => false,
        }
    }

    /// Gives it the resource's initial contents.
    pub fn initialize(&self, tools: &mut Tools, resource: &Resource) {
        match (self, resource.texture()) {
            (Self::Texture(surface), Some(texture)) => match &texture.image {
                Some((image, srgb)) => surface.upload(tools, image, *srgb),
                None => surface.clear(tools, texture.initial),
            },
            (Self::Buffer(buffer), _) => tools.encoder.clear_buffer(buffer, 0, None),
            (Self::Texture(_), None) => {}
        }
    }

    /// Copies as much as still has a meaning in `target`.
    pub fn copy_to(&self, tools: &mut Tools, target: &Self) {
        match (self, target) {
            (Self::Texture(from), Self::Texture(to))
                if (from.layout.format, from.layout.dimension)
                    == (to.layout.format, to.layout.dimension) =>
            {
                from.copy_to(tools, to);
            }
            (Self::Buffer(from), Self::Buffer(to)) => {
                tools.encoder.copy_buffer_to_buffer(from, 0, to, 0, from.size().min(to.size()))
            }
            _ => {}
        }
    }

    pub fn surface(&self) -> &Surface {
        match self {
            Self::Texture(surface) => surface,
            Self::Buffer(_) => unreachable!("the plan uses a buffer as a texture"),
        }
    }

    pub fn buffer(&self) -> &wgpu::Buffer {
        match self {
            Self::Buffer(buffer) => buffer,
            Self::Texture(_) => unreachable!("the plan uses a texture as a buffer"),
        }
    }
}
