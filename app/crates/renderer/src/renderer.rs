//! Keeps the resources from frame to frame and from plan to plan, and runs what a frame needs.

mod saving;
mod stages;
mod timing;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use halflight_compiler::{Overrun, digest};
use halflight_plan::{FrameState, Plan, Resource, Sampler, Schedule};
use wgpu::BufferUsages;

use crate::blit::{Blitter, Conversion};
use crate::encode::{Bindings, Encoding, bindings_key};
use crate::meshes::Meshes;
use crate::readback::{Reader, Texels, Window};
use crate::storage::{Storage, Tools};
use crate::{Error, Gpu, Picture, Prepared, Region};
use timing::Stamps;

/// While catching up, how many frames are queued before the renderer waits for them.
const FRAMES_PER_WAIT: u64 = 8;

pub(crate) struct Held {
    name: (String, bool),
    /// Changes when either storage is replaced.
    pub identity: u64,
    pub storage: Storage,
    /// Of what `storage` holds; `None` if that is of no use.
    signature: Option<u64>,
    /// A history resource's contents from before the frame, with their signature.
    pub before: Option<(Storage, u64)>,
}

pub struct Renderer {
    gpu: Gpu,
    blitter: Blitter,
    reader: Reader,
    meshes: Meshes,
    samplers: HashMap<Sampler, wgpu::Sampler>,
    bindings: HashMap<u64, Bindings>,
    prepared: Option<Arc<Prepared>>,
    /// For each of the plan's resources.
    held: Vec<Held>,
    identities: u64,
    /// The frame that the history stands before; `None` if it must start again.
    frame: Option<u64>,
    /// Whether some history was left as it stood in the middle of the frame.
    is_partial: bool,
    report: wgpu::Buffer,
    report_copy: wgpu::Buffer,
    steps_run: u64,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            blitter: Blitter::default(),
            reader: Reader::default(),
            meshes: Meshes::default(),
            samplers: HashMap::new(),
            bindings: HashMap::new(),
            prepared: None,
            held: Vec::new(),
            identities: 0,
            frame: None,
            is_partial: false,
            report: gpu.buffer(
                "loop report",
                4,
                BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
            ),
            report_copy: gpu.buffer(
                "loop report",
                4,
                BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            ),
            steps_run: 0,
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// How many steps have been run so far.
    pub fn steps_run(&self) -> u64 {
        self.steps_run
    }

    /// Makes the next frame start again from frame 0 and the initial values.
    pub fn reset_history(&mut self) {
        self.frame = None;
    }

    /// Makes the next frame run every pass that it depends on. History is kept.
    pub fn forget_contents(&mut self) {
        self.held.iter_mut().for_each(|held| held.signature = None);
    }

    /// Puts the history back to its initial values.
    fn clear_history(&mut self, prepared: &Arc<Prepared>) -> Result<(), Error> {
        self.guarded(prepared, |this| {
            this.with_history(&prepared.plan, |tools, resource, before, _| {
                before.initialize(tools, resource);
                resource.initial_digest()
            });
            Ok(())
        })
    }

    /// Brings the `wanted` resources to what they hold in the frame of `state`.
    pub fn render(
        &mut self,
        prepared: &Arc<Prepared>,
        state: &FrameState,
        wanted: &[usize],
    ) -> Result<(), Error> {
        self.render_toward(prepared, state, wanted, || true).map(drop)
    }

    /// Like [`Self::render`], but history is stepped on only while `go_on` says so. Gives the time
    /// of the frame that was rendered, which is earlier than the state's if it stopped short.
    pub fn render_toward(
        &mut self,
        prepared: &Arc<Prepared>,
        state: &FrameState,
        wanted: &[usize],
        go_on: impl Fn() -> bool,
    ) -> Result<f64, Error> {
        let plan = &prepared.plan;
        let history: Vec<_> = plan.history().collect();
        let goal = state.index();
        if history.is_empty() {
            self.frame = Some(goal);
            return self
                .guarded(prepared, |this| this.run(prepared, state, wanted, true))
                .map(|()| state.time);
        }
        if self.frame.is_none_or(|frame| frame > goal) {
            self.clear_history(prepared)?;
            self.frame = Some(0);
        }
        self.guarded(prepared, |this| {
            let first = this.frame.unwrap_or_default();
            let mut frame = first;
            while frame < goal && (frame == first || go_on()) {
                // The frame that was shown stands as it was, whatever has changed since.
                let is_done = frame == first
                    && !this.is_partial
                    && history.iter().all(|&index| this.held[index].signature.is_some());
                if !is_done {
                    let waits = frame == first
                        || (frame - first) % FRAMES_PER_WAIT == 0
                        || frame + 1 == goal;
                    // An overrun that is noticed late has already been stepped into the history.
                    let spoilt =
                        |this: &mut Self| this.frame = this.frame.filter(|_| frame == first);
                    this.run(prepared, &state.at_index(frame), &history, waits)
                        .inspect_err(|_| spoilt(this))?;
                }
                this.with_history(plan, |tools, _, before, held| {
                    held.storage.copy_to(tools, before);
                    held.signature.unwrap_or_default()
                });
                frame += 1;
                this.frame = Some(frame);
            }
            let state = state.at_index(frame);
            this.is_partial = false;
            this.run(prepared, &state, &[wanted, &history].concat(), true).map(|()| state.time)
        })
    }

