//! End-to-end tests. They need an adapter, and fail without one.

#[path = "../support/mod.rs"]
mod support;

mod apply;
mod assets;
mod captures;
mod checking;
mod commands;
mod constants;
mod docs;
mod editing;
mod exporting;
mod fuzzed;
mod glsl;
mod harness;
mod hosts;
mod imports;
mod inspecting;
mod keyframes;
mod library;
mod live_values;
mod loops;
mod manifest_errors;
mod models;
mod passes;
mod pictures;
mod presets;
mod profile;
mod rays;
mod reload;
mod resources;
#[cfg(unix)]
mod saved_files;
mod scaling;
mod skipping;
mod strangers;
#[cfg(unix)]
mod survival;
mod sweep;
mod tracing;
mod unsaved;
mod wesl;
mod window;
