//! One path to a skill's file, together with its root and what was read from it.

use std::rc::Rc;

use knowhow_base::path;
use knowhow_skill::format::Format;
use knowhow_skill::skill_file::SkillFile;

use super::contents::{Content, Unloaded};
use super::found::{FoundFile, Layout};
use super::root::Root;
use super::rules;

/// A skill's file, as reached by one path. Links and identical copies each have their own.
#[derive(Clone, Copy)]
pub struct ScannedFile<'a> {
    pub found: &'a Rc<FoundFile>,
    pub root: &'a Rc<Root>,
    pub content: &'a Result<Content, Unloaded>,
}

impl<'a> ScannedFile<'a> {
    pub fn parsed(&self) -> Option<&'a SkillFile> {
        self.content.as_ref().ok().map(|content| &*content.file)
    }

    pub fn name(&self) -> &'a str {
        self.given_name().unwrap_or_else(|| self.found.default_name())
    }

    /// The name that its frontmatter gives.
    pub(super) fn given_name(&self) -> Option<&'a str> {
        match self.content {
            Ok(content) => content.file.name.as_deref(),
            Err(unloaded) => unloaded.name.as_deref(),
        }
    }

    /// Such as `charts:bar-chart`, if it is a plugin's skill.
    pub fn plugin_name(&self) -> Option<String> {
        Some(format!("{}:{}", self.root.plugin()?.name, self.name()))
    }

    /// A README, or a note that Git ignores, is a skill only if its frontmatter says so.
    pub(super) fn is_skill(&self) -> bool {
        if self.given_name().is_some() || self.found.format() == Format::CursorRule {
            return true;
        }
        if self.found.is_ignored {
            return self.parsed().is_some_and(|file| !file.description.is_empty());
        }
        self.found.layout == Layout::Folder || !rules::is_document(path::file_name(&self.found.location))
    }

    /// The folder that holds it, or that holds its own folder.
    pub fn shelf(&self) -> &'a str {
        let folder = path::parent(&self.found.location);
        if self.found.layout == Layout::Loose { folder } else { path::parent(folder) }
    }
}
