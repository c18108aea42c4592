//! The cost of passes and resources.

use serde_json::json;

use crate::harness::scene;
use crate::support::{Sandbox, assert_holds};

pub fn three_passes() -> Sandbox {
    scene(
        "[textures]
        table = { format = 'r32float', size = [16, 4], mips = 2 }
        unused.format = 'rgba8unorm'
        c.format = 'rgba16float'
        [[passes]]\nname = 'bake'\nfragment = 'flat'\ncolor = 'table'\nrepeat.mips = 'table'
        [[passes]]\nname = 'aside'\nfragment = 'flat'\ncolor = 'unused'
        [[passes]]\nname = 'show'\nfragment = 'show'\ncolor = 'c'",
        "@group(0) @binding(0) var table: texture_2d<f32>;
        @fragment fn flat() -> @location(0) vec4f { return vec4f(0.5); }
        @fragment fn show() -> @location(0) vec4f { return textureLoad(table, vec2i(), 0) + frame.time; }",
    )
}

#[test]
fn a_profile_has_the_passes_and_resources_that_the_target_needs() {
    let sandbox = three_passes();
    let profile = sandbox.json(&["profile", ".", "--size=10x10", "--json"]);
    let passes = profile["passes"].as_array().unwrap();
    let described: Vec<_> =
        passes.iter().map(|pass| json!([pass["name"], pass["runs"], pass["bake"]])).collect();
    assert_eq!(described, [json!(["bake", 2, true]), json!(["show", 1, false])]);
    assert!(passes.iter().all(|pass| pass["milliseconds"].is_f64()));
    assert_eq!(profile["milliseconds"], passes[1]["milliseconds"]);
    assert_eq!(
        profile["resources"],
        json!([{ "name": "table", "bytes": 320 }, { "name": "c", "bytes": 800 }])
    );
    let table = sandbox.ok(&["profile", ".", "--size=16x16", "--target=unused"]);
    assert_holds(&table, &["aside", "1.0 KiB"]);
    assert!(!table.contains("show"));
}
