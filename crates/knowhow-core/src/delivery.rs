//! How Knowhow's text reaches the model in one host: what the host remembers, accepts and can load.

use knowhow_sources::local::agents::Agent;

use crate::history::{Form, History};
use crate::library::{Library, Skill, SkillId};

/// The terms on which a host carries text to its model. The default is that of `@knowhow` and `knowhow prompt`.
#[derive(Clone, Copy, Default)]
pub struct Delivery<'a> {
    /// What earlier messages left in the context. `None` if the host keeps nothing, so that each message gets it all.
    pub history: Option<&'a History>,
    pub loader: Loader,
    /// The most that the host accepts, in UTF-16 units.
    pub max_chars: Option<usize>,
    /// Rewrites text so that it survives the host's own markup. It is applied to each part of the prompt.
    pub escape: Option<&'a dyn Fn(&str) -> String>,
    /// The agent that builds the model's request.
    pub agent: Option<&'static Agent>,
    /// The agent runs a skill's `!` commands, hooks and `context: fork`, provided that it starts the skill itself.
    pub runs_skills: bool,
    /// The skills that the agent puts in this message by itself, because the user typed their names.
    pub expanded: &'a [SkillId],
    /// The model may be given attached files that Knowhow is not told of, so it is told which files have a skill.
    pub hides_attachments: bool,
    /// The host can drop earlier text without saying so, so a few small skills go with every message.
    pub repeats_small_skills: bool,
    /// Sending large skills again has caused a compaction, so those that may be gone are only pointed to.
    pub is_crowded: bool,
}

/// The way in which a host's model can load a skill for itself.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Loader {
    /// It has the `load_skill` tool.
    #[default]
    Tool,
    /// It can read files, and so cannot load a server's skill.
    File,
    /// It can read files, and has `load_skill` for a server's skill.
    FileOrTool,
}

impl Loader {
    pub(crate) fn can_load(self, skill: &Skill) -> bool {
        self != Self::File || skill.local().is_some()
    }

    /// The file to read for a skill, unless the tool is the way to load it.
    pub(crate) fn file_of(self, skill: &Skill) -> Option<&str> {
        skill.location().filter(|_| self != Self::Tool)
    }
}

impl Delivery<'_> {
    /// Whether a skill works in full only if the agent starts it, and the agent can.
    pub(crate) fn must_start(&self, library: &Library, skill: &Skill) -> bool {
        let needs_agent = skill.file.runs_commands || skill.file.forks || skill.file.has_hooks;
        self.runs_skills
            && needs_agent
            && self.agent.is_some_and(|agent| skill.is_in_catalog_of(agent, &library.workspace))
    }

    /// What the model already has of a skill.
    pub(crate) fn form_of(&self, library: &Library, skill: &Skill) -> Option<Form> {
        self.history?.form_of(library, skill)
    }
}
