//! How Knowhow's text reaches the model in one host: what the host remembers, accepts and can load.

use crate::history::{Form, History};
use crate::library::{Library, Skill};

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
    /// What the model already has of a skill.
    pub(crate) fn form_of(&self, library: &Library, skill: &Skill) -> Option<Form> {
        self.history?.form_of(library, skill)
    }
}
