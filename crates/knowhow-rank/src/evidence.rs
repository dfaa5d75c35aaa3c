//! Keeps what each word of a message earned for each candidate, for the gate and for explanations.

use std::ops::Range;

/// The terms of one message, and what they earned. It holds the message's words, so it is never stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evidence {
    pub text: String,
    pub terms: Vec<TermEvidence>,
    /// How much the request says, in terms of full weight.
    pub length: f32,
}

/// One term of a message, and what it earned.
#[derive(Clone, Debug, PartialEq)]
pub struct TermEvidence {
    /// Where its word stands in [`Evidence::text`].
    pub word: Range<usize>,
    /// The most that it could earn as part of the request. Zero if it was only pasted.
    pub demand: f32,
    /// One for each candidate that holds it, in order of position.
    pub earnings: Vec<Earning>,
}

/// What one term earned for one candidate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Earning {
    pub position: usize,
    pub amount: f32,
    pub is_in_name: bool,
    pub is_in_description: bool,
}

impl TermEvidence {
    /// Whether it is in a candidate's name or description.
    pub fn describes(&self, position: usize) -> bool {
        self.earning(position).is_some_and(|earning| earning.is_in_name || earning.is_in_description)
    }

    fn earning(&self, position: usize) -> Option<Earning> {
        let at = self.earnings.binary_search_by_key(&position, |earning| earning.position).ok()?;
        Some(self.earnings[at])
    }

    fn earned(&self, position: usize) -> f32 {
        self.earning(position).map_or(0.0, |earning| earning.amount)
    }
}

impl Evidence {
    /// The share of the request's words, by weight, that a candidate does not hold.
    pub fn unexplained(&self, position: usize) -> f32 {
        self.share_of_request(|term| term.earned(position) == 0.0)
    }

    /// The share of the request's words, by weight, that no candidate holds.
    pub fn unknown(&self) -> f32 {
        self.share_of_request(|term| term.earnings.is_empty())
    }

    /// How many of the request's words are in a candidate's name or description.
    pub fn described_words(&self, position: usize) -> usize {
        self.terms.iter().filter(|term| term.demand > 0.0 && term.describes(position)).count()
    }

    fn share_of_request(&self, is_counted: impl Fn(&TermEvidence) -> bool) -> f32 {
        let total: f32 = self.terms.iter().map(|term| term.demand).sum();
        let counted: f32 = self.terms.iter().filter(|term| is_counted(term)).map(|term| term.demand).sum();
        if total > 0.0 { counted / total } else { 1.0 }
    }

    /// The share of a candidate's earnings that comes from words which its name and description lack.
    pub fn undescribed(&self, position: usize) -> f32 {
        let earnings = || self.terms.iter().filter_map(|term| term.earning(position));
        let elsewhere = earnings().filter(|earning| !earning.is_in_name && !earning.is_in_description);
        elsewhere.map(|earning| earning.amount).sum::<f32>() / earnings().map(|earning| earning.amount).sum::<f32>()
    }

    /// Where the message first holds a word of a candidate's name.
    pub fn name_offset(&self, position: usize) -> Option<usize> {
        let in_name = self.terms.iter().find(|term| term.earning(position).is_some_and(|earning| earning.is_in_name));
        in_name.map(|term| term.word.start)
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
