//! The two figures, as the scene draws them.

use crate::support::{Pixels, Sandbox};

/// Plain grey figures, before the sky and the tone curve.
fn render(sandbox: &Sandbox, flags: &[&str]) -> Pixels<f32> {
    let scene = ["vertex-light", "--target=color", "--size=160x90", "--set=SHOW_SKIN=false"];
    sandbox.values(&[&scene, flags].concat())
}

/// The left and the right third, which hold the table's figure and Lambert's.
fn sides(picture: &Pixels<f32>) -> [Vec<[f32; 4]>; 2] {
    [0, 107].map(|left| (0..53 * 90).map(|at| picture.at(left + at % 53, at / 53)).collect())
}

#[test]
fn the_cuts_light_only_the_left_figure_whatever_its_format() {
    let pyramid = "v -1 0 0\nv 1 0 0\nv 0 0 1\nv 0 2 0\nf 1 3 4\nf 3 2 4\n";
    let sandbox = Sandbox::new(&[("pyramid.obj", pyramid)]);
    for model in [&[][..], &["--asset=model=pyramid.obj"]] {
        let [usual, dark] = ["--set=VL_HIGHCUT=128", "--set=VL_HIGHCUT=256"]
            .map(|cut| sides(&render(&sandbox, &[model, &[cut]].concat())));
        let darker = usual[0].iter().zip(&dark[0]).filter(|(usual, dark)| dark[0] < 0.8 * usual[0]);
        assert!(darker.count() > 300, "{model:?}");
        assert!(usual[1] == dark[1], "{model:?}");
    }
}
