//! Finds skills that compete for the same messages, because they are described in nearly the same words.
//!
//! Comparing every pair would take quadratic time. Two descriptions that are nearly the same share some of their rarest
//! terms, so a skill is compared only with a few earlier ones that have those among their own rarest.

use knowhow_base::wording::one_line;
use knowhow_core::library::{Library, Skill, SkillId, State};
use knowhow_rank::{Term, Vocabulary};
use rustc_hash::FxHashMap;

/// Of the weight of two descriptions' terms, the share that they must have in common.
const MIN_SIMILARITY: f32 = 0.45;
/// A shorter description says too little to be compared.
const MIN_TERMS: usize = 2;
/// A description gives its subject within so many characters. Later it may well mention its neighbours'.
const OPENING_CHARS: usize = 120;
const RAREST_TERMS: usize = 6;
const MAX_RIVALS_PER_TERM: usize = 8;

/// Two skills that compete for the same messages.
#[derive(Debug)]
pub struct Overlap {
    /// The later of the two in order of precedence. A skill is the later one of at most one overlap.
    pub skill: SkillId,
    pub other: SkillId,
    /// From 0 to 1: how much of their descriptions the two share, with rare words counting most.
    pub similarity: f32,
}

/// The overlaps among the skills that may be sent unasked, the strongest first.
pub fn find(library: &Library) -> Vec<Overlap> {
    let mut vocabulary = Vocabulary::default();
    let competing = library.iter().filter(|(_, skill)| skill.state == State::Active && !skill.file.user_only);
    let profiles = competing.map(|(id, skill)| Profile::new(id, skill, &mut vocabulary));
    let profiles: Vec<Profile> = profiles.filter(|profile| profile.terms.len() >= MIN_TERMS).collect();
    let mut holders: FxHashMap<Term, usize> = FxHashMap::default();
    for (term, _) in profiles.iter().flat_map(|profile| &profile.terms) {
        *holders.entry(*term).or_default() += 1;
    }

    let mut by_rare_term: FxHashMap<Term, Vec<usize>> = FxHashMap::default();
    let mut overlaps = Vec::new();
    for (position, profile) in profiles.iter().enumerate() {
        let mut shared: Vec<Term> =
            profile.terms.iter().map(|(term, _)| *term).filter(|term| holders[term] > 1).collect();
        shared.sort_by_key(|term| holders[term]);
        let mut rivals: Vec<usize> = Vec::new();
        for &term in shared.iter().take(RAREST_TERMS) {
            let earlier = by_rare_term.entry(term).or_default();
            rivals.extend(earlier.iter().rev().take(MAX_RIVALS_PER_TERM));
            earlier.push(position);
        }
        rivals.sort_unstable();
        rivals.dedup();
        // In reverse, so that the earliest of equally similar skills is the last and so the maximum.
        let found = rivals.into_iter().rev().filter_map(|rival| profile.overlap(&profiles[rival], library));
        overlaps.extend(found.max_by(|a, b| a.similarity.total_cmp(&b.similarity)));
    }
    overlaps.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
    overlaps
}

/// A skill's description, in the form in which it is compared.
struct Profile {
    id: SkillId,
    /// Each term with its weight, sorted by term.
    terms: Vec<(Term, f32)>,
    weight: f32,
    name: Vec<Term>,
    opening: Vec<Term>,
}

impl Profile {
    fn new(id: SkillId, skill: &Skill, vocabulary: &mut Vocabulary) -> Self {
        let weighed = |term: Term| (term, -term.usual_share().ln());
        let terms: Vec<(Term, f32)> = vocabulary.terms(&skill.file.purpose()).into_iter().map(weighed).collect();
        let opening = vocabulary.terms(&one_line(&skill.file.description, OPENING_CHARS));
        let weight = terms.iter().map(|(_, weight)| weight).sum();
        Self { id, terms, weight, name: vocabulary.terms(skill.name()), opening }
    }

    fn overlap(&self, other: &Self, library: &Library) -> Option<Overlap> {
        let shared: f32 = self.terms.iter().filter(|(term, _)| other.has(*term)).map(|(_, weight)| weight).sum();
        let similarity = shared / (self.weight + other.weight - shared);
        if similarity < MIN_SIMILARITY || self.is_sibling_of(other) {
            return None;
        }
        let [ours, theirs] = [self.id, other.id].map(|id| library[id].scope(&library.workspace));
        let are_for_other_files = ours.is_some() && theirs.is_some() && ours != theirs;
        (!are_for_other_files).then_some(Overlap { skill: self.id, other: other.id, similarity })
    }

    /// Whether the two were written from one template for different subjects, such as Java and Python.
    fn is_sibling_of(&self, other: &Self) -> bool {
        let shared = self.name.iter().filter(|term| other.name.contains(term)).count();
        // Names such as `java-client` and `kotlin-client` show a template, even if one description leaves out its subject.
        let are_named_alike = shared > 0 && shared < self.name.len().min(other.name.len());
        let (ours, theirs) = (self.has_own_subject(other), other.has_own_subject(self));
        if are_named_alike { ours || theirs } else { ours && theirs }
    }

    /// Whether a word is in both its name and its opening, and in neither of the other skill's.
    fn has_own_subject(&self, other: &Self) -> bool {
        let is_own = |term| self.opening.contains(term) && !other.opening.contains(term) && !other.name.contains(term);
        self.name.iter().any(is_own)
    }

    fn has(&self, term: Term) -> bool {
        self.terms.binary_search_by_key(&term, |(term, _)| *term).is_ok()
    }
}
