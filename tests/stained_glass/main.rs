//! The `stained-glass` scene and the modules it is built from, run through the real binary.

#[path = "../support/mod.rs"]
mod support;

mod air;
mod case;
mod chapel;
mod excerpt;
mod maps;
mod model;
mod options;
mod panes;
mod rule;
