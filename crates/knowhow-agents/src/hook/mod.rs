//! The hook: an agent tells Knowhow of each message, file and compaction, and gives its model what Knowhow prints.
//!
//! [`read_event`] turns an agent's input into a [`HookEvent`], and [`answer`] decides what to print and what to store.
//! All that differs from agent to agent is in `adapters`, one file for each. docs/hosts.md has the rules.

mod adapters;
mod call;
mod conversation;
mod dispatch;
mod event;
mod harness;
mod host;
mod parts;
mod record;
mod respond;
mod retention;
pub mod setup;
mod tools;
mod transcript;
mod watch;
mod window;

pub use self::adapters::{HOSTS, host};
pub use self::call::{HookCall, HookError};
pub use self::dispatch::read_event;
pub use self::event::HookEvent;
pub use self::host::Host;
pub use self::record::HookMemory;
pub use self::respond::{HookAnswer, answer, answer_while_indexing, answer_without_library};
pub use self::transcript::TranscriptTail;
pub use self::window::EditorWindow;
