//! The scenes that were opened last.

use std::path::PathBuf;

use halflight_compiler::Diagnostic;

const KEPT: usize = 10;

fn path() -> PathBuf {
    crate::paths::data_folder().join("recent.json")
}

/// Each a `SCENE` argument, the latest first.
pub fn list() -> Vec<String> {
    std::fs::read(path())
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default()
}

pub fn remember(scene: &str) -> Result<(), Diagnostic> {
    let others = list().into_iter().filter(|other| other != scene);
    let scenes: Vec<_> = [scene.to_owned()].into_iter().chain(others).take(KEPT).collect();
    crate::replace_file(&path(), serde_json::Value::from(scenes).to_string().as_bytes())
}
