//! The `emissives` scene and the modules it is built from, run through the real binary.

#[path = "../support/mod.rs"]
mod support;

mod library;
mod methods;
mod room;
mod stacks;
