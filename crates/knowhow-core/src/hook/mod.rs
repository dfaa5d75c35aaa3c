//! The prompt hook of other agents.
