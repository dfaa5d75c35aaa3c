//! Advice on getting a skill sent. Only what would really work is advised.

use knowhow_sources::config::{CONFIG_FILE, MAX_WORKSPACE_BUDGET};

use crate::frame;
use crate::library::{Skill, SkillId, State};
use crate::prompt::Excess;
use crate::select::Selection;

/// The ways to get one skill sent.
pub struct Remedies<'a> {
    pub selection: &'a Selection<'a>,
    pub id: SkillId,
}

impl Remedies<'_> {
    /// How to ask for the skill, as the end of a sentence.
    pub fn ask(&self) -> String {
        let unlock = if self.skill().file.model_only { "remove user-invocable: false and " } else { "" };
        match self.plain_name() {
            Some(name) => format!("{unlock}name it in the message with ${name}"),
            None => format!("{unlock}name it in the message with {}", self.uri()),
        }
    }

    /// Whether a trigger phrase could get it sent.
    pub fn is_teachable(&self) -> bool {
        self.fits() && !self.skill().is_note()
    }

    /// For a skill that competed and did not match clearly.
    pub fn for_a_miss(&self) -> String {
        let skill = self.skill();
        if skill.is_note() {
            return format!("Give it frontmatter with a description, or {}.", self.ask());
        }
        if !self.fits() {
            return format!("It is larger than the budget, so shorten it or {}.", self.ask());
        }
        let target = self.plain_name().map_or_else(|| self.uri(), str::to_owned);
        let mut ways = vec![format!("Teach it a phrase from such messages with knowhow teach {target} \"PHRASE\"")];
        if let Some(scope) = skill.scope(&self.selection.library.workspace)
            && self.selection.in_play.file_in_scope(skill).is_none()
        {
            ways.push(format!("open or name {scope}"));
        }
        ways.push(format!("pin it in {CONFIG_FILE}"));
        format!("{}, or {}.", ways.join(", "), self.ask())
    }

    /// For a skill that was chosen and did not fit. `ceiling` is the most that the model accepts.
    pub fn for_size(&self, excess: Excess, is_asked_for: bool, ceiling: Option<usize>) -> String {
        let needed = match excess {
            Excess::Tokens(tokens) if !is_asked_for => Some(self.selection.budget + tokens),
            _ => None,
        };
        let Some(needed) = needed.filter(|&needed| needed <= ceiling.unwrap_or(usize::MAX)) else {
            return "Move its detail into supporting files, or use a model or agent that takes more.".to_owned();
        };
        let file = if needed > MAX_WORKSPACE_BUDGET { "your own " } else { "" };
        format!(
            "Set \"budget\" to {needed} or more in {file}{CONFIG_FILE}, move its detail into supporting files, or {}.",
            self.ask()
        )
    }

    fn skill(&self) -> &Skill {
        &self.selection.library[self.id]
    }

    fn uri(&self) -> String {
        self.skill().uri(&self.selection.library.workspace)
    }

    fn fits(&self) -> bool {
        frame::tokens(self.skill(), &self.selection.library.workspace) < self.selection.budget
    }

    /// Its name, if that is one word and always means this skill. A namesake takes it while its files are in play.
    fn plain_name(&self) -> Option<&str> {
        let skill = self.skill();
        let has_namesake = self.selection.library.skills.iter().any(|other| other.state == State::Shadowed(self.id));
        let is_word = skill.name().chars().all(|c| c.is_alphanumeric() || "-_:.".contains(c));
        (is_word && !skill.qualified && !has_namesake).then(|| skill.name())
    }
}
