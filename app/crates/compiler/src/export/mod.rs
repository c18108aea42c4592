//! Writes a shader out for an engine: by itself, with its values in, in any of five languages.

mod backends;
mod glsl;
mod layout;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use naga::ShaderStage;
use serde_json::{Value as Json, json};

use crate::wgsl::unit::ItemId;
use crate::{Catalogue, Diagnostic, Entry, Shader, did_you_mean};
use text::Text;

/// The names under which a uniform is filled as the library's `frame` and `material` are.
pub const FRAME: &str = "halflight_frame";
pub const MATERIAL: &str = "halflight_material";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Wgsl,
    Glsl { version: u16, is_embedded: bool },
    Hlsl,
    Msl,
    SpirV,
}

impl Target {
    pub const ALL: [Self; 5] = [
        Self::Wgsl,
        Self::Glsl { version: 450, is_embedded: false },
        Self::Hlsl,
        Self::Msl,
        Self::SpirV,
    ];

    /// As the command line has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wgsl => "wgsl",
            Self::Glsl { .. } => "glsl",
            Self::Hlsl => "hlsl",
            Self::Msl => "msl",
            Self::SpirV => "spirv",
        }
    }

    /// `version` is such as `330` or `310es`.
    pub fn glsl(version: &str) -> Result<Self, String> {
        use naga::back::glsl::{SUPPORTED_CORE_VERSIONS as CORE, SUPPORTED_ES_VERSIONS as ES};
        let (number, is_embedded) =
            version.strip_suffix("es").map_or((version, false), |rest| (rest, true));
        let known = number
            .trim()
            .parse()
            .ok()
            .filter(|it| if is_embedded { ES } else { CORE }.contains(it));
        known.map(|version| Self::Glsl { version, is_embedded }).ok_or_else(|| {
            let all = CORE.iter().map(u16::to_string).chain(ES.iter().map(|it| format!("{it}es")));
            format!("expected one of {}", Vec::from_iter(all).join(", "))
        })
    }

    /// What an engine must know of Y and depth to run the result.
    pub fn conventions(self) -> [&'static str; 2] {
        const DEPTH: &str = "Depth: clip z runs from 0 to w.";
        match self {
            Self::Wgsl | Self::Hlsl | Self::Msl => {
                ["Y: up in clip space. Pixel and texture coordinates start at the top left.", DEPTH]
            }
            Self::Glsl { .. } => [
                "Y: row 0 of each texture and target is the picture's top. The vertex stage negates clip y for that, so swap the front face, and flip the last picture as you present it.",
                "Depth: matrices give clip z from 0 to w, and the vertex stage maps that to OpenGL's -w to w.",
            ],
            Self::SpirV => [
                "Y: the vertex stage negates clip y, for a Vulkan viewport of positive height. Pixel and texture coordinates start at the top left.",
                DEPTH,
            ],
        }
    }

    fn extension(self, stage: Option<ShaderStage>) -> &'static str {
        match (self, stage) {
            (Self::Glsl { .. }, Some(ShaderStage::Vertex)) => "vert",
            (Self::Glsl { .. }, Some(ShaderStage::Fragment)) => "frag",
            (Self::Glsl { .. }, Some(_)) => "comp",
            (Self::Msl, _) => "metal",
            (Self::SpirV, _) => "spv",
            _ => self.name(),
        }
    }
}

impl std::fmt::Display for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Glsl { version, is_embedded } => {
                write!(f, "GLSL {version}{}", if is_embedded { " ES" } else { "" })
            }
            Self::SpirV => f.write_str("SPIR-V"),
            _ => f.write_str(&self.name().to_uppercase()),
        }
    }
}

/// What of a shader is written, with all that it reaches.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    Entries(&'a [Entry]),
    Item(&'a str),
    Whole,
}

pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
    /// By its name in the source, each entry point's name here.
    pub entries: BTreeMap<String, String>,
    /// By its key, each resource's name in the WGSL.
    pub resources: BTreeMap<String, String>,
    /// Its entry points and its bindings.
    pub description: Json,
}

/// Writes the shaders of one pipeline, so that their bindings do not clash.
pub struct Exporter<'a> {
    pub target: Target,
    pub catalogue: &'a Catalogue,
    /// By a resource's key, its group and binding.
    slots: BTreeMap<String, [u32; 2]>,
    /// The stems of the files so far.
    stems: BTreeSet<String>,
}

