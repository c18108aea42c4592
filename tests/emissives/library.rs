//! The library's functions by themselves.

use crate::support::{assert_near, eval_all};

/// Evaluates expressions of one type, in which `@` stands for `halflight::emissive::`.
fn eval(expressions: &[&str], flags: &[&str]) -> Vec<f64> {
    eval_all(&[expressions.join(", ").replace("@", "halflight::emissive::")], flags)
}

#[test]
fn the_mask_takes_the_light_from_dark_to_full() {
    let planes = [
        "@EMPTY_PLANE",
        "@over(@emissive(1.0, 1.0), @EMPTY_PLANE)",
        "@over(@blocker(0.5), @over(@emissive(1.0, 1.0), @EMPTY_PLANE))",
        "@over(@emissive(0.5, 1.0), @over(@emissive(1.0, 1.0), @EMPTY_PLANE))",
        "vec4f(0.9, 0.3, 0.0, 1.0)",
    ];
    let shaded =
        planes.map(|plane| format!("@composite(vec3f(0.8), vec3f(0.1, 1.0, 0.0), @mask({plane}))"));
    let expected =
        [[0.08, 0.8, 0.0], [0.8; 3], [0.44, 0.8, 0.4], [0.44, 0.8, 0.4], [0.368, 0.8, 0.32]];
    assert_near(&eval(&shaded.each_ref().map(String::as_str), &[]), expected.as_flattened(), 1e-6);
}

#[test]
fn a_colour_matrix_mixes_four_inputs_and_a_constant() {
    let filtered = "halflight::color_matrix::apply_matrix(halflight::color_matrix::ColorMatrix(\
        vec4f(1, 2, 3, 4), vec4f(5, 6, 7, 8), vec4f(9, 0, 1, 2), vec4f(3, 4, 5, 6), vec4f(0.5, 0, 0, -1)\
        ), vec4f(1, 10, 100, 1000))";
    assert_eq!(eval(&[filtered], &[]), [3951.5, 4062.0, 5173.0, 6283.0]);
}

#[test]
fn the_colours_and_the_matrix_decide_what_glows() {
    let masks = ["@mask(@emissive(0.5, 1.0))", "@mask(@blocker(1.0))"];
    let colours = ["--set=EMISSIVE_COLOR=1,0,0", "--set=BLOCKER_COLOR=0,1,0"];
    assert_near(&eval(&masks, &colours), &[1.0 / 6.0, 1.0 / 3.0], 1e-6);

    let red_only = r#"--set=EMISSIVE_MATRIX={"red": [0, 0, 0, 1], "green": [0, 0, 0, 0],
        "blue": [0, 0, 0, 0], "alpha": [0, 0, 0, 0], "offset": [0, 0, 0, 0]}"#;
    assert_near(&eval(&masks, &[colours[0], colours[1], red_only]), &[0.5, 0.0], 1e-6);
}
