//! Tries other people's shaders, from the folder that `scripts/corpus` fills, and prints the pass rates.

mod bevy;
mod shadertoy;
#[path = "../support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};

/// The files with this extension at or below `folder`, in order.
fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut found = halflight_project::Scene::search(folder).1;
    found.retain(|path| halflight_project::has_extension(path, &[extension]));
    assert!(!found.is_empty(), "{} holds no .{extension} file", folder.display());
    found
}

fn row(what: &str, passed: usize, all: usize) {
    println!("| {what} | {passed} of {all} |");
}

fn main() {
    let folder = PathBuf::from(std::env::args().nth(1).expect("run this through scripts/corpus"));
    println!("| set | passes |\n|---|---|");
    let results =
        [shadertoy::run(&folder.join("kodi")), bevy::naga_oil(&folder.join("bevy-0.19.1"))];
    bevy::wesl(&folder.join("bevy-0.20.1"));
    assert_eq!(results, [true; 2], "a set is below what Halflight promises");
}
