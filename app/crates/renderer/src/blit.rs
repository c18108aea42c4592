//! Draws one texture into another: for uploads, mips, resizing and display.

use std::collections::HashMap;

use halflight_plan::Layout;
use halflight_plan::manifest::Dimension;
use wgpu::{TextureFormat, TextureSampleType as Sample};

use crate::Gpu;
use crate::storage::Surface;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Conversion {
    /// The nearest texel, as it is.
    Copy,
    /// From an image file's numbers.
    Upload { srgb: bool },
    /// Into the next mip.
    Average,
    /// To sRGB bytes. One channel shows as grey, and integers as fractions of 255.
    Display { alpha: bool, is_encoded: bool },
}

/// One layer of one mip.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    pub surface: &'a Surface,
    pub mip: u32,
    pub layer: u32,
}

/// Which rows a blit takes or fills, where an image holds several layers from top to bottom.
#[derive(Clone, Copy)]
pub(crate) enum Rows {
    /// All of the source is stretched over all of the target.
    All,
    SourceFrom(u32),
    TargetFrom(u32),
    /// The target is the part of one layer that begins at this texel, scaled by this.
    Part([u32; 2], [f32; 2]),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    source: TextureFormat,
    is_volume: bool,
    samples: u32,
    target: TextureFormat,
    target_samples: u32,
    conversion: Conversion,
}

#[derive(Default)]
pub(crate) struct Blitter(HashMap<Variant, wgpu::RenderPipeline>);

/// How a shader reads the format. Depth reads as a float.
pub(crate) fn sample_type(format: TextureFormat) -> Sample {
    match format
        .sample_type(format.has_depth_aspect().then_some(wgpu::TextureAspect::DepthOnly), None)
    {
        Some(Sample::Float { .. } | Sample::Depth) => Sample::Float { filterable: false },
        Some(Sample::Sint) => Sample::Sint,
        _ => Sample::Uint,
    }
}

fn scalar(format: TextureFormat) -> &'static str {
    match sample_type(format) {
        Sample::Sint => "i32",
        Sample::Uint => "u32",
        _ => "f32",
    }
}

impl Variant {
    fn text(self) -> String {
        let (from, to) = (scalar(self.source), scalar(self.target));
        let (ty, load) = match (self.is_volume, self.samples) {
            (true, _) => ("texture_3d", "textureLoad(source, at, 0)".to_owned()),
            (_, 1) => ("texture_2d", "textureLoad(source, at.xy, 0)".to_owned()),
            (_, samples) => {
                let count =
                    if from == "f32" && self.source.has_color_aspect() { samples } else { 1 };
                let loads: Vec<_> =
                    (0..count).map(|i| format!("textureLoad(source, at.xy, {i})")).collect();
                ("texture_multisampled_2d", format!("({}) / {count}", loads.join(" + ")))
            }
        };
        let value = match self.conversion {
            Conversion::Average if from == "f32" => "average(at.xy)".to_owned(),
            Conversion::Copy | Conversion::Average => "nearest(at.xy)".to_owned(),
            Conversion::Upload { srgb: true } => "decode_srgb(nearest(at.xy))".to_owned(),
            Conversion::Upload { .. } if to == "f32" => "nearest(at.xy)".to_owned(),
            Conversion::Upload { .. } => "round(nearest(at.xy) * parameters.gain)".to_owned(),
            Conversion::Display { alpha, is_encoded } => {
                let is_grey =
                    self.source.components() == 1 || self.source.is_depth_stencil_format();
                let channels = if is_grey { "rrr" } else { "rgb" };
                let alpha = if alpha && self.source.components() == 4 {
                    "f32(nearest(at.xy).a)"
                } else {
                    "255.0"
                };
                let texel = format!("vec4f(vec3f(nearest(at.xy).{channels}), {alpha})");
                if from == "f32" {
                    format!("{}({texel})", if is_encoded { "to_bytes" } else { "encode_srgb" })
                } else {
                    format!("{texel} / 255.0")
                }
            }
        };
        let entry = match self.target.has_depth_aspect() {
            true => format!("-> @builtin(frag_depth) f32 {{ return f32(({value}).r); }}"),
            false => format!("-> @location(0) vec4<{to}> {{ return vec4<{to}>({value}); }}"),
        };
        format!(
            "{}alias Source = {ty}<{from}>; alias Texel = vec4<{from}>;
            fn load(at: vec3i) -> Texel {{ return {load}; }}
            @fragment fn fragment(@builtin(position) at: vec4f) {entry}",
            include_str!("blit.wgsl")
        )
    }

