//! A manifest and its shaders in; a checked list of passes and resources out.
//!
//! Nothing here touches a disk or a GPU. Every mistake that can be seen without one is reported in
//! the author's terms, so a [`Plan`] is something that a renderer can simply run.

pub mod asset;
mod build;
mod camera;
mod frame;
pub mod manifest;
mod plan;
mod schedule;
pub mod toml_file;
pub mod traced;

pub use build::{
    Abilities, Build, EPILOGUE, Files, Request, SceneSource, SceneSwitch, build, check_module,
};
pub use camera::{Camera, CameraKind, Pose};
pub use frame::{Fill, FrameState, FrameValue, Mouse, Saved, SavedHistory};
pub use plan::*;
pub use schedule::Schedule;
