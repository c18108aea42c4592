//! The WGSL front end.
//!
//! naga_oil's preprocessor settles `#ifdef` and `#import` in each file. The modules are then linked
//! as text, one declaration at a time, and naga parses the result once. Abstract constants,
//! overrides and aliases therefore cross modules unchanged, and every token keeps its place in the
//! author's file.

pub mod alignment;
pub mod composed;
pub mod docs;
pub mod evaluate;
pub mod highlight;
pub mod items;
pub mod lex;
pub mod link;
pub mod live;
pub mod load;
pub mod marks;
pub mod module;
pub mod names;
pub mod references;
pub mod rewrite;
pub mod scan;
pub mod unit;
