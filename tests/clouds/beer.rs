//! Beer's law, and the projection onto the layer.

use crate::support::{assert_near, eval_all};

#[test]
fn a_lower_sun_crosses_more_cloud() {
    let calls = ["1.0", "sin(radians(45.0))", "0.5"].map(|height| {
        format!("halflight::cloud::beer::transmittance(0.5, 0.002, 1000.0, {height})")
    });
    let values = eval_all(&calls, &[]);
    assert_near(&values, &[0.36788, 0.24312, 0.13534], 1e-5);
}

#[test]
fn a_sun_on_or_under_the_horizon_is_clamped() {
    let call = |density, height| {
        format!("halflight::cloud::beer::transmittance({density:?}, 0.1, 1.0, {height:?})")
    };
    let calls = [call(0.5, 0.0), call(0.5, -1e-9), call(0.5, -1.0), call(0.0, 0.0)];
    let values = eval_all(&calls, &[]);
    assert_near(&values, &[0.36788, 0.36788, 0.36788, 1.0], 1e-5);
}

#[test]
fn a_receiver_projects_toward_the_sun() {
    let call = |point, sun| {
        format!(
            "halflight::cloud::beer::project_to_height(vec3f({point}), normalize(vec3f({sun})), 1500.0)"
        )
    };
    let calls =
        [call("0", "1, 1, 0"), call("0", "0, 1, -sqrt(3.0)"), call("10, 500, 20", "1, 1, 0")];
    let values = eval_all(&calls, &[]);
    assert_near(&values, &[1500.0, 0.0, 0.0, -2598.08, 1010.0, 20.0], 0.01);
}
