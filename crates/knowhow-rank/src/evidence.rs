//! Keeps what each word of a message earned for each candidate, for the gate and for explanations.

use std::ops::Range;

/// The terms of one message, and what they earned. It holds the message's words, so it is never stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evidence {
    pub text: String,
    pub terms: Vec<TermEvidence>,
}

/// One term of a message, and what it earned.
#[derive(Clone, Debug, PartialEq)]
pub struct TermEvidence {
    /// Where its word stands in [`Evidence::text`].
    pub word: Range<usize>,
    /// The most that it could earn as part of the request. Zero if it was only pasted.
    pub demand: f32,
    /// The position of each candidate that holds it, in order, with what it earned there.
    pub earnings: Vec<(usize, f32)>,
}

impl TermEvidence {
    fn earned(&self, position: usize) -> f32 {
        self.earnings.binary_search_by_key(&position, |&(holder, _)| holder).map_or(0.0, |at| self.earnings[at].1)
    }
}

impl Evidence {
    /// The share of the request's words, by weight, that a candidate does not hold.
    pub fn unexplained(&self, position: usize) -> f32 {
        let total: f32 = self.terms.iter().map(|term| term.demand).sum();
        let missed: f32 = self.terms.iter().filter(|term| term.earned(position) == 0.0).map(|term| term.demand).sum();
        if total > 0.0 { missed / total } else { 1.0 }
    }

    /// The share of the second candidate's words, by weight, that the first has too.
    pub fn overlap(&self, first: usize, second: usize) -> f32 {
        let shared: f32 = self.terms.iter().map(|term| term.earned(first).min(term.earned(second))).sum();
        shared / self.terms.iter().map(|term| term.earned(second)).sum::<f32>()
    }

    /// The words that a candidate matched, weightiest first. Parts of an identifier and overlapping bigrams are joined.
    pub fn matched_words(&self, position: usize) -> Vec<String> {
        let places = self.terms.iter().map(|term| (term.word.clone(), term.earned(position)));
        let mut places: Vec<_> = places.filter(|&(_, earned)| earned > 0.0).collect();
        places.sort_by_key(|(range, _)| range.start);
        places.dedup_by(|(range, weight), (kept, kept_weight)| {
            let overlaps = range.start < kept.end;
            if overlaps {
                kept.end = kept.end.max(range.end);
                *kept_weight += *weight;
            }
            overlaps
        });
        places.sort_by(|(_, left), (_, right)| right.total_cmp(left));
        places.into_iter().map(|(range, _)| self.text[range].to_owned()).collect()
    }
}
