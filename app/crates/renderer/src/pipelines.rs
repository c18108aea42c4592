//! Builds a plan's pipelines, reusing those that an earlier plan had.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use halflight_compiler::{Code, Diagnostic};
use halflight_plan::asset::Vertex;
use halflight_plan::{Pipeline, Plan};

use crate::{Error, Gpu};

/// How many pipelines that no pass uses any more are kept, so that undoing an edit compiles nothing.
const SPARE_PIPELINES: usize = 24;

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
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), cache: HashMap::new(), plans: 0, created: 0 }
    }

    /// How many pipelines have been created so far.
    pub fn created(&self) -> u64 {
        self.created
    }

    pub fn prepare(&mut self, plan: Plan) -> Result<Arc<Prepared>, Error> {
        self.plans += 1;
        let mut pipelines = Vec::new();
        for pipeline in &plan.pipelines {
            let built = match self.cache.remove(&pipeline.key) {
                Some((built, _)) => built,
                None => {
                    let name = &plan.passes[pipeline.pass].name;
                    self.created += 1;
                    self.gpu.checked(|| create(&self.gpu.device, name, pipeline)).map_err(
                        |why| {
                            let message = format!("the adapter refuses the pass `{name}`: {why}");
                            Error::Shader(
                                Diagnostic::error(halflight_compiler::demangle(&message))
                                    .at(pipeline.location.clone()),
                            )
                        },
                    )?
                }
            };
            self.cache.insert(pipeline.key, (built.clone(), self.plans));
            pipelines.push(built);
        }
        let mut spare: Vec<_> = self
            .cache
            .iter()
            .map(|(&key, &(_, used))| (used, key))
            .filter(|&(used, _)| used < self.plans)
            .collect();
        spare.sort_unstable();
        for (_, key) in spare.into_iter().rev().skip(SPARE_PIPELINES) {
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

fn create(device: &wgpu::Device, name: &str, pipeline: &Pipeline) -> Built {
    let label = Some(name);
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
            cache: None,
        };
        return Built {
            handle: Handle::Compute(device.create_compute_pipeline(&descriptor)),
            layouts,
        };
    };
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
            targets: &raster.targets,
        }),
        multiview_mask: None,
        cache: None,
    };
    Built { handle: Handle::Render(device.create_render_pipeline(&descriptor)), layouts }
}
