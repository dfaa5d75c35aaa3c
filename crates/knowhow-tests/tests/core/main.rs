//! The core's behaviour, on a file system in memory. One binary, so that it links once.
#![allow(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod actions;
mod checking;
mod configuration;
mod conversations;
mod explaining;
mod finding;
mod fixing;
mod freshness;
mod frontmatter;
mod links;
mod loading;
mod memory_fs;
mod naming;
mod pinning;
mod project;
mod properties;
mod restoring;
mod selecting;
mod switching_off;
