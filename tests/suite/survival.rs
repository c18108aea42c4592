//! What must not take the workbench down, or cost the user any work.

use std::os::unix::process::ExitStatusExt;
use std::process::Output;

use halflight_live::{Command, Cue, Notice, Options, Session};
use halflight_project::Scene;
use halflight_renderer::Gpu;

use crate::harness::{Live, NO_PRESETS, red, shader, srgb};
use crate::support::window::{VIEWPORT, Window};
use crate::support::{Sandbox, assert_holds, binary};

#[test]
fn a_lost_device_is_replaced_and_every_value_is_kept() {
    let source =
        shader("const A = 0.0;\nconst B = 0.0;", "A + B + 0.1 * halflight::frame::frame.time");
    let sandbox = Sandbox::new(&[("a.wgsl", &source)]);
    // It is found lost by the next frame, or by the next edit.
    for is_edit in [false, true] {
        let (gpu, scene) =
            (Gpu::new(None).unwrap(), Scene::at(&sandbox.path("a.wgsl"), &[]).unwrap());
        let options = Options { size: Some([8, 8]), ..Options::default() };
        let mut live = Live::of(Session::start(&gpu, scene, &options, &NO_PRESETS, false));
        live.set("a::A", &[0.25]);
        gpu.device.destroy();
        match is_edit {
            true => {
                _ = live.session.send(Command::Set {
                    key: "a::B".into(),
                    value: vec![0.2],
                    gesture: 9,
                })
            }
            false => live.session.cue(Cue::Seek(2.0)),
        }
        assert_eq!(live.shows(0.45).counts.pipelines, 1);
        assert!(gpu.is_lost() && live.send(Command::Undo).outline.can_redo);
    }
}

#[test]
fn a_panic_in_naga_or_naga_oil_is_a_diagnostic() {
    let error = halflight_compiler::survive(|| panic!("index {} is out of range", 7)).unwrap_err();
    assert_holds(&error.message, &["the compiler failed", "index 7"]);
}

#[test]
fn a_scene_that_the_last_run_died_on_opens_paused() {
    let sandbox = Sandbox::new(&[(
        "a.wgsl",
        &shader("", "1.0, halflight::frame::frame.time * 0.0, 0.0, 1.0"),
    )]);
    let reopen = || {
        let options = Options {
            size: Some([8, 8]),
            state_folder: Some(sandbox.path(".data/halflight")),
            ..Options::default()
        };
        let scene = Scene::at(&sandbox.path("a.wgsl"), &[]).unwrap();
        let session = Session::start(&crate::harness::GPU, scene, &options, &NO_PRESETS, true);
        let status = session
            .wait_until(crate::harness::PATIENCE, |status| status.picture.is_some())
            .unwrap();
        (
            status.playback.is_playing,
            session
                .take_notices()
                .iter()
                .any(|it| matches!(it, Notice::Failed(text) if text.contains("died"))),
        )
    };
    for (signal, expected) in [("-KILL", (false, true)), ("-INT", (true, false))] {
        let mut window = Window::open(&sandbox, &["a.wgsl"]);
        window.until(|screen| screen.at(VIEWPORT.0, VIEWPORT.1) == [255, 0, 0, 255]);
        assert_eq!(reopen(), (true, false), "a second workbench is no crash");
        std::process::Command::new("kill")
            .args([signal, &window.app.0.id().to_string()])
            .status()
            .unwrap();
        window.app.0.wait().unwrap();
        assert_eq!([reopen(), reopen()], [expected, (true, false)], "{signal}");
    }
}

