//! Writes the sentences that say what became of one skill.

use knowhow_base::wording::thousands;
use knowhow_rank::GateRejection;
use knowhow_sources::config::CONFIG_FILE;

use super::remedy::Remedies;
use super::verdict::{Presence, Status, Verdict};
use crate::library::{Skill, SkillId, State};
use crate::message::Reason;
use crate::prompt::notices::{Quoting, unreadable_sentence};
use crate::prompt::pack::Packed;
use crate::prompt::{Excess, Outcome, Referral};
use crate::select::{Choice, Selection};

const MAX_WORDS_SHOWN: usize = 6;

/// Gives verdicts on the skills of one answer.
pub(crate) struct Judge<'a> {
    pub selection: &'a Selection<'a>,
    pub packed: &'a Packed,
    /// The most tokens that the model accepts.
    pub ceiling: Option<usize>,
    pub quoting: Quoting,
}

/// The part of a verdict that depends on the skill's fate.
struct Ruling {
    status: Status,
    because: String,
    remedy: Option<String>,
}

impl Ruling {
    fn new(status: Status, because: impl Into<String>, remedy: String) -> Self {
        Self { status, because: because.into(), remedy: Some(remedy) }
    }
}

impl Judge<'_> {
    pub fn verdict(&self, id: SkillId) -> Verdict {
        let library = self.selection.library;
        let (skill, workspace) = (&library[id], &library.workspace);
        let remedies = Remedies { selection: self.selection, packed: self.packed, id };
        let choices = self.selection.choices.list.iter();
        let chosen = choices.zip(&self.packed.outcomes).find(|(choice, _)| choice.skill == id);
        let Ruling { status, because, remedy } = match chosen {
            Some((choice, outcome)) => self.chosen(choice, outcome, &remedies),
            None => self.barred(id, &remedies).unwrap_or_else(|| self.missed(id, &remedies)),
        };
        let (presence, cost) = match chosen.map(|(_, outcome)| outcome) {
            Some(Outcome::Sent { tokens }) => (Presence::Sent, *tokens),
            Some(Outcome::Held | Outcome::Referred(Referral::Expanded)) => (Presence::Held, 0),
            Some(outcome) if outcome.is_pointer() => (Presence::PointedTo, 0),
            _ if self.packed.offered.contains(&id) => (Presence::Offered, 0),
            _ => (Presence::Absent, 0),
        };
        Verdict {
            name: skill.name().to_owned(),
            uri: skill.uri(workspace),
            source: skill.label(workspace),
            location: skill.location().map(str::to_owned),
            teachable: status == Status::NoClearMatch && remedies.is_teachable(),
            status,
            presence,
            reason: chosen.map(|(choice, _)| choice.reason),
            tokens: skill.file.body_tokens,
            cost,
            because,
            remedy,
        }
    }

    fn chosen(&self, choice: &Choice, outcome: &Outcome, remedies: &Remedies) -> Ruling {
        let skill = &self.selection.library[choice.skill];
        let why = self.why_chosen(choice, skill);
        match outcome {
            Outcome::Sent { .. } => Ruling { status: Status::Sent, because: why, remedy: None },
            Outcome::Held => {
                let because = format!("{why} An earlier message gave the model its text, so this one only names it.");
                Ruling { status: Status::Sent, because, remedy: None }
            }
            Outcome::Referred(referral) => {
                let status = match referral {
                    Referral::Expanded => Status::Sent,
                    Referral::MustStart => Status::ManualOnly,
                    Referral::Crowded => Status::OverBudget,
                };
                Ruling { status, because: format!("{why} {}", referral.sentence()), remedy: None }
            }
            Outcome::PastOrder => Ruling::new(
                Status::ManualOnly,
                "You ran it earlier. An order is given once, so the model is only reminded of it.",
                format!("To run it again, {}.", remedies.ask()),
            ),
            Outcome::Unreadable(cause) => Ruling {
                status: Status::Unreadable,
                because: unreadable_sentence(skill, cause, self.quoting),
                remedy: None,
            },
            Outcome::Unfetched => Ruling::new(
                Status::Unreadable,
                format!("{why} But it has not been fetched yet, so the model is told to read it first."),
                format!("Fetch it with knowhow load {}", skill.uri(&self.selection.library.workspace)),
            ),
            Outcome::TooLarge { excess, has_line } => {
                let budget = self.selection.budget;
                let limit = match *excess {
                    Excess::Chars(_) => "it does not fit in what this agent's hook can carry".to_owned(),
                    Excess::Tokens(_) if choice.is_asked_for() => {
                        "it does not fit in what the model accepts".to_owned()
                    }
                    Excess::Tokens(_) if skill.file.body_tokens > budget => {
                        format!("it is larger than the whole budget of {} tokens", thousands(budget))
                    }
                    Excess::Tokens(_) => {
                        format!("it does not fit in what is left of the budget of {} tokens", thousands(budget))
                    }
                };
                let instead = if *has_line { ", so the model is told to read it first" } else { "" };
                let remedy = remedies.for_size(*excess, choice.is_asked_for(), self.ceiling);
                Ruling::new(Status::OverBudget, format!("{why} But {limit}{instead}."), remedy)
            }
        }
    }

    fn why_chosen(&self, choice: &Choice, skill: &Skill) -> String {
        match choice.reason {
            Reason::Named => "You asked for it.".to_owned(),
            Reason::Pinned if skill.file.always_apply && skill.is_rule() => "It is a rule for every file.".to_owned(),
            Reason::Pinned if skill.file.always_apply => "It has alwaysApply: true.".to_owned(),
            Reason::Pinned => format!("It is pinned in {CONFIG_FILE}."),
            Reason::All => "The workspace's skills all fit in the budget.".to_owned(),
            Reason::Paths => match self.file_in_scope(skill) {
                Some(file) => format!("It is for {file}, which is in play."),
                None => "It is for the files in play.".to_owned(),
            },
            Reason::Ranked => self.rank_summary(choice.skill).unwrap_or_else(|| "It matches clearly".to_owned()) + ".",
            Reason::Kept => "It belongs to this conversation's topic.".to_owned(),
        }
    }

    /// The ruling on a skill that could not have been sent, however well it matched.
    fn barred(&self, id: SkillId, remedies: &Remedies) -> Option<Ruling> {
        let library = self.selection.library;
        let skill = &library[id];
        if let Some(restriction) = skill.restriction.as_ref().filter(|_| skill.state == State::Disabled) {
            return Some(Ruling::new(
                Status::Disabled,
                format!("It is {}.", restriction.summary()),
                restriction.remedy() + ".",
            ));
        }
        if self.selection.stopped.contains(&id) {
            let remedy = format!("To start it again, {}.", remedies.ask());
            return Some(Ruling::new(Status::Disabled, "You said not to use it in this conversation.", remedy));
        }
        let holder = if let State::Shadowed(holder) = skill.state { holder } else { id };
        let winner = self.selection.pool.winner(holder);
        if winner != id {
            let scope = skill.scope(&library.workspace).map_or_else(String::new, |scope| format!(", work on {scope}"));
            let because = format!("It is shadowed by {}.", library[winner].label(&library.workspace));
            return Some(Ruling::new(
                Status::Shadowed,
                because,
                format!("Rename one of the two{scope}, or {}.", remedies.ask()),
            ));
        }
        if let Some(remote) = skill.remote().filter(|_| skill.needs_approval()) {
            let rank = self.rank_summary(id).map_or_else(String::new, |rank| rank + ". ");
            let because = rank + "A server's skill is sent only with your approval.";
            return Some(Ruling::new(Status::NeedsApproval, because, remote.unapproved().to_string()));
        }
        if let Some(agent) = self.selection.pool.loading_agent(library, skill) {
            let because = format!("{} loads this rule itself, so Knowhow does not send it.", agent.name);
            return Some(Ruling { status: Status::ManualOnly, because, remedy: None });
        }
        if let Some(restriction) = &skill.restriction {
            let remedy = format!("{}, or {}.", restriction.remedy(), remedies.ask());
            return Some(Ruling::new(Status::ManualOnly, format!("It is {}.", restriction.summary()), remedy));
        }
        if skill.file.user_only && skill.is_rule() && skill.file.description.is_empty() && skill.file.paths.is_empty() {
            let because = "It is a rule with no description and no files, which makes it manual only.";
            return Some(Ruling::new(Status::ManualOnly, because, format!("Give it either, or {}.", remedies.ask())));
        }
        if skill.file.user_only {
            let because = "It is manual only (disable-model-invocation: true).";
            let edit = if remedies.is_editable() { "Remove that line, or" } else { "To have it sent," };
            return Some(Ruling::new(Status::ManualOnly, because, format!("{edit} {}.", remedies.ask())));
        }
        None
    }

    /// The ruling on a skill that competed and was not chosen.
    fn missed(&self, id: SkillId, remedies: &Remedies) -> Ruling {
        let skill = &self.selection.library[id];
        let has_competed = !skill.needs_its_files() || self.selection.in_play.file_in_scope(skill).is_some();
        let mut sentences = if has_competed { vec![self.why_not_ranked(id)] } else { Vec::new() };
        if self.packed.offered.contains(&id) {
            sentences.push("It is on the shortlist, so the model decides.".to_owned());
        }
        sentences.extend(self.why_not_standing(skill));
        Ruling::new(Status::NoClearMatch, sentences.join(" "), remedies.for_a_miss())
    }

    fn why_not_ranked(&self, id: SkillId) -> String {
        let Some(rank) = self.rank_summary(id) else {
            return "It shares no distinctive word with the message.".to_owned();
        };
        let matches = &self.selection.matches;
        let name_at = |place: usize| {
            matches.skills.get(place).map_or("another".to_owned(), |&id| self.selection.library[id].shown_name())
        };
        if matches.place(id) != Some(0) {
            return format!("{rank}, behind {}.", name_at(0));
        }
        match matches.rejection() {
            Some(GateRejection::TooWeak { .. }) => format!("{rank}, but that is too little to be sure."),
            Some(GateRejection::TooClose { .. }) => format!("{rank}, but {} matches almost as well.", name_at(1)),
            None => format!("{rank}."),
        }
    }

    /// Why a skill does not go with every message, where that is not simply the library's size.
    fn why_not_standing(&self, skill: &Skill) -> Option<String> {
        if skill.is_note() {
            return Some("A loose file without frontmatter is sent only when you name or pin it.".to_owned());
        }
        if let Some(file) = self.file_in_scope(skill) {
            return Some(format!("It is for {file}, but the skills for the files in play do not all fit."));
        }
        let scope = skill.scope(&self.selection.library.workspace).filter(|_| !skill.is_unscoped())?;
        Some(format!("It is for {scope}, and none is in play."))
    }

    /// Where a skill ranked and on which words, as the start of a sentence.
    fn rank_summary(&self, id: SkillId) -> Option<String> {
        let matches = &self.selection.matches;
        let place = matches.place(id)?;
        let rank = format!("It ranked #{} of {}", thousands(place + 1), thousands(self.selection.pool.skills.len()));
        Some(match (matches.trigger_at(place), self.quoting) {
            (Some(_), Quoting::Forbidden) => "The message holds one of its triggers".to_owned(),
            (Some(trigger), Quoting::Allowed) => format!("The message holds its trigger \"{trigger}\""),
            (None, Quoting::Forbidden) => rank,
            (None, Quoting::Allowed) => {
                let mut words = matches.words_at(place);
                words.truncate(MAX_WORDS_SHOWN);
                let noun = if words.len() == 1 { "word" } else { "words" };
                if words.is_empty() { rank } else { format!("{rank}, on the {noun} \"{}\"", words.join("\", \"")) }
            }
        })
    }

    /// The file in play that a skill is for. The message may have named it, so it counts as a quotation.
    fn file_in_scope(&self, skill: &Skill) -> Option<String> {
        let file = self.selection.in_play.file_in_scope(skill)?;
        let workspace = &self.selection.library.workspace;
        Some(match self.quoting {
            Quoting::Allowed => workspace.label(workspace.scope_of(file), file),
            Quoting::Forbidden => "a file".to_owned(),
        })
    }
}
