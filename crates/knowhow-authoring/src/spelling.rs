//! Finds the word that a typo was meant to be.

/// A word may have one typo for every so many letters, and always one.
const LETTERS_PER_TYPO: usize = 3;
/// A shorter start could be that of too many words.
const MIN_START_LETTERS: usize = 3;

/// The word that `typed` misspells or is the start of, if any.
pub fn nearest<'a>(typed: &str, words: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let length = typed.chars().count();
    let typos = |word: &str| {
        let is_start = length >= MIN_START_LETTERS && word.starts_with(&typed);
        let typos = strsim::osa_distance(&typed, word);
        if is_start { typos.min(1) } else { typos }
    };
    let (word, typos) = words.into_iter().map(|word| (word, typos(word))).min_by_key(|(_, typos)| *typos)?;
    (typos <= (length / LETTERS_PER_TYPO).max(1)).then_some(word)
}
