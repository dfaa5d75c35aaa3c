//! Which skills a message should get, and why. docs/selection.md gives the rules.

mod in_play;
mod named;
mod references;

use knowhow_base::problem::Refusal;
use knowhow_rank::{Candidate, Index, ParsedMessage, Ranking};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::in_play::InPlay;
use crate::frame;
use crate::library::{Library, Skill, State};
use crate::message::{Kept, Message, Reason, Requester};

/// A skill this short costs little more than its line in a list.
pub const SHORT_SKILL_TOKENS: usize = 250;
const SHORT_SKILLS_TOTAL_TOKENS: usize = 2000;

pub struct Choice {
    /// Its position in the library.
    pub skill: usize,
    pub reason: Reason,
    pub arguments: String,
    pub requester: Requester,
}

pub struct Selection<'a> {
    library: &'a Library,
    pub in_play: InPlay<'a>,
    pub budget: usize,
    /// In the order in which they get the budget.
    pub choices: Vec<Choice>,
    chosen: FxHashSet<usize>,
    /// For each name that a shadowed skill has taken for this message: from the usual holder to that skill.
    pub overrides: FxHashMap<usize, usize>,
    /// The skills that may be sent or listed unasked.
    pub pool: Vec<usize>,
    /// The same, as the index sees them.
    pub candidates: Vec<Candidate<'a>>,
    pub ranking: Ranking,
    /// The workspace's own skills do not all fit.
    pub overflows: bool,
    pub unmet: Option<Refusal>,
    pub ignored: Vec<Refusal>,
    /// The skills that the message says not to use, or to stop using.
    pub ruled_out: Vec<usize>,
    /// Servers' skills that would have been sent if they were approved.
    pub unapproved: Vec<usize>,
}

impl<'a> Selection<'a> {
    pub fn new(library: &'a Library, index: &Index, message: &Message) -> Self {
        let in_play = InPlay::new(library, message);
        let overrides = overrides(library, &in_play);
        let active = (0..library.skills.len()).filter(|&skill| library.skills[skill].state == State::Active);
        let pool = active.map(|skill| overrides.get(&skill).copied().unwrap_or(skill));
        let mut selection = Self {
            library,
            in_play,
            budget: message.budget(library.budget),
            choices: Vec::new(),
            chosen: FxHashSet::default(),
            pool: pool.filter(|&skill| !library.skills[skill].file.user_only).collect(),
            overrides,
            candidates: Vec::new(),
            ranking: Ranking::default(),
            overflows: false,
            unmet: None,
            ignored: Vec::new(),
            ruled_out: Vec::new(),
            unapproved: Vec::new(),
        };
        if !message.from_subagent {
            selection.choose_named(&message.text);
        }
        let favoured = selection.choose_standing();
        selection.choose_ranked(index, &message.text, &favoured);
        if !message.kept.is_empty() {
            selection.choose_kept(&message.kept);
        }
        selection.unapproved.retain(|skill| !selection.chosen.contains(skill));
        selection
    }

    /// What `pinned`, `all` and `paths` may take together. The rest is left for matches.
    pub fn standing_budget(&self) -> usize {
        self.budget - self.budget.div_ceil(3)
    }

    pub fn is_chosen(&self, skill: usize) -> bool {
        self.chosen.contains(&skill)
    }

    /// The skills that share a word with the message, best first.
    pub fn matches(&self) -> impl Iterator<Item = usize> {
        self.ranking.matches.iter().map(|found| self.pool[found.position])
    }

    pub fn in_pool(&self, wanted: impl Fn(&Skill) -> bool) -> Vec<usize> {
        self.pool.iter().copied().filter(|&skill| wanted(&self.library.skills[skill])).collect()
    }

    /// What the skills cost together, if that is within `room`.
    pub fn cost(&self, skills: &[usize], room: usize) -> Option<usize> {
        skills.iter().try_fold(0_usize, |sum, &skill| {
            let sum = sum + frame::tokens(&self.library.skills[skill], &self.library.workspace);
            (sum <= room).then_some(sum)
        })
    }

    fn choose(&mut self, skill: usize, reason: Reason, arguments: &str) {
        self.choose_for(Requester::Automatic, skill, reason, arguments);
    }

    /// Every choice is made here, so no reason can bring in a server's skill without the user's leave.
    fn choose_for(&mut self, requester: Requester, skill: usize, reason: Reason, arguments: &str) {
        match self.library.skills[skill].remote().filter(|remote| !remote.may_load(&requester)) {
            _ if self.is_chosen(skill) => {}
            None => {
                self.chosen.insert(skill);
                self.choices.push(Choice { skill, reason, arguments: arguments.to_owned(), requester });
            }
            Some(_) if self.unapproved.contains(&skill) => {}
            Some(remote) => {
                self.unapproved.push(skill);
                self.ignored.extend((requester != Requester::Automatic).then(|| remote.unapproved()));
            }
        }
    }

