//! Halflight: a live-reload workbench for multi-pass WGSL shaders.

mod cli;
mod ui;

use std::process::ExitCode;

/// The presets of the built-in scenes.
static PRESETS: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/presets");

fn main() -> ExitCode {
    if std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // Outside a desktop session, Mesa's layer for ordering adapters only prints errors.
        // SAFETY: no other thread exists yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    cli::run()
}
