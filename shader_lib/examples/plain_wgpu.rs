//! Draws a tone-mapped ramp with the library, in plain wgpu and stock naga_oil.

use std::borrow::Cow;
use std::error::Error;

use naga_oil::compose::{Composer, NagaModuleDescriptor};

const WIDTH: u32 = 64;

const SHADER: &str = "
#import halflight::tonemap::reinhard

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return vec4f(reinhard(vec3f(floor(pixel.x) / 4.0)), 1.0);
}";

/// The red byte of each pixel of one row.
fn draw() -> Result<Vec<u8>, Box<dyn Error>> {
    let mut composer = Composer::default();
    halflight_shader_lib::add_to(&mut composer)?;
    let descriptor =
        NagaModuleDescriptor { source: SHADER, file_path: "ramp.wgsl", ..Default::default() };
    let module =
        composer.make_naga_module(descriptor).map_err(|error| error.emit_to_string(&composer))?;

    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
    let module =
        &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("ramp"), source });
    let format = wgpu::TextureFormat::Rgba8Unorm;
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("ramp"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        multiview_mask: None,
        cache: None,
    });
    let size = wgpu::Extent3d { width: WIDTH, height: 1, depth_or_array_layers: 1 };
    let target = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("ramp"),
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("read back"),
        size: u64::from(4 * WIDTH),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    let view = &target.create_view(&Default::default());
    let attachment = wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    pass.draw(0..3, 0..1);
    drop(pass);
    encoder.copy_texture_to_buffer(
        target.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer, layout: Default::default() },
        size,
    );
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., |_| {});
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(buffer.get_mapped_range(..)?.iter().step_by(4).copied().collect())
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{:?}", draw()?);
    Ok(())
}

#[test]
fn the_ramp_follows_reinhards_curve() {
    let row = draw().unwrap();
    assert_eq!([row[0], row[1], row[12], row[16]], [0, 51, 191, 204]);
}
