//! Cursor, by its documentation. That `beforeSubmitPrompt` takes `additional_context` is not documented.

use knowhow_base::path;
use knowhow_sources::local::agents::CURSOR;
use serde_json::{Value, json};

use crate::hook::call::{HookError, Input, elements, text_in};
use crate::hook::event::{Kind, Prompt, Reading};
use crate::hook::harness::{Harness, Losses, Reply, escape_closing_tag};
use crate::hook::host::{HookSettings, Host, Registration, Syntax, TIMEOUT_SECONDS, number};
use crate::hook::tools::ToolUse;

/// Past it, the model gets only the name of a file.
const MAX_CHARS: usize = 10_000;
/// Cursor shows a hook's message only if the hook blocks, so a warning goes through the model.
const WARNING_HEADING: &str = "\n\nBegin your answer by telling the user this: ";

pub static HOST: Host = Host {
    id: "cursor",
    name: "Cursor",
    harness: &HARNESS,
    other_harness: |_| None,
    settings: HookSettings {
        user_file: "hooks.json",
        project_file: ".cursor/hooks.json",
        is_own_file: false,
        syntax: Syntax::Comments,
        has_version: true,
        is_grouped: false,
        // `subagentStart` can add no text.
        events: &[
            Registration::new("sessionStart"),
            Registration::new("beforeSubmitPrompt"),
            Registration::matching("postToolUse", "Read|Write|Edit"),
            Registration::new("preCompact").without_text(),
        ],
        retired_events: &[],
        entry: |command| vec![("command", command.native()), ("timeout", number(TIMEOUT_SECONDS))],
        switch: None,
        next_step: "It runs from the next new chat in Cursor on.",
    },
};

pub static HARNESS: Harness = Harness {
    id: "cursor",
    host: "cursor",
    name: "Cursor",
    agent: &CURSOR,
    read,
    write,
    max_chars: MAX_CHARS,
    max_tool_chars: MAX_CHARS,
    escape: |text| escape_closing_tag(text, "system_reminder"),
    runs_skills: false,
    hides_attachments: false,
    losses: Losses::Unreported { spares_last_message: false },
    read_transcript: None,
};

pub fn is_caller(input: &Input) -> bool {
    input.has("cursor_version") || input.has("conversation_id")
}

fn read<'a>(input: &'a Input) -> Result<Option<Reading<'a>>, HookError> {
    let kind = match input.event_name() {
        Some("sessionStart") => Kind::Start,
        Some("beforeSubmitPrompt") => {
            let files = elements(&input.json["attachments"]).filter(|attachment| attachment["type"] == "file");
            let attachments = files.filter_map(|file| text_in(file, &["file_path", "filePath"])).map(location);
            Kind::Prompt(Prompt { attachments: attachments.collect(), ..Prompt::with_slash_command(input.prompt()?) })
        }
        Some("postToolUse") => Kind::Tool(tool_uses(input)),
        Some("preCompact") => Kind::compaction(input),
        _ => return Ok(None),
    };
    Ok(Some(Reading {
        session: input.text(&["conversation_id", "session_id"]),
        stamp: input.text(&["tool_use_id", "generation_id"]).map(str::to_owned),
        folders: elements(&input.json["workspace_roots"]).filter_map(Value::as_str).map(location).collect(),
        // A user's hook starts in Cursor's own folder.
        project: input.variable("CURSOR_PROJECT_DIR"),
        ..Reading::new(input, kind)
    }))
}

/// On Windows, Cursor may spell a path as in a URI: `/c:/project`.
fn location(spelled: &str) -> String {
    path::normalize(spelled.strip_prefix('/').filter(|rest| path::is_windows(rest)).unwrap_or(spelled))
}

fn tool_uses(input: &Input) -> Vec<ToolUse> {
    let arguments = &input.json["tool_input"];
    let path = text_in(arguments, &["file_path", "path", "target_file"]);
    match input.text(&["tool_name"]) {
        Some("Read") => ToolUse::read(path, arguments["offset"].as_u64(), arguments["limit"].as_u64()),
        Some("Write" | "Edit") => ToolUse::edit(path),
        _ => Vec::new(),
    }
}

fn write(reply: &Reply) -> Vec<Value> {
    let with_warning = [reply.text, WARNING_HEADING, &escape_closing_tag(reply.warning, "system_reminder")].concat();
    let has_warning = !reply.warning.is_empty() && with_warning.encode_utf16().count() <= MAX_CHARS;
    let mut output = json!({ "additional_context": if has_warning { with_warning.trim_start() } else { reply.text } });
    if matches!(reply.event.kind, Kind::Prompt(_)) {
        output["continue"] = true.into();
    }
    vec![output]
}
