//! Source text and values in; naga modules, constants and diagnostics out.
//!
//! Nothing here touches a disk, a GPU or a window. A [`Compiler`] asks a [`Sources`] for files and
//! keeps what it has worked out, so that building a scene again costs only what changed.

mod annotation;
mod catalogue;
mod compiler;
mod diagnostic;
pub mod export;
mod glsl;
mod ir;
mod language;
mod program;
mod settings;
mod shape;
mod sources;
mod threads;
pub mod trace;
mod wesl;
mod wgsl;

pub use annotation::{Hints, Range, Widget};
pub use catalogue::{Catalogue, Constant, Origin, Supplied};
pub use compiler::{Compiler, Entry, Shader, Switch};
pub use diagnostic::{Diagnostic, Location, Severity, did_you_mean};
pub use glsl::{Inputs, Setup};
pub use ir::guard::{DEFAULT_LOOP_BUDGET, Overrun, loop_header};
pub use ir::reflect::{Binding, BindingKind, Varying};
pub use language::Language;
pub use program::{Code, Mode, Program};
pub use settings::{Given, Layer, Setting};
pub use shape::{Field, Scalar, Shape};
pub use sources::{Define, Defines, Import, SourceFile, Sources};
pub use threads::{STACK_BYTES, in_parallel, survive};
pub use wgsl::docs::{ItemDoc, ModuleDoc, document};
pub use wgsl::evaluate::{evaluate_expression, names_in};
pub use wgsl::highlight::{Syntax, highlight};
pub use wgsl::names::demangle;
pub use wgsl::rewrite::rewrite_value;
pub use wgsl::scan::declared_import_path;

use std::hash::{DefaultHasher, Hash, Hasher};

/// A 64-bit digest, used wherever "the same as before" decides whether work is skipped.
pub fn digest(value: &(impl Hash + ?Sized)) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
