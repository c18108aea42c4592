//! From an edit to a finished frame, with no window.

use std::time::Duration;

use halflight_compiler::{Constant, Mode};
use halflight_live::{Command, Job, Options, Session, Status};
use halflight_plan::Request;
use halflight_project::Scene;
use halflight_renderer::{Gpu, Pipelines, Renderer};

use crate::scenes::{MARCHER, Subject, marked};
use crate::{NO_PRESETS, median, milliseconds, processor_time, quantile, row};

const SIZE: [u32; 2] = [640, 360];
const ROUNDS: usize = 5;

fn options(size: [u32; 2]) -> Options {
    Options { size: Some(size), ..Options::default() }
}

fn open(subject: &Subject, size: [u32; 2]) -> Session {
    Session::start(&Gpu::new(None).unwrap(), subject.scene(), &options(size), &NO_PRESETS, false)
}

/// The milliseconds from an edit to its picture, and those of them before the drawing began.
fn until_drawn(session: &mut Session, edit: impl FnOnce(&mut Session)) -> [f64; 2] {
    let (before, mut drawn) = (session.settle().counts.pictures, Status::default());
    let whole = milliseconds(|| {
        edit(session);
        drawn = session
            .wait_until(Duration::from_secs(120), |status| status.counts.pictures > before)
            .unwrap();
    });
    [whole, drawn.plan_time.unwrap().as_secs_f64() * 1e3]
}

/// [`until_drawn`]'s medians for a drag, a saved value, saved code, and its undoing.
fn edits(subject: &Subject) -> [[f64; 2]; 4] {
    let mut session = open(subject, SIZE);
    let round = |round: usize| {
        let drag = Command::Set {
            key: subject.key.to_owned(),
            value: vec![0.2 + round as f64 / 64.0],
            gesture: 0,
        };
        let dragged = until_drawn(&mut session, |session| _ = session.send(drag));
        let [value, code, undone] =
            [0, round, 0].map(|code| until_drawn(&mut session, |_| subject.save(round, code)));
        [dragged, value, code, undone]
    };
    let rounds: Vec<_> = (1..=ROUNDS).map(round).collect();
    std::array::from_fn(|kind| [0, 1].map(|part| median(rounds.iter().map(|it| it[kind][part]))))
}

/// The floor of a code edit, and the baseline. Both draw baked shaders, and our compiler is in neither.
fn others(subject: &Subject) -> [f64; 2] {
    let gpu = Gpu::new(None).unwrap();
    let (mut kept, mut renderer) = (Pipelines::new(&gpu), Renderer::new(&gpu));
    let mut reload = |pipelines: &mut Pipelines, code: usize, is_plain: bool| {
        subject.save(1, code);
        let mut job = Job::new(subject.scene(), &options(SIZE)).unwrap();
        let build = job.build(Some(&gpu));
        // A plain loop draws all that moves, though no bake.
        let state = job.state.at_index(if is_plain { code as u64 } else { 0 });
        milliseconds(|| {
            is_plain.then(|| crate::baseline::compose(&build));
            let prepared = pipelines.prepare(build.plan.unwrap()).unwrap();
            renderer.render(&prepared, &state, &[prepared.plan.output]).unwrap();
            renderer.picture(prepared.plan.output.into(), false).unwrap();
        })
    };
    reload(&mut kept, 0, false);
    let floor = median((1..=ROUNDS).map(|code| reload(&mut kept, code, false)));
    [floor, median((1..=3).map(|code| reload(&mut Pipelines::new(&gpu), code, true)))]
}

pub fn outpost() {
    let subject = Subject::outpost();
    let ([_, [value, _], [code, _], [undone, _]], [floor, baseline]) =
        (edits(&subject), others(&subject));
    let sooner =
        |time: f64| format!("{time:.0} ms; {:.1} times sooner than {baseline:.0}", baseline / time);
    row(
        "a saved value in `outpost`, to a finished frame",
        "10 times sooner than the baseline",
        sooner(value),
        baseline / value >= 10.0,
    );
    row(
        "saved code in one of its techniques",
        "4 times sooner than the baseline",
        sooner(code),
        baseline / code >= 4.0,
    );
    row(
        "the same",
        "within 1.15 of the floor",
        format!("{:.2} times {floor:.0} ms", code / floor),
        code / floor <= 1.15,
    );
    row(
        "undoing that edit",
        "as fast as a value, within 10%",
        format!("{undone:.0} ms; {:.2} times a value", undone / value),
        undone / value <= 1.1,
    );
}

