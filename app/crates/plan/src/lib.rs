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
mod portability;
mod probe;
mod schedule;
pub mod toml_file;
pub mod traced;

pub use build::{
    Abilities, Build, EPILOGUE, Exported, Files, Memory, Request, SceneSource, SceneSwitch,
    UNTESTED, build, check_module, table,
};
pub use camera::{Camera, CameraKind, Pose};
pub use frame::{Fill, FrameState, FrameValue, Mouse, Saved, SavedHistory};
pub use naga::ShaderStage;
pub use plan::*;
pub use probe::{Probe, Probed, Shown, Subject};
pub use schedule::Schedule;
pub use wgpu_types::TextureFormat;
