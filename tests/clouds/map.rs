//! The marched shadow map.

use serde_json::json;

use crate::probe::{mean, paint, probe};
use crate::support::{Pixels, Sandbox};

const MAP: [&str; 3] = ["clouds", "--target", "cloud_shadow_map"];

#[test]
fn the_map_follows_the_camera_by_whole_texels() {
    // The camera projects 300 m along x, so its cell runs from 4 to 20 in x and 0 to 16 in z.
    let map_from = |x: f64, z: f64| -> Pixels<f32> {
        let preset = json!({
            "version": 1,
            "constants": { "halflight::sky::SUN_DIRECTION": [0.6, 0.8, 0] },
            "camera": { "position": [x, 1100, z], "target": [0, 0, -3000] },
        });
        let sandbox = Sandbox::new(&[("view.json", &preset.to_string())]);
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
    let map = Sandbox::new(&[]).values(&[&MAP[..], &flags].concat());
    assert!(map.texels.iter().all(|texel| texel[0] == 1.0));
}

#[test]
fn the_map_is_close_to_a_fine_even_march_through_the_whole_layer() {
    let body = "
        // Every eighth texel, and the same ray at 256 steps.
        let texel = floor(pixel.xy) * 8.0;
        let point = under_box(layer, sun, (texel + 0.5) / 512.0);
        var sum = 0.0;
        for (var index = 0.5; index < 256.0; index += 1.0) {
            let at = point + sun * (layer.base + layer.thickness * index / 256.0) / sun.y;
            let here = weather::weather_at(weather_map, tiling, layer, at.xz);
            sum += density::full_density(cloud_shape, cloud_detail, tiling, layer, here, at);
        }
        let fine = exp(-density::CLOUD_EXTINCTION * sum / 256.0 * layer.thickness / sun.y);
        return vec4f(textureLoad(cloud_shadow_map, vec2i(texel), 0).r, fine, 0.0, 1.0);";
    for flags in [
        &[][..],
        &["--set=CLOUD_TYPE_BIAS=-1", "--set=SKY_COVERAGE=0.7"],
        &["--set=CLOUD_TYPE_BIAS=1"],
        &["--set=CLOUD_TYPE_BIAS=1", "--set=SKY_COVERAGE=0.6"],
        &["--set=SKY_COVERAGE=0.8"],
    ] {
        let texels = probe(body, "64x64", flags).texels;
        let error = mean(&texels, |[map, fine, ..]| (map - fine).abs());
        let light = mean(&texels, |texel| texel[1]);
        assert!(error < 0.05 && (0.1..0.9).contains(&light), "{flags:?}: {error}, {light}");
    }
}

#[test]
fn an_image_replaces_the_weather_map() {
    let sandbox = Sandbox::new(&[]);
    paint(&sandbox, "east.png", |x, _| [if x < 16 { 0 } else { 255 }, 0, 255]);
    let flags =
        ["--asset=weather_map=east.png", "--set=WEATHER_CENTER=0,0", "--set=SUN_DIRECTION=0,1,0"];
    let map = sandbox.values(&[&MAP[..], &flags].concat());
    assert!((0..512).all(|y| map.at(100, y)[0] == 1.0 && map.at(400, y)[0] < 0.01));
}
