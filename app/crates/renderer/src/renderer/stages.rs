//! A frame as it stands between its passes.

use std::sync::Arc;

use halflight_plan::{FrameState, Step};

use super::Renderer;
use crate::{Error, Prepared};

impl Renderer {
    /// Brings a resource to what it held after a pass of the frame that was rendered last.
    pub fn render_through(
        &mut self,
        prepared: &Arc<Prepared>,
        state: &FrameState,
        resource: usize,
        pass: usize,
    ) -> Result<(), Error> {
        let (plan, state) = (&prepared.plan, &prepared.plan.in_whole_frames(state));
        let end = plan.steps.partition_point(|step| step.pass <= pass);
        self.guarded(prepared, |this| {
            let schedule = this.schedule(plan, state, &[resource], end);
            if schedule.remade.iter().all(Option::is_none) {
                return Ok(());
            }
            let result = this.submit(prepared, state, &schedule, 0..end, true, None);
            // The next frame must not start from history that is half made.
            this.is_partial |= plan.history().any(|index| schedule.remade[index].is_some());
            this.remember(schedule, result.is_ok());
            result
        })
    }

    /// Goes through the frame that was rendered last again, as far as `wanted` needs it, and calls
    /// `after` with each pass's steps once they are done. The resources can then be read as they stand.
    pub fn render_by_pass(
        &mut self,
        prepared: &Arc<Prepared>,
        state: &FrameState,
        wanted: &[usize],
        mut after: impl FnMut(&mut Self, &[Step]),
    ) -> Result<(), Error> {
        let (plan, state) = (&prepared.plan, &prepared.plan.in_whole_frames(state));
        self.guarded(prepared, |this| {
            // What only one pass writes is already as that pass leaves it.
            let mut writers = vec![None; plan.resources.len()];
            for step in &plan.steps {
                for view in &step.writes {
                    if writers[view.resource]
                        .replace(step.pass)
                        .is_some_and(|pass| pass != step.pass)
                    {
                        this.held[view.resource].signature = None;
                    }
                }
            }
            let schedule = this.schedule(plan, state, wanted, plan.steps.len());
            let mut start = 0;
            let result = plan.steps.chunk_by(|a, b| a.pass == b.pass).try_for_each(|steps| {
                this.submit(prepared, state, &schedule, start..start + steps.len(), true, None)?;
                after(this, steps);
                start += steps.len();
                Ok(())
            });
            this.remember(schedule, result.is_ok());
            result
        })
    }
}
