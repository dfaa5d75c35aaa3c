//! The skills that may be sent or offered without being named.

use knowhow_sources::local::agents::Agent;
use rustc_hash::FxHashMap;

use super::in_play::InPlay;
use crate::library::{Library, Skill, SkillId, State};

/// The skills that compete for one message.
#[derive(Default)]
pub struct Pool {
    /// In order of precedence.
    pub skills: Vec<SkillId>,
    /// From the usual holder of a name to the shadowed skill that takes it, because its package's file is in play.
    overrides: FxHashMap<SkillId, SkillId>,
    /// The agent whose own rules are left out, because it loads them itself.
    agent: Option<&'static Agent>,
}

impl Pool {
    pub fn new(library: &Library, in_play: &InPlay, agent: Option<&'static Agent>) -> Self {
        let mut pool = Self { agent, ..Self::default() };
        for (id, skill) in library.iter() {
            if let State::Shadowed(holder) = skill.state
                && in_play.displaces(library, id, pool.winner(holder))
            {
                pool.overrides.insert(holder, id);
            }
        }
        let active = library.iter().filter(|(_, skill)| skill.state == State::Active).map(|(id, _)| pool.winner(id));
        let competes = |skill: &Skill| {
            let lacks_its_files = skill.needs_its_files() && in_play.file_in_scope(skill).is_none();
            !skill.file.user_only && !lacks_its_files && pool.loading_agent(library, skill).is_none()
        };
        pool.skills = active.filter(|&id| competes(&library[id])).collect();
        pool
    }

    /// The skill that answers to the name of `holder` for this message.
    pub fn winner(&self, holder: SkillId) -> SkillId {
        self.overrides.get(&holder).copied().unwrap_or(holder)
    }

    /// The agent of this message, if the skill is a rule that it loads itself.
    pub fn loading_agent(&self, library: &Library, skill: &Skill) -> Option<&'static Agent> {
        self.agent.filter(|agent| skill.is_loaded_by(agent, &library.workspace))
    }

    pub fn filtered(&self, library: &Library, wanted: impl Fn(&Skill) -> bool) -> Vec<SkillId> {
        self.skills.iter().copied().filter(|&id| wanted(&library[id])).collect()
    }
}
