//! A new skill that passes every check.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::repair::scalar;
use super::specification::{invalid_description, invalid_name};
use crate::library::{Library, Refusal};
use crate::path;
use crate::text::one_line;

/// Each with the other agents that look there, in a workspace and in the home folder.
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
    /// Whom it serves.
    pub detail: String,
}

#[derive(Debug, Deserialize, Tsify)]
pub struct NewSkill {
    /// The `location` of a place.
    pub root: String,
    pub name: String,
    /// Without one, only the name is checked.
    #[tsify(optional)]
    pub description: Option<String>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Draft {
    pub location: String,
    pub text: String,
}

/// The workspace's first, and of those, the ones that hold the most skills.
pub fn places(library: &Library) -> Vec<Place> {
    let workspace = &library.workspace;
    let shared = workspace.folders.iter().enumerate().flat_map(|(folder, top)| {
        ROOTS.map(|(root, agents, _)| (Some(folder), path::join(top, root), format!("For this workspace. {agents}")))
    });
    let personal = ROOTS.into_iter().filter_map(|(root, _, agents)| {
        Some((None, path::join(&workspace.home, root), format!("For all your workspaces. {}", agents?)))
    });
    let mut roots: Vec<_> = shared.chain(personal).collect();
    roots.sort_by_cached_key(|(folder, location, _)| {
        let skills = library.skills.iter().filter(|skill| skill.roots().any(|root| root.location == *location));
        (folder.is_none(), std::cmp::Reverse(skills.count()))
    });
    let place = |(folder, location, whom): (_, String, String)| Place {
        label: workspace.label(folder, &location),
        detail: format!("{whom} can also find it here."),
        location,
    };
    roots.into_iter().map(place).collect()
}

pub fn draft(library: &Library, NewSkill { root, name, description }: &NewSkill) -> Result<Draft, Refusal> {
    let name = name.trim();
    let description = description.as_deref().map(|description| one_line(description, usize::MAX));
    if let Some(fault) = invalid_name(name).or_else(|| invalid_description(description.as_deref()?)) {
        return Err(Refusal(fault.message));
    }
    if let Some(holder) = library.position(name) {
        return Err(Refusal(format!("{} has that name.", library.skills[holder].label(&library.workspace))));
    }
    let description = scalar(&description.unwrap_or_default());
    Ok(Draft {
        location: path::join(root, &format!("{name}/SKILL.md")),
        text: format!("---\nname: {}\ndescription: {description}\n---\n\n{BODY}", scalar(name)),
    })
}
