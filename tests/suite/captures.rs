//! Taking captures, opening them elsewhere, replaying and comparing them.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::Path;

use halflight_live::{Command, Cue, Export};
use halflight_project::capture::Form;

use crate::harness::{Live, red, scene, shader, srgb};
use crate::resources::COUNTERS;
use crate::support::{Sandbox, assert_holds};

pub type Entries = BTreeMap<String, Vec<u8>>;

pub fn unzip(path: &Path) -> Entries {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(path).unwrap()).unwrap();
    let entry = |index| {
        let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (String::from_utf8_lossy(file.name_raw()).into_owned(), bytes)
    };
    (0..zip::ZipArchive::new(std::fs::File::open(path).unwrap()).unwrap().len())
        .map(entry)
        .collect()
}

pub fn zipped(entries: &Entries) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn replace_in(entries: &mut Entries, name: &str, old: &str, new: &str) {
    let text = String::from_utf8(entries[name].clone()).unwrap();
    assert!(text.contains(old), "{name} does not hold `{old}`:\n{text}");
    entries.insert(name.to_owned(), text.replace(old, new).into_bytes());
}

/// An empty folder with only the capture in it, as `bug.zip`.
fn carried_off(path: &Path) -> Sandbox {
    let elsewhere = Sandbox::new(&[]);
    elsewhere.write("bug.zip", std::fs::read(path).unwrap());
    elsewhere
}

fn all_text(entries: &Entries) -> String {
    entries
        .iter()
        .map(|(name, bytes)| format!("{name}\n{}\n", String::from_utf8_lossy(bytes)))
        .collect()
}

#[test]
fn a_late_frame_of_a_feedback_effect_opens_at_once_and_is_live() {
    let sandbox = scene(COUNTERS[0], COUNTERS[1]);
    let flags = ["--size", "5x3", "--time", "5", "--fps", "1000", "--set", "RATE=0.00390625"];
    sandbox.ok(&[&["capture", ".", "-o", "a.zip"], &flags[..]].concat());
    let expected = sandbox.values(&[&["."], &flags[..]].concat()).texels;
    let elsewhere = carried_off(&sandbox.path("a.zip"));
    assert_holds(&elsewhere.ok(&["replay", "bug.zip"]), &["same adapter", "Picture: identical"]);
    assert_eq!(elsewhere.values(&["bug.zip"]).texels, expected);

    let mut live = Live::open(&elsewhere, "bug.zip");
    let status = live.shows(0.05 + 5001.0 / 25600.0);
    assert_eq!(
        (status.counts.steps, status.playback.state.index(), status.outline.has_unsaved),
        (4, 5000, false)
    );
    live.set("main::RATE", &[20.0]);
    live.shows(0.25 + 5000.0 / 25600.0);
    live.session.cue(Cue::Step(1));
    live.shows(0.45 + 5000.0 / 25600.0);
}

