//! The entries of `pinned` and `disabled`, and the one rule for which skills an entry selects.

use std::ops::Range;

use globset::{Candidate, GlobSet};
use knowhow_base::problem::FileProblem;
use knowhow_base::workspace::Scope;
use knowhow_base::{glob, path};
use knowhow_skill::address::SCHEME;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

/// An entry of `pinned` or `disabled`: a name, a URI or a path, or a glob over one of those.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Selector {
    pub text: String,
    /// Where it is written.
    pub range: Range<usize>,
}

impl Selector {
    pub fn parse(entry: &str, range: Range<usize>) -> Result<Self, FileProblem> {
        let text = selector_text(&entry.replace('\\', "/")).nfc().to_string();
        if !glob::is_literal(&text) {
            glob::parse(&text)?;
        }
        Ok(Self { text, range })
    }

    /// Whether it names one place on this machine or one server's skill, which a cloned repository cannot supply.
    fn is_exact(&self) -> bool {
        match self.text.strip_prefix(SCHEME) {
            Some(rest) => glob::is_literal(rest) && rest.contains('/') && !rest.starts_with("local/"),
            None => is_personal_root(&self.text) && glob::is_literal(self.text.split('/').nth(1).unwrap_or("*")),
        }
    }
}

/// Whether a root or a path names one place on this machine. Others are relative to each workspace folder.
pub fn is_personal_root(root: &str) -> bool {
    root == "~" || root.starts_with("~/") || path::is_absolute(root)
}

/// An entry without what makes no difference to it.
pub fn selector_text(entry: &str) -> &str {
    entry.trim().trim_start_matches("./").trim_end_matches('/')
}

/// All that an entry can know a skill by.
#[derive(Debug, Default)]
pub struct Identity {
    /// The workspace folder that supplies it, or the user's.
    pub scope: Scope,
    pub name: String,
    /// Such as `charts:bar-chart`, for a plugin's skill.
    pub plugin_name: Option<String>,
    pub uris: Vec<String>,
    /// Its file as it is listed, and where that leads within the workspace folder.
    pub paths: Vec<String>,
    /// Its `paths` as absolute and `~/` paths.
    pub full_paths: Vec<String>,
}

impl Identity {
    /// The identity of a server's skill, which has no path.
    pub fn remote(scope: Scope, name: &str, uri: String) -> Self {
        Self { scope, name: name.to_owned(), uris: vec![uri], ..Self::default() }
    }
}

/// One list of entries, indexed so that the cost for a skill does not grow with the list.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(into = "Vec<Selector>", try_from = "Vec<Selector>")]
pub struct Selectors {
    entries: Vec<Selector>,
    /// Globs are here too, since a name such as `[draft] notes` is meant literally.
    by_text: FxHashMap<String, Vec<usize>>,
    globs: GlobSet,
    /// For each glob in the set, the position of its entry.
    glob_entries: Vec<usize>,
    has_addresses: bool,
}

/// A list whose globs cannot be compiled into one matcher.
#[derive(Debug, thiserror::Error)]
#[error("The list has too many globs. Use names or paths.")]
pub struct TooManyGlobs;

impl From<Selectors> for Vec<Selector> {
    fn from(selectors: Selectors) -> Self {
        selectors.entries
    }
}

impl TryFrom<Vec<Selector>> for Selectors {
    type Error = TooManyGlobs;

    fn try_from(entries: Vec<Selector>) -> Result<Self, TooManyGlobs> {
        let mut by_text: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (position, entry) in entries.iter().enumerate() {
            by_text.entry(entry.text.clone()).or_default().push(position);
        }
        let with_globs = entries.iter().enumerate().filter(|(_, entry)| !glob::is_literal(&entry.text));
        let (glob_entries, globs): (Vec<usize>, Vec<_>) =
            with_globs.filter_map(|(position, entry)| Some((position, glob::parse(&entry.text).ok()?))).unzip();
        let globs = GlobSet::new(&globs).map_err(|_| TooManyGlobs)?;
        let has_addresses = entries.iter().any(|entry| entry.text.contains(['/', ':', '~']));
        Ok(Self { entries, by_text, globs, glob_entries, has_addresses })
    }
}

impl Selectors {
    pub fn entries(&self) -> &[Selector] {
        &self.entries
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Whether some entry is a path, a URI or a plugin's name for a skill.
    pub fn has_addresses(&self) -> bool {
        self.has_addresses
    }

    /// Whether a local skill of this name can be selected. If not, nobody need work out its [`Identity`].
    pub fn may_select(&self, name: &str) -> bool {
        self.has_addresses || !self.matching(name).is_empty()
    }

    /// The entries that select the skill: by its name, its URI, its path, or a folder that it is in.
    pub fn selecting(&self, skill: &Identity) -> Vec<&Selector> {
        let mut selecting = self.matching(&skill.name);
        selecting.extend(
            skill.plugin_name.iter().flat_map(|name| self.matching(name)).filter(|entry| entry.text.contains(':')),
        );
        selecting.extend(self.matching_paths(&skill.paths).filter(|entry| entry.text.contains('/')));
        selecting.extend(self.selecting_by_address(skill));
        selecting
    }

    /// Like `selecting`, for the user's pins and a skill that a workspace supplies. Any repository can have a skill of a
    /// given name or relative path, so only a full path or a server's URI shows that the user meant this one.
    pub(super) fn selecting_exactly(&self, skill: &Identity) -> Vec<&Selector> {
        self.selecting_by_address(skill).into_iter().filter(|entry| entry.is_exact()).collect()
    }

    fn selecting_by_address(&self, skill: &Identity) -> Vec<&Selector> {
        // A glob such as `**/local/**` is meant for paths, if the skill has any.
        let is_for_uris = |entry: &&Selector| entry.text.starts_with(SCHEME) || skill.paths.is_empty();
        let by_uri = skill.uris.iter().flat_map(|uri| self.matching(uri)).filter(is_for_uris);
        // `**/old/**` is about the workspace's folders, and not about those above it.
        let by_path = self.matching_paths(&skill.full_paths).filter(|entry| is_personal_root(&entry.text));
        by_uri.chain(by_path).collect()
    }

    /// The entries that match one of the paths, or a folder above it.
    fn matching_paths<'a>(&'a self, paths: &[String]) -> impl Iterator<Item = &'a Selector> {
        let candidates = paths.iter().flat_map(|path| path::ancestors(path).chain([path.as_str()]));
        candidates.flat_map(|candidate| self.matching(candidate))
    }

    fn matching(&self, candidate: &str) -> Vec<&Selector> {
        if self.is_empty() || candidate.is_empty() {
            return Vec::new();
        }
        // macOS may store a folder's accents decomposed, while keyboards type them composed.
        let composed = (!candidate.is_ascii()).then(|| candidate.nfc().to_string());
        let candidate = composed.as_deref().unwrap_or(candidate);
        let literal = self.by_text.get(candidate).into_iter().flatten().copied();
        let globs = if self.globs.is_empty() {
            Vec::new()
        } else {
            self.globs.matches_candidate(&Candidate::from_bytes(candidate))
        };
        let positions = literal.chain(globs.into_iter().map(|glob| self.glob_entries[glob]));
        positions.map(|position| &self.entries[position]).collect()
    }
}
