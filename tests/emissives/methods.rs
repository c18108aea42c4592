//! One layered plane against a pair of planes for each layer.

use serde_json::Value as Json;

use crate::support::{Sandbox, read_png};

fn settings(method: u32, layers: u32) -> [String; 2] {
    [format!("--set=EMISSIVE_METHOD={method}"), format!("--set=LAYER_COUNT={layers}")]
}

#[test]
fn both_methods_give_the_same_picture() {
    // The figures' paths are followed around the whole loop.
    for (layers, frames) in [(2, 1), (4, 24), (64, 2)] {
        let sandbox = Sandbox::new(&[]);
        for method in [0, 1] {
            let [chosen, count] = settings(method, layers);
            let (file, range) = (format!("{method}-##.png"), format!("--frames=0..{frames}"));
            let scene = ["render", "emissives", "--size=320x180", "--fps=1"];
            sandbox.ok(&[&scene[..], &["-o", &file, &range, &chosen, &count]].concat());
        }
        for frame in 0..frames {
            let [layered, paired] = [0, 1]
                .map(|method| read_png(&sandbox.path(&format!("{method}-{frame:02}.png"))).texels);
            let pairs = layered.as_flattened().iter().zip(paired.as_flattened());
            let worst = pairs.map(|(a, b)| a.abs_diff(*b)).max().unwrap();
            assert!(worst <= 1, "{worst} with {layers} layers, on frame {frame}");
        }
    }
}

/// The names of a frame's passes and resources, its runs of passes, and its bytes of textures.
fn cost(method: u32, layers: u32) -> (Vec<Json>, u64, u64) {
    let [chosen, count] = settings(method, layers);
    let profile = Sandbox::new(&[]).json(&[
        "profile",
        "emissives",
        "--json",
        "--size=64x36",
        &chosen,
        &count,
    ]);
    let [passes, resources] = ["passes", "resources"].map(|key| profile[key].as_array().unwrap());
    let names = passes.iter().chain(resources).map(|each| each["name"].clone()).collect();
    let runs = passes.iter().map(|pass| pass["runs"].as_u64().unwrap()).sum();
    // The list of sprites is a buffer, which grows under either method.
    let textures = resources.iter().filter(|resource| resource["name"] != "sprites");
    (names, runs, textures.map(|texture| texture["bytes"].as_u64().unwrap()).sum())
}

#[test]
fn only_the_paired_method_takes_more_passes_and_targets_for_more_layers() {
    let layered = cost(0, 2);
    assert_eq!(layered, cost(0, 64));

    let [(paired, few_runs, few_bytes), (_, many_runs, many_bytes)] = [cost(1, 2), cost(1, 64)];
    assert_eq!(many_runs - few_runs, 62 * 3);
    assert_eq!(many_bytes - few_bytes, 62 * 2 * 320 * 180 * 8);

    for name in ["layer glows", "layer blockers", "layer masks", "glow_planes", "blocker_planes"] {
        assert!(paired.contains(&name.into()) && !layered.0.contains(&name.into()), "{name}");
    }
    assert!(!paired.contains(&"glows and blockers".into()));
}
