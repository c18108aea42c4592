//! The real window, as its user sees it.

use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::scenes::{MARCHER, MARKS, PLAIN, marked};
use crate::support::Sandbox;
use crate::support::window::Window;
use crate::{median, milliseconds, processor_time, quantile, row};

/// Where the mark of a 320×180 picture is.
const MARK: (usize, usize) = (420, 380);
const OPEN: [&str; 2] = ["a.wgsl", "--size=320x180"];
/// Each with glslViewer 3.5.2's median for an edit to a shader like it, on a machine like ours, and
/// how many times sooner a code edit is to be.
const SHADERS: [(&str, &str, f64, f64); 2] =
    [("a trivial shader", PLAIN, 310.0, 5.0), ("a raymarcher", MARCHER, 507.0, 2.0)];

/// Whether it came to hold within some seconds.
fn comes(holds: impl Fn() -> bool) -> bool {
    let began = Instant::now();
    while !holds() && began.elapsed().as_secs() < 10 {
        sleep(Duration::from_micros(700));
    }
    holds()
}

/// Saves, and gives the milliseconds until the screen shows it, unless it never does.
fn save(sandbox: &Sandbox, window: &Window, scene: &str, [value, code]: [usize; 2]) -> Option<f64> {
    let (text, mut is_shown) = (marked(scene, value, code), false);
    let time = milliseconds(|| {
        sandbox.write("a.wgsl", text);
        is_shown = comes(|| window.pixel(MARK) == MARKS[(value + code) % 3]);
    });
    is_shown.then_some(time)
}

fn open<'a>(sandbox: &'a Sandbox, scene: &str, flags: &[&str]) -> Window<'a> {
    sandbox.write("a.wgsl", marked(scene, 0, 0));
    let window = Window::open(sandbox, &[&OPEN, flags].concat());
    assert!(comes(|| window.pixel(MARK) == MARKS[0]), "{}", sandbox.read(".screen/log"));
    window
}

fn process(window: &Window) -> PathBuf {
    format!("/proc/{}", window.app.0.id()).into()
}

fn threads(window: &Window) -> impl Iterator<Item = PathBuf> {
    process(window).join("task").read_dir().unwrap().map(|entry| entry.unwrap().path())
}

fn megabytes(window: &Window) -> f64 {
    let status = std::fs::read_to_string(process(window).join("status")).unwrap();
    status
        .split("VmRSS:")
        .nth(1)
        .unwrap()
        .split_whitespace()
        .next()
        .unwrap()
        .parse::<f64>()
        .unwrap()
        * 1024e-6
}

pub fn saves() {
    for (name, scene, peer, sooner) in SHADERS {
        let sandbox = Sandbox::new(&[]);
        let window = open(&sandbox, scene, &[]);
        for (kind, sooner) in [("value", 10.0), ("code", sooner)] {
            let edit = |nth| {
                sleep(Duration::from_secs(1));
                save(&sandbox, &window, scene, if kind == "value" { [nth, 0] } else { [0, nth] })
            };
            let times: Vec<_> = (1..=9).filter_map(edit).collect();
            let (missed, time) = (9 - times.len(), median(times));
            let measured =
                format!("{time:.0} ms; {:.1} times sooner; {missed} missed", peer / time);
            row(
                &format!("saved {kind} in {name}, to the screen"),
                &format!("{sooner} times sooner than {peer} ms"),
                measured,
                peer / time >= sooner && missed == 0,
            );
        }
        let held = megabytes(&window);
        row("the memory after those edits", "under 250 MB", format!("{held:.0} MB"), held < 250.0);
    }
}

/// The times of the frames that a window with `--frame-times` draws during `work`.
fn frames_during(sandbox: &Sandbox, work: impl FnOnce()) -> Vec<f64> {
    let before = sandbox.read(".screen/out").lines().count();
    work();
    sandbox.read(".screen/out").lines().skip(before).filter_map(|line| line.parse().ok()).collect()
}

