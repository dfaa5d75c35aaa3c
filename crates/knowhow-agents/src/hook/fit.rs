//! Keeps the text within a host's cap, which limits what one message carries but not what is chosen.
//!
//! A chosen skill that must wait is pointed to. Bodies in the history cost nothing, so later messages bring the rest.

use knowhow_base::files::FileSystem;
use knowhow_base::tokens;
use knowhow_base::wording::thousands;
use knowhow_core::frame;
use knowhow_core::library::Library;
use knowhow_core::message::{Message, Reason};
use knowhow_core::prompt::{Outcome, Prompt};
use knowhow_core::select::Selection;

use super::Harness;

const WAITING: &str = "These skills are in force too, and there was no room for them. Read those that fit the request:";
const FILES_OF_LISTED: &str = "If you lack those tools, read the files:";
/// For each of those two lines.
const MAX_LINE_BYTES: usize = 2500;
/// Each attempt is smaller by at least this share, which bounds their number.
const LEAST_SHRINKAGE: usize = 32;

/// The text for the host, and what went into it. `selection` and `message` are left with the limits that were used.
pub async fn compose(
    fs: &impl FileSystem,
    library: &Library,
    selection: &mut Selection<'_>,
    message: &mut Message,
    harness: Harness,
    lead: &str,
) -> (String, (Prompt, Vec<Outcome>)) {
    loop {
        let (mut prompt, outcomes) = Prompt::compose(fs, library, selection, message).await;
        let text = harness.seal([lead, &with_directions(library, selection, &prompt, &outcomes)].join("\n").trim());
        let length = text.encode_utf16().count();
        if length <= harness.max_chars() || prompt.tokens == 0 {
            prompt.tokens = tokens::estimate(&text);
            return (text, (prompt, outcomes));
        }
        // From a first guess in proportion, in small steps, so that a body that only just fits is not passed over.
        let guess = (prompt.tokens as u64 * harness.max_chars() as u64 / length as u64) as usize;
        let ceiling = message.ceiling.unwrap_or(guess + guess / 4);
        let ceiling = ceiling.min(prompt.tokens - prompt.tokens.div_ceil(LEAST_SHRINKAGE));
        message.ceiling = Some(ceiling);
        selection.budget = selection.budget.min(ceiling);
        put_matches_first(selection);
    }
}

/// Where not all can go, a skill that the message is about goes before one that comes with every message.
fn put_matches_first(selection: &mut Selection) {
    let clear: Vec<usize> = selection.matches().take(selection.ranking.confident).collect();
    selection.choices.sort_by_key(|choice| match choice.reason {
        Reason::Named | Reason::Pinned => 0,
        _ if clear.contains(&choice.skill) => 1,
        _ => 2,
    });
}

/// A host outside the editor has no `load_skill` unless the user has added it, so every skill is given with its file.
fn with_directions(library: &Library, selection: &Selection, prompt: &Prompt, outcomes: &[Outcome]) -> String {
    let waiting = (selection.choices.iter().zip(outcomes))
        .filter(|(_, outcome)| matches!(outcome, Outcome::TooLarge { has_line: false, .. }))
        .map(|(choice, _)| choice.skill);
    let listed = (prompt.listed.iter().filter(|listed| !listed.read_first))
        .filter_map(|listed| Some(library.resolve(&listed.uri).ok()?.0))
        .filter(|&skill| library.skills[skill].local().is_some());
    let parts = [prompt.text.clone(), line(library, FILES_OF_LISTED, listed), line(library, WAITING, waiting)];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

fn line(library: &Library, heading: &str, skills: impl Iterator<Item = usize>) -> String {
    let (mut places, mut left_out) = (String::new(), 0);
    for place in skills.map(|skill| frame::reminder(&library.skills[skill], &library.workspace)) {
        match places.len() + place.len() <= MAX_LINE_BYTES {
            true => places.push_str(&place),
            false => left_out += 1,
        }
    }
    match left_out {
        0 if places.is_empty() => places,
        0 => format!("{heading}{}", places.trim_end_matches(';')),
        _ => format!("{heading}{places} and {} more.", thousands(left_out)),
    }
}
