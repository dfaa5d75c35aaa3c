//! Finds an agent's settings, and adds the hook to them or removes it. Each adapter says what goes there.

mod command;
mod edit;
mod entry;
mod error;
mod places;
mod settings;

pub use self::edit::{SetupChange, SetupEdit, SetupRequest, edit};
pub use self::error::SetupError;
pub use self::places::{HookHost, blocker, hosts};
