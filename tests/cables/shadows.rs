//! The shadow conventions.

use serde_json::json;

use crate::case::{Case, cable};
use crate::support::{Sandbox, assert_near};

const CONVENTIONS: [&str; 4] = ["recoil", "webgpu", "opengl", "reversed"];

#[test]
fn recoil_casts_the_centre_to_the_origin_where_the_bare_product_gives_a_corner() {
    let (recoil, centre) = ("halflight::shadow::recoil", "vec3f(30.0, 5.0, -70.0)");
    let light = format!("halflight::shadow::webgpu::light_view(vec3f(1.0, 2.0, 3.0), {centre})");
    let view = format!("{recoil}::scaled_view({light}, vec3f(100.0))");
    let projection = format!("{recoil}::cube_projection()");
    let eval = |expression: String| Sandbox::new(&[]).eval(&expression, &[]);

    let cast = eval(format!("{recoil}::cast_clip({view}, {projection}, {centre})"));
    assert_near(&cast, &[0.0, 0.0, 0.5, 1.0], 1e-5);
    assert_near(&eval(format!("{recoil}::receive_coords({view}, {centre})")), &[0.5; 3], 1e-5);
    let bare = eval(format!("{recoil}::bare_product_clip({view}, {projection}, {centre})"));
    assert_near(&bare, &[-1.0, -1.0, 0.5, 1.0], 1e-5);
}

/// A small flat patch of cable under a slanting sun, and the middle of it.
fn patch() -> (Case, [f64; 3]) {
    let case = Case::level(&[cable([17.0, -14.0], [23.0, -14.0])]).set(json!({
        "TENT_HEIGHT_FACTOR": 0, "SUN_DIRECTION": [-0.5, 0.7, 0.3], "SHADOW_RADIUS": 64,
    }));
    (case, [20.0, 0.4, -14.0])
}

/// The middle of all that is drawn in a shadow map, in texels.
fn centroid(map: &[f64]) -> [f64; 2] {
    let side = map.len().isqrt();
    let drawn: Vec<_> = (0..map.len()).filter(|&at| map[at] != map[0]).collect();
    let sum = drawn.iter().fold([0, 0], |[x, y], at| [x + at % side, y + at / side]);
    sum.map(|total| total as f64 / drawn.len() as f64 + 0.5)
}

#[test]
fn every_convention_looks_a_point_up_where_it_drew_it_as_the_camera_moves() {
    let (case, point) = patch();
    for convention in 0..CONVENTIONS.len() {
        let targets = [[0.0, 0.0, 0.0], [31.3, 4.0, 12.7], [-9.1, 0.0, -40.6]];
        let places = targets.map(|target| {
            let case = case.clone().camera([0.0, 60.0, 90.0], target);
            let case = case.set(json!({ "SHADOW_CONVENTION": convention }));
            let (map, coords) = (case.floats("shadow_depth"), case.shadow_coords(point));
            let side = map.len().isqrt();
            let [x, y] = [coords[0], coords[1]].map(|uv| uv * side as f64);
            assert_near(&centroid(&map), &[x, y], 0.25);
            // Half a texel across this patch is less than 0.0005 in depth.
            assert_near(&[map[y as usize * side + x as usize]], &[coords[2]], 5e-4);
            [x, y]
        });
        // The map follows the camera, and by whole texels, so that shadows do not crawl.
        for place in &places[1..] {
            let moved = [0, 1].map(|axis| place[axis] - places[0][axis]);
            assert!(moved[0].hypot(moved[1]) > 20.0);
            assert_near(&moved, &moved.map(f64::round), 0.01);
        }
    }
}

#[test]
fn the_bare_product_draws_casters_half_a_map_away() {
    let (case, point) = patch();
    let case = case.set(json!({ "SUN_DIRECTION": [0, 1, 0], "BARE_PRODUCT": true }));
    let (map, coords) = (case.floats("shadow_depth"), case.shadow_coords(point));
    let expected = [coords[0] - 0.5, coords[1] + 0.5].map(|uv| uv * map.len().isqrt() as f64);
    assert_near(&centroid(&map), &expected, 0.5);
}

#[test]
fn every_convention_gives_the_same_picture() {
    let picture = |setting: &str| {
        Sandbox::new(&[]).png(&["cables", "--size", "320x180", "--set", setting]).texels
    };
    let first = picture("SHADOW_CONVENTION=recoil");
    let differing = |setting: &str| {
        let differs = |(a, b): &(&[u8; 4], [u8; 4])| (0..3).any(|at| a[at].abs_diff(b[at]) > 2);
        first.iter().zip(picture(setting)).filter(differs).count()
    };
    for convention in &CONVENTIONS[1..] {
        assert!(differing(&format!("SHADOW_CONVENTION={convention}")) < first.len() / 1000);
    }
    assert!(differing("HAVE_SHADOWS=false") > first.len() / 20);
}

#[test]
fn the_biases_keep_a_sunlit_slope_from_shadowing_itself() {
    let case = Case::level(&[cable([-40.0, 9.0], [40.0, -9.0])]).above(20.0);
    let case = case.set(json!({ "SUN_DIRECTION": [0.8, 0.6, 0.2] }));
    let (mask, open) = (case.values("normtex"), case.clone().set(json!({ "HAVE_SHADOWS": false })));
    let open = open.values("color");
    let darkened = |case: Case| {
        let color = case.values("color");
        let is_dark = |&at: &usize| color.texels[at][0] < 0.97 * open.texels[at][0];
        (0..mask.texels.len()).filter(|&at| mask.texels[at][3] > 0.0).filter(is_dark).count()
    };
    assert_eq!(darkened(case.clone()), 0);
    assert!(darkened(case.set(json!({ "SLOPE_BIAS": 0, "NORMAL_BIAS": 0 }))) > 1000);
}

#[test]
fn a_raised_cable_casts_a_wider_shadow_than_a_flat_one() {
    let case = Case::level(&[cable([0.0, -40.0], [0.0, 40.0])]).above(30.0);
    let case = case.set(json!({ "SUN_DIRECTION": [-1.0, 0.2, 0.0] }));
    // The ridge's shadow ends at x = 1.534 / 0.2, and a flat edge's at 2.52 + 0.4 / 0.2.
    let [between, beyond] = case.pixels([[6.0, 0.0, 0.0], [9.5, 0.0, 0.0]]);
    let open = case.clone().set(json!({ "CABLE_COUNT": 0 })).values("color");
    let is_shaded = |factor: f64| {
        let color = case.clone().set(json!({ "TENT_HEIGHT_FACTOR": factor })).values("color");
        [between, beyond].map(|(x, y)| color.at(x, y)[0] < 0.9 * open.at(x, y)[0])
    };
    assert_eq!([is_shaded(0.45), is_shaded(0.0)], [[true, false], [false, false]]);
}
