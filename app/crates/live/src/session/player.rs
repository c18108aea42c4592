//! The thread that keeps time and draws frames.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use halflight_compiler::Diagnostic;
use halflight_plan::FrameState;
use halflight_project::capture::Capture;
use halflight_renderer::{Gpu, Picture, Prepared, Renderer};

use super::exports::{Order, in_background};
use super::status::Shared;
use super::{Cue, Playback};
use crate::capture::{Material, Moment};
use crate::watch::receive;

/// Time does not jump by more than this after a frame that took long, such as a first draw.
const LONGEST_TICK: Duration = Duration::from_millis(500);
/// How long history is replayed toward a scrubbed time before a picture of the progress is shown.
const SCRUB_SLICE: Duration = Duration::from_millis(250);

pub enum Message {
    /// Another scene starts, in this state. A capture starts paused, with its history.
    Begin(FrameState, Option<Arc<Capture>>),
    Plan {
        prepared: Arc<Prepared>,
        material: Arc<Material>,
        /// When it was called for.
        since: Option<Instant>,
        /// The count of pipelines that includes its own.
        pipelines: u64,
    },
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
    /// Of the newest plan, and of the last one that gave a picture, with the state of that.
    material: Option<Arc<Material>>,
    drawn: Option<(Arc<Material>, FrameState)>,
    /// Whose history is yet to be put back.
    capture: Option<Arc<Capture>>,
    rival: Option<Rival>,
    pipelines: u64,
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
    shared: Arc<Shared>,
}

