//! A vertex's light, read from the scene's own table.

use crate::support::{assert_near, eval_all};

const UP: u32 = 5;
const LEFT: u32 = 32;
const FORWARD: u32 = 52;
const BACK: u32 = 143;

/// The light, times 256, for each list of `directions`, `angles` and `offset`.
fn lights(arguments: &[String], flags: &[&str]) -> Vec<f64> {
    let call = |rest| format!("256.0 * halflight::vertex_light::vertex_light(light_table, {rest})");
    let calls: Vec<_> = arguments.iter().map(call).collect();
    let flags = [&["--scene=vertex-light", "--size=16x9", "--set=SHOW_SKIN=false"], flags].concat();
    eval_all(&calls, &flags)
}

fn turned(direction: u32, pitch: i32, yaw: i32) -> String {
    format!("vec3f({direction}, {direction}, 0), vec2f({pitch}, {yaw}), vec2f(0)")
}

#[test]
fn a_model_s_yaw_moves_along_a_row_and_wraps() {
    let yaws = [0, 90, 180, 270, -360, -270, -180, -90, 360, 450, 900, 3870];
    let found = lights(&yaws.map(|yaw| turned(UP, 0, yaw)), &[]);
    assert_eq!(found, [255.0, 83.0, 132.0, 255.0].repeat(3));
}

#[test]
fn a_cell_is_cut_toward_zero_after_the_angle_and_the_offset_are_added() {
    let calls = [
        format!("{FORWARD}u, vec2f(-2, 2), vec2f(0)"),
        format!("{UP}u, vec2f(-2, -90), vec2f(0, 450)"),
        format!("{BACK}u, vec2f(400, 0), vec2f(-40, 45)"),
    ];
    let calls = calls.map(|call| format!("halflight::vertex_light::table_cell({call})"));
    let cells = eval_all(&calls, &[]);
    assert_eq!(cells, [255.0, 1.0, 62.0, 0.0, 0.0, 160.0]);
}

#[test]
fn the_lights_of_two_frames_blend_linearly() {
    let blend = format!("vec3f({FORWARD}, {BACK}, 0.25), vec2f(0), vec2f(0)");
    assert_near(&lights(&[blend], &[]), &[0.8759765625 * 256.0], 1e-4);
}

#[test]
fn the_offset_puts_the_full_light_on_the_side_of_the_lamp() {
    let lamp = "halflight::vertex_light::offset_toward(vec3f(0, 3, 0))";
    let cases = [(LEFT, 0), (FORWARD, 90), (FORWARD, -90)].map(|(direction, yaw)| {
        format!("vec3f({direction}, {direction}, 0), vec2f(0, {yaw}), {lamp}")
    });
    let levels = ["--set=VL_LOWCUT=0", "--set=VL_HIGHCUT=256", "--set=VL_PITCH=20"];
    for mode in ["--set=VL_TRUE_DIRECTION=false", "--set=VL_TRUE_DIRECTION=true"] {
        let found = lights(&cases, &[&levels[..], &[mode]].concat());
        assert_eq!(found, [190.0, 190.0, 63.0], "{mode}");
    }
}

#[test]
fn a_true_direction_lights_the_turned_normal() {
    let cases =
        [turned(UP, 0, 0), turned(UP, 0, 90), turned(FORWARD, 90, 10), turned(LEFT, 0, -30)];
    let flags = ["--set=VL_TRUE_DIRECTION=true", "--set=VL_PITCH=-30", "--set=VL_YAW=-120"];
    // The cosines are −½ three times over, and −√¾.
    assert_eq!(lights(&cases, &flags), [132.0, 132.0, 132.0, 45.0]);
}
