//! BM25F, with every statistic taken from the pool.

use rustc_hash::FxHashMap;

use super::posting::{BODY, DESCRIPTION, FIELD_COUNT, NAME};
use super::query::Query;
use super::segment::Segment;
use super::terms::Term;
use super::{Candidate, Match};

pub struct Scorer<'a> {
    pool: &'a [Candidate],
    segments: Vec<(&'a Segment, Vec<Option<usize>>)>,
    weights: Vec<[f32; FIELD_COUNT]>,
}

impl<'a> Scorer<'a> {
    pub fn new(segments: &'a [Segment], pool: &'a [Candidate]) -> Self {
        let positions: FxHashMap<_, _> = pool.iter().zip(0..).map(|(candidate, at)| (candidate.document, at)).collect();
        let mut lengths = vec![[0; FIELD_COUNT]; pool.len()];
        let mut placed = Vec::new();
        for segment in segments {
            let slots = segment.members().iter().map(|&member| {
                let position: usize = *positions.get(&member?.id)?;
                lengths[position] = member?.lengths;
                Some(position)
            });
            placed.push((segment, slots.collect()));
        }
        let means = [NAME, DESCRIPTION, BODY].map(|field| {
            (lengths.iter().map(|length| u64::from(length[field])).sum::<u64>() as f32 / pool.len() as f32).max(1.0)
        });
        let weigh = |length: &[u16; FIELD_COUNT]| {
            [(NAME, 4.0), (DESCRIPTION, 4.0), (BODY, 1.0)]
                .map(|(field, weight)| weight / (0.4 + 0.6 * f32::from(length[field]) / means[field]))
        };
        Self { pool, segments: placed, weights: lengths.iter().map(weigh).collect() }
    }

    pub fn matches(&self, query: &Query) -> Vec<Match> {
        let mut scores = vec![0.0; self.pool.len()];
        for (&term, (weight, _)) in &query.terms {
            for (position, score) in self.scores(term) {
                scores[position] += weight * score;
            }
        }
        let words: f32 = query.terms.values().filter(|(_, word)| word.is_some()).map(|(weight, _)| weight).sum();
        let scale = self.idf(1) * words.max(4.0).sqrt();
        let scored = scores.iter().enumerate().filter(|(_, score)| **score > 0.0);
        let advantage = |position: usize| if self.pool[position].favoured { 1.25 } else { 1.0 };
        let mut matches: Vec<_> =
            scored.map(|(position, score)| Match { position, score: score * advantage(position) / scale }).collect();
        matches.sort_by(|left, right| right.score.total_cmp(&left.score));
        matches
    }

    pub fn matched_words(&self, query: &Query, position: usize) -> Vec<String> {
        let mut words = Vec::new();
        for (&term, (weight, word)) in &query.terms {
            let found = self.scores(term).into_iter().find(|&(holder, _)| holder == position);
            words.extend(word.clone().zip(found.map(|(_, score)| weight * score)));
        }
        words.sort_by(|left, right| right.1.total_cmp(&left.1));
        words.into_iter().map(|(word, _)| word).collect()
    }

    fn scores(&self, term: Term) -> Vec<(usize, f32)> {
        let mut found = Vec::new();
        for (segment, positions) in &self.segments {
            for (slot, counts) in segment.postings(term) {
                let Some(&Some(position)) = positions.get(usize::from(slot)) else { continue };
                let frequency: f32 = counts
                    .unpack()
                    .iter()
                    .zip(self.weights[position])
                    .map(|(&count, weight)| f32::from(count) * weight)
                    .sum();
                found.push((position, frequency / (6.0 + frequency)));
            }
        }
        let idf = self.idf(found.len());
        found.iter_mut().for_each(|(_, score)| *score *= idf);
        found
    }

    fn idf(&self, holders: usize) -> f32 {
        ((self.pool.len() as f32 + 1.0) / (holders as f32 + 0.5)).ln()
    }
}
