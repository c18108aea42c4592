//! The scene as it ships.

use crate::support::Sandbox;

fn picture(flags: &[&str]) -> Vec<[f32; 4]> {
    Sandbox::new(&[]).values(&[&["cables", "--size", "160x90"], flags].concat()).texels
}

/// The share of pixels that differ visibly.
fn changed(a: &[[f32; 4]], b: &[[f32; 4]]) -> f64 {
    let differs = |(a, b): &(&[f32; 4], &[f32; 4])| (0..3).any(|at| (a[at] - b[at]).abs() > 0.02);
    a.iter().zip(b).filter(differs).count() as f64 / a.len() as f64
}

#[test]
fn every_preset_gives_a_finite_picture_of_its_own() {
    let mut seen = vec![picture(&[])];
    for name in ["flat", "close-up", "cliff", "sight", "bare-product", "gbuffer", "no-gbuffer"] {
        let next = picture(&["--preset", name]);
        assert!(next.as_flattened().iter().all(|value| value.is_finite()), "{name}");
        assert!(seen.iter().all(|earlier| changed(earlier, &next) > 0.02), "{name}");
        seen.push(next);
    }
}

#[test]
fn the_scene_is_back_at_its_start_after_twelve_seconds() {
    let [start, middle, end] = ["0", "5", "12"].map(|time| picture(&["--fps=10", "--time", time]));
    assert!(changed(&start, &end) < 0.001);
    assert!(changed(&start, &middle) > 0.02);
}
