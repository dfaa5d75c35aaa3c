//! Finding skills and noticing changes to them: [`local`] files, [`mcp`] servers, and the [`config`] that steers both.

pub mod config;
pub mod local;
pub mod mcp;