fn nudged(constant: &Constant) -> Vec<f64> {
    let nudge =
        |((scalar, _), &number): ((halflight_compiler::Scalar, _), &f64)| match scalar.is_float() {
            true => scalar.round(number * 0.98 + 1e-4),
            false if number < constant.range().map_or(1.0, |range| range.max) => number + 1.0,
            false => (number - 1.0).max(0.0),
        };
    constant.shape.scalars().into_iter().zip(&constant.value).map(nudge).collect()
}

/// The first touch of every constant. The picture is small, since drawing it is not counted.
pub fn drags() {
    let subject = Subject::outpost();
    let mut session = open(&subject, [64, 36]);
    let start = session.settle();
    let touch = |constant: &std::sync::Arc<Constant>| {
        let (before, value) = (session.status().reload_time, nudged(constant));
        session.send(Command::Set { key: constant.key.clone(), value, gesture: 0 });
        let status = session
            .wait_until(Duration::from_secs(120), |status| status.reload_time != before)
            .unwrap();
        status.plan_time.unwrap().as_secs_f64() * 1e3
    };
    let planning: Vec<_> =
        start.outline.constants.iter().filter(|it| it.is_editable()).map(touch).collect();
    let pipelines = session.settle().counts.pipelines - start.counts.pipelines;

    // The driver draws on threads of its own, so this one's time is that of recording and submitting.
    let (gpu, mut job) =
        (Gpu::new(None).unwrap(), Job::new(subject.scene(), &options([64, 36])).unwrap());
    let mut rendering = job.prepare(&gpu, &mut Pipelines::new(&gpu)).unwrap();
    let record = |frame| {
        let (before, output) =
            (processor_time("/proc/thread-self"), rendering.prepared.plan.output);
        rendering.render(&job.state.at_index(frame), output).unwrap();
        processor_time("/proc/thread-self") - before
    };
    let recording = median((0..9).map(record));
    let [usual, most] = [0.5, 0.95].map(|share| quantile(planning.clone(), share) + recording);
    let what = format!("a first drag of each of `outpost`'s {} constants", planning.len());
    row(&what, "no pipeline", format!("{pipelines} pipelines"), pipelines == 0);
    row(
        "the same, until the frame is submitted",
        "4 ms",
        format!("{usual:.1} ms; 95th percentile {most:.1}"),
        most <= 4.0,
    );
}

fn live_over_baked(scene: Scene) -> f64 {
    let (gpu, mut job) = (Gpu::new(None).unwrap(), Job::new(scene, &options(SIZE)).unwrap());
    let mut pipelines = Pipelines::new(&gpu);
    let mut ways = [Mode::Baked, Mode::Live].map(|mode| {
        let plan = job.workspace.build(&Request { mode, ..job.request(Some(&gpu)) }).plan.unwrap();
        (pipelines.prepare(plan).unwrap(), Renderer::new(&gpu))
    });
    let ratio = |frame| {
        let [baked, live] = ways.each_mut().map(|(prepared, renderer)| {
            (!prepared.plan.is_animated()).then(|| renderer.forget_contents());
            milliseconds(|| {
                renderer
                    .render(prepared, &job.state.at_index(frame), &[prepared.plan.output])
                    .unwrap()
            })
        });
        live / baked
    };
    median((0..21).map(ratio))
}

pub fn live_frames() {
    let marcher = crate::support::Sandbox::new(&[("a.wgsl", &marked(MARCHER, 0, 0))]);
    let outpost = Subject::outpost();
    for (name, scene) in [
        ("a raymarcher", Scene::at(&marcher.path("a.wgsl"), &[]).unwrap()),
        ("`outpost`", outpost.scene()),
    ] {
        let ratio = live_over_baked(scene);
        row(
            &format!("a frame of {name} with live constants"),
            "within 1.1 of baked",
            format!("{ratio:.2}"),
            ratio <= 1.1,
        );
    }
}

pub fn large() {
    let [small, large] = [Subject::of_size(15, 100_000), Subject::of_size(150, 1_000_000)]
        .map(|subject| edits(&subject));
    for (kind, name) in ["a drag", "a saved value", "saved code"].into_iter().enumerate() {
        let (small, large) = (small[kind][1], large[kind][1]);
        let what = format!(
            "{name} until drawing, with 300 modules, 3,000 constants, 150 passes and a million triangles"
        );
        row(
            &what,
            "within twice that of a tenth the size",
            format!("{large:.1} ms against {small:.1}"),
            large <= 2.0 * small,
        );
    }
    crate::screen::scrolling(&Subject::of_size(150, 1_000_000).sandbox);
}
