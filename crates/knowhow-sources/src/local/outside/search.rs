//! The search for every `SKILL.md` and folder of rules in a workspace folder.

use std::rc::Rc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use knowhow_base::files::{Entry, FileSystem, Kind, borrowed, read_one};
use knowhow_base::{encoding, path};
use knowhow_skill::skill_file::{MAX_SKILL_BYTES, SkillFile};
use knowhow_skill::spec::is_skill_file;
use rustc_hash::FxHashSet;

use super::super::rules::{MAX_DEPTH_FOLDERS, is_git, is_never_searched, may_hold_skills};
use super::names;

const MAX_IGNORE_FILE_BYTES: usize = 1024 * 1024;

/// Where a search looks.
pub struct Area<'a> {
    /// The real path of the workspace folder.
    pub top: &'a str,
    /// These folders are searched in any case. They are relative to `top`.
    pub likely: &'a [&'a str],
    /// How many other folders may be searched, from the top down.
    pub spare_folders: usize,
    /// The real paths of the files that the roots reach, which are not read again.
    pub known: FxHashSet<&'a str>,
}

/// What a search found.
#[derive(Default)]
pub struct Found {
    pub skills: Vec<SkillFolder>,
    /// Relative to the workspace folder.
    pub rule_folders: Vec<String>,
    /// The search stopped at its limit of folders.
    pub gave_up: bool,
}

/// A folder that holds a skill.
pub struct SkillFolder {
    /// Relative to the workspace folder, and empty if that is itself a skill.
    pub folder: String,
    /// The absolute path of its `SKILL.md`.
    pub file: String,
    pub name: String,
    /// It is a test fixture, an example or a template.
    pub is_sample: bool,
}

/// A folder that is to be searched.
#[derive(Clone, Default)]
struct Visit {
    folder: String,
    in_skill: bool,
    /// The ignore files above it, from the outermost in, each with its folder.
    ignores: Vec<Rc<(String, Gitignore)>>,
}

/// Follows no link, and stays out of other repositories and of what Git ignores.
pub async fn find_skills(fs: &impl FileSystem, area: &Area<'_>) -> Found {
    let top = area.top;
    let likely: FxHashSet<&str> = area.likely.iter().copied().collect();
    let on_the_way: FxHashSet<&str> = area.likely.iter().flat_map(|folder| path::ancestors(folder)).collect();
    let is_likely = |Visit { folder, .. }: &Visit| {
        folder.is_empty()
            || on_the_way.contains(folder.as_str())
            || path::ancestors(folder).chain([folder.as_str()]).any(|above| likely.contains(above))
    };
    let mut found = Found::default();
    let mut level = vec![Visit::default()];
    level[0].read_ignore_file(fs, top, ".git/info/exclude").await;
    let mut allowance = area.spare_folders;
    for _ in 0..MAX_DEPTH_FOLDERS {
        let mut others: Vec<Visit> = level.extract_if(.., |visit| !is_likely(visit)).collect();
        found.gave_up |= others.len() > allowance;
        others.truncate(allowance);
        allowance -= others.len();
        level.extend(others);
        let locations: Vec<String> = level.iter().map(|visit| path::join(top, &visit.folder)).collect();
        let listings = fs.list(&borrowed(&locations)).await;
        for (visit, listing) in std::mem::take(&mut level).into_iter().zip(listings) {
            // A root could not load anything from a folder that cannot be listed.
            let Ok(entries) = listing else { continue };
            level.extend(visit.search(fs, area, &entries, &mut found).await);
        }
    }
    found.skills.sort_by(|a, b| a.folder.cmp(&b.folder));
    found.rule_folders.sort();
    found
}

impl Visit {
    /// Adds the folder's skill or rules to `found`, and returns the subfolders to search.
    async fn search(
        mut self,
        fs: &impl FileSystem,
        area: &Area<'_>,
        entries: &[Entry],
        found: &mut Found,
    ) -> Vec<Self> {
        let top = area.top;
        let is_top = self.folder.is_empty();
        // In a submodule, which belongs to the project, `.git` is a file.
        if !is_top && entries.iter().any(|entry| entry.kind == Kind::Folder && is_git(&entry.name)) {
            return Vec::new();
        }
        if names::holds_rules(&self.folder) {
            found.rule_folders.push(self.folder);
            return Vec::new();
        }
        if entries.iter().any(|entry| entry.name == ".gitignore") {
            self.read_ignore_file(fs, top, ".gitignore").await;
        }
        for entry in entries.iter().filter(|entry| entry.kind == Kind::File && is_skill_file(&entry.name)) {
            if area.known.contains(path::join(&path::join(top, &self.folder), &entry.name).as_str()) {
                self.in_skill = !is_top;
            } else if let Some(skill) = read_skill(fs, top, &self.folder, &entry.name).await {
                found.skills.push(skill);
                self.in_skill = !is_top;
            }
        }
        if names::is_foreign(&self.folder) {
            return Vec::new();
        }
        let is_entered = |name: &str| !is_never_searched(name) && (!self.in_skill || may_hold_skills(name, true));
        entries
            .iter()
            .filter(|entry| entry.kind == Kind::Folder && is_entered(&entry.name))
            .map(|entry| path::join(&self.folder, &entry.name))
            .filter(|folder| !self.ignores(folder))
            .map(|folder| Self { folder, in_skill: self.in_skill, ignores: self.ignores.clone() })
            .collect()
    }

    async fn read_ignore_file(&mut self, fs: &impl FileSystem, top: &str, name: &str) {
        let location = path::join(&path::join(top, &self.folder), name);
        let Ok(bytes) = read_one(fs, &location, MAX_IGNORE_FILE_BYTES).await else { return };
        let mut builder = GitignoreBuilder::new(".");
        for line in encoding::decode_lossy(&bytes).lines() {
            // Git, too, skips a line that is no pattern.
            let _ = builder.add_line(None, line);
        }
        self.ignores.extend(builder.build().map(|rules| Rc::new((self.folder.clone(), rules))));
    }

    fn ignores(&self, subfolder: &str) -> bool {
        let mut verdicts = self.ignores.iter().rev().filter_map(|ignore| {
            let (folder, rules) = &**ignore;
            Some(rules.matched(path::relative(folder, subfolder)?, true))
        });
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

/// `None` for a file that does not load, or for a page of documentation that happens to be named `skill.md`.
async fn read_skill(fs: &impl FileSystem, top: &str, folder: &str, file_name: &str) -> Option<SkillFolder> {
    let file = path::join(&path::join(top, folder), file_name);
    let (parsed, _) = SkillFile::parse(&read_one(fs, &file, MAX_SKILL_BYTES).await.ok()?).ok()?;
    let signs = [file_name == "SKILL.md", !parsed.description.is_empty(), names::is_among_skills(folder)];
    if parsed.name.is_none() && signs.into_iter().filter(|&sign| sign).count() < 2 {
        return None;
    }
    let name = parsed.name.unwrap_or_else(|| path::file_name(path::parent(&file)).to_owned());
    let has_placeholder = name.contains(['{', '<']) || folder.contains("{{");
    Some(SkillFolder { folder: folder.to_owned(), file, is_sample: has_placeholder || names::is_sample(folder), name })
}