pub fn own_frames() {
    let sandbox = Sandbox::new(&[]);
    let window = open(&sandbox, MARCHER, &["--frame-times"]);
    sleep(Duration::from_secs(1));
    let idle = frames_during(&sandbox, || sleep(Duration::from_secs(6)));
    let busy = frames_during(&sandbox, || {
        (1..=24).for_each(|code| _ = save(&sandbox, &window, MARCHER, [0, code]))
    });
    let [idle, busy] = [idle, busy].map(|times| quantile(times, 0.99));
    row(
        "the window's own frames while compiling",
        "99th percentile within twice idle",
        format!("{busy:.1} ms against {idle:.1}"),
        busy <= 2.0 * idle,
    );
    drop(window);

    // Of the two threads that a picture passes through, for each of the window's frames.
    let [small, large] = ["--size=16x9", "--size=1920x1080"].map(|size| {
        let moving = "@fragment fn main() -> @location(0) vec4f { return vec4f(fract(halflight::frame::frame.time)); }";
        let sandbox = Sandbox::new(&[("a.wgsl", moving)]);
        let window = Window::open(&sandbox, &["a.wgsl", size, "--fps=10", "--frame-times"]);
        sleep(Duration::from_secs(2));
        let is_player = |thread: &PathBuf| std::fs::read_to_string(thread.join("comm")).is_ok_and(|name| name.trim() == "player");
        let spent = || threads(&window).filter(is_player).chain([process(&window)]).map(processor_time).sum::<f64>();
        let before = spent();
        sleep(Duration::from_secs(5));
        (spent() - before) / 50.0
    });
    row(
        "handing a 1080p frame to the window",
        "4 ms of CPU",
        format!("{:.1} ms", large - small),
        large - small <= 4.0,
    );
}

pub fn scrolling(sandbox: &Sandbox) {
    let window = Window::open(sandbox, &[".", "--size=320x180", "--frame-times"]);
    window.until(|screen| (402..722).any(|x| screen.at(x, 380)[1] > 100));
    window.input("mousemove 1050 400 sleep 1");
    let time =
        quantile(frames_during(sandbox, || window.input("click --repeat 150 --delay 20 5")), 0.95);
    row(
        "a frame of its panel as it scrolls",
        "95th percentile under 16.7 ms",
        format!("{time:.1} ms"),
        time < 16.7,
    );
}

pub fn start_and_rest() {
    let mut resting = Vec::new();
    let [with_window, with_picture] = [&["outpost"][..], &OPEN].map(|call| {
        let start = |_| {
            let sandbox = Sandbox::new(&[("a.wgsl", &marked(PLAIN, 0, 0))]);
            let window = Window::open(&sandbox, call);
            assert!(comes(
                || window.pixel(MARK) != [0; 3] && (call != OPEN || window.pixel(MARK) == MARKS[0])
            ));
            window.launched.elapsed().as_secs_f64() * 1e3
        };
        median((0..5).map(start))
    });
    row(
        "from the start to a window that shows `outpost` compiling",
        "300 ms",
        format!("{with_window:.0} ms"),
        with_window <= 300.0,
    );
    row(
        "from the start to a trivial shader's picture",
        "300 ms",
        format!("{with_picture:.0} ms"),
        with_picture <= 300.0,
    );
    for call in [&OPEN[..], &["outpost", "--paused", OPEN[1]]] {
        let sandbox = Sandbox::new(&[("a.wgsl", &marked(PLAIN, 0, 0))]);
        let window = Window::open(&sandbox, call);
        window.until(|screen| screen.at(MARK.0, 310)[1] > 100);
        sleep(Duration::from_secs(2));
        // The driver's threads are among them, so this is the adapter's work too.
        let spent = || threads(&window).map(processor_time).sum::<f64>();
        let before = spent();
        sleep(Duration::from_secs(3));
        resting.push((spent() - before) / 30.0);
    }
    let most = quantile(resting, 1.0);
    row(
        "a still shader, or `outpost` paused",
        "under 1% of a core",
        format!("{most:.2}%"),
        most < 1.0,
    );
}

/// Values, code and files that do not compile, in turn.
pub fn soak() {
    let sandbox = Sandbox::new(&[]);
    let window = open(&sandbox, PLAIN, &[]);
    let (mut state, mut missed, mut held) = ([0, 0], 0, Vec::new());
    for edit in 1..=2000 {
        if edit % 10 == 0 {
            sandbox.write("a.wgsl", &marked(PLAIN, 0, 0)[..edit % 397]);
            sleep(Duration::from_millis(5));
        }
        state[usize::from(edit % 4 == 0)] += 1;
        missed += usize::from(save(&sandbox, &window, PLAIN, state).is_none());
        held.extend([200, 2000].contains(&edit).then(|| megabytes(&window)));
    }
    let measured =
        format!("{:.0} MB after 200, {:.0} after all; {missed} missed", held[0], held[1]);
    row(
        "2,000 mixed edits in the window",
        "memory flat within 5%",
        measured,
        held[1] <= 1.05 * held[0] && missed == 0,
    );
}
