//! What the user can do with one skill of a list.

use knowhow_base::problem::Refusal;
use knowhow_sources::mcp::approval::Approval;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::library::{Cause, Library, Skill, State};

/// Something that the user can do with a listed skill.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    /// Read a server's skill, and approve it or revoke that.
    Review,
    Use,
    Pin,
    Unpin,
    Disable,
    Enable,
}

pub(super) fn offered(skill: &Skill) -> Vec<Action> {
    let is_disabled = skill.state == State::Disabled;
    let offers = [
        (Action::Review, skill.remote().is_some_and(|remote| !remote.entry().is_prompt())),
        (Action::Use, !is_disabled && !skill.file.model_only),
        (Action::Pin, skill.state == State::Active && !skill.pinned && why_no_effect(skill, Change::Pin).is_none()),
        // Also for a skill that pins itself, as the refusal says how to undo that.
        (Action::Unpin, skill.pinned || skill.remote().is_some_and(|remote| remote.has_pin)),
        (Action::Disable, !is_disabled),
        (Action::Enable, is_disabled),
    ];
    offers.into_iter().filter_map(|(action, is_offered)| is_offered.then_some(action)).collect()
}

/// The start of a message in the editor's chat that names the skill. Without `plain_chat`, no hook would see it.
pub fn chat_input(library: &Library, uri: &str, plain_chat: bool) -> Result<String, Refusal> {
    let (position, _) = library.resolve(uri).map_err(|_| library.missing(uri, |_| true))?;
    let skill = &library[position];
    // In the chat's input, any other name could read as a variable, a participant or a second line.
    let is_plain = skill.name().bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    let name = (is_plain && !skill.qualified).then(|| skill.name());
    // Not every harness has participants, but only /use approves the load of a remote skill.
    let needs_participant = skill.remote().is_some() || !plain_chat;
    Ok(match (needs_participant, name) {
        (true, name) => format!("@knowhow /use {} ", name.unwrap_or(uri)),
        (false, Some(name)) => format!("${name} "),
        (false, None) => format!("{uri} "),
    })
}

/// An edit to `knowhow.json` for one skill.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Pin,
    Unpin,
    Disable,
    Enable,
}

/// Why no entry can bring the change about.
pub fn why_no_effect(skill: &Skill, change: Change) -> Option<String> {
    if let Some(restriction) = &skill.restriction
        && !matches!(restriction.cause, Cause::Listed)
        && change == if skill.state == State::Disabled { Change::Enable } else { Change::Pin }
    {
        return Some(format!("The skill {} is {}. {}.", skill.name(), restriction.summary(), restriction.remedy()));
    }
    let cause = match (change, skill.remote()) {
        (Change::Pin, _) if skill.file.user_only && skill.is_rule() => {
            "is a manual rule, which is sent only when you name it"
        }
        (Change::Pin, _) if skill.file.user_only => {
            "is sent only when you name it, as it has disable-model-invocation: true"
        }
        (Change::Pin, Some(remote)) if remote.approval != Approval::Approved => {
            "can be pinned only once it is approved"
        }
        (Change::Unpin, None) if skill.file.always_apply && skill.is_rule() => {
            "is a rule for every file. Give it some files in its frontmatter, or disable it"
        }
        (Change::Unpin, None) if skill.file.always_apply => "pins itself with alwaysApply: true. Remove that line",
        (Change::Unpin, Some(remote)) if skill.file.always_apply && !remote.has_pin => {
            "is pinned by its server. Disable it, or revoke its approval"
        }
        _ => return None,
    };
    Some(format!("The skill {} {cause}.", skill.name()))
}
