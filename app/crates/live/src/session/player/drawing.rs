//! Draws one frame, and publishes it.

use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use halflight_compiler::Diagnostic;
use halflight_plan::FrameState;
use halflight_renderer::{Picture, Prepared, Renderer};

use super::{Player, Rival};
use crate::session::status::Shared;
use crate::session::{Playback, Status, builder};

/// How long history is replayed toward a scrubbed time before a picture of the progress is shown.
const SCRUB_SLICE: Duration = Duration::from_millis(250);
/// How long a picture must be still before it is drawn at full size.
const STILL: Duration = Duration::from_millis(250);

/// A frame that takes longer than this is announced.
const SLOW: Duration = Duration::from_millis(300);

impl Player {
    /// A frame that `may_reduce` is drawn at the render scale.
    pub(super) fn draw(&mut self, may_reduce: bool) {
        let shared = self.shared.clone();
        let _turn = shared.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let began = Instant::now();
        if self.frame_time > SLOW && !self.is_running() {
            shared.update(|status| status.is_drawing = true);
        }
        let may_reduce = may_reduce && self.rival.is_none() && !self.inspector.is_open();
        let chosen = self
            .reduced
            .clone()
            .filter(|_| may_reduce)
            .or(self.prepared.clone().map(|full| (full, 1.0)));
        let scale = chosen.as_ref().map_or(1.0, |(_, scale)| *scale);
        let drawn =
            chosen.as_ref().map(|(prepared, scale)| self.render(prepared, *scale)).transpose();
        self.error = drawn.as_ref().err().cloned();
        self.is_seeking &= self.error.is_none();
        // Only once, since it may be this very frame that the device cannot bear. Each edit tries again.
        if self.gpu.is_lost() && !std::mem::replace(&mut self.is_recovering, true) {
            let _ = self.builder.send(builder::Message::DeviceLost);
        }
        let (picture, time) = drawn.ok().flatten().unwrap_or((None, self.playback.state.time));
        let state = FrameState { time, ..self.playback.state };
        let mut rival = None;
        if self.error.is_none() {
            self.drawn = self.material.clone().zip(Some(state));
            self.shown = chosen;
            rival =
                self.render_rival(&state).map_err(|error| self.error = Some(error)).ok().flatten();
        }
        if picture.is_some() {
            (self.frame_time, self.is_recovering) = (began.elapsed(), false);
            self.adapt_scale(scale, may_reduce);
        }
        self.sharpen = (scale < 1.0).then(|| Instant::now() + STILL);
        self.publish([picture, rival], Playback { state, ..self.playback.clone() }, scale, began);
        self.inspect_pixel(&state);
    }

    fn adapt_scale(&mut self, scale: f32, is_moving: bool) {
        // A software adapter compiles at the first draw.
        let has_compiled =
            std::mem::replace(&mut self.pipelines_drawn, self.pipelines) != self.pipelines;
        if let Some(full) =
            self.prepared.as_ref().filter(|_| is_moving && !has_compiled && !self.is_seeking)
        {
            self.scaling.note(scale, full.plan.size, self.frame_time);
        }
        self.ask_for_scale();
    }

    pub(super) fn ask_for_scale(&mut self) {
        let wanted = self.scaling.wanted();
        if std::mem::replace(&mut self.asked_scale, wanted) != wanted {
            // The builder ends only after it has told this thread to.
            let _ = self.builder.send(builder::Message::Scale(wanted));
        }
    }

    fn publish(
        &mut self,
        [picture, rival]: [Option<Picture>; 2],
        playback: Playback,
        scale: f32,
        began: Instant,
    ) {
        let (planning, reload) =
            self.reload.take().map(|since| (began - since, since.elapsed())).unzip();
        let last = self.shared.status();
        let is_news = picture.is_some()
            || rival.is_some()
            || reload.is_some()
            || self.inspector.is_open()
            || playback != last.playback
            || last.frame_error != self.error
            || last.is_compiling
            || last.is_drawing;
        let update = if is_news { Shared::update } else { Shared::update_quietly };
        update(&self.shared, |status: &mut Status| {
            status.counts.steps = self.renderer.steps_run();
            status.counts.pictures += u64::from(picture.is_some());
            if let Some(picture) = picture {
                (status.picture, status.frame_time) =
                    (Some(Arc::new(picture)), Some(self.frame_time));
                status.scale = Some(scale).filter(|&scale| scale < 1.0);
            }
            status.rival_picture = rival
                .map(Arc::new)
                .or(status.rival_picture.take())
                .filter(|_| self.rival.is_some());
            status.frame_error.clone_from(&self.error);
            status.is_drawing = false;
            status.is_compiling &= status.counts.pipelines != self.pipelines;
            status.reload_time = reload.or(status.reload_time);
            status.plan_time = planning.or(status.plan_time);
            status.playback = playback;
            (status.look, status.table) =
                (self.inspector.look.clone(), self.inspector.table.clone());
        });
    }

    /// The texture that the viewport shows.
    pub(super) fn target(&self, prepared: &Prepared) -> usize {
        let plan = &prepared.plan;
        let named = self.playback.shown.as_ref().and_then(|name| plan.resource(name).ok());
        named.filter(|&index| plan.resources[index].texture().is_some()).unwrap_or(plan.output)
    }

    /// The rival's picture, unless it is the same as the last. Its history starts as a copy.
    fn render_rival(&mut self, state: &FrameState) -> Result<Option<Picture>, Diagnostic> {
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
        Ok(is_new.then(|| renderer.picture(target.into(), false)).transpose()?)
    }

    /// The picture, unless it is the same as the last, and the time that it is of.
    fn render(
        &mut self,
        prepared: &Arc<Prepared>,
        scale: f32,
    ) -> Result<(Option<Picture>, f64), Diagnostic> {
        let (plan, target) = (&prepared.plan, self.target(prepared));
        self.playback
            .shown
            .take_if(|name| !plan.resource(name).is_ok_and(|index| index != plan.output));
        if let Some(capture) = self.capture.take() {
            self.renderer.restore_history(prepared, capture.state.index(), &capture.history)?;
        }

        // While playing, history keeps up with the clock as far as a part of a frame's time allows.
        let slice = if self.is_seeking || !self.playback.is_playing {
            SCRUB_SLICE
        } else {
            (self.frame_time / 3).clamp(Duration::from_millis(6), SCRUB_SLICE)
        };
        let (state, began) = (self.playback.state.scaled(scale), Instant::now());
        // A lens asks for what it needs by itself.
        let wanted = if self.playback.lens.is_some() { &[][..] } else { &[target] };
        let reached =
            self.renderer.render_toward(prepared, &state, wanted, || began.elapsed() < slice)?;
        let is_behind = FrameState { time: reached, ..state }.index() < state.index();
        if is_behind && self.playback.is_playing && !self.is_seeking {
            self.playback.state.time = reached;
        } else {
            (self.is_dirty, self.is_seeking) = (is_behind, is_behind);
        }

        if let Some(picture) =
            self.look(prepared, &FrameState { time: reached, ..state }, target)?
        {
            self.signature = None;
            return Ok((Some(picture), reached));
        }
        let signature = self.renderer.signature(target);
        let picture = (signature != self.signature)
            .then(|| self.renderer.picture(target.into(), false))
            .transpose()?;
        self.signature = signature;
        Ok((picture, reached))
    }
}
