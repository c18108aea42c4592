//! What a plan needs beyond WebGPU's default limits and features.

use halflight_compiler::{BindingKind, Code, Diagnostic};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{ImageClass, ShaderStage};
use wgpu_types::{self as wgt, TextureFormatFeatureFlags as Flags};

use crate::manifest::Dimension;
use crate::traced::Part;
use crate::{Bound, Pipeline, Plan, Resource, ResourceKind, Stage};

/// What a shader may use that WebGPU has only as a feature, or not at all.
const FEATURES: [(Capabilities, &str); 8] = [
    (Capabilities::SHADER_FLOAT16, "`f16`"),
    (Capabilities::FLOAT64, "`f64`"),
    (Capabilities::SHADER_INT64, "64-bit integers"),
    (Capabilities::SUBGROUP, "subgroups"),
    (Capabilities::DUAL_SOURCE_BLENDING, "dual-source blending"),
    (Capabilities::PRIMITIVE_INDEX, "`primitive_index`"),
    (Capabilities::TEXTURE_ATOMIC, "texture atomics"),
    (Capabilities::SHADER_FLOAT32_ATOMIC, "float atomics"),
];

#[derive(Default)]
struct Needs(Vec<String>);

impl Needs {
    fn at_most(&mut self, count: impl Into<u64>, limit: impl Into<u64>, what: &str) {
        let (count, limit) = (count.into(), limit.into());
        self.0.extend(
            (count > limit)
                .then(|| format!("{count} {what}, and WebGPU's default limit is {limit}")),
        );
    }

    fn lacks(&mut self, is_needed: bool, what: impl std::fmt::Display) {
        self.0.extend(is_needed.then(|| format!("{what}, which WebGPU does not have by default")));
    }

    fn resource(&mut self, resource: &Resource, limits: &wgt::Limits) {
        let texture = match &resource.kind {
            ResourceKind::Buffer { size } => {
                return self.at_most(*size, limits.max_storage_buffer_binding_size, "bytes");
            }
            ResourceKind::Texture(texture) => texture,
        };
        let (layout, [width, height, depth]) = (texture.layout, texture.layout.size);
        if layout.dimension == Dimension::Volume {
            self.at_most(
                width.max(height).max(depth),
                limits.max_texture_dimension_3d,
                "texels a side",
            );
        } else {
            self.at_most(width.max(height), limits.max_texture_dimension_2d, "texels a side");
            self.at_most(depth, limits.max_texture_array_layers, "layers");
        }
        let name = layout.format_name();
        self.lacks(
            !layout.format.required_features().is_empty(),
            format_args!("the format `{name}`"),
        );
        let sampled = plain(layout.format).flags.sample_count_supported(layout.samples);
        self.lacks(!sampled, format_args!("{} samples of `{name}`", layout.samples));
    }

    fn pipeline(&mut self, pipeline: &Pipeline, limits: &wgt::Limits) {
        pipeline.stages.iter().for_each(|(code, _)| self.code(code, limits));
        let Some(raster) = &pipeline.raster else { return };
        let targets = || raster.targets.iter().flatten();
        let bytes = crate::build::bytes_per_sample(targets().map(|target| target.format));
        self.at_most(
            bytes,
            limits.max_color_attachment_bytes_per_sample,
            "bytes of colour targets a sample",
        );
        for target in targets() {
            let (features, name) = (plain(target.format), crate::format_name(target.format));
            self.lacks(
                !features.allowed_usages.contains(wgt::TextureUsages::RENDER_ATTACHMENT),
                format_args!("drawing to `{name}`"),
            );
            self.lacks(
                target.blend.is_some() && !features.flags.contains(Flags::BLENDABLE),
                format_args!("blending into `{name}`"),
            );
        }
    }

