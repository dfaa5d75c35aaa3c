//! What the user should be told about a prompt.

use knowhow_base::problem::Refusal;
use knowhow_base::wording::{counted, thousands};
use knowhow_sources::config::CONFIG_FILE;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::pack::Outcome;
use super::space::Excess;
use crate::library::Skill;
use crate::message::{Reason, Requester};
use crate::select::{NamingError, Selection};

const MAX_NAMES_IN_A_NOTICE: usize = 5;

/// A sentence for the user about what a message got or missed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Notice {
    pub kind: NoticeKind,
    pub message: String,
}

/// How much a notice matters.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum NoticeKind {
    /// A `/use` cannot be met, so there is no point in asking the model.
    Unmet,
    /// The workspace's skills do not all fit. This stays true, so telling the user once is enough.
    Overflow,
    /// Something that the user asked for or set up did not take effect.
    Warning,
}

/// Whether sentences may repeat words of the message. Those that are stored may not.
#[derive(Clone, Copy, PartialEq)]
pub enum Quoting {
    Allowed,
    Forbidden,
}

/// The notices for a selection and what became of it, the most urgent first.
pub fn collect(selection: &Selection, outcomes: &[Outcome], quoting: Quoting) -> Vec<Notice> {
    let library = selection.library;
    let mut notices = Vec::new();
    let mut add = |kind, message| notices.push(Notice { kind, message });
    if !library.workspace.trusted {
        if !library.skills.is_empty() {
            add(NoticeKind::Warning, Refusal::untrusted().to_string());
        }
        return notices;
    }

    if let Some(error) = &selection.unmet {
        add(NoticeKind::Unmet, naming_sentence(error, quoting));
    }
    for (choice, outcome) in selection.choices.list.iter().zip(outcomes) {
        if let Outcome::Unreadable(cause) = outcome {
            let kind = if choice.requester == Requester::User { NoticeKind::Unmet } else { NoticeKind::Warning };
            add(kind, unreadable_sentence(&library[choice.skill], cause, quoting));
        }
    }
    let ignored = selection.ignored.iter().map(|error| naming_sentence(error, quoting));
    for message in ignored.chain(library.setup_warnings.iter().cloned()).chain(too_large(selection, outcomes)) {
        add(NoticeKind::Warning, message);
    }
    if selection.overflows {
        add(NoticeKind::Overflow, overflow(selection));
    }
    notices
}

fn naming_sentence(error: &NamingError, quoting: Quoting) -> String {
    match (error, quoting) {
        (NamingError::Unknown(_), Quoting::Forbidden) => "The message asked for a skill that is not known.".to_owned(),
        _ => error.to_string(),
    }
}

/// The `cause` of a skill's not loading. A server may repeat the arguments that it refuses, which are message text.
pub fn unreadable_sentence(skill: &Skill, cause: &str, quoting: Quoting) -> String {
    match (skill.remote(), quoting) {
        (Some(remote), Quoting::Forbidden) => {
            format!("The {} was not loaded. For the cause, run: knowhow load {}", remote.title(), remote.uri())
        }
        _ => cause.to_owned(),
    }
}

fn too_large(selection: &Selection, outcomes: &[Outcome]) -> Option<String> {
    let mut names = Vec::new();
    let mut limit = format!("within {} tokens", thousands(selection.budget));
    for (choice, outcome) in selection.choices.list.iter().zip(outcomes) {
        if let Outcome::TooLarge { excess, .. } = outcome
            && choice.reason != Reason::Kept
        {
            names.push(selection.library[choice.skill].name());
            if matches!(excess, Excess::Chars(_)) {
                limit = "through this agent's hook".to_owned();
            }
        }
    }
    if names.is_empty() {
        return None;
    }
    let (shown, rest) = names.split_at(names.len().min(MAX_NAMES_IN_A_NOTICE));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", thousands(rest.len())) };
    Some(format!("Chosen, but too large to send {limit}: {}{more}.", shown.join(", ")))
}

fn overflow(selection: &Selection) -> String {
    let count = selection.pool.filtered(selection.library, |skill| skill.is_unscoped()).len();
    format!(
        "This workspace's {} do not all fit in every message, so each message gets those that it needs. To always \
         send one, put \"pinned\": [\"NAME\"] in {CONFIG_FILE}.",
        counted(count, "skill"),
    )
}
