//! What a save does to an open scene, and what it costs.

use std::fs;
use std::io::Write;

use halflight_compiler::Define;
use halflight_live::{Command, Cue, Notice, Options};
use halflight_plan::Pose;

use crate::harness::{Live, red, scene, shader, srgb};
use crate::support::Sandbox;

fn library(value: f64) -> String {
    format!("fn value() -> f32 {{ return {value:?}; }}\n")
}

fn importer() -> Sandbox {
    Sandbox::new(&[
        ("a.wgsl", &shader("#import lib::util::value", "value()")),
        ("lib/util.wgsl", &library(0.1)),
    ])
}

#[test]
fn every_way_of_saving_reaches_the_picture() {
    let sandbox = importer();
    let live = Live::open(&sandbox, "a.wgsl");
    let (path, other) = (sandbox.path("lib/util.wgsl"), sandbox.path("lib/util.wgsl~"));
    let saves: [&dyn Fn(String); 7] = [
        &|text| fs::write(&path, text).unwrap(),
        &|text| fs::write(&other, text).and_then(|()| fs::rename(&other, &path)).unwrap(),
        &|text| fs::remove_file(&path).and_then(|()| fs::write(&path, text)).unwrap(),
        &|text| fs::rename(&path, &other).and_then(|()| fs::write(&path, text)).unwrap(),
        &|text| {
            [library(1.0), library(0.0), text]
                .iter()
                .for_each(|text| fs::write(&path, text).unwrap())
        },
        &|text| {
            fs::remove_dir_all(sandbox.path("lib"))
                .map(|()| sandbox.write("lib/util.wgsl", text))
                .unwrap()
        },
        &|text| {
            sandbox.write("new/util.wgsl", text);
            fs::rename(sandbox.path("lib"), sandbox.path("old"))
                .and_then(|()| fs::rename(sandbox.path("new"), sandbox.path("lib")))
                .unwrap();
        },
    ];
    for (index, save) in saves.iter().chain(&saves[..1]).enumerate() {
        let value = 0.2 + 0.1 * index as f64;
        save(library(value));
        live.shows(value);
    }
}

#[test]
fn a_write_in_halves_ends_on_the_whole_even_if_the_file_stays_open() {
    let sandbox = importer();
    let live = Live::open(&sandbox, "a.wgsl");
    let text = library(0.7);
    let mut file = fs::File::create(sandbox.path("lib/util.wgsl")).unwrap();
    file.write_all(&text.as_bytes()[..20]).unwrap();
    assert_eq!(red(&live.until(|status| status.is_stale())), Some(srgb(0.1)));
    file.write_all(&text.as_bytes()[20..]).unwrap();
    live.shows(0.7);
}

