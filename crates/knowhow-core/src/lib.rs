//! Every decision that Knowhow makes. It does no I/O and has no clock: the host answers through [`files::FileSystem`].
//!
//! [`scan`] finds files, [`skill_file`] reads each, [`library`] names them, [`select`] chooses for a message with the
//! help of [`rank`], and [`prompt`] writes the text. [`engine::Engine`] holds them together.

pub mod catalog;
pub mod check;
pub mod config;
pub mod engine;
pub mod eval;
pub mod explain;
pub mod files;
pub mod frontmatter;
pub mod glob;
pub mod hook;
mod jsonc;
pub mod library;
pub mod load;
pub mod path;
pub mod problem;
pub mod prompt;
pub mod rank;
pub mod remote;
pub mod scan;
pub mod select;
pub mod serve;
pub mod skill_file;
pub mod snapshot;
pub mod standard;
pub mod text;
pub mod tokens;
pub mod visible;
pub mod window;
pub mod workspace;
