//! Growth and withering.

use serde_json::{Value as Json, json};

use crate::case::{Case, GBUFFER, cable, with};
use crate::support::assert_near;

/// Asserts that at `time`, a cable from x = `start` to −`start` is drawn just from `low` to `high`
/// in x, in every pass.
fn assert_drawn(start: f64, life: Json, time: f64, [low, high]: [f64; 2]) {
    let case = Case::level(&[with(cable([start, 0.0], [-start, 0.0]), life)]).at(time);
    let ends = [[low, 1.5, 0.0], [high, 1.5, 0.0]];
    let [(left, row), (right, _)] = case.pixels(ends);
    let assert_run = |columns: Vec<usize>, expected: [f64; 2]| {
        let (first, last) = (columns[0], columns[columns.len() - 1]);
        assert_near(&[first as f64, last as f64], &expected, 1.5);
        assert_eq!(columns.len(), last - first + 1, "the cable has gaps");
    };

    // Without shadows, the cable itself is all that can change the colour.
    let unshadowed = case.clone().set(json!({ "HAVE_SHADOWS": false }));
    for target in GBUFFER.into_iter().chain(["color"]) {
        let drawn = unshadowed.values(target);
        let empty = unshadowed.clone().set(json!({ "CABLE_COUNT": 0 })).values(target);
        let columns = (0..drawn.width).filter(|&x| drawn.at(x, row) != empty.at(x, row));
        assert_run(columns.collect(), [left as f64, right as f64]);
    }

    let map = case.floats("shadow_depth");
    let side = map.len().isqrt();
    let columns = (0..side).filter(|&x| (0..side).any(|y| map[y * side + x] < 1.0));
    assert_run(columns.collect(), ends.map(|end| case.shadow_coords(end)[0] * side as f64 - 0.5));
}

#[test]
fn a_cable_grows_from_its_start_in_every_pass() {
    assert_drawn(-110.0, json!({ "appear": 1, "wither": 0 }), 1.4, [-110.0, -10.0]);
}

#[test]
fn a_cable_withers_from_its_start_in_every_pass() {
    assert_drawn(110.0, json!({ "wither": 1 }), 1.25, [-110.0, 10.0]);
}

#[test]
fn a_cable_with_a_period_lives_again() {
    let life = json!({ "appear": 0, "wither": 1, "period": 2 });
    let case = Case::level(&[with(cable([-110.0, 0.0], [110.0, 0.0]), life)]);
    let [young, gone, reborn] = [0.5, 1.9, 2.5].map(|time| case.clone().at(time).raw("normtex"));
    assert!(young == reborn && young != gone);
    assert!(gone.iter().all(|&byte| byte == 0));
}
