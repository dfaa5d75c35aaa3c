//! Tells the user of skills that no message can get, because they lie outside every root.

use knowhow_base::wording::{counted, one_line, thousands};
use knowhow_sources::config::CONFIG_FILE;
use serde::Serialize;
use tsify::Tsify;

use crate::catalog::new_roots::{NewRoot, RootKind, RootsPlan};

const MAX_ROOTS_SHOWN: usize = 3;
const MAX_ROOT_CHARS: usize = 80;

/// The skills and rules of a workspace that lie outside its roots.
#[derive(Debug, Serialize, Tsify)]
pub struct OutsideRoots {
    pub skills: usize,
    pub rules: usize,
    /// Where they are, and how to add them.
    pub message: String,
}

impl OutsideRoots {
    /// Sums up what a search found, if that is anything.
    pub fn new(plans: &[RootsPlan]) -> Option<Self> {
        let new: Vec<&NewRoot> = plans.iter().flat_map(|plan| &plan.roots).collect();
        if new.is_empty() {
            return None;
        }
        let count = |kind| new.iter().filter(|root| root.kind == kind).map(|root| root.count).sum::<usize>();
        let (skills, rules) = (count(RootKind::Skill), count(RootKind::Rule));
        let kinds = [(skills, "skill"), (rules, "rule")].into_iter().filter(|(count, _)| *count > 0);
        let kinds: Vec<String> = kinds.map(|(count, kind)| counted(count, kind)).collect();
        let (shown, rest) = new.split_at(new.len().min(MAX_ROOTS_SHOWN));
        let roots: Vec<String> = shown.iter().map(|it| format!("\"{}\"", one_line(&it.root, MAX_ROOT_CHARS))).collect();
        let more = if rest.is_empty() { String::new() } else { format!(" and {} more", thousands(rest.len())) };
        let (is, them) = if skills + rules == 1 { ("is", "it") } else { ("are", "them") };
        let message = format!(
            "{} {is} outside the roots and never sent. To add {them}, run knowhow init, or put {}{more} in \"roots\" in \
             {CONFIG_FILE}.",
            kinds.join(" and "),
            roots.join(", ")
        );
        Some(Self { skills, rules, message })
    }
}
