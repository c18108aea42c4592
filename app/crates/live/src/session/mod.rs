//! A scene that is kept open.
//!
//! The builder thread watches files, holds the values, and prepares plans. The player thread holds
//! the clock and the camera, and draws the newest plan that it was given. Neither waits for the
//! other, and each takes only the latest of what has piled up.

mod builder;
mod comparing;
mod describing;
mod drafts;
mod exports;
mod meter;
mod obeying;
mod player;
mod presets;
mod recovery;
mod reducing;
mod status;
mod tuning;

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use halflight_compiler::Define;
use halflight_plan::{Mouse, PassMode, Pose, Probe};
use halflight_project::capture::Form;
use halflight_project::{BuiltInPresets, Scene};
use halflight_renderer::Gpu;

use crate::Options;
use crate::inspect::Lens;
pub use comparing::{Contrast, Reference};
pub use drafts::{Draft, Source, plain_text};
pub use exports::{Export, Taken, Written};
use status::Shared;
pub use status::{Counts, Notice, Outline, Playback, Status, Target};

/// Changes what is compiled or planned.
#[derive(Clone, Debug)]
pub enum Command {
    /// A `SCENE` argument.
    Open(String),
    Resize([u32; 2]),
    /// Changes with the same `gesture` are undone together.
    Set {
        key: String,
        value: Vec<f64>,
        gesture: u64,
    },
    /// A constant's key, or a leftover's name.
    Reset(String),
    ResetAll,
    Define(String, Define),
    /// Replaces a texture or mesh with a file, or with `None` stops doing so.
    Asset(String, Option<String>),
    LoopBudget(u32),
    /// Mutes a pass or draws it as a wireframe, or with `None` stops doing so.
    PassMode(String, Option<PassMode>),
    /// What [`Status::trace`] is to be of.
    Probe(Option<Probe>),
    /// The pass whose shaders [`Outline::composed`] is to hold.
    Compose(Option<String>),
    /// Shows an edit of the file at this real path, without writing it.
    Edit(PathBuf, Draft),
    SaveEdit(PathBuf),
    DropEdit(PathBuf),
    /// Copies the scene into an empty folder, with the present values, and opens that.
    MakeProject(PathBuf),
    Undo,
    Redo,
    /// Pins a constant, or unpins it.
    Pin(String),
    /// `None` goes back to the scene's own values.
    LoadPreset {
        name: Option<String>,
        keep_camera: bool,
    },
    /// `with_view` also stores the camera and the time.
    SavePreset {
        name: String,
        with_view: bool,
        replace: bool,
    },
    RenamePreset {
        name: String,
        to: String,
    },
    DuplicatePreset(String),
    DeletePreset(String),
    /// Brings [`Status::thumbnails`] up to date.
    DrawThumbnails,
    /// `None` stops comparing.
    Compare(Option<Reference>),
    /// One constant by its key, or all that are changed.
    WriteToSource(Option<String>),
    Export(Export),
    /// Writes [`Status::taken`] with this note. For the whole form, this is the user's consent to
    /// the files from outside the project.
    WriteCapture {
        note: String,
        form: Form,
    },
}

/// Changes only which frame is drawn.
#[derive(Clone, Debug)]
pub enum Cue {
    Play(bool),
    /// By so many frames, and pauses.
    Step(i32),
    Seek(f64),
    /// `None` for the manifest's.
    Pose(Option<Pose>),
    Mouse(Mouse),
    /// A target by name; `None` for the output.
    Show(Option<String>),
    ResetHistory,
    /// How the shown target is looked at. With one, [`Status::look`] has its values.
    Lens(Option<Lens>),
    /// The pixel of [`Status::at_pixel`], from 0 to 1 across the shown target.
    Pick(Option<[f64; 2]>),
    /// The textures of [`Status::previews`].
    Preview(Vec<String>),
    /// Whether [`Status::profile`] is kept up to date.
    Measure(bool),
    /// The render scale of a moving picture; `None` follows the frame time.
    Scale(Option<f32>),
}

pub struct Session {
    builder: mpsc::Sender<builder::Message>,
    player: mpsc::Sender<player::Message>,
    shared: Arc<Shared>,
    sent: u64,
    threads: Vec<JoinHandle<()>>,
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> JoinHandle<()> {
    std::thread::Builder::new()
        .name(name.to_owned())
        .stack_size(halflight_compiler::STACK_BYTES)
        .spawn(work)
        .expect("the system can start a thread")
}

impl Session {
    /// Nothing is drawn until the size is known, from `options` or from [`Command::Resize`].
    pub fn start(
        gpu: &Gpu,
        scene: Scene,
        options: &Options,
        shipped: BuiltInPresets,
        playing: bool,
    ) -> Self {
        let shared = Arc::new(Shared::default());
        let (builder, builder_inbox) = mpsc::channel();
        let (player, player_inbox) = mpsc::channel();
        let build = builder::Builder::new(
            gpu,
            scene,
            options,
            shipped,
            builder.clone(),
            player.clone(),
            shared.clone(),
        );
        let play = player::Player::new(gpu, playing, builder.clone(), shared.clone());
        let threads = vec![
            spawn("builder", move || build.run(&builder_inbox)),
            spawn("player", move || play.run(&player_inbox)),
        ];
        Self { builder, player, shared, sent: 0, threads }
    }

    /// `wake` is called, from another thread, whenever the status has changed.
    pub fn on_change(&self, wake: impl Fn() + Send + Sync + 'static) {
        self.shared.set_waker(Box::new(wake));
    }

    /// Gives the command's number. [`Outline::applied`] reaches it once the command has taken effect.
    pub fn send(&mut self, command: Command) -> u64 {
        self.sent += 1;
        // The threads end only when this is dropped.
        let _ = self.builder.send(builder::Message::Command(command, self.sent, Instant::now()));
        self.sent
    }

    pub fn cue(&self, cue: Cue) {
        let _ = self.player.send(player::Message::Cue(cue));
    }

    pub fn status(&self) -> Status {
        self.shared.status()
    }

    pub fn take_notices(&self) -> Vec<Notice> {
        self.shared.take_notices()
    }

    /// Waits until all that has been sent is checked and drawn.
    pub fn settle(&self) -> Status {
        let (done, wait) = mpsc::channel();
        let _ = self.builder.send(builder::Message::Settle(done));
        let _ = wait.recv();
        self.status()
    }

    /// The first status that `holds` accepts, or the last one seen before the time ran out.
    pub fn wait_until(
        &self,
        timeout: Duration,
        holds: impl Fn(&Status) -> bool,
    ) -> Result<Status, Box<Status>> {
        self.shared.wait_until(timeout, holds)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.builder.send(builder::Message::Stop);
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
        // A capture that was asked for is still written.
        let _ = self.wait_until(Duration::from_secs(60), |status| status.exports_under_way == 0);
    }
}
