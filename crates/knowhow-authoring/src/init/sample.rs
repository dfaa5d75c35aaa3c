//! A first message to try, made from the library and checked against it.

use knowhow_base::files::FileSystem;
use knowhow_core::delivery::Delivery;
use knowhow_core::engine::Engine;
use knowhow_core::library::{Skill, State};
use knowhow_core::message::Message;
use serde::Serialize;
use tsify::Tsify;

const MAX_SKILLS_TRIED: usize = 30;
const MAX_WORDS: usize = 12;

/// A message, and the skills that it gets.
#[derive(Debug, Serialize, Tsify)]
pub struct SampleMessage {
    /// Only letters, digits and spaces, so it is safe between double quotes in any shell.
    pub message: String,
    /// Their names. The first is the one that the message is about.
    pub skills: Vec<String>,
}

/// A message that gets a skill, or `None` if the library has no skill that a plain request would get.
pub async fn find(fs: &impl FileSystem, engine: &Engine) -> Option<SampleMessage> {
    let is_automatic =
        |skill: &&Skill| skill.local().is_some() && skill.state == State::Active && !skill.file.user_only;
    let mut skills: Vec<&Skill> = engine.library.skills.iter().filter(is_automatic).collect();
    // A name of several words makes a likelier request.
    skills.sort_by_key(|skill| (skill.roots().all(|root| root.scope.is_user()), !skill.name().contains('-')));
    skills.truncate(MAX_SKILLS_TRIED);
    let by_name = skills.iter().map(|skill| (skill, format!("Help me with {}", plain_words(skill.name()))));
    let by_description = skills.iter().map(|skill| (skill, plain_words(&skill.file.description)));
    for (skill, text) in by_name.chain(by_description).filter(|(_, text)| !text.is_empty()) {
        let message = Message { text, ..Message::default() };
        let prompt = engine.answer(fs, &message, &Delivery::default()).await.prompt;
        let mut sent: Vec<String> = prompt.injected.into_iter().map(|injected| injected.name).collect();
        if let Some(position) = sent.iter().position(|name| name == skill.name()) {
            sent[..=position].rotate_right(1);
            return Some(SampleMessage { message: message.text, skills: sent });
        }
    }
    None
}

fn plain_words(text: &str) -> String {
    let sentence = text.split_once(". ").map_or(text, |(first, _)| first);
    let words = sentence.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.take(MAX_WORDS).collect::<Vec<_>>().join(" ")
}
