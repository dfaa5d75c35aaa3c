//! Tells, without the library, whether a tool call can matter. Most do not, and the hook runs on many.

use std::collections::BTreeSet;

use knowhow_base::glob::PathFilter;
use knowhow_base::path;
use knowhow_core::history::{Form, History};
use knowhow_core::library::{Library, Skill, State};
use knowhow_core::message::Kept;
use knowhow_skill::address::SKILL_FILE;
use knowhow_sources::config::CONFIG_FILE;
use serde::{Deserialize, Serialize};

use super::tools::ToolUse;

/// The files that have a skill still to send, and those that may be skills, as of the library's last answer.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Watch {
    /// The workspace folders, also with links resolved.
    folders: BTreeSet<String>,
    /// The package and the `paths` of each skill that the model lacks, or that the topic has left behind.
    scopes: BTreeSet<(Option<String>, Vec<String>)>,
    /// The folders in which any Markdown file may be a skill.
    roots: BTreeSet<String>,
}

impl Watch {
    pub fn new(library: &Library, history: &History, topic: &[Kept]) -> Self {
        let workspace = &library.workspace;
        let folders = workspace.folders.iter().chain(&library.real_folders).cloned().collect();
        let mut watch = Self { folders, ..Self::default() };
        for skill in library.skills.iter().filter(|skill| skill.state != State::Disabled) {
            for root in skill.roots() {
                if !watch.roots.contains(&root.location) {
                    watch.roots.insert(root.location.clone());
                }
                let is_scoped = !skill.file.paths.is_empty() || root.package.is_some();
                if is_scoped && !is_in_force(library, skill, history, topic) {
                    let folder = workspace.folder_of(root.scope);
                    let package = root.package.as_ref().and_then(|package| path::relative(folder?, package));
                    watch.scopes.insert((package.map(str::to_owned), skill.file.paths.clone()));
                }
            }
        }
        watch
    }

    /// Whether the library may have something to add or to record for this use of a tool.
    pub fn may_matter(&self, tool_use: &ToolUse) -> bool {
        let Some(file) = tool_use.path() else { return true };
        let is_in_root = || self.roots.iter().any(|root| path::contains(root, file));
        let name = path::file_name(file);
        if name.eq_ignore_ascii_case(SKILL_FILE) || name == CONFIG_FILE || (file.contains(".md") && is_in_root()) {
            return true;
        }
        let mut within_folders = self.folders.iter().filter_map(|folder| path::relative(folder, file));
        within_folders.any(|relative| {
            self.scopes.iter().any(|(package, paths)| {
                let rest = path::relative(package.as_deref().unwrap_or(""), relative);
                rest.is_some_and(|rest| paths.is_empty() || PathFilter::new(paths).holds(rest))
            })
        })
    }
}

/// Whether the model has the skill, and would get it again after a compaction.
fn is_in_force(library: &Library, skill: &Skill, history: &History, topic: &[Kept]) -> bool {
    let uri = skill.uri(&library.workspace);
    let is_topic = topic.iter().any(|kept| kept.uri == uri && kept.unrelated_requests == 0);
    matches!(history.form_of(library, skill), Some(Form::Body | Form::Pointer)) && (skill.pinned || is_topic)
}
