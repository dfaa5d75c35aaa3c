//! Spends the budget on the chosen skills, in order, and then on the shortlist. A body goes whole or not at all.

use knowhow_base::files::FileSystem;
use knowhow_base::tokens::MAX_BYTES_PER_TOKEN;

use super::space::{Excess, Piece, Section, Size, Space};
use super::wording::{self, Lines};
use crate::delivery::Delivery;
use crate::history::{Form, MAX_SMALL_TOKENS};
use crate::library::{Library, SkillId};
use crate::message::{Message, Occasion, Reason};
use crate::select::{Choice, Selection};
use crate::{frame, load};

/// When a named skill is larger than the whole budget, this share of the budget is added for the others' lines.
const LINES_SHARE_AFTER_OVERRUN: usize = 16;
/// So many of the skills that still wait for their turn have room kept for a line each.
const MAX_RESERVED_LINES: usize = 8;
const MAX_LINES_FOR_ATTACHMENTS: usize = 8;
const LONG_ARGUMENTS_BYTES: usize = 500;
/// The most that one message spends on small skills which the model probably still has.
const MAX_REPEATED_TOKENS: usize = 1500;
/// What changes least from message to message goes first, for the provider's prompt cache.
const TEXT_ORDER: [Reason; 6] =
    [Reason::Pinned, Reason::All, Reason::Paths, Reason::Kept, Reason::Ranked, Reason::Named];

/// What became of a chosen skill.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// Its body is in this prompt, and takes so many tokens in its frame.
    Sent { tokens: usize },
    /// An earlier message left its body in the context.
    Held,
    /// It was an order for an earlier message, so it is only mentioned.
    PastOrder,
    /// It does not fit. If there was room for a line, the model is told to read it.
    TooLarge { excess: Excess, has_line: bool },
    /// It is approved, but its server has yet to send it. The model is told to read it.
    Unfetched,
    /// It cannot be read, for this cause.
    Unreadable(String),
    /// It was left to the agent or to the model.
    Referred(Referral),
}

/// Why a skill that would fit is left to the agent or to the model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Referral {
    /// The agent puts it in the message by itself.
    Expanded,
    /// Only the agent can run its commands, hooks or subagent, so it is offered.
    MustStart,
    /// Sending it again would cause the next compaction.
    Crowded,
}

impl Referral {
    /// The reason, for the user.
    pub fn sentence(self) -> &'static str {
        match self {
            Self::Expanded => "The agent adds its text by itself, so Knowhow does not.",
            Self::MustStart => "Only the agent can run its commands, hooks or subagent, so it is offered and not sent.",
            Self::Crowded => "Sending it again filled the model's context, so for now the model is told to read it.",
        }
    }
}

/// The text of a prompt, and what went into it.
#[derive(Default)]
pub struct Packed {
    pub text: String,
    /// One for each of the selection's choices.
    pub outcomes: Vec<Outcome>,
    /// The skills that the agent must start, and the part of the shortlist for which there was room.
    pub offered: Vec<SkillId>,
}

/// Writes the text for a selection. `withdrawn` are the URIs of the skills whose earlier text no longer holds.
pub async fn pack(
    fs: &impl FileSystem,
    selection: &Selection<'_>,
    message: &Message,
    delivery: &Delivery<'_>,
    withdrawn: &[String],
) -> Packed {
    let mut packer = Packer::new(selection, message, delivery);
    let mut withdrawal = packer.space.section("", "");
    packer.space.add(&mut withdrawal, wording::withdrawal(withdrawn), Size::default());

    let choices = &selection.choices.list;
    let mut order = packing_order(selection, delivery);
    let repeated = to_repeat(selection, delivery, message.occasion);
    // What the model lacks gets room before what it probably has.
    order.sort_by_key(|position| repeated.contains(position));
    let mut outcomes = vec![Outcome::Held; choices.len()];
    for (turn, &position) in order.iter().enumerate() {
        let reserved = packer.reserve_for(order[turn + 1..].iter().map(|&later| &choices[later]));
        outcomes[position] = packer.add(fs, &choices[position], repeated.contains(&position), reserved).await;
    }
    let shortlist = packer.shortlist(selection);
    let for_attachments = packer.for_attachments(selection);

    packer.frames.sort_by_key(|(reason, _)| TEXT_ORDER.iter().position(|other| other == reason));
    let mut text = withdrawal.text();
    if !packer.frames.is_empty() {
        text += &packer.preamble.text;
    }
    text.extend(packer.frames.into_iter().map(|(_, frame)| frame));
    let sections = [
        packer.reminders,
        packer.crowded_out,
        packer.past_orders,
        packer.still_to_read,
        packer.pointers,
        shortlist,
        for_attachments,
    ];
    text.extend(sections.iter().map(Section::text));
    text.truncate(text.trim_end().len());
    Packed { text, outcomes, offered: packer.offered }
}

