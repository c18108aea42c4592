//! Plain grey sprites, stacked in the real scene under an even light of 0.1.

use std::sync::LazyLock;

use serde_json::{Value as Json, json};

use crate::support::{Pixels, Sandbox, assert_near};

/// Half floats keep about three digits.
const TOLERANCE: f64 = 1e-3;

#[derive(Clone, Copy)]
enum Sprite {
    /// Has this strength.
    Glow(f64),
    HalfAlphaGlow,
    Unblockable,
    Blocker,
    HalfBlocker,
}
use Sprite::*;

/// The arts that are repainted: a place in `ARTS`, the atlas's layer, and the alpha. The first is
/// the deck. All others are erased.
const PAINTED: [(usize, usize, f32); 5] =
    [(1, 0, 1.0), (19, 0, 1.0), (17, 0, 0.5), (25, 1, 1.0), (27, 1, 0.5)];

/// The left, top, width and height of every art, with all its frames.
static ARTS: LazyLock<Vec<[usize; 4]>> = LazyLock::new(|| {
    let arts = Sandbox::new(&[]).json(&["eval", "ARTS", "--scene=emissives", "--size=16x9"]);
    let whole = |number: &Json| number.as_f64().unwrap() as usize;
    let area = |art: &Json| {
        let [[left, top], [width, height]] =
            ["source", "size"].map(|field| [0, 1].map(|axis| whole(&art[field][axis])));
        [left, top, width * whole(&art["frames"]), height]
    };
    arts.as_array().unwrap().iter().map(area).collect()
});

fn paint_atlas(sandbox: &Sandbox) {
    const SIDE: usize = 640;
    let mut alphas = vec![0.0; 2 * SIDE * SIDE];
    for (art, layer, alpha) in PAINTED {
        let [left, top, width, height] = ARTS[art];
        for y in top..top + height {
            alphas[(layer * SIDE + y) * SIDE + left..][..width].fill(alpha);
        }
    }
    let texel = |x: usize, y: usize| (0.8f32, 0.8f32, 0.8f32, alphas[y * SIDE + x]);
    exr::prelude::write_rgba_file(sandbox.path("grey.exr"), SIDE, 2 * SIDE, texel).unwrap();
}

fn place(stack: usize) -> (usize, usize) {
    (30 + 40 * stack, 100)
}

/// Each stack is listed from the bottom up.
fn render(stacks: &[&[Sprite]], target: &str, flags: &[&str]) -> Pixels<f32> {
    let sandbox = Sandbox::new(&[]);
    paint_atlas(&sandbox);
    let prop = |sprite: Sprite, (x, y): (usize, usize)| {
        let (art, strength) = match sprite {
            Blocker => (1, 1.0),
            HalfBlocker => (2, 1.0),
            Glow(strength) => (3, strength),
            Unblockable => (3, 1.0),
            HalfAlphaGlow => (4, 1.0),
        };
        let unblockable = matches!(sprite, Unblockable);
        json!({
            "art": PAINTED[art].0, "foot": [x, y + 4],
            "strength": strength, "unblockable": unblockable,
        })
    };
    let stacked = stacks.iter().enumerate();
    let mut props: Vec<_> = stacked
        .flat_map(|(at, stack)| stack.iter().map(move |&each| prop(each, place(at))))
        .collect();
    props.resize(15, prop(Blocker, (1000, 0)));

    let props = format!("--set=STRUCTURES={}", Json::from(props));
    let scene = ["emissives", "--target", target, "--asset=atlas=grey.exr", &props];
    let even = ["--set=LAYER_COUNT=2", "--set=LAMP_INTENSITY=0"];
    sandbox.values(&[&scene[..], &even, flags].concat())
}

fn shades(stacks: &[&[Sprite]], flags: &[&str]) -> Vec<f32> {
    let lit = render(stacks, "lit", flags);
    (0..stacks.len()).map(place).map(|(x, y)| lit.at(x, y)[0]).collect()
}

#[test]
fn an_emissive_removes_the_darkness() {
    assert_near(&shades(&[&[], &[Glow(1.0)]], &[]), &[0.08, 0.8], TOLERANCE);
}

#[test]
fn a_blocker_hides_only_the_glows_below_it() {
    let stacks: [&[_]; 3] =
        [&[Glow(1.0), Blocker], &[Blocker, Glow(1.0)], &[Glow(1.0), Blocker, Glow(1.0)]];
    assert_near(&shades(&stacks, &[]), &[0.08, 0.8, 0.8], TOLERANCE);
}

#[test]
fn each_half_alpha_blocker_halves_the_glow() {
    let stacks: [&[_]; 2] = [&[Glow(1.0), HalfBlocker], &[Glow(1.0), HalfBlocker, HalfBlocker]];
    assert_near(&shades(&stacks, &[]), &[0.44, 0.26], TOLERANCE);
}

#[test]
fn glows_replace_each_other_on_a_plane_that_starts_opaque_black() {
    let plane = render(&[&[Glow(1.0), Glow(0.5)], &[HalfAlphaGlow]], "emissive_plane", &[]);
    for (x, y) in [place(0), place(1)] {
        assert_eq!(plane.at(x, y), [0.5, 0.5, 0.5, 1.0]);
    }
    // Nothing is drawn above the deck.
    assert_eq!(plane.at(10, 10), [0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn an_unblockable_glow_shines_through_a_blocker_by_either_method() {
    for method in ["--set=EMISSIVE_METHOD=0", "--set=EMISSIVE_METHOD=1"] {
        assert_near(
            &shades(&[&[Unblockable, Blocker], &[Blocker]], &[method]),
            &[0.8, 0.08],
            TOLERANCE,
        );
    }
}