impl<'a> Exporter<'a> {
    pub fn new(target: Target, catalogue: &'a Catalogue) -> Self {
        Self { target, catalogue, slots: BTreeMap::new(), stems: BTreeSet::new() }
    }

    /// Goes on to another pipeline.
    pub fn free_bindings(&mut self) {
        self.slots.clear();
    }

    fn fresh_stem(&mut self, title: &str) -> String {
        let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let stem = Some(Vec::from_iter(words).join("_"))
            .filter(|it| !it.is_empty())
            .unwrap_or("shader".to_owned());
        let mut tries =
            (1..).map(|nth| if nth == 1 { stem.clone() } else { format!("{stem}_{nth}") });
        tries.find(|stem| self.stems.insert(stem.to_lowercase())).unwrap_or_default()
    }

    /// WGSL is one file, and any other language one for each entry point. `title` names them.
    pub fn write(
        &mut self,
        shader: &Shader,
        part: Part,
        title: &str,
    ) -> Result<Vec<File>, Diagnostic> {
        let (unit, bound) = (&*shader.unit, self.catalogue.bound(shader));
        let roots: Vec<ItemId> = match part {
            Part::Entries(entries) => entries.iter().map(|entry| entry.id).collect(),
            Part::Whole => unit.items_of(unit.root()).collect(),
            Part::Item(name) => {
                let module = &unit.modules[unit.root()];
                let item = module.by_name.get(name).ok_or_else(|| {
                    let guess = did_you_mean(name, module.by_name.keys());
                    Diagnostic::error(format!(
                        "the module `{}` has no `{name}`{guess}",
                        module.scan.module
                    ))
                })?;
                vec![ItemId { module: unit.root(), item: *item }]
            }
        };
        let text = Text::new(bound, &roots, &mut self.slots)?;
        let entries: Vec<_> =
            roots.iter().filter_map(|&id| Some((id, unit.item(id).stage?))).collect();
        let stem = self.fresh_stem(title);
        let [y, depth] = self.target.conventions();
        let header = format!("{stem}, exported by Halflight as {}.\n{y}\n{depth}", self.target);
        let file = |name: String, written: backends::Written, entries: &[(ItemId, ShaderStage)]| {
            let names = || {
                entries.iter().map(|&(id, _)| unit.name(id).to_owned()).zip(written.entries.clone())
            };
            let described = entries.iter().zip(names()).map(|(&(id, _), (_, name))| {
                layout::entry(&written.module, &text.names[&id], &name)
            });
            let description = json!({ "file": name, "entries": Vec::from_iter(described), "bindings": written.bindings });
            File {
                entries: names().collect(),
                name,
                bytes: written.bytes,
                resources: text.resources(),
                description,
            }
        };
        if self.target == Target::Wgsl {
            return Ok(vec![file(
                format!("{stem}.wgsl"),
                backends::wgsl(&text, &header)?,
                &entries,
            )]);
        }
        let module = text.with_named_constants()?;
        let write = |entries: &[(ItemId, ShaderStage)], suffix: String| {
            let entry = entries.first().map(|(id, _)| text.names[id].as_str());
            let written =
                backends::write(module.clone(), entry, self.target, &header).map_err(|why| {
                    let location = entries
                        .first()
                        .map_or(roots.first(), |(id, _)| Some(id))
                        .map(|&id| unit.locate(id));
                    Diagnostic::error(format!(
                        "`{title}` cannot be written as {}: {why}",
                        self.target
                    ))
                    .at(location)
                })?;
            let extension = self.target.extension(entries.first().map(|&(_, stage)| stage));
            Ok(file(format!("{stem}{suffix}.{extension}"), written, entries))
        };
        let suffix = |&(id, stage): &(ItemId, ShaderStage)| match self.target {
            _ if entries.iter().filter(|(_, other)| *other == stage).count() > 1 => {
                format!(".{}", text.names[&id])
            }
            Target::Glsl { .. } => String::new(),
            _ => format!(".{}", Target::ALL[1].extension(Some(stage))),
        };
        match entries.is_empty() {
            true => Ok(vec![write(&[], String::new())?]),
            false => entries.chunks(1).map(|entry| write(entry, suffix(&entry[0]))).collect(),
        }
    }
}