#[test]
fn a_capture_holds_only_what_was_used_and_outside_files_only_with_consent() {
    let outside = Sandbox::new(&[
        ("alice/lib/far.wgsl", "const FAR = 0.25;"),
        ("alice/lib/unused.wgsl", "// secret"),
    ]);
    image::GrayImage::from_pixel(1, 1, image::Luma([255]))
        .save(outside.path("alice/holiday.png"))
        .unwrap();
    let main = shader(
        "#import \"../../beside.wgsl\" as up\n@group(0) @binding(0) var t: texture_2d<f32>;",
        "far::FAR, up::UP, halflight::tonemap::aces(textureLoad(t, vec2i(), 0).rgb).r, 1",
    );
    let sandbox = Sandbox::new(&[
        ("p/halflight.toml", ""),
        ("p/s/a.wgsl", &main),
        ("p/s/notes.txt", "secret"),
        ("beside.wgsl", "const UP = 0.5;"),
    ]);
    let [library, asset] = [
        outside.path("alice/lib").display().to_string(),
        format!("t={}", outside.path("alice/holiday.png").display()),
    ];
    let flags = ["p/s/a.wgsl", "--size", "2x2", "--lib", &library, "--asset", &asset];
    let capture = |more: &[&str]| sandbox.run(&[&["capture"], &flags[..], more].concat());

    assert_holds(
        &capture(&["-o", "a.zip"]).stderr,
        &["holiday.png", "far.wgsl", "beside.wgsl", "--include-outside"],
    );
    assert!(!sandbox.path("a.zip").exists());
    assert_eq!(capture(&["--small"]).stdout, "p/captures/s-a-001.zip\n");
    assert_eq!(capture(&["-o", "a.zip", "--include-outside"]).status, 0);
    assert_holds(&capture(&["-o", "a.zip", "--include-outside"]).stderr, &["exists already"]);

    let (whole, small) =
        (unzip(&sandbox.path("a.zip")), unzip(&sandbox.path("p/captures/s-a-001.zip")));
    assert!(!all_text(&small).contains("const ") && small.contains_key("frame.png"));
    let temporary = std::env::temp_dir().display().to_string();
    for private in ["secret", "alice", "holiday", &temporary] {
        assert!(
            !all_text(&whole).contains(private) && !all_text(&small).contains(private),
            "{private}"
        );
    }
    assert!(
        whole.contains_key("sources/builtin/halflight/tonemap.wgsl")
            && whole.contains_key("previews/output.png")
    );

    let expected = sandbox.values(&flags).texels;
    let elsewhere = carried_off(&sandbox.path("a.zip"));
    drop(outside);
    elsewhere.ok(&["replay", "bug.zip"]);
    elsewhere.ok(&["new", "unpacked", "--from", "bug.zip"]);
    assert_eq!(elsewhere.values(&["unpacked", "--size", "2x2"]).texels, expected);
    assert_holds(&sandbox.fails(&["replay", "p/captures/s-a-001.zip"]), &["holds no sources"]);
}

#[test]
fn a_broken_scene_is_captured_with_its_errors_and_a_note_stays_text() {
    let sandbox = Sandbox::new(&[("<b>`a`.wgsl", &shader("", "nope"))]);
    let note = "```\n# heading <img src=x> @everyone";
    sandbox.ok(&[
        "capture",
        &sandbox.path("<b>`a`.wgsl").to_string_lossy(),
        "-o",
        "a.zip",
        "--note",
        note,
    ]);
    let entries = unzip(&sandbox.path("a.zip"));
    let index: serde_json::Value = serde_json::from_slice(&entries["capture.json"]).unwrap();
    assert_eq!(
        [&index["diagnostics"][0]["file"], &index["diagnostics"][0]["line"]],
        [&serde_json::json!("project/<b>`a`.wgsl"), &3.into()]
    );
    let report = String::from_utf8(entries["report.md"].clone()).unwrap();
    assert_holds(&report, &[&format!("````text\n{note}\n````"), "`nope` is not defined"]);
    let mut fence = None;
    for line in report.lines() {
        match fence {
            None if line.starts_with("```") => fence = Some(line.trim_end_matches("text")),
            None => assert!(!line.contains(['<', '@']), "{line}"),
            Some(open) => fence = fence.filter(|_| line != open),
        }
    }
    assert!(
        !entries.contains_key("frame.png") && entries.contains_key("broken/project/<b>`a`.wgsl")
    );
    assert_holds(&sandbox.fails(&["replay", "a.zip"]), &["`nope` is not defined"]);
    sandbox.ok(&["new", "unpacked", "--from", "a.zip"]);
    assert_holds(&sandbox.fails(&["check", "unpacked"]), &["`nope` is not defined"]);
}

#[test]
fn a_stale_picture_is_captured_with_both_sets_of_sources() {
    let sandbox = Sandbox::new(&[("a.wgsl", &shader("const A = 0.1;", "A"))]);
    let mut live = Live::open(&sandbox, "a.wgsl");
    live.set("a::A", &[0.5]);
    sandbox.edit("a.wgsl", "(A)", "(B)");
    live.until(|status| status.is_stale());
    live.send(Command::Export(Export::Capture));
    live.until(|status| status.taken.is_some());
    live.send(Command::WriteCapture { note: "It broke.".into(), form: Form::Whole });
    let taken = live
        .until(|status| status.taken.as_ref().is_some_and(|taken| !taken.capture.note.is_empty()))
        .taken
        .unwrap();
    let written = taken.written.as_ref().unwrap();
    assert_eq!(
        (&written.path, sandbox.path("captures").read_dir().unwrap().count()),
        (&sandbox.path("captures/a-001.zip"), 1)
    );
    assert_holds(&written.report, &["It broke.", "stale", "a::A = 0.5", "`B` is not defined"]);

    let entries = unzip(&written.path);
    assert_eq!(
        Vec::from_iter(entries.keys()),
        Vec::from_iter(written.files.iter().map(|(name, _)| name))
    );
    assert_eq!(
        (&entries["broken/project/a.wgsl"], &entries["seen.png"]),
        (&sandbox.read("a.wgsl").into_bytes(), &entries["frame.png"])
    );
    let elsewhere = carried_off(&written.path);
    assert_eq!(red(&Live::open(&elsewhere, "bug.zip").session.status()), Some(srgb(0.5)));
    elsewhere.ok(&["new", "unpacked", "--from", "bug.zip"]);
    assert_eq!(elsewhere.png(&["unpacked", "--size", "1x1"]).at(0, 0)[0], 188);
    assert_holds(&elsewhere.read("unpacked/a.wgsl.broken"), &["(B)"]);
}

