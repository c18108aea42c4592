//! Which values a scene has, and setting them.

use serde_json::json;

use crate::harness::{scene, shader};
use crate::support::{Sandbox, assert_holds};

const LIBRARY: &str = "\
/// Ridge height. @range(0, 2)
const HEIGHT: f32 = 0.45;
const TWICE = 2.0 * HEIGHT; // Follows.
const UNREACHED = 1.0;
const SHARED = 1.0;
/// @choices(hybrid, map, tap)
const MODE: u32 = 0u;
/// @fixed
const SIDES = 4;
const MASK = 0xFFFFFFFF;
struct Lamp { color: vec3f, on: bool }
const LAMPS = array(Lamp(vec3f(1, 0.5, 0), true), Lamp());
const TURN = mat2x2f(0, 1, -1, 0);
fn sum() -> f32 { return TWICE + SHARED + f32((MODE & MASK) + SIDES) + LAMPS[1].color.y + TURN[1].x; }
";

fn sandbox() -> Sandbox {
    let main = shader(
        "#import lib::sum\nconst SHARED = 0.0;\n#ifdef FAST\nconst STEPS = 4;\n#else\nconst STEPS = 64;\n#endif",
        "sum(), SHARED, f32(STEPS), 0",
    );
    Sandbox::new(&[("main.wgsl", &main), ("lib.wgsl", LIBRARY)])
}

#[test]
fn every_reached_constant_is_listed_with_no_annotation_needed() {
    let list = sandbox().json(&["constants", "main.wgsl", "--json", "--set", "HEIGHT=3"]);
    let list = list.as_array().unwrap();
    let keys: Vec<_> = list.iter().map(|constant| constant["key"].as_str().unwrap()).collect();
    assert_eq!(
        keys.join(" "),
        "main::SHARED main::STEPS[!FAST] lib::HEIGHT lib::TWICE lib::SHARED lib::MODE lib::SIDES lib::MASK lib::LAMPS lib::TURN"
    );
    let height = json!({ "name": "HEIGHT", "key": "lib::HEIGHT", "module": "lib", "type": "f32", "value": 3.0, "default": 0.45,
        "range": [0.0, 2.0], "doc": "Ridge height.", "file": "lib.wgsl", "line": 2, "editable": true });
    assert_eq!(list[2], height);
    assert_eq!(
        [&list[3]["value"], &list[3]["editable"], &list[3]["doc"], &list[6]["editable"]],
        [&json!(6.0), &json!(false), &json!("Follows."), &json!(false)]
    );
    assert_eq!(list[7]["value"], json!(4294967295u32));
    assert_eq!(
        list[8]["value"],
        json!([{ "color": [1.0, 0.5, 0.0], "on": true }, { "color": [0.0, 0.0, 0.0], "on": false }])
    );
    assert_eq!([&list[8]["type"], &list[9]["type"]], ["array<Lamp, 2>", "mat2x2f"]);
}

#[test]
fn every_form_of_value_reaches_the_shader() {
    let sandbox = sandbox();
    let with = |flags: &str| {
        sandbox
            .values(
                &[&["main.wgsl", "--size", "1x1"], &flags.split(' ').collect::<Vec<_>>()[..]]
                    .concat(),
            )
            .at(0, 0)
    };
    assert_eq!(with("--set HEIGHT=0.5"), [5.0, 0.0, 64.0, 0.0]);
    assert_eq!(
        with("--set HEIGHT=0 --set MODE=tap --set main::SHARED=-2 --set STEPS=9"),
        [6.0, -2.0, 9.0, 0.0]
    );
    assert_eq!(
        with(
            r#"--set HEIGHT=0 --set TURN=0,0,5,0 --set LAMPS=[[[0,0,0],true],{"on":false,"color":[0,10,0]}]"#
        )[0],
        20.0
    );
    // A value for a constant that is not reached just now fails nothing, and waits.
    assert_eq!(with("--set UNREACHED=2 --set main::STEPS[FAST]=2")[2], 64.0);
    assert_eq!(with("--set main::STEPS[FAST]=2 --set main::STEPS[!FAST]=3 --define FAST")[2], 2.0);
}

#[test]
fn a_value_that_does_not_fit_says_why() {
    let sandbox = sandbox();
    for (setting, message) in [
        ("HIEGHT=1", "did you mean `HEIGHT`"),
        ("SHARED=1", "main::SHARED, lib::SHARED"),
        ("HEIGHT=0,5", "comma"),
        ("HEIGHT=nan", "expected a number"),
        ("HEIGHT=1e60", "does not fit in f32"),
        ("MODE=-1", "does not fit in u32"),
        ("MODE=tpa", "did you mean `tap`"),
        ("STEPS=1.5", "whole number"),
        ("TURN=1,2,3", "mat2x2f takes"),
        ("TWICE=1", "computed from other"),
        ("SIDES=1", "@fixed"),
    ] {
        assert_holds(&sandbox.fails(&["check", "main.wgsl", "--set", setting]), &[message]);
    }
}

