//! The prompt hook: another agent shows Knowhow each message, and adds what Knowhow prints. docs/hosts.md has the rules.

mod conversation;
mod event;
mod harness;
pub mod setup;
mod window;

use knowhow_base::files::FileSystem;
use knowhow_core::answer::LastMessage;
use knowhow_core::delivery::{Delivery, Loader};
use knowhow_core::engine::Engine;
use knowhow_core::message::{Kept, Message};
use serde::Serialize;
use tsify::Tsify;

use self::conversation::ConversationLog;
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
    let mut record = ConversationLog::read(record);
    let conversation = record.conversation(prompt.harness);
    // Both the plugin and the user's own hook file are called. Silence neither doubles nor erases the first answer.
    if prompt.turn.is_some() && prompt.turn == conversation.turn {
        return HookAnswer::default();
    }
    let message = Message {
        text: prompt.text.clone(),
        files: prompt.window.as_ref().map(|window| window.files.clone()).unwrap_or_default(),
        working_directory: prompt.directory.clone(),
        kept: conversation.kept.clone(),
        recent: conversation.recent.clone(),
        from_subagent: prompt.from_subagent,
        ..Message::default()
    };
    let delivery = Delivery {
        history: Some(&conversation.history),
        loader: if prompt.window.is_some() { Loader::FileOrTool } else { Loader::File },
        max_chars: Some(prompt.harness.max_chars()),
        escape: Some(&|text| prompt.harness.escape_wrapper_tag(text)),
    };
    let answer = engine.answer(fs, &message, &delivery).await;
    let last_message = prompt.is_shown.then(|| answer.last_message());
    let text = answer.prompt.text;
    conversation.turn.clone_from(&prompt.turn);
    conversation.kept = answer.prompt.keep.into_iter().map(Kept::without_arguments).collect();
    conversation.recent = answer.prompt.recent;
    conversation.history = answer.history;
    HookAnswer {
        output: (!text.is_empty()).then(|| prompt.host.output(prompt.transformed.as_deref(), &text)),
        record: Some(record.write()),
        last_message,
    }
}

/// The record of a conversation whose history was replaced by a summary.
pub fn after_compaction(record: &str) -> String {
    let mut record = ConversationLog::read(record);
    record.forget_history();
    record.write()
}
