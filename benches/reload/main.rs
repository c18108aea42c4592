//! Times the way from an edit to its finished frame. An argument chooses the scenes by name.

mod scenes;
mod stock;

use std::time::{Duration, Instant};

use halflight_compiler::{Given, Layer, Mode, Setting};
use halflight_live::{Command, Job, Options, Session};
use halflight_plan::Request;
use halflight_renderer::{Gpu, Pipelines, Renderer};

use scenes::Subject;

const SIZE: [u32; 2] = [640, 360];
const ROUNDS: usize = 9;
static NO_PRESETS: include_dir::Dir = include_dir::Dir::new("", &[]);

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort_unstable();
    times[times.len() / 2].as_secs_f64() * 1e3
}

fn timed(work: impl FnOnce()) -> Duration {
    let began = Instant::now();
    work();
    began.elapsed()
}

fn options() -> Options {
    Options { size: Some(SIZE), ..Options::default() }
}

/// Milliseconds from a drag, a saved value, a saved change of code and its undoing, to the picture.
fn edits(gpu: &Gpu, subject: &Subject) -> [f64; 4] {
    let mut session = Session::start(gpu, subject.scene(), &options(), &NO_PRESETS, false);
    let mut times: [Vec<_>; 4] = Default::default();
    for round in 1..=ROUNDS {
        for (kind, times) in times.iter_mut().enumerate() {
            let before = session.settle().counts.pictures;
            times.push(timed(|| {
                match kind {
                    0 => {
                        _ = session.send(Command::Set {
                            key: subject.key.clone(),
                            value: vec![0.2 + round as f64 / 64.0],
                            gesture: 0,
                        })
                    }
                    2 => subject.save(round, round),
                    _ => subject.save(round, 0),
                }
                let drawn = session
                    .wait_until(Duration::from_secs(120), |status| status.counts.pictures > before);
                drawn.unwrap_or_else(|status| {
                    panic!("no picture: {:?}", status.outline.diagnostics)
                });
            }));
        }
    }
    times.map(median)
}

/// Milliseconds for a whole frame, baked and live, and of the processor's work on a drag.
fn frames(gpu: &Gpu, subject: &Subject) -> [f64; 3] {
    let mut job = Job::new(subject.scene(), &options()).unwrap();
    let mut pipelines = Pipelines::new(gpu);
    let mut request = Request { verify: false, ..job.request(Some(gpu)) };
    let mut ways = [Mode::Baked, Mode::Live].map(|mode| {
        request.mode = mode;
        (
            pipelines.prepare(job.workspace.build(&request).plan.unwrap()).unwrap(),
            Renderer::new(gpu),
        )
    });
    let mut times: [Vec<_>; 3] = Default::default();
    for round in 0..2 * ROUNDS + 1 {
        for ((prepared, renderer), times) in ways.iter_mut().zip(&mut times) {
            renderer.forget_contents();
            times.push(timed(|| {
                renderer.render(prepared, &job.state, &[prepared.plan.output]).unwrap()
            }));
        }
        request.settings = vec![Setting::new(
            &subject.key,
            Given::Json((0.2 + round as f64 / 64.0).into()),
            Layer::Command,
        )];
        times[2].push(timed(|| {
            drop(pipelines.prepare(job.workspace.build(&request).plan.unwrap()).unwrap())
        }));
    }
    times.map(median)
}

/// Milliseconds to compile all of a scene's WGSL afresh, with no driver: ours, and stock naga_oil's.
fn composing(subject: &Subject) -> [f64; 2] {
    let build = || Job::new(subject.scene(), &options()).unwrap().build(None);
    let shaders = stock::Shaders::of(&build());
    let times = |work: &dyn Fn()| median((0..5).map(|_| timed(work)).collect());
    [times(&|| assert!(build().plan.is_some())), times(&|| shaders.compose())]
}

fn main() {
    let wanted =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let gpu = Gpu::new(None).unwrap();
    println!(
        "{} ({}), {}×{}, medians in ms\n",
        gpu.info.name, gpu.info.driver_info, SIZE[0], SIZE[1]
    );
    println!(
        "| scene | drag | saved value | saved code | undone code | code ÷ value | drag's CPU | baked frame | live ÷ baked | compile | stock naga_oil ÷ compile |"
    );
    println!("|{}", "---|".repeat(11));
    for subject in scenes::all().iter().filter(|subject| subject.name.contains(&wanted)) {
        let [drag, value, code, undo] = edits(&gpu, subject);
        let [baked, live, cpu] = frames(&gpu, subject);
        let [ours, stock] = composing(subject);
        println!(
            "| {} | {drag:.1} | {value:.1} | {code:.0} | {undo:.1} | {:.1} | {cpu:.2} | {baked:.2} | {:.2} | {ours:.1} | {:.1} |",
            subject.name,
            code / value,
            live / baked,
            stock / ours
        );
    }
}
