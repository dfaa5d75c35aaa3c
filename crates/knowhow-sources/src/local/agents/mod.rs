//! The user's coding agents: where they keep skills, which plugins they have, and what is switched off in them.

pub(super) mod plugin_file;
pub(super) mod plugins;
pub(super) mod settings;
pub(super) mod switches;
pub(super) mod table;

pub use self::switches::{InvocationPolicy, Level};
pub use self::table::{
    AGENTS, ANTIGRAVITY, Agent, CLAUDE, CODEX, COPILOT, CURSOR, GEMINI, OPENCODE, VS_CODE, project_roots, watch_glob,
};
