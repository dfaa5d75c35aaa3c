//! The protocols of other programs: agents' prompt [`hook`]s, and the MCP server that [`serve`]s the library.

pub mod context_window;
pub mod hook;
pub mod serve;
