//! Writing values into the source.

use halflight_live::{Command, Notice};
use halflight_project::{Rewrite, rewrite_all};

use crate::harness::{Live, shader};
use crate::support::{Sandbox, assert_holds};

const LIBRARY: &str = "\u{feff}// é 0.5\r
const A: f32 = 0.5f; // 0.5\r
const V = vec3<f32>(1, /* 2 */ -2.0, 3.);\r
const SPLAT = vec2f(0.25);\r
const MASK = 0x0Fu;\r
const ON = true;\r
struct S { n: i32, k: f32 }\r
const T = array<S, 2>(S(1, 0.5), S(-2i, 1e-3));\r
const HALF = 1.0 / 2.0;\r
fn sum() -> f32 { return A + V.y + SPLAT.y + f32(MASK) + f32(ON) + f32(T[1].n) + HALF; }";

fn project() -> Sandbox {
    let main = shader(
        "#import lib::sum\n@group(0) @binding(0) var<uniform> gain: f32;",
        "sum() + gain + 0.0 * halflight::stage::SHADOW_OFFSET",
    );
    Sandbox::new(&[
        ("halflight.toml", "lib = 'common'"),
        ("common/lib.wgsl", LIBRARY),
        ("a.wgsl", &main),
    ])
}

fn call<'a>(start: &[&'a str], values: &'a str) -> Vec<&'a str> {
    start.iter().copied().chain(values.split(' ').flat_map(|value| ["--set", value])).collect()
}

#[test]
fn only_the_numbers_change() {
    let sandbox = project();
    let values = "A=2 V=1,7.5,3 SPLAT=0.25,-1 MASK=255 ON=false T=1,0.5,4,0.001";
    let wanted = sandbox.values(&call(&["a.wgsl", "--size", "1x1"], values)).at(0, 0);
    assert_holds(
        &sandbox.ok(&call(&["apply", "a.wgsl", "--dry-run"], values)),
        &["--- a/common/lib.wgsl", "-const A: f32 = 0.5f;", "+const A: f32 = 2.0f;"],
    );
    assert_eq!(sandbox.read("common/lib.wgsl"), LIBRARY);
    sandbox.ok(&call(&["apply", "a.wgsl"], values));
    let edits = [
        ("0.5f", "2.0f"),
        ("-2.0", "7.5"),
        ("(0.25)", "(0.25, -1.0)"),
        ("0x0Fu", "0xFFu"),
        ("= true", "= false"),
        ("-2i", "4i"),
    ];
    assert_eq!(
        sandbox.read("common/lib.wgsl"),
        edits.iter().fold(LIBRARY.to_owned(), |text, (old, new)| text.replace(old, new))
    );
    assert_eq!(sandbox.values(&["a.wgsl", "--size", "1x1"]).at(0, 0), wanted);
}

#[test]
fn what_cannot_be_written_is_named_and_then_nothing_is() {
    let sandbox = project();
    let stderr = sandbox.fails(&call(&["apply", "a.wgsl"], "A=2 HALF=1 gain=1 SHADOW_OFFSET=0"));
    assert_holds(
        &stderr,
        &[
            "`lib::HALF` cannot be written: its value is computed",
            "`a::gain`",
            "stage.wgsl is not one of the project's own",
        ],
    );
    assert_eq!(sandbox.read("common/lib.wgsl"), LIBRARY);
}

#[test]
fn other_presets_keep_their_look() {
    let sandbox = project();
    sandbox.edit("halflight.toml", "lib =", "scenes = 'scenes'\nlib =");
    sandbox.write("scenes/b/scene.toml", "version = 1\ntextures.c.format = 'rgba32float'\n[[passes]]\nshader = 'b.wgsl'\ncolor = 'c'");
    sandbox.write("scenes/b/b.wgsl", shader("", "lib::sum()"));
    let presets = [
        ("a.wgsl", "tuned", "A=4"),
        ("a.wgsl", "relies", "MASK=1"),
        ("a.wgsl", "own", "A=9"),
        ("b", "next door", "ON=false"),
    ];
    presets.iter().for_each(|(scene, name, values)| {
        _ = sandbox.ok(&call(&["preset", "save", scene, name], values))
    });
    sandbox.write("presets/a/broken.json", "{");
    let looks = || {
        presets.map(|(scene, name, _)| {
            sandbox.values(&[scene, "--size", "1x1", "--preset", name]).at(0, 0)
        })
    };
    let before = looks();
    let outcome = sandbox.run(&["apply", "a.wgsl", "--preset", "tuned"]);
    assert_holds(&outcome.stderr, &["broken.json"]);
    assert_eq!(
        (outcome.status, looks(), sandbox.read("presets/a/broken.json").as_str()),
        (0, before, "{")
    );
    assert_eq!(sandbox.values(&["a.wgsl", "--size", "1x1"]).at(0, 0), before[0]);
}

#[test]
fn an_edit_made_meanwhile_is_never_overwritten() {
    let sandbox = Sandbox::new(&[("first", "old"), ("second", "edited")]);
    let rewrite = |name| Rewrite {
        path: sandbox.path(name),
        old: Some(b"old".to_vec()),
        new: b"new".to_vec(),
    };
    assert_holds(
        &rewrite_all(&[rewrite("first"), rewrite("second")]).unwrap_err().message,
        &["second has changed meanwhile"],
    );
    assert_eq!([sandbox.read("first"), sandbox.read("second")], ["old", "edited"]);
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 2);
}

#[test]
fn the_window_writes_its_values_and_the_picture_stays() {
    let sandbox = Sandbox::new(&[("a.wgsl", &shader("const A = 0.1;", "A"))]);
    let mut live = Live::open(&sandbox, "a.wgsl");
    live.set("a::A", &[0.5]);
    live.send(Command::WriteToSource(None));
    let status = live.shows(0.5);
    assert!(
        sandbox.read("a.wgsl").starts_with("const A = 0.5;")
            && !status.outline.has_unsaved
            && status.counts.pipelines == 1
    );
    assert!(matches!(&live.session.take_notices()[..], [Notice::Done(_)]));
}

#[test]
fn the_projects_own_preset_neither_undoes_nor_hides_what_is_written() {
    let preset = r#"{"version": 1, "constants": {"A": 3.0}}"#;
    let sandbox = Sandbox::new(&[
        ("halflight.toml", "name = 'p'\nscene = 'a.wgsl'\npreset = 'own'"),
        ("presets/p/own.json", preset),
        ("a.wgsl", &shader("const A = 1.0;\nconst B = 2.0;", "A, B, 0, 1")),
    ]);
    assert_holds(&sandbox.run(&["apply", ".", "--set", "A=5"]).stderr, &["`own` keeps", "`A`"]);
    sandbox.ok(&["apply", ".", "--set", "B=6"]);
    assert_holds(&sandbox.read("a.wgsl"), &["A = 5.0;", "B = 6.0;"]);
    assert_eq!(sandbox.read("presets/p/own.json"), preset);
    assert_eq!(sandbox.values(&[".", "--size", "1x1"]).at(0, 0), [3.0, 6.0, 0.0, 1.0]);
}
