//! A game's repository, set up by `init`, whose lone shaders are drawn by a host.

use crate::support::{Sandbox, assert_holds, assert_near};

/// A game that depends on a stand-in for Bevy, which has the few modules that a material imports.
fn game() -> Sandbox {
    let package = |name: &str, rest: &str| {
        format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n{rest}")
    };
    Sandbox::new(&[
        ("game/Cargo.toml", &package("game", "[dependencies]\nbevy.path = '../engine'\nother.path = '../other'")),
        ("game/src/main.rs", ""),
        ("other/Cargo.toml", &package("other", "")),
        ("other/src/lib.rs", ""),
        ("other/src/test.wgsl", ""),
        ("engine/Cargo.toml", &package("bevy", "")),
        ("engine/src/lib.rs", ""),
        ("engine/src/dummy.wgsl", "#define_import_path bevy_pbr::forward_io"),
("engine/src/io.wgsl", "#define_import_path bevy_pbr::forward_io
            struct VertexOutput { @builtin(position) position: vec4f, @location(1) world_normal: vec3f,
            #ifdef VERTEX_UVS_A
            @location(2) uv: vec2f,
            #endif
            }"),
        ("engine/src/view.wgsl", "#define_import_path bevy_pbr::mesh_view_bindings
            struct View { world_position: vec3f, viewport: vec4f }
            struct Globals { time: f32 }
            @group(0) @binding(0) var<uniform> view: View;
            @group(0) @binding(11) var<uniform> globals: Globals;"),
        ("game/assets/shaders/gain.wgsl", "const GAIN = 2.0;"),
        ("game/assets/shaders/skin.wgsl", "#import bevy_pbr::{forward_io::VertexOutput, mesh_view_bindings::{globals, view}}
            #import \"shaders/gain.wgsl\"::GAIN
            struct Skin { tint: vec4f }
            @group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> material: Skin;
            @fragment fn fragment(in: VertexOutput) -> @location(0) vec4f {
                let facing = dot(normalize(in.world_normal), normalize(view.world_position - vec3f(0.0, 1.0, 0.0)));
                return material.tint * vec4f(facing, GAIN * globals.time, view.viewport.z + 0.0 * in.uv.x, 1.0);
            }"),
    ])
}

#[test]
fn a_material_draws_unedited_after_init_and_nothing_is_written_under_assets() {
    let (sandbox, shader) = (game(), "game/assets/shaders/skin.wgsl");
    sandbox.ok(&["init", "game/src"]);
    let text = sandbox.read("game/halflight.toml");
    assert_holds(&text, &["\"assets\"", "engine/src\"", "host = \"bevy\""]);
    assert!(!text.contains("other"));
    assert_holds(&sandbox.fails(&["init", "game"]), &["exists already"]);
    sandbox.ok(&["check", shader, "--deny-warnings"]);

    let middle = |scene: &str, flags: &[&str]| {
        sandbox.values(&[&[scene, "--size=33x33", "--time=1.5"], flags].concat()).at(16, 16)
    };
    assert_near(&middle(shader, &[]), &[1.0, 3.0, 33.0, 1.0], 0.01);
    sandbox.ok(&["preset", "save", shader, "half", "--set=material.tint=0.5,0.5,0.5,1"]);
    sandbox.ok(&[
        "capture",
        shader,
        "--preset=half",
        "--include-outside",
        "--size=8x8",
        "-o=a.zip",
    ]);
    sandbox.ok(&["new", "copy", "--from=a.zip"]);
    sandbox.ok(&["export", shader, "--preset=half", "--to=wgsl", "-o=out"]);
    for scene in ["a.zip", "copy", "out"] {
        assert_near(&middle(scene, &[]), &[0.5, 1.5, 16.5, 1.0], 0.01);
    }
    sandbox.write("game/own.wgsl", "struct V { @builtin(position) at: vec4f, @location(0) own: vec4f }
        @vertex fn vertex(@location(0) position: vec3f) -> V { return V(vec4f(position.x, position.y - 1.0, 0.5, 1.0), vec4f(7.0)); }
        @fragment fn fragment(in: V) -> @location(0) vec4f { return vec4f(in.own.rgb, 1.0); }");
    assert_near(&middle("game/own.wgsl", &[]), &[7.0, 7.0, 7.0, 1.0], 0.01);
    let count = |folder: &str| sandbox.path(folder).read_dir().unwrap().count();
    assert_eq!([count("game/assets"), count("game/assets/shaders")], [1, 2]);
}

#[test]
fn a_project_s_own_manifest_can_be_the_host() {
    let sandbox = Sandbox::new(&[
        ("halflight.toml", "host = 'rig/host.toml'"),
        (
            "rig/host.toml",
            "version = 1\ntextures.c.format = 'rgba32float'\nuniforms.clock = 'time'\nconstants = { '*' = 3, GONE = 1 }\n[[passes]]\nshader = '*'\ncolor = 'c'",
        ),
        (
            "a.frag",
            "uniform float clock, gain;\nvoid main() { gl_FragColor = vec4(clock * gain); }",
        ),
    ]);
    assert_eq!(sandbox.values(&["a.frag", "--size=1x1", "--time=2"]).at(0, 0), [6.0; 4]);
    sandbox.write("halflight.toml", "host = 'bevvy'");
    assert_holds(&sandbox.fails(&["check", "a.frag"]), &["`bevvy`", "neither"]);
}
