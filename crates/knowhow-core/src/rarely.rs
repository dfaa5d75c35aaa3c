//! Keeps work that most messages skip out of the functions that they run.

use std::pin::Pin;

/// V8 compiles a whole function on its first call, and Rust folds an async function into its only caller. So without
/// this, a new process spends longer compiling the rare work than doing the usual work.
pub fn rarely<'a, T>(work: impl Future<Output = T> + 'a) -> Pin<Box<dyn Future<Output = T> + 'a>> {
    std::hint::black_box(Box::pin(work))
}
