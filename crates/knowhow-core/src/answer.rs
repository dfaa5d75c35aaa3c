//! The engine's one answer to a message. The prompt, the explanation and the records are all made from it.

use knowhow_base::files::FileSystem;
use knowhow_base::problem::Refusal;
use knowhow_rank::Index;
use knowhow_sources::mcp::approval::Approval;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::delivery::Delivery;
use crate::explain::{Explanation, Judge};
use crate::history::{Form, History};
use crate::library::{Library, Skill, SkillId};
use crate::message::{Message, Occasion, Reason};
use crate::prompt::notices::{self, Quoting};
use crate::prompt::pack::{Packed, pack};
use crate::prompt::{Injected, Listed, Notice, NoticeKind, Outcome, Prompt, Referral};
use crate::select::Selection;

/// What a message gets, and all that went into that decision.
pub struct Answer<'a> {
    pub prompt: Prompt,
    /// The delivery's history as it will be once the model has this prompt.
    pub history: History,
    selection: Selection<'a>,
    packed: Packed,
    ceiling: Option<usize>,
}

/// A chosen skill, and what became of it.
pub struct Chosen<'a> {
    pub skill: &'a Skill,
    pub reason: Reason,
    pub outcome: &'a Outcome,
}

/// An account of a message that can be stored, because it holds none of that message's words.
#[derive(Debug, Serialize, Deserialize, Tsify)]
pub struct LastMessage {
    pub injected: Vec<Injected>,
    pub listed: Vec<Listed>,
    pub notices: Vec<Notice>,
    pub explanation: Explanation,
}

impl<'a> Answer<'a> {
    pub(crate) async fn new(
        fs: &impl FileSystem,
        library: &'a Library,
        index: &Index,
        message: &Message,
        delivery: &Delivery<'_>,
    ) -> Self {
        let mut history = delivery.history.cloned().unwrap_or_default();
        let (selection, packed) = if library.workspace.trusted {
            let selection = Selection::new(library, index, message, delivery);
            let withdrawn = history.outdated(library, &selection.keep, &selection.recent.stopped);
            for uri in &withdrawn {
                history.forget(uri);
            }
            let packed = pack(fs, &selection, message, delivery, &withdrawn).await;
            (selection, packed)
        } else {
            (Selection::empty(library, message), Packed::default())
        };
        if message.occasion == Occasion::Prompt {
            history.turn += 1;
        }
        record(&mut history, &selection, &packed);
        Self { prompt: Prompt::new(&selection, &packed), history, selection, packed, ceiling: message.ceiling }
    }

    /// The skills that were chosen, in the order in which they got the budget.
    pub fn chosen(&self) -> impl Iterator<Item = Chosen<'_>> {
        let results = self.selection.choices.list.iter().zip(&self.packed.outcomes);
        results.map(|(choice, outcome)| Chosen { skill: &self.library()[choice.skill], reason: choice.reason, outcome })
    }

    /// The skills that share a word with the message, best first.
    pub fn matches(&self) -> impl Iterator<Item = &Skill> {
        self.selection.matches.skills.iter().map(|&skill| &self.library()[skill])
    }

    /// The matches that are clear enough to send unasked, whether or not they were chosen for another reason too.
    pub fn clear_matches(&self) -> impl Iterator<Item = &Skill> {
        self.selection.matches.confident.iter().map(|&skill| &self.library()[skill])
    }

    /// Explains the answer. With a `subject`, explains every skill of that name, or the one at that URI.
    pub fn explain(&self, subject: Option<&str>) -> Result<Explanation, Refusal> {
        if !self.library().workspace.trusted {
            return Err(Refusal::untrusted());
        }
        let subjects = subject.map(|subject| self.subjects(subject)).transpose()?;
        Ok(Explanation::new(&self.judge(Quoting::Allowed), &self.prompt, subjects))
    }

    /// The account to store, for the status bar and `knowhow why --last`.
    pub fn last_message(&self) -> LastMessage {
        LastMessage {
            injected: self.prompt.injected.clone(),
            listed: self.prompt.listed.clone(),
            notices: notices::collect(&self.selection, &self.packed.outcomes, Quoting::Forbidden),
            explanation: Explanation::new(&self.judge(Quoting::Forbidden), &self.prompt, None),
        }
    }

    /// The prompt for a page that chat can attach: only a notice, if a `/use` has put unapproved text in it.
    pub fn into_preview(self) -> Prompt {
        let sent = self.chosen().filter(|chosen| matches!(chosen.outcome, Outcome::Sent { .. }));
        let unapproved =
            sent.filter_map(|sent| sent.skill.remote()).find(|remote| remote.approval != Approval::Approved);
        let Some(remote) = unapproved else { return self.prompt };
        let remedy = if remote.entry().is_prompt() { "knowhow load" } else { "Knowhow: Review Remote Skill" };
        let message = format!(
            "The {} is not approved, so it is not shown where chat could attach it. Read it with {remedy}.",
            remote.title()
        );
        let notices = vec![Notice { kind: NoticeKind::Warning, message }];
        Prompt { budget: self.prompt.budget, notices, ..Prompt::default() }
    }

    fn library(&self) -> &'a Library {
        self.selection.library
    }

    fn judge(&self, quoting: Quoting) -> Judge<'_> {
        Judge { selection: &self.selection, packed: &self.packed, ceiling: self.ceiling, quoting }
    }

    fn subjects(&self, subject: &str) -> Result<Vec<SkillId>, Refusal> {
        let library = self.library();
        let (skill, _) = library.resolve(subject).map_err(|_| library.missing(subject, |_| true))?;
        let namesakes: Vec<SkillId> =
            library.iter().filter(|(_, skill)| skill.name() == subject).map(|(id, _)| id).collect();
        Ok(if namesakes.is_empty() { vec![skill] } else { namesakes })
    }
}

/// Adds what a prompt gives the model to the history.
fn record(history: &mut History, selection: &Selection, packed: &Packed) {
    let library = selection.library;
    for (choice, outcome) in selection.choices.list.iter().zip(&packed.outcomes) {
        let skill = &library[choice.skill];
        let form = match outcome {
            Outcome::Sent { .. } | Outcome::Referred(Referral::Expanded) => Form::Body,
            Outcome::Referred(Referral::MustStart) => Form::Pointer,
            // It stays in doubt, and so is sent once there is room.
            Outcome::Referred(Referral::Crowded) => continue,
            _ if outcome.is_pointer() => Form::Pointer,
            _ => continue,
        };
        if form == Form::Body || history.form_of(library, skill) != Some(form) {
            history.record(library, skill, form);
        }
    }
    for &skill in &packed.offered {
        history.record_description(library[skill].uri(&library.workspace));
    }
}
