//! Spends the budget on the chosen skills, in order. A body goes whole or not at all.

use knowhow_base::files::FileSystem;
use knowhow_base::tokens::estimate;
use knowhow_skill::address::Part;
use knowhow_skill::arguments::Arguments;
use xxhash_rust::xxh64::xxh64;

use super::listing;
use super::section::{Section, wording};
use crate::frame;
use crate::library::Library;
use crate::load::read_part;
use crate::message::{Message, Reason, Requester};
use crate::select::{Choice, Selection};

/// When a named skill is larger than the whole budget, this share of the budget is added for the others' lines.
const LINES_SHARE_AFTER_OVERRUN: usize = 16;

pub enum Outcome {
    Sent {
        frame: String,
        tokens: usize,
    },
    /// The host's history holds its body.
    Held,
    /// It is over budget by this many tokens. If there was room for it, a line tells the model to read the skill.
    TooLarge {
        excess: usize,
        has_line: bool,
    },
    Unreadable(String),
    /// It is approved, but its server has yet to send it. A line tells the model to read it.
    Unfetched,
}

pub struct Packed {
    /// One for each choice.
    pub outcomes: Vec<Outcome>,
    pub reminders: Section,
    pub pointers: Section,
    spent: usize,
    /// The budget, until a named skill overruns it.
    limit: usize,
}

/// Names one body as it was sent, so that a host can tell when it must be sent again.
pub fn version(library: &Library, choice: &Choice) -> String {
    let skill = &library.skills[choice.skill];
    let sent = [skill.uri(&library.workspace).as_str(), &choice.arguments].join("\n");
    format!("{:016x}", xxh64(sent.as_bytes(), skill.file.digest))
}

pub async fn pack(fs: &impl FileSystem, library: &Library, selection: &Selection<'_>, message: &Message) -> Packed {
    let workspace = &library.workspace;
    let ceiling = message.ceiling.unwrap_or(usize::MAX);
    let mut packed = Packed {
        outcomes: Vec::new(),
        reminders: Section::new(wording::REMINDERS, wording::REMINDERS_END),
        pointers: Section::new("", "\n"),
        spent: 0,
        limit: selection.budget,
    };
    let mut preamble = estimate(wording::PREAMBLE);
    let mut reserve = Reserve::new(library, selection);
    for choice in &selection.choices {
        let skill = &library.skills[choice.skill];
        let reserved = reserve.after(choice);
        // However small the budget, the first in line gets half of it for a line of its own.
        let room_for_line = packed.room().saturating_sub(reserved.min(selection.budget / 2));
        if message.held.contains(&version(library, choice)) {
            packed.spent += packed.reminders.add(&frame::reminder(skill, workspace), room_for_line).unwrap_or(0);
            packed.outcomes.push(Outcome::Held);
            continue;
        }
        let mut outcome = match choice.reason {
            Reason::Named => framed(fs, library, choice, packed.spent + preamble, ceiling).await,
            _ => framed(fs, library, choice, packed.spent + preamble + reserved, selection.budget).await,
        };
        match &mut outcome {
            Outcome::Sent { tokens, .. } => {
                packed.spent += *tokens + std::mem::take(&mut preamble);
                if packed.spent > selection.budget {
                    packed.limit = ceiling.min(packed.spent + selection.budget / LINES_SHARE_AFTER_OVERRUN);
                }
            }
            Outcome::TooLarge { has_line, .. } => {
                let cost = packed.pointers.add(&frame::read_first(skill, workspace), room_for_line);
                packed.spent += cost.unwrap_or(0);
                *has_line = cost.is_some();
            }
            Outcome::Unfetched => {
                packed.spent += packed.pointers.add(&frame::read_first(skill, workspace), room_for_line).unwrap_or(0);
            }
            Outcome::Held | Outcome::Unreadable(_) => {}
        }
        packed.outcomes.push(outcome);
    }
    packed
}

impl Packed {
    pub fn room(&self) -> usize {
        self.limit - self.spent
    }
}

/// The skill in its frame, if that and what is `committed` stay within `limit`.
async fn framed(fs: &impl FileSystem, library: &Library, choice: &Choice, committed: usize, limit: usize) -> Outcome {
    let skill = &library.skills[choice.skill];
    let too_large = |tokens: usize| Outcome::TooLarge { excess: committed + tokens - limit, has_line: false };
    if committed + skill.file.body_tokens > limit {
        return too_large(frame::tokens(skill, &library.workspace));
    }
    let body =
        match read_part(fs, skill, &Part::Body, &Arguments::Line(choice.arguments.clone()), &choice.requester).await {
            Ok(body) => String::from_utf8(body).unwrap_or_default(),
            Err(refusal)
                if choice.requester != Requester::User
                    && skill.remote().is_some_and(|remote| remote.unfetched() == refusal) =>
            {
                return Outcome::Unfetched;
            }
            Err(refusal) => return Outcome::Unreadable(refusal.0),
        };
    let frame = frame::frame(skill, &library.workspace, Some(choice.reason), &body);
    match estimate(&frame) {
        tokens if committed + tokens > limit => too_large(tokens),
        tokens => Outcome::Sent { frame, tokens },
    }
}

/// Tokens kept back, so that a crowd of pinned skills cannot take the lines of the matches or of the count of the rest.
struct Reserve<'a> {
    library: &'a Library,
    tokens: usize,
}

impl<'a> Reserve<'a> {
    fn new(library: &'a Library, selection: &Selection) -> Self {
        let has_others = selection.pool.iter().any(|&skill| !selection.is_chosen(skill));
        let footer = if has_others { estimate(&listing::footer(selection.pool.len())) } else { 0 };
        let lines: usize = selection.choices.iter().map(|choice| Self::line(library, choice)).sum();
        Self { library, tokens: footer + lines }
    }

    /// What must be left once `choice` has had its turn.
    fn after(&mut self, choice: &Choice) -> usize {
        self.tokens -= Self::line(self.library, choice);
        self.tokens
    }

    fn line(library: &Library, choice: &Choice) -> usize {
        match choice.reason {
            Reason::Ranked => estimate(&frame::read_first(&library.skills[choice.skill], &library.workspace)) + 1,
            _ => 0,
        }
    }
}
