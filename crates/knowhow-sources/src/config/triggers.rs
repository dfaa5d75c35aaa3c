//! The `triggers` of a `knowhow.json`: phrases for skills whose own files one cannot edit.

use std::ops::Range;
use std::rc::Rc;

use indexmap::IndexMap;
use knowhow_rank::Triggers;
use knowhow_skill::address::{self, SCHEME};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

/// The phrases for each name or URI. They are analysed when the file is read, and kept so in a snapshot.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct TriggerTable {
    entries: IndexMap<String, TriggerEntry, FxBuildHasher>,
    /// Without a URI among the keys, no skill's URI needs to be worked out.
    has_uris: bool,
}

/// The phrases for one name or URI.
#[derive(Debug, Serialize, Deserialize)]
pub struct TriggerEntry {
    /// Where the name or URI is written.
    pub range: Range<usize>,
    pub phrases: Rc<Triggers>,
}

impl TriggerTable {
    /// Adds to the phrases that the key has already, since a merge of two branches may leave it twice.
    pub(super) fn add(&mut self, key: &str, range: Range<usize>, phrases: &[String]) {
        let key = normalized(key);
        self.has_uris |= key.starts_with(SCHEME);
        let earlier = self.entries.get(&key).into_iter().flat_map(|entry| entry.phrases.texts());
        let phrases: Vec<&str> = earlier.chain(phrases.iter().map(String::as_str)).collect();
        let phrases = Rc::new(Triggers::new(&phrases));
        self.entries.insert(key, TriggerEntry { range, phrases });
    }

    /// Each name or URI with its entry, in the file's order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &TriggerEntry)> {
        self.entries.iter().map(|(key, entry)| (key.as_str(), entry))
    }

    /// The entries for the skill of this name and URI.
    pub fn selecting(&self, name: &str, uri: impl FnOnce() -> String) -> impl Iterator<Item = &TriggerEntry> {
        let by_name = if name.is_ascii() { self.entries.get(name) } else { self.entries.get(&normalized(name)) };
        let by_uri = if self.has_uris { self.entries.get(&normalized(&uri())) } else { None };
        by_name.into_iter().chain(by_uri)
    }
}

fn normalized(key: &str) -> String {
    let key = key.trim();
    if key.starts_with(SCHEME) {
        address::decode(key.trim_end_matches("/SKILL.md").trim_end_matches('/')).nfc().collect()
    } else {
        key.trim_start_matches(['$', '/']).nfc().collect()
    }
}
