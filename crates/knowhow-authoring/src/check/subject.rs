//! A skill's file as the scan found it. Unlike the library, a check sees every copy, since other agents do.

use knowhow_base::workspace::Workspace;
use knowhow_core::library::identity;
use knowhow_skill::skill_file::SkillFile;
use knowhow_sources::config::Identity;
use knowhow_sources::local::ScannedFile;
use knowhow_sources::local::{FoundFile, Layout, Root, Scan};
use rustc_hash::FxHashSet;

pub struct CheckedFile<'a> {
    pub workspace: &'a Workspace,
    pub found: &'a FoundFile,
    pub root: &'a Root,
    /// As it is on disk; `None` if it did not load.
    pub saved: Option<&'a SkillFile>,
    file: ScannedFile<'a>,
}

impl<'a> CheckedFile<'a> {
    /// In order of precedence, once for each path that reaches it.
    pub fn all(scan: &'a Scan) -> impl Iterator<Item = Self> {
        let subject = |file: ScannedFile<'a>| Self {
            workspace: &scan.workspace,
            found: file.found,
            root: file.root,
            saved: file.parsed(),
            file,
        };
        scan.skill_files().files.into_iter().map(subject)
    }

    /// Each real file once.
    pub fn distinct(scan: &'a Scan) -> impl Iterator<Item = Self> {
        let mut seen = FxHashSet::default();
        Self::all(scan).filter(move |subject| seen.insert(subject.found.real()))
    }

    pub fn name(&self) -> &'a str {
        self.file.name()
    }

    pub fn identity(&self, scan: &Scan) -> Identity {
        identity(scan, &self.file)
    }

    pub fn source(&self) -> String {
        self.workspace.source(self.root.scope, &self.found.location)
    }

    pub fn label(&self) -> String {
        self.workspace.label(self.root.scope, &self.found.location)
    }

    /// The name of a `SKILL.md`'s folder. Other files are no skills to the specification, so it does not apply.
    pub fn standard_folder(&self) -> Option<&'a str> {
        (self.found.layout == Layout::Folder).then(|| self.found.default_name())
    }

    /// Its package's folder, or else its workspace folder; none for a personal skill.
    pub fn home(&self) -> Option<&'a str> {
        self.root.package.as_deref().or_else(|| self.workspace.folder_of(self.root.scope))
    }
}
