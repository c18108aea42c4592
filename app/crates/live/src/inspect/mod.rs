//! Looks inside a frame: at a target, at a buffer, and at the values behind one pixel.

mod lens;
mod table;
mod tracing;

pub use lens::{HISTOGRAM_BINS, Lens, Look, Survey, look, preview, ramp};
pub use table::{Section, Table};
pub use tracing::{AtPixel, Trace, passes_at};
