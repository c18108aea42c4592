//! Halflight: a live-reload workbench for multi-pass WGSL shaders.

mod cli;

use std::process::ExitCode;

/// The presets of the built-in scenes.
static PRESETS: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/presets");

fn main() -> ExitCode {
    cli::run()
}
