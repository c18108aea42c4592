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

#[test]
fn after_a_code_edit_the_pass_that_it_changed_has_its_earlier_time() {
    let sandbox = three_passes();
    let live = crate::harness::Live::open(&sandbox, "scene.toml");
    live.session.cue(halflight_live::Cue::Measure(true));
    let passes = |status: &halflight_live::Status| {
        status.profile.iter().flat_map(|it| it.passes.clone()).collect::<Vec<_>>()
    };
    let before = passes(
        &live.until(|status| passes(status).get(1).is_some_and(|show| show.samples.len() > 3)),
    );
    assert!(before[0].samples.len() == 3 && before.iter().all(|pass| pass.before_edit.is_none()));
    sandbox.edit("main.wgsl", "+ frame.time", "+ sin(frame.time)");
    let after = passes(&live.until(|status| passes(status)[1].before_edit.is_some()));
    assert!(after[0].before_edit.is_none() && after[1].samples.len() > before[1].samples.len());
}
