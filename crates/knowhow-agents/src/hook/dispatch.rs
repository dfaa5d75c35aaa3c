//! Hands a call to the adapter of the harness that made it.

use knowhow_base::path;
use xxhash_rust::xxh3::xxh3_128;

use super::adapters;
use super::call::{HookCall, HookError, Input};
use super::event::{Details, HookEvent, Kind};
use super::tools::ToolUse;

/// Reads what an agent wrote to the hook. `None` for an event that goes unanswered.
pub fn read_event(call: &HookCall) -> Result<Option<HookEvent>, HookError> {
    let host = adapters::host(&call.host)?;
    let input = Input::parse(call)?;
    let other_harness = (host.other_harness)(&input);
    let harness = other_harness.unwrap_or(host.harness);
    let Some(mut reading) = (harness.read)(&input)? else { return Ok(None) };
    if reading.window.as_ref().is_some_and(|window| !window.plain_chat || !window.trusted) {
        return Ok(None);
    }

    let directory = input.text(&["cwd"]).or(reading.project).or(reading.folders.first().map(String::as_str));
    let directory = directory.map(path::normalize);
    if let (Kind::Tool(uses), Some(directory)) = (&mut reading.kind, &directory) {
        for file in uses.iter_mut().filter_map(ToolUse::path_mut) {
            *file = path::resolve(directory, file);
        }
    }
    let event_name = input.event_name().unwrap_or("UserPromptSubmit");
    let record_name = |session, subagent| digest(&[harness.id, session, subagent]);
    let id = match (&reading.kind, &reading.stamp) {
        (Kind::Prompt(prompt), Some(stamp)) => Some(digest(&[stamp, reading.session.unwrap_or(""), &prompt.text])),
        (Kind::Tool(uses), Some(stamp)) => Some(digest(&[stamp, event_name, &format!("{uses:?}")])),
        _ => None,
    };
    Ok(Some(HookEvent {
        host: harness.host.to_owned(),
        agent: harness.name.to_owned(),
        conversation: reading.session.map(|session| record_name(session, reading.subagent.unwrap_or(""))),
        parent: reading.parent.map(|session| record_name(session, "")),
        // A subagent's events may name its parent's transcript.
        transcript: (input.text(&["transcript_path"]).map(str::to_owned))
            .filter(|_| harness.read_transcript.is_some() && reading.subagent.is_none()),
        folders: reading.window.as_ref().map_or(reading.folders, |window| window.seen_from(directory.as_deref()).0),
        project: reading.project.map(str::to_owned).or_else(|| directory.clone()),
        is_message: matches!(reading.kind, Kind::Prompt(_)) && reading.subagent.is_none(),
        window: reading.window,
        details: Details {
            harness: harness.id.to_owned(),
            name: event_name.to_owned(),
            tool_bytes: if matches!(reading.kind, Kind::Tool(_)) { call.input.len() } else { 0 },
            tool_output: reading.tool_output.map(str::to_owned),
            is_awaited: reading.is_awaited,
            kind: reading.kind,
            id,
            directory,
            // Another harness may not join what several entries print.
            parts: if other_harness.is_some() { 1 } else { call.parts.max(1) },
        },
    }))
}

fn digest(parts: &[&str]) -> String {
    format!("{:032x}", xxh3_128(parts.join("\0").as_bytes()))
}
