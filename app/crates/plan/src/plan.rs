//! What a renderer runs: resources with their sizes, pipelines, and steps in order.

use std::ops::Range;
use std::sync::Arc;

use halflight_compiler::{
    Code, Diagnostic, Location, Overrun, Program, Shape, did_you_mean, trace,
};
use wgpu_types as wgt;

use crate::asset::{Image, Mesh, TextureSlot};
use crate::manifest::{Address, Dimension, Filter};
use crate::{Camera, Fill, FrameState, FrameValue};

#[derive(Debug)]
pub struct Plan {
    /// The viewport's.
    pub size: [u32; 2],
    pub resources: Vec<Resource>,
    pub meshes: Vec<Mesh>,
    /// Of every pass, switched on or not, so that a switch needs no new one.
    pub pipelines: Vec<Pipeline>,
    pub passes: Vec<Pass>,
    /// The runs of the passes that are switched on.
    pub steps: Vec<Step>,
    /// The resource that the viewport shows.
    pub output: usize,
    pub camera: Camera,
    /// In seconds.
    pub duration: f64,
    pub loop_budget: u32,
    /// How the request's probe is answered, or why it cannot be.
    pub probed: Option<Result<crate::Probed, Diagnostic>>,
}

/// What a user has made of a pass, to see what it does.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum PassMode {
    /// It does not run.
    Muted,
    /// Only the edges of its triangles are drawn.
    Wireframe,
}

/// By the passes' names.
pub type PassModes = std::collections::BTreeMap<String, PassMode>;

#[derive(Clone, Debug, PartialEq)]
pub struct Pass {
    /// No other pass has it.
    pub name: String,
    pub is_active: bool,
    pub mode: Option<PassMode>,
    pub is_compute: bool,
    /// The names of the resources, the last frame's with `_previous`.
    pub reads: Vec<String>,
    pub writes: Vec<String>,
    /// Its last stage's entry point.
    pub location: Option<Location>,
}

#[derive(Debug)]
pub struct Resource {
    pub name: String,
    pub kind: ResourceKind,
    /// Whether a frame begins with what the one before left in it.
    pub is_history: bool,
    /// Whether each frame's passes clear all of it before anything reads it.
    pub is_cleared: bool,
    /// Whether a file has taken the place of what passes write: this is what they still write to.
    pub is_replaced: bool,
}

#[derive(Debug)]
pub enum ResourceKind {
    Texture(Texture),
    Buffer { size: u64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub format: wgt::TextureFormat,
    pub dimension: Dimension,
    /// Width, height, and the number of layers, faces or slices.
    pub size: [u32; 3],
    pub mips: u32,
    pub samples: u32,
}

#[derive(Clone, Debug)]
pub struct Texture {
    pub layout: Layout,
    pub usage: wgt::TextureUsages,
    pub initial: [f64; 4],
    /// Takes the place of `initial`. With whether its colours are to be decoded from sRGB.
    pub image: Option<(Arc<Image>, bool)>,
    /// Whether its numbers are sRGB already, and so are shown as they are.
    pub is_encoded: bool,
}

/// WebGPU's name for it.
pub fn format_name(format: wgt::TextureFormat) -> String {
    serde_json::to_value(format).unwrap_or_default().as_str().unwrap_or_default().to_owned()
}

impl Layout {
    pub fn size_at(&self, mip: u32) -> [u32; 3] {
        let [width, height, depth] = self.size.map(|side| (side >> mip).max(1));
        [width, height, if self.dimension == Dimension::Volume { depth } else { self.size[2] }]
    }

    /// The mips down to one texel.
    pub fn most_mips(&self) -> u32 {
        let sides =
            if self.dimension == Dimension::Volume { &self.size[..] } else { &self.size[..2] };
        sides.iter().max().map_or(1, |side| side.ilog2() + 1)
    }

    pub fn bytes(&self) -> u64 {
        let texel = u64::from(self.format.block_copy_size(None).unwrap_or(4) * self.samples);
        (0..self.mips)
            .map(|mip| self.size_at(mip).map(u64::from).iter().product::<u64>() * texel)
            .sum()
    }

