//! Tools for people who write skills: checks and repairs, new skills, edits to `knowhow.json`, and trigger tests.

pub mod check;
pub mod config_edit;
pub mod eval;
pub mod init;
pub mod outline;
pub mod teach;
