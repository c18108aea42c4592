//! The real scene's own files, less the passes that a test does not look at.

use crate::support::{Sandbox, with_passes};

macro_rules! files {
    ($($name:literal),*) => {
        [$(($name, include_bytes!(concat!("../../shader_lib/scenes/stained-glass/", $name)))),*]
    };
}

const MANIFEST: &str = include_str!("../../shader_lib/scenes/stained-glass/scene.toml");
const FILES: [(&str, &[u8]); 9] = files!(
    "aim.wgsl",
    "finish.wgsl",
    "gbuffer.wgsl",
    "lights.wgsl",
    "seen.wgsl",
    "shadows.wgsl",
    "slides.png",
    "surface.wgsl",
    "transmittance.wgsl"
);

/// Writes a scene that can render `target`, a shadow map or a transmittance, under one
/// `SHADOW_PATH`, and gives its name. It has no meshes of its own.
pub fn write(sandbox: &Sandbox, target: &str, shadow_path: u32) -> &'static str {
    // The tone pass holds a constant that sizes the targets.
    let always = ["aim.wgsl", "shadow::casters", "gbuffer.wgsl", "name = \"tone\""];
    let drawn = format!("\"{target}\"");
    let other_path = format!("SHADOW_PATH == {}", 1 - shadow_path);
    let is_wanted = |pass: &str| {
        let draws = pass.lines().any(|line| line.starts_with("color =") && line.contains(&drawn));
        (draws || always.iter().any(|part| pass.contains(part))) && !pass.contains(&other_path)
    };
    sandbox.write("excerpt/scene.toml", with_passes(MANIFEST, is_wanted));
    FILES.iter().for_each(|(name, bytes)| sandbox.write(&format!("excerpt/{name}"), bytes));
    "./excerpt"
}
