//! How a server is configured: the `mcp.json` files, a server's definition, and what is launched from that.

pub mod definition;
mod description;
mod env_file;
mod environment;
pub mod file;
pub mod launch;
pub mod policy;
