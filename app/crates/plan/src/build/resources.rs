//! A scene's textures, buffers and meshes, by name.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock};

use halflight_compiler::{Binding, BindingKind, Diagnostic, Location, Program, did_you_mean};
use wgpu_types::{TextureFormat as Format, TextureUsages as Usages};

use super::mesh::mesh;
use super::numbers::Numbers;
use super::texture::texture;
use super::{Build, Context, Files, Place};
use crate::asset::{Image, Mesh};
use crate::manifest::{self, ColorSpace, Dimension};
use crate::{Bound, Layout, Resource, ResourceKind, Step, Texture, View, Work};

/// The most memory that a scene's textures and buffers may take together.
const MAX_BYTES: u64 = 8 << 30;
/// What a resource's name ends in to mean its contents from before the frame.
pub const PREVIOUS: &str = "_previous";

#[derive(Default)]
pub struct Resources {
    pub list: Vec<Resource>,
    pub meshes: Vec<Mesh>,
    /// By name, the resource that is read and the one that is written. They differ where a file
    /// has replaced what passes make.
    names: HashMap<String, (usize, usize)>,
    /// The textures that GLSL reads, which takes an image's numbers as they are.
    read_raw: HashSet<String>,
}

impl Resources {
    pub fn new(
        context: &Context,
        files: &mut dyn Files,
        programs: &[Vec<Arc<Program>>],
        build: &mut Build,
    ) -> Result<Self, Diagnostic> {
        let Context { manifest, root, request, .. } = context;
        let numbers = |table: &str, name: &str| Numbers {
            context,
            place: root.at(table).at(name),
            index: None,
        };
        let mut resources = Self::default();
        for (pass, programs) in manifest.passes.iter().zip(programs) {
            let bindings = programs
                .iter()
                .filter(|it| it.location.file.is_glsl())
                .flat_map(|it| &it.code.bindings);
            resources.read_raw.extend(bindings.map(|it| {
                pass.bind.get(&it.name).map_or(&it.name, |view| &view.0.texture).clone()
            }));
        }
        for (name, written) in &manifest.textures {
            resources.add_texture(&numbers("textures", name), files, name, written)?;
        }
        for (name, written) in &manifest.buffers {
            resources.add_buffer(&numbers("buffers", name), programs, name, written)?;
        }
        for (name, written) in &manifest.meshes {
            let mesh = mesh(&numbers("meshes", name), files, name, written)?;
            let place = root.at("meshes").at(name);
            mesh.model
                .warnings
                .iter()
                .for_each(|text| build.report(Diagnostic::warning(text).at(place.location())));
            resources.meshes.push(mesh);
        }
        if root.source.guest.is_some() {
            for program in programs.iter().flatten() {
                for (binding, variable) in program.code.bindings.iter().zip(&program.variables) {
                    let location = variable.as_ref().map(|(_, location)| location.clone());
                    resources.stand_in(
                        &numbers("textures", &binding.name),
                        files,
                        binding,
                        location,
                        build,
                    )?;
                }
            }
        }
        let known = || resources.names.keys().chain(manifest.meshes.keys());
        if let Some(name) = request.assets.keys().find(|&name| !known().any(|known| known == name))
        {
            let message = format!(
                "there is no texture or mesh `{name}` to replace{}",
                did_you_mean(name, known())
            );
            // In a lone shader, a texture may fall out of use in the middle of an edit.
            let is_live = request.mode == halflight_compiler::Mode::Live;
            build.report(if is_live {
                Diagnostic::warning(message)
            } else {
                Diagnostic::error(message)
            });
        }
        let total: u64 = resources.list.iter().map(Resource::bytes).sum();
        root.at("textures").require(total <= MAX_BYTES, || {
            format!(
                "the textures and buffers need {} MiB, which is over the limit of {} MiB",
                total >> 20,
                MAX_BYTES >> 20
            )
        })?;
        Ok(resources)
    }

    fn push(&mut self, name: &str, kind: ResourceKind, place: &Place) -> Result<(), Diagnostic> {
        self.add_own(name, kind).map(drop).map_err(|error| error.at(place.location()))
    }

