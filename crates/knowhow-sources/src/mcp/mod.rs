//! Skills from MCP servers. docs/mcp.md gives the rules.
//!
//! A refresh only reads what is on disk: [`servers`] from their configuration, the user's decisions from the [`store`],
//! and each server's last [`listing`] from the cache. A task that needs more leaves an [`errand`] at the [`desk`]. A
//! host that may connect runs it apart from all tasks, has its report filed, and runs the task again.

pub mod approval;
pub mod approved_text;
pub mod desk;
pub mod errand;
mod filing;
mod formats;
pub mod listing;
mod secrets;
pub mod servers;
pub mod session;
pub mod shown;
mod state;
pub mod store;
mod verify;

pub use self::formats::prompts;
pub use self::state::{Remotes, Setting};
pub use self::verify::verify;