fn three_passes() -> Sandbox {
    scene(
        "textures = { a.format = 'rgba16float', b.format = 'rgba16float', c.format = 'rgba16float' }
        [[passes]]\nname = 'start'\nfragment = 'first'\ncolor = 'a'
        [[passes]]\nname = 'middle'\nfragment = 'second'\ncolor = 'b'\nbind.source = 'a'
        [[passes]]\nname = 'end'\nfragment = 'second'\ncolor = 'c'\nbind.source = 'b'",
        "const GAIN = 1.0;\n@group(0) @binding(0) var source: texture_2d<f32>;
        @fragment fn first(@location(0) uv: vec2f) -> @location(0) vec4f { return vec4f(uv, 0.0, 1.0); }
        @fragment fn second(@builtin(position) p: vec4f) -> @location(0) vec4f { return GAIN * textureLoad(source, vec2i(p.xy), 0); }\n",
    )
}

#[test]
fn on_another_driver_replay_says_so_and_names_the_first_pass_that_differs() {
    let sandbox = three_passes();
    sandbox.ok(&["capture", ".", "-o", "a.zip", "--size", "64x64"]);
    let mut entries = unzip(&sandbox.path("a.zip"));
    replace_in(&mut entries, "capture.json", "\"adapter\": \"", "\"adapter\": \"Another ");
    sandbox.write("other.zip", zipped(&entries));
    assert_holds(
        &sandbox.ok(&["replay", "other.zip"]),
        &["another adapter", "4/255 on 99%", "No pass's output differs"],
    );

    // A changed shader stands in for a driver that computes something else.
    replace_in(&mut entries, "sources/project/main.wgsl", "GAIN *", "0.8 *");
    sandbox.write("faulty.zip", zipped(&entries));
    let outcome = sandbox.run(&["replay", "faulty.zip", "-o", "heat.png"]);
    assert_holds(&outcome.stdout, &["The first pass whose output differs is `middle`: `b`"]);
    assert!(outcome.status == 1 && sandbox.path("heat.png").exists());
}

#[test]
fn a_diff_of_captures_shows_values_sources_targets_and_pixels() {
    let sandbox = three_passes();
    sandbox.ok(&["capture", ".", "-o", "a.zip", "--size", "16x16"]);
    sandbox.edit("main.wgsl", "const GAIN", "// Louder.\nconst GAIN");
    sandbox.ok(&["capture", ".", "-o", "b.zip", "--size", "16x16", "--set", "GAIN=2"]);
    assert_holds(&sandbox.ok(&["diff", "a.zip", "a.zip"]), &["Picture: identical"]);
    let outcome = sandbox.run(&["diff", "a.zip", "b.zip", "-o", "heat.png"]);
    assert_holds(
        &outcome.stdout,
        &[
            "main::GAIN: (default) -> 2.0",
            "+// Louder.",
            "a: identical",
            "b: largest error 1.000e0",
            "c: largest error 3.000e0",
            "Picture: 100.000%",
        ],
    );
    assert_eq!(
        (outcome.status, crate::support::read_png(&sandbox.path("heat.png")).width),
        (1, 16)
    );
}

