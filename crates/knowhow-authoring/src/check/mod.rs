//! Finds out why a skill is not used, and whether it works in other agents.
//!
//! A check repeats the problems of loading, with exact ranges, and adds those that take more work to find.

mod copies;
mod entries;
mod finding;
pub mod fix;
mod frontmatter;
mod library;
mod links;
pub mod new_skill;
mod paths;
mod repair;
mod request;
mod run;
mod specification;
mod syntax;
mod triggers;

pub use self::finding::{Edit, Finding, Fix, Position, Span};
pub use self::request::{
    CheckRequest, CheckTarget, PathTargets, UnknownCode, Unsaved, parse_code, targets, targets_at,
};
pub use self::run::run;
