//! The scenes that were opened last.

use std::path::Path;

use halflight_compiler::Diagnostic;

const KEPT: usize = 10;
const FILE: &str = "recent.json";

/// Each a `SCENE` argument, the latest first.
pub fn list(folder: &Path) -> Vec<String> {
    std::fs::read(folder.join(FILE))
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default()
}

pub fn remember(folder: &Path, scene: &str) -> Result<(), Diagnostic> {
    let others = list(folder).into_iter().filter(|other| other != scene);
    let scenes: Vec<_> = [scene.to_owned()].into_iter().chain(others).take(KEPT).collect();
    crate::replace_file(&folder.join(FILE), serde_json::Value::from(scenes).to_string().as_bytes())
}