#[test]
fn the_order_is_source_manifest_preset_flags() {
    let sandbox = scene(
        "constants = { B = 2, C = 2, D = 2 }\ntextures.c.format = 'rgba32float'\n[[passes]]\ncolor = 'c'",
        &shader("const A = 1.0; const B = 1.0; const C = 1.0; const D = 1.0;", "A, B, C, D"),
    );
    sandbox.write("p.json", r#"{"constants": {"main::C": 3, "main::D": 3}, "version": 1}"#);
    assert_eq!(
        sandbox.values(&[".", "--size", "1x1", "--preset", "p.json", "--set", "D=4"]).at(0, 0),
        [1.0, 2.0, 3.0, 4.0]
    );
}

#[test]
fn an_unsupplied_uniform_becomes_values_with_its_own_layout() {
    let declarations = "struct Inner { k: i32 }
        struct M { a: vec3f, b: vec3f, c: vec3f, d: f32, @align(32) e: f32, @size(20) f: u32, g: f32, @align(16) inner: Inner,
            turn: mat3x3f,
            /// Gloss. @default(0.25) @range(0, 3)
            h: f32,
            list: array<vec4f, 2> }
        @group(3) @binding(9) var<uniform> material: M;";
    let color = "material.a.z + material.b.x + material.c.y, material.d + material.e + f32(material.f), \
        material.g + f32(material.inner.k) + material.list[1].w, material.turn[2].z + material.turn[1].x + material.h";
    let sandbox = Sandbox::new(&[("a.wgsl", &shader(declarations, color))]);
    assert_eq!(sandbox.values(&["a.wgsl", "--size", "1x1"]).at(0, 0), [0.0, 0.0, 0.0, 1.25]);
    let values = "a=0,0,1 b=10,0,0 c=0,100,0 d=2 e=20 f=200 g=3 inner.k=-30 list=0,0,0,0,0,0,0,300 turn=0,0,0,4,0,0,0,0,40";
    let flags: Vec<_> = values.split(' ').map(|value| format!("--set=material.{value}")).collect();
    let call: Vec<_> =
        ["a.wgsl", "--size", "1x1"].into_iter().chain(flags.iter().map(String::as_str)).collect();
    assert_eq!(sandbox.values(&call).at(0, 0), [111.0, 222.0, 273.0, 44.25]);
    let list = sandbox.json(&["constants", "a.wgsl", "--json"]);
    let gloss =
        list.as_array().unwrap().iter().find(|field| field["name"] == "material.h").unwrap();
    assert_eq!(
        [&gloss["doc"], &gloss["range"], &gloss["line"]],
        [&json!("Gloss."), &json!([0.0, 3.0]), &json!(5)]
    );
    assert_holds(
        &sandbox.fails(&["check", "a.wgsl", "--set", "material.hh=1"]),
        &["did you mean `material.h`"],
    );
}

#[test]
fn the_manifest_gives_frame_values_to_an_engines_own_uniforms() {
    let sandbox = scene(
        "camera = { position = [0, 0, 5], target = [0, 0, 0], fov = 90, near = 1, far = 9 }
        [uniforms]
        view.view_proj = 'clip_from_world'
        view.eye = 'camera_position'
        'globals.seconds' = 'time'
        [textures]
        c.format = 'rgba32float'
        [[passes]]
        color = 'c'",
        &shader(
            "struct View { eye: vec4f, view_proj: mat4x4f, gain: f32 }  struct Globals { seconds: f32 }
            @group(0) @binding(0) var<uniform> view: View;  @group(0) @binding(0) var<uniform> globals: Globals;
            fn ndc() -> vec3f { let clip = view.view_proj * vec4f(2, 1, 1, 1); return clip.xyz / clip.w; }",
            "ndc().xz, view.eye.z + view.eye.w, globals.seconds * view.gain",
        ),
    );
    let texel =
        sandbox.values(&[".", "--size", "2x1", "--time", "3", "--set", "view.gain=2"]).at(0, 0);
    crate::support::assert_near(&texel, &[0.25, 27.0 / 32.0, 6.0, 6.0], 1e-5);
    assert_eq!(sandbox.json(&["constants", ".", "--json"]).as_array().unwrap().len(), 1);
    sandbox.edit("scene.toml", "near = 1,", "near = 1, reversed_z = true,");
    crate::support::assert_near(
        &sandbox.values(&[".", "--size", "2x1"]).at(0, 0)[1..2],
        &[5.0 / 32.0],
        1e-5,
    );
    sandbox.edit("scene.toml", "position = [0, 0, 5]", "kind = '2d', height = 8");
    crate::support::assert_near(
        &sandbox.values(&[".", "--size", "2x1"]).at(0, 0)[..1],
        &[0.25],
        1e-5,
    );
}
