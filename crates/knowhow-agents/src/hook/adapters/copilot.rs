//! GitHub's Copilot runtime, which is behind the Copilot CLI and VS Code's Copilot harness.

use knowhow_base::path;
use knowhow_sources::local::agents::COPILOT;
use serde_json::{Value, json};

use super::vscode;
use crate::hook::call::{HookError, Input, text_in};
use crate::hook::event::{Kind, Prompt, Reading};
use crate::hook::harness::{GENEROUS_MAX_CHARS, Harness, Losses, Reply, escape_closing_tag};
use crate::hook::host::{HookSettings, Host, Registration, Switch, Syntax, TIMEOUT_SECONDS, json_flag, number};
use crate::hook::tools::ToolUse;
use crate::hook::window::EditorWindow;

pub static HOST: Host = Host {
    id: "copilot",
    name: "Copilot",
    harness: &HARNESS,
    other_harness,
    settings: HookSettings {
        user_file: "hooks/knowhow.json",
        project_file: ".github/hooks/knowhow.json",
        is_own_file: true,
        syntax: Syntax::CommentsAndTrailingCommas,
        has_version: true,
        is_grouped: false,
        // A subagent's prompt comes through `userPromptTransformed` too.
        events: &[
            Registration::new("userPromptTransformed"),
            Registration::matching("postToolUse", "view|create|edit|str_replace_editor|apply_patch|skill|load_skill"),
            Registration::new("preCompact").without_text(),
        ],
        // VS Code calls a user's file with these deprecated. The extension's plugin serves its Local harness.
        retired_events: &["UserPromptSubmit", "PreCompact"],
        entry: |command| {
            vec![
                ("type", "command".into()),
                ("bash", command.posix.as_str().into()),
                ("powershell", command.powershell.as_str().into()),
                ("timeoutSec", number(TIMEOUT_SECONDS)),
            ]
        },
        switch: Some(Switch {
            setting: "\"disableAllHooks\": true",
            user_file: "hooks/knowhow.json",
            project_files: &[
                ".claude/settings.json",
                ".claude/settings.local.json",
                ".github/copilot/settings.json",
                ".github/copilot/settings.local.json",
            ],
            user_is_final: true,
            stops_hooks: |text| json_flag(text, &["disableAllHooks"]),
        }),
        next_step: "It runs from the next new Copilot session on.",
    },
};

pub static HARNESS: Harness = Harness {
    id: "copilot",
    host: "copilot",
    name: "Copilot",
    agent: &COPILOT,
    read,
    write,
    max_chars: GENEROUS_MAX_CHARS,
    // The cap is 10 KB for all hooks together.
    max_tool_chars: 9_000,
    escape: |text| escape_closing_tag(text, "system_reminder"),
    runs_skills: false,
    hides_attachments: false,
    losses: Losses::Reported,
    read_transcript: None,
};

/// The runtime sets this, but an editor or an agent that was started from the runtime inherits it.
pub fn has_variable(input: &Input) -> bool {
    input.variable("COPILOT_CLI") == Some("1")
}

/// VS Code's Local harness runs the same files. It always names the event, which the runtime does only for some.
fn other_harness(input: &Input) -> Option<&'static Harness> {
    let is_local = vscode::is_caller(input) || (input.event_name().is_some() && !has_variable(input));
    is_local.then_some(&vscode::HARNESS)
}

fn read<'a>(input: &'a Input) -> Result<Option<Reading<'a>>, HookError> {
    let kind = match input.event_name() {
        Some("PostToolUse") => Kind::Tool(tool_uses(input)),
        Some("PreCompact") => Kind::compaction(input),
        // After `UserPromptSubmit` comes `userPromptTransformed`, where the editor's own text cannot replace ours.
        Some(_) => return Ok(None),
        None if input.has("toolName") => Kind::Tool(tool_uses(input)),
        None if input.has("trigger") => Kind::compaction(input),
        None => Kind::Prompt(prompt(input)?),
    };
    let subagent = input.text(&["agentId", "agent_id"]);
    let session = input.text(&["sessionId", "session_id"]);
    Ok(Some(Reading {
        session,
        subagent,
        parent: subagent.and(input.text(&["parentAgentId", "parent_agent_id"]).or(session)),
        window: EditorWindow::of(input),
        ..Reading::new(input, kind)
    }))
}

fn prompt(input: &Input) -> Result<Prompt, HookError> {
    let whole = input.prompt()?;
    let transformed = input.text(&["transformedPrompt"]);
    // After `/name`, the prompt holds that skill's text.
    let mut pieces = whole.split("<skill-context name=\"");
    let mut text = pieces.next().unwrap_or(whole).to_owned();
    let mut expanded = Vec::new();
    for piece in pieces {
        expanded.extend(piece.split('"').next().map(str::to_owned));
        text.extend(piece.split_once("</skill-context>").map(|(_, after)| after));
    }
    let attachments = transformed.map_or_else(Vec::new, tagged_files);
    Ok(Prompt { text, attachments, expanded, transformed: transformed.map(str::to_owned) })
}

/// The runtime lists attached files as `* /path (12 lines)`.
fn tagged_files(message: &str) -> Vec<String> {
    let list = message.rsplit_once("<tagged_files>").and_then(|(_, rest)| rest.split_once("</tagged_files>"));
    let items = list.into_iter().flat_map(|(list, _)| list.lines()).filter_map(|line| line.strip_prefix("* "));
    let paths = items.map(|item| item.rsplit_once(" (").filter(|_| item.ends_with(')')).map_or(item, |(it, _)| it));
    paths.filter(|file| path::is_absolute(file)).map(str::to_owned).collect()
}

fn tool_uses(input: &Input) -> Vec<ToolUse> {
    let given = if input.has("toolArgs") { &input.json["toolArgs"] } else { &input.json["tool_input"] };
    // Some versions give the arguments as JSON text, and a patch is plain text.
    let parsed = given.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    let arguments = parsed.as_ref().unwrap_or(given);
    let path = text_in(arguments, &["path", "file_path"]);
    let range = &arguments["view_range"];
    // An entry under `PostToolUse` gets Claude Code's names for the tools.
    match input.text(&["toolName", "tool_name"]) {
        Some("view" | "Read") => ToolUse::read(path, range[0].as_u64(), range[1].as_u64()),
        Some("create" | "edit" | "str_replace_editor" | "apply_patch" | "Write" | "Edit") => {
            [ToolUse::edit(path), ToolUse::patch(arguments.as_str().or(text_in(arguments, &["input"])))].concat()
        }
        Some("skill" | "Skill") => ToolUse::skill(arguments),
        Some("load_skill") => ToolUse::load_skill(arguments),
        _ => Vec::new(),
    }
}

fn write(reply: &Reply) -> Vec<Value> {
    let mut lines = Vec::new();
    if !reply.warning.is_empty() {
        lines.push(json!({ "type": "progress", "message": reply.warning }));
    }
    match &reply.event.kind {
        _ if reply.text.is_empty() => {}
        Kind::Prompt(Prompt { transformed: Some(message), .. }) => {
            lines.push(json!({ "modifiedTransformedPrompt": format!("{message}\n\n{}", reply.text) }));
        }
        _ => lines.push(json!({ "additionalContext": reply.text })),
    }
    lines
}
