//! The commands' outputs, files and exit statuses.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::harness::{PATIENCE, shader};
use crate::support::{Sandbox, assert_holds, assert_near, read_png};

#[test]
fn a_lone_shader_is_linear_opaque_and_upright() {
    let sandbox = Sandbox::new(&[("a.wgsl", &shader("", "0.5, uv.x * 4.0, pixel.y - 1.0, 0.25"))]);
    let call = ["a.wgsl", "--size", "4x2"];
    assert_eq!(sandbox.png(&call).at(0, 0), [188, 188, 0, 255]);
    assert_eq!(sandbox.png(&["a.wgsl", "--size", "4x2", "--alpha"]).at(3, 1), [188, 255, 188, 64]);
    assert_eq!(sandbox.values(&call).at(3, 0), [0.5, 3.5, -0.5, 0.25]);
    let raw: Vec<f32> = bytemuck::pod_collect_to_vec(&sandbox.raw(&call));
    assert_eq!((raw.len(), &raw[28..]), (32, &[0.5, 3.5, 0.5, 0.25][..]));
    let default = sandbox.png(&["a.wgsl"]);
    assert_eq!((default.width, default.height), (1280, 720));
}

#[test]
fn frame_values_follow_the_flags() {
    let source =
        shader("#import halflight::frame::frame", "frame.time, f32(frame.index), frame.resolution");
    let sandbox = Sandbox::new(&[("a.wgsl", &source)]);
    assert_eq!(sandbox.values(&["a.wgsl", "--size", "3x2"]).at(0, 0), [0.0, 0.0, 3.0, 2.0]);
    assert_eq!(
        sandbox.values(&["a.wgsl", "--size", "1x1", "--time", "1.26", "--fps", "10"]).at(0, 0),
        [1.26, 13.0, 1.0, 1.0]
    );

    sandbox.ok(&[
        "render",
        "a.wgsl",
        "--size",
        "1x1",
        "--fps",
        "4",
        "--frames",
        "1..3",
        "-o",
        "f/a##.png",
    ]);
    let reds = ["f/a01.png", "f/a02.png"].map(|name| read_png(&sandbox.path(name)).at(0, 0)[0]);
    assert_eq!((reds, sandbox.path("f").read_dir().unwrap().count()), ([137, 188], 2));
}

#[test]
fn the_built_in_scene_renders_the_same_bytes_far_from_the_checkout() {
    let sandbox = Sandbox::new(&[]);
    let list = sandbox.json(&["list", "--json"]);
    let cables = list.as_array().unwrap().iter().find(|scene| scene["name"] == "cables").unwrap();
    assert!(cables["presets"].as_array().unwrap().contains(&json!("flat")));
    let render =
        |flags: &[&str]| sandbox.png(&[&["cables", "--size", "160x90"], flags].concat()).texels;
    let raised = render(&[]);
    assert!(raised == render(&[]));
    assert!(raised != render(&["--set", "TENT_HEIGHT_FACTOR=0"]));

    sandbox.ok(&["new", "mine", "--from", "cables"]);
    assert!(sandbox.path("mine/lib/halflight/cable/tent.wgsl").is_file());
    assert!(sandbox.png(&["mine", "--size", "160x90"]).texels == raised);
    sandbox.ok(&["check", "mine", "--preset", "flat"]);

    sandbox.write("cables/x.txt", "");
    assert_holds(&sandbox.fails(&["check", "cables/../cables/x.txt"]), &["neither"]);
    assert_holds(&sandbox.fails(&["constants", "cables"]), &["./cables", "builtin:cables"]);
    assert_holds(&sandbox.fails(&["constants", "cabels"]), &["did you mean `cables`"]);
    sandbox.ok(&["constants", "builtin:cables"]);
}

