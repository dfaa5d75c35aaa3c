//! Runs messages against pools of skills, and counts the outcomes.

use std::fmt;

use knowhow_rank::{Candidate, Document, DocumentId, Index};

use crate::data::{Request, Skill};

pub struct Library {
    index: Index,
    ids: Vec<DocumentId>,
}

/// A ranking in terms of skills instead of positions.
pub struct Outcome {
    pub ranked: Vec<usize>,
    pub confident: usize,
    /// The scores of the first two matches.
    pub scores: [f32; 2],
}

impl Library {
    /// A skill for which `is_remote` holds is indexed without its body.
    pub fn new(skills: &[Skill], is_remote: impl Fn(usize) -> bool) -> Self {
        let mut index = Index::default();
        let documents = skills.iter().map(Skill::document).enumerate();
        let ids =
            documents.map(|(at, full)| index.insert(Document { body: full.body.filter(|_| !is_remote(at)), ..full }));
        Self { ids: ids.collect(), index }
    }

    pub fn search(&self, message: &str, pool: &[usize]) -> Outcome {
        let candidates: Vec<_> = pool.iter().map(|&skill| Candidate::new(self.ids[skill])).collect();
        let ranking = self.index.search(message, &candidates);
        Outcome {
            ranked: ranking.matches.iter().take(5).map(|found| pool[found.position]).collect(),
            confident: ranking.confident,
            scores: [0, 1].map(|rank| ranking.matches.get(rank).map_or(0.0, |found| found.score)),
        }
    }
}

impl Outcome {
    pub fn injected(&self) -> &[usize] {
        &self.ranked[..self.confident]
    }

    pub fn has_gold_within(&self, ranks: usize, request: &Request) -> bool {
        self.ranked.iter().take(ranks).any(|skill| request.gold.contains(skill))
    }
}

#[derive(Clone, Copy, Default)]
pub struct Rate {
    hits: usize,
    total: usize,
}

impl Rate {
    pub fn add(&mut self, is_hit: bool) {
        self.hits += usize::from(is_hit);
        self.total += 1;
    }

    pub fn percent(self) -> f64 {
        100.0 * self.hits as f64 / self.total as f64
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.total == 0 { write!(formatter, "-") } else { write!(formatter, "{:.1}", self.percent()) }
    }
}

/// How well requests were served.
#[derive(Default)]
pub struct Tally {
    pub hit_at_1: Rate,
    pub hit_at_5: Rate,
    pub coverage: Rate,
    /// Every injected skill counts, second ones too.
    pub precision: Rate,
}

impl Tally {
    pub const HEADINGS: &str = "Hit@1 | Hit@5 | Coverage | Precision";

    pub fn add(&mut self, request: &Request, outcome: &Outcome) {
        self.hit_at_1.add(outcome.has_gold_within(1, request));
        self.hit_at_5.add(outcome.has_gold_within(5, request));
        self.coverage.add(outcome.confident > 0);
        for skill in outcome.injected() {
            self.precision.add(request.gold.contains(skill));
        }
    }

    pub fn rates(&self) -> [Rate; 4] {
        [self.hit_at_1, self.hit_at_5, self.coverage, self.precision]
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.rates().map(|rate| rate.to_string()).join(" | "))
    }
}
