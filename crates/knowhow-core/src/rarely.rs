//! Keeps work that most messages skip out of the functions that they run.
//!
//! V8 compiles a whole function on its first call, and Rust folds a function into its only caller. So without these,
//! a new process spends longer compiling the rare work than doing the usual work.

use std::pin::Pin;

#[cold]
#[inline(never)]
pub fn seldom<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// `seldom`, for async work.
pub fn rarely<'a, T>(work: impl Future<Output = T> + 'a) -> Pin<Box<dyn Future<Output = T> + 'a>> {
    std::hint::black_box(Box::pin(work))
}