#[test]
fn each_template_draws_and_no_folder_is_overwritten() {
    let sandbox = Sandbox::new(&[]);
    for template in ["fullscreen", "mesh", "compute"] {
        sandbox.ok(&["new", template, "--template", template]);
        let picture = sandbox.png(&[template, "--size", "64x36", "--time", "0.5"]);
        assert!(
            picture.texels.iter().any(|texel| texel[0] > 150)
                && picture.texels.iter().any(|texel| texel[0] < 90),
            "{template}"
        );
        let before = sandbox.read(&format!("{template}/main.wgsl"));
        assert_holds(&sandbox.fails(&["new", template]), &["not an empty folder"]);
        assert_eq!(sandbox.read(&format!("{template}/main.wgsl")), before);
    }
}

#[test]
fn wrong_calls_exit_with_2_and_faults_with_1() {
    let sandbox = Sandbox::new(&[("a.wgsl", &shader("const A = 1.0;", "A"))]);
    for call in [
        "render a.wgsl",
        "render a.wgsl -o a.bmp",
        "render a.wgsl -o a.mp4",
        "render a.wgsl -o a.png --size 0x4",
        "check a.wgsl --set A",
        "check",
    ] {
        let outcome = sandbox.run(&call.split(' ').collect::<Vec<_>>());
        assert_eq!((outcome.status, outcome.stdout.as_str()), (2, ""), "{call}");
    }
    assert_holds(
        &sandbox.fails(&["render", "a.wgsl", "-o", "a.png", "--target", "outptu"]),
        &["did you mean `output`"],
    );
    assert_holds(
        &sandbox.fails(&["render", "a.wgsl", "-o", "a.png", "--adapter", "no such"]),
        &["no adapter", "there are: "],
    );
    assert_holds(&sandbox.fails(&["a.wgsl"]), &["no display", "halflight render"]);
    assert!(!sandbox.path("a.png").exists());
}

#[test]
fn with_no_adapter_only_rendering_fails() {
    let sandbox = Sandbox::new(&[("a.wgsl", &shader("const A = 1.0;", "A"))]);
    let run = |arguments: &[&str]| {
        sandbox.command(arguments).env("WGPU_BACKEND", "noop").output().unwrap()
    };
    assert!(
        run(&["check", "a.wgsl"]).status.success()
            && run(&["constants", "a.wgsl"]).status.success()
    );
    let failure = run(&["render", "a.wgsl", "-o", "a.png"]);
    assert_eq!(failure.status.code(), Some(1));
    assert_holds(
        &String::from_utf8_lossy(&failure.stderr),
        &["no graphics adapter", "mesa-vulkan-drivers"],
    );
}

#[test]
fn no_output_replaces_an_input() {
    let source = shader(
        "@group(0) @binding(0) var picture: texture_2d<f32>;",
        "textureLoad(picture, vec2i(), 0)",
    );
    let sandbox = Sandbox::new(&[("a.wgsl", &source)]);
    sandbox.ok(&["render", "a.wgsl", "-o", "in.png", "--size", "2x2"]);
    let before = std::fs::read(sandbox.path("in.png")).unwrap();
    assert_holds(
        &sandbox.fails(&["render", "a.wgsl", "--asset", "picture=in.png", "-o", "./in.png"]),
        &["own files"],
    );
    assert_eq!(std::fs::read(sandbox.path("in.png")).unwrap(), before);
}

