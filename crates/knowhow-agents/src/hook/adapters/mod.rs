//! One file for each agent, with its input, output, limits, events and settings.
//!
//! To add an agent, write its file and list it here. Nothing outside this folder names one.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod vscode;

use super::call::HookError;
use super::harness::Harness;
use super::host::Host;

/// Every agent that can run the hook.
pub static HOSTS: [&Host; 5] = [&copilot::HOST, &claude::HOST, &codex::HOST, &gemini::HOST, &cursor::HOST];

/// The host of this name on the command line.
pub fn host(id: &str) -> Result<&'static Host, HookError> {
    HOSTS
        .into_iter()
        .find(|host| host.id == id)
        .ok_or_else(|| HookError::UnknownHost { name: id.to_owned(), known: HOSTS.map(|host| host.id).join(", ") })
}

/// The harness that read an event.
pub fn harness(id: &str) -> &'static Harness {
    let mut harnesses = HOSTS.into_iter().map(|host| host.harness);
    harnesses.find(|harness| harness.id == id).unwrap_or(&vscode::HARNESS)
}
