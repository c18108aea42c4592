//! What a session tells its user about itself.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use halflight_compiler::{Constant, Diagnostic, SourceFile};
use halflight_plan::{Camera, FrameState, Pass, SceneSwitch};
use halflight_renderer::Picture;

use super::{Contrast, Source, Taken};
use crate::inspect::{AtPixel, Lens, Look, Table, Trace};
use crate::profile::Profile;

/// A texture or buffer.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub name: String,
    /// Its format and size.
    pub description: String,
    /// `None` for a buffer.
    pub layout: Option<halflight_plan::Layout>,
    pub is_history: bool,
    pub is_output: bool,
}

/// The scene as the last build found it. What a failed build did not reach is from the one before.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    pub name: String,
    /// Whether it is one shader with no manifest.
    pub is_lone: bool,
    /// How many scenes have been opened, this one counted.
    pub opened: u64,
    /// The number of the last command that has taken effect.
    pub applied: u64,
    pub constants: Vec<Arc<Constant>>,
    pub pins: BTreeSet<String>,
    /// Names that have a value but fit no constant.
    pub leftovers: Vec<String>,
    pub switches: Vec<SceneSwitch>,
    pub passes: Vec<Pass>,
    pub targets: Vec<Target>,
    pub meshes: Vec<String>,
    /// The textures that show a checker for want of a file.
    pub stand_ins: Vec<String>,
    /// The files that the user has put in, by the name of what they replace.
    pub assets: BTreeMap<String, String>,
    pub files: Vec<String>,
    /// By name, those of them that are text.
    pub sources: BTreeMap<String, Source>,
    /// Each stage of the pass that was asked for, with its imports, as one text.
    pub composed: Option<Arc<SourceFile>>,
    /// By import path, the files that stand in for modules of the embedded library.
    pub replaced_modules: BTreeMap<String, String>,
    pub diagnostics: Vec<Diagnostic>,
    pub camera: Option<Camera>,
    pub duration: f64,
    pub loop_budget: u32,
    pub is_animated: bool,
    pub presets: Vec<String>,
    pub preset: Option<String>,
    /// Whether the values differ from the preset's, or with no preset from the scene's own.
    pub has_unsaved: bool,
    pub can_undo: bool,
    pub can_redo: bool,
    /// Set while the values are compared with others.
    pub contrast: Option<Contrast>,
    /// Where the presets are; [`Status::thumbnails`] has each under its name in this folder.
    pub preset_folder: PathBuf,
    /// The viewport's size, where a capture decides it.
    pub fixed_size: Option<[u32; 2]>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Playback {
    /// Of the frame that is shown.
    pub state: FrameState,
    pub is_playing: bool,
    /// The target that is shown, if not the output.
    pub shown: Option<String>,
    pub lens: Option<Lens>,
}

/// Since the session began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Builds that were finished, well or badly.
    pub builds: u64,
    pub pipelines: u64,
    /// Runs of passes.
    pub steps: u64,
    pub pictures: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Status {
    pub outline: Arc<Outline>,
    /// The last good one; `None` until there has been one.
    pub picture: Option<Arc<Picture>>,
    /// Why the newest plan gives no picture.
    pub frame_error: Option<Diagnostic>,
    pub playback: Playback,
    /// Whether new code is being compiled.
    pub is_compiling: bool,
    /// Whether a change is being drawn, where frames are slow enough for that to show.
    pub is_drawing: bool,
    /// From the last save or change of value to its picture.
    pub reload_time: Option<Duration>,
    /// The part of that before the drawing began.
    pub plan_time: Option<Duration>,
    pub frame_time: Option<Duration>,
    pub counts: Counts,
    /// The same frame with the values that these are compared with.
    pub rival_picture: Option<Arc<Picture>>,
    pub thumbnails: Arc<BTreeMap<PathBuf, Arc<Picture>>>,
    pub taken: Option<Arc<Taken>>,
    pub exports_under_way: usize,
    /// The render scale of the picture, if it is smaller than the viewport.
    pub scale: Option<f32>,
    /// The values behind the picture, while there is a lens.
    pub look: Option<Arc<Look>>,
    /// The shown target, while there is a lens and it is a buffer.
    pub table: Option<Arc<Table>>,
    pub trace: Option<Arc<Result<Trace, Diagnostic>>>,
    pub at_pixel: Arc<Vec<AtPixel>>,
    /// Small pictures of textures, by name.
    pub previews: Arc<BTreeMap<String, Arc<Picture>>>,
    pub profile: Option<Arc<Profile>>,
    /// Whether the profile is of earlier files or values, while the present ones are baked.
    pub is_measuring_anew: bool,
}

impl Status {
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.frame_error.iter().chain(&self.outline.diagnostics)
    }

    /// Whether an error keeps the picture from following the files and the values.
    pub fn is_stale(&self) -> bool {
        self.diagnostics().any(Diagnostic::is_error)
    }
}

/// Something that has happened, to be shown for a moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    Done(String),
    /// [`super::Command::Undo`] takes it back.
    Undoable(String),
    Failed(String),
    /// For the clipboard.
    Copy(Arc<Picture>),
}

impl Notice {
    pub(super) fn failed(diagnostics: &[Diagnostic]) -> Self {
        let line = |error: &Diagnostic| {
            error
                .location()
                .map_or(error.message.clone(), |location| format!("{location}: {}", error.message))
        };
        Self::Failed(
            diagnostics
                .iter()
                .filter(|diagnostic| diagnostic.is_error())
                .take(6)
                .map(line)
                .collect::<Vec<_>>()
                .join("\n"),
        )
    }
}

#[derive(Default)]
pub(super) struct Shared {
    state: Mutex<(Status, Vec<Notice>)>,
    changed: Condvar,
    /// Held for a frame and for a timed one, so that neither slows the other.
    pub turn: Mutex<()>,
    wake: OnceLock<Box<dyn Fn() + Send + Sync>>,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, (Status, Vec<Notice>)> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_waker(&self, wake: Box<dyn Fn() + Send + Sync>) {
        self.wake.get_or_init(|| wake)();
    }

    pub fn status(&self) -> Status {
        self.lock().0.clone()
    }

    pub fn take_notices(&self) -> Vec<Notice> {
        std::mem::take(&mut self.lock().1)
    }

    /// Changes the status without waking the window, because a picture is about to follow. On a
    /// software adapter, repainting the window twice would take the processor from that picture.
    pub fn update_quietly(&self, change: impl FnOnce(&mut Status)) {
        change(&mut self.lock().0);
        self.changed.notify_all();
    }

    pub fn update(&self, change: impl FnOnce(&mut Status)) {
        self.update_quietly(change);
        self.wake.get().into_iter().for_each(|wake| wake());
    }

    pub fn notify(&self, notice: Notice) {
        self.lock().1.push(notice);
        self.update(|_| {});
    }

    pub fn wait_until(
        &self,
        timeout: Duration,
        holds: impl Fn(&Status) -> bool,
    ) -> Result<Status, Box<Status>> {
        let waited =
            self.changed.wait_timeout_while(self.lock(), timeout, |(status, _)| !holds(status));
        let (state, waited) = waited.unwrap_or_else(PoisonError::into_inner);
        if waited.timed_out() { Err(Box::new(state.0.clone())) } else { Ok(state.0.clone()) }
    }
}
