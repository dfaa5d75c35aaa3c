//! Judges what the model still has of Knowhow's earlier text, and so what must be sent again.
//!
//! Evidence comes first: an event or a transcript that shows a loss. Where a host can lose text without a trace, skills
//! are doubted at intervals. Where sending them again has itself filled the context, that stops for a while.

use knowhow_core::history::{Form, Given, History};
use serde::{Deserialize, Serialize};

use super::transcript::Loss;

/// Without evidence, a skill goes again after this many messages or more, so that it costs about so much a message.
const MIN_INTERVAL_MESSAGES: u32 = 5;
const MAX_INTERVAL_MESSAGES: u32 = 16;
const TOKENS_PER_MESSAGE: usize = 1000;
/// It also goes again once the context has grown by about the size of a small model's window.
const MAX_GROWTH_BYTES: usize = 200_000;
/// A user who sends the same words more often than this is saying "go on", and not retrying.
const MAX_RETRIES: u8 = 3;
const MAX_REMEMBERED_MESSAGES: usize = 32;
/// A compaction is put down to skills of this size or more that were sent again, if little has happened since.
const MIN_CROWDING_TOKENS: usize = 2000;
const MAX_MESSAGES_SINCE_RESEND: u32 = 1;
const MAX_TOOL_CALLS_SINCE_RESEND: u32 = 8;
const CROWDED_MESSAGES: u32 = 12;

/// What is known of a conversation's losses.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Retention {
    /// Some text has left the context, or may have.
    has_lost: bool,
    /// The last time that large skills were sent after a loss.
    resend: Option<Resend>,
    /// Until this message, a large skill that has left the context is only pointed to.
    crowded_until: u32,
    /// The context's growth since all skills were last doubted.
    grown_bytes: usize,
    /// The model has used a tool since the last message.
    has_used_tool: bool,
    /// The messages that brought a new skill, oldest first.
    openings: Vec<Opening>,
    retries: u8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Resend {
    turn: u32,
    tool_calls: u32,
    grown_bytes: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Opening {
    /// Of the message's text, and too short to give that away.
    digest: u32,
    turn: u32,
}

impl Retention {
    pub fn is_crowded(&self, history: &History) -> bool {
        history.turn < self.crowded_until
    }

    /// Applies a loss that the transcript shows.
    pub fn lose(&mut self, history: &mut History, loss: Loss) {
        let turn = history.turn;
        match loss {
            Loss::LastMessage => self.doubt(history, |given| given.turn >= turn),
            Loss::Rewind => self.doubt(history, |_| true),
            Loss::Compaction => self.compact(history, false, false),
        }
    }

    /// Applies a compaction. Being told of the same one again changes nothing.
    pub fn compact(&mut self, history: &mut History, is_manual: bool, spares_last_message: bool) {
        let turn = history.turn;
        let follows_resend = self.resend.take().is_some_and(|resend| {
            turn.saturating_sub(resend.turn) <= MAX_MESSAGES_SINCE_RESEND
                && resend.tool_calls <= MAX_TOOL_CALLS_SINCE_RESEND
                && resend.grown_bytes < MAX_GROWTH_BYTES
        });
        if is_manual {
            self.crowded_until = 0;
        } else if follows_resend {
            self.crowded_until = turn + CROWDED_MESSAGES;
        }
        // The summary stands for the messages before the last, if there are any and the model has not yet set to work.
        let spares_last_message = spares_last_message && !is_manual && !self.has_used_tool && turn > 1;
        let is_spared = |given: &Given| spares_last_message && given.turn == turn;
        let is_crowded = self.is_crowded(history);
        history.retain(|given| is_spared(given) || (is_crowded && given.is_large()));
        history.doubt(|given| !is_spared(given));
        (self.has_lost, self.grown_bytes) = (true, 0);
    }

    /// Counts what has been added to the context.
    pub fn grow(&mut self, bytes: usize) {
        if let Some(resend) = &mut self.resend {
            resend.grown_bytes = resend.grown_bytes.saturating_add(bytes);
        }
        self.grown_bytes = self.grown_bytes.saturating_add(bytes);
    }

    /// Doubts every skill if the context has grown enough for a compaction. Returns whether it has.
    pub fn doubt_if_grown(&mut self, history: &mut History) -> bool {
        let is_due = self.grown_bytes > MAX_GROWTH_BYTES && !self.is_crowded(history);
        if is_due {
            self.doubt(history, |_| true);
            self.grown_bytes = 0;
        }
        is_due
    }

    pub fn count_tool_call(&mut self) {
        self.has_used_tool = true;
        if let Some(resend) = &mut self.resend {
            resend.tool_calls += 1;
        }
    }

    /// Before a message in a host that can lose text without a trace, doubts what is old and what a Retry has dropped.
    pub fn guess_losses(&mut self, history: &mut History, message_digest: u32) {
        history.forget_descriptions();
        let retried = self.openings.iter().find(|opening| opening.digest == message_digest).map(|opening| opening.turn);
        self.retries = if retried.is_some() { self.retries.saturating_add(1) } else { 0 };
        if let Some(turn) = retried.filter(|_| self.retries <= MAX_RETRIES) {
            self.doubt(history, |given| given.turn >= turn);
        }
        if self.is_crowded(history) {
            return;
        }
        let interval = (large_tokens(history, 0) / TOKENS_PER_MESSAGE) as u32;
        let (next, interval) = (history.turn + 1, interval.clamp(MIN_INTERVAL_MESSAGES, MAX_INTERVAL_MESSAGES));
        self.doubt(history, |given| next.saturating_sub(given.turn) >= interval);
    }

    /// Notes what an answer has changed. `message_digest` is given if it answered a message.
    pub fn note_answer(&mut self, before: &History, after: &History, message_digest: Option<u32>) {
        let sent_tokens = large_tokens(after, after.turn).saturating_sub(large_tokens(before, after.turn));
        if self.has_lost && sent_tokens >= MIN_CROWDING_TOKENS {
            self.resend = Some(Resend { turn: after.turn, tool_calls: 0, grown_bytes: 0 });
        }
        let Some(digest) = message_digest else { return };
        self.has_used_tool = false;
        if after.given().count() > before.given().count() {
            self.openings.retain(|opening| opening.digest != digest);
            self.openings.push(Opening { digest, turn: after.turn });
            self.openings.drain(..self.openings.len().saturating_sub(MAX_REMEMBERED_MESSAGES));
        }
    }

    fn doubt(&mut self, history: &mut History, may_be_gone: impl Fn(&Given) -> bool) {
        if history.given().any(|given| given.form != Form::Doubtful && may_be_gone(given)) {
            self.has_lost = true;
        }
        history.doubt(may_be_gone);
        history.forget_descriptions();
    }
}

/// The size of the large bodies that the model has had since the message `turn`.
fn large_tokens(history: &History, turn: u32) -> usize {
    let bodies = history.given().filter(|given| given.form == Form::Body && given.is_large() && given.turn >= turn);
    bodies.map(|given| given.tokens).sum()
}
