//! Tools for people who write skills: checks and repairs, new skills, edits to `knowhow.json`, and selection tests.
//!
//! Nothing here runs for a chat message, and nothing writes a file: a change is returned as a [`rewrite::Rewrite`].

pub mod check;
mod checked_file;
pub mod config_edit;
pub mod eval;
pub mod init;
pub mod outline;
pub mod overlap;
pub mod rewrite;
pub mod spelling;
pub mod teach;
mod yaml;
