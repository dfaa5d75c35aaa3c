//! Disabling a skill in Knowhow does not take it out of an agent's own catalog. This says where it stays.

use knowhow_base::files::{FileSystem, Kind};
use knowhow_base::workspace::Scope;
use knowhow_sources::local::Scan;
use knowhow_sources::local::agents::{AGENTS, CLAUDE};

use crate::library::Skill;

/// A message that names the agents on this machine that still offer the skill, and how to stop each.
pub async fn still_offered(fs: &impl FileSystem, scan: &Scan, skill: &Skill) -> Option<String> {
    let real = skill.local()?.found.real();
    let mut copies = scan.skill_files().files;
    copies.retain(|file| {
        let is_identical =
            file.name() == skill.name() && file.parsed().is_some_and(|own| own.digest == skill.file.digest);
        file.found.real() == real || is_identical
    });
    let workspace = &scan.workspace;
    let mut remedies = Vec::new();
    for agent in AGENTS {
        let (Some(setting), Some(file)) = (agent.how_to_switch_off, agent.user_file(workspace)) else { continue };
        let offered = copies.iter().find(|copy| {
            let restrictions = scan.agents.restrictions(workspace, copy);
            agent.finds(workspace, copy.root, copy.found) && !restrictions.iter().any(|(other, ..)| *other == agent)
        });
        let is_set_up = fs.stat(&[&agent.user_folder(workspace)]).await.iter().any(|stat| stat.kind == Kind::Folder);
        if let Some(copy) = offered.filter(|_| is_set_up || agent.comes_with_editor) {
            // Claude Code's own list does not reach a plugin's skills.
            let setting = match copy.root.plugin().filter(|_| *agent == CLAUDE) {
                Some(plugin) => format!("the whole plugin {}, under \"enabledPlugins\"", plugin.name),
                None => setting.to_owned(),
            };
            let file = workspace.label(Scope::User, &file);
            remedies.push(format!("{} ({setting} in {file})", agent.name));
        }
    }
    if remedies.is_empty() {
        return None;
    }
    let (name, agents) = (skill.name(), remedies.join(", "));
    Some(format!(
        "Knowhow no longer sends {name}, but it is still in the catalog of {agents}. Switch it off there too, or the \
         model may still load it."
    ))
}
