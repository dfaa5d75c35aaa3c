//! Finding skill files, and noticing changes to them without a file watcher.
//!
//! Every answer from the file system is remembered with its path's stat. A refresh stats those paths, asks again
//! about the few that changed, and repeats only the steps that depend on an answer that came out different.
//!
//! [`Scan`] runs the steps: it finds the `checkouts` around the workspace, reads the `config_files` and the `agents`'
//! settings and plugins, works out the `roots`, does the `walk` under them, and reads the `contents` of what it found.

pub mod agents;
mod backups;
mod checkouts;
mod config_files;
mod contents;
mod found;
mod git;
mod git_files;
mod link_policy;
pub mod outside;
mod packages;
mod queries;
mod root;
mod roots;
pub mod rules;
mod scan;
mod scanned_file;
mod skill_files;
mod stat_cache;
mod tree;
mod walk;

pub use self::contents::{Content, Unloaded, examine};
pub use self::found::{Access, FoundFile, Layout, WalkResult};
pub use self::outside::Suggestion;
pub use self::root::{Checkout, Plugin, Relation, Root};
pub use self::scan::Scan;
pub use self::scanned_file::ScannedFile;
pub use self::skill_files::SkillFiles;
pub use self::stat_cache::Disk;
