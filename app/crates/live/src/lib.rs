//! The loop: watch, compile, swap, render.
//!
//! A [`Job`] builds and renders a scene once, baked, as commands do. A [`Session`] keeps one open,
//! live, on threads of its own: commands go in and a [`Status`] comes out.

mod apply;
pub mod capture;
mod check;
mod eval;
pub mod export;
pub mod inspect;
mod job;
pub mod library;
mod options;
pub mod profile;
mod session;
mod watch;
mod workspace;

pub use apply::Application;
pub use check::check;
pub use eval::evaluate;
pub use job::{Failure, Job, Rendering, project_from};
pub use options::{DEFAULT_SIZE, Options};
pub use session::{
    Command, Contrast, Counts, Cue, Draft, Export, Notice, Outline, Playback, Reference, Session,
    Source, Status, Taken, Target, Written, plain_text,
};
pub use watch::Changes;
pub use workspace::Workspace;
