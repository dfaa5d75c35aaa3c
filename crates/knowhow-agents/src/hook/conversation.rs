//! What a conversation has been sent. It is stored between messages, so it holds none of their text.

use std::collections::{BTreeMap, BTreeSet};

use knowhow_core::library::{Library, State};
use knowhow_core::message::{Kept, Reason, Requester};
use knowhow_core::prompt::{Outcome, Prompt, version};
use knowhow_core::select::{Choice, Selection};
use serde::{Deserialize, Serialize};

use super::Harness;

/// The host has a catalog of its own.
const LISTED_MATCHES: usize = 3;
const MAX_RETRACTED_NAMES: usize = 10;

/// By harness: VS Code may run the hook for a session of the Copilot runtime too, and discard what it prints.
#[derive(Default, Serialize, Deserialize)]
pub struct Record(BTreeMap<Harness, Conversation>);

#[derive(Default, Serialize, Deserialize)]
pub struct Conversation {
    /// The last one that was answered.
    pub turn: Option<String>,
    /// Without their arguments, which are message text.
    pub kept: Vec<Kept>,
    /// By URI, the latest body of each skill in the host's history.
    bodies: BTreeMap<String, Body>,
    /// The URIs of the skills that the history lists.
    listed: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
struct Body {
    as_sent: String,
    without_arguments: String,
}

impl Record {
    pub fn read(stored: &str) -> Self {
        serde_json::from_str(stored).unwrap_or_default()
    }

    pub fn write(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub fn conversation(&mut self, harness: Harness) -> &mut Conversation {
        self.0.entry(harness).or_default()
    }

    pub fn forget_history(&mut self) {
        for conversation in self.0.values_mut() {
            *conversation = Conversation { kept: std::mem::take(&mut conversation.kept), ..Conversation::default() };
        }
    }
}

impl Conversation {
    /// The versions that need not be sent again. A skill that is named with other arguments must be.
    pub fn held(&self, library: &Library, selection: &Selection) -> Vec<String> {
        let held = |choice: &Choice| {
            let body = self.bodies.get(&library.skills[choice.skill].uri(&library.workspace))?;
            let earlier = if choice.reason == Reason::Named { &body.as_sent } else { &body.without_arguments };
            (*earlier == version(library, choice)).then(|| earlier.clone())
        };
        selection.choices.iter().filter_map(held).collect()
    }

    /// How many matches to list: none if the history has them all, since every list stays there.
    pub fn matches_to_list(&self, library: &Library, selection: &Selection) -> usize {
        let mut best = selection.matches().filter(|&skill| !selection.is_chosen(skill)).take(LISTED_MATCHES);
        let has_news = best.any(|skill| !self.listed.contains(&library.skills[skill].uri(&library.workspace)));
        if has_news { LISTED_MATCHES } else { 0 }
    }

    /// Forgets the bodies whose skills were edited, disabled or removed, and tells the model so, once.
    pub fn retract(&mut self, library: &Library) -> String {
        let is_current = |uri: &str, body: &Body| {
            library.resolve(uri).is_ok_and(|(skill, _)| {
                let bare =
                    Choice { skill, reason: Reason::Kept, arguments: String::new(), requester: Requester::Model };
                library.skills[skill].state != State::Disabled && version(library, &bare) == body.without_arguments
            })
        };
        let outdated = self.bodies.iter().filter(|(uri, body)| !is_current(uri, body));
        let outdated: Vec<String> = outdated.map(|(uri, _)| uri.clone()).collect();
        self.bodies.retain(|uri, _| outdated.binary_search(uri).is_err());
        let (shown, rest) = outdated.split_at(outdated.len().min(MAX_RETRACTED_NAMES));
        let more = if rest.is_empty() { "" } else { " and others" };
        if shown.is_empty() {
            String::new()
        } else {
            format!("Earlier text no longer holds for: {}{more}", shown.join(", "))
        }
    }

    pub fn advance(
        &mut self,
        library: &Library,
        selection: &Selection,
        (prompt, outcomes): &(Prompt, Vec<Outcome>),
        turn: Option<String>,
    ) {
        self.turn = turn;
        self.kept = prompt.keep.iter().map(|kept| Kept { arguments: String::new(), ..kept.clone() }).collect();
        self.listed.extend(prompt.listed.iter().map(|listed| listed.uri.clone()));
        for (choice, outcome) in selection.choices.iter().zip(outcomes) {
            let skill = &library.skills[choice.skill];
            let as_sent = match outcome {
                Outcome::Sent { .. } => version(library, choice),
                // It will never fit, and a model that was told to read it with every message would pile up copies.
                Outcome::TooLarge { has_line: true, .. } if skill.file.body_tokens > selection.budget => String::new(),
                _ => continue,
            };
            let bare = Choice { arguments: String::new(), requester: choice.requester.clone(), ..*choice };
            self.bodies
                .insert(skill.uri(&library.workspace), Body { as_sent, without_arguments: version(library, &bare) });
        }
    }
}
