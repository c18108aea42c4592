//! The `clouds` scene and the modules it is built from, run through the real binary.

#[path = "../support/mod.rs"]
mod support;

mod beer;
mod density;
mod map;
mod picture;
mod probe;
mod rain;
mod shadow;
mod sky;
