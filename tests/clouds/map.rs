//! The marched shadow map.

use serde_json::json;

use crate::probe::{mean, paint, probe, probe_scene};
use crate::support::{Pixels, Sandbox};

const MAP: [&str; 3] = ["./probe", "--target", "cloud_shadow_map"];

fn map_scene() -> Sandbox {
    probe_scene("return vec4f();")
}

/// Each texel has a coarse march and a fine one, under a sky that is neither clear nor closed.
#[track_caller]
fn assert_close(texels: &[[f32; 4]], case: impl std::fmt::Debug) {
    let error = mean(texels, |[coarse, fine, ..]| (coarse - fine).abs());
    let light = mean(texels, |texel| texel[1]);
    assert!(error < 0.05 && (0.1..0.9).contains(&light), "{case:?}: {error}, {light}");
}

#[test]
fn the_map_follows_the_camera_by_whole_texels() {
    // The camera projects 300 m along x, so its cell runs from 4 to 20 in x and 0 to 16 in z.
    let map_from = |x: f64, z: f64| -> Pixels<f32> {
        let preset = json!({
            "version": 1,
            "constants": { "halflight::sky::SUN_DIRECTION": [0.6, 0.8, 0] },
            "camera": { "position": [x, 1100, z], "target": [0, 0, -3000] },
        });
        let sandbox = map_scene();
        sandbox.write("view.json", preset.to_string());
        sandbox.values(&[&MAP[..], &["--preset", "view.json"]].concat())
    };
    let [start, nudged, moved] = [map_from(5.0, 1.0), map_from(19.0, 15.0), map_from(21.0, 1.0)];
    assert_eq!((start.width, start.height), (512, 512));
    assert!(start.texels == nudged.texels);
    assert!(start.texels != moved.texels);
    assert!((0..512).all(|y| (0..511).all(|x| moved.at(x, y) == start.at(x + 1, y))));
}

#[test]
fn in_tap_mode_the_map_is_never_rendered_and_reads_one() {
    let flags = ["--set=CLOUD_SHADOW_MODE=tap", "--set=SKY_COVERAGE=1"];
    let map = map_scene().values(&[&MAP[..], &flags].concat());
    assert!(map.texels.iter().all(|texel| texel[0] == 1.0));
}

#[test]
fn the_map_is_close_to_a_fine_even_march_through_the_whole_layer() {
    let body = "
        // Every eighth texel.
        let texel = floor(pixel.xy) * 8.0;
        let fine = fine_march(layer, under_box(layer, sun, (texel + 0.5) / 512.0), sun);
        return vec4f(textureLoad(cloud_shadow_map, vec2i(texel), 0).r, fine, 0.0, 1.0);";
    for flags in [&[][..], &["--set=CLOUD_TYPE_BIAS=1", "--set=SKY_COVERAGE=0.6"]] {
        assert_close(&probe(body, "64x64", flags).texels, flags);
    }
}

#[test]
fn its_march_is_as_close_at_other_coverages_and_types() {
    let skies = [(0.7, -1.0), (0.8, 0.0), (0.65, 0.5), (0.5, 1.0), (0.65, 1.0)];
    let list = skies.map(|sky| format!("vec2f{sky:?}")).join(", ");
    let body = format!(
        "
        let sky = array({list})[u32(pixel.y) / 64u];
        layer.coverage = sky.x;
        layer.type_bias = sky.y;
        let point = under_box(layer, sun, (floor(pixel.xy) % 64.0 * 8.0 + 0.5) / 512.0);
        let coarse = march(layer, point, sun, shadow_map::CLOUD_SHADOW_STEPS);
        return vec4f(coarse, fine_march(layer, point, sun), 0.0, 1.0);"
    );
    let texels = probe(&body, &format!("64x{}", 64 * skies.len()), &[]).texels;
    texels.chunks(64 * 64).zip(skies).for_each(|(block, sky)| assert_close(block, sky));
}

#[test]
fn an_image_replaces_the_weather_map() {
    let sandbox = map_scene();
    paint(&sandbox, "east.png", |x, _| [if x < 16 { 0 } else { 255 }, 0, 255]);
    let flags =
        ["--asset=weather_map=east.png", "--set=WEATHER_CENTER=0,0", "--set=SUN_DIRECTION=0,1,0"];
    let map = sandbox.values(&[&MAP[..], &flags].concat());
    assert!((0..512).all(|y| map.at(100, y)[0] == 1.0 && map.at(400, y)[0] < 0.01));
}
