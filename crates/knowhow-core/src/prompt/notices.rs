//! What the user should be told about a prompt.

use knowhow_base::problem::Refusal;
use knowhow_base::wording::{counted, thousands};
use knowhow_sources::config::CONFIG_FILE;
use serde::Serialize;
use tsify::Tsify;

use super::Outcome;
use crate::library::Library;
use crate::message::{Reason, Requester};
use crate::select::Selection;

const MAX_NAMES_IN_A_NOTICE: usize = 5;

#[derive(Debug, Serialize, Tsify)]
pub struct Notice {
    pub kind: NoticeKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum NoticeKind {
    /// A `/use` cannot be met, so there is no point in asking the model.
    Unmet,
    /// The workspace's skills do not all fit. This stays true, so telling the user once is enough.
    Overflow,
    /// Something that the user asked for or set up did not take effect.
    Warning,
}

pub fn untrusted(library: &Library) -> Vec<Notice> {
    let notice = Notice { kind: NoticeKind::Warning, message: Refusal::untrusted().0 };
    if library.skills.is_empty() { Vec::new() } else { vec![notice] }
}

pub fn collect(library: &Library, selection: &Selection, outcomes: &[Outcome]) -> Vec<Notice> {
    let unmet = selection.unmet.iter().map(|refusal| (NoticeKind::Unmet, refusal.0.clone()));
    let unreadable = selection.choices.iter().zip(outcomes).filter_map(|(choice, outcome)| match outcome {
        Outcome::Unreadable(message) if choice.requester == Requester::User => {
            Some((NoticeKind::Unmet, message.clone()))
        }
        Outcome::Unreadable(message) => Some((NoticeKind::Warning, message.clone())),
        _ => None,
    });
    let warnings = (selection.ignored.iter().map(|refusal| refusal.0.clone()))
        .chain(library.setup_warnings.iter().cloned())
        .chain(too_large(library, selection, outcomes))
        .map(|message| (NoticeKind::Warning, message));
    let overflow = selection.overflows.then(|| (NoticeKind::Overflow, overflow(library, selection)));
    unmet.chain(unreadable).chain(warnings).chain(overflow).map(|(kind, message)| Notice { kind, message }).collect()
}

fn too_large(library: &Library, selection: &Selection, outcomes: &[Outcome]) -> Option<String> {
    let is_news = |reason| reason != Reason::Kept;
    let names: Vec<&str> = (selection.choices.iter().zip(outcomes))
        .filter(|(choice, outcome)| is_news(choice.reason) && matches!(outcome, Outcome::TooLarge { .. }))
        .map(|(choice, _)| library.skills[choice.skill].name())
        .collect();
    let (shown, rest) = names.split_at(names.len().min(MAX_NAMES_IN_A_NOTICE));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", thousands(rest.len())) };
    let budget = thousands(selection.budget);
    (!names.is_empty())
        .then(|| format!("Chosen, but too large to send within {budget} tokens: {}{more}.", shown.join(", ")))
}

fn overflow(library: &Library, selection: &Selection) -> String {
    let general = selection.pool.iter().map(|&skill| &library.skills[skill]).filter(|skill| skill.is_unscoped());
    let (count, tokens) = general.fold((0, 0), |(count, tokens), skill| (count + 1, tokens + skill.file.body_tokens));
    format!(
        "Not every skill fits in every message: this workspace has {} of {} tokens in all, and may fill two \
         thirds of its budget of {} with them. Each message gets those that match it, and the rest are \
         listed. To always send one, put \"pinned\": [\"NAME\"] in {CONFIG_FILE}; to send more, raise \"budget\" there.",
        counted(count, "skill"),
        thousands(tokens),
        thousands(selection.budget),
    )
}