    pub fn format_name(&self) -> String {
        format_name(self.format)
    }
}

/// `rgba16float 1280×720`, and what else sets it apart.
impl std::fmt::Display for Layout {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [width, height, depth] = self.size;
        write!(f, "{} {width}×{height}", self.format_name())?;
        let counts =
            [(depth, "×", ""), (self.mips, ", ", " mips"), (self.samples, ", ", " samples")];
        counts
            .iter()
            .filter(|(count, ..)| *count > 1)
            .try_for_each(|(count, before, after)| write!(f, "{before}{count}{after}"))
    }
}

impl Resource {
    pub fn texture(&self) -> Option<&Texture> {
        match &self.kind {
            ResourceKind::Texture(texture) => Some(texture),
            ResourceKind::Buffer { .. } => None,
        }
    }

    /// Whether it is the scene's own, and not hidden behind a file or part of a trace.
    pub fn is_listed(&self) -> bool {
        !self.is_replaced && !self.is_for_tracing()
    }

    pub(crate) fn is_for_tracing(&self) -> bool {
        [trace::RECORD, trace::SHOWN].contains(&self.name.as_str())
    }

    pub fn bytes(&self) -> u64 {
        match &self.kind {
            ResourceKind::Texture(texture) => texture.layout.bytes(),
            ResourceKind::Buffer { size } => *size,
        }
    }

    /// Of what it holds before anything writes it.
    pub fn initial_digest(&self) -> u64 {
        match &self.kind {
            ResourceKind::Texture(Texture { layout, initial, image, .. }) => {
                let image = image.as_ref().map(|(image, srgb)| (image.digest, srgb));
                halflight_compiler::digest(&(layout, initial.map(f64::to_bits), image))
            }
            ResourceKind::Buffer { size } => halflight_compiler::digest(size),
        }
    }
}

/// Some mips and layers of a resource. A buffer has one of each.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct View {
    pub resource: usize,
    /// As it was before this frame.
    pub previous: bool,
    pub mips: Range<u32>,
    pub layers: Range<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub filter: Filter,
    pub mip_filter: Filter,
    pub address: [Address; 3],
    pub compare: Option<wgt::CompareFunction>,
    /// 0 and 1 both mean none.
    pub anisotropy: u16,
}

impl Sampler {
    pub fn filters(&self) -> bool {
        self.filter == Filter::Linear || self.mip_filter == Filter::Linear
    }
}

/// What is bound to one variable.
#[derive(Clone, Debug)]
pub enum Bound {
    Words,
    Report,
    /// `bytes`, with frame values written over them.
    Uniform {
        bytes: Vec<u8>,
        fills: Vec<Fill>,
    },
    Buffer(View),
    Texture(View, wgt::TextureViewDimension),
    Sampler(Sampler),
    /// Of the primitive being drawn.
    Material {
        shape: Shape,
        size: u64,
    },
    MaterialTexture(TextureSlot),
    MaterialSampler(TextureSlot),
    Traced(crate::traced::Part),
}

#[derive(Debug)]
pub struct Pipeline {
    /// Equal for pipelines that are the same.
    pub key: u64,
    pub pass: usize,
    pub location: Option<Location>,
    /// A compute stage, or a vertex stage and perhaps a fragment stage.
    pub stages: Vec<(Arc<Code>, Vec<wgt::BindGroupLayoutEntry>)>,
    pub raster: Option<Raster>,
}

#[derive(Clone, Debug, Hash)]
pub struct Raster {
    pub targets: Vec<Option<wgt::ColorTargetState>>,
    pub depth_stencil: Option<wgt::DepthStencilState>,
    pub primitive: wgt::PrimitiveState,
    pub multisample: wgt::MultisampleState,
    /// Into a buffer of [`crate::asset::Vertex`].
    pub attributes: Vec<wgt::VertexAttribute>,
}

