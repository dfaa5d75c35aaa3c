//! Skills from MCP servers. docs/mcp.md gives the rules.
//!
//! A refresh reads only what is on disk: the configuration of the [`servers`], the user's consent and [`approval`]s,
//! and each server's last [`listing`]. A call that needs more puts a [`request`] in the [`queue`]. A host that may
//! connect sends it, caches the response and repeats the call, so the core never waits on the network.

pub mod approval;
mod config;
pub mod error;
mod formats;
pub mod listing;
pub mod queue;
pub mod request;
mod secrets;
pub mod servers;
mod session;
mod settings;
pub mod store;
mod verify;

pub use self::formats::prompts;
pub use self::servers::Servers;
pub use self::session::Peer;
pub use self::settings::McpSettings;
pub use self::verify::{VerifyError, verify};
