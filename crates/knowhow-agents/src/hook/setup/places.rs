//! Where each agent's hook is configured on this machine, and what can stop it.

use std::collections::BTreeMap;

use knowhow_base::path;
use knowhow_base::workspace::Workspace;
use knowhow_sources::local::agents::Agent;
use serde::Serialize;
use tsify::Tsify;

use crate::hook::adapters::{self, HOSTS};
use crate::hook::call::HookError;
use crate::hook::host::Host;

/// An agent that can run the hook, with its files.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct HookHost {
    /// Its name on the command line.
    pub id: String,
    /// As users know it.
    pub name: String,
    /// Its folder of user settings, which exists once it has been used.
    pub folder: String,
    /// An environment variable that should move that folder, and is a relative path.
    pub relative_variable: Option<String>,
    /// The file for the user's own entries.
    pub file: String,
    /// The file for a team's entries, in the first workspace folder.
    pub project_file: Option<String>,
    /// The files in which a setting can stop the hook.
    pub switch_files: Vec<String>,
    /// What the user must do once the hook is added.
    pub next_step: String,
    /// It is the host of VS Code's own chat.
    pub comes_with_editor: bool,
}

/// Every agent that can run the hook.
pub fn hosts(workspace: &Workspace) -> Vec<HookHost> {
    let describe = |host: &Host| {
        let (agent, settings) = (host.harness.agent, &host.settings);
        let folder = agent.user_folder(workspace);
        let project_files = workspace.folders.iter().flat_map(|project| project_switch_files(host, project));
        HookHost {
            id: host.id.to_owned(),
            name: host.name.to_owned(),
            relative_variable: relative_variable(agent, workspace),
            file: path::join(&folder, settings.user_file),
            project_file: workspace.folders.first().map(|project| path::join(project, settings.project_file)),
            switch_files: user_switch_file(host, workspace).into_iter().chain(project_files).collect(),
            next_step: settings.next_step.to_owned(),
            comes_with_editor: agent.comes_with_editor,
            folder,
        }
    };
    HOSTS.into_iter().map(describe).collect()
}

/// A sentence that names the setting which stops the hook, if one does. `files` has the text of the `switch_files`.
pub fn blocker(id: &str, workspace: &Workspace, files: &BTreeMap<String, String>) -> Result<Option<String>, HookError> {
    let host = adapters::host(id)?;
    let (Some(switch), Some(user_file)) = (&host.settings.switch, user_switch_file(host, workspace)) else {
        return Ok(None);
    };
    let stops = |file: &String| (switch.stops_hooks)(files.get(file)?.trim_start_matches('\u{feff}'));
    let last_word = |project: &String| {
        project_switch_files(host, project).into_iter().rev().find_map(|file| Some((stops(&file)?, file)))
    };
    let projects: Vec<Option<(bool, String)>> = workspace.folders.iter().map(last_word).collect();
    let is_overridden = !switch.user_is_final
        && !projects.is_empty()
        && projects.iter().all(|project| project.as_ref().is_some_and(|(_, file)| *file != user_file));
    if stops(&user_file) == Some(true) && !is_overridden {
        return Ok(Some(format!("The hook will not run while {user_file} has {}.", switch.setting)));
    }
    let stopping = projects.into_iter().flatten().find(|(stops, _)| *stops);
    Ok(stopping
        .map(|(_, file)| format!("The hook will not run in this workspace while {file} has {}.", switch.setting)))
}

/// A variable that would move the agent's folder if its value were absolute.
fn relative_variable(agent: &Agent, workspace: &Workspace) -> Option<String> {
    let moves_folder = |name: &String| {
        let moved = Workspace { environment: [(name.clone(), "/moved".to_owned())].into(), ..Workspace::default() };
        path::contains("/moved", &agent.user_folder(&moved))
    };
    let is_relative = |value: &str| !value.is_empty() && !path::is_absolute(value);
    workspace
        .environment
        .iter()
        .find(|(name, value)| is_relative(value) && moves_folder(name))
        .map(|(name, _)| name.clone())
}

fn user_switch_file(host: &Host, workspace: &Workspace) -> Option<String> {
    Some(path::join(&host.harness.agent.user_folder(workspace), host.settings.switch.as_ref()?.user_file))
}

fn project_switch_files(host: &Host, project: &str) -> Vec<String> {
    let files = host.settings.switch.iter().flat_map(|switch| switch.project_files);
    files.map(|file| path::join(project, file)).collect()
}