#[test]
fn the_window_outlives_any_size_and_being_hidden() {
    let sandbox = Sandbox::new(&[("a.wgsl", &shader("const G = 0.0;", "1.0, G, 0.0, 1.0"))]);
    let window = Window::open(&sandbox, &["a.wgsl"]);
    let shows =
        |green| window.until(|screen| screen.at(VIEWPORT.0, VIEWPORT.1) == [255, green, 0, 255]);
    shows(0);
    let steps = [
        "windowsize 1 1",
        "windowsize 9000 400 sleep 1.5",
        "windowsize 1280 760",
        "windowunmap sleep 0.5 windowmap",
    ];
    steps
        .into_iter()
        .for_each(|step| window.input(&format!("search --name Halflight {step} sleep 0.5")));
    sandbox.edit("a.wgsl", "G = 0.0", "G = 1.0");
    shows(255);

    let mut live = Live::with(&sandbox, "a.wgsl", Options::default());
    for (size, shown) in [([0, 0], [1, 1]), ([1, 0], [1, 1]), ([9000, 1], [9000, 1])] {
        let status = live.send(Command::Resize(size));
        assert_eq!((status.picture.as_ref().unwrap().size, red(&status)), (shown, Some(srgb(1.0))));
    }
}

/// Runs `halflight` under a shell's `limits`.
fn limited(sandbox: &Sandbox, limits: &str, arguments: &[&str]) -> Output {
    let mut shell = std::process::Command::new("bash");
    shell.args(["-c", &format!("{limits}; exec \"$@\""), "bash"]).arg(binary()).args(arguments);
    shell.current_dir(sandbox.path("")).env("MESA_SHADER_CACHE_DISABLE", "true").output().unwrap()
}

#[test]
fn a_full_disk_or_a_kill_in_mid_write_leaves_every_file_whole() {
    let table = format!("const T = array({});", ["0.5"; 400].join(", "));
    let sandbox = Sandbox::new(&[("a.wgsl", &shader(&table, "T[i32(pixel.x)]"))]);
    let values = format!("--set=T={}", ["0.25"; 400].join(","));
    sandbox.ok(&["preset", "save", "a.wgsl", "p"]);
    sandbox.write("a.png", "an earlier picture");
    let files = || ["a.wgsl", "presets/a/p.json", "a.png"].map(|path| sandbox.read(path));
    let before = files();
    // Past 1 KiB a write fails, or with the signal left alone the process is killed.
    for (limits, is_killed) in
        [("trap '' XFSZ; ulimit -f 1", false), ("ulimit -c 0; ulimit -f 1", true)]
    {
        for call in [
            &["apply", "a.wgsl"][..],
            &["preset", "save", "a.wgsl", "p", "--force"],
            &["capture", "a.wgsl", "-o=a.zip"],
            &["render", "a.wgsl", "-o=a.png"],
        ] {
            let output = limited(&sandbox, limits, &[call, &[&values]].concat());
            assert_eq!(
                (output.status.signal().is_some(), output.status.success()),
                (is_killed, false),
                "{call:?}"
            );
            assert!(
                is_killed || String::from_utf8_lossy(&output.stderr).contains("too large"),
                "{output:?}"
            );
            assert!(files() == before && !sandbox.path("a.zip").exists(), "{call:?}");
        }
    }
    assert_eq!(sandbox.json(&["list", "--json"]).as_array().unwrap().len(), 6);
    sandbox.ok(&["check", "a.wgsl", "--deny-warnings"]);
}

#[test]
fn two_workbenches_on_one_project_replace_nothing_of_each_other_s() {
    let sandbox = Sandbox::new(&[("a.wgsl", &shader("const A = 0.0;", "A"))]);
    let mut both = [0.25, 0.5].map(|value| {
        let mut live = Live::open(&sandbox, "a.wgsl");
        live.set("a::A", &[value]);
        live
    });
    for live in &mut both {
        live.session.send(Command::SavePreset {
            name: "mine".into(),
            with_view: false,
            replace: false,
        });
        (0..3)
            .for_each(|_| _ = live.session.send(Command::Export(halflight_live::Export::Capture)));
    }
    let notices = both.each_ref().map(|live| {
        live.session.settle();
        live.until(|status| status.exports_under_way == 0);
        live.session.take_notices()
    });
    assert_eq!(
        notices.concat().iter().filter(|it| matches!(it, Notice::Failed(_))).count(),
        1,
        "{notices:?}"
    );
    assert!(
        [srgb(0.25), srgb(0.5)]
            .contains(&sandbox.png(&["a.wgsl", "--preset=mine", "--size=1x1"]).at(0, 0)[0])
    );
    let captured = |nth| {
        halflight_project::capture::Capture::read(&sandbox.path(&format!("captures/a-00{nth}.zip")))
            .unwrap()
    };
    let values = (1..=6)
        .map(|nth| captured(nth).sources().unwrap().values.constants["a::A"].as_f64().unwrap());
    assert_eq!(values.sum::<f64>(), 2.25);
}

