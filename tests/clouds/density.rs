//! The density model.

use crate::probe::{mean, probe};
use crate::support::{Sandbox, assert_near};

#[test]
fn each_type_has_its_own_height_band() {
    let edges =
        ["0.0", "0.5", "1.0"].map(|kind| format!("halflight::cloud::density::band_edges({kind})"));
    let gradients = ["0.01", "0.035", "0.07", "0.1"]
        .map(|height| format!("halflight::cloud::density::height_gradient({height}, 0.0)"));
    let expression = format!("array({}, vec4f({}))", edges.join(", "), gradients.join(", "));
    let expected = [
        [0.02, 0.05, 0.09, 0.11],
        [0.02, 0.2, 0.48, 0.625],
        [0.01, 0.0625, 0.78, 1.0],
        [0.0, 0.5, 1.0, 0.5],
    ];
    assert_near(&Sandbox::new(&[]).eval(&expression, &[]), expected.as_flattened(), 1e-5);
}

#[test]
fn erosion_only_takes_density_away() {
    let body = "
        let height = layer.base + layer.thickness * fract(pixel.x * 0.618);
        let point = vec3f(40000.0 * uv.x, height, 40000.0 * uv.y);
        let here = weather::weather_at(weather_map, tiling, layer, point.xz);
        let cheap = density::cheap_density(cloud_shape, tiling, layer, here, point);
        let full = density::full_density(cloud_shape, cloud_detail, tiling, layer, here, point);
        return vec4f(cheap, full, 0.0, 1.0);";
    let texels = probe(body, "256x256", &[]).texels;
    assert!(texels.iter().all(|&[cheap, full, ..]| 0.0 <= full && full <= cheap));
    assert!(mean(&texels, |&[cheap, full, ..]| f32::from(full < cheap)) > 0.02);
}

#[test]
fn more_coverage_never_lets_more_light_through() {
    // Each row is one place, and the slider rises along it, through the rain gate.
    let body = "
        layer.coverage = floor(pixel.x) / 40.0;
        let point = 40000.0 * vec3f(fract(pixel.y * 0.618), 0.0, uv.y);
        return vec4f(tap(layer, point, sun), march(layer, point, sun, 16u), 0.0, 1.0);";
    for row in probe(body, "41x500", &[]).texels.chunks(41) {
        for channel in 0..2 {
            assert!(row.is_sorted_by(|a, b| a[channel] >= b[channel]), "{row:?}");
            assert_eq!(row[0][channel], 1.0);
            assert!(row[40][channel] < 0.9, "{row:?}");
        }
    }
}
