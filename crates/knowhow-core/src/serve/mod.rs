//! The library as an MCP server presents it.
