//! The thread that keeps time and draws frames.

mod drawing;
mod inspecting;
mod scaling;

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use halflight_compiler::Diagnostic;
use halflight_plan::FrameState;
use halflight_project::capture::Capture;
use halflight_renderer::{Gpu, Prepared, Renderer};

use super::exports::{Order, in_background};
use super::meter::Meter;
use super::status::Shared;
use super::{Cue, Playback, Status, builder};
use crate::capture::{Material, Moment};
use crate::watch::receive;
use inspecting::{CHORES_WAIT, Inspector};
use scaling::Scaling;

/// Time does not jump by more than this after a frame that took long, such as a first draw.
const LONGEST_TICK: Duration = Duration::from_millis(500);

/// A plan, and its size over the viewport's.
pub type Scaled = (Arc<Prepared>, f32);

pub enum Message {
    /// Another scene starts, in this state. A capture starts paused, with its history.
    Begin(FrameState, Option<Arc<Capture>>),
    Plan {
        prepared: Arc<Prepared>,
        reduced: Option<Scaled>,
        material: Arc<Material>,
        /// When it was called for.
        since: Option<Instant>,
        /// The count of pipelines that includes its own.
        pipelines: u64,
    },
    /// In place of one that was lost. Its plans follow.
    Device(Box<Gpu>),
    /// The last plan at another render scale.
    Reduced(Option<Scaled>),
    /// The plan that the frame is compared with.
    Rival(Option<Arc<Prepared>>),
    /// With the scene's name, and what its files hold now if that does not build.
    Export(Order, String, Option<Arc<Material>>),
    Cue(Cue),
    Settle(mpsc::Sender<()>),
    Stop,
}

struct Rival {
    prepared: Arc<Prepared>,
    /// `None` until it has drawn.
    renderer: Option<Renderer>,
    signature: Option<u64>,
}

pub struct Player {
    gpu: Gpu,
    renderer: Renderer,
    prepared: Option<Arc<Prepared>>,
    /// The same plan at the render scale, and the one that gave the picture.
    reduced: Option<Scaled>,
    shown: Option<Scaled>,
    scaling: Scaling,
    asked_scale: f32,
    /// When a reduced picture will have been still for long enough.
    sharpen: Option<Instant>,
    inspector: Inspector,
    /// Of the newest plan, and of the last one that gave a picture, with the state of that.
    material: Option<Arc<Material>>,
    drawn: Option<(Arc<Material>, FrameState)>,
    /// Whose history is yet to be put back.
    capture: Option<Arc<Capture>>,
    rival: Option<Rival>,
    /// How many had been created for the newest plan, and for the last one that was drawn.
    pipelines: u64,
    pipelines_drawn: u64,
    /// Its time is the one to be shown.
    playback: Playback,
    /// When the clock last moved.
    ticked: Instant,
    /// Whether a frame is owed, apart from the clock's.
    is_dirty: bool,
    /// Whether history is being replayed toward a time that the user asked for.
    is_seeking: bool,
    /// Whether the history is what a command would compute: one plan and one camera from frame 0.
    is_pure: bool,
    /// Since when a new plan has waited for its picture.
    reload: Option<Instant>,
    /// Of the last picture.
    signature: Option<u64>,
    frame_time: Duration,
    error: Option<Diagnostic>,
    /// Whether a new device has been asked for since the last picture.
    is_recovering: bool,
    builder: mpsc::Sender<builder::Message>,
    shared: Arc<Shared>,
}

impl Player {
    pub fn new(
        gpu: &Gpu,
        is_playing: bool,
        builder: mpsc::Sender<builder::Message>,
        shared: Arc<Shared>,
    ) -> Self {
        Self {
            gpu: gpu.clone(),
            renderer: Renderer::new(gpu),
            prepared: None,
            reduced: None,
            shown: None,
            scaling: Scaling::default(),
            asked_scale: 1.0,
            sharpen: None,
            inspector: Inspector::default(),
            pipelines_drawn: 0,
            builder,
            material: None,
            drawn: None,
            capture: None,
            rival: None,
            pipelines: 0,
            playback: Playback { is_playing, ..Playback::default() },
            ticked: Instant::now(),
            is_dirty: false,
            is_seeking: false,
            is_pure: true,
            reload: None,
            signature: None,
            frame_time: Duration::ZERO,
            error: None,
            is_recovering: false,
            shared,
        }
    }

