//! What a build is given.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use halflight_compiler::{Define, Defines, Mode, Setting, SourceFile, Sources};
use wgpu_types as wgt;

use crate::asset::{Image, Model};
use crate::manifest::BuiltInShape;
use crate::traced::HARDWARE_RAYS;

/// Where a build gets its shaders and assets. Paths are as the manifest or the user wrote them.
pub trait Files: Sources {
    fn image(&mut self, path: &str) -> Result<Arc<Image>, String>;
    fn model(&mut self, path: &str) -> Result<Arc<Model>, String>;
    /// [`BuiltInShape::model`], which the implementation may keep between builds.
    fn shape(&mut self, shape: BuiltInShape, segments: u32) -> Arc<Model>;
    /// Notes which shaders the present build has asked for, and gives a number for this moment.
    fn mark(&mut self) -> u64;
    /// The names of the files whose text has changed. `None` if there has been a later mark, or if
    /// an import could now lead to another file.
    fn edited_since(&self, mark: u64) -> Option<BTreeSet<String>>;
    /// Counts what was asked for at the last mark as asked for by the present build.
    fn ask_again(&mut self);
}

/// What the adapter can do.
#[derive(Clone)]
pub struct Abilities {
    pub limits: wgt::Limits,
    /// `None` for a format that the adapter lacks.
    pub format: Arc<dyn Fn(wgt::TextureFormat) -> Option<wgt::TextureFormatFeatures> + Send + Sync>,
    pub has_ray_queries: bool,
    pub has_wireframe: bool,
}

impl Abilities {
    /// What a good desktop GPU has, for checking a scene with no adapter at hand.
    pub fn generous() -> Self {
        let limits = wgt::Limits {
            max_texture_dimension_2d: 32768,
            max_texture_dimension_3d: 16384,
            max_texture_array_layers: 2048,
            max_buffer_size: 1 << 32,
            max_storage_buffer_binding_size: 1 << 32,
            max_color_attachment_bytes_per_sample: 128,
            ..Default::default()
        };
        let format = |format: wgt::TextureFormat| {
            use wgt::TextureFormatFeatureFlags as Flags;
            let mut features = format.guaranteed_format_features(wgt::Features::all());
            features.flags |= Flags::MULTISAMPLE_X2 | Flags::MULTISAMPLE_X4 | Flags::MULTISAMPLE_X8;
            if format.has_color_aspect() && !format.is_compressed() {
                features.allowed_usages |= wgt::TextureUsages::RENDER_ATTACHMENT;
                features.allowed_usages.set(wgt::TextureUsages::STORAGE_BINDING, !format.is_srgb());
                features.flags |= Flags::STORAGE_READ_ONLY | Flags::STORAGE_WRITE_ONLY;
                features.flags |= Flags::STORAGE_READ_WRITE | Flags::STORAGE_ATOMIC;
            }
            if matches!(format.sample_type(None, None), Some(wgt::TextureSampleType::Float { .. }))
            {
                features.flags |= Flags::FILTERABLE | Flags::BLENDABLE | Flags::MULTISAMPLE_RESOLVE;
            }
            Some(features)
        };
        Self { limits, format: Arc::new(format), has_ray_queries: true, has_wireframe: true }
    }
}

/// A manifest, and the shader that it is the host for if the user gave only that.
pub struct SceneSource {
    pub manifest: Arc<SourceFile>,
    /// What `shader = "*"` stands for. Whatever this shader needs and nothing supplies gets a
    /// stand-in, and errors point at the shader rather than at a manifest that the user never saw.
    pub guest: Option<Arc<SourceFile>>,
    /// A compute shader that runs once after the passes, and writes the buffer [`EPILOGUE`].
    pub epilogue: Option<Arc<SourceFile>>,
}

/// How the warning of a define that changes nothing begins.
pub const UNTESTED: &str = "no shader tests the define";

/// The name of an epilogue's pass, and of its buffer.
pub const EPILOGUE: &str = "halflight_result";

/// All that a plan depends on, other than files.
#[derive(Clone)]
pub struct Request {
    pub size: [u32; 2],
    pub mode: Mode,
    /// Whether to compile every shader whole with its values in, to see that they are valid. A
    /// live build without this costs far less, but lets `1.0 / A` through at 0.
    pub verify: bool,
    /// After the manifest's, in order.
    pub settings: Vec<Setting>,
    /// Before the manifest's.
    pub project_defines: Defines,
    /// After the manifest's.
    pub defines: Defines,
    /// Files that replace textures and meshes, by name.
    pub assets: BTreeMap<String, String>,
    pub loop_budget: Option<u32>,
    pub pass_modes: crate::PassModes,
    pub probe: Option<crate::Probe>,
    pub abilities: Abilities,
}

impl Request {
    /// The defines that come before the manifest's: the adapter's, and then the project's.
    pub(super) fn base_defines(&self) -> Defines {
        let rays = (HARDWARE_RAYS.to_owned(), Define::Flag(self.abilities.has_ray_queries));
        [rays].into_iter().chain(self.project_defines.clone()).collect()
    }
}
