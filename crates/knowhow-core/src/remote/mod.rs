//! Skills from MCP servers.