#[test]
fn check_takes_modules_folders_and_declared_variants() {
    let sandbox = Sandbox::new(&[
        ("lib/deep/a.wgsl", "#import util::one\nfn two() -> f32 { return one() * 2.0; }"),
        ("lib/util.wgsl", "fn one() -> f32 { return 1.0; }"),
        ("empty/readme.txt", ""),
        (
            "scene/scene.toml",
            "version = 1\ndefines.FOG = false\ntextures.c.format = 'rgba8unorm'\n[[passes]]\nshader = 'a.wgsl'\ncolor = 'c'",
        ),
        ("scene/a.wgsl", &shader("#ifdef FOG\nconst A = nonsense;\n#endif", "1.0")),
    ]);
    assert_eq!(
        sandbox.json(&["check", "lib", "lib/util.wgsl", "halflight::mesh", "--json"]),
        json!({ "diagnostics": [] })
    );
    assert_holds(&sandbox.fails(&["check", "empty"]), &["no scene or shader"]);
    assert_holds(&sandbox.fails(&["check", "."]), &["scene/a.wgsl:2:11", "FOG=true"]);
    sandbox.ok(&["check", "scene", "--define", "FOG=false"]);
    sandbox.edit("lib/util.wgsl", "1.0", "1u");
    assert_holds(&sandbox.fails(&["check", "lib"]), &["lib/util.wgsl:1:"]);
}

#[test]
fn eval_prints_any_type_and_sees_the_scene() {
    let source = shader(
        "const A: f32 = 2.0;\nstruct S { n: i32, on: bool, m: mat2x2f }\nfn f(x: f32) -> S { return S(-3, x > A, mat2x2f(x, 1, 2, 3)); }",
        "f(1.0).m[0], 0, 0",
    );
    let sandbox = Sandbox::new(&[("a.wgsl", &source)]);
    assert_eq!(
        sandbox.json(&["eval", "a::f(2.5)"]),
        json!({ "n": -3, "on": true, "m": [[2.5, 1.0], [2.0, 3.0]] })
    );
    assert_eq!(
        sandbox.json(&["eval", "f(2.5).on", "--scene", "a.wgsl", "--set", "A=3"]),
        json!(false)
    );
    assert_eq!(
        sandbox.json(&["eval", "vec2u(4294967295u, frame.index)", "--time", "2"]),
        json!([4294967295u32, 120])
    );
    assert_near(
        &sandbox.eval("-halflight::cable::tent::half_width(200.0)", &["--set", "WIDTH_FACTOR=1"]),
        &[-4.2],
        1e-6,
    );
    assert_holds(&sandbox.fails(&["eval", "a::f(true)"]), &["<expression>:1:1"]);
}

#[test]
fn watch_renders_again_on_each_save_and_outlives_errors() {
    let sandbox = Sandbox::new(&[
        ("a.wgsl", &shader("#import b::value", "value()")),
        ("b.wgsl", "fn value() -> f32 { return 0.5; }"),
    ]);
    let log = std::fs::File::create(sandbox.path("log")).unwrap();
    let child = sandbox
        .command(&["render", "a.wgsl", "-o", "a.png", "--size", "2x2", "--watch"])
        .stderr(log)
        .spawn();
    let _child = crate::support::window::Killed(child.unwrap());
    let until = |holds: &dyn Fn() -> bool| {
        let began = Instant::now();
        while !holds() {
            assert!(began.elapsed() < PATIENCE, "{}", sandbox.read("log"));
            std::thread::sleep(Duration::from_millis(10));
        }
    };
    let shows =
        |red| sandbox.path("a.png").exists() && read_png(&sandbox.path("a.png")).at(0, 0)[0] == red;
    until(&|| shows(188));
    sandbox.edit("b.wgsl", "0.5", "oops");
    until(&|| sandbox.read("log").contains("b.wgsl:1:28"));
    assert!(shows(188));
    sandbox.edit("b.wgsl", "oops", "1.0");
    until(&|| shows(255));
}

#[test]
fn a_mistyped_command_is_named() {
    let outcome = Sandbox::new(&[]).run(&["rendr", "cables"]);
    assert_eq!(outcome.status, 2);
    assert_holds(&outcome.stderr, &["'rendr'", "'render'"]);
}

#[test]
fn an_error_in_an_expression_is_placed_within_what_was_typed() {
    assert_holds(&Sandbox::new(&[]).fails(&["eval", "frame.time + nope"]), &["<expression>:1:14"]);
}
