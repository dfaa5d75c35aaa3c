//! A skill's file as the scan found it. Unlike the library, a check sees every copy, since other agents do.

use knowhow_base::path;
use knowhow_base::workspace::Workspace;
use knowhow_skill::skill_file::SkillFile;
use knowhow_sources::local::{Found, Root, Scan, Shape, rules};
use rustc_hash::FxHashSet;

pub struct Subject<'a> {
    pub workspace: &'a Workspace,
    pub found: &'a Found,
    pub root: &'a Root,
    /// As it is on disk; `None` if it did not load.
    pub saved: Option<&'a SkillFile>,
}

impl<'a> Subject<'a> {
    /// In order of precedence, once for each path that reaches it.
    pub fn all(scan: &'a Scan) -> impl Iterator<Item = Self> {
        scan.walked.found.iter().filter_map(|found| {
            let saved = scan.contents.get(found)?.as_ref().ok().map(|content| &*content.file);
            let is_skill = found.shape == Shape::Folder
                || saved.is_some_and(|file| file.name.is_some())
                || !rules::is_document(path::file_name(&found.location));
            is_skill.then(|| Self { workspace: &scan.workspace, found, root: &scan.walked.roots[found.root], saved })
        })
    }

    /// Each real file once.
    pub fn distinct(scan: &'a Scan) -> impl Iterator<Item = Self> {
        let mut seen = FxHashSet::default();
        Self::all(scan).filter(move |subject| seen.insert(subject.found.real()))
    }

    pub fn name(&self) -> &'a str {
        self.saved.and_then(|file| file.name.as_deref()).unwrap_or_else(|| self.found.default_name())
    }

    pub fn source(&self) -> String {
        self.workspace.source(self.root.folder, &self.found.location)
    }

    pub fn label(&self) -> String {
        self.workspace.label(self.root.folder, &self.found.location)
    }

    /// The name of a `SKILL.md`'s folder. Other files are no skills to the specification, so it does not apply.
    pub fn standard_folder(&self) -> Option<&'a str> {
        (self.found.shape == Shape::Folder).then(|| self.found.default_name())
    }

    /// Its package's folder, or else its workspace folder; none for a personal skill.
    pub fn home(&self) -> Option<&'a str> {
        self.root.package.as_deref().or_else(|| Some(&self.workspace.folders[self.root.folder?]))
    }
}
