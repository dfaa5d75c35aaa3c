//! Claude Code, by its documentation.

use knowhow_sources::local::agents::CLAUDE;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{copilot, cursor, vscode};
use crate::hook::call::{HookError, Input, text_in};
use crate::hook::event::{Kind, Prompt, Reading};
use crate::hook::harness::{Harness, Losses, escape_closing_tag};
use crate::hook::host::{HookSettings, Host, Registration, Switch, Syntax, TIMEOUT_SECONDS, json_flag, number};
use crate::hook::tools::ToolUse;
use crate::hook::transcript::{Loss, TranscriptState, TranscriptTail};

/// The cap is on each entry. So many carry the default budget between them.
const PARTS: usize = 7;
/// A message's entry is among the first lines after its hook, and the next message follows one of the last.
const LINES_AT_EACH_END: usize = 24;

pub static HOST: Host = Host {
    id: "claude",
    name: "Claude Code",
    harness: &HARNESS,
    other_harness,
    settings: HookSettings {
        user_file: "settings.json",
        project_file: ".claude/settings.json",
        is_own_file: false,
        syntax: Syntax::Strict,
        has_version: false,
        is_grouped: true,
        events: &[
            Registration::new("UserPromptSubmit").in_parts(PARTS),
            Registration::matching("PostToolUse", "Read|Edit|MultiEdit|Write|NotebookEdit|Skill"),
            Registration::new("PreCompact").without_text(),
            Registration::matching("SessionStart", "compact|clear").in_parts(PARTS),
            Registration::new("SubagentStart").in_parts(PARTS),
        ],
        retired_events: &[],
        entry: |command| {
            let mut fields = vec![("type", "command".into()), ("command", command.native())];
            if command.is_for_windows {
                // Otherwise the shell depends on whether Git Bash is installed.
                fields.push(("shell", "powershell".into()));
            }
            fields.push(("timeout", number(TIMEOUT_SECONDS)));
            fields
        },
        switch: Some(Switch {
            setting: "\"disableAllHooks\": true",
            user_file: "settings.json",
            project_files: &[".claude/settings.json", ".claude/settings.local.json"],
            user_is_final: false,
            stops_hooks: |text| json_flag(text, &["disableAllHooks"]),
        }),
        next_step: "Restart Claude Code for this to take effect.",
    },
};

static HARNESS: Harness = Harness {
    id: "claude",
    host: "claude",
    name: "Claude Code",
    agent: &CLAUDE,
    read,
    write: |reply| reply.nested(),
    max_chars: 10_000,
    max_tool_chars: 10_000,
    escape: |text| escape_closing_tag(text, "system-reminder"),
    runs_skills: true,
    hides_attachments: false,
    losses: Losses::Reported,
    read_transcript: Some(find_rewind),
};

/// Cursor, VS Code and the Copilot runtime can all run the entries in Claude Code's settings.
fn other_harness(input: &Input) -> Option<&'static Harness> {
    if cursor::is_caller(input) {
        Some(&cursor::HARNESS)
    } else if vscode::is_caller(input) {
        Some(&vscode::HARNESS)
    } else if copilot::has_variable(input) && input.has("timestamp") {
        // The variable alone may be inherited. Unlike Claude Code, the runtime gives the time.
        Some(&copilot::HARNESS)
    } else {
        None
    }
}

fn read<'a>(input: &'a Input) -> Result<Option<Reading<'a>>, HookError> {
    let kind = match input.event_name() {
        // Task notices, other sessions' messages and timers are not the user's words.
        Some("UserPromptSubmit") if !matches!(input.text(&["source"]), None | Some("user" | "sdk")) => Kind::Start,
        Some("UserPromptSubmit") | None => Kind::Prompt(Prompt::with_slash_command(input.prompt()?)),
        Some("PostToolUse") => Kind::Tool(tool_uses(input)),
        Some("PreCompact") => Kind::compaction(input),
        Some("SubagentStart") => Kind::Start,
        Some("SessionStart") => match Kind::of_session_start(input) {
            Some(kind) => kind,
            None => return Ok(None),
        },
        Some(_) => return Ok(None),
    };
    Ok(Some(Reading { project: input.variable("CLAUDE_PROJECT_DIR"), ..Reading::new(input, kind) }))
}

fn tool_uses(input: &Input) -> Vec<ToolUse> {
    let arguments = &input.json["tool_input"];
    let path = text_in(arguments, &["file_path", "notebook_path"]);
    match input.text(&["tool_name"]) {
        Some("Read") => {
            // It may show fewer lines than were asked for.
            let lines = input.json["tool_response"]["file"]["numLines"].as_u64().or(arguments["limit"].as_u64());
            ToolUse::read(path, arguments["offset"].as_u64(), lines)
        }
        Some("Edit" | "MultiEdit" | "Write" | "NotebookEdit") => ToolUse::edit(path),
        Some("Skill") => ToolUse::skill(arguments),
        _ => Vec::new(),
    }
}

/// One line of the transcript, which is a tree. A rewind deletes nothing: the next message starts a branch.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    #[serde(rename = "type")]
    kind: Option<String>,
    uuid: Option<String>,
    parent_uuid: Option<String>,
    #[serde(default)]
    is_sidechain: bool,
    tool_use_result: Option<IgnoredAny>,
    /// Some versions mark a rewind at once, with the entry that it went back to.
    #[serde(default)]
    rewound: bool,
    leaf_uuid: Option<String>,
}

fn find_rewind(tail: &TranscriptTail, state: &mut TranscriptState) -> Option<Loss> {
    let mut lines: Vec<&str> = tail.text.lines().collect();
    if lines.len() > 2 * LINES_AT_EACH_END {
        lines.drain(LINES_AT_EACH_END..lines.len() - LINES_AT_EACH_END);
    }
    let mut loss = None;
    for line in lines {
        let Ok(entry) = serde_json::from_str::<Entry>(line) else { continue };
        if entry.is_sidechain {
            continue;
        }
        let is_tool_result = entry.tool_use_result.is_some() || line.contains("\"tool_result\"");
        if entry.rewound {
            loss = Some(Loss::Rewind);
            state.leaves = entry.leaf_uuid.into_iter().collect();
        } else if entry.kind.as_deref() == Some("user") && !is_tool_result {
            let follows_on = entry.parent_uuid.is_some_and(|parent| state.leaves.contains(&parent));
            if !follows_on && !state.leaves.is_empty() {
                loss = Some(Loss::Rewind);
            }
            state.leaves.clear();
            state.awaited_messages = state.awaited_messages.saturating_sub(1);
        }
        state.leaves.extend(entry.uuid);
    }
    state.leaves.drain(..state.leaves.len().saturating_sub(LINES_AT_EACH_END));
    loss
}
