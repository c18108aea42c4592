//! Runs a plan on wgpu.
//!
//! [`Pipelines::prepare`] builds what a plan needs, on any thread, without disturbing the frames
//! that a [`Renderer`] is drawing from the plan before it.

mod blit;
mod encode;
mod gpu;
mod meshes;
mod pipelines;
mod rays;
mod readback;
mod renderer;
mod storage;

pub use gpu::{Gpu, describe};
pub use pipelines::{Pipelines, Prepared};
pub use readback::{Picture, Region, Texels};
pub use renderer::Renderer;

use halflight_compiler::Diagnostic;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "no graphics adapter was found. Install your GPU's Vulkan driver, or a software one \
         (on Debian and Ubuntu: `sudo apt-get install mesa-vulkan-drivers`)"
    )]
    NoAdapter,
    #[error("no adapter's name or driver contains `{wanted}`; there are: {}", .found.join("; "))]
    NoSuchAdapter { wanted: String, found: Vec<String> },
    #[error("{adapter} cannot be used: {why}")]
    Unusable { adapter: String, why: String },
    #[error("the adapter failed: {0}")]
    Device(String),
    #[error("{0}")]
    Request(String),
    /// A loop overran, or the adapter refused a pipeline.
    #[error("{}", .0.message)]
    Shader(Diagnostic),
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        match error {
            Error::Shader(diagnostic) => diagnostic,
            other => Self::error(other.to_string()),
        }
    }
}
