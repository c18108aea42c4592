//! The loop: watch, compile, swap, render.
//!
//! A [`Job`] builds and renders a scene once, baked, as commands do. A [`Session`] keeps one open,
//! live, on threads of its own: commands go in and a [`Status`] comes out.

mod check;
mod eval;
mod job;
mod options;
mod session;
mod watch;
mod workspace;

pub use check::check;
pub use eval::evaluate;
pub use job::{Failure, Job, Rendering};
pub use options::{DEFAULT_SIZE, Options};
pub use session::{Command, Counts, Cue, Notice, Outline, Playback, Session, Status, Target};
pub use watch::Changes;
pub use workspace::Workspace;
