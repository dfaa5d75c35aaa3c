//! What is known about words before any skill is read.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::terms::Term;

/// The share of skills that are taken to hold a stem that is not listed as common.
const RARE_SHARE: f32 = 0.02;

static STOP_WORDS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| entries(include_str!("stop-words.txt")).flat_map(str::split_ascii_whitespace).collect());

static COMMON_STEMS: LazyLock<FxHashMap<Term, f32>> = LazyLock::new(|| {
    let mut shares = FxHashMap::default();
    for (percent, stems) in entries(include_str!("common-stems.txt")).filter_map(|line| line.split_once(' ')) {
        let share = f32::from(percent.parse::<u8>().unwrap_or(0)) / 100.0;
        shares.extend(stems.split_ascii_whitespace().map(|stem| (Term::of_stem(stem), share)));
    }
    shares
});

pub fn is_stop_word(folded: &str) -> bool {
    STOP_WORDS.contains(folded)
}

/// The share of all skills, anywhere, that can be expected to hold `term`.
pub fn usual_share(term: Term) -> f32 {
    COMMON_STEMS.get(&term).copied().unwrap_or(RARE_SHARE)
}

/// Whether `word` is a name that only looks like an identifier: JavaScript is not about Java, nor GitHub about hubs.
pub fn is_indivisible(word: &str) -> bool {
    matches!(word, "GitHub" | "GitLab" | "JavaScript" | "TypeScript" | "PowerShell" | "LinkedIn" | "YouTube" | "iOS")
}

/// The word that stands for a name whose meaning lies in its punctuation.
pub fn spelled_out(folded: &str) -> &str {
    match folded {
        "c#" => "csharp",
        "f#" => "fsharp",
        "c++" => "cpp",
        ".net" => "dotnet",
        "a/b" => "ab",
        other => other,
    }
}

fn entries(file: &str) -> impl Iterator<Item = &str> {
    file.lines().filter(|line| !line.starts_with('#'))
}
