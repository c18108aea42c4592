//! The time of each pass and the memory of each resource, with baked shaders.

use std::collections::{BTreeSet, VecDeque};

use halflight_plan::{FrameState, Plan, Schedule};

use crate::{Failure, Rendering};

/// How many of a pass's times are kept.
const KEPT_SAMPLES: usize = 120;
/// How many of the latest are its present time.
const RECENT_SAMPLES: usize = 15;
/// How often a pass that runs once is timed.
const BAKE_SAMPLES: usize = 3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PassCost {
    pub name: String,
    /// How many times a frame it repeats.
    pub runs: usize,
    /// Whether neither time nor the camera makes it run again.
    pub is_bake: bool,
    /// In milliseconds, the oldest first.
    pub samples: VecDeque<f64>,
    /// How many of the last samples are of its present code and values.
    fresh: usize,
    /// Its time before the last edit that changed its code.
    pub before_edit: Option<f64>,
    /// Of its pipelines.
    code: u64,
}

/// Of the passes that the shown target needs, and the resources that those use.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    pub passes: Vec<PassCost>,
    /// Each with its bytes.
    pub resources: Vec<(String, u64)>,
    /// Whether the times are the adapter's own. Otherwise they include the wait for it.
    pub has_timestamps: bool,
}

impl PassCost {
    /// The median of the latest samples.
    pub fn milliseconds(&self) -> Option<f64> {
        let recent = self.samples.iter().rev().take(self.fresh.min(RECENT_SAMPLES));
        let mut recent: Vec<_> = recent.copied().collect();
        recent.sort_by(f64::total_cmp);
        recent.get(recent.len().saturating_sub(1) / 2).copied()
    }
}

impl Profile {
    /// The passes that run each frame, together.
    pub fn frame_milliseconds(&self) -> f64 {
        self.passes.iter().filter(|pass| !pass.is_bake).filter_map(PassCost::milliseconds).sum()
    }

    pub fn bytes(&self) -> u64 {
        self.resources.iter().map(|(_, bytes)| bytes).sum()
    }
}

/// Times one plan, frame after frame.
pub struct Profiler {
    pub profile: Profile,
    /// For each pass of the profile, which of the plan's it is.
    passes: Vec<usize>,
    /// The resources that are made each frame, and all that are made.
    changing: Vec<usize>,
    made: Vec<usize>,
    samples: usize,
}

impl Profiler {
    /// Renders `target` once, untimed, since a driver may compile at the first draw. Passes keep the
    /// samples that they have in `earlier`; `is_edit` says that files have changed since.
    pub fn start(
        rendering: &mut Rendering,
        state: &FrameState,
        target: usize,
        (earlier, is_edit): (&Profile, bool),
    ) -> Result<Self, Failure> {
        rendering.render(state, target)?;
        let plan = &rendering.prepared.plan;
        let wanted: Vec<_> = plan.history().chain([target]).collect();
        let whole = Schedule::from_nothing(plan, state, &wanted, 0);
        let later = Schedule::from_nothing(plan, &plan.stirred(state), &wanted, 1);
        let made: Vec<_> =
            (0..plan.resources.len()).filter(|&at| whole.remade[at].is_some()).collect();
        let changes = |&at: &usize| at == target || whole.remade[at] != later.remade[at];
        let changing: Vec<_> = made.iter().copied().filter(changes).collect();

        let needed: Vec<_> = plan
            .steps
            .iter()
            .zip(&whole.runs)
            .filter_map(|(step, &runs)| runs.then_some(step))
            .collect();
        let mut profile = Profile {
            resources: memory(
                plan,
                needed.iter().flat_map(|step| step.reads.iter().chain(&step.writes)),
            ),
            has_timestamps: rendering.renderer.gpu().has_timestamps(),
            passes: Vec::new(),
        };
        let mut passes = Vec::new();
        for steps in needed.chunk_by(|a, b| a.pass == b.pass) {
            let name = plan.passes[steps[0].pass].name.clone();
            let old =
                earlier.passes.iter().find(|pass| pass.name == name).cloned().unwrap_or_default();
            let keys: Vec<_> = steps.iter().map(|step| plan.pipelines[step.pipeline].key).collect();
            let code = halflight_compiler::digest(&keys);
            let mut written = steps.iter().flat_map(|step| &step.writes);
            profile.passes.push(PassCost {
                name,
                runs: steps.len(),
                is_bake: !written.any(|view| changing.contains(&view.resource)),
                before_edit: match old.code == code {
                    true => old.before_edit,
                    false => old.milliseconds().or(old.before_edit).filter(|_| is_edit),
                },
                samples: old.samples,
                fresh: 0,
                code,
            });
            passes.push(steps[0].pass);
        }
        Ok(Self { profile, passes, changing, made, samples: 0 })
    }

    /// Adds a sample for each pass, of the frame that `rendering` drew last.
    pub fn sample(&mut self, rendering: &mut Rendering, state: &FrameState) -> Result<(), Failure> {
        let again = if self.samples < BAKE_SAMPLES { &self.made } else { &self.changing };
        let times = rendering.renderer.time_passes(&rendering.prepared, state, again)?;
        for (cost, &pass) in self.profile.passes.iter_mut().zip(&self.passes) {
            let Some(time) = times[pass] else { continue };
            cost.samples.push_back(time.as_secs_f64() * 1e3);
            cost.samples.drain(..cost.samples.len().saturating_sub(KEPT_SAMPLES));
            cost.fresh += 1;
        }
        self.samples += 1;
        Ok(())
    }
}

/// The resources behind `views`, the meshes, and what rays need.
fn memory<'a>(
    plan: &Plan,
    views: impl Iterator<Item = &'a halflight_plan::View>,
) -> Vec<(String, u64)> {
    let used: BTreeSet<_> = views.map(|view| view.resource).collect();
    let resources = used.into_iter().map(|index| &plan.resources[index]);
    // History has a second copy, from before the frame.
    let resources = resources.map(|it| (it.name.clone(), it.bytes() << u32::from(it.is_history)));
    let meshes = plan.meshes.iter().map(|mesh| (mesh.name.clone(), mesh.bytes()));
    let traced = Some(plan.traced()).filter(|meshes| !meshes.is_empty());
    let rays = traced.map(|meshes| ("(rays)".to_owned(), halflight_plan::traced::bytes(&meshes)));
    resources.chain(meshes).chain(rays).collect()
}

/// `1.5 MiB`
pub fn in_binary_units(bytes: u64) -> String {
    match bytes {
        ..1024 => format!("{bytes} B"),
        1024..0x10_0000 => format!("{:.1} KiB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MiB", bytes as f64 / 1024.0 / 1024.0),
    }
}
