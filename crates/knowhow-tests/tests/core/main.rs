//! The core's behaviour, on a file system in memory. One binary, so that it links once.
#![allow(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod actions;
mod checking;
mod configuration;
mod conversations;
mod discovery;
mod evaluating;
mod explaining;
mod finding;
mod fixing;
mod freshness;
mod frontmatter;
mod hook_events;
mod initializing;
mod links;
mod loading;
mod memory_fs;
mod naming;
mod pinning;
mod project;
mod properties;
mod quality;
mod restoring;
mod selecting;
mod serving;
mod switching_off;
mod teaching;
mod usage;
