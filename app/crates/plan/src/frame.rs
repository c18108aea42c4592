//! The values that change from frame to frame, and the names that uniforms take them by.

use halflight_compiler::Shape;

use crate::{Camera, Plan, Pose, Step};

/// In pixels from the viewport's top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Mouse {
    pub position: [f32; 2],
    /// Where the left button last went down.
    pub click: [f32; 2],
    /// Where it last was with the left button down.
    #[serde(default)]
    pub drag: [f32; 2],
    /// 1 for left, 2 for right and 4 for middle, added up.
    pub buttons: u32,
}

impl Mouse {
    pub(crate) fn moved(self, by: impl Fn(f32) -> f32) -> Self {
        let [position, click, drag] = [self.position, self.click, self.drag].map(|at| at.map(&by));
        Self { position, click, drag, ..self }
    }
}

/// All that can change a pixel and needs no new [`Plan`].
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct FrameState {
    pub time: f64,
    pub fps: f64,
    /// `None` for the manifest's.
    pub pose: Option<Pose>,
    pub mouse: Mouse,
}

impl Default for FrameState {
    fn default() -> Self {
        Self { time: 0.0, fps: 60.0, pose: None, mouse: Mouse::default() }
    }
}

impl FrameState {
    /// The frame rates that may be asked for.
    pub const FPS: std::ops::RangeInclusive<f64> = 1e-3..=1e6;

    pub fn index(&self) -> u64 {
        (self.time * self.fps).round() as u64
    }

    /// The same state in a viewport that is `scale` times as large.
    pub fn scaled(&self, scale: f32) -> Self {
        Self { mouse: self.mouse.moved(|x| x * scale), ..*self }
    }

    /// The same state at the very time of a frame.
    pub fn at_index(&self, index: u64) -> Self {
        Self { time: index as f64 / self.fps, ..*self }
    }
}

/// What a history resource held before a frame.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Saved {
    /// A texture's width, height, and layers or depth.
    pub size: Option<[u32; 3]>,
    /// A buffer's bytes, or a texture's mips one after another. For depth and multisampled
    /// textures, the first mip as 32-bit float RGBA.
    #[serde(skip)]
    pub bytes: std::sync::Arc<[u8]>,
}

/// By the resources' names.
pub type SavedHistory = std::collections::BTreeMap<String, Saved>;

macro_rules! frame_values {
    ($($variant:ident $name:literal $count:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum FrameValue { $($variant,)* }

        impl FrameValue {
            /// Each value with its name and how many numbers it has.
            pub const ALL: &[(Self, &str, usize)] = &[$((Self::$variant, $name, $count),)*];
        }
    };
}

frame_values! {
    Time "time" 1,
    DeltaTime "delta_time" 1,
    Index "index" 1,
    Resolution "resolution" 2,
    TargetSize "target_size" 2,
    Viewport "viewport" 4,
    PassIndex "pass_index" 1,
    PassCount "pass_count" 1,
    Mouse "mouse" 2,
    MouseClick "mouse_click" 2,
    MouseDrag "mouse_drag" 2,
    MouseButtons "mouse_buttons" 1,
    CameraPosition "camera_position" 3,
    CameraTarget "camera_target" 3,
    CameraNear "camera_near" 1,
    CameraFar "camera_far" 1,
    ViewFromWorld "view_from_world" 16,
    WorldFromView "world_from_view" 16,
    ClipFromView "clip_from_view" 16,
    ViewFromClip "view_from_clip" 16,
    ClipFromWorld "clip_from_world" 16,
    WorldFromClip "world_from_clip" 16,
    GlClipFromView "gl_clip_from_view" 16,
    GlViewFromClip "gl_view_from_clip" 16,
    GlClipFromWorld "gl_clip_from_world" 16,
    GlWorldFromClip "gl_world_from_clip" 16,
}

impl FrameValue {
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// The same with clip depth from -1 to 1.
    pub(crate) fn for_opengl(self) -> Self {
        Self::ALL
            .iter()
            .find(|(_, name, _)| name.strip_prefix("gl_") == Some(self.name()))
            .map_or(self, |it| it.0)
    }

    fn numbers(self, plan: &Plan, step: &Step, state: &FrameState) -> Vec<f64> {
        let camera = Camera { pose: state.pose.unwrap_or(plan.camera.pose), ..plan.camera };
        let view = || camera.view_from_world();
        let clip = || {
            let clip = camera.clip_from_view(plan.size[0] as f32 / plan.size[1] as f32);
            let (scale, shift) = (glam::vec3(1.0, 1.0, 2.0), glam::Vec3::NEG_Z);
            let to_opengl = glam::Mat4::from_translation(shift) * glam::Mat4::from_scale(scale);
            if self.name().starts_with("gl_") { to_opengl * clip } else { clip }
        };
        let floats = |numbers: &[f32]| numbers.iter().copied().map(f64::from).collect();
        let matrix = |matrix: glam::Mat4| floats(&matrix.to_cols_array());
        match self {
            Self::Time => vec![state.time],
            Self::DeltaTime => vec![1.0 / state.fps],
            Self::Index => vec![state.index() as f64],
            Self::Resolution => plan.size.map(f64::from).into(),
            Self::TargetSize => step.target_size.map(f64::from).into(),
            Self::Viewport => {
                [[0; 2], step.target_size].concat().into_iter().map(f64::from).collect()
            }
            Self::MouseDrag => floats(&state.mouse.drag),
            Self::PassIndex => vec![step.index.into()],
            Self::PassCount => vec![step.count.into()],
            Self::Mouse => floats(&state.mouse.position),
            Self::MouseClick => floats(&state.mouse.click),
            Self::MouseButtons => vec![state.mouse.buttons.into()],
            Self::CameraPosition => floats(&camera.pose.position),
            Self::CameraTarget => floats(&camera.pose.target),
            Self::CameraNear => floats(&[camera.near]),
            Self::CameraFar => floats(&[camera.far]),
            Self::ViewFromWorld => matrix(view()),
            Self::WorldFromView => matrix(view().inverse()),
            Self::ClipFromView | Self::GlClipFromView => matrix(clip()),
            Self::ViewFromClip | Self::GlViewFromClip => matrix(clip().inverse()),
            Self::ClipFromWorld | Self::GlClipFromWorld => matrix(clip() * view()),
            Self::WorldFromClip | Self::GlWorldFromClip => {
                matrix(view().inverse() * clip().inverse())
            }
        }
    }
}

/// A part of a uniform that takes a frame value.
#[derive(Clone, Debug)]
pub struct Fill {
    pub offset: usize,
    pub shape: Shape,
    pub value: FrameValue,
}

impl Fill {
    /// A vector that is longer than the value ends in ones.
    pub fn write(&self, plan: &Plan, step: &Step, state: &FrameState, bytes: &mut [u8]) {
        let mut numbers = self.value.numbers(plan, step, state);
        numbers.resize(self.shape.count(), 1.0);
        self.shape.write_bytes(&numbers, &mut bytes[self.offset..]);
    }
}
