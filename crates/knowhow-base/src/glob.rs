//! The one glob dialect of `roots`, `paths`, `pinned` and `disabled`. Matching takes linear time.

use std::cell::OnceCell;

use globset::{Candidate, Glob, GlobBuilder, GlobSet};

use crate::problem::{Code, FileProblem};

const MAX_PATTERN_BYTES: usize = 512;

/// A glob, ready to be matched. One without special characters needs no compiling.
#[derive(Clone, Debug)]
pub enum Pattern {
    Literal(String),
    Glob(GlobSet),
}

impl Pattern {
    pub fn new(pattern: &str) -> Result<Self, FileProblem> {
        if is_literal(pattern) {
            return Ok(Self::Literal(pattern.to_owned()));
        }
        GlobSet::new([parse(pattern)?]).map(Self::Glob).map_err(|error| invalid(pattern, error.kind()))
    }

    pub fn matches(&self, text: &str) -> bool {
        match self {
            Self::Literal(literal) => literal == text,
            Self::Glob(glob) => glob.is_match_candidate(&Candidate::from_bytes(text)),
        }
    }
}

pub fn is_literal(pattern: &str) -> bool {
    !pattern.contains(['*', '?', '[', '{'])
}

/// Checks the syntax, which costs far less than compiling.
pub fn parse(pattern: &str) -> Result<Glob, FileProblem> {
    if pattern.len() > MAX_PATTERN_BYTES {
        return Err(invalid(pattern, format_args!("it is longer than {MAX_PATTERN_BYTES} bytes")));
    }
    GlobBuilder::new(pattern)
        .literal_separator(true)
        .backslash_escape(false)
        .empty_alternates(true)
        .build()
        .map_err(|error| invalid(pattern, error.kind()))
}

fn invalid(pattern: &str, cause: impl std::fmt::Display) -> FileProblem {
    FileProblem::new(
        Code::InvalidGlob,
        format!("\"{}\" is not a valid glob: {cause}.", crate::wording::one_line(pattern, 80)),
    )
}

/// A skill's `paths`, read like a `.gitignore`: a pattern without a slash matches at any depth, a folder holds all
/// that is in it, and a later `!pattern` takes files out again.
#[derive(Clone, Debug)]
pub struct PathFilter {
    rules: Vec<Rule>,
}

#[derive(Clone, Debug)]
struct Rule {
    glob: String,
    holds: bool,
    /// `None` for an invalid glob, which was reported when the skill was read.
    compiled: OnceCell<Option<Pattern>>,
}

impl PathFilter {
    pub fn new(patterns: &[String]) -> Self {
        let mut rules = Vec::new();
        for pattern in patterns {
            let (pattern, holds) = pattern.strip_prefix('!').map_or((pattern.as_str(), true), |rest| (rest, false));
            let pattern = pattern.trim_end_matches('/');
            let anywhere = if pattern.contains('/') { "" } else { "**/" };
            // `.ts` may be meant as an extension, and `.env` as a name. This matches both.
            let is_extension = pattern.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
            let anywhere = if is_extension && !pattern.contains('/') { "**/*" } else { anywhere };
            let pattern = format!("{anywhere}{}", pattern.trim_start_matches("./").trim_start_matches('/'));
            // Web frameworks name folders `[id]`, so brackets may also be meant literally.
            let literally = pattern.contains('[').then(|| pattern.replace('[', "[[]"));
            let rule = |glob| Rule { glob, holds, compiled: OnceCell::new() };
            rules.extend([pattern].into_iter().chain(literally).map(rule));
        }
        Self { rules }
    }

    /// A folder's path ends with a slash.
    pub fn holds(&self, path: &str) -> bool {
        self.rules.iter().rev().find(|rule| rule.matches(path)).is_some_and(|rule| rule.holds)
    }
}

impl Rule {
    fn matches(&self, path: &str) -> bool {
        // Compiling costs a new process milliseconds, and most paths lack some plain part of the glob.
        let plain_start = self.glob.split(['[', '{']).next().unwrap_or_default();
        if !plain_start.split(['*', '?', '/']).all(|part| path.contains(part)) {
            return false;
        }
        let mut candidates = path.match_indices('/').map(|(slash, _)| &path[..slash]).chain([path]);
        let compiled = self.compiled.get_or_init(|| Pattern::new(&self.glob).ok());
        compiled.as_ref().is_some_and(|pattern| candidates.any(|candidate| pattern.matches(candidate)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(patterns: &[&str], path: &str) -> bool {
        PathFilter::new(&patterns.iter().map(|&pattern| pattern.to_owned()).collect::<Vec<_>>()).holds(path)
    }

    #[test]
    fn paths_read_like_an_ignore_file() {
        assert!(holds(&["*.{ts,tsx}"], "src/deep/view.tsx"));
        assert!(holds(&["./src/api/"], "src/api/v1/users.py"));
        assert!(holds(&["src/**"], "src/"));
        assert!(holds(&["app/[id]/**"], "app/[id]/page.tsx") && holds(&["*.[ch]"], "a.h"));
        assert!(holds(&["**"], "") && holds(&["{src,lib}/a?.ts"], "lib/ab.ts") && holds(&["a/**/b"], "a/b"));
        assert!(holds(&[".ts"], "src/a.ts") && holds(&[".github"], ".github/ci.yml") && !holds(&[".ts"], "a.tsx"));
        assert!(!holds(&["src/*.ts"], "lib/src/a.ts"));
        assert!(!holds(&["*.ts", "!*.test.ts"], "a.test.ts"));
    }

    #[test]
    fn an_explosive_glob_is_answered() {
        assert!(!holds(&[&format!("{}b", "{a,aa}*".repeat(40))], &"a".repeat(200)));
    }
}
