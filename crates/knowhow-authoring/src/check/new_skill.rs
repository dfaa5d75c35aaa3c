//! A new skill that passes every check.

use std::cmp::Reverse;

use indexmap::IndexMap;
use knowhow_base::path;
use knowhow_base::problem::FileProblem;
use knowhow_base::wording::one_line;
use knowhow_base::workspace::Scope;
use knowhow_core::library::{Library, Skill};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use thiserror::Error;
use tsify::Tsify;

use super::specification::{invalid_description, invalid_name};
use crate::yaml::scalar;

/// The usual roots, each with the agents that look there: in a workspace, and in the home folder.
const ROOTS: [(&str, &str, Option<&str>); 3] = [
    (".claude/skills", "Copilot and Claude Code", Some("VS Code and Claude Code")),
    (".agents/skills", "Copilot, Codex and Gemini CLI", Some("Copilot, Codex and Gemini CLI")),
    (".github/skills", "Copilot", None),
];

const BODY: &str = "Write here what the model should do, step by step.\n";

/// A root that a new skill can go in.
#[derive(Debug, Serialize, Tsify)]
pub struct Place {
    pub label: String,
    pub location: String,
    /// A sentence or two on which workspaces and agents it serves.
    pub detail: String,
    /// It is in the home folder, and serves every workspace.
    pub personal: bool,
}

/// What the user has said about a skill to create.
#[derive(Debug, Deserialize, Tsify)]
pub struct NewSkill {
    /// The `location` of a place.
    pub root: String,
    pub name: String,
    /// Without a description, only the name is checked.
    #[tsify(optional)]
    pub description: Option<String>,
}

/// Why a skill cannot be created as asked.
#[derive(Debug, Error)]
pub enum DraftError {
    #[error("{}", .0.message)]
    Invalid(FileProblem),
    #[error("{0} has that name.")]
    NameTaken(String),
}

/// The file of a new skill, for the host to create.
#[derive(Debug, Serialize, Tsify)]
pub struct Draft {
    pub location: String,
    pub text: String,
}

/// The roots that other agents know, and those in use. The workspace's come first, and of those, the fullest.
pub fn places(library: &Library) -> Vec<Place> {
    let workspace = &library.workspace;
    let mut roots: IndexMap<String, RootFacts, FxBuildHasher> = IndexMap::default();
    for (root, in_workspace, at_home) in ROOTS {
        for (folder, top) in workspace.folders.iter().enumerate() {
            roots.insert(
                path::join(top, root),
                RootFacts { scope: Scope::Folder(folder), agents: Some(in_workspace), skills: 0 },
            );
        }
        if at_home.is_some() {
            roots.entry(path::join(&workspace.home, root)).or_insert(RootFacts {
                scope: Scope::User,
                agents: at_home,
                skills: 0,
            });
        }
    }
    for root in library.skills.iter().flat_map(Skill::roots) {
        roots
            .entry(root.location.clone())
            .or_insert(RootFacts { scope: root.scope, agents: None, skills: 0 })
            .skills += 1;
    }
    roots.sort_by_key(|_, root| (root.scope.is_user(), Reverse(root.skills)));
    let place = |(location, RootFacts { scope, agents, .. }): (String, RootFacts)| {
        let reach = if scope.is_user() { "For all your workspaces." } else { "For this workspace." };
        let others = agents.map_or_else(String::new, |agents| format!(" {agents} can also find it here."));
        Place {
            label: workspace.label(scope, &location),
            detail: format!("{reach}{others}"),
            personal: scope.is_user(),
            location,
        }
    };
    roots.into_iter().map(place).collect()
}

/// What is known of a root while the places are gathered.
struct RootFacts {
    scope: Scope,
    agents: Option<&'static str>,
    skills: usize,
}

/// Writes the file of a new skill, if its name is valid and free.
pub fn draft(library: &Library, NewSkill { root, name, description }: &NewSkill) -> Result<Draft, DraftError> {
    let name = name.trim();
    let description = description.as_deref().map(|description| one_line(description, usize::MAX));
    if let Some(problem) = invalid_name(name).or_else(|| invalid_description(description.as_deref()?)) {
        return Err(DraftError::Invalid(problem));
    }
    if let Some(holder) = library.find(name) {
        return Err(DraftError::NameTaken(library[holder].label(&library.workspace)));
    }
    let description = scalar(description.as_deref().unwrap_or(""));
    Ok(Draft {
        location: path::join(root, &format!("{name}/SKILL.md")),
        text: format!("---\nname: {}\ndescription: {description}\n---\n\n{BODY}", scalar(name)),
    })
}
