//! A small, lossy set of terms. It tells whether two descriptions say nearly the same, without keeping their text.

use serde::{Deserialize, Serialize};

use super::terms::Term;

/// Two descriptions are near-identical when they share this much of all their terms.
const MIN_SHARED_TERMS: f32 = 0.7;

/// The terms of a text, as a set of 256 bits.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Fingerprint([u64; 4]);

impl Fingerprint {
    pub fn add(&mut self, term: Term) {
        let bit = term.0 as usize % 256;
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    /// False only if the term was never added.
    pub fn may_hold(&self, term: Term) -> bool {
        let bit = term.0 as usize % 256;
        self.0[bit / 64] & 1 << (bit % 64) != 0
    }

    pub fn is_near(self, other: Self) -> bool {
        let words = || self.0.into_iter().zip(other.0);
        let shared: u32 = words().map(|(one, other)| (one & other).count_ones()).sum();
        let all: u32 = words().map(|(one, other)| (one | other).count_ones()).sum();
        shared > 0 && shared as f32 >= MIN_SHARED_TERMS * all as f32
    }
}
