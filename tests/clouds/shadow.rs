//! The factor that a receiver gets from the map and the tap.

use crate::probe::{mean, probe};

#[test]
fn the_factor_is_within_zero_and_one_for_every_sun() {
    // Row 32 is the horizon itself, and the first and last are straight down and up.
    let body = "
        let rise = floor(pixel.y) / 32.0 - 1.0;
        let around = vec2f(cos(pixel.x), sin(pixel.x)) * sqrt(1.0 - rise * rise);
        sun = vec3f(around.x, rise, around.y);
        let point = vec3f(200.0 * pixel.x - 6000.0, 700.0 * (floor(pixel.x) % 8.0), 0.0);
        return vec4f(factor(layer, point, sun), march(layer, point, sun, 16u), 0.0, 1.0);";
    let texels = probe(body, "64x65", &[]).texels;
    assert!(texels.as_flattened().iter().all(|value| (0.0..=1.0).contains(value)));
    assert!(texels.iter().any(|texel| texel[0] < 0.5));
}

#[test]
fn the_map_gives_way_to_the_tap_with_no_step_at_the_border() {
    // Twice the box's side; then, a tenth of a texel inside each of its four edges.
    let body = "
        let point = under_box(layer, sun, 2.0 * uv - 0.5);
        let map = textureSampleLevel(cloud_shadow_map, bilinear, 2.0 * uv - 0.5, 0.0).r;
        let edge = vec2f(select(0.0002, 0.9998, uv.x > 0.5), uv.y);
        let rim = under_box(layer, sun, select(edge, edge.yx, u32(pixel.x) % 2u == 0u));
        let jump = factor(layer, rim, sun) - tap(layer, rim, sun);
        return vec4f(factor(layer, point, sun), tap(layer, point, sun), map, jump);";
    let values = probe(body, "128x128", &["--set=SKY_COVERAGE=0.6"]);
    let mut disagreements = 0;
    for (x, y) in (0..128).flat_map(|y| (0..128).map(move |x| (x, y))) {
        let [factor, tap, map, jump] = values.at(x, y);
        assert!(jump.abs() < 1e-3, "{jump} at {x}, {y}");
        if !(32..96).contains(&x) || !(32..96).contains(&y) {
            assert!((factor - tap).abs() < 1e-6, "{factor} is not {tap} at {x}, {y}");
        } else if (42..86).contains(&x) && (42..86).contains(&y) {
            assert!((factor - map).abs() < 5e-3, "{factor} is not {map} at {x}, {y}");
            disagreements += usize::from((tap - map).abs() > 0.2);
        }
    }
    assert!(disagreements > 50, "the tap is too like the map to tell them apart");
}

#[test]
fn over_the_box_the_tap_is_as_dark_as_the_map() {
    // Three coverages, each under the opening sky and three others that the wind brings.
    let body = "
        let block = u32(pixel.y) / 64u;
        layer.coverage = array(0.3, 0.5, 0.8)[block % 3u];
        layer.drift += f32(block / 3u) * vec2f(9000.0, 3000.0);
        let point = under_box(layer, sun, fract(pixel.xy / 64.0));
        let map = march(layer, point, sun, shadow_map::CLOUD_SHADOW_STEPS);
        return vec4f(tap(layer, point, sun), map, 0.0, 1.0);";
    let texels = probe(body, "64x768", &[]).texels;
    let means: Vec<_> = texels
        .chunks(64 * 64)
        .map(|block| [0, 1].map(|at| mean(block, |texel| texel[at])))
        .collect();
    assert!(means.iter().all(|[tap, map]| (tap - map).abs() < 0.1), "{means:?}");
    assert!(means[0][1] > means[1][1] + 0.05 && means[1][1] > means[2][1] + 0.3, "{means:?}");
}

#[test]
fn a_receiver_in_the_layer_has_only_the_cloud_above_it() {
    let body = "
        let ground = under_box(layer, sun, 0.25 + 0.5 * uv);
        let low = ground + sun * (layer.base + 0.1 * layer.thickness) / sun.y;
        let high = ground + sun * (layer.base + 0.8 * layer.thickness) / sun.y;
        let above = ground + sun * (layer.base + 1.001 * layer.thickness) / sun.y;
        let inside = vec2f(factor(layer, low, sun), factor(layer, high, sun));
        return vec4f(inside, factor(layer, above, sun), tap(layer, high, sun));";
    let texels =
        probe(body, "32x32", &["--set=SKY_COVERAGE=0.8", "--set=CLOUD_TYPE_BIAS=1"]).texels;
    assert!(texels.iter().all(|&[_, high, above, tap]| (high - tap).abs() < 1e-6 && above == 1.0));
    let [low, high] = [0, 1].map(|at| mean(&texels, |texel| texel[at]));
    assert!(low + 0.1 < high && high < 0.9, "{low}, {high}");
}