#[test]
fn a_built_in_scenes_capture_is_under_ten_megabytes() {
    let sandbox = Sandbox::new(&[]);
    for scene in sandbox.json(&["list", "--json"]).as_array().unwrap() {
        sandbox.ok(&[
            "capture",
            scene["name"].as_str().unwrap(),
            "-o",
            "a.zip",
            "--force",
            "--time",
            "1",
        ]);
        assert!(sandbox.path("a.zip").metadata().unwrap().len() < 10_000_000);
    }
}

/// These files were written by earlier releases, and must never be made again.
#[test]
fn the_sample_of_each_format_version_opens_whole() {
    let sandbox = carried_off(Path::new("captures/sample-v1.zip"));
    sandbox.ok(&["replay", "bug.zip"]);
    assert_holds(&sandbox.ok(&["constants", "bug.zip"]), &["PERSISTENCE   f32 = 0.8"]);
    sandbox.ok(&["new", "unpacked", "--from", "bug.zip"]);
    sandbox.write("preset.json", std::fs::read("tests/samples/preset-v1.json").unwrap());
    assert_holds(
        &sandbox.ok(&["constants", "unpacked", "--preset", "preset.json"]),
        &["vec3f = [0.1,0.5,2.0]"],
    );
}

#[test]
fn history_of_every_kind_is_restored() {
    let sandbox = scene(
        "output = 'c'\n[textures]\nc.format = 'rgba32float'\nd.format = 'depth32float'\nm = { format = 'r16float', samples = 4 }
        chain = { format = 'r16float', mips = 2, layers = 2 }
        [[passes]]\nfragment = 'deep'\ndepth = { texture = 'd', keep = true }\ncolor = { texture = 'chain', layer = 1, keep = true, blend = 'add' }
        [[passes]]\nfragment = 'one'\ncolor = { texture = 'chain', mip = 1, keep = true, blend = 'add' }
        [[passes]]\nfragment = 'one'\ncolor = { texture = 'm', keep = true, blend = 'add' }
        [[passes]]\nfragment = 'main'\ncolor = 'c'",
        &shader(
            "@group(0) @binding(0) var d: texture_depth_2d;  @group(0) @binding(1) var m: texture_multisampled_2d<f32>;
            @group(0) @binding(2) var chain: texture_2d_array<f32>;
            struct Deep { @location(0) color: vec4f, @builtin(frag_depth) z: f32 }
            @fragment fn deep() -> Deep { return Deep(vec4f(1), abs(f32(frame.index) - 3.0) / 8.0 + 0.25); }
            @fragment fn one() -> @location(0) vec4f { return vec4f(1); }",
            "textureLoad(d, vec2i(), 0), textureLoad(m, vec2i(), 3).r, textureLoad(chain, vec2i(), 1, 0).r, textureLoad(chain, vec2i(), 0, 1).r",
        ),
    );
    sandbox.ok(&["capture", ".", "-o", "a.zip", "--size", "4x4", "--time", "0.1"]);
    for size in ["4x4", "9x2"] {
        assert_eq!(sandbox.values(&["a.zip", "--size", size]).at(0, 0), [0.25, 7.0, 4.0, 7.0]);
    }
}

#[test]
fn unpacking_keeps_the_frame_rate_and_the_loop_budget() {
    let sandbox = Sandbox::new(&[]);
    let run = |line: &str| sandbox.ok(&line.split(' ').collect::<Vec<_>>());
    run("new first --template compute");
    run("capture first -o a.zip --size 64x36 --time 0.5 --fps 10 --loop-budget 777 --note seen");
    run("new second --from a.zip");
    assert_holds(&sandbox.read("second/halflight.toml"), &["loop_budget = 777"]);
    let unpacked = sandbox.png(&["second", "--size", "64x36"]).texels;
    assert!(unpacked == sandbox.png(&["a.zip"]).texels);
    assert!(unpacked != sandbox.png(&["second", "--size", "64x36", "--fps", "60"]).texels);

    let looping =
        "fn sum() -> f32 { var s = 0.0; for (var i = 0; i < 900; i++) { s += 1.0; } return s; }";
    sandbox.write("second/long.wgsl", shader(looping, "sum()"));
    assert_holds(&sandbox.fails(&["render", "second/long.wgsl", "-o", "x.png"]), &["777"]);
    sandbox.edit("second/halflight.toml", "fps = 10.0", "fps = 0");
    assert_holds(&sandbox.fails(&["check", "second"]), &["`fps` must be"]);
}
