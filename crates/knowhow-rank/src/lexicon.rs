//! Word lists: what is known about words before any skill is read.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

static STOP_WORDS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| entries(include_str!("stop-words.txt")).flat_map(str::split_ascii_whitespace).collect());

pub fn is_stop_word(folded: &str) -> bool {
    STOP_WORDS.contains(folded)
}

/// Whether a phrase is the same with and without this stop word.
pub fn is_filler(folded: &str) -> bool {
    matches!(folded, "the" | "a" | "an" | "my" | "our" | "please")
}

/// Whether a request may open with this word before it says what it wants, as in "ok, can you".
pub fn is_polite_opening(folded: &str) -> bool {
    const OPENINGS: &str =
        "ok okay yes hi hey great thanks now so and then just pls can could would will you let lets s";
    OPENINGS.split(' ').any(|opening| opening == folded)
}

/// The stems that are common whatever the library, each with the share of skills that are taken to hold it.
pub fn common_stems() -> impl Iterator<Item = (&'static str, f32)> {
    let lines = entries(include_str!("common-stems.txt")).filter_map(|line| line.split_once(' '));
    lines.flat_map(|(percent, stems)| {
        let percent: u8 = percent.parse().expect("each line of common-stems.txt opens with a number");
        stems.split_ascii_whitespace().map(move |stem| (stem, f32::from(percent) / 100.0))
    })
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
