//! The rain gate.

use crate::picture::render;
use crate::probe::paint;
use crate::support::{Sandbox, assert_near, eval_all};

#[test]
fn the_slider_gates_the_rain() {
    let cases = [
        "1.0, 1.0, 0.3",
        "1.0, 1.0, 0.7",
        "1.0, 1.0, 0.725",
        "1.0, 1.0, 0.75",
        "1.0, 1.0, 0.8",
        // Past the gate, either the map's rain or a storm will do.
        "0.0, 0.925, 1.0",
        "0.25, 0.0, 1.0",
        "0.0, 0.85, 1.0",
    ];
    let calls = cases.map(|case| format!("halflight::cloud::weather::precipitation({case})"));
    let values = eval_all(&calls, &[]);
    assert_near(&values, &[0.0, 0.0, 0.15625, 0.5, 1.0, 0.5, 0.25, 0.0], 1e-5);
}

#[test]
fn a_map_full_of_rain_changes_nothing_until_the_gate_opens() {
    let sandbox = Sandbox::new(&[]);
    for (name, rain) in [("dry.png", 0), ("wet.png", 255)] {
        paint(&sandbox, name, |x, y| [if (x + y) % 4 < 2 { 110 } else { 0 }, rain, 128]);
    }
    let pair = |target, flags: &[&str]| {
        ["--asset=weather_map=dry.png", "--asset=weather_map=wet.png"]
            .map(|asset| render(&sandbox, target, &[flags, &[asset]].concat()))
    };
    let [dry, wet] = pair("picture", &["--set=SKY_COVERAGE=0.6"]);
    assert!(dry == wet);

    // With the gate under the slider, the same map rains, and closes the sky and the shadow.
    let open =
        ["--set=SKY_COVERAGE=0.6", "--set=RAIN_COVERAGE_START=0.4", "--set=RAIN_COVERAGE_FULL=0.5"];
    let total = |texels: &[[f32; 4]], at: usize| texels.iter().map(|texel| texel[at]).sum::<f32>();
    let [dry, wet] = pair("rain", &open);
    assert!(total(&dry, 0) == 0.0 && total(&wet, 0) > 1.0);
    let [dry, wet] = pair("clouds", &open);
    assert!(total(&wet, 3) > 1.02 * total(&dry, 3));
    let [dry, wet] = pair("cloud_shadow_map", &open);
    assert!(total(&wet, 0) < 0.1 * total(&dry, 0));
}
