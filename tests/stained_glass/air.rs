//! Light shafts. The air casts no shadow, so only the nearest depth keeps it from being tinted.

use crate::case::{Case, Path, TOLERANCE, height, over};
use crate::model::{BLUE, RED, Square};
use crate::support::assert_near;

#[test]
fn on_the_maps_air_is_clear_before_the_first_pane_and_has_both_colors_after_it() {
    let case = Case::floor().set("GLASS_CLARITY", 1).stack(0.0, &[RED, BLUE].map(Square::pane));
    let probes = [height(0) + 0.12, height(0) - 0.12, 1.0].map(|height| {
        let [x, y, z] = over(0.0, height);
        let point = format!("vec3f({x:?}, {y:?}, {z:?})");
        format!("$sun_in_air($lights.sun, {point}), $projector_in_air(1u, $lights.projectors[1], {point})")
    });
    let passed = case
        .eval(&format!("array({})", probes.join(", ")).replace('$', "stained_glass::shadows::"));
    let purple = [0.5, 0.25, 0.5];
    assert_near(&passed, &[[1.0; 3], [1.0; 3], purple, purple, purple, purple].concat(), TOLERANCE);
}

#[test]
fn shafts_take_the_color_of_the_glass_that_their_light_came_through() {
    // The camera is under the pane, and so is all the air that it sees.
    let case = Case::floor().eye([0.0, 1.5, 0.5]).stack(0.0, &[Square::pane(RED).side(40.0)]);
    let case = case.set("SUN_COLOR", [1, 1, 1]).set("SHAFT_STEPS", 8);
    let [maps, rays] = [Path::Maps, Path::Bvh]
        .map(|path| case.clone().by(path).values("shaft_samples").at(32, 10));
    assert_near(&[1, 2].map(|at| maps[at] / maps[0]), &[0.5 / 0.9; 2], TOLERANCE);
    assert_near(&[0, 1, 2].map(|at| rays[at] / maps[at]), &[1.0; 3], TOLERANCE);
}
