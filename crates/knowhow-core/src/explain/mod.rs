//! Why a message got what it got, and what would change that.

mod judge;
mod outside_roots;
mod remedy;
mod verdict;

use knowhow_base::wording::{counted, thousands};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub(crate) use self::judge::Judge;
pub use self::outside_roots::OutsideRoots;
pub use self::verdict::{Presence, Status, Verdict};
use crate::library::SkillId;
use crate::prompt::Prompt;

/// So many matches that were neither chosen nor offered are explained too.
const MAX_NEAR_MISSES: usize = 5;

/// An account of one prompt, for the user.
#[derive(Debug, Serialize, Deserialize, Tsify)]
pub struct Explanation {
    /// What was sent and what it cost, in a sentence.
    pub summary: String,
    pub tokens: usize,
    pub budget: usize,
    /// The version of each body sent, to be compared with an earlier prompt's.
    pub versions: Vec<String>,
    /// The skills that were asked about, or else those that were chosen or offered, and the nearest misses.
    pub skills: Vec<Verdict>,
    /// What the user set up and is not in force, such as a `knowhow.json` that cannot be read.
    pub warnings: Vec<String>,
}

impl Explanation {
    /// Explains the `subjects`, or else every skill that played a part.
    pub(crate) fn new(judge: &Judge, prompt: &Prompt, subjects: Option<Vec<SkillId>>) -> Self {
        let selection = judge.selection;
        let subjects = subjects.unwrap_or_else(|| {
            let is_explained =
                |skill: &SkillId| selection.choices.contains(*skill) || judge.packed.offered.contains(skill);
            let misses = selection.matches.skills.iter().take(MAX_NEAR_MISSES).filter(|skill| !is_explained(skill));
            let chosen = selection.choices.list.iter().map(|choice| &choice.skill);
            chosen.chain(&judge.packed.offered).chain(misses).copied().collect()
        });
        Self {
            summary: summary(prompt, selection.library.skills.len()),
            tokens: prompt.tokens,
            budget: prompt.budget,
            versions: prompt.injected.iter().map(|skill| skill.version.clone()).collect(),
            skills: subjects.into_iter().map(|skill| judge.verdict(skill)).collect(),
            warnings: selection.library.setup_warnings.clone(),
        }
    }
}

fn summary(prompt: &Prompt, library_size: usize) -> String {
    let held = prompt.injected.iter().filter(|skill| skill.held).count();
    let pointed_to = prompt.listed.iter().filter(|skill| skill.read_first).count();
    let mut parts = vec![format!("{} sent", counted(prompt.injected.len() - held, "skill"))];
    for (count, state) in
        [(held, "sent earlier"), (pointed_to, "pointed to"), (prompt.listed.len() - pointed_to, "offered")]
    {
        if count > 0 {
            parts.push(format!("{} {state}", thousands(count)));
        }
    }
    let [size, tokens, budget] = [library_size, prompt.tokens, prompt.budget].map(thousands);
    format!("{}, of {size} in the library: {tokens} tokens of a budget of {budget}.", parts.join(", "))
}
