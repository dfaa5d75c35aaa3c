//! The prompt hook: another agent shows Knowhow each message, and adds what Knowhow prints. docs/hosts.md has the rules.

mod account;
mod conversation;
mod event;
mod fit;
mod harness;
pub mod setup;
mod window;

use knowhow_base::files::FileSystem;
use knowhow_core::engine::Engine;
use knowhow_core::message::Message;
use knowhow_core::select::Selection;
use serde::Serialize;
use tsify::Tsify;

pub use self::account::LastMessage;
use self::conversation::Record;
pub use self::event::{HookCall, HookEvent, HookPrompt};
pub use self::harness::{Harness, HookHost};
pub use self::window::EditorWindow;

#[derive(Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct HookAnswer {
    /// What to print, if anything.
    pub output: Option<String>,
    /// The conversation's new record, to be stored once the output is printed.
    pub record: Option<String>,
    pub last_message: Option<LastMessage>,
}

/// `record` is the conversation's. If it is empty or damaged, every body is sent again.
pub async fn answer(engine: &Engine, fs: &impl FileSystem, prompt: &HookPrompt, record: &str) -> HookAnswer {
    let mut record = Record::read(record);
    let conversation = record.conversation(prompt.harness);
    // Both the plugin and the user's own hook file are called. Silence neither doubles nor erases the first answer.
    if prompt.turn.is_some() && prompt.turn == conversation.turn {
        return HookAnswer::default();
    }
    let mut message = Message {
        text: prompt.text.clone(),
        files: prompt.window.as_ref().map(|window| window.files.clone()).unwrap_or_default(),
        working_directory: prompt.directory.clone(),
        kept: conversation.kept.clone(),
        from_subagent: prompt.from_subagent,
        ..Message::default()
    };
    let mut selection = Selection::new(&engine.library, &engine.index, &message);
    let retraction = conversation.retract(&engine.library);
    message.held = conversation.held(&engine.library, &selection);
    message.listed_matches = Some(conversation.matches_to_list(&engine.library, &selection));
    let refusals = account::take_refusals(&mut selection);

    let (text, composed) =
        fit::compose(fs, &engine.library, &mut selection, &mut message, prompt.harness, &retraction).await;
    conversation.advance(&engine.library, &selection, &composed, prompt.turn.clone());
    HookAnswer {
        output: (!text.is_empty()).then(|| prompt.host.output(prompt.transformed.as_deref(), &text)),
        record: Some(record.write()),
        last_message: prompt
            .is_shown
            .then(|| LastMessage::new(engine, selection, message, &composed, refusals))
            .flatten(),
    }
}

/// The record of a conversation whose history was replaced by a summary.
pub fn after_compaction(record: &str) -> String {
    let mut record = Record::read(record);
    record.forget_history();
    record.write()
}
