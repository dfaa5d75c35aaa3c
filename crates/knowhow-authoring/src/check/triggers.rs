//! Trigger phrases that do not get their own skill, because another skill claims them too.

use knowhow_base::problem::{Code, FileProblem};
use knowhow_base::wording::{counted, one_line};
use knowhow_core::engine::Engine;
use knowhow_core::library::{SkillId, State};
use knowhow_rank::{Candidate, Vocabulary};
use rustc_hash::FxHashMap;

use super::finding::RawFinding;

/// Up to this product of phrases and skills, each phrase is tried on the whole library. Beyond it, only a phrase that
/// several skills have is tried, and only on those, which keeps the time linear.
const MAX_PHRASES_TIMES_SKILLS: usize = 500_000;
const MAX_RIVALS: usize = 8;
const MAX_QUOTED_CHARS: usize = 60;

/// Tries trigger phrases as messages.
pub struct TriggerTrial<'a> {
    engine: &'a Engine,
    /// The skills that a message can get unasked.
    pool: Vec<SkillId>,
    /// The number of each skill's phrase. Phrases that read the same have the same number.
    numbers: FxHashMap<(SkillId, &'a str), usize>,
    /// By a phrase's number, the skills that have it.
    holders: FxHashMap<usize, Vec<SkillId>>,
}

impl<'a> TriggerTrial<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        let mut trial = Self { engine, pool: Vec::new(), numbers: FxHashMap::default(), holders: FxHashMap::default() };
        let (mut vocabulary, mut by_reading) = (Vocabulary::default(), FxHashMap::default());
        for (id, skill) in engine.library.iter() {
            if skill.state != State::Active || skill.file.user_only {
                continue;
            }
            trial.pool.push(id);
            for phrase in skill.file.triggers().chain(skill.triggers.iter().flat_map(|list| list.texts())) {
                let terms = vocabulary.terms(phrase);
                // A phrase such as "do it" has no terms, and is told from others by its spelling.
                let spelling = terms.is_empty().then(|| phrase.to_lowercase());
                let next = by_reading.len();
                let number = *by_reading.entry((terms, spelling)).or_insert(next);
                trial.numbers.insert((id, phrase), number);
                trial.holders.entry(number).or_default().push(id);
            }
        }
        trial
    }

    /// One finding for all of these phrases that fail to get the skill. A phrase that is not saved yet is not tried.
    pub fn conflict<'p>(&self, id: SkillId, phrases: impl Iterator<Item = &'p str>) -> Option<RawFinding> {
        let library = &self.engine.library;
        let mut conflicts = phrases.filter_map(|phrase| Some((phrase, self.rival(id, phrase)?)));
        let (phrase, Rival { skill: rival, is_sent }) = conflicts.next()?;
        let (name, rival) = (library[id].name(), &library[rival]);
        let other = format!("{} ({})", rival.name(), rival.label(&library.workspace));
        let outcome = if is_sent {
            format!("selects {other} instead of {name}")
        } else {
            format!("does not select {name}, because {other} has it too")
        };
        let more = match conflicts.count() {
            0 => String::new(),
            count => format!(" The same goes for {}.", counted(count, "more trigger")),
        };
        let phrase = one_line(phrase, MAX_QUOTED_CHARS);
        let message = format!("The trigger \"{phrase}\" {outcome}. Give it to one skill, or make it more exact.{more}");
        let related = rival.location().map(str::to_owned);
        Some(RawFinding { related, ..FileProblem::new(Code::TriggerConflict, message).into() })
    }

    fn rival(&self, id: SkillId, phrase: &str) -> Option<Rival> {
        let library = &self.engine.library;
        let holders = &self.holders[self.numbers.get(&(id, phrase))?];
        let sharers: Vec<SkillId> = holders.iter().copied().filter(|&other| other != id).take(MAX_RIVALS).collect();
        let mut pool = if self.numbers.len().saturating_mul(self.pool.len()) <= MAX_PHRASES_TIMES_SKILLS {
            self.pool.clone()
        } else if sharers.is_empty() {
            return None;
        } else {
            [sharers.as_slice(), &[id]].concat()
        };
        pool.sort();
        pool.dedup();

        let candidates: Vec<Candidate> = pool.iter().map(|&skill| library[skill].candidate()).collect();
        let ranking = self.engine.index.search(phrase, &candidates);
        let best: Vec<SkillId> = ranking.matches.iter().take(MAX_RIVALS).map(|found| pool[found.position]).collect();
        let sent = &best[..ranking.confident];
        if sent.contains(&id) {
            return None;
        }
        if let Some(&skill) = sent.first() {
            return Some(Rival { skill, is_sent: true });
        }
        let quotes_it =
            |&other: &SkillId| library[other].file.purpose().to_lowercase().contains(&phrase.to_lowercase());
        let skill =
            sharers.first().copied().or_else(|| best.into_iter().filter(|&other| other != id).find(quotes_it))?;
        Some(Rival { skill, is_sent: false })
    }
}

/// The skill that keeps a phrase from getting its own.
struct Rival {
    skill: SkillId,
    /// The phrase gets this skill instead. Otherwise it gets none.
    is_sent: bool,
}
