//! Shaders written out for an engine, checked by other people's validators.

use std::process::Command;

use serde_json::{Value as Json, json};

use crate::harness::shader;
use crate::support::{Sandbox, assert_holds};

fn export(sandbox: &Sandbox, call: &[&str], language: &str) -> Vec<Json> {
    sandbox.ok(&[&["export", "--to", language, "-o", language], call].concat());
    let index: Json =
        serde_json::from_str(&sandbox.read(&format!("{language}/bindings.json"))).unwrap();
    Some(index["shaders"].as_array().unwrap().clone())
        .filter(|shaders| !shaders.is_empty())
        .unwrap()
}

#[track_caller]
fn accepted(sandbox: &Sandbox, folder: &str, call: &[&str]) {
    let output =
        Command::new(call[0]).args(&call[1..]).current_dir(sandbox.path(folder)).output().unwrap();
    assert!(
        output.status.success(),
        "{call:?}\n{}",
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
    );
}

fn file(shader: &Json) -> &str {
    shader["file"].as_str().unwrap()
}

fn validate(sandbox: &Sandbox, call: &[&str]) {
    let glsl = export(sandbox, call, "glsl");
    let stage = if file(&glsl[0]).ends_with(".glsl") { &["-S", "frag"][..] } else { &[] };
    accepted(
        sandbox,
        "glsl",
        &[&["glslangValidator"], stage, &Vec::from_iter(glsl.iter().map(file))].concat(),
    );
    for shader in &export(sandbox, call, "spirv") {
        accepted(sandbox, "spirv", &["spirv-val", file(shader)]);
    }
}

#[test]
fn every_built_in_scene_validates_and_its_wgsl_renders_the_same_bytes() {
    for scene in Sandbox::new(&[]).json(&["list", "--json"]).as_array().unwrap() {
        let (sandbox, name) = (Sandbox::new(&[]), scene["name"].as_str().unwrap());
        let preset = scene["presets"]
            .as_array()
            .unwrap()
            .iter()
            .find(|&it| it == "rays")
            .map(|_| "--preset=rays");
        let call = Vec::from_iter([name, "--rays=bvh"].into_iter().chain(preset));
        validate(&sandbox, &call);
        ["wgsl", "hlsl", "msl"]
            .into_iter()
            .for_each(|language| drop(export(&sandbox, &call, language)));
        let render =
            |call: &[&str]| sandbox.png(&[call, &["--size=96x54", "--time=1"]].concat()).texels;
        assert!(render(&["wgsl"]) == render(&call), "{name}");
    }
}

