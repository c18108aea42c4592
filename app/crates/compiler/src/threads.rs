//! Runs naga's work: with room to recurse, side by side, and without letting it take the process down.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use rayon::prelude::*;

use crate::Diagnostic;

/// For any thread that compiles, since naga recurses as deep as an expression is nested.
pub const STACK_BYTES: usize = 64 << 20;
const MOST_THREADS: usize = 8;

static POOL: LazyLock<rayon::ThreadPool> = LazyLock::new(|| {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    pool.thread_name(|index| format!("compiler {index}"))
        .build()
        .expect("the system can start a thread")
});

/// The results are in the order of the items.
pub fn in_parallel<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    match items.len() {
        0 | 1 => items.into_iter().map(work).collect(),
        _ => POOL.install(|| items.into_par_iter().with_max_len(1).map(work).collect()),
    }
}

/// Turns a panic into an error.
pub fn survive<T>(work: impl FnOnce() -> T) -> Result<T, Diagnostic> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Diagnostic::error(format!("the compiler failed on this shader: {text}"))
    })
}
