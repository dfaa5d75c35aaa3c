//! A harness is the program that builds the model's request. This describes how one talks to a hook.

use knowhow_base::json::escape_beyond;
use knowhow_sources::local::agents::Agent;
use serde_json::{Value, json};

use super::call::{HookError, Input};
use super::event::{Details, Reading};
use super::transcript::{Loss, TranscriptState, TranscriptTail};

/// For a harness that has no cap. A request that overfills the model's window fails.
pub const GENEROUS_MAX_CHARS: usize = 200_000;

/// One harness's input, output and limits.
pub struct Harness {
    /// Tells its conversations from those of another harness that uses the same ids.
    pub id: &'static str,
    /// The host whose records its messages go to.
    pub host: &'static str,
    /// As users know it.
    pub name: &'static str,
    pub agent: &'static Agent,
    /// Reads its input. `None` for an event that goes unanswered.
    pub read: for<'a> fn(&'a Input) -> Result<Option<Reading<'a>>, HookError>,
    /// Writes the hook's output, as one JSON value a line.
    pub write: fn(&Reply) -> Vec<Value>,
    /// The most that one entry may add to a message, in UTF-16 units.
    pub max_chars: usize,
    /// The most that it may add to a tool's result.
    pub max_tool_chars: usize,
    /// Rewrites text so that it survives the harness's own markup.
    pub escape: fn(&str) -> String,
    /// It runs a skill's `!` commands, hooks and `context: fork`.
    pub runs_skills: bool,
    /// It does not tell the hook which files are attached to a message.
    pub hides_attachments: bool,
    pub losses: Losses,
    /// Finds a loss in its transcript, which also shows how much the context has grown.
    pub read_transcript: Option<fn(&TranscriptTail, &mut TranscriptState) -> Option<Loss>>,
}

/// How the hook learns that earlier text has left the model's context.
#[derive(Clone, Copy, PartialEq)]
pub enum Losses {
    /// An event reports each compaction.
    Reported,
    /// Only its transcript shows a compaction.
    InTranscript,
    /// Some losses leave no trace. Those that are reported may spare the text of the last message.
    Unreported { spares_last_message: bool },
}

/// What one entry has to say. Either of the two may be empty.
pub struct Reply<'a> {
    pub event: &'a Details,
    /// For the model.
    pub text: &'a str,
    /// For the user.
    pub warning: &'a str,
}

impl Harness {
    /// What the hook prints. Empty if it has nothing to say.
    pub fn output(&self, reply: &Reply) -> String {
        if reply.text.is_empty() && reply.warning.is_empty() {
            return String::new();
        }
        // VS Code decodes each chunk of output on its own, and PowerShell may re-encode it. ASCII survives both.
        let line = |value: Value| escape_beyond(&value.to_string(), |c| c.is_ascii()) + "\n";
        (self.write)(reply).into_iter().map(line).collect()
    }
}

impl Reply<'_> {
    /// The output that Claude Code defined, and that most agents take.
    pub fn nested(&self) -> Vec<Value> {
        let output = json!({ "hookEventName": self.event.name, "additionalContext": self.text });
        self.with_system_message("hookSpecificOutput", output)
    }

    /// An object with the text's `value` under `key`, and with the warning as its `systemMessage`.
    pub fn with_system_message(&self, key: &str, value: Value) -> Vec<Value> {
        let mut output = json!({});
        if !self.text.is_empty() {
            output[key] = value;
        }
        if !self.warning.is_empty() {
            output["systemMessage"] = self.warning.into();
        }
        vec![output]
    }
}

/// A harness wraps a hook's text in a tag and escapes nothing, so that tag's closing form gets a backslash.
pub fn escape_closing_tag(text: &str, tag: &str) -> String {
    let is_wrapper = |rest: &str| {
        rest.trim_start().split_at_checked(tag.len()).is_some_and(|(name, after)| {
            name.eq_ignore_ascii_case(tag) && !after.starts_with(|c: char| c.is_alphanumeric() || "_-".contains(c))
        })
    };
    let mut escaped = String::with_capacity(text.len());
    for (position, part) in text.split("</").enumerate() {
        if position > 0 {
            escaped += if is_wrapper(part) { r"<\/" } else { "</" };
        }
        escaped += part;
    }
    escaped
}
