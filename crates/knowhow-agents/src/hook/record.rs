//! The stored record of a conversation, and what an event does to it before the library is asked.

use knowhow_base::cached;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::conversation::Conversation;
use super::event::{HookEvent, Kind};
use super::harness::{Harness, Losses};
use super::transcript::{Loss, TranscriptState, TranscriptTail};

/// A subagent's prompt follows its announcement at once. After this long, the user must have stopped it.
const MAX_ANNOUNCEMENT_AGE_MS: f64 = 15_000.0;
const MAX_ANSWERED_IDS: usize = 4;
/// Change it with any field of a record. It is not the build, since the hooks of two installations may share a record.
const LAYOUT: &str = "conversation 1";

/// What the process has looked up for an event.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct HookMemory {
    /// The conversation's record. If that is missing or damaged, every body is sent again.
    #[tsify(type = "Uint8Array | undefined")]
    #[serde(with = "serde_bytes")]
    pub record: Option<Vec<u8>>,
    /// The record of a subagent's parent.
    #[tsify(type = "Uint8Array | undefined")]
    #[serde(with = "serde_bytes")]
    pub parent_record: Option<Vec<u8>>,
    /// `None` if the transcript cannot be read.
    pub transcript: Option<TranscriptTail>,
    /// A part of the last answer was left for another entry, which never printed it.
    pub has_lost_part: bool,
    /// Milliseconds since 1970.
    pub now: f64,
}

/// All that is stored under one conversation's name.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Record {
    main: Conversation,
    /// The `id`s of the last events that were answered.
    answered: Vec<String>,
    transcript: TranscriptState,
    /// Some of the agent's entries do not run, so the text must fit in one.
    pub is_limited_to_one_part: bool,
    /// The subagents whose events come under their parent's name, and what they have been sent between them.
    subagents: Vec<Subagent>,
    of_subagents: Conversation,
}

#[derive(Debug, Serialize, Deserialize)]
struct Subagent {
    id: String,
    /// When it was announced, until its prompt has come.
    announced_at: Option<f64>,
}

impl Record {
    /// The record, brought up to date with the event and the transcript. `None` if another hook has answered the event.
    pub fn after(event: &HookEvent, memory: &HookMemory, harness: &Harness) -> Option<Self> {
        let mut record = match (Self::decode(memory.record.as_deref()), Self::decode(memory.parent_record.as_deref())) {
            (Some(record), _) => record,
            (None, Some(parent)) => Self { main: parent.main.for_subagent(), ..Self::default() },
            (None, None) => Self::default(),
        };
        if let Some(id) = &event.details.id {
            // An agent may call both the plugin's hook and the user's. Silence neither doubles nor erases the first answer.
            if record.answered.contains(id) {
                return None;
            }
            record.answered.insert(0, id.clone());
            record.answered.truncate(MAX_ANSWERED_IDS);
        }
        if let Kind::Prompt(_) = event.details.kind {
            record.start_message(memory.now);
        }
        record.read_evidence(event, memory, harness);
        record.current().retention.grow(event.details.tool_bytes);
        if event.details.is_awaited && matches!(harness.losses, Losses::Unreported { .. }) {
            record.current().doubt_if_grown();
        }

        let spares_last_message = harness.losses == Losses::Unreported { spares_last_message: true };
        match &event.details.kind {
            Kind::Prompt(_) => {}
            Kind::Tool(_) => record.current().retention.count_tool_call(),
            Kind::Start => record.current().lacks_standing_skills = true,
            Kind::Compaction { is_manual } => record.current().compact(*is_manual, spares_last_message),
            Kind::AfterCompaction => record.current().compact(false, false),
            Kind::Restart => record = Self { transcript: record.transcript, ..Self::default() },
            Kind::SubagentAnnounced(id) => {
                record.subagents.retain(|subagent| subagent.id != *id);
                record.subagents.push(Subagent { id: id.clone(), announced_at: Some(memory.now) });
            }
            Kind::SubagentEnded(id) => record.subagents.retain(|subagent| subagent.id != *id),
        }
        Some(record)
    }

    /// Whether events now belong to a subagent that shares its parent's name.
    pub fn is_in_subagent(&self) -> bool {
        !self.subagents.is_empty()
    }

    /// The conversation that events now belong to.
    pub fn current(&mut self) -> &mut Conversation {
        if self.is_in_subagent() { &mut self.of_subagents } else { &mut self.main }
    }

    pub fn encode(&self) -> Vec<u8> {
        cached::encode(self, LAYOUT)
    }

    fn decode(stored: Option<&[u8]>) -> Option<Self> {
        cached::decode(stored?, LAYOUT)
    }

    /// Decides whose a prompt is. The user's means that no subagent is running.
    fn start_message(&mut self, now: f64) {
        let is_awaited = |it: &&mut Subagent| it.announced_at.is_some_and(|time| now - time < MAX_ANNOUNCEMENT_AGE_MS);
        if let Some(subagent) = self.subagents.iter_mut().find(is_awaited) {
            subagent.announced_at = None;
            self.of_subagents = self.main.for_subagent();
        } else {
            self.subagents.clear();
            self.of_subagents = Conversation::default();
        }
    }

    fn read_evidence(&mut self, event: &HookEvent, memory: &HookMemory, harness: &Harness) {
        if memory.has_lost_part {
            self.is_limited_to_one_part = true;
            self.main.lose(Loss::LastMessage);
        }
        let (Some(tail), Some(read)) = (&memory.transcript, harness.read_transcript) else { return };
        if tail.has_shrunk {
            self.transcript = TranscriptState::default();
        }
        // If several messages are in question, nothing says which of them is missing.
        let blocked = if self.transcript.awaited_messages > 1 { Loss::Rewind } else { Loss::LastMessage };
        let loss = if tail.has_shrunk { Some(Loss::Rewind) } else { read(tail, &mut self.transcript) };
        // What a subagent adds to the transcript is not in its parent's context.
        if self.is_in_subagent() {
            return;
        }
        let was_blocked = event.is_message && self.transcript.start_message();
        if let Some(loss) = loss.or(was_blocked.then_some(blocked)) {
            self.main.lose(loss);
        }
        self.main.retention.grow(tail.bytes);
    }
}