    fn add_texture(
        &mut self,
        numbers: &Numbers,
        files: &mut dyn Files,
        name: &str,
        written: &manifest::Texture,
    ) -> Result<(), Diagnostic> {
        let place = &numbers.place;
        let Some(path) = numbers.context.request.assets.get(name).or(written.file.as_ref()) else {
            return self.push(name, ResourceKind::Texture(texture(numbers, written, None)?), place);
        };
        let (space, path) = path
            .strip_prefix("linear:")
            .map_or((written.color_space, path.as_str()), |path| (Some(ColorSpace::Linear), path));
        let image = files.image(path).map_err(|why| place.at("file").error(why))?;
        let is_color = image.is_integer
            && written.format.map_or(!self.read_raw.contains(name), |format| format.is_srgb());
        let image = (image, space.map_or(is_color, |space| space == ColorSpace::Srgb));
        let mut target = None;
        if written.format.is_some() {
            target = Some(self.list.len());
            self.push(name, ResourceKind::Texture(texture(numbers, written, None)?), place)?;
            self.list.last_mut().into_iter().for_each(|resource| resource.is_replaced = true);
            self.names.remove(name);
        }
        self.push(name, ResourceKind::Texture(texture(numbers, written, Some(image))?), place)?;
        self.names
            .entry(name.to_owned())
            .and_modify(|(_, written)| *written = target.unwrap_or(*written));
        Ok(())
    }

    fn add_buffer(
        &mut self,
        numbers: &Numbers,
        programs: &[Vec<Arc<Program>>],
        name: &str,
        written: &manifest::Buffer,
    ) -> Result<(), Diagnostic> {
        let Context { manifest, request, .. } = numbers.context;
        let count = written
            .count
            .as_ref()
            .map(|count| numbers.at("count").whole(count, 0..=u32::MAX))
            .transpose()?;
        let mut most = 4;
        for (pass, programs) in manifest.passes.iter().zip(programs) {
            for binding in programs.iter().flat_map(|program| &program.code.bindings) {
                let bound =
                    pass.bind.get(&binding.name).map_or(&binding.name, |view| &view.0.texture);
                let size = match binding.kind {
                    _ if bound != name && bound.strip_suffix(PREVIOUS) != Some(name) => continue,
                    BindingKind::Storage { size, stride: Some(stride), .. } => {
                        let count = count.ok_or_else(|| {
                            numbers.place.error(format!(
                                "`{name}` ends in an array with no length, so it needs a `count`"
                            ))
                        })?;
                        size + stride * u64::from(count.max(1))
                    }
                    BindingKind::Storage { size, .. } | BindingKind::Uniform { size, .. } => size,
                    _ => continue,
                };
                most = most.max(size.next_multiple_of(4));
            }
        }
        let limit = request
            .abilities
            .limits
            .max_storage_buffer_binding_size
            .min(request.abilities.limits.max_buffer_size);
        numbers.place.require(most <= limit, || {
            format!("`{name}` needs {most} bytes, which is over the adapter's limit of {limit}")
        })?;
        self.push(name, ResourceKind::Buffer { size: most }, &numbers.place)
    }

    /// Supplies a lone shader's texture with the file that the user gave, or with a checker.
    fn stand_in(
        &mut self,
        numbers: &Numbers,
        files: &mut dyn Files,
        binding: &Binding,
        location: Option<Location>,
        build: &mut Build,
    ) -> Result<(), Diagnostic> {
        static CHECKERS: LazyLock<[Arc<Image>; 2]> =
            LazyLock::new(|| [1, 6].map(|layers| Arc::new(Image::checker(layers))));
        let name = &binding.name;
        let has_materials =
            !self.meshes.is_empty() && super::bindings::material_slot(name, "_texture").is_some();
        let BindingKind::Texture { dimension, class, .. } = binding.kind else { return Ok(()) };
        if has_materials || self.find(name, false).is_some() {
            return Ok(());
        }
        let format = match class {
            naga::ImageClass::Sampled { kind: naga::ScalarKind::Uint, multi: false } => {
                Some(Format::Rgba8Uint)
            }
            naga::ImageClass::Sampled { kind: naga::ScalarKind::Sint, multi: false } => {
                Some(Format::Rgba16Sint)
            }
            naga::ImageClass::Sampled { multi: false, .. } => None,
            naga::ImageClass::Depth { multi: false } => Some(Format::Depth32Float),
            _ => return Ok(()),
        };
        let dimension = match dimension {
            naga::ImageDimension::Cube => Dimension::Cube,
            naga::ImageDimension::D3 => Dimension::Volume,
            _ => Dimension::Flat,
        };
        let written = manifest::Texture { format, dimension, ..Default::default() };
        if numbers.context.request.assets.contains_key(name) {
            return self.add_texture(numbers, files, name, &written);
        }
        let advice = format!("drop an image on the window, or give `--asset {name}=FILE`");
        build.report(
            Diagnostic::warning(format!("nothing supplies `{name}`, so it shows a checker"))
                .at(location)
                .note(advice),
        );
        build.stand_ins.push(name.clone());
        let checker = CHECKERS[usize::from(dimension == Dimension::Cube)].clone();
        self.push(
            name,
            ResourceKind::Texture(texture(
                numbers,
                &written,
                Some((checker, format.is_none() && !self.read_raw.contains(name))),
            )?),
            &numbers.place,
        )
    }

