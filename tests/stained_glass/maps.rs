//! What only the shadow-map path has: its textures, cascades, bias and tiles.

use crate::case::{Case, TOLERANCE, height, over};
use crate::model::{BLUE, RED, Square};
use crate::support::assert_near;

#[test]
fn glass_behind_a_wall_leaves_the_map_white_and_open_glass_marks_every_tile() {
    let case = Case::floor().set("SHADOW_MAP_SIZE", 128).set("SHADOW_DISTANCE", 16);
    let hidden = case.clone().stack(0.0, &[Square::wall().side(2.0), Square::pane(RED)]);
    assert!(hidden.values("translucency_color").texels.iter().all(|texel| *texel == [1.0; 4]));

    let open = case.stack(0.0, &[Square::pane(RED).side(2.0)]);
    let [color, depth] = ["translucency_color", "translucency_depth"].map(|name| open.values(name));
    let mut marked = [false; 6];
    for (at, (color, depth)) in color.texels.iter().zip(&depth.texels).enumerate() {
        let is_glass = depth[0] < 1.0;
        assert_near(&color[..3], if is_glass { &[0.9, 0.5, 0.5] } else { &[1.0; 3] }, TOLERANCE);
        marked[at / (384 * 128) * 3 + at % 384 / 128] |= is_glass;
    }
    assert_eq!(marked, [true; 6]);
}

#[test]
fn the_bias_keeps_glass_from_tinting_itself() {
    let case = Case::floor().stack(0.0, &[Square::pane(RED)]);
    let [x, y, z] = over(0.0, height(0));
    // Seen from below, as a window is from indoors.
    let surface = format!("vec3f({x:?}, {y:?}, {z:?}), vec3f(0, -1, 0)");
    let lights = format!(
        "array($sun_on_surface($lights.sun, {surface}), $projector_on_surface(0u, $lights.projectors[0], {surface}))"
    );
    let lights = lights.replace('$', "stained_glass::shadows::");
    assert_near(&case.eval(&lights), &[1.0; 6], 1e-4);
    let unbiased = case.set("SHADOW_BIAS", 0).eval(&lights);
    assert!(unbiased[1] < 0.95 && unbiased[4] < 0.95, "{unbiased:?}");
}

#[test]
fn filter_taps_stay_in_their_own_tile() {
    // The pane fills the second projector's tile, and the first, beside it, looks the other way.
    let lamp = |focus: f64| {
        serde_json::json!({
            "position": [0, 5, -2], "focus": [0, focus, -2], "color": [1, 1, 1],
            "intensity": 1, "angle": 20, "range": 20,
        })
    };
    let case = Case::floor()
        .stack(0.0, &[Square::pane(BLUE).side(4.0)])
        .set("PROJECTORS", [lamp(9.0), lamp(0.0)]);
    let edge = |tile, u| {
        format!(
            "halflight::shadow::atlas::filtered(shadow_depth, translucency_depth, translucency_color, \
             halflight::shadow::atlas::tile_of(shadow_depth, 3u, {tile}u), vec3f({u}, 0.5, 0.96))"
        )
    };
    let passed = case.eval(&format!("array({}, {})", edge(4, "1.0"), edge(5, "0.0")));
    assert_near(&passed, &[1.0, 1.0, 1.0, 0.5, 0.5, 0.9], TOLERANCE);
}

#[test]
fn cascades_keep_their_size_and_move_by_whole_texels() {
    let sun = "stained_glass::shadows::lights.sun";
    let squares = |eye| {
        Case::floor()
            .eye(eye)
            .eval(&format!("array({sun}.half_width, {sun}.center_x, {sun}.center_y)"))
    };
    let [before, after] = [[0.0, 4.0, 4.0], [1.37, 3.1, -2.9]].map(squares);
    assert_eq!(before[..4], after[..4]);
    for at in 4..12 {
        let texels = (after[at] - before[at]) / (2.0 * before[at % 4] / 512.0);
        assert!(texels.abs() > 0.5 && (texels - texels.round()).abs() < 1e-3, "{texels}");
    }
}

#[test]
fn a_color_holds_across_all_four_cascades_and_fades_out_after_the_last() {
    let sun = "stained_glass::shadows::lights.sun";
    // Looking along the light centres every cascade on the origin.
    let case = Case::floor().eye(over(0.0, 4.0)).stack(0.0, &[Square::pane(RED).side(60.0)]);
    // Inside each cascade and half way through its fade, and then past them all.
    let places = (0..4).flat_map(|index| [(index, 0.8), (index, 0.94)]).chain([(3, 1.1)]);
    let probe = |(index, share)| {
        let point = format!("vec3f({share} * {sun}.half_width[{index}], 0, 0)");
        format!(
            "vec4f(stained_glass::shadows::sun_on_surface({sun}, {point}, vec3f(0, 1, 0)), \
             halflight::shadow::cascades::level({sun}, {point}))"
        )
    };
    let probes = case.eval(&format!("array({})", Vec::from_iter(places.map(probe)).join(", ")));
    for (index, probe) in probes.chunks(4).enumerate() {
        let level = 0.5 * index as f64;
        let faded = (level - 3.0).max(0.0);
        assert_near(&probe[3..], &[level], 1e-3);
        assert_near(&probe[..3], &[0.9, 0.5, 0.5].map(|c| c + faded * (1.0 - c)), TOLERANCE);
    }
}
