//! The `vertex-light` scene and the modules it is built from, run through the real binary.

#[path = "../support/mod.rs"]
mod support;

mod directions;
mod figures;
mod lookup;
mod table;
