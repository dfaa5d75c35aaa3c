//! A small WASM module with only the first step of a hook. That answers most tool calls, for which loading the whole
//! of `knowhow-wasm` would take longer than the answer does.

pub use knowhow_js::triage::*;
