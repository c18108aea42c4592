//! Sunlight and glow on a cable.

use serde_json::json;

use crate::case::{Case, cable, gain, rgb};
use crate::support::{Sandbox, assert_near};

/// A cable from close above, with its ridge on a row of pixels, under white light of strength 1.
fn lit() -> Case {
    let case = Case::level(&[cable([-40.0, 0.0], [40.0, 0.0])]).size(321, 181);
    case.camera([0.0, 21.534, 0.4], [0.0, 1.534, 0.0]).set(json!({
        "SUN_COLOR": [1, 1, 1], "SUN_INTENSITY": 1, "CABLE_SUN_FILTER": [1, 1, 1],
        "SHEATH_SPECULAR": 0, "GLOW_INTENSITY": 0, "THICK_COLOR": [1, 1, 1],
    }))
}

/// The same under a roof, which is above the camera.
fn shadowed() -> Case {
    lit().block([0.0, 60.0, 0.0], [50.0, 1.0, 50.0])
}

fn ridge() -> impl Iterator<Item = (usize, usize)> {
    (0..321).map(|x| (x, 90))
}

#[test]
fn the_sun_term_runs_from_the_floor_to_one() {
    let term = |normal: &str, shadow: &str| {
        format!("halflight::cable::shading::sun_term(vec3f({normal}), vec3f(0, 1, 0), {shadow})")
    };
    let terms =
        [("0, 1, 0", "1.0"), ("0, 1, 0", "0.0"), ("0.8, 0.6, 0", "0.5"), ("0, -1, 0", "1.0")];
    let all = format!("vec4f({})", terms.map(|(normal, shadow)| term(normal, shadow)).join(", "));
    assert_near(&Sandbox::new(&[]).eval(&all, &[]), &[1.0, 0.4, 0.58, 0.4], 1e-6);
}

#[test]
fn a_ridge_under_an_overhead_sun_shows_all_of_its_colour_lit_and_the_floor_shadowed() {
    let albedo = lit().values("difftex");
    for (case, term) in [(lit(), 1.0), (shadowed(), 0.4)] {
        let color = case.values("color");
        for pixel in ridge() {
            assert!(rgb(&albedo, pixel)[0] > 0.1);
            assert_near(&rgb(&color, pixel), &rgb(&albedo, pixel).map(|own| own * term), 0.003);
        }
    }
}

#[test]
fn the_glow_is_the_same_in_shadow_out_of_sight_and_under_a_light() {
    let glow = |case: Case| {
        let dark = case.values("color");
        let glowing = case.set(json!({ "GLOW_INTENSITY": 2 })).values("color");
        let glow: Vec<_> = ridge().flat_map(|pixel| gain(&glowing, &dark, pixel)).collect();
        (glow, dark.texels)
    };
    let (expected, plain) = glow(lit());
    assert!(expected.iter().any(|&value| value > 1.5));
    for case in [shadowed(), lit().eye([500.0, 0.0], [0.0, 0.0], 1.0), lit().light(0.0, 9.0)] {
        let (actual, dark) = glow(case);
        assert!(dark[90 * 321 + 160] != plain[90 * 321 + 160]);
        assert_near(&actual, &expected, 0.005);
    }
}

#[test]
fn shadow_takes_the_highlight_away() {
    let highlight = |case: Case| {
        let shiny = case.clone().set(json!({ "SHEATH_SPECULAR": 1 }));
        gain(&shiny.values("color"), &case.values("color"), (160, 90))[0]
    };
    assert!(highlight(lit()) > 0.2);
    assert_eq!(highlight(shadowed()), 0.0);
}

#[test]
fn without_shadows_nothing_is_cast_or_received() {
    let off = shadowed().set(json!({ "HAVE_SHADOWS": false }));
    assert!(off.floats("shadow_depth").iter().all(|&depth| depth == 1.0));
    let unroofed = off.clone().set(json!({ "SHOW_UNIT": false })).raw("color");
    assert!(off.raw("color") == unroofed && shadowed().raw("color") != unroofed);
}

#[test]
fn bubbles_travel_with_the_flow() {
    let case = lit().set(json!({ "GLOW_INTENSITY": 4 }));
    let [(origin, _), (moved, _)] = case.pixels([[0.0, 1.534, 0.0], [12.0 * 0.25, 1.534, 0.0]]);
    let [before, after] = [0.0, 0.25].map(|time| case.clone().at(time).values("emittex"));
    let mismatch = |shift: usize| -> f32 {
        (0..240).map(|x| (before.at(x, 90)[2] - after.at(x + shift, 90)[2]).abs()).sum()
    };
    let best = (0..80).min_by(|&a, &b| mismatch(a).total_cmp(&mismatch(b))).unwrap();
    assert!(best.abs_diff(moved - origin) <= 1, "{best} pixels");
}