    /// A still scene has no clock, and neither has one whose frame fails.
    fn is_running(&self) -> bool {
        self.playback.is_playing
            && self.error.is_none()
            && self.prepared.as_ref().is_some_and(|prepared| prepared.plan.is_animated())
    }

    pub fn run(mut self, inbox: &mpsc::Receiver<Message>) {
        let (mut waiting, mut exports) = (Vec::new(), Vec::new());
        loop {
            let was_running = self.is_running();
            let tick = was_running
                .then(|| self.ticked + Duration::from_secs_f64(1.0 / self.playback.state.fps));
            let deadlines =
                [self.is_dirty.then(Instant::now), tick, self.sharpen, self.inspector.chores];
            let messages = receive(inbox, deadlines.into_iter().flatten().min());
            let elapsed = std::mem::replace(&mut self.ticked, Instant::now()).elapsed();
            if was_running && !self.is_seeking {
                self.playback.state.time += elapsed.min(LONGEST_TICK).as_secs_f64();
                self.is_dirty = true;
            }
            let mut is_changed = false;
            for message in messages {
                match message {
                    Message::Export(order, scene, broken) => exports.push((order, scene, broken)),
                    Message::Settle(done) => waiting.push(done),
                    Message::Stop => return,
                    other => is_changed |= self.take(other),
                }
            }
            // What is exported, or waited for, is at full size.
            let must_be_sharp = !exports.is_empty() || !waiting.is_empty();
            let is_due = |deadline: &mut Instant| *deadline <= Instant::now() || must_be_sharp;
            if std::mem::take(&mut self.is_dirty) || is_changed {
                self.draw(!must_be_sharp);
                let is_put_off =
                    is_changed || !self.is_running() || self.inspector.chores.is_none();
                if is_put_off {
                    self.inspector.chores =
                        self.inspector.has_chores().then(|| Instant::now() + CHORES_WAIT);
                }
            } else if self.sharpen.take_if(is_due).is_some() {
                self.draw(false);
            }
            if self.inspector.chores.take_if(is_due).is_some() {
                self.do_chores();
            }
            exports.drain(..).for_each(|(order, scene, broken)| self.export(order, scene, broken));
            if !self.is_dirty {
                waiting.drain(..).for_each(|done| _ = done.send(()));
            }
        }
    }

    /// Gives whether the message calls for a frame.
    fn take(&mut self, message: Message) -> bool {
        match message {
            Message::Begin(state, capture) => self.begin(state, capture),
            Message::Rival(prepared) => {
                let renderer = self.rival.take().and_then(|rival| rival.renderer);
                self.rival = prepared.map(|prepared| Rival { prepared, renderer, signature: None });
            }
            Message::Plan { prepared, reduced, material, since, pipelines } => {
                (self.material, self.reduced) = (Some(material), reduced);
                self.is_pure &= self.prepared.replace(prepared).is_none();
                (self.reload, self.pipelines) = (self.reload.or(since), pipelines);
            }
            Message::Device(gpu) => {
                (self.renderer, self.gpu) = (Renderer::new(&gpu), *gpu);
                (self.prepared, self.reduced, self.shown, self.rival, self.signature) =
                    Default::default();
                self.is_seeking = true;
                return false;
            }
            Message::Reduced(reduced) => {
                self.reduced = reduced;
                return false;
            }
            Message::Cue(cue) => {
                let reads_mouse = self.prepared.as_ref().is_some_and(|it| it.plan.reads_mouse());
                let is_idle = matches!(cue, Cue::Preview(_) | Cue::Measure(_) | Cue::Scale(_))
                    || matches!(cue, Cue::Mouse(_)) && !reads_mouse;
                self.follow(cue);
                return !is_idle;
            }
            Message::Export(..) | Message::Settle(_) | Message::Stop => return false,
        }
        true
    }

