//! VS Code's own harness, which it calls Local. Its entries are in the extension's plugin: plugin/hooks/hooks.json.

use knowhow_sources::local::agents::VS_CODE;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::hook::call::{HookError, Input, elements, text_in};
use crate::hook::event::{Kind, Prompt, Reading};
use crate::hook::harness::{GENEROUS_MAX_CHARS, Harness, Losses, Reply, escape_closing_tag};
use crate::hook::tools::ToolUse;
use crate::hook::transcript::{Loss, TranscriptState, TranscriptTail};
use crate::hook::window::EditorWindow;

pub static HARNESS: Harness = Harness {
    id: "vscode",
    host: "copilot",
    name: "VS Code",
    agent: &VS_CODE,
    read,
    write,
    max_chars: GENEROUS_MAX_CHARS,
    max_tool_chars: GENEROUS_MAX_CHARS,
    escape: |text| {
        let wrappers = ["context", "PreToolUse-context", "PostToolUse-context"];
        wrappers.iter().fold(text.to_owned(), |text, tag| escape_closing_tag(&text, tag))
    },
    runs_skills: false,
    hides_attachments: true,
    // `/compact`, compaction in the background and the edit of a later message leave no trace.
    losses: Losses::Unreported { spares_last_message: true },
    read_transcript: Some(find_unanswered),
};

pub fn is_caller(input: &Input) -> bool {
    input.own_window().is_some() && input.has("transcript_path") && input.has("timestamp")
}

fn read<'a>(input: &'a Input) -> Result<Option<Reading<'a>>, HookError> {
    let subagent = input.text(&["agent_id"]).unwrap_or("").to_owned();
    let kind = match input.event_name() {
        Some("UserPromptSubmit") => Kind::Prompt(Prompt::with_slash_command(input.prompt()?)),
        // The editor does not wait for `PostToolUse`, so a file's skills go before the tool, which may yet fail.
        Some("PreToolUse") => {
            Kind::Tool(tool_uses(input).iter().flat_map(|tool_use| ToolUse::edit(tool_use.path())).collect())
        }
        Some("PostToolUse") => Kind::Tool(tool_uses(input)),
        Some("PreCompact") => Kind::compaction(input),
        // It comes with every message that has none before it, as after Start Over or an edit of the first.
        Some("SessionStart") => Kind::Restart,
        Some("SubagentStart") => Kind::SubagentAnnounced(subagent),
        Some("SubagentStop") => Kind::SubagentEnded(subagent),
        _ => return Ok(None),
    };
    // A subagent's other events look like its parent's, so one record serves both.
    let (window, is_awaited) = (EditorWindow::of(input), input.event_name() != Some("PostToolUse"));
    Ok(Some(Reading { subagent: None, parent: None, window, is_awaited, ..Reading::new(input, kind) }))
}

/// VS Code ignores matchers, so this sees every tool.
fn tool_uses(input: &Input) -> Vec<ToolUse> {
    let arguments = &input.json["tool_input"];
    let path = text_in(arguments, &["filePath"]);
    match input.text(&["tool_name"]) {
        Some("read_file") => {
            let line = |keys: [&str; 2]| keys.iter().find_map(|key| arguments[key].as_u64());
            ToolUse::read(path, line(["startLine", "offset"]), line(["endLine", "limit"]))
        }
        Some("create_file" | "replace_string_in_file" | "insert_edit_into_file" | "edit_notebook_file") => {
            ToolUse::edit(path)
        }
        Some("multi_replace_string_in_file") => {
            elements(&arguments["replacements"]).flat_map(|edit| ToolUse::edit(text_in(edit, &["filePath"]))).collect()
        }
        Some("apply_patch") => ToolUse::patch(text_in(arguments, &["input"])),
        Some("skill") => ToolUse::skill(arguments),
        Some("load_skill") => ToolUse::load_skill(arguments),
        _ => Vec::new(),
    }
}

fn write(reply: &Reply) -> Vec<Value> {
    match reply.event.kind {
        Kind::Prompt(_) => reply.with_system_message("additionalContext", reply.text.into()),
        _ => reply.nested(),
    }
}

/// One line of the transcript.
#[derive(Deserialize)]
struct Entry {
    #[serde(rename = "type")]
    kind: String,
    data: EntryData,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct EntryData {
    #[serde(default)]
    tool_requests: Vec<IgnoredAny>,
}

/// A message that was stopped, or whose request failed, loses the hook's text.
fn find_unanswered(tail: &TranscriptTail, state: &mut TranscriptState) -> Option<Loss> {
    let mut loss = None;
    let messages = tail.text.lines().filter(|line| line.contains(".message\""));
    for entry in messages.filter_map(|line| serde_json::from_str::<Entry>(line).ok()) {
        if entry.kind == "user.message" {
            if !state.is_answered {
                loss = Some(Loss::LastMessage);
            }
            state.is_answered = false;
        } else if entry.kind == "assistant.message" {
            state.is_answered = entry.data.tool_requests.is_empty();
        }
    }
    loss
}
