//! Builds a plan's pipelines, reusing those that an earlier plan had.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use halflight_compiler::{Code, Diagnostic};
use halflight_plan::asset::Vertex;
use halflight_plan::{Pipeline, Plan};

use crate::{Error, Gpu};

/// Pipelines that no pass uses any more are kept, so that undoing an edit compiles nothing: as many as
/// are in use, and this many more.
const SPARE_PIPELINES: usize = 3;

#[derive(Clone)]
pub(crate) enum Handle {
    Render(wgpu::RenderPipeline),
    Compute(wgpu::ComputePipeline),
}

#[derive(Clone)]
pub(crate) struct Built {
    pub handle: Handle,
    /// For each stage.
    pub layouts: Vec<wgpu::BindGroupLayout>,
}

/// A plan with all its pipelines.
pub struct Prepared {
    pub plan: Plan,
    pub(crate) pipelines: Vec<Built>,
}

pub struct Pipelines {
    gpu: Gpu,
    /// With the number of the last plan that used it.
    cache: HashMap<u64, (Built, u64)>,
    plans: u64,
    created: u64,
    stored: Option<Stored>,
}

/// What the driver keeps of its compiled pipelines.
struct Stored {
    cache: wgpu::PipelineCache,
    /// How many had been created when it was last handed out.
    created: u64,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), cache: HashMap::new(), plans: 0, created: 0, stored: None }
    }

    /// Starts from what [`Self::to_store`] gave in an earlier run, where the adapter has such a cache.
    /// `read` gets the name that it is stored under.
    pub fn with_stored(gpu: &Gpu, read: impl FnOnce(&str) -> Option<Vec<u8>>) -> Self {
        let name = wgpu::util::pipeline_cache_key(&gpu.info)
            .filter(|_| gpu.device.features().contains(wgpu::Features::PIPELINE_CACHE));
        let stored = name.and_then(|name| {
            let data = read(&name);
            let descriptor = wgpu::PipelineCacheDescriptor {
                label: None,
                data: data.as_deref(),
                fallback: true,
            };
            // SAFETY: the data is what `get_data` gave, and wgpu checks that it is of this adapter and driver.
            gpu.checked(|| unsafe { gpu.device.create_pipeline_cache(&descriptor) }).ok()
        });
        Self { stored: stored.map(|cache| Stored { cache, created: 0 }), ..Self::new(gpu) }
    }

    /// The name and the contents of the driver's cache, if pipelines have been created since the last call.
    pub fn to_store(&mut self) -> Option<(String, Vec<u8>)> {
        let stored = self.stored.as_mut()?;
        (std::mem::replace(&mut stored.created, self.created) != self.created).then_some(())?;
        wgpu::util::pipeline_cache_key(&self.gpu.info).zip(stored.cache.get_data())
    }

    /// How many pipelines have been created so far.
    pub fn created(&self) -> u64 {
        self.created
    }

    pub fn prepare(&mut self, plan: Plan) -> Result<Arc<Prepared>, Error> {
        self.plans += 1;
        let missing = plan.pipelines.iter().rev().filter(|it| !self.cache.contains_key(&it.key));
        let missing: BTreeMap<_, _> = missing.map(|pipeline| (pipeline.key, pipeline)).collect();
        let mut missing = Vec::from_iter(missing.into_values());
        missing.sort_by_key(|pipeline| pipeline.pass);
        self.created += missing.len() as u64;
        let cache = self.stored.as_ref().map(|stored| &stored.cache);
        let created = halflight_compiler::in_parallel(missing, |pipeline| {
            let name = &plan.passes[pipeline.pass].name;
            let built =
                self.gpu.checked(|| create(&self.gpu, name, pipeline, cache)).map_err(|why| {
                    let message = format!("the adapter refuses the pass `{name}`: {why}");
                    Error::Shader(
                        Diagnostic::error(halflight_compiler::demangle(&message))
                            .at(pipeline.location.clone()),
                    )
                });
            built.map(|built| (pipeline.key, (built, self.plans)))
        });
        self.cache.extend(created.iter().flatten().cloned());
        created.into_iter().try_for_each(|result| result.map(drop))?;
        let take = |pipeline: &Pipeline| {
            let (built, used) =
                self.cache.get_mut(&pipeline.key).expect("it was there, or was just created");
            *used = self.plans;
            built.clone()
        };
        let pipelines: Vec<_> = plan.pipelines.iter().map(take).collect();
        let mut spare: Vec<_> = self
            .cache
            .iter()
            .map(|(&key, &(_, used))| (used, key))
            .filter(|&(used, _)| used < self.plans)
            .collect();
        spare.sort_unstable();
        for (_, key) in spare.into_iter().rev().skip(pipelines.len() + SPARE_PIPELINES) {
            self.cache.remove(&key);
        }
        Ok(Arc::new(Prepared { plan, pipelines }))
    }
}

fn shader(device: &wgpu::Device, label: &str, code: &Code) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Naga(Cow::Owned(code.module.clone()));
    let checks = wgpu::ShaderRuntimeChecks {
        force_loop_bounding: false,
        ..wgpu::ShaderRuntimeChecks::checked()
    };
    // SAFETY: the one check that is off guards against endless loops, and the compiler has put
    // every loop of the module under the loop budget.
    unsafe {
        device.create_shader_module_trusted(
            wgpu::ShaderModuleDescriptor { label: Some(label), source },
            checks,
        )
    }
}

fn create(
    gpu: &Gpu,
    name: &str,
    pipeline: &Pipeline,
    cache: Option<&wgpu::PipelineCache>,
) -> Built {
    let (device, label) = (&gpu.device, Some(name));
    let layout = |(_, entries): &(_, Vec<_>)| {
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries })
    };
    let layouts: Vec<_> = pipeline.stages.iter().map(layout).collect();
    let bind_group_layouts: Vec<_> = layouts.iter().map(Some).collect();
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label,
        bind_group_layouts: &bind_group_layouts,
        immediate_size: 0,
    });
    let modules: Vec<_> =
        pipeline.stages.iter().map(|(code, _)| shader(device, name, code)).collect();
    let Some(raster) = &pipeline.raster else {
        let descriptor = wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&layout),
            module: &modules[0],
            entry_point: None,
            compilation_options: Default::default(),
            cache,
        };
        return Built {
            handle: Handle::Compute(device.create_compute_pipeline(&descriptor)),
            layouts,
        };
    };
    let mut targets = raster.targets.clone();
    targets.resize(gpu.color_slots(targets.len()), None);
    let vertices = (!raster.attributes.is_empty()).then_some(Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &raster.attributes,
    }));
    let descriptor = wgpu::RenderPipelineDescriptor {
        label,
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module: &modules[0],
            entry_point: None,
            compilation_options: Default::default(),
            buffers: vertices.as_slice(),
        },
        primitive: raster.primitive,
        depth_stencil: raster.depth_stencil.clone(),
        multisample: raster.multisample,
        fragment: modules.get(1).map(|module| wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &targets,
        }),
        multiview_mask: None,
        cache,
    };
    Built { handle: Handle::Render(device.create_render_pipeline(&descriptor)), layouts }
}
