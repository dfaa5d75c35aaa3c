//! A skill's file as the scan found it. Unlike the library, a check sees every copy, since other agents do.

use knowhow_base::workspace::Workspace;
use knowhow_core::library::identity;
use knowhow_skill::frontmatter::Frontmatter;
use knowhow_skill::skill_file::SkillFile;
use knowhow_sources::config::Identity;
use knowhow_sources::local::{FoundFile, Layout, Root, Scan, ScannedFile};
use rustc_hash::FxHashSet;

/// One path to a skill's file. A link or an identical copy has a `CheckedFile` of its own.
pub struct CheckedFile<'a> {
    pub workspace: &'a Workspace,
    pub found: &'a FoundFile,
    pub root: &'a Root,
    /// The file as it is on disk, or `None` if it did not load.
    pub saved: Option<&'a SkillFile>,
    pub scanned: ScannedFile<'a>,
}

impl<'a> CheckedFile<'a> {
    /// Every file in order of precedence, once for each path that reaches it.
    pub fn all(scan: &'a Scan) -> impl Iterator<Item = Self> {
        scan.skill_files().files.into_iter().map(|scanned| Self {
            workspace: &scan.workspace,
            found: scanned.found,
            root: scanned.root,
            saved: scanned.parsed(),
            scanned,
        })
    }

    /// Each real file once.
    pub fn distinct(scan: &'a Scan) -> impl Iterator<Item = Self> {
        let mut seen = FxHashSet::default();
        Self::all(scan).filter(move |checked| seen.insert(checked.found.real()))
    }

    pub fn name(&self) -> &'a str {
        self.scanned.name()
    }

    /// What a frontmatter of this file says, as the agent whose format it has would read it.
    pub fn described_by(&self, frontmatter: &Frontmatter) -> SkillFile {
        let mut file = SkillFile::described_by(frontmatter);
        file.read_as(self.found.format(), &frontmatter.text[file.body_start..]);
        file
    }

    pub fn identity(&self, scan: &Scan) -> Identity {
        identity(scan, &self.scanned)
    }

    pub fn source(&self) -> String {
        self.workspace.source(self.root.scope, &self.found.location)
    }

    pub fn label(&self) -> String {
        self.workspace.label(self.root.scope, &self.found.location)
    }

    /// The name of a `SKILL.md`'s folder. The specification covers no other file, so those have none.
    pub fn standard_folder(&self) -> Option<&'a str> {
        (self.found.layout == Layout::Folder).then(|| self.found.default_name())
    }

    /// The folder that its `paths` start from. A personal skill has none.
    pub fn project_folder(&self) -> Option<&'a str> {
        self.root.project_folder(self.workspace)
    }
}