    fn code(&mut self, code: &Code, limits: &wgt::Limits) {
        let count = |is_one: fn(&BindingKind) -> bool| {
            code.bindings.iter().filter(|it| is_one(&it.kind)).count() as u32
        };
        let stored = count(|kind| {
            matches!(kind, BindingKind::Texture { class: ImageClass::Storage { .. }, .. })
        });
        self.at_most(
            stored,
            limits.max_storage_textures_per_shader_stage,
            "storage textures in a stage",
        );
        self.at_most(
            count(|kind| matches!(kind, BindingKind::Texture { .. })) - stored,
            limits.max_sampled_textures_per_shader_stage,
            "textures in a stage",
        );
        self.at_most(
            count(|kind| matches!(kind, BindingKind::Sampler { .. })),
            limits.max_samplers_per_shader_stage,
            "samplers in a stage",
        );
        self.at_most(
            count(|kind| matches!(kind, BindingKind::Storage { .. })),
            limits.max_storage_buffers_per_shader_stage,
            "storage buffers in a stage",
        );
        self.at_most(
            count(|kind| matches!(kind, BindingKind::Uniform { .. })),
            limits.max_uniform_buffers_per_shader_stage,
            "uniforms in a stage",
        );
        if code.stage == ShaderStage::Vertex {
            self.lacks(
                count(|kind| matches!(kind, BindingKind::Storage { writable: true, .. })) > 0,
                "writable storage in a vertex stage",
            );
            self.at_most(
                code.outputs.len() as u32,
                limits.max_inter_stage_shader_variables,
                "outputs of the vertex stage",
            );
        }
        self.at_most(
            code.workgroup_size.iter().product::<u32>(),
            limits.max_compute_invocations_per_workgroup,
            "invocations in a workgroup",
        );
        self.at_most(
            code.workgroup_size[2],
            limits.max_compute_workgroup_size_z,
            "invocations along a workgroup's z",
        );
        let module = &code.module;
        let shared = module
            .global_variables
            .iter()
            .filter(|(_, it)| it.space == naga::AddressSpace::WorkGroup);
        let bytes: u32 = shared
            .map(|(_, it)| module.types[it.ty].inner.size(module.to_ctx()).next_multiple_of(16))
            .sum();
        self.at_most(bytes, limits.max_compute_workgroup_storage_size, "bytes of workgroup memory");

        let uses = |features| {
            Validator::new(ValidationFlags::all(), Capabilities::all() - features)
                .validate(module)
                .is_err()
        };
        if uses(FEATURES.iter().map(|(feature, _)| *feature).collect()) {
            FEATURES.into_iter().for_each(|(feature, name)| self.lacks(uses(feature), name));
        }
    }

    fn bindings(&mut self, plan: &Plan, stage: &Stage, limits: &wgt::Limits) {
        let bindings = || stage.program.code.bindings.iter().zip(&stage.bound);
        for (binding, bound) in bindings() {
            let texture = if let Bound::Texture(view, _) = bound {
                plan.resources[view.resource].texture()
            } else {
                None
            };
            let format = texture
                .map(|it| (plain(it.layout.format), it.layout.format_name(), it.layout.format));
            match (&binding.kind, format) {
                (BindingKind::Uniform { size, .. }, _) => self.at_most(
                    *size,
                    limits.max_uniform_buffer_binding_size,
                    "bytes in a uniform",
                ),
                (
                    BindingKind::Texture { class: ImageClass::Storage { access, .. }, .. },
                    Some((features, name, _)),
                ) => {
                    let is_both =
                        access.contains(naga::StorageAccess::LOAD | naga::StorageAccess::STORE);
                    self.lacks(
                        !features.allowed_usages.contains(wgt::TextureUsages::STORAGE_BINDING),
                        format_args!("storage textures of `{name}`"),
                    );
                    self.lacks(
                        is_both && !features.flags.contains(Flags::STORAGE_READ_WRITE),
                        format_args!("`read_write` storage textures of `{name}`"),
                    );
                }
                // A file's format is Halflight's choice.
                (BindingKind::Texture { samplers, .. }, Some((features, name, format)))
                    if format.has_color_aspect()
                        && texture.is_some_and(|it| it.image.is_none()) =>
                {
                    let filters = bindings().any(|(other, bound)| {
                        samplers.contains(&other.index)
                            && matches!(bound, Bound::Sampler(it) if it.filters())
                    });
                    self.lacks(
                        filters && !features.flags.contains(Flags::FILTERABLE),
                        format_args!("filtering of `{name}`"),
                    );
                }
                _ => {}
            }
        }
    }
}

fn plain(format: wgt::TextureFormat) -> wgt::TextureFormatFeatures {
    format.guaranteed_format_features(wgt::Features::empty())
}

impl Plan {
    /// A warning for each need. The library's rays are none, since they also run on a BVH.
    pub fn beyond_webgpu(&self) -> Vec<Diagnostic> {
        let (limits, mut warnings) = (wgt::Limits::defaults(), Vec::new());
        for resource in self.resources.iter().filter(|resource| resource.is_listed()) {
            let mut needs = Needs::default();
            needs.resource(resource, &limits);
            warnings.extend(
                needs
                    .0
                    .iter()
                    .map(|need| Diagnostic::warning(format!("`{}` needs {need}", resource.name))),
            );
        }
        for (index, pass) in self.passes.iter().enumerate() {
            let mut needs = Needs::default();
            self.pipelines
                .iter()
                .filter(|it| it.pass == index)
                .for_each(|it| needs.pipeline(it, &limits));
            for stage in self
                .steps
                .iter()
                .find(|step| step.pass == index)
                .iter()
                .flat_map(|step| &step.stages)
            {
                needs.bindings(self, stage, &limits);
                let is_own = |(key, _): &(String, _)| !key.starts_with("halflight::");
                let mut variables = stage.bound.iter().zip(stage.program.variables.iter());
                needs.lacks(
                    variables.any(|(bound, it)| {
                        matches!(bound, Bound::Traced(Part::Structure))
                            && it.as_ref().is_some_and(is_own)
                    }),
                    "ray queries",
                );
            }
            let warning = |need| {
                Diagnostic::warning(format!("the pass `{}` needs {need}", pass.name))
                    .at(pass.location.clone())
            };
            warnings.extend(needs.0.iter().map(warning));
        }
        warnings
    }
}