/// Two modules have a `wave` and a binding in common, and one has a local of the other's name.
fn clashing() -> Sandbox {
    let declarations = "#import halflight::frame::frame\n#import a\n#import b
        /// Its height.\nconst GAIN = 0.5;\nconst TAPS = 3;\nconst TINT: vec3f = vec3f(1.0, 0.5, 0.25);
        struct Look { lift: f32, size: vec2f }
        @group(0) @binding(0) var<uniform> look: Look;
        fn sum(x: f32) -> f32 { let wave = a::wave(x); let all = array<f32, TAPS>(0.0, wave, 0.0); return all[1] + b::wave(x); }";
    Sandbox::new(&[
        ("main.wgsl", &shader(declarations, "2.0 * GAIN * TINT * sum(uv.x + frame.time) + look.lift, 1")),
        ("a.wgsl", "fn wave(x: f32) -> f32 { return 0.2 * sin(x); }"),
        ("b.wgsl", "@group(0) @binding(0) var image: texture_2d<f32>;\n@group(0) @binding(1) var smooth_sampler: sampler;
            fn wave(x: f32) -> f32 { return textureSample(image, smooth_sampler, vec2f(x)).r; }"),
    ])
}

#[test]
fn values_names_bindings_and_conventions_are_in_each_language() {
    let (sandbox, call) = (clashing(), ["main.wgsl", "--set=GAIN=0.75", "--set=look.lift=0.125"]);
    let bindings = &export(&sandbox, &call, "wgsl")[0]["bindings"];
    let mut slots = Vec::from_iter(
        bindings
            .as_array()
            .unwrap()
            .iter()
            .map(|it| json!([it["binding"], it["name"]]).to_string()),
    );
    slots.sort();
    assert_eq!(slots.concat(), r#"[0,"look"][1,"smooth_sampler"][2,"halflight_frame"][3,"image"]"#);
    let look = bindings.as_array().unwrap().iter().find(|it| it["name"] == "look").unwrap();
    assert_eq!(
        (&look["bytes"], &look["fields"][1]),
        (&json!(16), &json!({ "name": "size", "offset": 8, "type": "vec2f" }))
    );
    assert_holds(
        &sandbox.read("wgsl/main.wgsl"),
        &["// Y: up", "/// Its height.\nconst GAIN = 0.75;", "let wave = a_wave(x);"],
    );
    let render =
        |call: &[&str]| sandbox.png(&[call, &["--size=16x4", "--time=0.3"]].concat()).texels;
    assert_eq!(render(&["wgsl"]), render(&call));
    assert_eq!(render(&["wgsl/main.wgsl", call[2]]), render(&call));

    validate(&sandbox, &call);
    assert_holds(
        &sandbox.read("glsl/main.frag"),
        &[
            "#version 450",
            "// Depth:",
            "const float GAIN = 0.75;",
            "(2.0 * GAIN)",
            "Look look;",
            "sampler2D image;",
        ],
    );
    assert!(
        String::from_utf8_lossy(&std::fs::read(sandbox.path("spirv/main.frag.spv")).unwrap())
            .contains("Depth: clip z")
    );
    for shader in export(&sandbox, &call, "hlsl") {
        let (entry, stage) = (&shader["entries"][0], file(&shader).split('.').nth(1).unwrap());
        accepted(
            &sandbox,
            "hlsl",
            &[
                "glslangValidator",
                "-V",
                "-D",
                "-S",
                stage,
                "-e",
                entry["name"].as_str().unwrap(),
                file(&shader),
            ],
        );
    }
    assert_holds(
        &sandbox.read("hlsl/main.frag.hlsl"),
        &["SamplerState smooth_sampler : register(s1, space0);", "(2.0 * GAIN)"],
    );
    export(&sandbox, &call, "msl");
    assert_holds(
        &sandbox.read("msl/main.frag.metal"),
        &["constant float GAIN = 0.75;", "[[sampler(0)]]"],
    );
    export(&sandbox, &["main.wgsl", "--glsl-version=300es"], "glsl");
    accepted(&sandbox, "glsl", &["glslangValidator", "-l", "main.frag", "main_vertex.vert"]);
}

#[test]
fn a_table_in_hlsl_is_a_list_whose_structs_keep_their_constructors() {
    let table = "struct Lamp { at: vec3f, tint: vec3f }
        const T = array(Lamp(vec3f(1.0), vec3f(2.0)), Lamp(vec3f(3.0), vec3f(4.0)));";
    let sandbox = Sandbox::new(&[("a.wgsl", &shader(table, "T[u32(uv.x)].tint, 1"))]);
    export(&sandbox, &["a.wgsl"], "hlsl");
    assert_holds(&sandbox.read("hlsl/a.frag.hlsl"), &["static Lamp T[2] = {ConstructLamp("]);
}

#[test]
fn a_function_comes_with_what_it_calls_and_no_more() {
    let sandbox = Sandbox::new(&[(
        "m.wgsl",
        "const K = 2.0;\nfn inner(x: f32) -> f32 { return K * x; }\nfn outer(x: f32) -> f32 { return inner(x) + 1.0; }\nfn other() {}",
    )]);
    for language in ["wgsl", "glsl", "hlsl", "msl"] {
        let text = |call: &[&str]| {
            sandbox.read(&format!("{language}/{}", file(&export(&sandbox, call, language)[0])))
        };
        let function = text(&["m::outer", "--set=K=3"]);
        assert_holds(&function, &["K = 3.0", "K * x", "inner(", "outer("]);
        assert!(
            !function.contains("other")
                && !function.contains("main")
                && text(&["m.wgsl"]).contains("other(")
        );
    }
    validate(&sandbox, &["halflight::cloud::beer::transmittance"]);
    validate(&sandbox, &["halflight::ray"]);
    assert_holds(
        &sandbox.fails(&["export", "m::outr", "--to=glsl", "-o=x"]),
        &["did you mean `outer`"],
    );
}

#[test]
fn a_missing_feature_is_named_and_no_file_of_the_user_s_is_replaced() {
    let sandbox = clashing();
    sandbox.ok(&["new", "sim", "--template=compute"]);
    assert_holds(
        &sandbox.fails(&["export", "sim", "--to=glsl", "--glsl-version=330", "-o=x"]),
        &["GLSL 330", "no compute shader"],
    );
    assert_holds(
        &sandbox.fails(&["export", "main.wgsl", "--to=wgsl", "-o=."]),
        &["one of the scene's own files"],
    );
    sandbox.write("x/main.frag", "mine");
    assert_holds(
        &sandbox.fails(&["export", "main.wgsl", "--to=glsl", "-o=x"]),
        &["not from an earlier export"],
    );
    assert_eq!(
        (sandbox.read("x/main.frag").as_str(), sandbox.path("x").read_dir().unwrap().count()),
        ("mine", 1)
    );
}

#[test]
fn the_window_exports_its_unsaved_values() {
    use halflight_live::{Command, Export};
    let sandbox = clashing();
    let mut live = crate::harness::Live::open(&sandbox, "main.wgsl");
    live.set("main::GAIN", &[0.125]);
    live.send(Command::Export(Export::Shaders(halflight_compiler::export::Target::Hlsl)));
    live.until(|status| status.exports_under_way == 0);
    assert_holds(&sandbox.read("captures/main-001.hlsl/main.frag.hlsl"), &["GAIN = 0.125"]);
}