#[derive(Debug)]
pub struct Stage {
    pub program: Arc<Program>,
    /// For each of the program's bindings.
    pub bound: Vec<Bound>,
}

/// One run of a pass.
#[derive(Debug)]
pub struct Step {
    pub pass: usize,
    pub pipeline: usize,
    /// Which run of how many.
    pub index: u32,
    pub count: u32,
    pub target_size: [u32; 2],
    pub stages: Vec<Stage>,
    pub work: Work,
    /// What the result depends on, other than what it draws over.
    pub reads: Vec<View>,
    pub writes: Vec<View>,
}

#[derive(Debug)]
pub enum Work {
    Dispatch(Count<[u32; 3]>),
    Draw(Box<Draw>),
}

#[derive(Clone, Debug, Hash)]
pub enum Count<T> {
    Direct(T),
    Indirect { buffer: View, offset: u64 },
}

#[derive(Debug)]
pub struct Attachment {
    pub view: View,
    /// `None` keeps what is there.
    pub clear: Option<[f64; 4]>,
    /// Whether the author asked for what is there, and so for history.
    pub keep: bool,
    pub resolve: Option<View>,
}

#[derive(Debug)]
pub struct DepthAttachment {
    pub attachment: Attachment,
    pub is_read_only: bool,
    pub stencil_clear: Option<u32>,
    pub stencil_reference: u32,
}

#[derive(Debug)]
pub struct Draw {
    pub colors: Vec<Attachment>,
    pub depth: Option<DepthAttachment>,
    /// Left, top, width and height.
    pub viewport: Option<[u32; 4]>,
    pub blend_constant: [f64; 4],
    /// Each mesh, and which of its primitives.
    pub meshes: Vec<(usize, Vec<usize>)>,
    /// Vertices, which a mesh ignores, and instances.
    pub count: Count<[u32; 2]>,
}

pub(crate) fn find_pass<'a>(
    mut passes: impl Iterator<Item = &'a Pass> + Clone,
    name: &str,
) -> Result<usize, Diagnostic> {
    let names: Vec<_> = passes.clone().map(|pass| pass.name.as_str()).collect();
    passes.position(|pass| pass.name == name).ok_or_else(|| {
        Diagnostic::error(format!("there is no pass `{name}`{}", did_you_mean(name, &names)))
            .note(format!("the scene has: {}", names.join(", ")))
    })
}

impl Step {
    /// The meshes that it draws, each with which of its primitives.
    pub fn meshes(&self) -> &[(usize, Vec<usize>)] {
        match &self.work {
            Work::Draw(draw) => &draw.meshes,
            Work::Dispatch(_) => &[],
        }
    }
}

impl Plan {
    /// The texture or buffer that has this name in the manifest.
    pub fn resource(&self, name: &str) -> Result<usize, Diagnostic> {
        let visible = || self.resources.iter().enumerate().filter(|(_, r)| !r.is_replaced);
        visible().find(|(_, resource)| resource.name == name).map(|(index, _)| index).ok_or_else(
            || {
                let names: Vec<_> = visible().map(|(_, resource)| resource.name.as_str()).collect();
                Diagnostic::error(format!(
                    "there is no target `{name}`{}",
                    did_you_mean(name, &names)
                ))
                .note(format!("the scene has: {}", names.join(", ")))
            },
        )
    }

    pub fn pass(&self, name: &str) -> Result<usize, Diagnostic> {
        find_pass(self.passes.iter(), name)
    }

    /// The type that shaders give a buffer. An array of run-time length has the length 0.
    pub fn contents(&self, buffer: usize) -> Option<&Shape> {
        let stages = self.steps.iter().flat_map(|step| &step.stages);
        let variables =
            stages.flat_map(|stage| stage.program.code.bindings.iter().zip(&stage.bound));
        let own = variables
            .filter(|(_, bound)| matches!(bound, Bound::Buffer(view) if view.resource == buffer));
        own.min_by_key(|(binding, _)| !binding.writes)?.0.contents.as_ref()
    }

