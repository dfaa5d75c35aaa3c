mod dialogue;
mod history;
mod matching;
mod selection;
mod triggers;

use super::{Candidate, Document, Index, Ranking};

/// A name, a description and a body.
type Skill<'a> = (&'a str, &'a str, Option<&'a str>);

struct Library {
    index: Index,
    pool: Vec<Candidate<'static>>,
    names: Vec<String>,
}

impl Library {
    fn of(skills: &[Skill]) -> Self {
        let mut index = Index::default();
        let pool = skills.iter().map(|&skill| insert(&mut index, skill)).collect();
        Self { index, pool, names: skills.iter().map(|skill| skill.0.to_owned()).collect() }
    }

    fn search(&self, message: &str) -> Ranking {
        self.index.search(message, &self.pool)
    }

    fn ranked(&self, message: &str) -> Vec<&str> {
        self.search(message).matches.iter().map(|found| self.names[found.position].as_str()).collect()
    }

    fn injected(&self, message: &str) -> Vec<&str> {
        self.ranked(message)[..self.search(message).confident].to_vec()
    }

    fn matched_words(&self, message: &str, position: usize) -> Vec<String> {
        self.search(message).matched_words(position)
    }
}

fn insert(index: &mut Index, (name, description, body): Skill) -> Candidate<'static> {
    Candidate::new(index.insert(Document { name, description, body, triggers: &[] }))
}
