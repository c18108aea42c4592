//! The `cables` scene and the modules it is built from, run through the real binary.

#[path = "../support/mod.rs"]
mod support;

mod case;
mod gbuffer;
mod geometry;
mod life;
mod presets;
mod shading;
mod shadows;
mod sight;
