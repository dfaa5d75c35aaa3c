//! Where a skill is served. The standard wants a valid name as the last part of its folder's URI.

use knowhow_core::library::{Library, Skill};
use knowhow_skill::address::{self, Part};

use super::is_served;

pub struct Place<'a> {
    pub skill: &'a Skill,
    /// As the standard allows it, if the skill's own has a Latin letter or a digit.
    pub name: Option<String>,
    /// The skill's usual URI, followed by `name` if it ends otherwise.
    pub root: String,
}

impl<'a> Place<'a> {
    pub fn new(library: &Library, skill: &'a Skill) -> Self {
        let uri = skill.uri(&library.workspace);
        let root = skill.served_folder().map(|folder| format!("{uri}/{folder}")).unwrap_or(uri);
        Self { skill, name: address::standard_name(skill.name()), root }
    }

    /// The URIs that the tools give are understood too.
    pub fn find(library: &'a Library, uri: &str) -> Option<(Self, Part)> {
        let (position, part) = library.resolve(uri).ok().filter(|_| address::is_local(uri))?;
        let skill = &library[position];
        is_served(skill).then(|| (Self::new(library, skill), part))
    }

    pub fn uri(&self, relative: &str) -> String {
        format!("{}/{}", self.root, address::encode_path(relative))
    }
}
