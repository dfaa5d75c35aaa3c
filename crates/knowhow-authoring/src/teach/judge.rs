//! Decides which phrases would work as triggers, before any is saved.

use std::rc::Rc;

use knowhow_base::wording::one_line;
use knowhow_core::engine::Engine;
use knowhow_core::library::{Skill, SkillId};
use knowhow_rank::{Breadth, Candidate, MAX_PHRASE_BYTES, MAX_TRIGGERS, PhraseKey, Triggers, breadth};
use rustc_hash::FxHashMap;

use super::lesson::{Lesson, Objection, PhraseReport, PhraseStatus, is_teachable, teachable};

/// Marks that would split a phrase when it is read back from a string. No message is matched on them.
const SEPARATORS: [char; 9] = [';', '；', '|', ',', '，', '、', '"', '“', '”'];

const BROAD_NOTE: &str = "All its words are everyday ones, so other requests may get the skill too.";
const UNAPPROVED_NOTE: &str = "It takes effect once the skill is approved.";

/// A report for each phrase of the lessons, in their order.
pub fn judge(engine: &Engine, lessons: &[Lesson]) -> Vec<PhraseReport> {
    let library = &engine.library;
    let mut judge = Judge::new(engine);
    for lesson in lessons {
        if let Ok(skill) = teachable(library, &lesson.skill) {
            judge.note_proposals(skill, &lesson.phrases);
        }
    }

    let mut reports = Vec::new();
    for lesson in lessons {
        let found = teachable(library, &lesson.skill);
        for phrase in &lesson.phrases {
            let mut report = PhraseReport {
                name: lesson.skill.clone(),
                uri: String::new(),
                phrase: tidy(phrase),
                status: PhraseStatus::New,
                note: None,
                path: None,
            };
            match &found {
                Ok(skill) => judge.fill_in(*skill, &mut report),
                Err(objection) => report.refuse(objection),
            }
            reports.push(report);
        }
    }
    reports
}

/// The phrase as it is saved: on one line, without separators, and without what would open a list or a quotation.
fn tidy(phrase: &str) -> String {
    let line = one_line(&phrase.replace(SEPARATORS, " "), usize::MAX);
    line.trim_start_matches(['[', '-', '\'', '‘', '「', ' ']).trim_end_matches(['\'', '’', '」', '.', ' ']).to_owned()
}

fn key_of(phrase: &str) -> Option<PhraseKey> {
    Triggers::new(&[phrase]).keys().next()
}

/// Which skills have each phrase, or are about to get it.
struct Judge<'a> {
    engine: &'a Engine,
    holders: FxHashMap<PhraseKey, Vec<SkillId>>,
    proposers: FxHashMap<PhraseKey, Vec<SkillId>>,
    trigger_counts: FxHashMap<SkillId, usize>,
}

impl<'a> Judge<'a> {
    fn new(engine: &'a Engine) -> Self {
        let mut judge = Self {
            engine,
            holders: FxHashMap::default(),
            proposers: FxHashMap::default(),
            trigger_counts: FxHashMap::default(),
        };
        for (id, skill) in engine.library.iter().filter(|(_, skill)| is_teachable(skill)) {
            let own = Triggers::new(&skill.file.triggers().collect::<Vec<_>>());
            for key in own.keys().chain(skill.triggers.iter().flat_map(|list| list.keys())) {
                judge.add(id, key);
            }
        }
        judge
    }

    fn add(&mut self, skill: SkillId, key: PhraseKey) {
        self.holders.entry(key).or_default().push(skill);
        *self.trigger_counts.entry(skill).or_default() += 1;
    }

    fn note_proposals(&mut self, skill: SkillId, phrases: &[String]) {
        for key in phrases.iter().filter_map(|phrase| key_of(&tidy(phrase))) {
            self.proposers.entry(key).or_default().push(skill);
        }
    }

    fn fill_in(&mut self, id: SkillId, report: &mut PhraseReport) {
        let library = &self.engine.library;
        report.name = library[id].name().to_owned();
        report.uri = library[id].uri(&library.workspace);
        if let Err(objection) = self.admit(id, report) {
            report.refuse(&objection);
        }
    }

    fn admit(&mut self, id: SkillId, report: &mut PhraseReport) -> Result<(), Objection> {
        let library = &self.engine.library;
        let skill = &library[id];
        if report.phrase.len() > MAX_PHRASE_BYTES {
            return Err(Objection::TooLong);
        }
        let key = key_of(&report.phrase).ok_or(Objection::Empty)?;
        if self.holders.get(&key).is_some_and(|holders| holders.contains(&id)) {
            report.status = PhraseStatus::Known;
            return Ok(());
        }
        match breadth(&report.phrase, skill.name(), &skill.file.purpose()) {
            Breadth::TooGeneral => return Err(Objection::TooGeneral),
            Breadth::Broad => report.note = Some(BROAD_NOTE.to_owned()),
            Breadth::Specific => {}
        }
        let mut claimants = self.holders.get(&key).into_iter().chain(self.proposers.get(&key)).flatten();
        if let Some(&other) = claimants.find(|&&other| other != id) {
            return Err(Objection::Shared(library[other].name().to_owned()));
        }
        if self.trigger_counts.get(&id).is_some_and(|&count| count >= MAX_TRIGGERS) {
            return Err(Objection::TooMany);
        }
        if !self.is_found_as_message(skill, &report.phrase) {
            return Err(Objection::NoRequest);
        }
        if skill.needs_approval() {
            report.note = Some(UNAPPROVED_NOTE.to_owned());
        }
        self.add(id, key);
        Ok(())
    }

    fn is_found_as_message(&self, skill: &Skill, phrase: &str) -> bool {
        let candidate = Candidate { triggers: &[Rc::new(Triggers::new(&[phrase]))], ..skill.candidate() };
        self.engine.index.search(phrase, &[candidate]).trigger(0).is_some()
    }
}
