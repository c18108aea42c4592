//! The functions of `halflight::shadow::translucency`.

use crate::support::{assert_near, eval_all};

fn eval(calls: &[String], flags: &[&str]) -> Vec<f64> {
    eval_all(&[calls.join(", ").replace('$', "halflight::shadow::translucency::")], flags)
}

#[test]
fn a_layer_mixes_white_with_its_color_and_lookup_tints_only_what_is_deeper() {
    let calls = [
        "$layer(vec3f(1, 0, 0), 0.5)",
        "$lookup(1.0, 0.6, 0.5, vec3f(1, 0.5, 0.25))",
        "$lookup(0.5, 0.6, 0.5, vec3f(1, 0.5, 0.25))",
        "$lookup(1.0, 0.5, 0.5, vec3f(1, 0.5, 0.25))",
        "$lookup(0.0, 0.4, 0.5, vec3f(1, 0.5, 0.25))",
    ];
    let expected = [[1.0, 0.5, 0.5], [1.0, 0.5, 0.25], [0.5, 0.25, 0.125], [1.0; 3], [0.0; 3]];
    assert_near(&eval(&calls.map(String::from), &[]), expected.as_flattened(), 1e-6);
}

#[test]
fn more_alpha_is_darker_in_every_channel_of_every_color() {
    let colors = ["1, 1, 1", "1, 0, 0", "0, 1, 0", "0.2, 0.4, 1", "0, 0, 0", "4, 4, 4"];
    let ramp = |color| {
        (0..5).map(move |step| format!("$layer($caster_color(vec3f({color})), {step}.0 / 4.0)"))
    };
    let calls: Vec<_> = colors.into_iter().flat_map(ramp).collect();
    for flags in [&[][..], &["--set=SATURATION_BOOST=2"]] {
        for ramp in eval(&calls, flags).chunks(15) {
            assert_near(&ramp[..3], &[1.0; 3], 0.0);
            assert!((3..15).all(|at| (0.0..ramp[at - 3] - 0.04).contains(&ramp[at])), "{ramp:?}");
        }
    }
}