    fn pipeline(self, device: &wgpu::Device) -> wgpu::RenderPipeline {
        let label = Some("blit");
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(self.text().into()),
        });
        let view_dimension = if self.is_volume {
            wgpu::TextureViewDimension::D3
        } else {
            wgpu::TextureViewDimension::D2
        };
        let types = [
            wgpu::BindingType::Texture {
                sample_type: sample_type(self.source),
                view_dimension,
                multisampled: self.samples > 1,
            },
            wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: false,
                min_binding_size: None,
            },
        ];
        let entries = [0, 1].map(|i| wgpu::BindGroupLayoutEntry {
            binding: i,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty: types[i as usize],
            count: None,
        });
        let group = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label,
            entries: &entries,
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&group)],
            immediate_size: 0,
        });
        let is_depth = self.target.has_depth_aspect();
        let color = (!is_depth).then(|| Some(self.target.into()));
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: is_depth.then(|| wgpu::DepthStencilState {
                format: self.target,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Always),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: self.target_samples,
                ..Default::default()
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: color.as_slice(),
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

impl Blitter {
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        [from, to]: [Side; 2],
        rows: Rows,
        conversion: Conversion,
    ) {
        let (source, target): (Layout, Layout) = (from.surface.layout, to.surface.layout);
        let is_volume = source.dimension == Dimension::Volume;
        let variant = Variant {
            source: source.format,
            is_volume,
            samples: source.samples,
            target: target.format,
            target_samples: target.samples,
            conversion,
        };
        let pipeline = self.0.entry(variant).or_insert_with(|| variant.pipeline(&gpu.device));

        let (size, target_size) =
            (source.size_at(from.mip).map(|n| n as f32), target.size_at(to.mip).map(|n| n as f32));
        let (scale, slice, offset) = match rows {
            Rows::All => ([0, 1, 2].map(|axis| size[axis] / target_size[axis]), to.layer, [0.0; 2]),
            Rows::SourceFrom(row) => ([1.0; 3], from.layer, [0.0, row as f32]),
            Rows::TargetFrom(row) => ([1.0; 3], from.layer, [0.0, -(row as f32)]),
            Rows::Part(corner, [x, y]) => ([x, y, 1.0], from.layer, corner.map(|at| at as f32)),
        };
        let gain = if source.format == TextureFormat::Rgba8Unorm { 255.0 } else { 1.0 };
        let parameters =
            [scale[0], scale[1], scale[2], slice as f32, offset[0], offset[1], gain, 0.0];
        let parameters =
            gpu.buffer_with("blit", bytemuck::cast_slice(&parameters), wgpu::BufferUsages::UNIFORM);
        let dimension =
            if is_volume { wgpu::TextureViewDimension::D3 } else { wgpu::TextureViewDimension::D2 };
        let view = from.surface.view_to_read(
            from.mip..from.mip + 1,
            from.layer..from.layer + 1,
            dimension,
        );
        let entries = [
            wgpu::BindGroupEntry {
                binding: 0,
                resource: wgpu::BindingResource::TextureView(&view),
            },
            wgpu::BindGroupEntry { binding: 1, resource: parameters.as_entire_binding() },
        ];
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("blit"),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &entries,
        });

        let mut pass = to.surface.begin_pass(encoder, to.mip, to.layer, None);
        if let Rows::TargetFrom(row) = rows {
            pass.set_scissor_rect(0, row, size[0] as u32, size[1] as u32);
        }
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    }
}
