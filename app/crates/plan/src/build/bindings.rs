//! Gives each of a program's variables the resource of its name, and checks that it fits.

mod samplers;

use std::sync::Arc;

use halflight_compiler::{Binding, BindingKind, Diagnostic, Program, did_you_mean};
use naga::{ImageClass, ImageDimension, ScalarKind, StorageAccess};
use wgpu_types::{
    self as wgt, TextureFormatFeatureFlags as Flags, TextureViewDimension as ViewDimension,
};

use super::pass::Run;
use super::{rays, uniforms};
use crate::asset::TextureSlot;
use crate::manifest::{self, Dimension, Short};
use crate::traced::Part;
use crate::{Bound, Stage, View};

/// The slot that a name such as `normal_texture` stands for.
pub fn material_slot(name: &str, ending: &str) -> Option<TextureSlot> {
    TextureSlot::ALL
        .iter()
        .find(|(_, slot)| name.strip_suffix(ending) == Some(slot))
        .map(|(slot, _)| *slot)
}

/// One variable of one run of a pass.
struct Variable<'a> {
    run: &'a Run<'a>,
    binding: &'a Binding,
    program: &'a Program,
    position: usize,
    /// The pass's `bind` entry for it, or just its own name.
    wanted: manifest::View,
}

pub fn bind(
    run: &Run,
    program: &Arc<Program>,
) -> Result<(Stage, Vec<wgt::BindGroupLayoutEntry>), Diagnostic> {
    let visibility = match program.code.stage {
        naga::ShaderStage::Vertex => wgt::ShaderStages::VERTEX,
        naga::ShaderStage::Fragment => wgt::ShaderStages::FRAGMENT,
        _ => wgt::ShaderStages::COMPUTE,
    };
    let mut variables = Vec::new();
    let (mut bound, mut layout) = (Vec::new(), Vec::new());
    for (position, binding) in program.code.bindings.iter().enumerate() {
        let wanted = run
            .pass
            .bind
            .get(&binding.name)
            .map_or_else(|| binding.name.clone().into(), |Short(view)| view.clone());
        let variable = Variable { run, binding, program, position, wanted };
        let (resource, ty) = variable.resolve()?;
        bound.push(resource);
        layout.push(wgt::BindGroupLayoutEntry {
            binding: binding.index,
            visibility,
            ty,
            count: None,
        });
        variables.push(variable);
    }
    for (variable, entry) in variables.iter().zip(&layout) {
        variable.check_filtering(entry, &layout)?;
    }
    Ok((Stage { program: program.clone(), bound }, layout))
}

type Resolved = Result<(Bound, wgt::BindingType), Diagnostic>;

pub const COLOR_TEXTURE: wgt::BindingType = wgt::BindingType::Texture {
    sample_type: wgt::TextureSampleType::Float { filterable: true },
    view_dimension: ViewDimension::D2,
    multisampled: false,
};

