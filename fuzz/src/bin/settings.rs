//! Any bytes as `knowhow.json`, as an `mcp.json` and as a server's `envFile`.
#![no_main]

use knowhow_core::library::State;
use knowhow_fuzz::project::{Project, say};
use knowhow_sources::mcp::McpSettings;
use knowhow_sources::mcp::servers::Launch;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    drop(Launch::default().with_env_file(Ok(bytes.to_vec())));

    let mut project = Project::new();
    project.engine.servers.settings =
        Some(McpSettings { config_folder: "/home/.config".into(), ..McpSettings::default() });
    project.skill("skills/a", "", 0).skill("/home/.claude/skills/own", "alwaysApply: true", 0);
    project.file("knowhow.json", bytes).file(".mcp.json", bytes).prompt(say("a"));
    // A workspace's file governs only that workspace's skills.
    let skills = &project.engine.library.skills;
    assert!(skills.iter().any(|skill| skill.name() == "own" && skill.state == State::Active));
    project.catalog("");
});
