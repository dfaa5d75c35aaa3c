//! Why a message got what it got, and what would change that.

mod verdict;

use knowhow_base::problem::Refusal;
use knowhow_base::wording::{counted, thousands};
use serde::Serialize;
use tsify::Tsify;

use self::verdict::Judge;
pub use self::verdict::{Status, Verdict};
use crate::library::Library;
use crate::message::Message;
use crate::prompt::{Outcome, Prompt};
use crate::select::Selection;

const MAX_NEAR_MISSES: usize = 5;

#[derive(Debug, Serialize, Tsify)]
pub struct Explanation {
    /// What was sent and what it cost, in a sentence.
    pub summary: String,
    pub tokens: usize,
    pub budget: usize,
    /// Of each body sent, to be compared with an earlier prompt's.
    pub versions: Vec<String>,
    /// Those asked about, or else the chosen skills and the nearest misses.
    pub skills: Vec<Verdict>,
}

impl Explanation {
    /// With a `subject`, the verdicts are on every skill of that name, or on the one at that URI.
    pub fn new(
        library: &Library,
        message: &Message,
        selection: &Selection,
        (prompt, outcomes): &(Prompt, Vec<Outcome>),
        subject: Option<&str>,
    ) -> Result<Self, Refusal> {
        if !library.workspace.trusted {
            return Err(Refusal::untrusted());
        }
        let skills: Vec<usize> = match subject {
            Some(subject) => subjects(library, subject)?,
            None => {
                let misses = selection.matches().filter(|&skill| !selection.is_chosen(skill)).take(MAX_NEAR_MISSES);
                selection.choices.iter().map(|choice| choice.skill).chain(misses).collect()
            }
        };
        let judge = Judge { library, message, selection, outcomes };
        let summary = format!(
            "{} sent and {} listed, of {} in the library: {} tokens of a budget of {}.",
            counted(prompt.injected.len(), "skill"),
            thousands(prompt.listed.len()),
            thousands(library.skills.len()),
            thousands(prompt.tokens),
            thousands(prompt.budget),
        );
        let skills = skills.into_iter().map(|skill| judge.verdict(skill)).collect();
        let versions = prompt.injected.iter().map(|skill| skill.version.clone()).collect();
        Ok(Self { summary, tokens: prompt.tokens, budget: prompt.budget, versions, skills })
    }
}

fn subjects(library: &Library, subject: &str) -> Result<Vec<usize>, Refusal> {
    let namesakes: Vec<usize> =
        (0..library.skills.len()).filter(|&skill| library.skills[skill].name() == subject).collect();
    match library.resolve(subject) {
        Ok(_) if !namesakes.is_empty() => Ok(namesakes),
        Ok((skill, _)) => Ok(vec![skill]),
        Err(_) => Err(library.missing(subject, |_| true)),
    }
}