pub fn buffer_type(ty: wgt::BufferBindingType) -> wgt::BindingType {
    wgt::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

impl Variable<'_> {
    /// Points at the pass's `bind` entry if it has one, and at the declaration.
    fn error(&self, message: String) -> Diagnostic {
        let place = &self.run.numbers.place;
        let declared =
            self.program.variables[self.position].as_ref().map(|(_, location)| location.clone());
        match self.run.pass.bind.contains_key(&self.binding.name) {
            true => place
                .at("bind")
                .at(&self.binding.name)
                .error(message)
                .label(declared, "declared here"),
            false => Diagnostic::error(message)
                .at(declared)
                .label(place.at("shader").location(), "in this pass"),
        }
    }

    fn require(&self, holds: bool, message: impl FnOnce() -> String) -> Result<(), Diagnostic> {
        if holds { Ok(()) } else { Err(self.error(message())) }
    }

    fn unknown<S: AsRef<str>>(
        &self,
        kind: &str,
        table: &str,
        known: impl Iterator<Item = S>,
    ) -> Diagnostic {
        let name = &self.wanted.texture;
        let advice = match self.run.numbers.place.source.guest {
            Some(_) => {
                "nothing supplies this to a shader with no manifest; `halflight new` makes a scene with one"
                    .to_owned()
            }
            None => format!("declare it under `[{table}]`, or name another in the pass's `bind`"),
        };
        self.error(format!("there is no {kind} `{name}`{}", did_you_mean(name, known))).note(advice)
    }

    fn material(&self, ending: &str) -> Option<TextureSlot> {
        material_slot(&self.wanted.texture, ending).filter(|_| self.run.draws_mesh())
    }

    fn resolve(&self) -> Resolved {
        use wgt::BufferBindingType::{Storage, Uniform};
        let name = &self.binding.name;
        let is_declared = self.run.resources.find(&self.wanted.texture, false).is_some();
        if let Some(part) = Part::named(&self.wanted.texture).filter(|_| !is_declared) {
            let ty = rays::binding_type(self.run, part, &self.binding.kind);
            return Ok((Bound::Traced(part), ty.map_err(|why| self.error(why))?));
        }
        match &self.binding.kind {
            BindingKind::Structure => Err(self.error(format!(
                "there is no acceleration structure `{name}`; the traced meshes are in `traced_structure`"
            ))),
            // Its contents come once the pass is planned.
            BindingKind::Uniform { .. } if name == halflight_compiler::trace::PROBE => {
                Ok((Bound::Words, buffer_type(Uniform)))
            }
            BindingKind::Words => Ok((Bound::Words, buffer_type(Uniform))),
            BindingKind::Report => Ok((Bound::Report, buffer_type(Storage { read_only: false }))),
            BindingKind::Storage { writable, .. } => {
                Ok((self.buffer(*writable)?, buffer_type(Storage { read_only: !writable })))
            }
            BindingKind::Uniform { shape, size, fields_read } => {
                let limit = self
                    .run
                    .numbers
                    .context
                    .request
                    .abilities
                    .limits
                    .max_uniform_buffer_binding_size;
                self.require(*size <= limit, || {
                    format!(
                        "`{name}` takes {size} bytes, which is over the adapter's limit of {limit}"
                    )
                })?;
                let key = self.program.variables[self.position].as_ref().map_or("", |(key, _)| key);
                let is_buffer =
                    self.run.pass.bind.contains_key(name) || self.find(false, false).is_some();
                let bound = match shape {
                    _ if is_buffer => self.buffer(false)?,
                    Some(shape) if key == uniforms::MATERIAL || name == halflight_compiler::export::MATERIAL => {
                        self.require(self.run.draws_mesh(), || {
                            "only a pass that draws a mesh has a `material`".to_owned()
                        })?;
                        Bound::Material { shape: shape.clone(), size: *size }
                    }
                    Some(shape) => uniforms::fill(
                        self.run.numbers.context,
                        [name, key],
                        shape,
                        *size,
                        fields_read.as_deref(),
 self.program.location.file.is_glsl(),
                    )?,
                    None => {
                        return Err(self.error(format!(
                            "`{name}` holds 64-bit or 16-bit integer types, which cannot be set"
                        )));
                    }
                };
                Ok((bound, buffer_type(Uniform)))
            }
            BindingKind::Texture { dimension, arrayed, class, .. } => {
                self.texture(*dimension, *arrayed, *class)
            }
            BindingKind::Sampler { comparison } => self.sampler(*comparison),
            BindingKind::Unsupported(what) => {
                Err(self.error(format!("`{name}` is {what}, which a scene cannot supply")))
            }
        }
    }

    fn find(&self, is_texture: bool, to_write: bool) -> Option<View> {
        let resources = self.run.resources;
        let view = resources.find(&self.wanted.texture, to_write)?;
        (resources.list[view.resource].texture().is_some() == is_texture).then_some(view)
    }

    fn check_writable(&self, view: &View, writable: bool) -> Result<(), Diagnostic> {
        self.require(!(view.previous && writable), || {
            format!("`{}` is the last frame's, and can only be read", self.wanted.texture)
        })
    }

    fn buffer(&self, writable: bool) -> Result<Bound, Diagnostic> {
        let view = self
            .find(false, writable)
            .ok_or_else(|| self.unknown("buffer", "buffers", self.run.resources.names(false)))?;
        self.check_writable(&view, writable)?;
        Ok(Bound::Buffer(view))
    }

    fn texture(&self, dimension: ImageDimension, arrayed: bool, class: ImageClass) -> Resolved {
        use wgt::TextureSampleType as Sample;
        let name = &self.wanted.texture;
        let writable = matches!(class, ImageClass::Storage { access, .. } if access.contains(StorageAccess::STORE));
        let Some(whole) = self.find(true, writable) else {
            let slot = self.material("_texture").ok_or_else(|| {
                self.unknown("texture", "textures", self.run.resources.names(true))
            })?;
            let is_plain = (dimension, arrayed, class)
                == (
                    ImageDimension::D2,
                    false,
                    ImageClass::Sampled { kind: ScalarKind::Float, multi: false },
                );
            self.require(is_plain, || format!("a material's `{name}` is a `texture_2d<f32>`"))?;
            return Ok((Bound::MaterialTexture(slot), COLOR_TEXTURE));
        };
        self.check_writable(&whole, writable)?;
        let layout = self.run.layout(&whole);
        let is_storage = matches!(class, ImageClass::Storage { .. });
        let numbers = self.run.numbers.at("bind").at(&self.binding.name);
        let one_layer = writable
            && dimension == ImageDimension::D2
            && !arrayed
            && layout.size[2] > 1
            && self.run.repeats_layers();
        let view = self.run.part(
            &numbers,
            whole,
            &self.wanted.layer,
            &self.wanted.mip,
            [one_layer, is_storage],
        )?;

        let is_volume = layout.dimension == Dimension::Volume;
        let is_cube = layout.dimension == Dimension::Cube;
        let (view_dimension, fits) = match (dimension, arrayed) {
            (ImageDimension::D1, _) => {
                return Err(self
                    .error("1D textures are not supported; use a 2D one of height 1".to_owned()));
            }
            (ImageDimension::D2, false) => {
                (ViewDimension::D2, !is_volume && view.layers.len() == 1)
            }
            (ImageDimension::D2, true) => (ViewDimension::D2Array, !is_volume),
            (ImageDimension::Cube, false) => {
                (ViewDimension::Cube, is_cube && view.layers.len() == 6)
            }
            (ImageDimension::Cube, true) => {
                (ViewDimension::CubeArray, is_cube && view.layers.len() >= 6)
            }
            (ImageDimension::D3, _) => {
                (ViewDimension::D3, is_volume && self.wanted.layer.is_none())
            }
        };
        self.require(fits, || {
            let what = match (layout.dimension, layout.size[2]) {
                (Dimension::Flat, 1) => "a 2D texture".to_owned(),
                (Dimension::Flat, layers) => format!("an array of {layers} layers"),
                (Dimension::Cube, 6) => "a cube".to_owned(),
                (Dimension::Cube, faces) => format!("an array of {} cubes", faces / 6),
                (Dimension::Volume, _) => "a 3D texture".to_owned(),
            };
            format!("`{name}` is {what}, which does not fit the type of `{}`", self.binding.name)
        })?;
        self.require(class.is_multisampled() == (layout.samples > 1), || {
            format!(
                "`{name}` has {} samples a texel, which does not fit the type of `{}`",
                layout.samples, self.binding.name
            )
        })?;

        let (format, format_name) = (layout.format, layout.format_name());
        let features = self.run.features(format);
        let ty = if let ImageClass::Storage { format: declared, access } = class {
            let declared = format!("{declared:?}").to_lowercase();
            self.require(declared == format_name, || {
                format!(
                    "`{name}` has the format `{format_name}`, but `{}` is declared as `{declared}`",
                    self.binding.name
                )
            })?;
            let (access, flag, word) = match (access.contains(StorageAccess::LOAD), writable) {
                _ if access.contains(StorageAccess::ATOMIC) => {
                    (wgt::StorageTextureAccess::Atomic, Flags::STORAGE_ATOMIC, "atomic")
                }
                (true, true) => {
                    (wgt::StorageTextureAccess::ReadWrite, Flags::STORAGE_READ_WRITE, "read_write")
                }
                (true, false) => {
                    (wgt::StorageTextureAccess::ReadOnly, Flags::STORAGE_READ_ONLY, "read")
                }
                (false, _) => {
                    (wgt::StorageTextureAccess::WriteOnly, Flags::STORAGE_WRITE_ONLY, "write")
                }
            };
            let is_able = features.flags.contains(flag)
                && features.allowed_usages.contains(wgt::TextureUsages::STORAGE_BINDING);
            self.require(is_able, || {
                format!(
                    "this adapter has no `{word}` storage textures of the format `{format_name}`"
                )
            })?;
            wgt::BindingType::StorageTexture { access, format, view_dimension }
        } else {
            let aspect = format.has_depth_aspect().then_some(wgt::TextureAspect::DepthOnly);
            let natural = format.sample_type(aspect, None).unwrap_or(Sample::Uint);
            let filterable = format.has_color_aspect()
                && layout.samples == 1
                && features.flags.contains(Flags::FILTERABLE);
            let sample_type = match (class, natural) {
                (
                    ImageClass::Sampled { kind: ScalarKind::Float, .. },
                    Sample::Float { .. } | Sample::Depth,
                ) => Sample::Float { filterable },
                (ImageClass::Sampled { kind: ScalarKind::Uint, .. }, Sample::Uint)
                | (ImageClass::Sampled { kind: ScalarKind::Sint, .. }, Sample::Sint)
                | (ImageClass::Depth { .. }, Sample::Depth) => natural,
                _ => {
                    let texels = match natural {
                        Sample::Float { .. } => "`f32`",
                        Sample::Depth => "depth or `f32`",
                        Sample::Sint => "`i32`",
                        Sample::Uint => "`u32`",
                    };
                    return Err(self.error(format!("`{name}` has the format `{format_name}`, which is read as {texels}: that does not fit the type of `{}`", self.binding.name)));
                }
            };
            wgt::BindingType::Texture {
                sample_type,
                view_dimension,
                multisampled: layout.samples > 1,
            }
        };
        Ok((Bound::Texture(view, view_dimension), ty))
    }
}