/// The positions of the choices, in the order in which they get room.
fn packing_order(selection: &Selection, delivery: &Delivery) -> Vec<usize> {
    let choices = &selection.choices.list;
    let mut order: Vec<usize> = (0..choices.len()).collect();
    // Under a cap that is tighter than the budget, what the message is about goes before what every message gets.
    if delivery.max_chars.is_some_and(|chars| chars / MAX_BYTES_PER_TOKEN < selection.budget) {
        order.sort_by_key(|&position| {
            let Choice { reason, skill, .. } = &choices[position];
            (!matches!(reason, Reason::Named | Reason::Pinned), !selection.matches.confident.contains(skill))
        });
    }
    order
}

/// The positions of the choices that go again although an earlier message sent them: pins first, then the smallest.
fn to_repeat(selection: &Selection, delivery: &Delivery, occasion: Occasion) -> Vec<usize> {
    if !delivery.repeats_small_skills || occasion != Occasion::Prompt {
        return Vec::new();
    }
    let library = selection.library;
    let mut candidates = Vec::new();
    for (position, choice) in selection.choices.list.iter().enumerate() {
        let skill = &library[choice.skill];
        let is_held = delivery.form_of(library, skill) == Some(Form::Body);
        let is_small = skill.file.body_tokens <= MAX_SMALL_TOKENS;
        if is_held && is_small && !matches!(choice.reason, Reason::Named | Reason::Kept) {
            candidates.push((choice.reason != Reason::Pinned, frame::tokens(skill, &library.workspace), position));
        }
    }
    candidates.sort();
    let mut spent = 0;
    candidates.retain(|(_, tokens, _)| {
        spent += tokens;
        spent <= MAX_REPEATED_TOKENS
    });
    candidates.into_iter().map(|(.., position)| position).collect()
}

struct Packer<'a> {
    library: &'a Library,
    delivery: &'a Delivery<'a>,
    occasion: Occasion,
    budget: usize,
    ceiling: usize,
    space: Space<'a>,
    lines: Lines<'a>,
    preamble: Piece,
    frames: Vec<(Reason, String)>,
    reminders: Section,
    crowded_out: Section,
    past_orders: Section,
    still_to_read: Section,
    pointers: Section,
    offered: Vec<SkillId>,
}

impl<'a> Packer<'a> {
    fn new(selection: &Selection<'a>, message: &Message, delivery: &'a Delivery<'a>) -> Self {
        let space = Space::new(delivery, selection.budget);
        Self {
            library: selection.library,
            delivery,
            occasion: message.occasion,
            budget: selection.budget,
            ceiling: message.ceiling.unwrap_or(usize::MAX),
            lines: Lines { library: selection.library, delivery },
            preamble: space.piece(wording::PREAMBLE.to_owned()),
            frames: Vec::new(),
            reminders: space.section(wording::REMINDERS, "\n\n"),
            crowded_out: space.section(wording::CROWDED_OUT, "\n\n"),
            past_orders: space.section(wording::PAST_ORDERS, "\n\n"),
            still_to_read: space.section(wording::STILL_TO_READ, "\n\n"),
            pointers: space.section("", "\n"),
            offered: Vec::new(),
            space,
        }
    }

