//! The sentences that say what became of one skill.

use knowhow_base::path;
use knowhow_base::wording::thousands;
use knowhow_rank::GateRejection;
use knowhow_sources::config::{CONFIG_FILE, MAX_WORKSPACE_BUDGET};
use serde::Serialize;
use tsify::Tsify;

use crate::frame;
use crate::library::{Library, Skill, State};
use crate::message::{Message, Reason, Requester};
use crate::prompt::Outcome;
use crate::select::{SHORT_SKILL_TOKENS, Selection};

const MAX_WORDS_SHOWN: usize = 6;

#[derive(Debug, Serialize, Tsify)]
pub struct Verdict {
    pub name: String,
    pub uri: String,
    pub source: String,
    pub location: Option<String>,
    pub status: Status,
    /// Why it was chosen, if it was.
    pub reason: Option<Reason>,
    /// In its frame.
    pub tokens: usize,
    pub because: String,
    /// What would get it sent.
    pub remedy: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Sent,
    OverBudget,
    Unreadable,
    Disabled,
    Shadowed,
    ManualOnly,
    NoClearMatch,
    NeedsApproval,
}

pub struct Judge<'a> {
    pub library: &'a Library,
    pub message: &'a Message,
    pub selection: &'a Selection<'a>,
    pub outcomes: &'a [Outcome],
}

type Finding = (Status, String, Option<String>);

