//! Google's Gemini CLI.

use knowhow_sources::local::agents::GEMINI;
use serde_json::Value;

use crate::hook::call::{HookError, Input, elements, text_in};
use crate::hook::event::{Kind, Prompt, Reading};
use crate::hook::harness::{GENEROUS_MAX_CHARS, Harness, Losses, Reply};
use crate::hook::host::{HookSettings, Host, Registration, Switch, Syntax, TIMEOUT_SECONDS, json_value, number};
use crate::hook::tools::ToolUse;
use crate::hook::transcript::{Loss, TranscriptState, TranscriptTail};

/// Gemini turns every angle bracket into an entity, and a hook cannot prevent that.
const ENTITY_NOTE: &str = "\
This text is HTML-escaped, and the skills' own files are not. Read &lt; as a less-than sign, &gt; as a greater-than \
sign and &amp; as an ampersand, and write the real characters in all code and commands.\n\n";

pub static HOST: Host = Host {
    id: "gemini",
    name: "Gemini CLI",
    harness: &HARNESS,
    other_harness: |_| None,
    settings: HookSettings {
        user_file: "settings.json",
        project_file: ".gemini/settings.json",
        is_own_file: false,
        syntax: Syntax::Comments,
        has_version: false,
        is_grouped: true,
        // `SessionStart` adds nothing that the first `BeforeAgent` does not, and its text would go before the user's.
        events: &[
            Registration::new("BeforeAgent"),
            Registration::matching("AfterTool", "^(read_file|read_many_files|write_file|replace|activate_skill)$"),
            Registration::matching("PreCompress", "manual").without_text(),
        ],
        retired_events: &[],
        entry: |command| {
            let timeout = ("timeout", number(TIMEOUT_SECONDS * 1000));
            vec![("type", "command".into()), ("name", "knowhow".into()), ("command", command.native()), timeout]
        },
        switch: Some(Switch {
            setting: "\"enabled\": false, or knowhow in \"disabled\", under \"hooksConfig\"",
            user_file: "settings.json",
            project_files: &[".gemini/settings.json"],
            user_is_final: false,
            stops_hooks,
        }),
        next_step: "Restart the Gemini CLI for this to take effect.",
    },
};

static HARNESS: Harness = Harness {
    id: "gemini",
    host: "gemini",
    name: "Gemini CLI",
    agent: &GEMINI,
    read,
    write,
    max_chars: GENEROUS_MAX_CHARS,
    max_tool_chars: GENEROUS_MAX_CHARS,
    // Gemini leaves ampersands alone, so an entity that the author wrote could not be told from one of its own.
    escape: |text| text.replace("&amp;", "&amp;amp;").replace("&lt;", "&amp;lt;").replace("&gt;", "&amp;gt;"),
    runs_skills: false,
    hides_attachments: false,
    losses: Losses::InTranscript,
    read_transcript: Some(find_loss),
};

fn read<'a>(input: &'a Input) -> Result<Option<Reading<'a>>, HookError> {
    let kind = match input.event_name() {
        Some("BeforeAgent") => Kind::Prompt(Prompt::new(typed_part(input.prompt()?))),
        Some("AfterTool") => Kind::Tool(tool_uses(input)),
        // With the trigger `auto`, this comes before every request, whether or not anything is compressed.
        Some("PreCompress") if input.text(&["trigger"]) == Some("manual") => Kind::compaction(input),
        _ => return Ok(None),
    };
    Ok(Some(Reading::new(input, kind)))
}

/// The prompt without another hook's text before it, and without the content of `@` files after it.
fn typed_part(prompt: &str) -> &str {
    let after_hooks = prompt.strip_prefix("<hook_context>").and_then(|rest| rest.split_once("</hook_context>"));
    let prompt = after_hooks.map_or(prompt, |(_, rest)| rest.trim_start());
    prompt.split_once("\n--- Content from referenced files ---").map_or(prompt, |(typed, _)| typed)
}

fn tool_uses(input: &Input) -> Vec<ToolUse> {
    let arguments = &input.json["tool_input"];
    let path = text_in(arguments, &["file_path"]);
    if input.json["tool_response"]["error"].is_object() {
        return Vec::new();
    }
    match input.text(&["tool_name"]) {
        Some("read_file") => ToolUse::read(path, arguments["start_line"].as_u64(), arguments["end_line"].as_u64()),
        Some("read_many_files") => {
            elements(&arguments["include"]).flat_map(|file| ToolUse::read(file.as_str(), None, None)).collect()
        }
        Some("write_file" | "replace") => ToolUse::edit(path),
        Some("activate_skill") => ToolUse::skill(arguments),
        _ => Vec::new(),
    }
}

fn write(reply: &Reply) -> Vec<Value> {
    let note = if reply.text.contains(['<', '>']) || reply.text.contains("&amp;") { ENTITY_NOTE } else { "" };
    Reply { text: &[note, reply.text].concat(), ..*reply }.nested()
}

fn stops_hooks(text: &str) -> Option<bool> {
    let config = json_value(text, &["hooksConfig"])?;
    if elements(&config["disabled"]).any(|name| name == "knowhow") {
        return Some(true);
    }
    Some(!config["enabled"].as_bool()?)
}

fn find_loss(tail: &TranscriptTail, _: &mut TranscriptState) -> Option<Loss> {
    if tail.text.contains("\"removeIds\":") {
        return Some(Loss::Compaction);
    }
    tail.may_hold("\"$rewindTo\":").then_some(Loss::Rewind)
}