    fn choose_named(&mut self, text: &str) {
        let requests = named::requests(self.library, &ParsedMessage::new(text));
        (self.unmet, self.ignored) = (requests.unmet, requests.ignored);
        self.ruled_out = requests.ruled_out;
        for named in requests.named {
            let stand_in = self.overrides.get(&named.skill).copied();
            let stand_in = stand_in.filter(|&skill| named.by_name && !self.library.skills[skill].file.model_only);
            self.choose_for(named.requester, stand_in.unwrap_or(named.skill), Reason::Named, &named.arguments);
        }
    }

    /// Chooses `pinned`, `all` and `paths`. Returns the skills in scope that did not fit, and so must compete.
    fn choose_standing(&mut self) -> Vec<usize> {
        let pinned = self.in_pool(|skill| skill.pinned);
        pinned.iter().for_each(|&skill| self.choose(skill, Reason::Pinned, ""));
        let mut room = self.standing_budget();
        room -= self.cost(&pinned, room).unwrap_or(room);

        let mut general = self.in_pool(|skill| !skill.pinned && skill.is_unscoped());
        if !self.choose_if_all_fit(&general, Reason::All, &mut room, usize::MAX) {
            self.overflows = true;
            general.retain(|&skill| self.library.skills[skill].file.body_tokens <= SHORT_SKILL_TOKENS);
            self.choose_if_all_fit(&general, Reason::All, &mut room, SHORT_SKILLS_TOTAL_TOKENS);
        }

        let mut scoped = self.in_pool(|skill| self.in_play.file_in_scope(skill).is_some());
        scoped.retain(|&skill| !self.is_chosen(skill));
        if self.choose_if_all_fit(&scoped, Reason::Paths, &mut room, usize::MAX) { Vec::new() } else { scoped }
    }

    fn choose_if_all_fit(&mut self, skills: &[usize], reason: Reason, room: &mut usize, cap: usize) -> bool {
        let Some(cost) = self.cost(skills, cap.min(*room)) else { return false };
        *room -= cost;
        skills.iter().for_each(|&skill| self.choose(skill, reason, ""));
        true
    }

    /// Skills that are already chosen compete too: if one of them is the best match, no runner-up is wanted.
    fn choose_ranked(&mut self, index: &Index, text: &str, favoured: &[usize]) {
        let favoured: FxHashSet<usize> = favoured.iter().copied().collect();
        let candidate =
            |skill: &usize| Candidate { favoured: favoured.contains(skill), ..self.library.skills[*skill].candidate() };
        self.candidates = self.pool.iter().map(candidate).collect();
        self.ranking = index.search(text, &self.candidates);
        let is_named = |name: &str| {
            self.choices
                .iter()
                .any(|choice| choice.reason == Reason::Named && self.library.skills[choice.skill].name() == name)
        };
        // Naming a shadowed skill must not bring in the namesake that the user passed over.
        let mut clear = self.clear_matches(index, text);
        clear.retain(|&skill| !is_named(self.library.skills[skill].name()) && !self.ruled_out.contains(&skill));
        clear.into_iter().for_each(|skill| self.choose(skill, Reason::Ranked, ""));
    }

    /// A server writes the descriptions that it is ranked on, so until they are approved, its skills only compete to
    /// be suggested. They take no other skill's place.
    fn clear_matches(&self, index: &Index, text: &str) -> Vec<usize> {
        let is_sendable = |skill: usize| {
            self.library.skills[skill]
                .remote()
                .is_none_or(|remote| self.is_chosen(skill) || remote.may_load(&Requester::Automatic))
        };
        let clear = self.matches().take(self.ranking.confident);
        if self.pool.iter().all(|&skill| is_sendable(skill)) {
            return clear.collect();
        }
        let (pool, candidates): (Vec<usize>, Vec<Candidate>) =
            self.pool.iter().zip(&self.candidates).filter(|(skill, _)| is_sendable(**skill)).unzip();
        let ranking = index.search(text, &candidates);
        let sent = ranking.matches.iter().take(ranking.confident).map(|found| pool[found.position]);
        sent.chain(clear.filter(|&skill| !is_sendable(skill))).collect()
    }

    fn choose_kept(&mut self, kept: &[Kept]) {
        for kept in kept {
            let Ok((position, _)) = self.library.resolve(&kept.uri) else { continue };
            let skill = &self.library.skills[position];
            let is_allowed = match kept.named {
                true => skill.state != State::Disabled,
                false => {
                    skill.state != State::Disabled && !skill.file.user_only && !self.overrides.contains_key(&position)
                }
            };
            if !is_allowed {
                continue;
            }
            self.choose_for(kept.requester(), position, Reason::Kept, &kept.arguments);
            // Sent now for another reason, it still has the arguments that the user gave it.
            let choice =
                self.choices.iter_mut().find(|choice| choice.skill == position && choice.reason != Reason::Named);
            choice.into_iter().for_each(|choice| choice.arguments.clone_from(&kept.arguments));
        }
    }
}

fn overrides(library: &Library, in_play: &InPlay) -> FxHashMap<usize, usize> {
    let mut overrides = FxHashMap::default();
    for (position, skill) in library.skills.iter().enumerate() {
        if let State::Shadowed(holder) = skill.state
            && in_play.displaces(library, position, overrides.get(&holder).copied().unwrap_or(holder))
        {
            overrides.insert(holder, position);
        }
    }
    overrides
}