#[test]
fn an_import_that_is_created_later_is_found() {
    let sandbox = Sandbox::new(&[
        ("a.wgsl", &shader("#import deep::er::util::value", "value()")),
        ("x/y/keep", ""),
    ]);
    let live = Live::open(&sandbox, "a.wgsl");
    let start = live.session.status();
    assert!(start.is_stale() && start.picture.is_none());
    sandbox.write("x/y/any.wgsl", format!("#define_import_path deep::er::util\n{}", library(0.3)));
    live.shows(0.3);
    sandbox.write("deep/er/util.wgsl", library(0.6));
    live.shows(0.6);
    fs::remove_file(sandbox.path("deep/er/util.wgsl")).unwrap();
    live.shows(0.3);
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_watched_where_it_really_is() {
    let (sandbox, elsewhere) = (importer(), Sandbox::new(&[("real.wgsl", &library(0.4))]));
    fs::remove_file(sandbox.path("lib/util.wgsl")).unwrap();
    std::os::unix::fs::symlink(elsewhere.path("real.wgsl"), sandbox.path("lib/util.wgsl")).unwrap();
    let live = Live::open(&sandbox, "a.wgsl");
    live.shows(0.4);
    elsewhere.write("real.wgsl", library(0.8));
    live.shows(0.8);
}

#[test]
fn a_broken_save_keeps_the_picture_time_camera_and_sliders() {
    let source = shader(
        "#import halflight::frame::frame\nconst A: f32 = 0.0;",
        "A + 0.1 * frame.time + 0.01 * frame.camera_position.x",
    );
    let sandbox = Sandbox::new(&[("a.wgsl", &source)]);
    let mut live = Live::open(&sandbox, "a.wgsl");
    live.session.cue(Cue::Seek(2.0));
    live.session.cue(Cue::Pose(Some(Pose { position: [10.0, 0.0, 0.0], target: [0.0; 3] })));
    live.set("a::A", &[0.1]);
    live.shows(0.4);

    sandbox.edit("a.wgsl", "A + ", "B + ");
    let broken = live.until(|status| status.is_stale());
    let place = broken
        .diagnostics()
        .next()
        .and_then(|error| error.location())
        .map(|at| (at.line(), at.column()));
    assert_eq!(
        (place, red(&broken), broken.outline.constants.len()),
        (Some((4, 18)), Some(srgb(0.4)), 1)
    );
    sandbox.edit("a.wgsl", "B + ", "A + A + ");
    assert_eq!(live.shows(0.5).diagnostics().count(), 0);
}

#[test]
fn a_value_edited_in_the_file_takes_over_from_its_slider_and_can_be_undone() {
    let sandbox = Sandbox::new(&[("a.wgsl", &shader("const A = 0.1;\nconst B = 0.0;", "A + B"))]);
    let mut live = Live::open(&sandbox, "a.wgsl");
    live.set("a::A", &[0.5]);
    live.set("a::B", &[0.1]);

    // Not while the file is broken.
    sandbox.edit("a.wgsl", "A = 0.1;", "A = 0.2; fn f() { nope(); }");
    live.until(|status| status.is_stale());
    sandbox.edit("a.wgsl", "A = 0.2; fn f() { nope(); }", "A = 0.10; // the same");
    live.shows(0.6);
    assert_eq!(live.session.take_notices(), []);

    sandbox.edit("a.wgsl", "0.10", "0.2");
    live.shows(0.3);
    assert!(
        matches!(&live.session.take_notices()[..], [Notice::Undoable(text)] if text.ends_with(": A"))
    );
    live.send(Command::Undo);
    assert_eq!(live.shows(0.6).counts.pipelines, 1);
}

#[test]
fn a_value_that_cannot_be_compiled_in_is_an_error_with_the_last_good_picture() {
    for declaration in ["const A: f32 = 2.0;", "const A = 2.0;"] {
        let sandbox = Sandbox::new(&[("a.wgsl", &shader(declaration, "1.0 / A"))]);
        let mut live = Live::open(&sandbox, "a.wgsl");
        let status = live.set("a::A", &[0.0]);
        assert_eq!((status.is_stale(), red(&status)), (true, Some(srgb(0.5))), "{declaration}");
        live.set("a::A", &[4.0]);
        live.shows(0.25);
    }
}

const TWO_PASSES: &str =
    "output = 'b'\ntextures = { a.format = 'rgba32float', b.format = 'rgba32float' }
    [[passes]]\nfragment = 'first'\ncolor = 'a'\n[[passes]]\nfragment = 'second'\ncolor = 'b'";

const SOURCE: &str = "
const TYPED: f32 = 0.01;
const ABSTRACT = 0.01;
const DERIVED = ABSTRACT * 2.0;
const TURNS = 1;
const ON = true;
const TABLE = array(vec2f(0.0, 0.01), vec2f(0.0));
const LIST = array(0.0, 0.01);
const PICK = 0;
const LENGTH = 2;
override GAIN = 1.0;
@group(0) @binding(0) var a: texture_2d<f32>;
@fragment fn first(@location(0) uv: vec2f) -> @location(0) vec4f {
    var sum = 0.02;
    for (var i = 0; i < TURNS; i++) { sum += DERIVED + TABLE[i].y + LIST[i] + max(ABSTRACT - 0.5, 0.0); }
    var scratch = array<f32, LENGTH>();
    if ON && uv.x >= 0.0 { sum += TYPED * GAIN + scratch[0] + vec2f(0.0, uv.x * 0.0 + 0.1)[PICK]; }
    return vec4f(sum);
}
@fragment fn second() -> @location(0) vec4f { return textureLoad(a, vec2i(), 0); }
";

#[test]
fn a_drag_creates_no_pipeline_unless_the_code_needs_the_value() {
    let sandbox = scene(TWO_PASSES, SOURCE);
    let mut live = Live::open(&sandbox, ".");
    assert_eq!(live.shows(0.06).counts.pipelines, 2);
    for (name, value, shown) in [
        ("TYPED", &[0.11][..], 0.16),
        ("ABSTRACT", &[0.06], 0.26),
        ("GAIN", &[2.0], 0.37),
        ("PICK", &[1.0], 0.47),
        ("ON", &[0.0], 0.15),
        ("TABLE", &[0.0, 0.1, 0.0, 0.05], 0.24),
        ("TURNS", &[2.0], 0.42),
        ("LIST", &[0.1, 0.1], 0.61),
        ("ABSTRACT", &[-0.05], 0.17),
    ] {
        live.set(&format!("main::{name}"), value);
        assert_eq!(live.shows(shown).counts.pipelines, 2, "{name}");
    }
    assert_eq!(live.set("main::ABSTRACT", &[0.6]).counts.pipelines, 2, "past a threshold");
    assert_eq!(live.set("main::LENGTH", &[3.0]).counts.pipelines, 3);
}

#[test]
fn an_edit_rebuilds_only_what_it_reaches() {
    let sandbox = scene(TWO_PASSES, SOURCE);
    let live = Live::open(&sandbox, ".");
    let edit = |old, new, shown| {
        sandbox.edit("main.wgsl", old, new);
        live.shows(shown).counts.pipelines
    };
    assert_eq!(edit("TYPED: f32 = 0.01", "TYPED: f32 = 0.11", 0.16), 2);
    assert_eq!(edit("ABSTRACT = 0.01", "ABSTRACT = 0.06", 0.26), 2);
    assert_eq!(edit("sum = 0.02", "sum = 0.12", 0.36), 3);
    assert_eq!(edit("sum = 0.12", "sum = 0.22", 0.46), 3);

    let steps = live.session.settle().counts.steps;
    sandbox.edit("main.wgsl", "const TYPED", "\n/// New. @range(0, 9)\nconst   TYPED");
    let status = live.until(|status| status.outline.constants[0].hints.doc == "New.");
    assert_eq!(
        (status.outline.constants[0].line, status.counts.pipelines, status.counts.steps),
        (5, 3, steps)
    );

    assert_eq!(edit("vec2i(), 0)", "vec2i(), 0).gggg * 2.0", 0.92), 4);
    assert_eq!(live.session.settle().counts.steps, steps + 1);
    assert_eq!(edit(".gggg * 2.0", "", 0.46), 4, "an undone edit finds its pipeline again");
    assert_eq!(edit("sum = 0.22", "sum = 0.32", 0.56), 4);
}

#[test]
fn no_constant_of_the_built_in_scene_needs_a_pipeline() {
    let sandbox = Sandbox::new(&[]);
    sandbox.ok(&["new", "mine", "--from", "cables"]);
    let mut live =
        Live::with(&sandbox, "mine", Options { size: Some([32, 18]), ..Options::default() });
    let (start, pipelines) = (live.session.status(), live.pipelines());
    for constant in start.outline.constants.iter().filter(|constant| constant.is_editable()) {
        let nudge = |((scalar, _), &number): ((halflight_compiler::Scalar, _), &f64)| match scalar
            .is_float()
        {
            true => scalar.round(number * 0.9 + 0.001),
            false if number < constant.range().map_or(1.0, |range| range.max) => number + 1.0,
            false => (number - 1.0).max(0.0),
        };
        let value: Vec<_> =
            constant.shape.scalars().into_iter().zip(&constant.value).map(nudge).collect();
        live.session.send(Command::Set { key: constant.key.clone(), value, gesture: 0 });
    }
    let end = live.session.settle();
    assert!(!end.is_stale() && end.picture != start.picture, "{:?}", end.outline.diagnostics);
    assert_eq!(end.counts.pipelines, pipelines);
}

#[test]
fn the_manifest_the_project_and_defines_reload_too() {
    let source = shader(
        "const A = 0.1;\nfn b() -> f32 {\n#ifdef MORE\nreturn 0.2;\n#else\nreturn 0.0;\n#endif\n}",
        "A + b()",
    );
    let sandbox = scene("textures.c.format = 'rgba16float'\n[[passes]]\ncolor = 'c'", &source);
    sandbox.write("halflight.toml", "");
    let mut live = Live::open(&sandbox, ".");
    sandbox.edit("scene.toml", "version = 1", "version = 1\nconstants.A = 0.3");
    live.shows(0.3);
    sandbox.edit("scene.toml", "color = 'c'", "colour = 'c'");
    assert_eq!(
        live.until(|status| status.is_stale()).outline.diagnostics[0].location().unwrap().line(),
        6
    );
    sandbox.edit("scene.toml", "colour", "color");
    sandbox.write("halflight.toml", "defines.MORE = true");
    assert_eq!(live.shows(0.5).outline.switches[0].value, Define::Flag(true));
    live.send(Command::Define("MORE".into(), Define::Flag(false)));
    live.shows(0.3);
}

#[test]
fn a_file_that_stands_in_for_the_library_is_reported() {
    let sandbox = Sandbox::new(&[(
        "a.wgsl",
        &shader("#import halflight::tonemap::aces", "aces(vec3f()), 1"),
    )]);
    let live = Live::open(&sandbox, "a.wgsl");
    assert!(live.session.status().outline.replaced_modules.is_empty());
    sandbox.write("halflight/tonemap.wgsl", "fn aces(c: vec3f) -> vec3f { return c + 0.5; }");
    assert!(live.shows(0.5).outline.replaced_modules.contains_key("halflight::tonemap"));
}

#[test]
fn time_plays_steps_and_stands_still_where_nothing_reads_it() {
    let sandbox =
        Sandbox::new(&[("a.wgsl", &shader("#import halflight::frame::frame", "frame.time"))]);
    let live = Live::open(&sandbox, "a.wgsl");
    live.session.cue(Cue::Step(30));
    assert_eq!(live.shows(0.5).playback.state.index(), 30);
    live.session.cue(Cue::Step(-15));
    live.shows(0.25);
    live.session.cue(Cue::Play(true));
    live.shows(1.0);
    sandbox.edit("a.wgsl", "frame.time", "0.0");
    let still = live.shows(0.0);
    assert_eq!((still.outline.is_animated, live.session.settle().counts), (false, still.counts));
}

#[test]
fn a_copy_of_the_frame_moves_only_if_its_time_may_be_read() {
    let wgsl = |body: &str| {
        format!(
            "#import halflight::frame::{{frame, Frame}}\nfn clock(f: Frame) -> f32 {{ return f.time; }}
            @fragment fn main() -> @location(0) vec4f {{ let copy = frame; return vec4f({body}); }}"
        )
    };
    let glsl = |body: &str| format!("void main() {{ gl_FragColor = vec4({body}); }}");
    for (file, text, moves) in [
        ("a.wgsl", wgsl("copy.resolution.x"), false),
        ("a.wgsl", wgsl("copy.time"), true),
        ("a.wgsl", wgsl("copy.resolution.x + clock(copy)"), true),
        ("a.frag", glsl("gl_FragCoord.y / u_resolution.y"), false),
        ("a.frag", glsl("gl_FragCoord.y * u_time"), true),
    ] {
        let sandbox = Sandbox::new(&[(file, &text)]);
        let outline = Live::open(&sandbox, file).session.settle().outline;
        assert_eq!((outline.is_animated, &outline.diagnostics[..]), (moves, &[][..]), "{text}");
    }
}
