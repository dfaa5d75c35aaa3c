//! OpenAI's Codex.

use knowhow_sources::local::agents::CODEX;

use crate::hook::call::{HookError, Input, text_in};
use crate::hook::event::{Kind, Prompt, Reading};
use crate::hook::harness::{GENEROUS_MAX_CHARS, Harness, Losses};
use crate::hook::host::{HookSettings, Host, Registration, Switch, Syntax, TIMEOUT_SECONDS, number};
use crate::hook::tools::ToolUse;
use crate::hook::transcript::Loss;

pub static HOST: Host = Host {
    id: "codex",
    name: "Codex",
    harness: &HARNESS,
    other_harness: |_| None,
    settings: HookSettings {
        user_file: "hooks.json",
        project_file: ".codex/hooks.json",
        is_own_file: false,
        syntax: Syntax::Strict,
        has_version: false,
        is_grouped: true,
        events: &[
            Registration::new("UserPromptSubmit"),
            // Codex reads files and skills through its shell, and has no other tool for that.
            Registration::matching("PostToolUse", "apply_patch|Bash"),
            Registration::new("PostCompact").without_text(),
            Registration::matching("SessionStart", "compact|clear"),
            Registration::new("SubagentStart"),
        ],
        retired_events: &[],
        entry: |command| {
            let mut fields = vec![
                ("type", "command".into()),
                ("command", command.posix.as_str().into()),
                ("commandWindows", command.powershell.as_str().into()),
                ("timeout", number(TIMEOUT_SECONDS)),
            ];
            if command.adds_text {
                // Otherwise the model gets only a preview of a text that is over 2,500 tokens.
                fields.push(("additionalContextLimit", number(0)));
            }
            fields
        },
        switch: Some(Switch {
            setting: "hooks = false under [features]",
            user_file: "config.toml",
            project_files: &[".codex/config.toml"],
            user_is_final: false,
            stops_hooks,
        }),
        next_step: "Codex runs a hook only once you trust it: start Codex and type /hooks.",
    },
};

static HARNESS: Harness = Harness {
    id: "codex",
    host: "codex",
    name: "Codex",
    agent: &CODEX,
    read,
    write: |reply| reply.nested(),
    max_chars: GENEROUS_MAX_CHARS,
    max_tool_chars: GENEROUS_MAX_CHARS,
    // The text becomes a message of its own, in no tag.
    escape: str::to_owned,
    runs_skills: false,
    hides_attachments: false,
    losses: Losses::Reported,
    read_transcript: Some(|tail, _| tail.may_hold("\"thread_rolled_back\"").then_some(Loss::Rewind)),
};

fn read<'a>(input: &'a Input) -> Result<Option<Reading<'a>>, HookError> {
    let command = text_in(&input.json["tool_input"], &["command"]);
    let kind = match (input.event_name(), input.text(&["tool_name"])) {
        (Some("UserPromptSubmit"), _) => {
            let text = input.prompt()?;
            Some(Kind::Prompt(Prompt { expanded: dollar_names(text), ..Prompt::new(text) }))
        }
        (Some("PostToolUse"), Some("apply_patch")) => Some(Kind::Tool(ToolUse::patch(command))),
        (Some("PostToolUse"), _) => Some(Kind::Tool(ToolUse::shell(command))),
        (Some("PreCompact" | "PostCompact"), _) => Some(Kind::compaction(input)),
        (Some("SessionStart"), _) => Kind::of_session_start(input),
        (Some("SubagentStart"), _) => Some(Kind::Start),
        _ => None,
    };
    Ok(kind.map(|kind| Reading { tool_output: input.json["tool_response"].as_str(), ..Reading::new(input, kind) }))
}

/// Codex adds a skill of its own wherever a message has `$name`.
fn dollar_names(text: &str) -> Vec<String> {
    let ends_name = |c: char| !c.is_ascii_alphanumeric() && !"-_:".contains(c);
    let names = text.split('$').skip(1).filter_map(|rest| rest.split(ends_name).next());
    names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

fn stops_hooks(text: &str) -> Option<bool> {
    let top = toml::de::DeTable::parse(text).ok()?;
    let features = top.get_ref().get("features")?.get_ref();
    Some(!features.get("hooks")?.get_ref().as_bool()?)
}
