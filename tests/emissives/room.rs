//! The room with its own art.

use crate::support::Sandbox;

fn bytes(sandbox: &Sandbox, target: &str, flags: &[&str]) -> Vec<u8> {
    sandbox.raw(&[&["emissives", "--size=320x180", "--target", target], flags].concat())
}

#[test]
fn in_full_light_the_mask_changes_nothing() {
    let sandbox = Sandbox::new(&[]);
    let picture = |flags: &[&str]| bytes(&sandbox, "picture", flags);
    let [full, none] = ["--set=AMBIENT_LIGHT=1", "--set=HAVE_GLOWS=false"];
    assert!(picture(&[full]) == picture(&[full, none]));
    assert!(picture(&[]) != picture(&[none]));
}

#[test]
fn recolouring_the_sprites_leaves_the_plane_as_it_is() {
    let sandbox = Sandbox::new(&[]);
    let atlas = concat!(env!("CARGO_MANIFEST_DIR"), "/shader_lib/scenes/emissives/atlas.png");
    let mut inverted = image::open(atlas).unwrap();
    inverted.invert();
    inverted.save(sandbox.path("inverted.png")).unwrap();

    let is_same = |target| {
        bytes(&sandbox, target, &[]) == bytes(&sandbox, target, &["--asset=atlas=inverted.png"])
    };
    assert!(is_same("emissive_plane"));
    assert!(!is_same("scene_plane"));
}

#[test]
fn blockers_change_the_picture_only_where_there_are_glows_to_block() {
    let sandbox = Sandbox::new(&[]);
    let picture = |flags: &[&str]| bytes(&sandbox, "picture", flags);
    let [no_glows, no_blockers] = ["--set=HAVE_GLOWS=false", "--set=HAVE_BLOCKERS=false"];
    assert!(picture(&[no_glows]) == picture(&[no_glows, no_blockers]));
    assert!(picture(&[]) != picture(&[no_blockers]));
}

#[test]
fn an_enlarged_pixel_of_the_art_is_flat_but_for_its_seams() {
    let sandbox = Sandbox::new(&[]);
    let art = sandbox.png(&["emissives", "--target=lit"]);
    // Two and a half times: of each five pixels, the middle one straddles a seam.
    let large = sandbox.png(&["emissives", "--size=800x450", "--set=GLOW_BLOOM=0"]);
    for y in (0..450).filter(|y| y % 5 != 2) {
        for x in (0..800).filter(|x| x % 5 != 2) {
            let (shown, drawn) = (large.at(x, y), art.at((2 * x + 1) / 5, (2 * y + 1) / 5));
            // Dithering moves a value by a step.
            assert!((0..3).all(|at| shown[at].abs_diff(drawn[at]) <= 1), "at {x}, {y}");
        }
    }
}
