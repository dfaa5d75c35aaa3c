//! One skill, as a list shows it to the user.

use knowhow_sources::mcp::approval::Approval;
use knowhow_sources::mcp::listing::Format;
use knowhow_sources::mcp::prompts;
use rustc_hash::FxHashSet;
use serde::Serialize;
use tsify::Tsify;

use super::actions::{self, Action};
use crate::library::{Library, Remote, Skill, State};

/// One skill as a list shows it.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CatalogEntry {
    pub name: String,
    /// Such as `charts:bar-chart`, for a plugin's skill.
    #[tsify(optional)]
    pub plugin_name: Option<String>,
    pub description: String,
    pub uri: String,
    pub source: String,
    /// The source, led by its workspace folder's name where there are several.
    pub label: String,
    /// Of its body; 0 if its server does not say.
    pub tokens: usize,
    pub state: StateName,
    /// The root that it is in, or its server.
    pub group: String,
    pub location: Option<String>,
    pub pinned: bool,
    /// What a menu offers for it.
    pub actions: Vec<Action>,
    pub every_message: bool,
    /// When it is sent, in a few words.
    pub applies: String,
    /// The label of its MCP server.
    #[tsify(optional)]
    pub server: Option<String>,
    #[tsify(optional)]
    pub approval: Option<Approval>,
    /// It is an MCP prompt.
    pub is_prompt: bool,
}

/// A skill's state as JSON spells it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum StateName {
    Active,
    Shadowed,
    Disabled,
}

pub fn entry(library: &Library, skill: &Skill, every_message: &FxHashSet<&str>) -> CatalogEntry {
    let workspace = &library.workspace;
    let uri = skill.uri(workspace);
    let every_message = every_message.contains(uri.as_str());
    CatalogEntry {
        name: skill.name().to_owned(),
        plugin_name: skill.plugin_name(),
        description: skill.file.description.clone(),
        source: skill.source(workspace),
        label: skill.label(workspace),
        tokens: skill.file.body_tokens,
        state: match skill.state {
            State::Active => StateName::Active,
            State::Shadowed(_) => StateName::Shadowed,
            State::Disabled => StateName::Disabled,
        },
        group: skill.group(workspace),
        location: skill.location().map(str::to_owned),
        pinned: skill.pinned,
        actions: actions::offered(skill),
        every_message,
        applies: match skill.remote() {
            Some(remote) => remote_applies(remote, skill, applies(library, skill, every_message)),
            None => applies(library, skill, every_message),
        },
        uri,
        server: skill.remote().map(|remote| remote.server.label.clone()),
        approval: skill.remote().map(|remote| remote.approval),
        is_prompt: skill.remote().is_some_and(|remote| remote.entry().is_prompt()),
    }
}

fn applies(library: &Library, skill: &Skill, every_message: bool) -> String {
    match skill.state {
        State::Disabled => skill.restriction_summary(),
        State::Shadowed(holder) => format!("shadowed by {}", library[holder].label(&library.workspace)),
        State::Active if !library.workspace.trusted => "not sent".to_owned(),
        State::Active if skill.file.user_only => skill.restriction_summary(),
        State::Active => match (skill.pinned, every_message, skill.scope(&library.workspace)) {
            (true, true, _) => "every message (pinned)".to_owned(),
            (true, false, _) => "pinned, but over budget".to_owned(),
            (false, true, _) => "every message".to_owned(),
            (false, false, Some(scope)) => format!("with {scope}"),
            (false, false, None) => "when it matches".to_owned(),
        },
    }
}

fn remote_applies(remote: &Remote, skill: &Skill, if_approved: String) -> String {
    let applies = match remote.approval {
        _ if skill.state != State::Active => &if_approved,
        Approval::Approved => &if_approved,
        Approval::Needed => "needs approval",
        Approval::Changed => "changed, approve again",
        Approval::EachTime => "only with /use",
    };
    match &remote.entry().format {
        Format::Extension => applies.to_owned(),
        Format::Prompt(parameters) if parameters.is_empty() => format!("MCP prompt, {applies}"),
        Format::Prompt(parameters) => format!("MCP prompt, {applies}, takes {}", prompts::usage(parameters)),
        _ => format!("{applies} (older format)"),
    }
}