#[test]
fn past_a_limit_the_refusal_is_quick_and_names_it() {
    let plain = shader("", "1");
    let nested = |open: &str, close: &str, count| {
        shader("", &format!("{}uv.x{}", open.repeat(count), close.repeat(count)))
    };
    let manifest = |rest: &str| {
        format!(
            "version = 1\ntextures.c.format = 'rgba32float'\n{rest}\n[[passes]]\nshader = 'a.wgsl'\ncolor = 'c'"
        )
    };
    let doubling = String::from_iter((1..40).map(|n| format!("#define M{n} M{0} M{0}\n", n - 1)));
    let sandbox = Sandbox::new(&[
        ("a.wgsl", &plain),
        ("x.wgsl", "#import y\nconst A = y::B;"),
        ("y.wgsl", "#import x\nconst B = x::A;"),
    ]);
    (0..300)
        .for_each(|n| sandbox.write(&format!("m{n}.wgsl"), format!("const A = m{}::A;", n + 1)));
    sandbox.write(
        "huge.md2",
        [&b"IDP2"[..], &[8, 0, 0, 0], &[0xff, 0xff, 0xff, 0x7f].repeat(15)].concat(),
    );
    for (file, text, why) in [
        ("b.wgsl", plain.clone() + &" ".repeat(9 << 20), "limit of 8 MiB"),
        ("b.wgsl", nested("(", ")", 1 << 20), "nested over the limit of 200"),
        ("b.wgsl", nested("uv.x + ", "", 1 << 19), "over the limit of 2000"),
        ("b.wgsl", nested("- ", "", 1 << 20), "over the limit of 2000"),
        (
            "b.wgsl",
            format!("fn f(x: bool) {{ {} {{}} }}", "if x {} else ".repeat(1 << 16)),
            "over the limit of 2000",
        ),
        ("b.wgsl", shader("const T = array<f32, 200000000>();", "T[1]"), "limit of 1024 KiB"),
        ("b.wgsl", shader("fn f() { var a: array<f32, 99999>; }", "1"), "limit of 64 KiB"),
        ("b.wesl", format!("@if({}A) const A = 1;", "!".repeat(1 << 20)), "nested over 200"),
        ("b.glsl", format!("float x = {}1.;", "(".repeat(1 << 20)), "nested over the limit of 200"),
        ("b.glsl", format!("#define M0 x\n{doubling}M39"), "macros"),
        ("b.glsl", "#include \"b.glsl\"".to_owned(), "includes itself"),
        ("b.wgsl", "const A = m0::A;".to_owned(), "nested over 200"),
        (
            "b.wgsl",
            "const A = x::A;".to_owned(),
            "import cycle: x.wgsl imports y.wgsl imports x.wgsl",
        ),
        ("b.toml", manifest("") + "\nrepeat.count = 5000", "limit of 4096"),
        (
            "b.toml",
            manifest("textures.t = { format = 'rgba32float', size = 16384, layers = 9 }"),
            "limit of 8192 MiB",
        ),
        ("b.toml", manifest("meshes.m.file = 'huge.md2'"), "huge.md2"),
    ] {
        sandbox.write(file, text);
        let output = limited(&sandbox, "ulimit -t 10; ulimit -d 1500000", &["check", file]);
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1) && stderr.contains(why) && stderr.len() < 4096,
            "{why}: {:?}\n{:.500}",
            output.status,
            stderr
        );
    }
    sandbox.write("b.wgsl", nested("uv.x + ", "", 900));
    assert_eq!(sandbox.values(&["b.wgsl", "--size=1x1"]).at(0, 0)[0], 450.5);
}
