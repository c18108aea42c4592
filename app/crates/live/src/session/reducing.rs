//! The builder's work on a second, smaller plan, for while the picture moves.

use std::sync::Arc;

use halflight_compiler::Mode;
use halflight_plan::{FrameState, Plan, Request, Schedule};
use halflight_renderer::Prepared;

use super::builder::Builder;

/// What each history resource ends a frame as.
fn history(plan: &Plan) -> Vec<Option<u64>> {
    let wanted: Vec<_> = plan.history().collect();
    let made = Schedule::from_nothing(plan, &FrameState::default(), &wanted, 0).remade;
    wanted.into_iter().map(|resource| made[resource]).collect()
}

impl Builder {
    /// `full` at the render scale. `None` where the size is fixed, and where history follows the
    /// size, since the smaller frames would then change all later ones.
    pub(super) fn reduced(&mut self, full: &Plan) -> Option<(Arc<Prepared>, f32)> {
        if self.scale >= 1.0
            || self.has_fixed_size
            || self.outline.fixed_size.is_some()
            || self.probe.is_some()
        {
            return None;
        }
        let size = full.size.map(|side| (side as f32 * self.scale).round().max(1.0) as u32);
        let plan =
            self.workspace.build(&Request { size, ..self.request(Mode::Live, false) }).plan?;
        (history(&plan) == history(full)).then_some(())?;
        Some((self.pipelines.prepare(plan).ok()?, self.scale))
    }
}
