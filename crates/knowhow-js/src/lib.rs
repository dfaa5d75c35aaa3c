//! What the two WASM modules share: the conversions to and from JavaScript, and the calls that need no library.

mod convert;
pub mod triage;

pub use self::convert::{from_js, from_ts, refusable, to_js, to_ts};