impl Player {
    pub fn new(gpu: &Gpu, is_playing: bool, shared: Arc<Shared>) -> Self {
        Self {
            gpu: gpu.clone(),
            renderer: Renderer::new(gpu),
            prepared: None,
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
            let messages = receive(inbox, if self.is_dirty { Some(Instant::now()) } else { tick });
            let elapsed = std::mem::replace(&mut self.ticked, Instant::now()).elapsed();
            if was_running && !self.is_seeking {
                self.playback.state.time += elapsed.min(LONGEST_TICK).as_secs_f64();
                self.is_dirty = true;
            }
            for message in messages {
                match message {
                    Message::Begin(state, capture) => {
                        let pipelines = self.pipelines;
                        self = Self {
                            pipelines,
                            ..Self::new(&self.gpu, self.playback.is_playing, self.shared.clone())
                        };
                        self.playback.state = state;
                        self.playback.is_playing &= capture.is_none();
                        (self.is_seeking, self.capture) = (true, capture);
                        self.shared.update(|status| {
                            (status.picture, status.rival_picture, status.frame_error) =
                                (None, None, None)
                        });
                    }
                    Message::Rival(prepared) => {
                        let renderer = self.rival.take().and_then(|rival| rival.renderer);
                        self.rival =
                            prepared.map(|prepared| Rival { prepared, renderer, signature: None });
                    }
                    Message::Export(order, scene, broken) => exports.push((order, scene, broken)),
                    Message::Plan { prepared, material, since, pipelines } => {
                        self.material = Some(material);
                        self.is_pure &= self.prepared.replace(prepared).is_none();
                        (self.reload, self.pipelines) = (self.reload.or(since), pipelines);
                    }
                    Message::Cue(cue) => self.follow(cue),
                    Message::Settle(done) => waiting.push(done),
                    Message::Stop => return,
                }
                self.is_dirty = true;
            }
            if std::mem::take(&mut self.is_dirty) {
                self.draw();
            }
            exports.drain(..).for_each(|(order, scene, broken)| self.export(order, scene, broken));
            if !self.is_dirty {
                waiting.drain(..).for_each(|done| _ = done.send(()));
            }
        }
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
            // History that is seeded in frame 0 must see frame 0 again.
            Cue::ResetHistory => {
                self.is_pure = false;
                self.follow(Cue::Seek(0.0));
            }
        }
    }

    fn draw(&mut self) {
        let began = Instant::now();
        let drawn = self.prepared.clone().map(|prepared| self.render(&prepared));
        let (picture, time) = match drawn.transpose() {
            Ok(drawn) => {
                self.error = None;
                drawn.unwrap_or((None, self.playback.state.time))
            }
            Err(error) => {
                (self.error, self.is_seeking) = (Some(error.into()), false);
                (None, self.playback.state.time)
            }
        };
        let state = FrameState { time, ..self.playback.state };
        let mut rival = None;
        if self.error.is_none() {
            self.drawn = self.material.clone().zip(Some(state));
            rival = self
                .render_rival(&state)
                .map_err(|error| self.error = Some(error.into()))
                .ok()
                .flatten();
        }
        if picture.is_some() {
            self.frame_time = began.elapsed();
        }
        let reload = self.reload.take().map(|since| since.elapsed());
        let playback = Playback { state, ..self.playback.clone() };
        let last = self.shared.status();
        // A pointer that moves over a scene which ignores it is no reason to repaint.
        let is_same = Playback {
            state: FrameState { mouse: last.playback.state.mouse, ..playback.state },
            ..playback.clone()
        } == last.playback;
        let is_news = picture.is_some()
            || rival.is_some()
            || reload.is_some()
            || !is_same
            || last.frame_error != self.error
            || last.is_compiling;
        let update = if is_news { Shared::update } else { Shared::update_quietly };
        update(&self.shared, |status: &mut super::Status| {
            status.counts.steps = self.renderer.steps_run();
            status.counts.pictures += u64::from(picture.is_some());
            status.frame_time = picture.as_ref().map(|_| self.frame_time).or(status.frame_time);
            status.picture = picture.map(Arc::new).or(status.picture.take());
            status.rival_picture = rival
                .map(Arc::new)
                .or(status.rival_picture.take())
                .filter(|_| self.rival.is_some());
            status.frame_error.clone_from(&self.error);
            status.is_compiling &= status.counts.pipelines != self.pipelines;
            status.reload_time = reload.or(status.reload_time);
            status.playback = playback;
        });
    }

    fn target(&self, prepared: &Prepared) -> usize {
        let plan = &prepared.plan;
        let named = self.playback.shown.as_ref().and_then(|name| plan.resource(name).ok());
        named.filter(|&index| plan.resources[index].texture().is_some()).unwrap_or(plan.output)
    }

    /// The rival's picture, unless it is the same as the last. Its history starts as a copy.
    fn render_rival(
        &mut self,
        state: &FrameState,
    ) -> Result<Option<Picture>, halflight_renderer::Error> {
        let target = self.rival.as_ref().map(|rival| self.target(&rival.prepared));
        let Some((Rival { prepared, renderer, signature }, target)) =
            self.rival.as_mut().zip(target)
        else {
            return Ok(None);
        };
        let renderer = match renderer {
            Some(renderer) => renderer,
            None => {
                let ((frame, history), mut fresh) =
                    (self.renderer.save_history()?, Renderer::new(&self.gpu));
                fresh.restore_history(prepared, frame, &history)?;
                renderer.insert(fresh)
            }
        };
        renderer.render(prepared, state, &[target])?;
        let is_new = std::mem::replace(signature, renderer.signature(target)) != *signature;
        is_new.then(|| renderer.picture(target.into(), false)).transpose()
    }

    /// The picture, unless it is the same as the last, and the time that it is of.
    fn render(
        &mut self,
        prepared: &Arc<Prepared>,
    ) -> Result<(Option<Picture>, f64), halflight_renderer::Error> {
        let target = self.target(prepared);
        self.playback.shown.take_if(|_| target == prepared.plan.output);
        if let Some(capture) = self.capture.take() {
            self.renderer.restore_history(prepared, capture.state.index(), &capture.history)?;
        }

        // While playing, history keeps up with the clock as far as a part of a frame's time allows.
        let slice = if self.is_seeking || !self.playback.is_playing {
            SCRUB_SLICE
        } else {
            (self.frame_time / 3).clamp(Duration::from_millis(6), SCRUB_SLICE)
        };
        let (state, began) = (self.playback.state, Instant::now());
        let reached =
            self.renderer.render_toward(prepared, &state, &[target], || began.elapsed() < slice)?;
        let is_behind = FrameState { time: reached, ..state }.index() < state.index();
        if is_behind && self.playback.is_playing && !self.is_seeking {
            self.playback.state.time = reached;
        } else {
            (self.is_dirty, self.is_seeking) = (is_behind, is_behind);
        }

        let signature = self.renderer.signature(target);
        let picture = (signature != self.signature)
            .then(|| self.renderer.picture(target.into(), false))
            .transpose()?;
        self.signature = signature;
        Ok((picture, reached))
    }
}
