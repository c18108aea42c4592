//! The constants that choose what casts a shadow, and of what colour, on both paths.

use crate::case::{Case, Path, TOLERANCE, seen, under};
use crate::model::{RED, Square};
use crate::support::assert_near;

const PATHS: [Path; 2] = [Path::Maps, Path::Bvh];

#[test]
fn without_blended_casters_or_at_alpha_zero_only_opaque_shadows_are_left() {
    for (path, target) in [(Path::Maps, "picture"), (Path::Bvh, "sun_transmittance")] {
        let bare = Case::floor().by(path).set("EXPOSURE", -4).stack(-1.0, &[Square::wall()]);
        let clear = bare.clone().stack(1.0, &[Square::pane([1.0, 0.0, 0.0, 0.0])]);
        let opaque_alone = bare.clone().set("TRANSLUCENT_SHADOWS", false).values(target);
        assert!(under(&opaque_alone, -1.0)[0] < 0.8 * under(&opaque_alone, 1.0)[0], "{path:?}");
        assert!(bare.values(target).texels == opaque_alone.texels, "{path:?}");
        assert!(clear.values(target).texels == opaque_alone.texels, "{path:?}");
    }
}

#[test]
fn white_glass_darkens_with_alpha_and_the_boost_deepens_other_colors() {
    let white = |alpha| [Square::pane([1.0, 1.0, 1.0, alpha])];
    let case =
        Case::floor().set("SATURATION_BOOST", 1).stack(-1.0, &white(0.5)).stack(0.0, &white(1.0));
    let case = case.stack(1.0, &[Square::pane([0.6, 0.4, 0.4, 1.0])]);
    let grey = 0.4 + 0.2 * 0.2126;
    for path in PATHS {
        let sun = case.clone().by(path).sun();
        assert_near(&under(&sun, -1.0), &[0.9; 3], TOLERANCE);
        assert_near(&under(&sun, 0.0), &[0.8; 3], TOLERANCE);
        assert_near(&under(&sun, 1.0), &[0.6, 0.4, 0.4].map(|c| 0.8 * (2.0 * c - grey)), TOLERANCE);
    }
}

#[test]
fn the_old_look_cuts_panes_at_half_alpha_and_drops_skinned_ones() {
    let red = |alpha| Square::pane([1.0, 0.0, 0.0, alpha]);
    let case = Case::floor().set("TRANSLUCENT_SHADOWS", false).stack(-3.0, &[red(0.49)]);
    let case = case.stack(-2.0, &[red(1.0)]).stack(3.0, &[red(1.0).skinned()]);
    let case = case.stack(0.5, &[red(0.75).side(2.5)]);
    for path in PATHS {
        let sun = case.clone().by(path).sun();
        assert_near(
            &[-3.0, -2.0, 3.0].map(|x| under(&sun, x)).concat(),
            &[[1.0; 3], [0.0; 3], [1.0; 3]].concat(),
            1e-3,
        );
        let spot =
            |at: i32| seen(&sun, [0.1 * f64::from(at % 10), 0.0, 0.15 * f64::from(at / 10 - 5)]);
        let patch: Vec<_> = (0..100).map(spot).collect();
        assert!(patch.iter().all(|[red, green, blue]| red == green && red == blue));
        let mean = patch.iter().map(|color| color[0]).sum::<f64>() / 100.0;
        let is_stippled = patch.iter().any(|color| (color[0] - mean).abs() > 0.02);
        assert_eq!(is_stippled, path == Path::Maps);
        assert_near(&[mean], &[if is_stippled { 0.25 } else { 0.0 }], 0.03);
    }
}

#[test]
fn below_full_detail_skinned_cloth_casts_nothing() {
    let avatar = Case::floor()
        .stack(-3.0, &[Square::wall().skinned()])
        .stack(1.0, &[Square::pane(RED).skinned()]);
    for path in PATHS {
        for (detail, body) in [(0, 1.0), (1, 0.0)] {
            let sun = avatar.clone().by(path).set("AVATAR_SHADOW_DETAIL", detail).sun();
            assert_near(&under(&sun, -3.0), &[body; 3], TOLERANCE);
            assert_near(&under(&sun, 1.0), &[1.0; 3], TOLERANCE);
        }
    }
}
