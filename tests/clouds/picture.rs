//! What the shadows do to the scene's picture.

use crate::support::Sandbox;

pub fn render(sandbox: &Sandbox, target: &str, flags: &[&str]) -> Vec<[f32; 4]> {
    sandbox.values(&[&["clouds", "--size", "96x54", "--target", target], flags].concat()).texels
}

#[test]
fn without_strength_or_coverage_the_picture_is_the_one_with_no_shadow_pass() {
    let sandbox = Sandbox::new(&[]);
    image::GrayImage::from_pixel(96, 54, [255].into()).save(sandbox.path("white.png")).unwrap();
    let bypass = "--asset=shadow_factor=white.png";
    let [strength, coverage] = ["--set=CLOUD_SHADOW_STRENGTH=0", "--set=SKY_COVERAGE=0"];
    for flag in [strength, coverage] {
        assert!(render(&sandbox, "shadow_factor", &[flag]).iter().all(|texel| texel[0] == 1.0));
    }
    let clear = render(&sandbox, "color", &[coverage]);
    assert!(clear == render(&sandbox, "color", &[coverage, bypass]));
    let unshadowed = render(&sandbox, "color", &[bypass]);
    assert!(unshadowed == render(&sandbox, "color", &[strength]));

    // With both, a good part of the picture loses sunlight, but none goes black or gets brighter.
    let shadowed = render(&sandbox, "color", &[]);
    let kept: Vec<_> = shadowed.iter().zip(&unshadowed).map(|(a, b)| a[1] / b[1]).collect();
    assert!(kept.iter().all(|share| (0.1..=1.0).contains(share)));
    assert!(kept.iter().filter(|&&share| share < 0.6).count() > kept.len() / 10);
}
