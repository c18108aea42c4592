//! The thread that times the scene's passes while their cost is on view.
//!
//! It bakes the shaders on a device of its own, so the picture never waits for that.

use std::sync::{Arc, PoisonError, mpsc};
use std::time::{Duration, Instant};

use halflight_renderer::{Gpu, Pipelines};

use super::status::Shared;
use crate::capture::Moment;
use crate::profile::{Profile, Profiler};
use crate::{Failure, Rendering};

/// The least time from one sample to the next. A slow frame waits for as long as it took.
const PAUSE: Duration = Duration::from_millis(100);

/// The thread ends when this is dropped.
pub struct Meter(mpsc::Sender<Moment>);

impl Meter {
    pub fn start(adapter: String, shared: Arc<Shared>) -> Self {
        let (sender, inbox) = mpsc::channel();
        super::spawn("meter", move || {
            if let Err(failure) = run(&adapter, &inbox, &shared) {
                shared.notify(super::Notice::failed(&failure.0));
            }
        });
        Self(sender)
    }

    pub fn measure(&self, moment: Moment) {
        // A thread that has failed has said why.
        let _ = self.0.send(moment);
    }
}

fn run(adapter: &str, inbox: &mpsc::Receiver<Moment>, shared: &Shared) -> Result<(), Failure> {
    let gpu = Gpu::new(Some(adapter))?;
    let mut pipelines = Pipelines::new(&gpu);
    let (mut profile, mut files) = (Profile::default(), None);
    let mut measured: Option<(Moment, Rendering, Profiler)> = None;
    let mut pause = PAUSE;
    loop {
        match inbox.recv_timeout(pause) {
            Err(mpsc::RecvTimeoutError::Disconnected) => return Ok(()),
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Ok(moment) => {
                let moment = inbox.try_iter().last().unwrap_or(moment);
                let digest = moment.good.as_ref().map(|material| material.files_digest());
                let is_edit =
                    std::mem::replace(&mut files, digest).is_some_and(|last| Some(last) != digest);
                shared.update(|status| status.is_measuring_anew = true);
                drop(measured.take());
                let started = moment.render_at(&gpu, &mut pipelines, moment.size()).and_then(
                    |mut rendering| {
                        let output = rendering.prepared.plan.output;
                        let profiler = Profiler::start(
                            &mut rendering,
                            &moment.state,
                            output,
                            (&profile, is_edit),
                        )?;
                        Ok((rendering, profiler))
                    },
                );
                // What fails here fails in the viewport too, which says why.
                measured = started.ok().map(|(rendering, profiler)| (moment, rendering, profiler));
            }
        }
        let Some((moment, rendering, profiler)) = &mut measured else { continue };
        let mut state = shared.status().playback.state;
        if !moment.history.is_empty() {
            state.time = moment.state.time;
        }
        let turn = shared.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let began = Instant::now();
        let sampled = profiler.sample(rendering, &state);
        drop(turn);
        pause = began.elapsed().max(PAUSE);
        profile.clone_from(&profiler.profile);
        if sampled.is_ok() {
            shared.update(|status| {
                (status.profile, status.is_measuring_anew) =
                    (Some(Arc::new(profile.clone())), false)
            });
        } else {
            measured = None;
        }
    }
}