    /// Starts afresh on another scene. The panels that are open stay so.
    fn begin(&mut self, state: FrameState, capture: Option<Arc<Capture>>) {
        let is_playing = self.playback.is_playing && capture.is_none();
        let fresh = Self::new(&self.gpu, is_playing, self.builder.clone(), self.shared.clone());
        let old = std::mem::replace(self, fresh);
        (self.pipelines, self.asked_scale, self.scaling.fixed) =
            (old.pipelines, old.asked_scale, old.scaling.fixed);
        (self.playback.state, self.is_seeking, self.capture) = (state, true, capture);
        self.inspector.previews = old.inspector.previews;
        self.follow(Cue::Measure(old.inspector.meter.is_some()));
        self.ask_for_scale();
        self.shared.update(|status| {
            let Status { outline, counts, thumbnails, taken, exports_under_way, .. } =
                std::mem::take(status);
            *status = Status {
                outline,
                counts,
                thumbnails,
                taken,
                exports_under_way,
                ..Status::default()
            };
        });
    }

    fn export(&mut self, order: Order, scene: String, broken: Option<Arc<Material>>) {
        let (good, state) = self
            .drawn
            .clone()
            .map_or((None, self.playback.state), |(good, state)| (Some(good), state));
        let broken = broken.or(self.material.clone().filter(|_| self.error.is_some()));
        let (saved, shown, seen) = (
            self.renderer.save_history(),
            self.playback.shown.clone(),
            self.shared.status().picture,
        );
        in_background(&self.shared, move |shared| {
            let (frame, history) = saved?;
            let state = if history.is_empty() { state } else { state.at_index(frame) };
            order.carry_out(
                &Moment { scene, good, broken, state, history, seen },
                shown.as_deref(),
                shared,
            )
        });
    }

    fn follow(&mut self, cue: Cue) {
        let state = &mut self.playback.state;
        match cue {
            Cue::Play(is_playing) => self.playback.is_playing = is_playing,
            Cue::Step(frames) => {
                let time = state.at_index(state.index().saturating_add_signed(frames.into())).time;
                self.playback.is_playing = false;
                if frames < 0 { self.follow(Cue::Seek(time)) } else { state.time = time }
            }
            Cue::Seek(time) => {
                state.time = time.max(0.0);
                self.is_seeking = true;
                if !std::mem::replace(&mut self.is_pure, true) {
                    self.renderer.reset_history();
                    self.rival
                        .iter_mut()
                        .flat_map(|rival| &mut rival.renderer)
                        .for_each(Renderer::reset_history);
                }
            }
            Cue::Pose(pose) => self.is_pure &= std::mem::replace(&mut state.pose, pose) == pose,
            Cue::Mouse(mouse) => {
                self.is_pure &= std::mem::replace(&mut state.mouse, mouse) == mouse
                    || !self.prepared.as_ref().is_some_and(|prepared| prepared.plan.reads_mouse())
            }
            Cue::Show(name) => self.playback.shown = name,
            Cue::Lens(lens) => self.playback.lens = lens,
            Cue::Pick(pixel) => self.inspector.pixel = pixel,
            Cue::Preview(names) => {
                self.inspector.previews = names;
                self.inspector.chores.get_or_insert_with(|| Instant::now() + CHORES_WAIT / 4);
            }
            Cue::Measure(is_on) => {
                let start = || {
                    (
                        Meter::start(
                            halflight_renderer::describe(&self.gpu.info),
                            self.shared.clone(),
                        ),
                        None,
                    )
                };
                self.inspector.meter =
                    is_on.then(|| self.inspector.meter.take().unwrap_or_else(start));
                self.inspector.chores = Some(Instant::now());
            }
            Cue::Scale(scale) => {
                self.scaling.fixed = scale.map(|scale| scale.clamp(0.1, 1.0));
                self.ask_for_scale();
            }
            // History that is seeded in frame 0 must see frame 0 again.
            Cue::ResetHistory => {
                self.is_pure = false;
                self.follow(Cue::Seek(0.0));
            }
        }
    }
}
