//! Advice on getting a skill sent. Only what would really work is advised.

use knowhow_sources::config::{CONFIG_FILE, MAX_WORKSPACE_BUDGET};

use crate::frame;
use crate::library::{Skill, SkillId, State};
use crate::message::Reason;
use crate::prompt::pack::Packed;
use crate::prompt::{Excess, Outcome};
use crate::select::Selection;

/// Room for the sentences that a prompt has around its skills.
const SPARE_TOKENS: usize = 150;

/// The ways to get one skill sent.
pub struct Remedies<'a> {
    pub selection: &'a Selection<'a>,
    pub packed: &'a Packed,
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
        let competes = self.selection.pool.skills.contains(&self.id) && !self.skill().is_note();
        competes && self.fits_after(&[Reason::Pinned, Reason::All, Reason::Paths], self.selection.budget)
    }

    /// The advice for a skill that competed and did not match clearly.
    pub fn for_a_miss(&self) -> String {
        let (skill, budget) = (self.skill(), self.selection.budget);
        let target = self.plain_name().unwrap_or_else(|| self.uri());
        let mut ways = Vec::new();
        if self.is_teachable() {
            ways.push(format!("teach it a phrase from such messages with knowhow teach {target} \"PHRASE\""));
        } else if skill.is_note() {
            ways.push("give it frontmatter with a description".to_owned());
        }
        // Skills for the files in play leave a third of the budget for matches.
        if let Some(scope) = skill.scope(&self.selection.library.workspace)
            && self.selection.in_play.file_in_scope(skill).is_none()
            && !skill.is_note()
            && self.fits_after(&[Reason::Pinned, Reason::All], budget - budget.div_ceil(3))
        {
            ways.push(format!("open or name {scope}"));
        }
        if self.fits_after(&[Reason::Pinned], budget) {
            ways.push(format!("pin it with knowhow pin {target}"));
        }
        if ways.is_empty() {
            return format!("The budget has no room for it, so {}.", self.ask());
        }
        format!("To have it sent, {}, or {}.", ways.join(", "), self.ask())
    }

    /// The advice for a skill that was chosen and did not fit. `ceiling` is the most that the model accepts.
    pub fn for_size(&self, excess: Excess, is_asked_for: bool, ceiling: Option<usize>) -> String {
        let mut ways = Vec::new();
        if self.is_editable() {
            ways.push("move its detail into supporting files".to_owned());
        }
        let ceiling = ceiling.unwrap_or(usize::MAX);
        let last_way = match excess {
            Excess::Tokens(tokens) if !is_asked_for && self.tokens() < ceiling => {
                let needed = self.selection.budget + tokens;
                if needed <= ceiling.min(MAX_WORKSPACE_BUDGET) {
                    ways.push(format!("set \"budget\" to {needed} or more in the workspace's {CONFIG_FILE}"));
                }
                self.ask()
            }
            _ => "use a model or agent that takes more".to_owned(),
        };
        let or = if ways.is_empty() { "" } else { ", or " };
        format!("To have it sent, {}{or}{last_way}.", ways.join(", "))
    }

    /// Whether an edit to the skill's file is the user's to make, and would last.
    pub fn is_editable(&self) -> bool {
        self.skill().is_users_own()
    }

    fn skill(&self) -> &Skill {
        &self.selection.library[self.id]
    }

    fn uri(&self) -> String {
        self.skill().uri(&self.selection.library.workspace)
    }

    fn tokens(&self) -> usize {
        frame::tokens(self.skill(), &self.selection.library.workspace)
    }

    /// Whether the skill fits in `room` after the skills that were sent for these reasons.
    fn fits_after(&self, reasons: &[Reason], room: usize) -> bool {
        let results = self.selection.choices.list.iter().zip(&self.packed.outcomes);
        let spent = results.map(|(choice, outcome)| match outcome {
            Outcome::Sent { tokens } if reasons.contains(&choice.reason) => *tokens,
            _ => 0,
        });
        spent.sum::<usize>() + self.tokens() + SPARE_TOKENS <= room
    }

    /// Its name, if that is one word and always means this skill. A namesake takes it while its files are in play.
    fn plain_name(&self) -> Option<String> {
        let skill = self.skill();
        let has_namesake = self.selection.library.skills.iter().any(|other| other.state == State::Shadowed(self.id));
        let name = if skill.qualified || has_namesake { skill.plugin_name()? } else { skill.name().to_owned() };
        name.chars().all(|c| c.is_alphanumeric() || "-_:.".contains(c)).then_some(name)
    }
}
