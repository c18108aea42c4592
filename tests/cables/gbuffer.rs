//! The G-buffer, and the lights, outlines and bloom that read it.

use serde_json::json;

use crate::case::{Case, cable, gain, rgb, with};
use crate::support::{Sandbox, assert_near};

fn level() -> Case {
    let case = Case::level(&[cable([-40.0, 0.0], [40.0, 0.0])]).size(321, 181);
    case.camera([0.0, 31.534, 0.6], [0.0, 1.534, 0.0]).set(json!({ "GLOW_INTENSITY": 0 }))
}

fn missing(case: Case) -> Case {
    case.set(json!({ "CABLES_IN_GBUFFER": false }))
}

#[test]
fn a_level_ridge_has_an_upward_normal_and_its_flanks_lean_outward() {
    let encoded = Sandbox::new(&[]).eval("halflight::gbuffer::encode_normal(vec3f(0, 1, 0))", &[]);
    assert_eq!(encoded, [0.5, 1.0, 0.5]);

    let normals = level().values("normtex");
    assert_near(&rgb(&normals, (160, 90)), &[0.5, 1.0, 0.5], 1.0 / 255.0);
    let [near, far] = level().pixels([[0.0, 0.6, 2.1], [0.0, 0.6, -2.1]]);
    assert!(rgb(&normals, near)[2] > 0.8 && rgb(&normals, far)[2] < 0.2);
}

#[test]
fn the_diffuse_target_is_unlit_and_tinted_by_capacity() {
    let full = level().values("difftex");
    assert!(
        level().set(json!({ "SUN_DIRECTION": [1, 0.1, 0] })).values("difftex").texels
            == full.texels
    );
    let thin = with(cable([-40.0, 0.0], [40.0, 0.0]), json!({ "capacity": 0 }));
    let thin = level().cables(&[thin]).values("difftex");
    assert!(gain(&full, &thin, (160, 90))[2] > 0.0 && gain(&full, &thin, (160, 90))[0] < 0.0);
}

#[test]
fn a_light_beside_a_cable_favours_its_near_flank_only_with_the_gbuffer() {
    let case = level().set(json!({ "GROUND_BUMPS": 0, "GRASS_COVER": -9 }));
    let [near, far] = case.pixels([[0.0, 0.85, 1.5], [0.0, 0.85, -1.5]]);
    let flanks = |case: Case| {
        let (lit, dark) = (case.clone().light(0.0, 14.0).values("color"), case.values("color"));
        [near, far].map(|pixel| gain(&lit, &dark, pixel))
    };
    let [facing, averted] = flanks(case.clone());
    assert!(facing[1] > 0.05 && averted[1] < 0.01 * facing[1], "{facing:?} {averted:?}");

    // Left out, both flanks get exactly the light of the bare ground behind them.
    let left_out = flanks(missing(case.clone()));
    let ground = flanks(case.set(json!({ "CABLE_COUNT": 0 })));
    assert_near(left_out.as_flattened(), ground.as_flattened(), 0.003);
    assert!(left_out[1][1] > 0.4 * left_out[0][1], "{left_out:?}");
}

#[test]
fn a_beam_lights_evenly_along_its_length_and_a_point_does_not() {
    // With no rib or highlight in view, the sheath is the same at both places.
    let case = level().set(json!({ "SHEATH_SPECULAR": 0, "RIB_SPACING": 1000 }));
    let pixels = case.pixels([[0.0, 0.85, 1.5], [15.0, 0.85, 1.5]]);
    let dark = case.values("color");
    let fall = |case: Case| {
        let lit = case.values("color");
        gain(&lit, &dark, pixels[1])[2] / gain(&lit, &dark, pixels[0])[2]
    };
    assert_near(&[fall(case.clone().beam([-20.0, 8.0], [20.0, 8.0]))], &[1.0], 0.03);
    assert!(fall(case.light(0.0, 8.0)) < 0.5);
}

#[test]
fn the_outline_of_a_model_behind_cuts_through_a_cable_that_is_left_out() {
    // From here the foot of the block is behind the middle of the cable's near slope.
    let case = level().block([0.0, 0.0, -5.0], [4.0, 8.0, 2.0]).set(json!({ "OUTLINE_WIDTH": 2 }));
    let case = case.camera([0.0, 6.0, 24.0], [0.0, 1.0, 0.0]);
    let [(x, top), (_, bottom)] = case.pixels([[0.0, 1.3, 0.5], [0.0, 0.5, 2.3]]);
    let inked = |case: Case| {
        let plain = case.clone().set(json!({ "OUTLINE_OPACITY": 0 })).values("graded");
        let outlined = case.values("graded");
        (top..=bottom).filter(|&y| outlined.at(x, y) != plain.at(x, y)).count()
    };
    assert_eq!([inked(case.clone()), inked(missing(case))], [0, 2]);
}

#[test]
fn the_glow_blooms_onto_the_ground_through_the_emission_target() {
    let case = level().set(json!({ "SUN_INTENSITY": 0.5 }));
    let [beside] = case.pixels([[0.0, 0.0, 3.5]]);
    let spill = |case: Case| {
        let glowing = case.clone().set(json!({ "GLOW_INTENSITY": 7 }));
        gain(&glowing.values("picture"), &case.values("picture"), beside)[2]
    };
    assert!(spill(case.clone()) > 0.01);
    assert_eq!(spill(missing(case)), 0.0);
}