    /// The meshes that rays meet.
    pub fn traced(&self) -> Vec<&Mesh> {
        self.meshes.iter().filter(|mesh| mesh.is_traced).collect()
    }

    pub fn history(&self) -> impl Iterator<Item = usize> {
        self.resources.iter().enumerate().filter(|(_, r)| r.is_history).map(|(index, _)| index)
    }

    /// The state that a frame is rendered in: with history, time moves in whole frames.
    pub fn in_whole_frames(&self, state: &FrameState) -> FrameState {
        if self.history().next().is_some() { state.at_index(state.index()) } else { *state }
    }

    /// A state in which the time, the camera and the mouse are all other than in `state`.
    pub fn stirred(&self, state: &FrameState) -> FrameState {
        let mut pose = state.pose.unwrap_or(self.camera.pose);
        (pose.position, pose.target) =
            (pose.position.map(|x| x + 1.0), pose.target.map(|x| x + 1.0));
        let mouse =
            crate::Mouse { buttons: state.mouse.buttons ^ 1, ..state.mouse.moved(|x| x + 1.0) };
        FrameState { pose: Some(pose), mouse, ..state.at_index(state.index() + 1) }
    }

    /// Whether any frame can differ from the one before with nothing but time changed.
    pub fn is_animated(&self) -> bool {
        self.history().next().is_some()
            || self.meshes.iter().any(|mesh| mesh.animation.is_some())
            || self.reads(&[FrameValue::Time, FrameValue::Index])
    }

    pub fn reads_mouse(&self) -> bool {
        self.reads(&[
            FrameValue::Mouse,
            FrameValue::MouseClick,
            FrameValue::MouseDrag,
            FrameValue::MouseButtons,
        ])
    }

    fn reads(&self, values: &[FrameValue]) -> bool {
        let mut bound = self.steps.iter().flat_map(|step| &step.stages).flat_map(|s| &s.bound);
        bound.any(|bound| matches!(bound, Bound::Uniform { fills, .. } if fills.iter().any(|fill| values.contains(&fill.value))))
    }

    /// The contents of a stage's words or uniform in a frame. `None` for anything else.
    pub fn bytes(
        &self,
        step: usize,
        stage: usize,
        bound: &Bound,
        state: &FrameState,
    ) -> Option<Vec<u8>> {
        match bound {
            Bound::Words => {
                let mut words = self.steps[step].stages[stage].program.words.clone();
                let header =
                    halflight_compiler::loop_header(self.loop_budget, (2 * step + stage) as u16);
                words[..header.len()].copy_from_slice(&header);
                Some(bytemuck::cast_slice(&words).to_vec())
            }
            Bound::Uniform { bytes, fills } => {
                let mut bytes = bytes.clone();
                fills
                    .iter()
                    .for_each(|fill| fill.write(self, &self.steps[step], state, &mut bytes));
                Some(bytes)
            }
            _ => None,
        }
    }

    /// The error for a loop that overran in a frame of this plan.
    pub fn explain(&self, overrun: Overrun) -> Diagnostic {
        let step = self.steps.get(usize::from(overrun.stage / 2));
        let stage = step.and_then(|step| step.stages.get(usize::from(overrun.stage % 2)));
        let location = stage.and_then(|stage| stage.program.loops.get(overrun.number)?.clone());
        let pass = step.map_or("", |step| &self.passes[step.pass].name);
        let budget = self.loop_budget;
        let (message, advice) = match overrun.by_driver {
            false => (
                format!("this loop did not end within the loop budget of {budget} iterations"),
                "if it is meant to run that long, raise the budget: `--loop-budget N`, or `loop_budget` in the manifest or halflight.toml",
            ),
            true => (
                format!(
                    "the driver cut this loop short, before the loop budget of {budget} iterations"
                ),
                "this driver has a limit of its own (65,535 iterations in lavapipe 22); use fewer, or another adapter",
            ),
        };
        Diagnostic::error(message).label(location, &format!("in the pass `{pass}`")).note(advice)
    }
}
