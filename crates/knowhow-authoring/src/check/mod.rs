//! Finds out why a skill is not used, and whether it works in other agents.
//!
//! A check repeats the problems of loading, with exact ranges, and adds those that take more work to find.

mod copies;
mod entries;
mod finding;
pub mod fix;
mod frontmatter;
mod links;
pub mod new_skill;
mod paths;
mod repair;
mod run;
mod specification;
mod syntax;

pub use self::finding::{Edit, Finding, Fix, Position, Span};
pub use self::run::{CheckRequest, CheckTarget, Unsaved, run, targets};
