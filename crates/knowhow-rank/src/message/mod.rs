//! Reads a chat message as a person would: which part is the request, and what it asks for or rules out.
//!
//! The rules go by the shape of lines and by short lists of grammar words. They know nothing about any skill.

mod dialogue;
mod exclusion;
mod line;
mod notice;
mod split;
mod stance;
mod wording;

use std::borrow::Cow;
use std::ops::Range;

pub use dialogue::has_no_subject;
pub use exclusion::{ruled_out, without_exclusions};
use split::Passage;
pub use split::Source;
pub use stance::{Stance, without_joining_words};

use super::words::{head, tail};

/// How much text on each side of a name decides the stance towards it.
const CONTEXT_BYTES: usize = 400;
/// An order to stop is looked for in so much of each passage.
const MAX_SEARCHED_BYTES: usize = 16 * 1024;

/// A chat message, split into the user's request, pasted material and an agent's notices.
pub struct ParsedMessage<'a> {
    text: &'a str,
    passages: Vec<Passage>,
}

impl<'a> ParsedMessage<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, passages: split::split(text) }
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The passages from one source, as one text.
    pub(crate) fn joined(&self, source: Source) -> Cow<'a, str> {
        let passages = self.passages.iter().filter(|passage| passage.source == source);
        let texts = passages.map(|passage| self.text[passage.range.clone()].trim()).filter(|text| !text.is_empty());
        match texts.collect::<Vec<_>>()[..] {
            [only] => Cow::Borrowed(only),
            ref several => Cow::Owned(several.join("\n\n")),
        }
    }

    /// The user's own words: each passage of them, with the offset at which it starts.
    pub fn requests(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let own = self.passages.iter().filter(|passage| passage.source == Source::Request);
        own.map(|passage| (passage.range.start, &self.text[passage.range.clone()]))
    }

    /// Whether an agent wrote the whole message, so that it asks for nothing.
    pub fn is_notice(&self) -> bool {
        let is_notice = |passage: &Passage| passage.source == Source::Notice;
        let is_blank = |passage: &Passage| self.text[passage.range.clone()].trim().is_empty();
        self.passages.iter().any(is_notice) && self.passages.iter().all(|part| is_notice(part) || is_blank(part))
    }

    /// Whether the message is only a greeting, thanks or assent, such as "thanks!", "yes" or "go on".
    pub fn is_small_talk(&self) -> bool {
        let has_paste = self.passages.iter().any(|passage| passage.source == Source::Pasted);
        !has_paste && dialogue::is_small_talk(head(&self.joined(Source::Request), CONTEXT_BYTES))
    }

    /// Whether the message, which is small talk, asks for more of the same work.
    pub fn asks_to_continue(&self) -> bool {
        dialogue::asks_to_continue(head(&self.joined(Source::Request), CONTEXT_BYTES))
    }

    /// Whether the message looks like a follow-up, such as "same for the workers", and not like a new request.
    /// Small talk is one, and so is pasted material with hardly a word beside it.
    pub fn is_follow_up(&self) -> bool {
        self.is_small_talk() || dialogue::is_follow_up(head(&self.joined(Source::Request), CONTEXT_BYTES))
    }

    /// Whether the message is so short that it may be a follow-up, though nothing in it says so.
    pub fn is_fragment(&self) -> bool {
        dialogue::is_fragment(head(&self.joined(Source::Request), CONTEXT_BYTES))
    }

    /// Whether the message only calls the work off, as "stop" does.
    pub fn is_halt(&self) -> bool {
        dialogue::is_halt(head(&self.joined(Source::Request), CONTEXT_BYTES))
    }

    /// Whether the message says to stop using skills, or "that skill". For a named one, see [`Self::stance`].
    pub fn stops_skills(&self) -> bool {
        self.requests().any(|(_, request)| dialogue::stops_skills(head(request, MAX_SEARCHED_BYTES)))
    }

    /// What the message does with the name that stands at `name`.
    pub fn stance(&self, name: Range<usize>) -> Stance {
        let passage = self.passage_around(&name);
        let before = tail(&self.text[passage.start..name.start], CONTEXT_BYTES);
        stance::stance(before, head(&self.text[name.end..passage.end], CONTEXT_BYTES))
    }

    /// Whether a verb such as "use" or "with" leads to the name that stands at `name`.
    pub fn follows_order_verb(&self, name: Range<usize>) -> bool {
        stance::ends_with_order_verb(tail(&self.text[..name.start], CONTEXT_BYTES))
    }

    /// The arguments of a name that stands at `name`, in mid-sentence. They end at `limit` or before.
    pub fn arguments(&self, name: Range<usize>, limit: usize) -> &'a str {
        let end = self.passage_around(&name).end.min(limit).max(name.end);
        stance::arguments(&self.text[name.end..end])
    }

    fn passage_around(&self, name: &Range<usize>) -> Range<usize> {
        let passage = self.passages.iter().find(|passage| passage.range.contains(&name.start));
        passage.map_or(name.clone(), |passage| passage.range.start..passage.range.end.max(name.end))
    }
}