    /// The room to keep back, so that a body or a crowd of pins cannot take the lines of the skills after it.
    fn reserve_for<'b>(&self, later: impl DoubleEndedIterator<Item = &'b Choice>) -> Size {
        let line = |choice: &Choice| self.space.piece(self.lines.pointer(&self.library[choice.skill]) + "\n").size;
        // The matches come last, and need their lines most.
        let reserved = later.rev().take(MAX_RESERVED_LINES).map(line).fold(Size::default(), |sum, size| sum + size);
        Size { tokens: reserved.tokens.min(self.budget / 2), ..reserved }
    }

    /// Puts as much of one skill in the prompt as it needs and as fits.
    async fn add(&mut self, fs: &impl FileSystem, choice: &Choice, is_repeated: bool, reserved: Size) -> Outcome {
        let skill = &self.library[choice.skill];
        if self.delivery.expanded.contains(&choice.skill) {
            return Outcome::Referred(Referral::Expanded);
        }
        // Naming a skill is the user's way to have it sent again.
        let earlier = self.delivery.form_of(self.library, skill).filter(|_| choice.reason != Reason::Named);
        let is_mid_task = self.occasion != Occasion::Prompt;
        if choice.is_past_order {
            if !is_mid_task || earlier != Some(Form::Body) {
                self.space.add(&mut self.past_orders, self.lines.item(skill), reserved);
            }
            return if earlier == Some(Form::Body) { Outcome::Held } else { Outcome::PastOrder };
        }
        if earlier == Some(Form::Body) {
            if is_repeated && let sent @ Outcome::Sent { .. } = self.add_body(fs, choice, reserved).await {
                return sent;
            }
            if !is_mid_task {
                self.space.add(&mut self.reminders, self.lines.item(skill), reserved);
            }
            return Outcome::Held;
        }
        if self.delivery.must_start(self.library, skill) {
            let is_told = earlier == Some(Form::Pointer);
            let line = self.lines.start(skill, choice.reason == Reason::Named, is_told);
            if !(is_told && is_mid_task) && self.space.add(&mut self.pointers, line, reserved) {
                self.offered.push(choice.skill);
            }
            return Outcome::Referred(Referral::MustStart);
        }
        if earlier == Some(Form::Doubtful) && self.delivery.is_crowded && skill.file.body_tokens > MAX_SMALL_TOKENS {
            if self.occasion != Occasion::FileUse {
                self.space.add(&mut self.crowded_out, self.lines.item(skill), reserved);
            }
            return Outcome::Referred(Referral::Crowded);
        }

        let mut outcome = self.add_body(fs, choice, reserved).await;
        if matches!(outcome, Outcome::TooLarge { .. } | Outcome::Unfetched) {
            // A model that is told to read a skill with every message would pile up copies of it.
            let is_told = match earlier {
                Some(Form::Pointer) if is_mid_task => true,
                Some(Form::Pointer) => self.space.add(&mut self.still_to_read, self.lines.item(skill), reserved),
                _ => self.space.add(&mut self.pointers, self.lines.pointer(skill), reserved),
            };
            if let Outcome::TooLarge { has_line, .. } = &mut outcome {
                *has_line = is_told;
            }
        }
        outcome
    }

    async fn add_body(&mut self, fs: &impl FileSystem, choice: &Choice, reserved: Size) -> Outcome {
        let outcome = self.try_body(fs, choice, &choice.arguments, reserved).await;
        // A long paste after `$name` must not cost the skill its place, since the model has the message too.
        let has_long_arguments = choice.arguments.len() > LONG_ARGUMENTS_BYTES;
        if has_long_arguments
            && matches!(outcome, Outcome::TooLarge { .. })
            && self.library[choice.skill].local().is_some()
        {
            return self.try_body(fs, choice, wording::ARGUMENTS_IN_MESSAGE, reserved).await;
        }
        outcome
    }

    async fn try_body(&mut self, fs: &impl FileSystem, choice: &Choice, arguments: &str, reserved: Size) -> Outcome {
        let (skill, workspace) = (&self.library[choice.skill], &self.library.workspace);
        let opening = if self.frames.is_empty() { self.preamble.size } else { Size::default() };
        let (max_tokens, besides) =
            if choice.is_asked_for() { (self.ceiling, opening) } else { (self.budget, opening + reserved) };
        // A body that cannot fit is not read.
        if self.space.excess(besides + Size { tokens: skill.file.body_tokens, chars: 0 }, max_tokens).is_some() {
            let size = besides + Size { tokens: frame::tokens(skill, workspace), chars: 0 };
            if let Some(excess) = self.space.excess(size, max_tokens) {
                return Outcome::TooLarge { excess, has_line: false };
            }
        }

        let body = match load::for_prompt(fs, self.library, skill, arguments, &choice.requester).await {
            Ok(Some(body)) => body,
            Ok(None) => return Outcome::Unfetched,
            Err(error) => return Outcome::Unreadable(error.to_string()),
        };
        let framed = self.space.piece(frame::frame(skill, workspace, Some(choice.reason), &body));
        if let Some(excess) = self.space.excess(besides + framed.size, max_tokens) {
            return Outcome::TooLarge { excess, has_line: false };
        }
        self.space.spent += opening + framed.size;
        if self.space.spent.tokens > self.budget {
            self.space.max_tokens = self.ceiling.min(self.space.spent.tokens + self.budget / LINES_SHARE_AFTER_OVERRUN);
        }
        self.frames.push((choice.reason, framed.text));
        Outcome::Sent { tokens: framed.size.tokens }
    }

    /// The `paths` skills that the model lacks, for a host in which only the model can see what is attached.
    fn for_attachments(&mut self, selection: &Selection) -> Section {
        let mut section = self.space.section(wording::FOR_ATTACHMENTS, "");
        if !self.delivery.hides_attachments || self.occasion != Occasion::Prompt {
            return section;
        }
        let (library, delivery) = (self.library, self.delivery);
        let unchosen =
            selection.pool.skills.iter().filter(|&&id| !selection.choices.contains(id)).map(|&id| &library[id]);
        let scoped = unchosen.filter(|skill| !skill.file.paths.is_empty() && skill.local().is_some());
        let lacking = scoped.filter(|skill| delivery.form_of(library, skill) != Some(Form::Body));
        for skill in lacking.take(MAX_LINES_FOR_ATTACHMENTS) {
            self.space.add(&mut section, self.lines.for_files(skill), Size::default());
        }
        section
    }

    /// The shortlist, as far as it fits.
    fn shortlist(&mut self, selection: &Selection) -> Section {
        let has_clear_match = selection.matches.confident.iter().any(|&skill| selection.choices.contains(skill));
        let is_teams = selection.offers.iter().all(|&skill| self.library[skill].is_users_own());
        let mut section = self.space.section(&wording::shortlist(self.delivery.loader, !has_clear_match, is_teams), "");
        for &id in &selection.offers {
            let skill = &self.library[id];
            let is_described =
                self.delivery.history.is_some_and(|history| history.describes(&skill.uri(&self.library.workspace)));
            let line = if is_described { self.lines.repeated_offer(skill) } else { self.lines.offer(skill) };
            if !self.space.add(&mut section, line, Size::default()) {
                break;
            }
            self.offered.push(id);
        }
        section
    }
}
