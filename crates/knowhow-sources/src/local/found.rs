//! What a walk found.

use std::rc::Rc;

use knowhow_base::path;
use knowhow_base::problem::Problem;
use knowhow_skill::spec::is_skill_file;
use serde::{Deserialize, Serialize};

use super::link_policy::Access;
use super::roots::Root;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Layout {
    /// A `SKILL.md`, whose folder holds its supporting files.
    Folder,
    /// A single file, the only one in its subfolder.
    OnlyFile,
    /// A single file directly in a root, or beside others.
    #[default]
    Loose,
}

/// A file that may be a skill.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FoundFile {
    /// Its position among the roots.
    pub root: usize,
    /// The path by which it was reached.
    pub location: String,
    /// The real path, if a link leads to it.
    linked: Option<String>,
    /// The real folder of a `SKILL.md` that is a link to a file of another name.
    linked_from: Option<String>,
    pub layout: Layout,
    pub access: Access,
    /// Git ignores it, and neither its name nor its folder says that it is a skill.
    pub is_ignored: bool,
    /// Its path has a word or a number such as a backup's might have.
    pub has_backup_mark: bool,
    /// Its `agents/openai.yaml` lets only the user start it.
    pub forbids_implicit_use: bool,
}

impl FoundFile {
    /// `real_folder` is where it was listed, and `real` is where it leads.
    pub fn new(root: usize, location: String, real_folder: &str, real: String, layout: Layout) -> Self {
        let is_renamed = layout == Layout::Folder && !is_skill_file(path::file_name(&real));
        let linked_from = is_renamed.then(|| real_folder.to_owned());
        Self { root, linked: (real != location).then_some(real), location, linked_from, layout, ..Self::default() }
    }

    pub fn real(&self) -> &str {
        self.linked.as_deref().unwrap_or(&self.location)
    }

    /// The real folder of its supporting files.
    pub fn own_folder(&self) -> Option<&str> {
        (self.layout == Layout::Folder).then(|| self.linked_from.as_deref().unwrap_or(path::parent(self.real())))
    }

    /// For a file whose frontmatter gives none.
    pub fn default_name(&self) -> &str {
        match self.layout {
            Layout::Loose => path::stem(&self.location),
            Layout::Folder | Layout::OnlyFile => path::file_name(path::parent(&self.location)),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct WalkResult {
    /// Of each workspace folder.
    pub real_folders: Vec<String>,
    pub real_home: String,
    pub roots: Vec<Rc<Root>>,
    /// In order of precedence.
    pub found: Vec<Rc<FoundFile>>,
    pub problems: Vec<Problem>,
}
