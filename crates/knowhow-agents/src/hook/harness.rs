//! What each agent accepts from a hook.

use knowhow_base::json::escape_beyond;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tsify::Tsify;

/// As named on the command line.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum HookHost {
    Copilot,
    Claude,
}

/// The program that builds the model's request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Harness {
    /// VS Code's own.
    Local,
    /// Behind the Copilot CLI and VS Code's Copilot harness.
    CopilotRuntime,
    Claude,
}

impl HookHost {
    /// `transformed` is the user message, if the host wants that back with the text added.
    pub fn output(self, transformed: Option<&str>, text: &str) -> String {
        let output = match (self, transformed) {
            (Self::Copilot, Some(message)) => json!({ "modifiedTransformedPrompt": format!("{message}\n\n{text}") }),
            (Self::Copilot, None) => json!({ "additionalContext": text }),
            (Self::Claude, _) => {
                json!({ "hookSpecificOutput": { "hookEventName": "UserPromptSubmit", "additionalContext": text } })
            }
        };
        // VS Code decodes each chunk of output on its own, and PowerShell may re-encode it. ASCII survives both.
        escape_beyond(&output.to_string(), |c| c.is_ascii())
    }
}

impl Harness {
    /// In UTF-16 units. Past it, Claude Code passes on only a preview; Copilot has no cap, but a full window fails the turn.
    pub fn max_chars(self) -> usize {
        match self {
            Self::Local | Self::CopilotRuntime => 200_000,
            Self::Claude => 10_000,
        }
    }

    /// Hosts wrap a hook's text in a tag and escape nothing, so that tag's closing form gets a backslash.
    pub fn escape_wrapper_tag(self, text: &str) -> String {
        let wrapper = match self {
            Self::Local => "context",
            Self::CopilotRuntime => "system_reminder",
            Self::Claude => "system-reminder",
        };
        let is_wrapper = |rest: &str| {
            rest.trim_start().split_at_checked(wrapper.len()).is_some_and(|(name, after)| {
                name.eq_ignore_ascii_case(wrapper)
                    && !after.starts_with(|c: char| c.is_alphanumeric() || "_-".contains(c))
            })
        };
        let mut parts = text.split("</");
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |sealed, part| sealed + if is_wrapper(part) { r"<\/" } else { "</" } + part)
    }
}
