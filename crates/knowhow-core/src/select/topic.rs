//! Follows the conversation: which earlier skills a message keeps, and when they end.

use knowhow_skill::arguments::Arguments;

use super::choices::{Choice, Choices};
use super::matches::Matches;
use super::pool::Pool;
use crate::delivery::Delivery;
use crate::library::{Library, SkillId, State};
use crate::message::{Kept, Message, Reason, Requester};

const MAX_KEPT_SKILLS: usize = 16;
const MAX_PAST_SKILLS: usize = 8;
/// A request with no strong match stays on a skill's topic while that skill is among so many of its best matches.
const RELATED_PLACES: usize = 3;
/// A named skill may be a way of working that no request mentions, so it lasts through so many unrelated ones.
const MAX_UNRELATED_REQUESTS: u8 = 3;

/// One message, as far as it bears on the topic.
pub struct Turn<'a> {
    pub library: &'a Library,
    pub pool: &'a Pool,
    pub matches: &'a Matches,
    pub delivery: &'a Delivery<'a>,
    /// The message leans on those before it, as "go on" does, and brings no skill of its own.
    pub is_follow_up: bool,
    /// The message is too short to tell whether it is a follow-up.
    pub is_fragment: bool,
}

/// The skills of earlier topics, once the topic has become `keep`.
pub fn past_topics(message: &Message, keep: &[Kept]) -> Vec<String> {
    let earlier = message.kept.iter().map(|kept| &kept.uri).chain(&message.recent.past);
    let ended = earlier.filter(|uri| keep.iter().all(|kept| kept.uri != **uri));
    ended.take(MAX_PAST_SKILLS).cloned().collect()
}

impl Turn<'_> {
    /// Adds the earlier skills that still apply to `choices`. Returns the topic for the next message, newest first.
    pub fn carry_on(&self, earlier: &[Kept], choices: &mut Choices) -> Vec<Kept> {
        let is_new_topic = |choice: &&Choice| matches!(choice.reason, Reason::Named | Reason::Ranked | Reason::Paths);
        let mut keep: Vec<Kept> = choices.list.iter().filter(is_new_topic).map(|choice| self.kept(choice)).collect();
        let has_moved_on = choices.has_own_skill();
        for kept in earlier {
            let Some(skill) = self.resolve(kept) else { continue };
            if let Some(choice) = choices.list.iter_mut().find(|choice| choice.skill == skill) {
                if choice.reason == Reason::Named {
                    continue;
                }
                // Chosen again for another reason, it still has the arguments that the user gave it.
                choice.arguments.clone_from(&kept.arguments);
                keep.retain(|fresh| fresh.uri != kept.uri);
                keep.push(Kept { unrelated_requests: 0, ..kept.clone() });
                continue;
            }
            let Some(kept) = self.aged(kept, skill, has_moved_on) else { continue };
            let choice = self.choice(&kept, skill);
            if choice.is_past_order || self.is_wanted(&kept, skill) {
                choices.add(self.library, choice);
            }
            if !choices.unapproved.contains(&skill) {
                keep.push(kept);
            }
        }
        keep.truncate(MAX_KEPT_SKILLS);
        keep
    }

    /// The skill of an earlier message, unless it may no longer be sent.
    fn resolve(&self, kept: &Kept) -> Option<SkillId> {
        let (id, _) = self.library.resolve(&kept.uri).ok()?;
        let skill = &self.library[id];
        let may_go_unasked = !skill.file.user_only && self.pool.winner(id) == id;
        (skill.state != State::Disabled && (kept.named || may_go_unasked)).then_some(id)
    }

    /// The entry after this message, or `None` if its topic has ended.
    fn aged(&self, kept: &Kept, skill: SkillId, has_moved_on: bool) -> Option<Kept> {
        if self.is_follow_up {
            return Some(kept.clone());
        }
        let places = if self.matches.has_strong_match() { 1 } else { RELATED_PLACES };
        if !has_moved_on && self.matches.skills.iter().take(places).any(|&found| found == skill) {
            return Some(Kept { unrelated_requests: 0, ..kept.clone() });
        }
        let gets_benefit_of_doubt = self.is_fragment && !has_moved_on && kept.unrelated_requests == 0;
        let lasts = gets_benefit_of_doubt || (kept.named && kept.unrelated_requests < MAX_UNRELATED_REQUESTS);
        lasts.then(|| Kept { unrelated_requests: kept.unrelated_requests + 1, ..kept.clone() })
    }

    /// A skill that the requests have left behind stays in force, but is not brought back into a compacted context.
    fn is_wanted(&self, kept: &Kept, skill: SkillId) -> bool {
        let is_current = kept.unrelated_requests == 0 || (kept.unrelated_requests == 1 && self.is_follow_up);
        let is_lost =
            self.delivery.history.is_some() && self.delivery.form_of(self.library, &self.library[skill]).is_none();
        is_current || !is_lost
    }

    fn choice(&self, kept: &Kept, skill: SkillId) -> Choice {
        let file = &self.library[skill].file;
        let is_prompt = self.library[skill].remote().is_some_and(|remote| remote.entry().is_prompt());
        Choice {
            skill,
            reason: Reason::Kept,
            arguments: kept.arguments.clone(),
            requester: kept.requester(),
            is_past_order: (file.user_only && !is_prompt) || (kept.lost_arguments && file.takes_arguments),
        }
    }

    fn kept(&self, choice: &Choice) -> Kept {
        let skill = &self.library[choice.skill];
        let granted = skill.remote().filter(|_| choice.requester == Requester::User);
        Kept {
            uri: skill.uri(&self.library.workspace),
            arguments: choice.arguments.clone(),
            named: choice.reason == Reason::Named,
            grant: granted.and_then(|remote| remote.grant(&Arguments::Line(choice.arguments.clone()))),
            ..Kept::default()
        }
    }
}
