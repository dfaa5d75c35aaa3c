//! Edits to `knowhow.json` that keep its comments, layout and encoding.

mod file;
mod json;
mod lists;

pub use self::file::{ConfigFile, EditError};
pub use self::lists::plan;
