//! How long each pass takes on the adapter.

use std::sync::Arc;
use std::time::{Duration, Instant};

use halflight_plan::FrameState;
use wgpu::BufferUsages;

use super::Renderer;
use crate::{Error, Gpu, Prepared};

const STEPS_PER_SET: usize = wgpu::QUERY_SET_MAX_QUERIES as usize / 2;

/// Two timestamps for each step that runs, in the order in which they do.
pub(crate) struct Stamps(Vec<wgpu::QuerySet>);

impl Stamps {
    fn new(gpu: &Gpu, steps: usize) -> Self {
        let set = |first: usize| {
            gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some("pass times"),
                ty: wgpu::QueryType::Timestamp,
                count: 2 * (steps - first).min(STEPS_PER_SET) as u32,
            })
        };
        Self((0..steps).step_by(STEPS_PER_SET).map(set).collect())
    }

    /// The set of the `nth` step to run, and the index of its first timestamp there.
    pub fn of(&self, nth: usize) -> (&wgpu::QuerySet, u32) {
        (&self.0[nth / STEPS_PER_SET], 2 * (nth % STEPS_PER_SET) as u32)
    }

    fn read(&self, gpu: &Gpu) -> Result<Vec<Duration>, Error> {
        let period = f64::from(gpu.queue.get_timestamp_period());
        let mut times = Vec::new();
        for set in &self.0 {
            let size = u64::from(set.count() * wgpu::QUERY_SIZE);
            let [resolved, copy] = [
                BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
                BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            ]
            .map(|usage| gpu.buffer("pass times", size, usage));
            let mut encoder = gpu.encoder("pass times");
            encoder.resolve_query_set(set, 0..set.count(), &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, &copy, 0, size);
            gpu.queue.submit([encoder.finish()]);
            let pairs: Vec<[u64; 2]> = gpu.read(&copy, bytemuck::pod_collect_to_vec)?;
            let ticks = pairs.into_iter().map(|[begin, end]| end.saturating_sub(begin));
            times.extend(ticks.map(|ticks| Duration::from_nanos((ticks as f64 * period) as u64)));
        }
        Ok(times)
    }
}

impl Renderer {
    /// Makes the resources in `again` anew for the frame that was rendered last, and gives the time
    /// of each pass that ran for that.
    pub fn time_passes(
        &mut self,
        prepared: &Arc<Prepared>,
        state: &FrameState,
        again: &[usize],
    ) -> Result<Vec<Option<Duration>>, Error> {
        let (plan, state) = (&prepared.plan, &prepared.plan.in_whole_frames(state));
        self.guarded(prepared, |this| {
            again.iter().for_each(|&resource| this.held[resource].signature = None);
            let schedule = this.schedule(plan, state, again, plan.steps.len());
            let running: Vec<_> = (0..plan.steps.len()).filter(|&at| schedule.runs[at]).collect();
            let times = if this.gpu.has_timestamps() {
                let stamps = Stamps::new(&this.gpu, running.len());
                this.submit(prepared, state, &schedule, 0..plan.steps.len(), true, Some(&stamps))?;
                stamps.read(&this.gpu)?
            } else {
                let (mut times, mut start) = (Vec::new(), 0);
                for &step in &running {
                    let began = Instant::now();
                    this.submit(prepared, state, &schedule, start..step + 1, true, None)?;
                    times.push(began.elapsed());
                    start = step + 1;
                }
                times
            };
            this.remember(schedule, true);
            let mut passes = vec![None; plan.passes.len()];
            for (step, time) in running.into_iter().zip(times) {
                *passes[plan.steps[step].pass].get_or_insert_default() += time;
            }
            Ok(passes)
        })
    }
}
