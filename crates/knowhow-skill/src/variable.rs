//! The variables in a skill's body that stand for a folder, such as `${CLAUDE_SKILL_DIR}`.

/// What a variable stands for.
#[derive(Clone, Copy)]
pub enum Variable {
    SkillFolder,
    ProjectFolder,
    /// The top of the skill's plugin.
    PluginFolder,
}

/// What each agent calls them.
const NAMES: [(&str, Variable); 7] = [
    ("CLAUDE_SKILL_DIR", Variable::SkillFolder),
    ("CLAUDE_PROJECT_DIR", Variable::ProjectFolder),
    ("workspacePath", Variable::ProjectFolder),
    ("CLAUDE_PLUGIN_ROOT", Variable::PluginFolder),
    ("COPILOT_PLUGIN_ROOT", Variable::PluginFolder),
    ("PLUGIN_ROOT", Variable::PluginFolder),
    ("extensionPath", Variable::PluginFolder),
];

impl Variable {
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|(known, _)| *known == name).map(|&(_, variable)| variable)
    }
}

/// The names of the variables that a body uses.
pub(crate) fn names_in(body: &str) -> Vec<String> {
    if !body.contains("${") {
        return Vec::new();
    }
    let used = NAMES.iter().filter(|(name, _)| body.contains(&format!("${{{name}}}")));
    used.map(|&(name, _)| name.to_owned()).collect()
}
