//! One row of stacks under the sun and both projectors, on every path.

use std::sync::LazyLock;

use crate::case::{Case, Path, TOLERANCE, height, over, seen_in};
use crate::model::{BLUE, Point, RED, Square};
use crate::support::{Pixels, assert_near};

type Target = Pixels<f32>;

const OPEN: f64 = -7.0;
const RED_THEN_BLUE: f64 = -6.0;
const BLUE_THEN_RED: f64 = -5.0;
const THREE_PANES: f64 = -4.0;
const GLOWING: f64 = -3.0;
const WALL_THEN_RED: f64 = -2.0;
const RED_WALL_BLUE: f64 = -1.0;
const TEXTURED: f64 = 0.0;
const THIN_MASK: f64 = 1.0;
const THICK_MASK: f64 = 2.0;
const TEXTURED_MASK: f64 = 3.0;
const SIX_BLACK: f64 = 4.0;
const SEVEN_BLACK: f64 = 5.0;
const WHITE: f64 = 6.0;
const ONE_RED: f64 = 7.0;
/// Where the skinned squares are after `SECONDS` of sliding.
const BODY: f64 = -8.0;
const CLOTH: f64 = 8.0;
const SECONDS: f64 = 1.5;

fn row() -> Case {
    let [red, blue, black] = [RED, BLUE, [0.0, 0.0, 0.0, 0.5]].map(Square::pane);
    let three = [[0.9, 0.6, 0.1, 0.7], [0.3, 0.8, 0.5, 0.4], [0.6, 0.2, 0.9, 0.25]];
    let textured = Square::pane([0.5, 1.0, 1.0, 1.0]).textured().tinted([1.0, 0.5, 1.0, 0.5]);
    Case::floor()
        .set("GLASS_CLARITY", 1)
        .stack(RED_THEN_BLUE, &[red.clone(), blue.clone()])
        .stack(BLUE_THEN_RED, &[blue.clone(), red.clone()])
        .stack(THREE_PANES, &three.map(Square::pane))
        .stack(GLOWING, &[red.clone().glowing()])
        .stack(WALL_THEN_RED, &[Square::wall(), red.clone()])
        .stack(RED_WALL_BLUE, &[red.clone(), Square::wall(), blue])
        .stack(TEXTURED, &[textured])
        .stack(THIN_MASK, &[Square::mask(0.49)])
        .stack(THICK_MASK, &[Square::mask(0.51)])
        .stack(TEXTURED_MASK, &[Square::mask(0.9).textured().tinted([1.0, 1.0, 1.0, 0.9])])
        .stack(SIX_BLACK, &vec![black.clone(); 6])
        .stack(SEVEN_BLACK, &vec![black; 7])
        .stack(WHITE, &[Square::pane([1.0; 4])])
        .at(SECONDS)
        .stack(BODY - SECONDS, &[Square::wall().skinned()])
        .stack(CLOTH - SECONDS, &[red.clone().skinned()])
        .stack(ONE_RED, &[red])
}

/// The sun's transmittance and the projectors', on each path that can be run.
static LIGHTS: LazyLock<Vec<(Path, Target, Target)>> = LazyLock::new(|| {
    let measure =
        |path| (path, row().by(path).sun(), row().by(path).values("projector_transmittance"));
    Path::available().map(measure).collect()
});

/// What reaches a point from each light, on each path.
fn readings(point: Point) -> impl Iterator<Item = (Path, [f64; 3])> {
    LIGHTS.iter().flat_map(move |(path, sun, projectors)| {
        [(0, sun), (0, projectors), (1, projectors)]
            .map(|(layer, target)| (*path, seen_in(layer, target, point)))
    })
}

#[track_caller]
fn assert_gets(point: Point, expected: [f64; 3]) {
    for (path, reading) in readings(point) {
        println!("{path:?} at {point:?}");
        assert_near(&reading, &expected, TOLERANCE);
    }
}

#[test]
fn red_and_blue_pass_the_same_purple_in_either_order() {
    assert_gets(over(RED_THEN_BLUE, 0.0), [0.5, 0.25, 0.5]);
    assert_gets(over(BLUE_THEN_RED, 0.0), [0.5, 0.25, 0.5]);
}

#[test]
fn a_wall_passes_nothing_and_takes_only_the_color_of_panes_before_it() {
    assert_gets(over(OPEN, 0.0), [1.0; 3]);
    assert_gets(over(WALL_THEN_RED, height(0)), [1.0; 3]);
    assert_gets(over(WALL_THEN_RED, 0.0), [0.0; 3]);
    assert_gets(over(RED_WALL_BLUE, height(1)), [1.0, 0.5, 0.5]);
    assert_gets(over(RED_WALL_BLUE, 0.0), [0.0; 3]);
}

#[test]
fn a_mask_passes_all_or_nothing_and_never_tints() {
    assert_gets(over(THIN_MASK, 0.0), [1.0; 3]);
    assert_gets(over(THICK_MASK, 0.0), [0.0; 3]);
    // 0.9 × 0.6 × 0.9 is below the cutoff only with all three factors.
    assert_gets(over(TEXTURED_MASK, 0.0), [1.0; 3]);
}

#[test]
fn a_pane_has_the_color_of_its_factor_its_texel_and_its_vertices() {
    let color = [0.5, 0.5029 * 0.5, 0.2159];
    assert_gets(over(TEXTURED, 0.0), color.map(|channel| 0.7 + 0.3 * channel));
}

#[test]
fn emission_and_full_bright_add_no_light() {
    assert_gets(over(ONE_RED, 0.0), [1.0, 0.5, 0.5]);
    assert_gets(over(GLOWING, 0.0), [1.0, 0.5, 0.5]);
}

#[test]
fn white_glass_of_full_clarity_casts_no_shadow() {
    assert_gets(over(WHITE, 0.0), [1.0; 3]);
}

#[test]
fn at_full_detail_skinned_cloth_tints_where_the_animation_has_moved_it() {
    assert_gets(over(BODY, 0.0), [0.0; 3]);
    assert_gets(over(CLOTH, 0.0), [1.0, 0.5, 0.5]);
    assert_gets(over(BODY - SECONDS + 0.3, 0.0), [1.0; 3]);
}

#[test]
fn rays_pass_six_black_panes_and_end_at_the_seventh() {
    for (x, expected) in [(SIX_BLACK, 0.015625), (SEVEN_BLACK, 0.0)] {
        let by_rays = readings(over(x, 0.0)).filter(|(path, _)| *path != Path::Maps);
        by_rays.for_each(|(_, reading)| assert_eq!(reading, [expected; 3]));
    }
}

#[test]
fn maps_and_both_kinds_of_ray_agree_behind_up_to_three_panes() {
    assert_gets(over(THREE_PANES, 0.0), [0.93 * 0.72 * 0.9, 0.72 * 0.92 * 0.8, 0.37 * 0.8 * 0.975]);
    for x in [ONE_RED, TEXTURED, RED_THEN_BLUE, THREE_PANES] {
        readings(over(x, 0.0)).for_each(|(_, reading)| assert_gets(over(x, 0.0), reading));
    }
}
