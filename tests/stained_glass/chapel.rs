//! The scene as it ships.

use crate::model::{self, Square};
use crate::support::Sandbox;

fn light(sandbox: &Sandbox, target: &str, flags: &[&str]) -> Vec<[f32; 4]> {
    sandbox
        .values(&[&["stained-glass", "--size=192x108", "--target", target], flags].concat())
        .texels
}

/// How many pixels have one channel well above the others.
fn vivid(pixels: &[[f32; 4]], channel: usize) -> usize {
    let leads =
        |pixel: &&[f32; 4]| (1..3).all(|by| pixel[channel] > pixel[(channel + by) % 3] + 0.1);
    pixels.iter().filter(leads).count()
}

#[test]
fn the_window_throws_red_green_and_blue_unless_translucent_shadows_are_off() {
    let sandbox = Sandbox::new(&[]);
    let [after, before] =
        [&[][..], &["--preset=before"]].map(|flags| light(&sandbox, "sun_transmittance", flags));
    for channel in 0..3 {
        assert!(vivid(&after, channel) > 20, "{channel}: {}", vivid(&after, channel));
        assert_eq!(vivid(&before, channel), 0);
    }
}

#[test]
fn a_users_model_stands_in_the_sun() {
    let sandbox = Sandbox::new(&[]);
    let [red, green] = [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0]].map(|color| {
        let squares = [Square::pane([0.0; 4]).side(0.1), Square::pane(color).at([0.0, 0.9, 0.0])];
        model::write(&sandbox, "mine", &squares);
        light(&sandbox, "sun_transmittance", &["--asset=model=mine.gltf"])
    });
    assert!(vivid(&red, 0) > vivid(&green, 0) + 40 && vivid(&green, 1) > vivid(&red, 1) + 40);
}

#[test]
fn the_dancers_silk_throws_a_moving_color_in_her_projector() {
    let sandbox = Sandbox::new(&[]);
    let wall = |flag| light(&sandbox, "projector_transmittance", &["--layer=1", flag]);
    let [start, later, bare] =
        ["--time=0", "--time=3", "--set=AVATAR_SHADOW_DETAIL=opaque"].map(wall);
    assert!(vivid(&start, 0) > 100);
    assert_eq!(vivid(&bare, 0), 0);
    assert!(start.iter().zip(&later).filter(|(a, b)| (a[1] - b[1]).abs() > 0.3).count() > 50);
}
