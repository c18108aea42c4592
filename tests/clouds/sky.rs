//! The clear sky.

use crate::support::eval_all;

#[test]
fn the_day_dims_and_reddens_until_the_moon_takes_over() {
    let heights = ["1.0", "0.3", "0.03", "-0.06", "-0.5"];
    let days = heights.map(|y| {
        let day = format!("halflight::sky::daylight(vec3f(sqrt(1.0 - {y} * {y}), {y}, 0.0), 0.0)");
        let ambient = format!("halflight::sky::ambient_light({day}, vec3f(0.0, 1.0, 0.0))");
        format!("vec4f({day}.light.rb, {day}.to_light.y, {ambient}.b)")
    });
    let values = eval_all(&days, &[]);
    let (days, _) = values.as_chunks::<4>();
    assert!(days.is_sorted_by(|a, b| a[3] > b[3] && b[3] > 0.0), "{days:?}");
    assert!(days[..3].is_sorted_by(|a, b| a[0] > b[0] && a[1] / a[0] > b[1] / b[0]), "{days:?}");
    // No shadow jumps at the handover, since there is no light to cast one.
    assert!(days[3][0] < 1e-4 && days[3][1] < 1e-4);
    let [red, blue, height, _] = days[4];
    assert!(blue > red && red > 0.0 && height > 0.0);
}
