//! Which skills are served, under which URIs, and on which page of a list.

use knowhow_core::library::{Library, Skill, State};
use knowhow_skill::address::{self, Part};

use super::error::CursorError;

/// The SDK's client gives up after 64.
const MAX_PAGES: usize = 50;
const CURSOR_PREFIX: &str = "from:";

/// A skill with the name and the URI that it is served under.
pub struct Published<'a> {
    pub skill: &'a Skill,
    /// The name as the standard allows it, if the skill's own has a Latin letter or a digit.
    pub name: Option<String>,
    /// The skill's usual URI, followed by `name` if it ends otherwise: the standard wants a valid name there.
    root: String,
}

impl<'a> Published<'a> {
    fn new(library: &Library, skill: &'a Skill) -> Self {
        let uri = skill.uri(&library.workspace);
        let root = skill.served_folder().map(|folder| format!("{uri}/{folder}")).unwrap_or(uri);
        Self { skill, name: address::standard_name(skill.name()), root }
    }

    /// The skill that a URI names, and which part of it. The URIs that the tools give are understood too.
    pub fn find(library: &'a Library, uri: &str) -> Option<(Self, Part)> {
        let (id, part) = library.resolve(uri).ok().filter(|_| address::is_local(uri))?;
        is_served(&library[id]).then(|| (Self::new(library, &library[id]), part))
    }

    /// One page of the skills in order of name, and the next page's cursor.
    ///
    /// A cursor is a name, so a change between two pages neither skips nor repeats another skill.
    pub fn page(
        library: &'a Library,
        cursor: Option<&str>,
        min_size: usize,
    ) -> Result<(Vec<Self>, Option<String>), CursorError> {
        let first_name = cursor.map_or(Some(""), |cursor| cursor.strip_prefix(CURSOR_PREFIX)).ok_or(CursorError)?;
        let size = library.skills.len().div_ceil(MAX_PAGES).max(min_size);
        let served = library.skills.iter().filter(|skill| is_served(skill)).map(|skill| (skill.name(), skill));
        let mut page: Vec<(&str, &Skill)> = served.filter(|(name, _)| *name >= first_name).collect();
        let mut next_cursor = None;
        if page.len() > size {
            // Namesakes stay on one page, since a cursor cannot point between them.
            let last_name = page.select_nth_unstable_by_key(size - 1, |(name, _)| *name).1.0;
            let next_name = page.iter().map(|(name, _)| *name).filter(|name| *name > last_name).min();
            next_cursor = next_name.map(|name| format!("{CURSOR_PREFIX}{name}"));
            page.retain(|(name, _)| *name <= last_name);
        }
        let mut page: Vec<Self> = page.into_iter().map(|(_, skill)| Self::new(library, skill)).collect();
        page.sort_unstable_by(|a, b| (a.skill.name(), &a.root).cmp(&(b.skill.name(), &b.root)));
        Ok((page, next_cursor))
    }

    /// The URI of one of the skill's files.
    pub fn uri(&self, relative: &str) -> String {
        format!("{}/{}", self.root, address::encode_path(relative))
    }
}

/// A remote skill is never passed on: its reader would take Knowhow for its origin.
fn is_served(skill: &Skill) -> bool {
    skill.local().is_some() && skill.state != State::Disabled
}
