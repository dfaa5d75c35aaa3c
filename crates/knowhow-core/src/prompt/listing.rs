//! The list of the skills that were not sent, best match first.

use knowhow_base::tokens::estimate;
use knowhow_base::wording::counted;
use rustc_hash::FxHashMap;

use super::section::{Section, wording};
use crate::frame;
use crate::library::Library;
use crate::message::Message;
use crate::select::Selection;

const MAX_LISTING_TOKENS: usize = 1500;

/// The text and the skills in it. `dropped` counts the chosen skills that got no line of their own.
pub fn render(
    library: &Library,
    selection: &Selection,
    message: &Message,
    room: usize,
    dropped: usize,
) -> (String, Vec<usize>) {
    let others = selection.pool.iter().filter(|&&skill| !selection.is_chosen(skill)).count() + dropped;
    let Some(mut room) = room.min(MAX_LISTING_TOKENS).checked_sub(estimate(&footer(others))) else {
        return Default::default();
    };
    let unmatched = selection.pool.iter().copied().filter(|_| message.listed_matches.is_none());
    let mut section = Section::new(wording::LISTED, "");
    let mut listed = Vec::new();
    let mut shares = Shares::new(library, selection, room);
    for skill in selection.matches().chain(unmatched) {
        if selection.is_chosen(skill) || listed.contains(&skill) {
            continue;
        }
        if message.listed_matches.is_some_and(|most| listed.len() >= most) {
            break;
        }
        let Some(line) = shares.line(skill) else { continue };
        let Some(cost) = section.add(&line, room) else { break };
        room -= cost;
        listed.push(skill);
    }
    // A host with a catalog of its own needs no bare count.
    let is_worth_saying = others > 0 && !(listed.is_empty() && message.listed_matches.is_some());
    (if is_worth_saying { section.text() + &footer(others - listed.len()) } else { String::new() }, listed)
}

/// A server writes its own descriptions, so it gets no more than half of a list that others want a place in.
struct Shares<'a> {
    library: &'a Library,
    each: usize,
    spent: FxHashMap<&'a str, usize>,
}

impl<'a> Shares<'a> {
    fn new(library: &'a Library, selection: &Selection, room: usize) -> Self {
        let unsent = selection.pool.iter().filter(|&&skill| !selection.is_chosen(skill));
        let mut providers = unsent.map(|&skill| library.skills[skill].remote().map(|remote| &remote.server.key));
        let first = providers.next();
        let is_contested = providers.any(|provider| Some(provider) != first);
        Self { library, each: if is_contested { room / 2 } else { room }, spent: FxHashMap::default() }
    }

    fn line(&mut self, skill: usize) -> Option<String> {
        let skill = &self.library.skills[skill];
        let line = || frame::listed(skill, &self.library.workspace);
        let Some(remote) = skill.remote() else { return Some(line()) };
        let spent = self.spent.entry(&remote.server.key).or_default();
        (*spent < self.each).then(line).inspect(|line| *spent += estimate(line))
    }
}

pub fn footer(unlisted: usize) -> String {
    let count =
        if unlisted == 0 { String::new() } else { format!("Not listed: {}. ", counted(unlisted, "more skill")) };
    format!("{count}Call list_skills to search the library, and load_skill to read a skill.\n")
}
