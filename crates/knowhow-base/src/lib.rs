//! Helpers that know nothing about skills: text, paths, globs, JSON, problems, and the file system that the host provides.

pub mod cached;
pub mod digest;
pub mod encoding;
pub mod files;
pub mod glob;
pub mod json;
pub mod lines;
pub mod path;
pub mod problem;
pub mod tokens;
pub mod visible;
pub mod wording;
pub mod workspace;
