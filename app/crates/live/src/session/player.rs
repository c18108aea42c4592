//! The thread that keeps time and draws frames.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use halflight_compiler::Diagnostic;
use halflight_plan::FrameState;
use halflight_renderer::{Gpu, Picture, Prepared, Renderer};

use super::status::Shared;
use super::{Cue, Playback};
use crate::watch::receive;

/// Time does not jump by more than this after a frame that took long, such as a first draw.
const LONGEST_TICK: Duration = Duration::from_millis(500);
/// How long history is replayed toward a scrubbed time before a picture of the progress is shown.
const SCRUB_SLICE: Duration = Duration::from_millis(250);

pub enum Message {
    /// Another scene starts, in this state.
    Begin(FrameState),
    /// With when it was called for, and the count of pipelines that includes its own.
    Plan(Arc<Prepared>, Option<Instant>, u64),
    Cue(Cue),
    Settle(mpsc::Sender<()>),
    Stop,
}

pub struct Player {
    gpu: Gpu,
    renderer: Renderer,
    prepared: Option<Arc<Prepared>>,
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
        let mut waiting = Vec::new();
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
                    Message::Begin(state) => {
                        let pipelines = self.pipelines;
                        self = Self {
                            pipelines,
                            ..Self::new(&self.gpu, self.playback.is_playing, self.shared.clone())
                        };
                        self.playback.state = state;
                        self.is_seeking = true;
                        self.shared
                            .update(|status| (status.picture, status.frame_error) = (None, None));
                    }
                    Message::Plan(prepared, since, pipelines) => {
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
            if !self.is_dirty {
                waiting.drain(..).for_each(|done| _ = done.send(()));
            }
        }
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
        if picture.is_some() {
            self.frame_time = began.elapsed();
        }
        let reload = self.reload.take().map(|since| since.elapsed());
        let playback =
            Playback { state: FrameState { time, ..self.playback.state }, ..self.playback.clone() };
        let last = self.shared.status();
        // A pointer that moves over a scene which ignores it is no reason to repaint.
        let is_same = Playback {
            state: FrameState { mouse: last.playback.state.mouse, ..playback.state },
            ..playback.clone()
        } == last.playback;
        let is_news = picture.is_some()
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
            status.frame_error.clone_from(&self.error);
            status.is_compiling &= status.counts.pipelines != self.pipelines;
            status.reload_time = reload.or(status.reload_time);
            status.playback = playback;
        });
    }

    /// The picture, unless it is the same as the last, and the time that it is of.
    fn render(
        &mut self,
        prepared: &Arc<Prepared>,
    ) -> Result<(Option<Picture>, f64), halflight_renderer::Error> {
        let plan = &prepared.plan;
        let named = self.playback.shown.as_ref().and_then(|name| plan.resource(name).ok());
        let target =
            named.filter(|&index| plan.resources[index].texture().is_some()).unwrap_or(plan.output);
        self.playback.shown.take_if(|_| target == plan.output);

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
