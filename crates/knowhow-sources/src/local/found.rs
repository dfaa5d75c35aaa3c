//! What a walk found.

use std::rc::Rc;

use knowhow_base::path;
use knowhow_base::problem::Problem;
use knowhow_skill::format::{self, Format};
use knowhow_skill::spec::is_skill_file;
use serde::{Deserialize, Serialize};

use super::root::Root;

/// By what right a file or folder is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Access {
    /// It lies in its workspace folder, or was reached from a personal root.
    #[default]
    Own,
    /// It lies outside, behind a link that the user made or that stays within its own repository.
    Linked,
    /// It lies outside, behind a link whose maker is not known, as in an unpacked archive.
    Unproven,
}

/// How a skill's file lies in its folder, which gives the skill a name if its frontmatter does not.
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
    format: Format,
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
        let format = if layout == Layout::Folder { Format::Skill } else { Format::of(&location) };
        let layout = if format.is_rule() { Layout::Loose } else { layout };
        let linked = (real != location).then_some(real);
        Self { root, location, linked, linked_from, layout, format, ..Self::default() }
    }

    /// Whether it is a skill, or the rule file of one agent.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Its path with every link resolved.
    pub fn real(&self) -> &str {
        self.linked.as_deref().unwrap_or(&self.location)
    }

    /// The real folder of its supporting files.
    pub fn own_folder(&self) -> Option<&str> {
        (self.layout == Layout::Folder).then(|| self.linked_from.as_deref().unwrap_or(path::parent(self.real())))
    }

    /// The name of the skill if its frontmatter gives none.
    pub fn default_name(&self) -> &str {
        match self.layout {
            Layout::Loose => format::stem(&self.location),
            Layout::Folder | Layout::OnlyFile => path::file_name(path::parent(&self.location)),
        }
    }
}

/// All that one walk under the roots found.
#[derive(Default, Serialize, Deserialize)]
pub struct WalkResult {
    /// The real path of each workspace folder.
    pub real_folders: Vec<String>,
    pub real_home: String,
    pub roots: Vec<Rc<Root>>,
    /// In order of precedence.
    pub found: Vec<Rc<FoundFile>>,
    pub problems: Vec<Problem>,
}