    /// Adds a resource, and gives its index.
    pub fn add_own(&mut self, name: &str, kind: ResourceKind) -> Result<usize, Diagnostic> {
        let index = self.list.len();
        if self.names.contains_key(name) {
            return Err(Diagnostic::error(format!("`{name}` names both a texture and a buffer")));
        }
        self.names.insert(name.to_owned(), (index, index));
        self.list.push(Resource {
            name: name.to_owned(),
            kind,
            is_history: false,
            is_cleared: false,
            is_replaced: false,
        });
        Ok(index)
    }

    /// Gives a scene that writes only buffers something to show, and returns its name.
    pub fn add_blank(&mut self, place: &Place) -> Result<String, Diagnostic> {
        let layout = Layout {
            format: Format::Rgba8Unorm,
            dimension: Dimension::Flat,
            size: [1; 3],
            mips: 1,
            samples: 1,
        };
        let texture = Texture {
            layout,
            usage: Usages::TEXTURE_BINDING | Usages::RENDER_ATTACHMENT,
            initial: [0.0; 4],
            image: None,
            is_encoded: false,
        };
        self.push("(no output)", ResourceKind::Texture(texture), place)
            .map(|()| "(no output)".to_owned())
    }

    /// The whole of the resource called `name`, or `name_previous`.
    pub fn find(&self, name: &str, to_write: bool) -> Option<View> {
        let current = self.names.get(name).map(|found| (found, false));
        let (&(read, written), previous) =
            current.or_else(|| Some((self.names.get(name.strip_suffix(PREVIOUS)?)?, true)))?;
        let resource = if to_write { written } else { read };
        let (mips, layers) =
            self.list[resource].texture().map_or((1, 1), |t| (t.layout.mips, t.layout.size[2]));
        Some(View { resource, previous, mips: 0..mips, layers: 0..layers })
    }

    pub fn names(&self, textures: bool) -> impl Iterator<Item = &String> {
        self.list
            .iter()
            .filter(move |r| r.texture().is_some() == textures)
            .map(|resource| &resource.name)
    }

    pub fn texture(&self, name: &str, place: &Place) -> Result<(usize, &Texture), Diagnostic> {
        let found =
            self.names.get(name).and_then(|&(index, _)| Some((index, self.list[index].texture()?)));
        found.ok_or_else(|| {
            place.error(format!(
                "there is no texture `{name}`{}",
                did_you_mean(name, self.names(true))
            ))
        })
    }

    /// Marks what a step draws to as encoded if that is GLSL's, unless the manifest says.
    pub fn note_encoding(&mut self, step: &Step, manifest: &manifest::Manifest) {
        let (Work::Draw(draw), Some(stage)) = (&step.work, step.stages.last()) else { return };
        for view in draw.colors.iter().flat_map(|color| color.resolve.iter().chain([&color.view])) {
            let Resource { name, kind: ResourceKind::Texture(texture), .. } =
                &mut self.list[view.resource]
            else {
                continue;
            };
            if manifest.textures.get(name).is_some_and(|written| written.color_space.is_none()) {
                texture.is_encoded =
                    stage.program.location.file.is_glsl() && !texture.layout.format.is_srgb();
            }
        }
    }

    /// Adds the usages that a step needs of its textures.
    pub fn note_usage(&mut self, step: &Step) {
        let mut add = |view: &View, usage| {
            if let ResourceKind::Texture(texture) = &mut self.list[view.resource].kind {
                texture.usage |= usage;
            }
        };
        for stage in &step.stages {
            for (binding, bound) in stage.program.code.bindings.iter().zip(&stage.bound) {
                if let (
                    BindingKind::Texture {
                        class: naga::ImageClass::Storage { access, .. }, ..
                    },
                    Bound::Texture(view, _),
                ) = (&binding.kind, bound)
                {
                    let is_atomic = access.contains(naga::StorageAccess::ATOMIC);
                    add(
                        view,
                        Usages::STORAGE_BINDING
                            | if is_atomic { Usages::STORAGE_ATOMIC } else { Usages::empty() },
                    );
                }
            }
        }
        if let Work::Draw(draw) = &step.work {
            draw.colors.iter().for_each(|color| add(&color.view, Usages::RENDER_ATTACHMENT));
        }
    }
}
