//! The scene's targets in its opening view, and what each pixel shows.

use std::sync::LazyLock;

use crate::support::Sandbox;

pub type Picture = Vec<[f32; 4]>;

/// The light before bloom and tone mapping, with every technique on.
pub static COLOR: LazyLock<Picture> = LazyLock::new(|| render("color", &[]));

pub static PLANE: LazyLock<Picture> = LazyLock::new(|| render("emissive_plane", &[]));

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// The landscape and the sky.
    Beyond,
    Cable,
    Figure,
    /// The rest of the outpost, which is mostly its ground.
    Other,
}

/// Projectiles have no core here, so that only the light they shed is seen.
pub fn render(target: &str, flags: &[&str]) -> Picture {
    let call = ["outpost", "--size", "224x126", "--set", "PROJECTILE_SIZE=0", "--target", target];
    Sandbox::new(&[]).values(&[&call, flags].concat()).texels
}

/// The pixels that show one kind of thing.
pub fn of_kind(kind: Kind) -> Vec<usize> {
    static MATERIALS: LazyLock<Picture> = LazyLock::new(|| render("misctex", &[]));
    let kind_of = |texel: [f32; 4]| match (255.0 * texel[0]).round() as u8 {
        _ if texel[3] == 0.0 => Kind::Beyond,
        1 => Kind::Cable,
        2 => Kind::Figure,
        _ => Kind::Other,
    };
    (0..MATERIALS.len()).filter(|&at| kind_of(MATERIALS[at]) == kind).collect()
}

pub fn count(pixels: &[usize], holds: impl Fn(usize) -> bool) -> usize {
    pixels.iter().filter(|&&at| holds(at)).count()
}

pub fn brightness(texel: [f32; 4]) -> f32 {
    texel[..3].iter().sum()
}

pub fn total(picture: &Picture, pixels: &[usize]) -> f32 {
    pixels.iter().map(|&at| brightness(picture[at])).sum()
}

/// Whether red (0) or green (1) outweighs the other far more than in the sun's own light.
pub fn is_tinted(texel: [f32; 4], channel: usize) -> bool {
    texel[channel] > 0.1 && texel[channel] > 2.5 * texel[1 - channel]
}
