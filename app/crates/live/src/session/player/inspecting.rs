//! The player's work for the panels that look inside the frame. With those closed, it does nothing.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use halflight_compiler::Diagnostic;
use halflight_plan::FrameState;
use halflight_renderer::{Picture, Prepared};

use super::Player;
use crate::capture::{Material, Moment};
use crate::inspect::{self, Lens, Look, Table, Trace};
use crate::session::meter::Meter;

const PREVIEW_SIDE: u32 = 96;
/// How long the chores wait after a change, so that they never delay the picture of a drag.
pub const CHORES_WAIT: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Inspector {
    /// From 0 to 1 across the shown target.
    pub pixel: Option<[f64; 2]>,
    pub look: Option<Arc<Look>>,
    pub table: Option<Arc<Table>>,
    is_tracing: bool,
    /// The textures to keep previews of, and the signatures that those are of.
    pub previews: Vec<String>,
    previewed: HashMap<String, Option<u64>>,
    /// With what it was last told to measure.
    pub meter: Option<(Meter, Option<Arc<Material>>)>,
    /// When previews and the meter are next brought up to date.
    pub chores: Option<Instant>,
}

impl Inspector {
    pub fn is_open(&self) -> bool {
        self.pixel.is_some() || self.is_tracing || self.look.is_some() || self.table.is_some()
    }

    pub fn has_chores(&self) -> bool {
        !self.previews.is_empty() || self.meter.is_some()
    }
}

impl Player {
    /// The picture through the lens, if there is one. A buffer that is shown becomes a table.
    pub(super) fn look(
        &mut self,
        prepared: &Arc<Prepared>,
        state: &FrameState,
        target: usize,
    ) -> Result<Option<Picture>, Diagnostic> {
        (self.inspector.look, self.inspector.table) = (None, None);
        let (plan, Some(mut lens)) = (&prepared.plan, self.playback.lens.clone()) else {
            return Ok(None);
        };
        let named = self.playback.shown.as_ref().and_then(|name| plan.resource(name).ok());
        if let Some(buffer) = named.filter(|&named| named != target) {
            let after = lens.after.as_ref().and_then(|name| plan.pass(name).ok());
            self.inspector.table =
                Some(Arc::new(Table::read(&mut self.renderer, prepared, state, buffer, after)?));
            lens = Lens { range: Some([0.0, 1.0]), ..Lens::default() };
        }
        let value = plan.probed.iter().flatten().find_map(|probed| probed.shown.and(probed.outlet));
        lens.after.take_if(|_| value.is_some());
        let look =
            inspect::look(&mut self.renderer, prepared, state, value.unwrap_or(target), &lens)?;
        let picture = look.picture(&lens);
        self.inspector.look = Some(Arc::new(look));
        Ok(Some(picture))
    }

    /// Publishes the trace, and what each pass left at the pixel, once the picture is out.
    pub(super) fn inspect_pixel(&mut self, state: &FrameState) {
        let Some((prepared, _)) = self.shown.clone().filter(|_| self.error.is_none()) else {
            return;
        };
        let was_tracing =
            std::mem::replace(&mut self.inspector.is_tracing, prepared.plan.probed.is_some());
        if !was_tracing && !self.inspector.is_tracing && self.inspector.pixel.is_none() {
            return;
        }
        let target = self.target(&prepared);
        let renderer = &mut self.renderer;
        let trace =
            self.inspector.is_tracing.then(|| Arc::new(Trace::read(renderer, &prepared, state)));
        let passes = self
            .inspector
            .pixel
            .and_then(|uv| inspect::passes_at(renderer, &prepared, state, target, uv).ok());
        self.shared.update(|status| {
            (status.trace, status.at_pixel) = (trace, Arc::new(passes.unwrap_or_default()));
            status.counts.steps = self.renderer.steps_run();
        });
    }

    pub(super) fn do_chores(&mut self) {
        let began = Instant::now();
        let (Some((prepared, scale)), Some((material, state)), None) =
            (self.shown.clone(), self.drawn.clone(), &self.error)
        else {
            return;
        };
        self.draw_previews(&prepared, &state.scaled(scale));
        if let Some((meter, measured)) = &mut self.inspector.meter
            && !measured.as_ref().is_some_and(|measured| measured.is_same(&material))
            && let Ok((frame, history)) = self.renderer.save_history()
        {
            let state = if history.is_empty() { state } else { state.at_index(frame) };
            *measured = Some(material.clone());
            meter.measure(Moment { good: Some(material), state, history, ..Moment::default() });
        }
        // While time runs, they take at most a twentieth of it.
        let wait = (began.elapsed() * 20).max(CHORES_WAIT * 2);
        self.inspector.chores = self.is_running().then(|| Instant::now() + wait);
    }

    fn draw_previews(&mut self, prepared: &Arc<Prepared>, state: &FrameState) {
        let (plan, mut pictures) = (&prepared.plan, Vec::new());
        for name in &self.inspector.previews {
            let Ok(resource) = plan.resource(name) else { continue };
            if self.renderer.render_through(prepared, state, resource, plan.passes.len()).is_err() {
                continue;
            }
            let signature = self.renderer.signature(resource);
            if self.inspector.previewed.insert(name.clone(), signature) != Some(signature) {
                let picture = inspect::preview(&mut self.renderer, plan, resource, PREVIEW_SIDE);
                pictures.extend(picture.map(|picture| (name.clone(), Arc::new(picture))));
            }
        }
        if !pictures.is_empty() {
            self.shared.update(|status| Arc::make_mut(&mut status.previews).extend(pictures));
        }
    }
}
