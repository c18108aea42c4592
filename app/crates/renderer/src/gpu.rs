//! Chooses an adapter and opens a device with all that the adapter can do.

use std::error::Error as _;
use std::sync::{Arc, OnceLock};

use halflight_plan::Abilities;

use crate::Error;

/// A device on an instance of its own, so that a slow shader never holds up a window.
#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: wgpu::AdapterInfo,
    pub abilities: Abilities,
    /// Why the device can no longer be trusted: it was lost, or ran out of memory.
    lost: Arc<OnceLock<String>>,
}

/// Its name, back end and driver.
pub fn describe(info: &wgpu::AdapterInfo) -> String {
    format!("{} ({:?}, {} {})", info.name, info.backend, info.driver, info.driver_info)
}

impl Gpu {
    /// The fastest adapter whose description contains `wanted`, in any case.
    pub fn new(wanted: Option<&str>) -> Result<Self, Error> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.flags = wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;
        let descriptor = descriptor.with_env();
        let backends = descriptor.backends;
        let mut adapters =
            pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(backends));
        adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
            wgpu::DeviceType::DiscreteGpu => 0,
            wgpu::DeviceType::IntegratedGpu => 1,
            wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
            wgpu::DeviceType::Cpu => 3,
        });
        let found: Vec<_> = adapters.iter().map(|adapter| describe(&adapter.get_info())).collect();
        let wanted = wanted.unwrap_or_default();
        match found.iter().position(|text| text.to_lowercase().contains(&wanted.to_lowercase())) {
            Some(index) => Self::open(adapters.swap_remove(index)),
            None if found.is_empty() => Err(Error::NoAdapter),
            None => Err(Error::NoSuchAdapter { wanted: wanted.to_owned(), found }),
        }
    }

    fn open(adapter: wgpu::Adapter) -> Result<Self, Error> {
        let info = adapter.get_info();
        let unusable = |why: String| Error::Unusable { adapter: describe(&info), why };
        if !adapter.features().contains(wgpu::Features::VERTEX_WRITABLE_STORAGE) {
            return Err(unusable(
                "its vertex shaders cannot write to storage, which the loop budget needs"
                    .to_owned(),
            ));
        }
        const RAY_QUERIES: wgpu::Features = wgpu::Features::EXPERIMENTAL_RAY_QUERY;
        let unwanted = (wgpu::Features::all_experimental_mask() - RAY_QUERIES)
            | wgpu::Features::MAPPABLE_PRIMARY_BUFFERS;
        let features = adapter.features() - unwanted;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("renderer"),
            required_features: features,
            required_limits: adapter.limits(),
            // SAFETY: ray queries are the one such feature that is asked for. wgpu validates their
            // structures, and naga checks each call on a query.
            experimental_features: unsafe { wgpu::ExperimentalFeatures::enabled() },
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|e| unusable(e.to_string()))?;
        let limits = device.limits();
        let lost = Arc::new(OnceLock::new());
        let reason = lost.clone();
        device.set_device_lost_callback(move |_, message| {
            _ = reason.set(format!("the device was lost: {message}"))
        });
        let reason = lost.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            _ = reason.set(error.to_string())
        }));
        let format = move |format: wgpu::TextureFormat| {
            features.contains(format.required_features()).then(|| {
                match features.contains(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES) {
                    true => adapter.get_texture_format_features(format),
                    false => format.guaranteed_format_features(features),
                }
            })
        };
        Ok(Self {
            device,
            queue,
            info,
            lost,
            abilities: Abilities {
                limits,
                format: Arc::new(format),
                has_ray_queries: features.contains(RAY_QUERIES),
                has_wireframe: features.contains(wgpu::Features::POLYGON_MODE_LINE),
            },
        })
    }

    /// Whether it must be opened anew.
    pub fn is_lost(&self) -> bool {
        self.lost.get().is_some()
    }

    /// How many colour targets a draw declares, for so many that it writes. lavapipe compiles the
    /// fragment shader of a draw with just one twice, so there it gets a second that is empty.
    pub(crate) fn color_slots(&self, targets: usize) -> usize {
        if targets == 1 && self.info.device_type == wgpu::DeviceType::Cpu { 2 } else { targets }
    }

    pub fn has_timestamps(&self) -> bool {
        self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
    }

    /// Runs `work`, and gives the first error that wgpu raised on this thread meanwhile.
    pub(crate) fn checked<T>(&self, work: impl FnOnce() -> T) -> Result<T, String> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes =
            [Validation, Internal, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        let value = halflight_compiler::survive(work).map_err(|error| error.message);
        let errors: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        if errors.iter().any(|error| matches!(error, wgpu::Error::OutOfMemory { .. })) {
            self.lost.get_or_init(|| "it ran out of memory".to_owned());
        }
        if let Some(reason) = self.lost.get() {
            return Err(reason.clone());
        }
        let Some(error) = errors.first() else { return value };
        // The outer layers only repeat which call failed.
        let causes: Vec<_> = std::iter::successors(error.source(), |&cause| cause.source())
            .map(|c| c.to_string())
            .collect();
        Err(if causes.len() > 1 { causes[1..].join(": ") } else { error.to_string() })
    }

    pub(crate) fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    pub(crate) fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub(crate) fn buffer_with(
        &self,
        label: &str,
        contents: &[u8],
        usage: wgpu::BufferUsages,
    ) -> wgpu::Buffer {
        let buffer =
            self.buffer(label, contents.len() as u64, usage | wgpu::BufferUsages::COPY_DST);
        self.queue.write_buffer(&buffer, 0, contents);
        buffer
    }

    /// Waits for all submitted work, and hands the buffer's contents to `read`.
    pub(crate) fn read<T>(
        &self,
        buffer: &wgpu::Buffer,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, Error> {
        let fail = |error: &dyn std::fmt::Display| Error::Device(error.to_string());
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| fail(&error))?;
        let value = read(&buffer.get_mapped_range(..).map_err(|error| fail(&error))?);
        buffer.unmap();
        Ok(value)
    }
}
