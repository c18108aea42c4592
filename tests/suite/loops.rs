//! The loop budget, on the default driver and on each one in `HALFLIGHT_TEST_DRIVERS`.

use halflight_live::Command;

use crate::harness::{Live, red, scene, shader, srgb};
use crate::support::{Sandbox, assert_holds};

/// For each driver, whether the call succeeded, and its stderr.
fn on_each_driver(sandbox: &Sandbox, arguments: &[&str]) -> Vec<(bool, String)> {
    let listed = std::env::var_os("HALFLIGHT_TEST_DRIVERS").unwrap_or_default();
    let others =
        std::env::split_paths(&listed).filter(|path| !path.as_os_str().is_empty()).map(Some);
    let run = |driver: Option<std::path::PathBuf>| {
        let mut command = sandbox.command(arguments);
        command.envs(
            driver.iter().flat_map(|path| [("VK_ICD_FILENAMES", path), ("VK_DRIVER_FILES", path)]),
        );
        let output = command.output().unwrap();
        (output.status.success(), String::from_utf8(output.stderr).unwrap())
    };
    [None].into_iter().chain(others).map(run).collect()
}

#[track_caller]
fn assert_overruns(sandbox: &Sandbox, scene: &str, place: &str) {
    for (succeeded, stderr) in on_each_driver(sandbox, &["render", scene, "-o", "out.png"]) {
        assert!(!succeeded && !sandbox.path("out.png").exists());
        assert_holds(&stderr, &["loop", "budget", place]);
    }
}

#[test]
fn the_endless_loop_is_blamed_whatever_is_around_it() {
    for (body, place) in [
        ("loop { sum += 1.0; }", "lib.wgsl:3:1"),
        ("while sum >= 0.0 { if sum > 5.0 { continue; } sum += 1.0; }", "lib.wgsl:3:1"),
        ("loop { sum += 1.0; continuing { break if sum < 0.0; } }", "lib.wgsl:3:1"),
        (
            "for (var i = 0; i < 4; i++) {\nfor (var k = 0.0; k < 1.0; k += 0.0) { sum += 1.0; } }",
            "lib.wgsl:4:1",
        ),
        ("while sum >= 0.0 {\nfor (var i = 0; i < 40; i++) { sum += 1.0; } }", "lib.wgsl:3:1"),
        (
            "for (var i = 0; i < 99; i++) { sum += 1.0; }\nwhile x < 0.001 { sum += 1.0; }",
            "lib.wgsl:4:1",
        ),
    ] {
        let library = format!("fn spin(x: f32) -> f32 {{\nvar sum = x;\n{body}\nreturn sum; }}");
        let sandbox = Sandbox::new(&[
            ("lib.wgsl", &library),
            ("a.wgsl", &shader("#import lib::spin", "spin(uv.x)")),
        ]);
        assert_overruns(&sandbox, "a.wgsl", place);
    }
}

#[test]
fn glsl_and_wesl_are_under_the_budget_too() {
    let sandbox = Sandbox::new(&[
        ("lib.glsl", "float spin(float x) {\ndo { x += 1.; } while (x > 0.);\nreturn x; }"),
        (
            "a.glsl",
            "#include \"lib.glsl\"\nvoid mainImage(out vec4 o, vec2 p) { for (int i = 0; i < 3; i++) o.x += spin(p.x); }",
        ),
        ("spin.wesl", "fn spin(x: f32) -> f32 { var y = x;\nloop { y += 1.0; } return y; }"),
        ("a.wesl", &shader("import package::spin::spin;", "spin(uv.x)")),
    ]);
    assert_overruns(&sandbox, "a.glsl", "lib.glsl:2:");
    assert_overruns(&sandbox, "a.wesl", "spin.wesl:2:1");
}

#[test]
fn every_stage_reports_and_so_does_a_discarded_fragment() {
    let source = "fn spin(x: f32) -> f32 { var sum = x;\nloop { sum += 1.0; } return sum; }
        @group(0) @binding(0) var<storage, read_write> out: f32;
        @vertex fn stuck(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f { return vec4f(spin(f32(i))); }
        @fragment fn plain() -> @location(0) vec4f { return vec4f(1); }
        @fragment fn reader() -> @location(0) vec4f { return vec4f(out); }
        @fragment fn leaves(@location(0) uv: vec2f) -> @location(0) vec4f { if spin(uv.x) > -1.0 { discard; } return vec4f(1); }
        @compute @workgroup_size(64) fn work() { out = spin(1.0); }";
    for passes in [
        "vertex = 'stuck'\nfragment = 'plain'",
        "fragment = 'leaves'",
        "dispatch.workgroups = 4096\n[[passes]]\nfragment = 'reader'",
    ] {
        let sandbox = scene(
            &format!(
                "buffers.out = {{}}\ntextures.c.format = 'rgba8unorm'\n[[passes]]\n{passes}\ncolor = 'c'"
            ),
            source,
        );
        assert_overruns(&sandbox, ".", "main.wgsl:3:1");
    }
}

#[test]
fn a_long_loop_is_right_or_an_error_but_never_cut_short() {
    let count = "const N: u32 = 50000u;\nfn count(x: f32) -> f32 { var n = x; for (var i = 0u; i < N; i++) { n = floor(n) + 1.0; } return n; }";
    let sandbox = Sandbox::new(&[(
        "a.wgsl",
        &shader(
            &format!(
                "{count}\nfn is_right(x: f32) -> f32 {{ while count(x) != f32(N) {{}} return 1.0; }}"
            ),
            "is_right(uv.x)",
        ),
    )]);
    let with = |flags: &[&str]| {
        on_each_driver(
            &sandbox,
            &[&["render", "a.wgsl", "-o", "out.png", "--size", "4x4"], flags].concat(),
        )
    };
    assert!(with(&[]).iter().all(|(succeeded, _)| *succeeded));
    assert!(
        with(&["--loop-budget", "1000"]).iter().all(|(_, stderr)| stderr.contains("a.wgsl:2:38"))
    );
    assert!(with(&["--set", "N=62000"]).iter().all(|(succeeded, _)| !succeeded));
    assert!(
        with(&["--set", "N=62000", "--loop-budget", "63000"])
            .iter()
            .all(|(succeeded, _)| *succeeded)
    );
    for (succeeded, stderr) in with(&["--set", "N=100000", "--loop-budget", "200000"]) {
        assert!(succeeded || stderr.contains("the driver cut this loop short"), "{stderr}");
    }
}

#[test]
fn a_step_dragged_to_zero_keeps_the_picture_and_recovers() {
    let source = "const STEP: f32 = 0.25;\nfn walk() -> f32 { var n = 0.0;\n  for (var x = 0.0; x < 1.0; x += STEP) { n += 0.1; } return n; }";
    let sandbox = Sandbox::new(&[("a.wgsl", &shader(source, "walk()"))]);
    let mut live = Live::open(&sandbox, "a.wgsl");
    let stuck = live.set("a::STEP", &[0.0]);
    let place = stuck
        .frame_error
        .as_ref()
        .and_then(|error| error.location())
        .map(|at| (at.line(), at.column()));
    assert_eq!((place, stuck.is_stale(), red(&stuck)), (Some((3, 3)), true, Some(srgb(0.4))));
    live.set("a::STEP", &[0.5]);
    live.shows(0.2);
    assert!(live.send(Command::LoopBudget(2)).is_stale());
    live.send(Command::LoopBudget(3));
    assert_eq!(live.shows(0.2).counts.pipelines, 1);
}
