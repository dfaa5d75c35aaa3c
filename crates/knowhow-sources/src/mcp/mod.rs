//! Skills from MCP servers. docs/mcp.md gives the rules.
//!
//! A refresh only reads what is on disk: [`servers`] from their configuration, the user's decisions from the [`store`],
//! and each server's last [`listing`] from the cache. A task that needs more leaves an [`request`] at the [`queue`]. A
//! host that may connect runs it apart from all tasks, has its report filed, and runs the task again.

pub mod approval;
pub mod approved_text;
mod cache_update;
mod config;
mod formats;
pub mod listing;
pub mod queue;
pub mod request;
pub mod reviewed;
mod secrets;
pub mod servers;
pub mod session;
mod state;
pub mod store;
mod verify;

pub use self::formats::prompts;
pub use self::state::{McpSettings, Servers};
pub use self::verify::verify;
