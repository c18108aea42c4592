//! `check` as the gate of a project's CI.

use serde_json::{Value as Json, json};

use crate::harness::{scene, shader};
use crate::support::{Sandbox, assert_holds};

fn warnings(sandbox: &Sandbox, argument: &str) -> Json {
    let json = sandbox.json(&["check", argument, "--json"]);
    json["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["file"], it["line"]]))
        .collect()
}

#[test]
fn each_variant_is_compiled_and_a_branch_that_none_takes_is_named() {
    let sandbox = Sandbox::new(&[
        ("halflight.toml", "variants.low = { LOW = true, OTHER = 1 }"),
        (
            "a.wgsl",
            &shader(
                "#ifdef LOW\nconst K = 1.0;\n#else ifdef MOBILE\nconst K = oops;\n#else\nconst K = 3.0;\n#endif",
                "K",
            ),
        ),
        ("b.wesl", "@if(LOW) const K = 1;\n@if(MOBILE)\nconst L = 2;"),
        (
            "c.frag",
            "void main() {\n#ifdef LOW\ngl_FragColor = vec4(0);\n#endif\n#if MOBILE\ndiscard;\n#endif\n}",
        ),
    ]);
    assert_eq!(warnings(&sandbox, "."), json!([["a.wgsl", 3], ["b.wesl", 2], ["c.frag", 5]]));
    assert_holds(
        &sandbox.fails(&["check", "a.wgsl", "--deny-warnings"]),
        &["no set of defines compiled this branch"],
    );
    sandbox.edit("halflight.toml", "variants.low", "variants.phone = { MOBILE = 1 }\nvariants.low");
    assert_holds(&sandbox.fails(&["check", "a.wgsl"]), &["`oops`", "in the variant `phone`"]);
    sandbox.edit("a.wgsl", "oops", "2.0");
    sandbox.ok(&["check", ".", "a.wgsl", "--deny-warnings"]);
}

#[test]
fn needs_beyond_webgpu_s_defaults_are_warnings() {
    let sandbox = scene(
        "textures.c = { format = 'r32float', size = ['SIDE', 4] }\n[[passes]]\ndispatch.cover = 'c'",
        "const SIDE = 8192; const GROUP = 256;
        @group(0) @binding(0) var c: texture_storage_2d<r32float, write>;
        @compute @workgroup_size(GROUP) fn main(@builtin(global_invocation_id) id: vec3u) { textureStore(c, id.xy, vec4f(f32(id.x))); }",
    );
    sandbox.ok(&["check", ".", "--deny-warnings"]);
    sandbox.edit("main.wgsl", "f32(id.x)", "f32(subgroupAdd(id.x))");
    assert_holds(
        &sandbox.fails(&["check", ".", "--deny-warnings", "--set=SIDE=8193", "--set=GROUP=257"]),
        &[
            "`c` needs 8193 texels a side",
            "257 invocations in a workgroup, and WebGPU's default limit is 256",
            "needs subgroups",
            "Errors: 0",
        ],
    );
}
