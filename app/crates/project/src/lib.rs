//! What is on disk: projects, scenes, the snapshot of their files, presets, images and models.

mod bundle;
pub mod capture;
pub mod compare;
pub mod images;
mod model;
mod paths;
mod preset;
mod project;
pub mod recent;
mod root;
pub mod scaffold;
mod scene;
pub mod setup;
mod snapshot;
mod write;

pub use bundle::{Bundle, Record};
pub use model::{decode as decode_model, is_model};
pub use paths::{
    absolute, data_folder, display, fresh_project_folder, has_extension, is_same_file, portable,
};
pub use preset::{Preset, Presets, split_asset};
pub use project::{Project, ProjectFile, TestSettings};
pub use scene::{BuiltInPresets, DEFAULT_SCENE, Scene};
pub use snapshot::{HOST_MODEL, Snapshot, WatchList};
pub use write::{Rewrite, create_file, create_numbered, free_path, replace_file, rewrite_all};

use halflight_compiler::Diagnostic;

/// An error of the file system's, with the path that it is about.
fn io_error(verb: &str, path: &std::path::Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot {verb} {}: {error}", display(path)))
}
