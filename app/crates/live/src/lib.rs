//! The loop: watch, compile, swap, render.
//!
//! A [`Job`] builds and renders a scene once, baked, as commands do. A [`Session`] keeps one open,
//! live, on threads of its own: commands go in and a [`Status`] comes out.

mod apply;
pub mod capture;
mod check;
mod eval;
mod job;
mod options;
pub mod profile;
mod session;
mod watch;
mod workspace;

pub use apply::Application;
pub use check::check;
pub use eval::evaluate;
pub use job::{Failure, Job, Rendering};
pub use options::{DEFAULT_SIZE, Options};
pub use session::{
    Command, Contrast, Counts, Cue, Export, Notice, Outline, Playback, Reference, Session, Status,
    Taken, Target, Written,
};
pub use watch::Changes;
pub use workspace::Workspace;
