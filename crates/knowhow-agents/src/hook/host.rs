//! A host is an agent as `knowhow hook` and `knowhow setup` name it. This describes its settings.

use jsonc_parser::cst::CstInputValue;
use knowhow_core::delivery::{Delivery, Loader};

use super::call::Input;
use super::harness::Harness;
use super::parts;

/// Longer than the hook gives itself, so that it can log why it gave up.
pub const TIMEOUT_SECONDS: u32 = 20;

/// An agent that can run Knowhow's hook.
pub struct Host {
    /// Its name on the command line.
    pub id: &'static str,
    /// As users know it.
    pub name: &'static str,
    /// The harness that usually runs its entries.
    pub(super) harness: &'static Harness,
    /// Recognises another harness that runs its entries too.
    pub(super) other_harness: fn(&Input) -> Option<&'static Harness>,
    pub(super) settings: HookSettings,
}

/// Where an agent's hooks are configured, and in what form.
pub struct HookSettings {
    /// In the agent's own folder.
    pub user_file: &'static str,
    /// In a project.
    pub project_file: &'static str,
    /// The files hold only Knowhow's hook, and go with it.
    pub is_own_file: bool,
    pub syntax: Syntax,
    /// The file must have `"version": 1`.
    pub has_version: bool,
    /// An event's list holds groups, each with a matcher and a list of entries. Otherwise it holds the entries.
    pub is_grouped: bool,
    pub events: &'static [Registration],
    /// The events under which earlier versions wrote entries, which are removed.
    pub retired_events: &'static [&'static str],
    /// The fields of an entry.
    pub entry: fn(&Command) -> Vec<(&'static str, CstInputValue)>,
    pub switch: Option<Switch>,
    /// What the user must do once the hook is added.
    pub next_step: &'static str,
}

/// What an agent accepts beyond JSON.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Strict,
    Comments,
    CommentsAndTrailingCommas,
}

/// An event on which the hook runs.
pub struct Registration {
    pub event: &'static str,
    pub matcher: Option<&'static str>,
    /// How many entries carry the text between them.
    pub parts: usize,
    /// The agent takes text for the model at this event.
    pub adds_text: bool,
}

/// A command that runs the hook, for each kind of shell.
pub struct Command {
    pub posix: String,
    pub powershell: String,
    /// Only a Windows machine will run it.
    pub is_for_windows: bool,
    /// The agent takes text for the model from it.
    pub adds_text: bool,
}

/// A setting that stops every hook.
pub struct Switch {
    /// As it is written when it does.
    pub setting: &'static str,
    /// The files that may hold it, in the agent's folder and in a project. A later file overrides an earlier one.
    pub user_file: &'static str,
    pub project_files: &'static [&'static str],
    /// The user's file stops the hook whatever a project's says.
    pub user_is_final: bool,
    /// Whether a file stops the hooks or lets them run. `None` if it does not say.
    pub stops_hooks: fn(&str) -> Option<bool>,
}

impl Host {
    /// The terms on which it carries the first message of a conversation, with the entries that `setup` writes.
    pub fn delivery(&self) -> Delivery<'static> {
        let entries = self.settings.events.iter().map(|registration| registration.parts).max().unwrap_or(1);
        delivery(self.harness, parts::capacity(self.harness.max_chars, entries))
    }
}

/// The terms of a harness that do not depend on the conversation.
pub fn delivery(harness: &'static Harness, max_chars: usize) -> Delivery<'static> {
    Delivery {
        loader: Loader::File,
        max_chars: Some(max_chars),
        escape: Some(&harness.escape),
        agent: Some(harness.agent),
        runs_skills: harness.runs_skills,
        hides_attachments: harness.hides_attachments,
        ..Delivery::default()
    }
}

impl Registration {
    pub const fn new(event: &'static str) -> Self {
        Self { event, matcher: None, parts: 1, adds_text: true }
    }

    pub const fn matching(event: &'static str, matcher: &'static str) -> Self {
        Self { matcher: Some(matcher), ..Self::new(event) }
    }

    pub const fn without_text(self) -> Self {
        Self { adds_text: false, ..self }
    }

    pub const fn in_parts(self, parts: usize) -> Self {
        Self { parts, ..self }
    }
}

impl Command {
    /// For an agent that has one field for the command, and runs that in PowerShell on Windows.
    pub fn native(&self) -> CstInputValue {
        if self.is_for_windows { self.powershell.as_str().into() } else { self.posix.as_str().into() }
    }
}

pub fn number(value: u32) -> CstInputValue {
    CstInputValue::Number(value.to_string())
}

/// The flag that these keys lead to in a JSON file, if it is there.
pub fn json_flag(text: &str, keys: &[&str]) -> Option<bool> {
    json_value(text, keys)?.as_bool()
}

/// The value that these keys lead to in a JSON file, if it is there.
pub fn json_value(text: &str, keys: &[&str]) -> Option<serde_json::Value> {
    let top: serde_json::Value = jsonc_parser::parse_to_serde_value(text, &Default::default()).ok()?;
    keys.iter().try_fold(&top, |value, key| value.get(key)).cloned()
}