    /// Changes whenever the resource's picture does.
    pub fn signature(&self, resource: usize) -> Option<u64> {
        let is_encoded =
            self.prepared.as_ref()?.plan.resources.get(resource)?.texture().map(|it| it.is_encoded);
        self.held.get(resource)?.signature.map(|contents| digest(&(contents, is_encoded)))
    }

    /// A rendered texture as the viewport shows it. It is opaque unless `alpha` is asked for.
    pub fn picture(&mut self, region: Region, alpha: bool) -> Result<Picture, Error> {
        let texture =
            self.prepared.as_ref().and_then(|it| it.plan.resources[region.resource].texture());
        let display =
            Conversion::Display { alpha, is_encoded: texture.is_some_and(|it| it.is_encoded) };
        self.read(region.resource, |reader, tools, storage| {
            reader.picture(tools, storage, region, display)
        })
    }

    /// A rendered texture's values, unclamped.
    pub fn texels(&mut self, region: Region) -> Result<Texels, Error> {
        self.read(region.resource, |reader, tools, storage| {
            reader.texels(tools, storage, region, Window::Whole)
        })
    }

    /// A part of the first layer of `region`, or a small copy of it.
    pub fn texels_in(&mut self, region: Region, window: Window) -> Result<Texels, Error> {
        let region = Region { layer: region.layer.or(Some(0)), ..region };
        self.read(region.resource, |reader, tools, storage| {
            reader.texels(tools, storage, region, window)
        })
    }

    /// A rendered texture's or buffer's own bytes, tightly packed, top row first.
    pub fn bytes(&mut self, region: Region) -> Result<Vec<u8>, Error> {
        self.read(region.resource, |reader, tools, storage| reader.bytes(tools, storage, region))
    }

    fn read<T>(
        &mut self,
        resource: usize,
        read: impl FnOnce(&mut Reader, &mut Tools, &Storage) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut encoder = self.gpu.encoder("read back");
        let mut tools = Tools { gpu: &self.gpu, blitter: &mut self.blitter, encoder: &mut encoder };
        self.gpu
            .checked(|| read(&mut self.reader, &mut tools, &self.held[resource].storage))
            .map_err(Error::Device)?
    }

    /// Runs `work` on the plan's resources. After an error of the device's, nothing is trusted.
    fn guarded<T>(
        &mut self,
        prepared: &Arc<Prepared>,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let gpu = self.gpu.clone();
        let result = gpu.checked(|| {
            self.adopt(prepared);
            work(self)
        });
        result.map_err(|why| {
            *self = Self { steps_run: self.steps_run, frame: self.frame, ..Self::new(&gpu) };
            Error::Device(why)
        })?
    }

    /// Gives each history resource's earlier contents to `fill`, which returns their new signature.
    fn with_history(
        &mut self,
        plan: &Plan,
        fill: impl Fn(&mut Tools, &Resource, &Storage, &Held) -> u64,
    ) {
        let mut encoder = self.gpu.encoder("history");
        let mut tools = Tools { gpu: &self.gpu, blitter: &mut self.blitter, encoder: &mut encoder };
        for (resource, held) in plan.resources.iter().zip(&mut self.held) {
            if let Some((before, _)) = held.before.take() {
                let signature = fill(&mut tools, resource, &before, held);
                (held.before, held.signature) = (Some((before, signature)), None);
            }
        }
        self.gpu.queue.submit([encoder.finish()]);
    }

