//! Reading one skill: its file, its frontmatter, its address and its arguments.

pub mod address;
pub mod arguments;
pub mod format;
pub mod frontmatter;
mod placeholders;
pub mod skill_file;
pub mod spec;
mod template;
pub mod variable;