impl Judge<'_> {
    pub fn verdict(&self, position: usize) -> Verdict {
        let (skill, workspace) = (&self.library.skills[position], &self.library.workspace);
        let chosen = self.selection.choices.iter().zip(self.outcomes).find(|(choice, _)| choice.skill == position);
        let (status, because, remedy) = match chosen {
            Some((choice, outcome)) => self.chosen(position, choice.reason, outcome),
            None => self.left_out(position),
        };
        Verdict {
            name: skill.name().to_owned(),
            uri: skill.uri(workspace),
            source: skill.label(workspace),
            location: skill.location().map(str::to_owned),
            status,
            reason: chosen.map(|(choice, _)| choice.reason),
            tokens: match chosen {
                Some((_, Outcome::Sent { tokens, .. })) => *tokens,
                _ => frame::tokens(skill, workspace),
            },
            because,
            remedy,
        }
    }

    fn chosen(&self, position: usize, reason: Reason, outcome: &Outcome) -> Finding {
        let skill = &self.library.skills[position];
        let why = match reason {
            Reason::Named => "You asked for it.".to_owned(),
            Reason::Pinned if skill.file.always_apply => "It has alwaysApply: true.".to_owned(),
            Reason::Pinned => format!("It is pinned in {CONFIG_FILE}."),
            Reason::All if self.selection.overflows => format!("It is short: at most {SHORT_SKILL_TOKENS} tokens."),
            Reason::All => "The workspace's skills all fit in the budget.".to_owned(),
            Reason::Paths => match self.file_in_scope(skill) {
                Some(file) => format!("It is for {file}, which is in play."),
                None => "It is for a file that the message names.".to_owned(),
            },
            Reason::Ranked => format!("{}.", self.standing(position).unwrap_or_default()),
            Reason::Kept => "It was sent earlier in this conversation.".to_owned(),
        };
        match outcome {
            Outcome::Sent { .. } | Outcome::Held => (Status::Sent, why, None),
            Outcome::Unreadable(cause) => (Status::Unreadable, cause.clone(), None),
            Outcome::Unfetched => {
                let because = format!("{why} But it has not been fetched yet, so the model is told to read it first.");
                (Status::Unreadable, because, Some(format!("Load it once, or {}.", self.ask_for(skill))))
            }
            Outcome::TooLarge { excess, has_line } => {
                let instead = if *has_line { ", so the model is told to read it first" } else { "" };
                let limit = if reason == Reason::Named { "what the model or host accepts" } else { "budget" };
                let because = format!("{why} But it is over {limit} by {} tokens{instead}.", thousands(*excess));
                (Status::OverBudget, because, Some(self.make_room(skill, reason, *excess)))
            }
        }
    }

    fn make_room(&self, skill: &Skill, reason: Reason, excess: usize) -> String {
        let shorten = "ove its detail into supporting files";
        let needed = self.selection.budget + excess;
        if reason == Reason::Named || self.message.ceiling.is_some_and(|ceiling| needed > ceiling) {
            return format!("M{shorten}, or use a model or host that takes more.");
        }
        let file = if needed > MAX_WORKSPACE_BUDGET { "your own " } else { "" };
        format!("Set \"budget\" to {needed} or more in {file}{CONFIG_FILE}, m{shorten}, or {}.", self.ask_for(skill))
    }

    fn left_out(&self, position: usize) -> Finding {
        let skill = &self.library.skills[position];
        let ask = self.ask_for(skill);
        let holder = match skill.state {
            State::Shadowed(holder) => holder,
            _ => position,
        };
        let winner = self.selection.overrides.get(&holder).copied().unwrap_or(holder);
        let (status, because, remedy) = if let Some(restriction) =
            skill.restriction.as_ref().filter(|_| skill.state == State::Disabled)
        {
            (Status::Disabled, format!("It is {}.", restriction.summary()), restriction.remedy() + ".")
        } else if winner != position {
            let winner = self.library.skills[winner].label(&self.library.workspace);
            let scope =
                skill.scope(&self.library.workspace).map(|scope| format!(", work on {scope}")).unwrap_or_default();
            (
                Status::Shadowed,
                format!("It is shadowed by {winner}."),
                format!("Rename one of the two{scope}, or {ask}."),
            )
        } else if let Some(remote) = skill.remote().filter(|remote| !remote.may_load(&Requester::Automatic)) {
            let standing = self.standing(position).map(|standing| standing + ". ").unwrap_or_default();
            (
                Status::NeedsApproval,
                standing + "A server's skill is not sent without your leave.",
                remote.unapproved().0,
            )
        } else if let Some(restriction) = &skill.restriction {
            (
                Status::ManualOnly,
                format!("It is {}.", restriction.summary()),
                format!("{}, or {ask}.", restriction.remedy()),
            )
        } else if skill.file.user_only {
            let because = "It is manual only (disable-model-invocation: true).".to_owned();
            (Status::ManualOnly, because, format!("Remove that line, or {ask}."))
        } else {
            let because = format!("{} {}", self.not_ranked(position), self.not_standing(skill));
            let scope = skill.scope(&self.library.workspace).filter(|_| self.file_in_scope(skill).is_none());
            let scope = scope.map(|scope| format!("open or name {scope}, ")).unwrap_or_default();
            let remedy =
                format!("Put the words of such messages in its description, {scope}pin it in {CONFIG_FILE}, or {ask}.");
            (Status::NoClearMatch, because, remedy)
        };
        (status, because, Some(remedy))
    }

    fn not_ranked(&self, position: usize) -> String {
        let Some(standing) = self.standing(position) else {
            return "It shares no telling word with the message.".to_owned();
        };
        let mut names = self.selection.matches().map(|skill| (skill, self.library.skills[skill].name()));
        let (first, second) = (names.next().unwrap_or_default(), names.next().unwrap_or_default());
        match self.selection.ranking.rejection {
            _ if first.0 != position => format!("{standing}, behind {}.", first.1),
            Some(GateRejection::TooWeak { score, needed }) => {
                format!("{standing}, but too weakly: it scored {score:.2} and needs {needed:.2}.")
            }
            Some(GateRejection::TooClose { score, needed }) => {
                format!("{standing}, but {} is too close: it scored {score:.2} and needs {needed:.2}.", second.1)
            }
            None => format!("{standing}, but you asked for its namesake."),
        }
    }

    fn not_standing(&self, skill: &Skill) -> String {
        if skill.is_unscoped() {
            let general = self.selection.in_pool(|skill| skill.pinned || skill.is_unscoped());
            let (cost, room) =
                (self.selection.cost(&general, usize::MAX).unwrap_or(0), self.selection.standing_budget());
            let excess = thousands(cost.saturating_sub(room));
            return format!("Sending all of the workspace's skills would be over budget by {excess} tokens.");
        }
        match (self.file_in_scope(skill), skill.scope(&self.library.workspace)) {
            (Some(file), _) => format!("It is for {file}, but the skills for the files in play do not all fit."),
            (None, Some(scope)) => format!("It is for {scope}, and none is in play."),
            (None, None) if skill.local().is_some_and(|local| local.is_note) => {
                "A loose file without frontmatter is sent only when it matches.".to_owned()
            }
            (None, None) => "A skill from outside the workspace is sent only when it matches.".to_owned(),
        }
    }

    /// Where it ranked and on which words, as the start of a sentence.
    fn standing(&self, position: usize) -> Option<String> {
        let selection = self.selection;
        let place = selection.matches().position(|skill| skill == position)?;
        let candidate = selection.ranking.matches[place].position;
        let mut words = selection.ranking.matched_words(candidate);
        words.truncate(MAX_WORDS_SHOWN);
        let (place, pool) = (thousands(place + 1), thousands(selection.pool.len()));
        // An explanation that is stored is given no message text.
        let words =
            if words.is_empty() { String::new() } else { format!(", on the words \"{}\"", words.join("\", \"")) };
        Some(format!("It ranked #{place} of {pool}{words}"))
    }

    fn file_in_scope(&self, skill: &Skill) -> Option<String> {
        let file = self.selection.in_play.file_in_scope(skill)?;
        let workspace = &self.library.workspace;
        Some(workspace.label(workspace.folders.iter().position(|folder| path::contains(folder, file)), file))
    }

    fn ask_for(&self, skill: &Skill) -> String {
        let target = if skill.qualified { skill.uri(&self.library.workspace) } else { skill.name().to_owned() };
        let unlock = if skill.file.model_only { "remove user-invocable: false and " } else { "" };
        format!("{unlock}send it with /use {target}")
    }
}
