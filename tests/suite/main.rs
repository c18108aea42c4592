//! End-to-end tests. They need an adapter, and fail without one.

#[path = "../support/mod.rs"]
mod support;

mod assets;
mod commands;
mod constants;
mod docs;
mod harness;
mod imports;
mod library;
mod live_values;
mod loops;
mod manifest_errors;
mod models;
mod passes;
mod presets;
mod reload;
mod resources;
mod skipping;
mod window;