    /// Keeps each resource that the new plan has too, and carries history over to a new size.
    fn adopt(&mut self, prepared: &Arc<Prepared>) {
        if self.prepared.as_ref().is_some_and(|current| Arc::ptr_eq(current, prepared)) {
            return;
        }
        let mut encoder = self.gpu.encoder("new resources");
        let mut tools = Tools { gpu: &self.gpu, blitter: &mut self.blitter, encoder: &mut encoder };
        let mut old: HashMap<_, _> =
            self.held.drain(..).map(|held| (held.name.clone(), held)).collect();
        for resource in &prepared.plan.resources {
            let name = (resource.name.clone(), resource.is_replaced);
            let held = match old.remove(&name) {
                Some(held)
                    if held.storage.is(resource)
                        && held.before.is_some() == resource.is_history =>
                {
                    held
                }
                old => {
                    self.identities += 1;
                    let before = resource.is_history.then(|| {
                        let before = Storage::new(&self.gpu, resource);
                        before.initialize(&mut tools, resource);
                        let earlier = old.and_then(|old| old.before);
                        earlier
                            .iter()
                            .for_each(|(earlier, _)| earlier.copy_to(&mut tools, &before));
                        (before, digest(&(resource.initial_digest(), self.identities)))
                    });
                    Held {
                        name,
                        identity: self.identities,
                        storage: Storage::new(&self.gpu, resource),
                        signature: None,
                        before,
                    }
                }
            };
            self.held.push(held);
        }
        self.gpu.queue.submit([encoder.finish()]);
        let keys: std::collections::HashSet<_> =
            (0..prepared.plan.steps.len()).map(|i| bindings_key(prepared, &self.held, i)).collect();
        self.bindings.retain(|key, _| keys.contains(key));
        self.meshes.retain(&prepared.plan);
        self.prepared = Some(prepared.clone());
    }

    /// Runs the steps that `wanted` needs. If it `waits`, it also sees whether any loop overran.
    fn run(
        &mut self,
        prepared: &Prepared,
        state: &FrameState,
        wanted: &[usize],
        waits: bool,
    ) -> Result<(), Error> {
        let schedule = self.schedule(&prepared.plan, state, wanted, prepared.plan.steps.len());
        if schedule.remade.iter().all(Option::is_none) {
            return Ok(());
        }
        let result = self.submit(prepared, state, &schedule, 0..schedule.runs.len(), waits, None);
        self.remember(schedule, result.is_ok());
        result
    }

    /// Notes what the resources hold once `schedule` has run.
    fn remember(&mut self, schedule: Schedule, succeeded: bool) {
        for (held, remade) in self.held.iter_mut().zip(schedule.remade) {
            held.signature = remade.or(held.signature).filter(|_| succeeded);
        }
    }

    fn schedule(&self, plan: &Plan, state: &FrameState, wanted: &[usize], end: usize) -> Schedule {
        let held: Vec<_> = self.held.iter().map(|held| held.signature).collect();
        let before = |(held, resource): (&Held, &Resource)| {
            held.before.as_ref().map_or_else(|| resource.initial_digest(), |before| before.1)
        };
        let before: Vec<_> = self.held.iter().zip(&plan.resources).map(before).collect();
        // The last frame's contents of a resource that nothing writes are its present ones.
        let reads = plan.steps.iter().flat_map(|step| &step.reads);
        let unwritten =
            reads.filter(|view| view.previous && !plan.resources[view.resource].is_history);
        let wanted: Vec<_> =
            wanted.iter().copied().chain(unwritten.map(|view| view.resource)).collect();
        Schedule::new(plan, state, &held, &before, &wanted, end)
    }

    /// Runs the scheduled ones among `steps`. From the first step, it begins the frame as well.
    fn submit(
        &mut self,
        prepared: &Prepared,
        state: &FrameState,
        schedule: &Schedule,
        steps: Range<usize>,
        waits: bool,
        stamps: Option<&Stamps>,
    ) -> Result<(), Error> {
        let plan = &prepared.plan;
        let mut encoder = self.gpu.encoder("frame");
        let mut encoding = Encoding {
            tools: Tools { gpu: &self.gpu, blitter: &mut self.blitter, encoder: &mut encoder },
            prepared,
            held: &self.held,
            meshes: &mut self.meshes,
            samplers: &mut self.samplers,
            report: &self.report,
            state,
        };
        let is_whole = schedule.runs.len() == plan.steps.len();
        for (index, resource) in plan.resources.iter().enumerate().filter(|_| steps.start == 0) {
            match &self.held[index].before {
                _ if schedule.remade[index].is_none() || resource.is_cleared && is_whole => {}
                Some((before, _)) => before.copy_to(&mut encoding.tools, &self.held[index].storage),
                None => self.held[index].storage.initialize(&mut encoding.tools, resource),
            }
        }
        for (nth, index) in steps.filter(|&index| schedule.runs[index]).enumerate() {
            let bindings = self
                .bindings
                .entry(bindings_key(prepared, &self.held, index))
                .or_insert_with(|| encoding.bind(index));
            encoding.run(index, bindings, stamps.map(|stamps| stamps.of(nth)));
            self.steps_run += 1;
        }
        if waits {
            encoder.copy_buffer_to_buffer(&self.report, 0, &self.report_copy, 0, 4);
            encoder.clear_buffer(&self.report, 0, None);
        }
        self.gpu.queue.submit([encoder.finish()]);

        let report = if waits {
            self.gpu.read(&self.report_copy, bytemuck::pod_read_unaligned)?
        } else {
            0
        };
        Overrun::decode(report).map_or(Ok(()), |overrun| Err(Error::Shader(plan.explain(overrun))))
    }
}
