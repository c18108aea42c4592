//! Line of sight, ghosts and coverage.

use serde_json::{Value as Json, json};

use crate::case::{Case, ENEMY, GBUFFER, OWN, SPECTATOR, cable, rgb, with};
use crate::support::assert_near;

/// Ten segments from x = −110 to 110.
fn enemy() -> Json {
    with(cable([-110.0, 0.0], [110.0, 0.0]), json!({ "owner": ENEMY }))
}

/// A player's cable, and `other` beside it.
fn beside(other: Json) -> Case {
    Case::level(&[cable([-60.0, 30.0], [60.0, 30.0]), other]).set(json!({ "TWIG_COUNT": 3 }))
}

fn never_seen(other: Json) -> Case {
    beside(other).eye([0.0, 900.0], [0.0, 0.0], 200.0).at(3.0)
}

/// All is in sight at time 0, and nothing from about 0.7 s on.
fn seen_earlier(other: Json) -> Case {
    beside(other).eye([0.0, 0.0], [0.0, 900.0], 200.0).at(3.0)
}

fn without(case: &Case) -> Case {
    case.clone().set(json!({ "CABLE_COUNT": 1 }))
}

#[test]
fn unseen_enemy_cables_and_ghosts_leave_the_shadow_map_and_gbuffer_untouched() {
    for target in GBUFFER.into_iter().chain(["shadow_depth", "model_depth"]) {
        let absent = without(&never_seen(enemy())).raw(target);
        assert!(never_seen(enemy()).raw(target) == absent, "{target}");
        assert!(seen_earlier(enemy()).raw(target) == absent, "{target}");
        assert!(beside(enemy()).at(3.0).raw(target) != absent, "{target}");
    }
}

#[test]
fn only_an_enemy_cable_needs_sight_to_be_drawn() {
    let absent = without(&never_seen(enemy())).raw("picture");
    for (owner, is_drawn) in [(OWN, true), (SPECTATOR, true), (ENEMY, false)] {
        let picture = never_seen(with(enemy(), json!({ "owner": owner }))).raw("picture");
        assert_eq!(picture != absent, is_drawn, "owner {owner}");
    }
}

#[test]
fn an_enemy_cable_is_live_up_to_where_sight_falls_below_the_cut() {
    // Sight fades from x = −40 to 40, and so is ½ at 0.
    let case = Case::level(&[enemy()]).eye([-200.0, 0.0], [0.0, 0.0], 240.0);
    let case = case.set(json!({ "SIGHT_FADE": 80, "ENEMY_LOS_CUT": 0.5 }));
    let pixels = case.pixels([[-2.0, 1.5, 0.0], [2.0, 1.5, 0.0]]);
    let normals = case.values("normtex");
    assert_eq!(pixels.map(|(x, y)| normals.at(x, y)[3]), [1.0, 0.0]);
}

#[test]
fn a_ghost_is_grey_unlit_and_half_transparent() {
    for sun in [1, 9] {
        let case = seen_earlier(enemy()).above(30.0).set(json!({ "SUN_INTENSITY": sun }));
        let [pixel] = case.pixels([[0.0, 1.534, 0.0]]);
        let (ghost, ground) = (case.values("color"), without(&case).values("color"));
        let own = [0, 1, 2].map(|at| rgb(&ghost, pixel)[at] - 0.5 * rgb(&ground, pixel)[at]);
        // On the ridge, a ghost has seven tenths of its colour.
        assert_near(&own, &[0.5 * 0.7 * case.eval("GHOST_COLOR")[0]; 3], 0.003);
    }
}

#[test]
fn a_ghost_does_not_tell_that_its_cable_has_died() {
    let dead = with(enemy(), json!({ "wither": 1.5 }));
    let ghost = seen_earlier(enemy()).raw("picture");
    assert!(seen_earlier(dead).raw("picture") == ghost);
    assert!(without(&seen_earlier(enemy())).raw("picture") != ghost);
}

#[test]
fn seeing_a_segment_sets_its_bit_and_seeing_it_dead_clears_it() {
    // Sight reaches x = 0 at first, and has drawn back to about −66 between 2.7 and 3.4 s.
    let watching = |row| Case::level(&[row]).eye([-110.0, 0.0], [-66.0, 0.0], 110.0);
    let dying = watching(with(enemy(), json!({ "wither": 2.7 })));
    assert_eq!(dying.eval("cable::routes[0].segments"), [10.0]);
    assert_eq!(dying.words("coverage"), [0x01F, 0]);
    assert_eq!(dying.at(3.4).words("coverage"), [0x01C, 0]);
    assert_eq!(watching(enemy()).at(3.4).words("coverage"), [0x01F, 0]);
}

#[test]
fn coverage_has_a_bit_for_each_of_the_most_segments_wherever_the_camera_looks() {
    let case = Case::level(&[enemy(), cable([0.0, 0.0], [0.0, 66.0])]);
    let case = case.set(json!({ "SEGMENT_LENGTH": 2 })).camera([0.0, 50.0, 0.0], [9.0, 90.0, 0.0]);
    assert_eq!(case.words("coverage"), [u32::MAX, u32::MAX, u32::MAX, 1]);
}
